//! The search for a law: tabulate, guess, try to prove, and start again with a larger table.

mod beyond;
mod tables;

use std::borrow::Cow;
use std::time::Duration;

use itertools::Itertools;
use num_traits::ToPrimitive;
use web_time::Instant;

use super::guess::{self, Faces, Guesser, MOST_WORDS};
use super::law::{Form, Law};
use super::sieve::Sieve;
use super::table::{DRAW, Table};
use super::{Obstacle, Subject, Theorem, cuts};
use crate::game::{Budget, Error, ErrorKind, Int, Limit, Quantity, Result};
use crate::linear::Cond;
use crate::solve::{Axis, Grid};

/// Fields with few values are guessed value by value, as long as that makes no more slices than this.
const MOST_SLICES: usize = 600;

/// The memory for an attempt at a proof: of a new guess while tables are quick, of one after that, and of a
/// guess that has outlived a larger table or has no larger table to wait for. Wrong guesses can take much.
const LITTLE_MEMORY: usize = 8 << 20;
const SOME_MEMORY: usize = 96 << 20;
const MOST_MEMORY: usize = 1 << 30;

/// While a round takes less than this, a larger table is a better bet than a long formula or a hard proof.
const QUICK_ROUND: Duration = Duration::from_millis(60);
const FEW_WORDS: usize = 16;

/// A game that raises its heap beyond this is followed down from its goal, since a table must reach it.
const FAR_GOAL: u32 = 1 << 16;

/// Fills a table of a box.
pub(crate) type Tabulate<'a> = dyn Fn(&[Axis], Quantity, &Budget) -> Result<Grid> + 'a;

/// Which positions a search is about.
#[derive(Clone, Debug)]
pub(crate) struct Scope {
    pub names: Vec<String>,
    /// The fields that the law is to hold fixed, ascending.
    pub slice: Vec<(usize, Int)>,
    /// For each field, what is to be tabulated at least.
    pub at_least: Vec<Axis>,
    pub up_to: Option<u64>,
}

impl Scope {
    /// All positions with these fields.
    pub(crate) fn whole(names: Vec<String>) -> Self {
        Self { at_least: vec![0..=0; names.len()], names, slice: Vec::new(), up_to: None }
    }
}

/// How large the tables of a search may grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// What takes a fraction of a second.
    Brief,
    Full,
}

/// A search for the law of one value. It can be run again with more effort.
pub(crate) struct Guesswork<'a> {
    subject: Result<&'a Subject, Obstacle>,
    scope: &'a Scope,
    /// Those of the subject's coordinates, or else of the fields.
    names: Vec<String>,
    tabulate: &'a Tabulate<'a>,
    /// Without a subject: a game whose slice is tabulated by following its moves, since no box holds them.
    followed: Option<&'a Subject>,
    quantity: Quantity,
    /// The fields that are guessed value by value.
    few: Vec<usize>,
    /// How long each table took.
    times: Vec<Duration>,
    table: Option<Table>,
    /// Guesses that a proof has shown to be wrong.
    wrong: Vec<Form>,
    /// The other guesses from the latest table, and from the one before.
    open: Vec<Form>,
    earlier: Vec<Form>,
    /// A guess with a division by a parameter that the kernel has not taken.
    divided: Option<Form>,
    /// The wrong guess that holds furthest, with the sum of the fields at which it first fails.
    furthest: Option<(Form, Int)>,
    has_tried_stand_ins: bool,
    /// Positions beyond the tables whose values a failed induction has shown to be other than these.
    faults: Vec<(Vec<Int>, Option<Int>)>,
    sieve: Option<Sieve>,
    obstacle: Option<Obstacle>,
}

impl<'a> Guesswork<'a> {
    pub(crate) fn new(
        subject: Result<&'a Subject, Obstacle>,
        scope: &'a Scope,
        tabulate: &'a Tabulate<'a>,
        quantity: Quantity,
    ) -> Self {
        let (mut few, mut slices) = (Vec::new(), 1usize);
        let bounds = subject.as_ref().map_or(&[][..], |subject| &subject.bounds);
        let spans = subject.as_ref().map_or(Vec::new(), |subject| subject.chart.spans());
        let names = subject.as_ref().map_or_else(|_| scope.names.clone(), |it| it.chart.names(&scope.names));
        let gap = |field: usize| (bounds[field].as_ref()? - spans[field].low?).to_usize();
        for (gap, field) in
            (0..bounds.len()).filter_map(|field| Some((gap(field)?, field))).sorted().take(names.len() - 1)
        {
            slices = slices.saturating_mul(gap.saturating_add(1));
            few.extend((slices <= MOST_SLICES).then_some(field));
        }
        let (times, wrong, open, earlier) = Default::default();
        Self {
            subject,
            scope,
            names,
            tabulate,
            followed: None,
            quantity,
            few,
            times,
            table: None,
            wrong,
            open,
            earlier,
            divided: None,
            furthest: None,
            has_tried_stand_ins: false,
            faults: Vec::new(),
            sieve: None,
            obstacle: None,
        }
    }

    /// The search that only guesses, on the slice alone, after this one has proved nothing.
    pub(crate) fn on_slice(&self, quantity: Quantity) -> Self {
        let followed =
            self.subject.as_ref().ok().copied().filter(|it| it.always_ends() && !self.scope.slice.is_empty());
        Self { followed, ..Self::new(Err(self.obstacle()), self.scope, self.tabulate, quantity) }
    }

    /// Goes on until a law is proved or the effort is spent. Running out of time or memory is no error.
    pub(crate) fn run(&mut self, effort: Effort, budget: &Budget) -> Result<Option<Theorem>> {
        match self.rounds(effort, budget) {
            Err(error) if is_spent(&error) => {
                budget.reason(format_args!("the search for a law stops: {}", error.message()));
                self.obstacle.get_or_insert_with(|| error.message().to_owned());
                Ok(None)
            }
            done => done,
        }
    }

    fn rounds(&mut self, effort: Effort, budget: &Budget) -> Result<Option<Theorem>> {
        if let (Ok(subject), None) = (&self.subject, &self.table)
            && subject.always_ends()
            && cuts::goal(subject, budget)?.is_some_and(|goal| goal > FAR_GOAL.into())
            && let Some(theorem) =
                cuts::descend(subject, &self.names, self.quantity, &share(budget, MOST_MEMORY))?
        {
            return Ok(Some(theorem));
        }
        while let Some(sides) = self.next_sides(effort, budget) {
            let started = Instant::now();
            self.table = Some(self.fill(sides, budget)?);
            self.times.push(started.elapsed());
            self.earlier = std::mem::take(&mut self.open);
            let (words, memory) = match self.next_sides(Effort::Full, budget) {
                None => (MOST_WORDS, MOST_MEMORY),
                Some(_) if started.elapsed() > QUICK_ROUND && self.scope.up_to.is_none() => {
                    (MOST_WORDS, SOME_MEMORY)
                }
                Some(_) => (FEW_WORDS, LITTLE_MEMORY),
            };
            if let Some(theorem) = self.round(words, memory, budget)? {
                return Ok(Some(theorem));
            }
            match self.beyond_tables(effort, budget) {
                Ok(None) => {}
                Err(error) if is_spent(&error) => {
                    budget.reason(format_args!("no law beyond the tables: {}", error.message()))
                }
                done => return done,
            }
        }
        Ok(None)
    }

    /// Whether a guess is not yet known to be wrong, nor waiting for a proof.
    fn is_new(&self, form: &Form) -> bool {
        let value = |loss: &[i64; 2]| form.value(&loss.map(Int::from), self.quantity);
        !self.wrong.contains(form)
            && !self.open.contains(form)
            && self.faults.iter().all(|(position, wrong)| form.value(position, self.quantity) != *wrong)
            && self.sieve.iter().flat_map(Sieve::losses).all(|loss| value(loss) == Some(Int::ZERO))
    }

    /// Tries the law that a claim spells out, if it is one of this value.
    pub(crate) fn try_claim(&mut self, claim: &Cond, budget: &Budget) -> Result<Option<Theorem>> {
        let hint = self.subject.as_ref().ok().and_then(|subject| subject.hint(claim));
        match hint.filter(|form| matches!(form, Form::Grundy(_)) == (self.quantity == Quantity::Grundy)) {
            Some(form) => self.attempt(form, 2 * SOME_MEMORY, budget),
            None => Ok(None),
        }
    }

    /// A theorem's law of a value, on the slice, in the fewest words.
    pub(crate) fn restate(&self, theorem: &Theorem, quantity: Quantity, budget: &Budget) -> Result<Law> {
        theorem.restated(quantity, self.scope, self.table.as_ref(), budget)
    }

    /// A law that holds on the table, and on a good part of it without having been fitted to that.
    pub(crate) fn unproved(&self) -> Option<Law> {
        let is_tested = |form: &&Form| form.is_periodic() || self.earlier.contains(form);
        let plainest =
            self.open.iter().filter(is_tested).min_by_key(|form| matches!(form, Form::Automaton(_)));
        let form = plainest.filter(|_| self.has_plain_fields() && !self.has_draws())?;
        let form = form.case(&self.scope.slice).unwrap_or(form).clone();
        Some(Law { slice: self.scope.slice.clone(), ..self.law(form) })
    }

    /// Why there is no proof.
    pub(crate) fn obstacle(&self) -> Obstacle {
        let own = || self.obstacle.clone().unwrap_or_else(|| "no guess fits the table".to_owned());
        self.subject.as_ref().map_or_else(Clone::clone, |_| own())
    }

    /// The slice's part of the largest table so far.
    pub(crate) fn table(&self) -> Option<Cow<'_, Table>> {
        let table = self.table.as_ref().filter(|_| self.has_plain_fields())?;
        if table.fixed.len() == self.scope.slice.len() {
            return Some(Cow::Borrowed(table));
        }
        let fixed: Option<Vec<_>> = self.scope.slice.iter().map(|it| Some((it.0, it.1.to_i64()?))).collect();
        table.slice(&fixed?).map(Cow::Owned)
    }

    /// Whether the tables hold the slice and little else, so that they can grow as far as was asked.
    pub(crate) fn is_on_slice(&self) -> bool {
        self.subject.is_err()
            || (self.has_plain_fields() && self.scope.slice.iter().all(|it| self.few.contains(&it.0)))
    }

    fn has_plain_fields(&self) -> bool {
        self.subject.as_ref().map_or(true, |subject| subject.chart.is_plain())
    }

    /// The greatest value of a field in that table.
    pub(crate) fn reach(&self) -> Option<u64> {
        self.table.as_ref()?.sides.iter().max().map(|side| *side as u64 - 1)
    }

    pub(crate) fn quantity(&self) -> Quantity {
        self.quantity
    }

    fn law(&self, form: Form) -> Law {
        Law { names: self.names.clone(), quantity: self.quantity, slice: Vec::new(), form }
    }

    fn has_draws(&self) -> bool {
        self.quantity == Quantity::Outcome
            && self.table.as_ref().is_some_and(|table| table.cells.contains(&DRAW))
    }

    /// Tries the guesses from the latest table.
    fn round(&mut self, words: usize, memory: usize, budget: &Budget) -> Result<Option<Theorem>> {
        let Some(table) = &self.table else { return Ok(None) };
        budget.reason(format_args!(
            "guessing from a table of {} {}s",
            table.sides.iter().join(" x "),
            self.quantity.noun()
        ));
        // The kernel derives the draws from the losses.
        let losses = self.has_draws().then(|| table.singling_out(0));
        let table = losses.as_ref().unwrap_or(table);
        let slices = if self.few.is_empty() { Vec::new() } else { guess::slices(table, &self.few) };
        let faces = Faces::of(table);
        self.obstacle = None;
        if losses.is_some() && self.subject.is_err() {
            return Ok(None);
        }
        if table.valid().next().is_none() {
            self.obstacle = Some("no position of the table is valid".to_owned());
            return Ok(None);
        }
        if let Some(form) = self.divided.take()
            && table.agrees(&form, budget)?
        {
            self.obstacle = Some("the law divides by a parameter, which no automaton can do".to_owned());
            self.open.push(form.clone());
            self.divided = Some(form);
            return Ok(None);
        }
        for guesser in
            Guesser::all(&self.subject.as_ref().map_or(Vec::new(), |subject| subject.bases()), words)
        {
            // Where no proof tells them apart, the first guess is the one to report, unless words can replace it.
            if self.subject.is_err()
                && self
                    .open
                    .iter()
                    .any(|form| matches!(guesser, Guesser::Learn(_)) || !matches!(form, Form::Automaton(_)))
            {
                continue;
            }
            if guesser == Guesser::Lines && self.sieve.is_some() {
                continue;
            }
            let guess = match (&faces, losses.as_ref().or(self.table.as_ref())) {
                (Some(faces), _) if !matches!(guesser, Guesser::Formula(..) | Guesser::Regions) => {
                    faces.guess(guesser, budget)?
                }
                (_, Some(table)) if slices.is_empty() => guesser.guess(table, budget)?,
                _ => guesser.guess_slices(&slices, budget)?,
            };
            if let Some(form) = guess.filter(|form| self.is_new(form))
                && let Some(theorem) = self.attempt(form, memory, budget)?
            {
                return Ok(Some(theorem));
            }
        }
        Ok(None)
    }

    /// Tries to prove a guess, with a share of the time and the memory.
    fn attempt(&mut self, form: Form, memory: usize, budget: &Budget) -> Result<Option<Theorem>> {
        let Ok(subject) = self.subject else {
            self.open.push(form);
            return Ok(None);
        };
        let memory = if self.earlier.contains(&form) { MOST_MEMORY } else { memory };
        let (law, share) = (self.law(form), share(budget, memory));
        match self.prove(subject, &law, &share) {
            Ok(Ok(theorem)) => return Ok(Some(theorem)),
            Ok(Err(position)) => {
                let text = format!(
                    "the best guess from the table is wrong at or before ({})",
                    position.iter().join(", ")
                );
                budget.reason(&text);
                self.obstacle.get_or_insert(text);
                let sum: Int = position.iter().sum();
                if self.furthest.as_ref().is_none_or(|furthest| furthest.1 < sum) {
                    self.furthest = Some((law.form.clone(), sum));
                }
                // All its options come earlier, so the guess itself is wrong there.
                if subject.lowers_sum() {
                    self.faults.push((position.clone(), law.form.value(&position, self.quantity)));
                }
                self.wrong.push(law.form);
            }
            Err(error) => {
                budget.reason(format_args!("a guess is neither proved nor refuted: {}", error.message()));
                let limit = if error.kind() == ErrorKind::Limit(Limit::Time) { "time" } else { "memory" };
                let outgrown = matches!(error.kind(), ErrorKind::Limit(Limit::Time | Limit::Memory));
                self.obstacle = Some(if outgrown {
                    format!("the automata outgrew the {limit} for a proof")
                } else {
                    error.message().to_owned()
                });
                self.open.push(law.form);
                budget.check()?;
            }
        }
        Ok(None)
    }

    fn prove(&self, subject: &Subject, law: &Law, budget: &Budget) -> Result<Result<Theorem, Vec<Int>>> {
        let verdict = subject.prove(law.clone(), budget)?;
        let far = Int::from(self.table.as_ref().map_or(0, |table| 4 * table.cells.len()));
        match &verdict {
            Err(position)
                if position.len() == 1
                    && position[0] > far
                    && subject.constants().last().is_some_and(|largest| largest * 16 > position[0]) =>
            {
                Ok(cuts::mend(subject, law, budget)?.map_or(verdict, Ok))
            }
            _ => Ok(verdict),
        }
    }
}

/// Whether work stopped for want of time or memory, so that what is known so far is the answer.
pub(crate) fn is_spent(error: &Error) -> bool {
    error.is_limit() && error.kind() != ErrorKind::Limit(Limit::Interrupted)
}

/// A budget for one attempt, which leaves time for others.
pub(crate) fn share(budget: &Budget, memory: usize) -> Budget {
    let in_use = budget.memory() - budget.memory_left();
    let share = budget.clone().with_memory(in_use.saturating_add(memory).min(budget.memory()));
    budget.time_left().map_or(share.clone(), |time| share.with_time(time.mul_f64(0.6)))
}
