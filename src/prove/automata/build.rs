//! Builds an automaton from the states that its start can reach.

use std::hash::Hash;

use hashbrown::DefaultHashBuilder;
use indexmap::IndexSet;

use super::{Automaton, Graph, Numeration, State, Symbol, Track, minimise};
use crate::game::{Budget, Error, Limit, Result};

/// The most symbols that [`Automaton::explore`] tries from each state.
const MOST_SYMBOLS: usize = 1 << 16;

/// Keeps the offsets of edges within 32 bits.
const MOST_EDGES: usize = 1 << 30;

/// The bytes that an edge takes while its automaton is built and minimised.
const EDGE_BYTES: usize = 24;

/// How many edges are made between two looks at the budget.
const STRIDE: usize = 1 << 12;

fn too_wide() -> Error {
    Error::limit(Limit::Size, "an automaton would read too many numbers at once")
}

/// Refuses more tracks than a symbol holds.
pub(super) fn check_width(numeration: Numeration, tracks: usize) -> Result<()> {
    if tracks * numeration.bits() < Symbol::BITS as usize { Ok(()) } else { Err(too_wide()) }
}

impl Automaton {
    /// The set that a machine accepts. `step` takes a state and one digit a track, and gives `None` to
    /// reject. The machine never sees a leading zero or an ill-formed numeral, so the result is a proper
    /// set of tuples whatever the machine does.
    pub(crate) fn explore<S: Clone + Eq + Hash>(
        numeration: Numeration,
        tracks: &[Track],
        start: S,
        mut step: impl FnMut(&S, &[u8]) -> Option<S>,
        accepts: impl Fn(&S) -> bool,
        budget: &Budget,
    ) -> Result<Self> {
        debug_assert!(tracks.is_sorted_by(|a, b| a < b));
        let letters = alphabet(numeration, tracks.len())?;
        // Beside the machine's state: the tracks whose next digit must be small.
        let start = (start, 0);
        let expand = |from: &(S, u32), edges: &mut Vec<_>| {
            for letter in letters.iter().filter(|letter| letter.large & from.1 == 0) {
                if letter.symbol == 0 && *from == start {
                    edges.push((0, start.clone()));
                } else if let Some(to) = step(&from.0, &letter.digits) {
                    edges.push((letter.symbol, (to, letter.top | (letter.keeps & from.1))));
                }
            }
            Ok(accepts(&from.0))
        };
        Self::search(numeration, tracks.to_vec(), start.clone(), expand, |_| 0, budget)
    }

    /// The minimal automaton of a search. `expand` adds a state's edges, one for a symbol at most, and
    /// says whether it accepts. `weight` is the memory that a state holds on the heap.
    pub(super) fn search<S: Eq + Hash>(
        numeration: Numeration,
        tracks: Vec<Track>,
        start: S,
        mut expand: impl FnMut(&S, &mut Vec<(Symbol, S)>) -> Result<bool>,
        weight: impl Fn(&S) -> usize,
        budget: &Budget,
    ) -> Result<Self> {
        let mut states: IndexSet<S, DefaultHashBuilder> = IndexSet::from_iter([start]);
        let (mut graph, mut found) = (Graph::default(), Vec::new());
        let (mut claim, mut bytes, mut work) = (budget.empty_claim(), 0, 0);
        budget.check()?;
        while let Some(state) = states.get_index(graph.len()) {
            let accepting = expand(state, &mut found)?;
            work += 1 + found.len() + weight(state);
            let first = graph.edges.len();
            for (symbol, target) in found.drain(..) {
                let (size, known) = (weight(&target), states.len());
                let (index, _) = states.insert_full(target);
                bytes += EDGE_BYTES + if index == known { 2 * size_of::<S>() + 48 + size } else { 0 };
                graph.edges.push((symbol, index as State));
            }
            graph.edges[first..].sort_unstable();
            graph.close_state(accepting);
            if work >= STRIDE {
                work = 0;
                claim.resize(bytes)?;
                budget.check()?;
                if graph.edges.len() > MOST_EDGES {
                    return Err(Error::limit(Limit::Size, "an automaton grew too large"));
                }
            }
        }
        drop(states);
        Ok(Self { numeration, tracks, graph: minimise::minimal(&graph, budget)? })
    }
}

/// A symbol, spelt out.
#[derive(Clone, Default)]
struct Letter {
    symbol: Symbol,
    digits: smallvec::SmallVec<[u8; 16]>,
    /// The tracks whose digit restricts the next one, a bit each.
    top: u32,
    /// The tracks whose digit may not follow such a digit.
    large: u32,
    /// The tracks whose digit, after such a digit, restricts the next one in turn.
    keeps: u32,
}

/// Every symbol on this many tracks, ascending.
fn alphabet(numeration: Numeration, tracks: usize) -> Result<Vec<Letter>> {
    check_width(numeration, tracks)?;
    let mut letters = vec![Letter::default()];
    for index in 0..tracks {
        if letters.len() * usize::from(numeration.radix()) > MOST_SYMBOLS {
            return Err(too_wide());
        }
        let longer = itertools::iproduct!(0..numeration.radix(), &letters).map(|(digit, short)| {
            let mut letter = short.clone();
            letter.symbol |= numeration.place(digit, index);
            letter.digits.push(digit);
            letter.top |= u32::from(numeration.after(false, digit) == Some(true)) << index;
            letter.large |= u32::from(numeration.after(true, digit).is_none()) << index;
            letter.keeps |= u32::from(numeration.after(true, digit) == Some(true)) << index;
            letter
        });
        letters = longer.collect();
    }
    Ok(letters)
}
