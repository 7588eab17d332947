//! Remarks that explain a law which is proved only as an automaton. They are tested against it, not proved.

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::automata::{Automaton, State};
use super::guess;
use super::law::{Form, Law};
use super::proved::Source;
use super::{Conjecture, Pattern};
use crate::game::{Budget, Fields, Int, Quantity};

/// How many losses and how many valid positions are drawn, and the largest field of one.
const SAMPLES: usize = 2000;
const LARGEST: i64 = 1_000_000_000_000_000;

/// The lines of a law are fitted to its losses below about this, and a longer account of one is left out.
const FITTED_SIDE: u32 = 2000;
const MOST_LOSSES: usize = 40_000;
const LONGEST_ACCOUNT: usize = 300;

impl Law {
    /// For losses of two fields along irrational lines: their slopes, and the substitutions that give them.
    pub(super) fn lines_note(&self) -> Option<String> {
        let (Form::Automaton(losses), Quantity::Outcome) = (&self.form, self.quantity) else { return None };
        let (&[a, b], numeration) = (losses.tracks(), losses.numeration()) else { return None };
        if numeration.recurrence().1 == 0 || self.is_readable() {
            return None;
        }
        let budget = &Budget::default().with_memory(64 << 20);
        let members =
            losses.first(&[a, b], numeration.length(&FITTED_SIDE.into()), MOST_LOSSES, budget).ok()?;
        let points = members.iter().filter_map(|it| Some([it[0].to_i64()?, it[1].to_i64()?]));
        let lines = guess::substitutions(
            &points.sorted_by_key(|&[a, b]| (a + b, a)).collect_vec(),
            Some(numeration),
        )?;
        let is_symmetric = losses.renamed(|field| a + b - field, budget).ok()? == *losses;
        let accounts = lines.iter().filter(|line| !is_symmetric || line.slope() >= 1.0).map(|line| {
            let (ratio, [head, words]) = (format!("{} / {}", self.names[b], self.names[a]), line.words());
            let start = format!("Along {ratio} = {:.6}", line.slope());
            match head.len() + words.len() {
                ..=LONGEST_ACCOUNT => {
                    format!("{start}: {head}, and then the steps W s(W) s(s(W))..., where {words}.")
                }
                _ => format!("{start}."),
            }
        });
        let opening = format!("The first {} losses lie along lines.", members.len());
        let closing = is_symmetric.then(|| "The others are their mirror images.".to_owned());
        Some([opening].into_iter().chain(accounts).chain(closing).join("\n"))
    }
}

impl Pattern {
    /// Whether it is a proved automaton in a base, of all positions, with no other words for it.
    pub(crate) fn wants_formula(&self) -> bool {
        self.bare_automaton().is_some()
    }

    /// A remark that gives a conjecture, if it agrees with the law at random positions of any size. Synthesis
    /// knows more words than the automata do.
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
