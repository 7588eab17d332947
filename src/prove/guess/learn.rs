//! Learns an automaton from a sample: prefixes that no suffix within the sample tells apart are one state.
//!
//! The tuples whose numerals extend a prefix by r digits form a box, so a state is known by the hashes of
//! its boxes. A Grundy value is read as one more field.

use hashbrown::HashMap;
use itertools::Itertools;
use num_traits::ToPrimitive;

use crate::game::{Budget, Quantity, Result};
use crate::prove::automata::{Automaton, Numeration, Track};
use crate::prove::kernel::VALUE;
use crate::prove::table::Table;

/// The most edges that are learnt from a table, and the fewest states that make it worth trying.
const MOST_EDGES: usize = 60_000;
const FEWEST_STATES: usize = 16;

/// Longer suffixes cost more than they tell.
const LARGEST_BOX: usize = 1 << 15;

/// No number in a box is larger, which leaves room to append a digit.
pub(super) const LARGEST_NUMBER: i64 = 1 << 50;

pub(super) type Span = std::ops::Range<i64>;

/// What is known of a set of tuples.
pub(super) trait Sample {
    /// The most states that are learnt from it, with this many symbols.
    fn most_states(symbols: usize) -> usize;

    fn contains(&self, tuple: &[i64]) -> bool;

    /// Mixes into a hash where in a box the members are. It is `None` if that is not known.
    fn hash(&self, hash: u64, spans: &[Span]) -> Option<u64>;
}

/// The digits of one field so far.
#[derive(Clone, Copy, Default)]
struct Prefix {
    /// As [`Numeration::append`] keeps it.
    number: (i64, i64),
    is_tight: bool,
}

/// An automaton as it was learnt.
pub(super) struct Learnt {
    numeration: Numeration,
    places: Vec<i64>,
    symbols: usize,
    accepting: Vec<bool>,
    /// For each state and symbol.
    next: Vec<Option<usize>>,
}

/// An automaton that agrees with the table, if the table is large enough to show one.
pub(super) fn automaton(table: &Table, numeration: Numeration, budget: &Budget) -> Result<Option<Automaton>> {
    let value = (table.quantity == Quantity::Grundy).then_some(VALUE);
    let tracks = table.fields.iter().copied().chain(value).collect_vec();
    match Learnt::from(table, numeration, tracks.len(), budget)? {
        Some(learnt) if learnt.agrees(table, budget)? => learnt.automaton(&tracks, budget).map(Some),
        _ => Ok(None),
    }
}

impl Learnt {
    /// It is `None` if the sample runs out before the states do.
    pub(super) fn from<S: Sample>(
        sample: &S,
        numeration: Numeration,
        width: usize,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let most = S::most_states(usize::from(numeration.radix()).saturating_pow(width as u32));
        if most < FEWEST_STATES {
            return Ok(None);
        }
        let symbols = (0..width).map(|_| 0..numeration.radix()).multi_cartesian_product().collect_vec();
        let places = numeration.places().map_while(|place| place.to_i64()).collect();
        let mut it =
            Self { numeration, places, symbols: symbols.len(), accepting: Vec::new(), next: Vec::new() };
        let mut states = vec![vec![Prefix::default(); width]];
        let mut known: HashMap<u64, usize> =
            it.hashes(sample, &states[0]).into_iter().map(|it| (it, 0)).collect();
        while let Some(parent) = states.get(it.accepting.len()).cloned() {
            budget.check()?;
            it.accepting.push(sample.contains(&parent.iter().map(|prefix| prefix.number.0).collect_vec()));
            for symbol in &symbols {
                let Some(child) = it.extended(&parent, symbol) else {
                    it.next.push(None);
                    continue;
                };
                let hashes = it.hashes(sample, &child);
                let ([_, .., deepest], true) = (&hashes[..], states.len() <= most) else {
                    return Ok(None);
                };
                let state = known.get(deepest).copied().unwrap_or(states.len());
                if state == states.len() {
                    hashes.into_iter().for_each(|hash| _ = known.entry(hash).or_insert(state));
                    states.push(child);
                }
                it.next.push(Some(state));
            }
        }
        Ok(Some(it))
    }

    pub(super) fn automaton(&self, tracks: &[Track], budget: &Budget) -> Result<Automaton> {
        let step = |&state: &usize, digits: &[u8]| self.step(state, digits.iter().copied());
        Automaton::explore(self.numeration, tracks, 0, step, |&state| self.accepting[state], budget)
    }

    fn step(&self, state: usize, digits: impl Iterator<Item = u8>) -> Option<usize> {
        let radix = usize::from(self.numeration.radix());
        self.next[state * self.symbols + digits.fold(0, |rank, digit| rank * radix + usize::from(digit))]
    }

    fn extended(&self, prefixes: &[Prefix], symbol: &[u8]) -> Option<Vec<Prefix>> {
        let longer = |(prefix, &digit): (&Prefix, &u8)| {
            let number = self.numeration.append(prefix.number, digit.into());
            let is_tight = self.numeration.after(prefix.is_tight, digit)?;
            (number.0 < LARGEST_NUMBER).then_some(Prefix { number, is_tight })
        };
        prefixes.iter().zip(symbol).map(longer).collect()
    }

    /// For each length of suffix that the sample holds, a hash of what suffixes up to that length give.
    fn hashes(&self, sample: &impl Sample, prefixes: &[Prefix]) -> Vec<u64> {
        let highest = i64::from(self.numeration.radix() - 1);
        let mut hash = prefixes.iter().fold(1, |hash, prefix| mix(hash, u64::from(prefix.is_tight)));
        let (mut numbers, mut hashes) =
            (prefixes.iter().map(|prefix| prefix.number).collect_vec(), Vec::new());
        for (&place, &above) in self.places.iter().tuple_windows() {
            let span = |(prefix, number): (&Prefix, &(i64, i64))| {
                number.0..number.0 + if prefix.is_tight { above - highest * place } else { place }
            };
            let spans = prefixes.iter().zip(&numbers).map(span).collect_vec();
            let is_modest = spans.iter().all(|span| span.end <= LARGEST_NUMBER);
            let Some(longer) = is_modest.then(|| sample.hash(mix(hash, 1), &spans)).flatten() else { break };
            hash = longer;
            hashes.push(hash);
            numbers.iter_mut().for_each(|number| *number = self.numeration.append(*number, 0));
        }
        hashes
    }

    /// Whether it gives every cell. The large positions come first, since they fail soonest.
    fn agrees(&self, table: &Table, budget: &Budget) -> Result<bool> {
        let is_grundy = table.quantity == Quantity::Grundy;
        let strides = (0..table.fields.len()).map(|axis| table.stride(axis)).collect_vec();
        let top =
            table.valid().map(|entry| entry.1 as usize).chain(table.sides.iter().copied()).max().unwrap_or(0);
        let places = self.places.iter().take_while(|&&place| place <= top as i64).collect_vec();
        for (count, (index, cell)) in table.valid().rev().enumerate() {
            if count.is_multiple_of(4096) {
                budget.check()?;
            }
            let fields =
                strides.iter().zip(&table.sides).map(|(stride, side)| (index / stride % side) as u32);
            let mut rests: smallvec::SmallVec<[u32; 8]> = fields.chain(is_grundy.then_some(cell)).collect();
            let end = places.iter().rev().try_fold(0, |state, &&place| {
                let digits = rests
                    .iter_mut()
                    .map(|rest| (std::mem::replace(rest, *rest % place as u32) / place as u32) as u8);
                self.step(state, digits)
            });
            if end.is_some_and(|state| self.accepting[state]) != (is_grundy || cell == 0) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Sample for Table {
    fn most_states(symbols: usize) -> usize {
        MOST_EDGES / symbols
    }

    fn contains(&self, tuple: &[i64]) -> bool {
        let index =
            tuple.iter().zip(&self.sides).fold(0, |index, (&value, side)| index * side + value as usize);
        let wanted = tuple.get(self.sides.len()).copied().unwrap_or(0);
        self.cells.get(index).is_some_and(|&cell| i64::from(cell) == wanted)
    }

    fn hash(&self, hash: u64, spans: &[Span]) -> Option<u64> {
        let (fields, value) = spans.split_at(self.sides.len());
        let is_inside = fields.iter().zip(&self.sides).all(|(span, &side)| span.end <= side as i64);
        let size = || fields.iter().map(|span| (span.end - span.start) as usize).product::<usize>();
        (is_inside && size() <= LARGEST_BOX)
            .then(|| hash_box(self, hash, 0, fields, &value.first().cloned().unwrap_or(0..1)))
    }
}

/// Hashes which cells of a box have a value in a range, and where in the range it is.
fn hash_box(table: &Table, hash: u64, offset: usize, spans: &[Span], values: &Span) -> u64 {
    let Some((span, inner)) = spans.split_first() else { return hash };
    let (start, end) = (span.start as usize, span.end as usize);
    if inner.is_empty() {
        let place = |cell: i64| if values.contains(&cell) { cell - values.start + 1 } else { 0 };
        let row = &table.cells[offset + start..offset + end];
        return row.iter().fold(hash, |hash, &cell| mix(hash, place(cell.into()) as u64));
    }
    let stride = table.stride(table.sides.len() - spans.len());
    (start..end).fold(hash, |hash, at| hash_box(table, hash, offset + at * stride, inner, values))
}

pub(super) fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(23) ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
