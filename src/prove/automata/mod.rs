//! Sets of tuples of natural numbers, as finite automata that read the numbers' digits side by side.
//!
//! Digits come most significant first, and shorter numbers are padded with zeros. Every [`Automaton`]
//! accepts only well-formed numerals, ignores leading zeros, is minimal, and numbers its states in the
//! order of a breadth-first search. So two automata are equal exactly when their sets are.

mod atoms;
mod build;
mod minimise;
mod numeration;
mod ops;
mod related;
mod sum;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use numeration::Numeration;

use crate::game::{Budget, Int, Result};

/// The name of one number in a tuple.
pub(crate) type Track = usize;

/// One digit of each track, packed, the first track lowest.
pub(crate) type Symbol = u32;

/// The number of a state. The start is 0.
pub(crate) type State = u32;

/// A set of tuples of natural numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Automaton {
    numeration: Numeration,
    /// Ascending.
    tracks: Vec<Track>,
    graph: Graph,
}

/// States and their edges. A symbol without an edge rejects.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Graph {
    accepting: Vec<bool>,
    /// Where each state's edges end.
    ends: Vec<u32>,
    /// Ascending by symbol within a state.
    edges: Vec<(Symbol, State)>,
}

impl Graph {
    fn len(&self) -> usize {
        self.accepting.len()
    }

    fn span(&self, state: State) -> std::ops::Range<usize> {
        let start = state.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        start as usize..self.ends[state as usize] as usize
    }

    fn edges(&self, state: State) -> &[(Symbol, State)] {
        &self.edges[self.span(state)]
    }

    /// Ends the state whose edges were pushed last.
    fn close_state(&mut self, accepting: bool) {
        self.accepting.push(accepting);
        self.ends.push(self.edges.len() as u32);
    }
}

impl Automaton {
    pub(crate) fn numeration(&self) -> Numeration {
        self.numeration
    }

    /// The tracks that it reads, ascending.
    pub(crate) fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// How many states it has. There is no state for rejection.
    pub(crate) fn states(&self) -> usize {
        self.graph.len()
    }

    pub(crate) fn is_accepting(&self, state: State) -> bool {
        self.graph.accepting[state as usize]
    }

    /// The edges from a state, ascending by symbol.
    pub(crate) fn edges(&self, state: State) -> &[(Symbol, State)] {
        self.graph.edges(state)
    }

    /// The digit that a symbol has for the track with this index in [`Self::tracks`].
    pub(crate) fn digit(&self, symbol: Symbol, index: usize) -> u8 {
        self.numeration.digit(symbol, index)
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.graph.accepting.contains(&true)
    }

    /// Whether it holds the tuple with these values, one for each of its tracks.
    pub(crate) fn contains(&self, values: &[Int]) -> bool {
        self.contains_within(values, None).unwrap_or(false)
    }

    /// The same, for numbers so long that their numerals take time.
    pub(crate) fn contains_within(&self, values: &[Int], budget: Option<&Budget>) -> Result<bool> {
        debug_assert_eq!(values.len(), self.tracks.len());
        let Some(word) = self.numeration.word(values, budget)? else { return Ok(false) };
        let end = word.into_iter().try_fold(0, |state, symbol| self.next(state, symbol));
        Ok(end.is_some_and(|state| self.is_accepting(state)))
    }

    fn next(&self, state: State, symbol: Symbol) -> Option<State> {
        let edges = self.edges(state);
        edges.binary_search_by_key(&symbol, |edge| edge.0).ok().map(|index| edges[index].1)
    }

    fn index_of(&self, track: Track) -> Option<usize> {
        self.tracks.binary_search(&track).ok()
    }
}
