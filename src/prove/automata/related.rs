//! "Some member of that set stands in this linear relation to it", without an automaton of the relation.
//!
//! With large digits the relation between two positions has millions of edges. But a sparse set offers few
//! digits at each step, and one member that is sure to fit makes all others needless.

use hashbrown::DefaultHashBuilder;
use indexmap::{IndexMap, IndexSet};
use itertools::{Itertools, izip};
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
    /// One for each edge of the members.
    readings: Vec<Reading>,
    /// For each of their states, the lengths of the words that it accepts.
    lengths: Vec<Lengths>,
    /// The last length, and the earlier one that comes again after it.
    lap: (usize, usize),
    witnesses: IndexSet<Witness, DefaultHashBuilder>,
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
        let reading = |edge: &(Symbol, State)| members.reading(edge.0, &shared, &shared, constraints);
        let mut search = Search {
            members,
            testers: constraints.iter().map(tester).collect(),
            readings: members.graph.edges.iter().map(reading).collect(),
            lengths,
            lap,
            witnesses: IndexSet::default(),
        };
        let mut own: IndexMap<Symbol, Reading, DefaultHashBuilder> = IndexMap::default();
        for symbol in self.graph.edges.iter().map(|edge| edge.0).chain([0]) {
            own.entry(symbol).or_insert_with(|| self.reading(symbol, &shared, &[], constraints));
        }
        let start = (0, search.after_padding(&own[&0], budget)?);
        let expand = |(state, subset): &(State, Subset), edges: &mut Vec<_>| {
            for &(symbol, target) in self.edges(*state) {
                let next = search.after(subset, &own[&symbol]);
                edges.extend((next.sure != 0 || !next.open.is_empty()).then_some((symbol, (target, next))));
            }
            self.is_accepting(*state) && search.accepts(subset)
        };
        // Each subset answers for the witnesses that it may have brought.
        let weight = |state: &(State, Subset)| state.1.open.len() * size_of::<Witness>() / 4;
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

    /// For each state, the lengths of the words that it accepts; and how the lengths repeat.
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
    fn after_padding(&mut self, zero: &Reading, budget: &Budget) -> Result<Subset> {
        let start = Witness { state: 0, sums: self.testers.iter().map(|_| Sum::START).collect() };
        let (mut all, mut claim) =
            (IndexSet::<_, DefaultHashBuilder>::from_iter([start]), budget.empty_claim());
        let mut done = 0;
        while let Some(witness) = all.get_index(done).cloned() {
            budget.check()?;
            all.extend(self.successors(&witness, zero));
            claim.resize(all.len() * size_of::<Witness>())?;
            done += 1;
        }
        Ok(self.subset(0, all.into_iter().collect()))
    }

    fn after(&mut self, subset: &Subset, symbol: &Reading) -> Subset {
        let sure = subset.sure >> 1 | (subset.sure >> self.lap.1 & 1) << self.lap.0;
        let witnesses = subset.open.iter().map(|&number| &self.witnesses[number as usize]);
        let next = witnesses.flat_map(|witness| self.successors(witness, symbol)).collect();
        self.subset(sure, next)
    }

    fn successors(&self, witness: &Witness, symbol: &Reading) -> impl Iterator<Item = Witness> {
        let edges = self.members.graph.span(witness.state);
        edges.filter(|&edge| self.readings[edge].shared == symbol.shared).filter_map(|edge| {
            let mut sums = SmallVec::new();
            for (tester, &sum, own, other) in
                izip!(&self.testers, &witness.sums, &symbol.added, &self.readings[edge].added)
            {
                sums.push(tester.step(sum, own + other)?);
            }
            Some(Witness { state: self.members.graph.edges[edge].1, sums })
        })
    }

    /// Keeps the witnesses that may fit where no other does.
    fn subset(&mut self, mut sure: Lengths, witnesses: Vec<Witness>) -> Subset {
        for witness in witnesses.iter().filter(|it| it.sums.iter().all(|&sum| sum == Sum::Passed)) {
            sure |= self.lengths[witness.state as usize];
        }
        let covers = |one: &Witness, other: &Witness| {
            one.state == other.state
                && izip!(&self.testers, &one.sums, &other.sums).all(|(it, &a, &b)| it.covers(a, b))
        };
        let mut kept: Vec<Witness> = Vec::new();
        for witness in witnesses.into_iter().filter(|it| self.lengths[it.state as usize] & !sure != 0) {
            if !kept.iter().any(|other| covers(other, &witness)) {
                kept.retain(|other| !covers(&witness, other));
                kept.push(witness);
            }
        }
        let numbers = kept.into_iter().map(|witness| self.witnesses.insert_full(witness).0 as u32);
        Subset { sure, open: numbers.sorted_unstable().collect() }
    }

    fn accepts(&self, subset: &Subset) -> bool {
        let fits = |witness: &Witness| {
            self.members.is_accepting(witness.state)
                && self.testers.iter().zip(&witness.sums).all(|(tester, &sum)| tester.passes(sum))
        };
        subset.sure & 1 == 1 || subset.open.iter().any(|&number| fits(&self.witnesses[number as usize]))
    }
}
