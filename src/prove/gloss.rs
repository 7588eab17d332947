//! A formula beside a law that is proved only as an automaton.
//!
//! Synthesis knows more words than the automata do, so its formula cannot be proved. But the proved law
//! tests it at positions of any size.

use itertools::Itertools;

use super::automata::{Automaton, State};
use super::law::Form;
use super::proved::Source;
use super::{Conjecture, Pattern};
use crate::game::{Fields, Int, Quantity};

/// How many losses and how many valid positions are drawn, and the largest field of one.
const SAMPLES: usize = 2000;
const LARGEST: i64 = 1_000_000_000_000_000;

impl Pattern {
    /// Whether it is a proved automaton in a base, of all positions, with no other words for it.
    pub(crate) fn wants_formula(&self) -> bool {
        self.bare_automaton().is_some()
    }

    /// A remark that gives a conjecture, if it agrees with the law at random positions.
    pub(crate) fn formula_note(&self, guess: &Conjecture, fields: &Fields) -> Option<String> {
        let (law, [values, valid]) = (self.law.as_ref()?, self.bare_automaton()?);
        let mut random = fastrand::Rng::with_seed(0);
        let longest = values.numeration().length(&LARGEST.into()) - 1;
        let draws = (0..SAMPLES).flat_map(|_| [values, valid]).filter_map(|set| {
            let length = random.usize(1..=longest);
            Some(member(set, length, &mut random)?[..law.names.len()].to_vec())
        });
        let positions = draws.unique().collect_vec();
        let agrees = |ints: &Vec<Int>| {
            let position = fields.gather(ints.iter().cloned().map(Into::into).collect()).ok();
            position.and_then(|position| guess.at(&position)).map(Int::from) == law.value(ints)
        };
        (guess.quantity == law.quantity && positions.iter().all(agrees)).then(|| {
            let (count, statement) = (positions.len(), guess.statement());
            format!("A formula that is not proved, but agrees with it at {count} random positions up to 10^15: {statement}")
        })
    }

    /// The automata of the law and of the valid positions.
    fn bare_automaton(&self) -> Option<[&Automaton; 2]> {
        let Source::Induction { theorem, claim: None, .. } = self.proof.as_ref()?.source.as_deref()? else {
            return None;
        };
        let law = self.law.as_ref().filter(|law| law.slice.is_empty() && theorem.chart.is_plain())?;
        let Form::Automaton(values) = &law.form else { return None };
        let is_whole =
            values.tracks().len() == law.names.len() + usize::from(law.quantity == Quantity::Grundy);
        (is_whole && values.numeration().recurrence().1 == 0 && !law.is_readable())
            .then_some([values, &theorem.encoding.domain])
    }
}

/// The tuple of a random walk of so many digits, as far as it was last accepted.
fn member(set: &Automaton, length: usize, random: &mut fastrand::Rng) -> Option<Vec<Int>> {
    let step = |&(_, state): &(_, State)| random.choice(set.edges(state)).copied();
    let walk = std::iter::successors(Some((0, 0)), step).take(length + 1).collect_vec();
    let word = &walk[..=walk.iter().rposition(|edge| set.is_accepting(edge.1))?];
    let number =
        |index| set.numeration().value(&word.iter().map(|edge| set.digit(edge.0, index)).collect_vec());
    Some((0..set.tracks().len()).map(number).collect())
}
