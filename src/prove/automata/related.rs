//! "Some member of that set stands in this linear relation to it", without an automaton of the relation.
//!
//! With large digits the relation between two positions has millions of edges. But a sparse set offers few
//! digits at each step, and one member that is sure to fit makes all others needless.

use hashbrown::DefaultHashBuilder;
use indexmap::{IndexMap, IndexSet};
use itertools::{Itertools, iproduct, izip};
use smallvec::SmallVec;

use super::sum::{Sum, Tester};
use super::{Automaton, State, Symbol, Track};
use crate::game::{Budget, Error, Limit, Result};
use crate::linear::Constraint;

/// The numbers of digits that are still to come, a bit each. From some number on they repeat.
type Lengths = u128;

/// The digits so far of a member that may yet fit: its state, and the sum of each constraint.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Witness {
    state: State,
    sums: SmallVec<[Sum; 6]>,
}

/// What a witness becomes: the numbers of a symbol and of the next witness.
type Successors = Box<[(u32, u32)]>;

/// All that is known of the witnesses of a prefix.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Subset {
    /// Where one is sure to fit.
    sure: Lengths,
    /// The others by their numbers, ascending. None covers another.
    open: Vec<u32>,
}

/// What a symbol of one of the two sets means to the other and to the constraints.
struct Reading {
    /// The digits of the tracks that both read.
    shared: Symbol,
    /// What it adds to each sum.
    added: SmallVec<[i64; 6]>,
}

struct Search<'a> {
    members: &'a Automaton,
    testers: Vec<Tester>,
    /// One for each edge of the members, and one for each symbol of the tuples.
    edges: Vec<Reading>,
    symbols: Vec<Reading>,
    /// Whether a witness must go on agreeing with the tuple's digits, so that none is ever sure to fit.
    shares_tracks: bool,
    /// For each state of the members, the lengths of the words that it accepts.
    lengths: Vec<Lengths>,
    /// Each with what it becomes, once that has been asked.
    witnesses: IndexMap<Witness, Option<Successors>, DefaultHashBuilder>,
    bytes: usize,
}

impl Automaton {
    /// Its tuples for which one of the `members` exists that agrees on the tracks of both, and meets all the
    /// constraints. Those speak only of the tracks of the two.
    pub(crate) fn related(
        &self,
        members: &Self,
        constraints: &[Constraint],
        budget: &Budget,
    ) -> Result<Self> {
        assert_eq!(self.numeration, members.numeration);
        let is_read = |track: Track| self.index_of(track).or(members.index_of(track)).is_some();
        assert!(constraints.iter().flat_map(|it| &it.factors).all(|it| is_read(it.0)));
        let shared = self.tracks.iter().copied().filter(|it| members.tracks.contains(it)).collect_vec();
        let (lengths, lap) = members.lengths()?;
        let tester = |it: &Constraint| {
            Tester::new(
                self.numeration,
                &it.factors.iter().map(|it| it.1).collect_vec(),
                it.constant,
                it.test,
            )
        };
        let symbols = self.graph.edges.iter().map(|edge| edge.0).chain([0]).sorted().dedup().collect_vec();
        let reading = |edge: &(Symbol, State)| members.reading(edge.0, &shared, &shared, constraints);
        let mut search = Search {
            members,
            testers: constraints.iter().map(tester).collect(),
            edges: members.graph.edges.iter().map(reading).collect(),
            symbols: symbols.iter().map(|&symbol| self.reading(symbol, &shared, &[], constraints)).collect(),
            shares_tracks: !shared.is_empty(),
            lengths,
            witnesses: IndexMap::default(),
            bytes: 0,
        };
        let (start, mut claim) = ((0, search.after_padding(budget)?), budget.empty_claim());
        let mut reached = vec![Vec::new(); symbols.len()];
        let expand = |(state, subset): &(State, Subset), edges: &mut Vec<_>| {
            reached.iter_mut().for_each(Vec::clear);
            for &witness in &subset.open {
                budget.check()?;
                search.successors(witness).iter().for_each(|&(symbol, to)| reached[symbol as usize].push(to));
            }
            claim.resize(search.bytes)?;
            let sure = subset.sure >> 1 | (subset.sure >> lap.1 & 1) << lap.0;
            for &(symbol, target) in self.edges(*state) {
                let next = search.subset(sure, &reached[symbols.partition_point(|&it| it < symbol)]);
                edges.extend((next.sure != 0 || !next.open.is_empty()).then_some((symbol, (target, next))));
            }
            Ok(self.is_accepting(*state) && search.accepts(subset))
        };
        let weight = |state: &(State, Subset)| state.1.open.capacity() * size_of::<u32>();
        Self::search(self.numeration, self.tracks.clone(), start, expand, weight, budget)
    }

    /// The other set counts the digits of the `skipped` tracks.
    fn reading(&self, symbol: Symbol, shared: &[Track], skipped: &[Track], all: &[Constraint]) -> Reading {
        let digit = |track: Track| self.index_of(track).map_or(0, |index| self.digit(symbol, index));
        let added = |constraint: &Constraint| {
            let counted = constraint.factors.iter().filter(|it| !skipped.contains(&it.0));
            counted.map(|&(track, factor)| factor * i64::from(digit(track))).sum()
        };
        Reading {
            shared: (0..).zip(shared).map(|(index, &track)| self.numeration.place(digit(track), index)).sum(),
            added: all.iter().map(added).collect(),
        }
    }

    /// For each state, the lengths of the words that it accepts. Then the last length that has a bit, and the
    /// earlier one that comes again after it.
    fn lengths(&self) -> Result<(Vec<Lengths>, (usize, usize))> {
        let mut layers = vec![self.graph.accepting.clone()];
        while layers.len() <= Lengths::BITS as usize {
            let last = &layers[layers.len() - 1];
            let leads = |state: State| self.edges(state).iter().any(|edge| last[edge.1 as usize]);
            let next = (0..self.states() as State).map(leads).collect_vec();
            if let Some(again) = layers.iter().position(|layer| *layer == next) {
                let of =
                    |state| layers.iter().positions(|layer| layer[state]).map(|length| 1 << length).sum();
                return Ok(((0..self.states()).map(of).collect(), (layers.len() - 1, again)));
            }
            layers.push(next);
        }
        Err(Error::limit(Limit::Size, "the lengths of an automaton's words repeat too late"))
    }
}

impl Search<'_> {
    /// The witnesses while the tuple reads zeros, since a member may be the longer one.
    fn after_padding(&mut self, budget: &Budget) -> Result<Subset> {
        let start =
            self.number(Witness { state: 0, sums: self.testers.iter().map(|_| Sum::START).collect() });
        let (mut all, mut claim) =
            (IndexSet::<_, DefaultHashBuilder>::from_iter([start]), budget.empty_claim());
        let mut done = 0;
        while let Some(&witness) = all.get_index(done) {
            budget.check()?;
            all.extend(self.successors(witness).iter().filter(|it| it.0 == 0).map(|it| it.1));
            claim.resize(self.bytes)?;
            done += 1;
        }
        Ok(self.subset(0, &all.into_iter().collect_vec()))
    }

    fn number(&mut self, witness: Witness) -> u32 {
        let entry = self.witnesses.entry(witness);
        let number = entry.index() as u32;
        entry.or_insert_with(|| {
            self.bytes += 2 * size_of::<Witness>();
            None
        });
        number
    }

    fn witness(&self, number: u32) -> &Witness {
        self.witnesses.get_index(number as usize).expect("it has been numbered").0
    }

    fn successors(&mut self, number: u32) -> &[(u32, u32)] {
        if self.witnesses[number as usize].is_none() {
            let (witness, mut all) = (self.witness(number).clone(), Vec::new());
            let mut sums = witness.sums.clone();
            for (symbol, edge) in iproduct!(0..self.symbols.len(), self.members.graph.span(witness.state)) {
                let (own, other) = (&self.symbols[symbol], &self.edges[edge]);
                let steps = |index: usize| {
                    let next =
                        self.testers[index].step(witness.sums[index], own.added[index] + other.added[index]);
                    next.map(|next| sums[index] = next).is_some()
                };
                if own.shared == other.shared && (0..self.testers.len()).all(steps) {
                    let state = self.members.graph.edges[edge].1;
                    all.push((symbol as u32, self.number(Witness { state, sums: sums.clone() })));
                }
            }
            self.bytes += size_of_val(&all[..]);
            self.witnesses[number as usize] = Some(all.into());
        }
        self.witnesses[number as usize].as_deref().unwrap_or_default()
    }

    /// Keeps the witnesses that may fit where no other does.
    fn subset(&self, mut sure: Lengths, witnesses: &[u32]) -> Subset {
        for witness in witnesses.iter().map(|&number| self.witness(number)) {
            if !self.shares_tracks && witness.sums.iter().all(|&sum| sum == Sum::Passed) {
                sure |= self.lengths[witness.state as usize];
            }
        }
        let covers = |one: u32, other: u32| {
            let (one, other) = (self.witness(one), self.witness(other));
            one.state == other.state
                && izip!(&self.testers, &one.sums, &other.sums).all(|(it, &a, &b)| it.covers(a, b))
        };
        let mut open: Vec<u32> = Vec::new();
        for &witness in witnesses {
            let is_needed = self.lengths[self.witness(witness).state as usize] & !sure != 0;
            if is_needed && !open.iter().any(|&other| covers(other, witness)) {
                open.retain(|&other| !covers(witness, other));
                open.push(witness);
            }
        }
        open.sort_unstable();
        Subset { sure, open }
    }

    fn accepts(&self, subset: &Subset) -> bool {
        let fits = |witness: &Witness| {
            self.members.is_accepting(witness.state)
                && self.testers.iter().zip(&witness.sums).all(|(tester, &sum)| tester.passes(sum))
        };
        subset.sure & 1 == 1 || subset.open.iter().any(|&number| fits(self.witness(number)))
    }
}
