//! The plainest way to say a proved law.
//!
//! Each rival statement is guessed from a table, and is taken only if it has the same automaton.

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::Theorem;
use super::automata::{Automaton, Numeration};
use super::guess::{self, Guesser, MOST_WORDS, Vocabulary};
use super::kernel::Compiler;
use super::law::{Division, Form, Law};
use super::search::Scope;
use super::table::{ABSENT, DRAW, Table};
use crate::game::{Budget, Error, Int, Quantity, Result};
use crate::linear::{Cond, Term};

/// How many letters an automaton counts for, beside those of its table. A formula may be this much longer.
const AUTOMATON_LETTERS: usize = 700;

/// The letters that every statement starts with, and the rest of one that needs no improving.
const OPENING: usize = 25;
const SHORT_ENOUGH: usize = 24;

/// The fewest letters that a word of a formula takes, about.
const LETTERS_A_WORD: usize = 3;

/// The most losses that are listed one by one.
const MOST_LISTED: usize = 60;

/// The sides of a table that is read off an automaton, by the number of fields.
const TABLE_SIDES: [usize; 6] = [1024, 96, 20, 10, 6, 4];

impl Theorem {
    /// The law of a value that follows from the proved one, on a slice, in the fewest words that were found.
    pub(super) fn restated(
        &self,
        quantity: Quantity,
        Scope { names, slice, .. }: &Scope,
        table: Option<&Table>,
        budget: &Budget,
    ) -> Result<Law> {
        let law = |form| Law { quantity, slice: slice.clone(), form, names: names.clone() };
        let is_derived = quantity != self.proof.quantity();
        if !self.proof.folds().is_empty() && !is_derived {
            return Ok(law(self.law.form.divided_on(slice, names.len())));
        } else if !self.proof.is_whole() {
            return Err(Error::undefined("the law is proved only of some positions"));
        }
        let values = if is_derived { self.losses(budget)? } else { self.proof.values().clone() };
        let [truth, draws, place] =
            [&values, self.proof.draws(), &self.encoding.domain].map(|set| self.on(slice, set, budget));
        let (truth, draws, place) = (truth?, draws?, place?);
        let form = match &self.law.form {
            Form::Drawn(both) => both[0].clone(),
            form if is_derived => form.outcomes(&values),
            form => form.clone(),
        };
        let with = slice.iter().map(|(field, value)| (*field, value.clone().into())).collect_vec();
        let own =
            if slice.is_empty() { Some(form) } else { form.case(slice).cloned().or(form.substituted(&with)) };
        let own = own.filter(|own| self.chart.is_plain() && covers(own, &place, budget).unwrap_or(false));
        let own = own.unwrap_or_else(|| Form::Automaton(truth.clone()));
        let fixed =
            slice.iter().map(|(field, value)| (*field, value.to_i64().unwrap_or(i64::MAX))).collect_vec();
        let table = table.filter(|_| self.chart.is_plain()).and_then(|table| table.slice(&fixed));
        let table = table.map(|table| if is_derived { table.outcomes() } else { table });
        if draws.is_empty() {
            return Ok(Values { set: truth, place, fixed }.plainest(law(own), table, budget));
        }
        let [lost, drawn] = [0, DRAW].map(|outcome| table.as_ref().map(|table| table.singling_out(outcome)));
        let rest = Values { set: draws.clone(), place: place.minus(&truth, budget)?, fixed: fixed.clone() };
        let losses = Values { set: truth, place, fixed }.plainest(law(own), lost, budget);
        let draws = rest.plainest(law(Form::Automaton(draws)), drawn, budget);
        Ok(law(Form::Drawn(Box::new([losses.form, draws.form]))))
    }
}

/// What a statement must say.
struct Values {
    set: Automaton,
    /// The positions that it is about.
    place: Automaton,
    fixed: Vec<(usize, i64)>,
}

impl Values {
    /// The shortest of a statement and its rivals.
    fn plainest(&self, mut best: Law, table: Option<Table>, budget: &Budget) -> Law {
        let mut least = best.weight();
        if let Some(table) = &table {
            self.improve(&mut best, &mut least, table, budget);
        }
        // An automaton can be learnt from a table that is too small to show a period.
        let side = TABLE_SIDES[self.place.tracks().len().clamp(1, TABLE_SIDES.len()) - 1];
        if matches!(best.form, Form::Automaton(_))
            && table.is_none_or(|it| it.sides.iter().all(|&own| own < side))
        {
            let table = self.tabulated(side, best.quantity);
            self.improve(&mut best, &mut least, &table, budget);
        }
        best
    }

    fn improve(&self, best: &mut Law, least: &mut usize, table: &Table, budget: &Budget) {
        for rival in Rival::all() {
            let candidate = || -> Result<Option<(Law, usize)>> {
                let form = match rival {
                    Rival::List if best.quantity == Quantity::Outcome => {
                        list(&self.set, &table.fields, budget)?
                    }
                    Rival::Segments if best.quantity == Quantity::Outcome && self.may_be_segments(best) => {
                        guess::segments(&self.set, budget)?.map(Form::Loss)
                    }
                    rival => best.form.rival(rival.within(*least), table, budget)?,
                };
                let Some(law) = form.map(|form| Law { form, ..best.clone() }) else { return Ok(None) };
                let weight = law.weight() * rival.handicap();
                Ok((weight < *least && self.is_said_by(&law, budget)?).then_some((law, weight)))
            };
            match (*least > SHORT_ENOUGH || table.fields.len() == 1).then(candidate) {
                Some(Ok(Some(better))) => (*best, *least) = better,
                Some(Err(error)) => budget.reason(format_args!("no shorter statement: {}", error.message())),
                _ => {}
            }
        }
    }

    /// Other numerations are for slopes that no segment has.
    fn may_be_segments(&self, law: &Law) -> bool {
        self.set.numeration() == Numeration::BINARY && self.set.tracks().len() <= 3 && !law.is_readable()
    }

    fn is_said_by(&self, law: &Law, budget: &Budget) -> Result<bool> {
        let said = law.form.encode(law.quantity, &mut Compiler::new(self.set.numeration(), budget))?;
        Ok(said.and(&self.place, budget)?.differences(&self.set, budget)?.is_empty()
            && covers(&law.form, &self.place, budget)?)
    }

    fn tabulated(&self, side: usize, quantity: Quantity) -> Table {
        let (free, form) = (self.place.tracks(), Form::Automaton(self.set.clone()));
        Table::new(quantity, vec![side; free.len()], self.fixed.clone(), |position| {
            let position = position.iter().map(|&value| Int::from(value)).collect_vec();
            let is_valid =
                self.place.contains(&free.iter().map(|&field| position[field].clone()).collect_vec());
            is_valid.then(|| form.value(&position, quantity)?.to_u32()).flatten().unwrap_or(ABSENT)
        })
    }
}

/// A way to get another statement of a law.
#[derive(Clone, Copy)]
enum Rival {
    /// The losses one by one.
    List,
    /// Progressions with an end, which no table shows if it is far out.
    Segments,
    Whole(Guesser),
    /// Anew for each case that has an automaton.
    Cases(Guesser),
}

impl Rival {
    /// Those that are quick to find come first, since they bound the length of the others.
    fn all() -> impl Iterator<Item = Self> {
        let [plain, rich] = [Vocabulary::Plain, Vocabulary::Rich].map(|it| Guesser::Formula(it, MOST_WORDS));
        let quick = [Guesser::Periodic, Guesser::Classic, Guesser::Rays].map(Self::Whole);
        let slow = [
            Self::Cases(plain),
            Self::Whole(plain),
            Self::Whole(rich),
            Self::Cases(rich),
            Self::Whole(Guesser::Regions),
        ];
        quick.into_iter().chain([Self::List, Self::Segments, Self::Cases(Guesser::Rays)]).chain(slow)
    }

    /// How many times shorter its statement must be to win.
    fn handicap(self) -> usize {
        if let Self::Whole(Guesser::Formula(Vocabulary::Rich, _)) = self { 2 } else { 1 }
    }

    /// The same, but giving up on formulas that would weigh more than this.
    fn within(self, weight: usize) -> Self {
        match self {
            Self::Whole(Guesser::Formula(vocabulary, words)) => Self::Whole(Guesser::Formula(
                vocabulary,
                words.min(weight / self.handicap() / LETTERS_A_WORD),
            )),
            other => other,
        }
    }
}

/// Whether a form has no gap at these positions. Its automaton takes a gap for a win, but its words do not.
fn covers(form: &Form, positions: &Automaton, budget: &Budget) -> Result<bool> {
    let extent = form.extent(&mut Compiler::new(positions.numeration(), budget))?;
    Ok(positions.minus(&extent, budget)?.is_empty())
}

/// The condition that lists the members of a set, if they are few.
fn list(set: &Automaton, fields: &[usize], budget: &Budget) -> Result<Option<Form>> {
    let Some(length) = set.longest() else { return Ok(None) };
    let members = set.first(fields, length, MOST_LISTED + 1, budget)?;
    let is = |values: &Vec<Int>| {
        Cond::all(
            fields
                .iter()
                .zip(values)
                .map(|(&field, value)| Cond::equal(&Term::var(field), &value.clone().into())),
        )
    };
    Ok((members.len() <= MOST_LISTED).then(|| Form::Loss(Cond::any(members.iter().map(is)))))
}

impl Law {
    /// About how many letters it takes to say. A sequence always wins, since it gives the period.
    fn weight(&self) -> usize {
        if let Form::Sequence(..) = self.form {
            return 0;
        }
        let automata = self.listed_automata().len();
        (self.statement().len() + automata * AUTOMATON_LETTERS).saturating_sub(OPENING).max(1)
    }
}

impl Form {
    /// Another form for the same table.
    fn rival(&self, rival: Rival, table: &Table, budget: &Budget) -> Result<Option<Self>> {
        match (self, rival) {
            (Self::Cases { fields, cases }, Rival::Cases(guesser)) => {
                let plainer = |((values, form), slice): (&(Vec<Int>, Self), &Table)| {
                    let other =
                        if let Self::Automaton(_) = form { guesser.guess(slice, budget)? } else { None };
                    Ok((values.clone(), other.unwrap_or_else(|| form.clone())))
                };
                let cases =
                    cases.iter().zip(&guess::slices(table, fields)).map(plainer).collect::<Result<_>>()?;
                Ok(Some(Self::Cases { fields: fields.clone(), cases }))
            }
            (
                Self::Sequence(..) | Self::Beatty { .. } | Self::LeastTerm { .. },
                Rival::Whole(Guesser::Formula(..) | Guesser::Rays),
            ) => Ok(None),
            (form, Rival::Whole(Guesser::Regions)) if !matches!(form, Self::Automaton(it) if it.numeration() == Numeration::BINARY) => {
                Ok(None)
            }
            (_, Rival::Whole(guesser)) => guesser.guess(table, budget),
            _ => Ok(None),
        }
    }

    /// A law with divisions, said of a slice of natural numbers.
    pub(super) fn divided_on(&self, slice: &[(usize, Int)], width: usize) -> Self {
        let Self::Divided(divisions, form) = self else { return self.clone() };
        let with = slice.iter().map(|(field, value)| (*field, Term::from(value.clone()))).collect_vec();
        let natural = (0..width).map(|field| Cond::not_negative(Term::var(field))).collect_vec();
        let form = match form.substituted(&with) {
            Some(Self::Loss(condition)) => Self::Loss(condition.given(&natural)),
            Some(other) => other,
            None => return self.clone(),
        };
        let fixed = |it: &Division| Division {
            dividend: it.dividend.substitute(&with),
            divisor: it.divisor.substitute(&with),
            is_quotient: it.is_quotient,
        };
        Self::Divided(divisions.iter().map(fixed).collect(), Box::new(form))
    }

    /// The outcomes of a law of Grundy values, given their automaton.
    fn outcomes(&self, losses: &Automaton) -> Self {
        match self {
            Self::Sequence(field, sequence) => Self::Sequence(*field, sequence.outcomes()),
            _ => Self::Automaton(losses.clone()),
        }
    }
}
