//! The laws that no table of the game shows: with parameters, with far constants, and along lines.

use itertools::Itertools;

use super::{Effort, Guesswork, LITTLE_MEMORY, MOST_MEMORY, is_spent, share};
use crate::game::{Budget, ErrorKind, Int, Quantity, Result};
use crate::prove::automata::Numeration;
use crate::prove::far::Far;
use crate::prove::guess::{self, Vocabulary};
use crate::prove::law::Form;
use crate::prove::parameters::{self, Found};
use crate::prove::sieve::Sieve;
use crate::prove::{Subject, Theorem};

/// How many diagonals the losses of two fields are sieved on: at first, while the search is young or brief,
/// and at most. Each step doubles them.
const FIRST_DIAGONALS: i64 = 500;
const BRIEF_DIAGONALS: i64 = 2000;
const MOST_DIAGONALS: i64 = 8000;

/// A bound on the tables also bounds the diagonals, at this many times as much.
const DIAGONALS_A_SIDE: u64 = 32;

impl Guesswork<'_> {
    /// Tries only the laws whose period depends on a parameter.
    pub(crate) fn with_parameters(&self, budget: &Budget) -> Result<Option<Theorem>> {
        let Ok(subject) = self.subject else { return Ok(None) };
        Ok(match parameters::law(subject, &self.few, &self.names, self.quantity, budget)? {
            Some(Found::Proved(theorem)) => Some(*theorem),
            _ => None,
        })
    }

    /// Tries each kind once, when the tables so far suggest it.
    pub(super) fn beyond_tables(&mut self, effort: Effort, budget: &Budget) -> Result<Option<Theorem>> {
        let (Ok(subject), false) = (self.subject.clone(), self.has_draws()) else { return Ok(None) };
        if self.times.len() == 1 {
            let budget = &share(budget, MOST_MEMORY);
            match parameters::law(subject, &self.few, &self.names, self.quantity, budget)? {
                Some(Found::Proved(theorem)) => return Ok(Some(*theorem)),
                Some(Found::Guessed(form)) => self.divided = Some(form),
                None => {}
            }
            return Ok(None);
        }
        match self.by_stand_ins(subject, budget)? {
            None => self.along_lines(subject, effort, budget),
            theorem => Ok(theorem),
        }
    }

    fn by_stand_ins(&mut self, subject: &Subject, budget: &Budget) -> Result<Option<Theorem>> {
        let Some(table) = &self.table else { return Ok(None) };
        let reach = Int::from(table.sides.iter().sum::<usize>());
        let fails_far = self.furthest.as_ref().is_some_and(|furthest| furthest.1 > reach * 2);
        if !fails_far || std::mem::replace(&mut self.has_tried_stand_ins, true) {
            return Ok(None);
        }
        let Some(far) = Far::of(subject, table) else { return Ok(None) };
        budget.reason("guessing from tables with small stand-ins for the far constants");
        let proved = |guess: Result<Option<Form>>| match guess? {
            Some(form) => Ok(subject.prove(self.law(form), &share(budget, MOST_MEMORY))?.ok()),
            None => Ok(None),
        };
        let formula = |vocabulary| proved(far.formula(vocabulary, budget));
        let regions = || {
            let theorems = far.local_periods(budget)?.into_iter().map(|it| proved(far.regions(it, budget)));
            theorems.flatten_ok().next().transpose()
        };
        let attempts: [&dyn Fn() -> Result<Option<Theorem>>; 5] = [
            &|| far.periods(&self.few, &self.names, &share(budget, MOST_MEMORY)),
            &|| formula(Vocabulary::Plain),
            &regions,
            &|| formula(Vocabulary::Rich),
            &|| proved(far.automaton(budget)),
        ];
        for attempt in attempts {
            match attempt() {
                Ok(None) => {}
                Err(error) => budget.reason(format_args!("no law by stand-ins: {}", error.message())),
                theorem => return theorem,
            }
        }
        Ok(None)
    }

    /// Guesses from the losses far beyond the table, where they are few.
    fn along_lines(&mut self, subject: &Subject, effort: Effort, budget: &Budget) -> Result<Option<Theorem>> {
        if self.times.len() == 2 && self.quantity == Quantity::Outcome && self.few.is_empty() {
            self.sieve = Sieve::of(subject, budget)?;
        }
        let most = match (self.times.len(), effort) {
            (2, _) => FIRST_DIAGONALS,
            (_, Effort::Brief) => BRIEF_DIAGONALS,
            _ => MOST_DIAGONALS,
        };
        let allowed = self.scope.up_to.map_or(u64::MAX, |side| side.saturating_mul(DIAGONALS_A_SIDE));
        let done = self.sieve.as_ref().map_or(most, Sieve::diagonals);
        let sizes = std::iter::successors(Some(FIRST_DIAGONALS), |end| Some(2 * end));
        for end in
            sizes.skip_while(|&end| end <= done).take_while(|&end| end <= most && end as u64 <= allowed)
        {
            let (Some(sieve), Some(table)) = (&mut self.sieve, &self.table) else { break };
            if !sieve.extend(end, budget)? {
                self.sieve = None;
                break;
            }
            budget.reason(format_args!("guessing from {} losses", sieve.losses().len()));
            let Some(lines) = guess::along_lines(sieve.losses(), table, budget)? else { continue };
            // A wrong guess can take long to refute, and most fail soon.
            sieve.extend(end + end / 2, budget)?;
            let memory = if lines.numeration() == Numeration::BINARY { LITTLE_MEMORY } else { MOST_MEMORY };
            let form = Form::Automaton(lines);
            if self.is_new(&form)
                && let Some(theorem) = self.attempt(form, memory, budget)?
            {
                return Ok(Some(theorem));
            }
        }
        Ok(None)
    }

    /// A theorem about the positions up to where the best of the wrong guesses fails, and those there.
    pub(crate) fn partial(&self, budget: &Budget) -> Result<Option<Theorem>> {
        let (Ok(subject), Some((form, sum))) = (&self.subject, &self.furthest) else { return Ok(None) };
        match subject.prove_up_to(self.law(form.clone()), sum, &share(budget, MOST_MEMORY)) {
            Err(error) if is_spent(&error) || error.kind() == ErrorKind::Undefined => Ok(None),
            theorem => theorem,
        }
    }
}
