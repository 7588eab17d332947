//! The automata that all others are made from: single tuples, linear constraints and XOR.

use itertools::Itertools;
use num_traits::{Signed, ToPrimitive};

use super::build::check_width;
use super::sum::{Sum, Tester};
use super::{Automaton, Graph, Numeration, Track, minimise};
use crate::game::{Budget, Error, Int, Limit, Result};
use crate::linear::Test;

/// A larger constant gets a track of its own, so that the states grow with its digits, not its value.
const SMALL_CONSTANT: i64 = 128;

/// The states grow with the coefficients, so larger ones are hopeless. This also rules out overflow.
const MOST_COEFFICIENT: i64 = 1 << 24;

impl Automaton {
    /// All tuples on these tracks, which are ascending.
    pub(crate) fn everything(numeration: Numeration, tracks: &[Track], budget: &Budget) -> Result<Self> {
        Self::explore(numeration, tracks, (), |(), _| Some(()), |()| true, budget)
    }

    /// The empty set.
    pub(crate) fn nothing(numeration: Numeration) -> Self {
        let mut graph = Graph::default();
        graph.close_state(false);
        Self { numeration, tracks: Vec::new(), graph }
    }

    /// The set of one tuple, on ascending tracks. It is empty if a value is negative.
    pub(crate) fn point(
        numeration: Numeration,
        tracks: &[Track],
        values: &[Int],
        budget: &Budget,
    ) -> Result<Self> {
        debug_assert!(tracks.is_sorted_by(|a, b| a < b) && tracks.len() == values.len());
        check_width(numeration, tracks.len())?;
        let Some(word) = numeration.word(values, Some(budget))? else { return Ok(Self::nothing(numeration)) };
        let mut graph = Graph { edges: vec![(0, 0)], ..Graph::default() };
        for (symbol, next) in word.into_iter().zip(1..) {
            graph.edges.push((symbol, next));
            graph.close_state(false);
        }
        graph.close_state(true);
        Ok(Self { numeration, tracks: tracks.to_vec(), graph: minimise::minimal(&graph, budget)? })
    }

    /// The tuples for which the sum of `constant` and of each track times its coefficient passes a test.
    /// The tracks are ascending.
    pub(crate) fn linear(
        numeration: Numeration,
        terms: &[(Track, Int)],
        constant: &Int,
        test: Test,
        budget: &Budget,
    ) -> Result<Self> {
        let small = |number: &Int, most: i64| number.to_i64().filter(|n| (-most..=most).contains(n));
        let Some(constant) = small(constant, SMALL_CONSTANT) else {
            let own = terms.last().map_or(0, |last| last.0 + 1);
            let terms = [terms, &[(own, constant.signum())]].concat();
            let fixed = Self::point(numeration, &[own], &[constant.abs()], budget)?;
            let open = Self::linear(numeration, &terms, &Int::ZERO, test, budget)?;
            return open.and(&fixed, budget)?.exists(&[own], budget);
        };
        let tracks = terms.iter().map(|term| term.0).collect_vec();
        let coefficients: Option<Vec<i64>> =
            terms.iter().map(|term| small(&term.1, MOST_COEFFICIENT)).collect();
        let coefficients = coefficients.ok_or_else(|| Error::limit(Limit::Size, "a factor is too large"))?;
        let tester = Tester::new(numeration, &coefficients, constant, test);
        let step = |&sum: &Sum, digits: &[u8]| {
            tester.step(sum, coefficients.iter().zip(digits).map(|(c, &digit)| c * i64::from(digit)).sum())
        };
        Self::explore(numeration, &tracks, Sum::START, step, |&sum| tester.passes(sum), budget)
    }

    /// The tuples whose XOR is zero. That is a finite automaton only where the base is a power of two.
    pub(crate) fn xor(numeration: Numeration, tracks: &[Track], budget: &Budget) -> Result<Self> {
        if !matches!(numeration.recurrence(), (base, 0) if base.is_power_of_two()) {
            return Err(Error::limit(Limit::Size, format!("XOR is no finite automaton in {numeration}")));
        }
        let count = (0..tracks.len()).collect_vec();
        let cancels =
            |(): &(), digits: &[u8]| (digits.iter().fold(0, |xor, digit| xor ^ digit) == 0).then_some(());
        Self::explore(numeration, &count, (), cancels, |()| true, budget)?
            .renamed(|index| tracks[index], budget)
    }
}
