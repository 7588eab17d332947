//! Recognises the automaton of a set such as 2^k - 1, so that it can be said as a formula.

use itertools::Itertools;
use num_integer::Integer;
use num_traits::One;

use crate::game::{Budget, Int, Result};
use crate::linear::Test;
use crate::prove::automata::Automaton;

/// With more states, or more members before the powers begin, it is no such set.
const MOST_STATES: usize = 24;
const MOST_MEMBERS: usize = 16;

/// The numbers `scale * base^k + offset` for k >= 0, and a few smaller ones.
pub(super) struct Powers {
    pub others: Vec<Int>,
    scale: Int,
    base: u8,
    pub offset: Int,
}

impl Powers {
    /// The description of a set of single numbers, if it has exactly this shape.
    pub(super) fn of(set: &Automaton) -> Option<Self> {
        let (budget, (base, 0), [_]) = (&Budget::default(), set.numeration().recurrence(), set.tracks())
        else {
            return None;
        };
        let mut others = (set.states() <= MOST_STATES)
            .then(|| set.first(set.tracks(), 4 * MOST_STATES, MOST_MEMBERS, budget))?
            .ok()?
            .concat();
        let [.., before, last] = &others[..] else { return None };
        let offset = (before * base - last).div_floor(&(base - 1).into());
        let mut scale = others.pop()? - &offset;
        while others.pop_if(|smaller| (&*smaller - &offset) * base == scale).is_some() {
            scale /= base;
        }
        Some(Self { others, scale, base, offset })
            .filter(|powers| powers.automaton(set, budget).is_ok_and(|own| own == *set))
    }

    /// `3 * 2^k`.
    pub(super) fn power(&self) -> String {
        format!(
            "{}{}^k",
            if self.scale.is_one() { String::new() } else { format!("{} * ", self.scale) },
            self.base
        )
    }

    fn automaton(&self, like: &Automaton, budget: &Budget) -> Result<Automaton> {
        let (numeration, track) = (like.numeration(), like.tracks()[0]);
        let step = |&has_begun: &bool, digits: &[u8]| (digits[0] == u8::from(!has_begun)).then_some(true);
        let powers =
            Automaton::explore(numeration, &[track + 1], false, step, |&has_begun| has_begun, budget)?;
        let terms = [(track, -Int::one()), (track + 1, self.scale.clone())];
        let scaled =
            Automaton::linear(numeration, &terms, &self.offset, Test::Zero, budget)?.and(&powers, budget)?;
        let others = self
            .others
            .iter()
            .map(|other| Automaton::point(numeration, &[track], std::slice::from_ref(other), budget));
        Automaton::union(
            numeration,
            others.chain([scaled.exists(&[track + 1], budget)]).try_collect()?,
            budget,
        )
    }
}
