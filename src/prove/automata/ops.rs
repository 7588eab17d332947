//! Logic on automata: and, or, not, "there is", and the renaming of tracks.

use std::borrow::Cow;

use hashbrown::HashMap;
use itertools::{EitherOrBoth, Itertools};
use smallvec::SmallVec;

use super::build::check_width;
use super::{Automaton, Numeration, State, Symbol, Track};
use crate::game::{Budget, Result};

/// A set of states, ascending.
type Subset = SmallVec<[State; 6]>;

impl Automaton {
    /// The tuples that both hold, over the tracks of either.
    pub(crate) fn and(&self, other: &Self, budget: &Budget) -> Result<Self> {
        assert_eq!(self.numeration, other.numeration);
        let tracks = self.tracks_with(other);
        check_width(self.numeration, tracks.len())?;
        let shared = self.tracks.iter().copied().filter(|track| other.tracks.contains(track)).collect_vec();
        let (left, right) = (self.keyed(&shared, &tracks), other.keyed(&shared, &tracks));
        let expand = |&(a, b): &(State, State), edges: &mut Vec<_>| {
            let mut rest = &right[other.graph.span(b)];
            for &(key, symbol, target) in &left[self.graph.span(a)] {
                rest = &rest[rest.iter().take_while(|edge| edge.0 < key).count()..];
                let matching = rest.iter().take_while(|edge| edge.0 == key);
                edges.extend(matching.map(|edge| (symbol | edge.1, (target, edge.2))));
            }
            Ok(self.is_accepting(a) && other.is_accepting(b))
        };
        Self::search(self.numeration, tracks, (0, 0), expand, |_| 0, budget)
    }

    /// The tuples that either holds.
    pub(crate) fn or(&self, other: &Self, budget: &Budget) -> Result<Self> {
        self.combine(other, |a, b| a || b, budget)
    }

    /// The tuples that any of the sets holds. Neighbours are joined first, which keeps the operands small.
    pub(crate) fn union(numeration: Numeration, sets: Vec<Self>, budget: &Budget) -> Result<Self> {
        let joined = sets.into_iter().map(Ok).tree_reduce(|a, b| a?.or(&b?, budget));
        joined.unwrap_or_else(|| Ok(Self::nothing(numeration)))
    }

    /// The tuples that this holds and the other does not.
    pub(crate) fn minus(&self, other: &Self, budget: &Budget) -> Result<Self> {
        self.combine(other, |a, b| a && !b, budget)
    }

    /// The tuples that exactly one of the two holds.
    pub(crate) fn differences(&self, other: &Self, budget: &Budget) -> Result<Self> {
        self.combine(other, |a, b| a != b, budget)
    }

    /// The tuples of natural numbers that this does not hold.
    pub(crate) fn complement(&self, budget: &Budget) -> Result<Self> {
        Self::everything(self.numeration, &self.tracks, budget)?.minus(self, budget)
    }

    /// The same set, read with more tracks, which may hold anything.
    pub(crate) fn widened(&self, tracks: &[Track], budget: &Budget) -> Result<Cow<'_, Self>> {
        let new = tracks.iter().copied().filter(|track| !self.tracks.contains(track)).sorted().collect_vec();
        if new.is_empty() {
            return Ok(Cow::Borrowed(self));
        }
        self.and(&Self::everything(self.numeration, &new, budget)?, budget).map(Cow::Owned)
    }

    /// The tuples for which some values of the `hidden` tracks exist. It reads those tracks no more.
    pub(crate) fn exists(&self, hidden: &[Track], budget: &Budget) -> Result<Self> {
        let tracks = self.tracks.iter().copied().filter(|track| !hidden.contains(track)).collect_vec();
        if tracks.len() == self.tracks.len() {
            return Ok(self.clone());
        }
        let shortened = self.moved(|track| tracks.binary_search(&track).ok());
        let symbols = shortened.iter().copied().sorted_unstable().dedup().collect_vec();
        let letters = shortened.iter().map(|symbol| symbols.partition_point(|s| s < symbol)).collect_vec();
        let mut targets = vec![Vec::new(); symbols.len()];
        let expand = |subset: &Subset, edges: &mut Vec<_>| {
            for edge in subset.iter().flat_map(|&state| self.graph.span(state)) {
                targets[letters[edge]].push(self.graph.edges[edge].1);
            }
            for (&symbol, targets) in symbols.iter().zip(&mut targets).filter(|(_, t)| !t.is_empty()) {
                targets.sort_unstable();
                edges.push((symbol, targets.drain(..).dedup().collect()));
            }
            Ok(subset.iter().any(|&state| self.is_accepting(state)))
        };
        let weight = |subset: &Subset| subset.capacity() * size_of::<State>();
        Self::search(self.numeration, tracks, self.after_padding(&shortened), expand, weight, budget)
    }

    /// The tuples of these tracks alone, whatever the others hold.
    pub(crate) fn project(&self, kept: &[Track], budget: &Budget) -> Result<Self> {
        self.exists(&self.tracks.iter().copied().filter(|track| !kept.contains(track)).collect_vec(), budget)
    }

    /// The same set under other names. Tracks that get one name must hold the same number.
    pub(crate) fn renamed(&self, name: impl Fn(Track) -> Track, budget: &Budget) -> Result<Self> {
        let names = self.tracks.iter().map(|&track| name(track)).collect_vec();
        if names.is_sorted_by(|a, b| a < b) {
            return Ok(Self { tracks: names, ..self.clone() });
        }
        let tracks = names.iter().copied().sorted().dedup().collect_vec();
        let places = names.iter().map(|name| tracks.partition_point(|track| track < name)).collect_vec();
        let symbols = self.moved(|track| self.index_of(track).map(|index| places[index]));
        let expand = |&state: &State, edges: &mut Vec<_>| {
            for edge in self.graph.span(state) {
                let (old, target) = self.graph.edges[edge];
                let kept = |(index, &place)| self.digit(old, index) == self.digit(symbols[edge], place);
                if places.iter().enumerate().all(kept) {
                    edges.push((symbols[edge], target));
                }
            }
            Ok(self.is_accepting(state))
        };
        Self::search(self.numeration, tracks, 0, expand, |_| 0, budget)
    }

    /// The tuples that `keep` wants. It must not want those that neither holds.
    fn combine(&self, other: &Self, keep: fn(bool, bool) -> bool, budget: &Budget) -> Result<Self> {
        assert_eq!(self.numeration, other.numeration);
        let tracks = self.tracks_with(other);
        let sides = [self.widened(&tracks, budget)?, other.widened(&tracks, budget)?];
        let expand = |states: &[Option<State>; 2], edges: &mut Vec<_>| {
            let [left, right] = [0, 1].map(|side| states[side].map_or(&[][..], |s| sides[side].edges(s)));
            edges.extend(left.iter().merge_join_by(right, |a, b| a.0.cmp(&b.0)).filter_map(
                |both| match both {
                    EitherOrBoth::Both(a, b) => Some((a.0, [Some(a.1), Some(b.1)])),
                    EitherOrBoth::Left(a) => keep(true, false).then_some((a.0, [Some(a.1), None])),
                    EitherOrBoth::Right(b) => keep(false, true).then_some((b.0, [None, Some(b.1)])),
                },
            ));
            let [left, right] = [0, 1].map(|side| states[side].is_some_and(|s| sides[side].is_accepting(s)));
            Ok(keep(left, right))
        };
        Self::search(self.numeration, tracks, [Some(0); 2], expand, |_| 0, budget)
    }

    fn tracks_with(&self, other: &Self) -> Vec<Track> {
        self.tracks.iter().merge(&other.tracks).dedup().copied().collect()
    }

    /// The symbol of each edge, with each track's digit moved to the index that `place` gives, or dropped.
    fn moved(&self, place: impl Fn(Track) -> Option<usize>) -> Vec<Symbol> {
        let places = self.tracks.iter().enumerate().filter_map(|(i, &t)| Some((i, place(t)?))).collect_vec();
        let moved = |symbol| {
            places
                .iter()
                .fold(0, |new, &(from, to)| new | self.numeration.place(self.digit(symbol, from), to))
        };
        let mut known: HashMap<Symbol, Symbol> = HashMap::new();
        self.graph.edges.iter().map(|edge| *known.entry(edge.0).or_insert_with(|| moved(edge.0))).collect()
    }

    /// The edges for a join: the digits of the `shared` tracks, by which each state's edges are sorted,
    /// the symbol as `all` tracks lay it out, and the target.
    fn keyed(&self, shared: &[Track], all: &[Track]) -> Vec<(Symbol, Symbol, State)> {
        let [keys, symbols] =
            [shared, all].map(|tracks| self.moved(|track| tracks.binary_search(&track).ok()));
        let targets = self.graph.edges.iter().map(|edge| edge.1);
        let mut keyed = itertools::izip!(keys, symbols, targets).collect_vec();
        (0..self.states() as State).for_each(|state| keyed[self.graph.span(state)].sort_unstable());
        keyed
    }

    /// The states that are reached while the remaining tracks read zeros: a hidden number may be longer
    /// than all the others.
    fn after_padding(&self, shortened: &[Symbol]) -> Subset {
        let (mut reached, mut open) = (vec![false; self.states()], vec![0]);
        while let Some(state) = open.pop() {
            if !std::mem::replace(&mut reached[state as usize], true) {
                let padding = self.graph.span(state).filter(|&edge| shortened[edge] == 0);
                open.extend(padding.map(|edge| self.graph.edges[edge].1));
            }
        }
        reached.iter().positions(|&reached| reached).map(|state| state as State).collect()
    }
}
