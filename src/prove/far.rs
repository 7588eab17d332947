//! Guesses the law of a game whose rules change at constants that no table reaches.
//!
//! The game is tabulated with several small stand-ins for each constant, and the guess treats the constant
//! as one more field. The true constant is then put in its place.

use std::cell::OnceCell;

use itertools::{Itertools, iproduct};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use super::automata::{Automaton, Numeration};
use super::evaluator::Evaluator;
use super::guess::{self, Guesser, MOST_WORDS, Vocabulary};
use super::law::{Form, Law};
use super::parameters::{self, Found};
use super::subject::Subject;
use super::table::Table;
use super::{Chart, Span, Theorem};
use crate::game::{Budget, Int, Result};
use crate::linear::{Clause, Cond, System, Term};

/// A constant is far from here on.
const FAR: i64 = 100;

/// Constants share a stand-in if they are this close to a multiple of it, up to this one.
const CLOSE: i64 = 8;
const MOST_MULTIPLE: i64 = 4;

const MOST_CONSTANTS: usize = 2;
const LEAST_STAND_IN: i64 = 12;

/// The least stand-in of the table that shows the periods.
const PILOT: i64 = 48;

/// A formula is fitted to this many stand-ins, a period apart, so that they have every small remainder.
const STEPS: i64 = 6;
const LONGEST_PERIOD: usize = 30;
const MOST_CELLS: usize = 1 << 20;

/// The side of the table in which a constant runs through all small values.
const LEARNING_SIDE: usize = 64;

/// A game, and its far constants but for those that are near a multiple of a smaller one.
pub(super) struct Far<'a> {
    subject: &'a Subject,
    /// Ascending.
    constants: Vec<Int>,
    /// The table of the game itself.
    near: &'a Table,
    /// Those that formulas are fitted to.
    tables: OnceCell<Vec<Table>>,
}

impl<'a> Far<'a> {
    pub(super) fn of(subject: &'a Subject, near: &'a Table) -> Option<Self> {
        let mut far = Self { subject, constants: Vec::new(), near, tables: OnceCell::new() };
        for constant in subject.constants().into_iter().filter(|constant| *constant >= FAR.into()) {
            if far.multiple(&constant).is_none() {
                far.constants.push(constant);
            }
        }
        (1..=MOST_CONSTANTS).contains(&far.constants.len()).then_some(far)
    }

    /// A constant as the index of a far one, a factor and what is left.
    fn multiple(&self, constant: &Int) -> Option<(usize, i64, i64)> {
        self.constants.iter().enumerate().find_map(|(index, far)| {
            let factor = (constant + CLOSE).div_floor(far);
            let rest = (constant - &factor * far).to_i64().filter(|rest| rest.abs() <= CLOSE)?;
            Some((index, factor.to_i64().filter(|factor| (1..=MOST_MULTIPLE).contains(&factor.abs()))?, rest))
        })
    }

    /// A formula that fits the games with stand-ins.
    pub(super) fn formula(&self, vocabulary: Vocabulary, budget: &Budget) -> Result<Option<Form>> {
        if self.tables.get().is_none() {
            let tables = self.tables_of(self.near_period(), LEAST_STAND_IN, STEPS, budget)?;
            self.tables.get_or_init(|| tables);
        }
        let tables = self.tables.get().map_or(&[][..], Vec::as_slice);
        let form = guess::formula(tables, &guess::periods(self.near), vocabulary, MOST_WORDS, budget)?;
        Ok(form.and_then(|form| form.substituted(&self.truth())))
    }

    /// The periods that the regions on both sides of the constants may have.
    pub(super) fn local_periods(&self, budget: &Budget) -> Result<Vec<usize>> {
        let is_plane = self.near.fields.len() <= 2 && self.constants.len() == 1;
        let pilot =
            self.tables_of(self.near_period(), if is_plane { PILOT } else { LEAST_STAND_IN }, 1, budget)?;
        Ok(pilot.first().map(guess::local_periods).unwrap_or_default())
    }

    /// Regions with a period, whose borders move with the stand-ins.
    pub(super) fn regions(&self, period: usize, budget: &Budget) -> Result<Option<Form>> {
        let least = if self.near.fields.len() <= 2 { 2 * LEAST_STAND_IN } else { LEAST_STAND_IN };
        let tables = self.tables_of(period.max(2), least.max(2 * period as i64), 3, budget)?;
        let losses = if tables.is_empty() { None } else { guess::regions(&tables, period, budget)? };
        Ok(losses.map(|losses| Form::Loss(losses.substitute(&self.truth()))))
    }

    /// What comes after a constant depends on where the period before it has got to.
    fn near_period(&self) -> usize {
        let longer =
            |all: usize, own: &usize| Some(all.lcm(own)).filter(|&it| it <= LONGEST_PERIOD).unwrap_or(all);
        guess::periods(self.near).iter().fold(2, longer)
    }

    /// Tables with so many stand-ins for each constant, which leave its remainder. There are none if they
    /// would be too large.
    fn tables_of(&self, period: usize, mut least: i64, count: i64, budget: &Budget) -> Result<Vec<Table>> {
        let (period, gap, mut choices) = (period as i64, least, Vec::new());
        for (index, constant) in self.constants.iter().enumerate() {
            let first = least + (constant - least).mod_floor(&period.into()).to_i64().unwrap_or(0);
            choices.push((0..count).map(move |steps| first + steps * period));
            least = self.widest(index) * (first + (count - 1) * period) + gap;
        }
        let Some(sides) = self.sides((2 * least - gap) as usize) else { return Ok(Vec::new()) };
        let step = if sides.len() > 1 && self.constants.len() > 1 { (count - 1).max(1) } else { 1 };
        let choices = choices.into_iter().multi_cartesian_product().step_by(step as usize);
        choices.map(|stand_ins| self.table(&stand_ins, &sides, budget)).collect()
    }

    /// The far constants, in the place of the fields after the game's own.
    fn truth(&self) -> Vec<(usize, Term)> {
        (self.subject.model.width..).zip(self.constants.iter().map(Term::int)).collect()
    }

    /// An automaton that reads the one far constant beside the fields, given that constant.
    pub(super) fn automaton(&self, budget: &Budget) -> Result<Option<Form>> {
        let ([_], Some(mut sides)) = (&self.constants[..], self.sides(LEARNING_SIDE)) else {
            return Ok(None);
        };
        let width = sides.len();
        if sides.iter().product::<usize>() * LEARNING_SIDE > MOST_CELLS {
            return Ok(None);
        }
        let layers: Vec<Table> =
            (0..LEARNING_SIDE as i64).map(|value| self.table(&[value], &sides, budget)).try_collect()?;
        sides.push(LEARNING_SIDE);
        let cell = |position: &[i64]| layers[position[width] as usize].cell(position);
        let table = Table::new(self.near.quantity, sides, Vec::new(), cell);
        let Some(Form::Automaton(all)) = Guesser::Learn(Numeration::BINARY).guess(&table, budget)? else {
            return Ok(None);
        };
        Ok(Some(Form::Automaton(self.given(&all, width, budget)?)))
    }

    /// A law whose periods depend on the far constants: that of the game in which they are parameters.
    pub(super) fn periods(
        &self,
        few: &[usize],
        names: &[String],
        budget: &Budget,
    ) -> Result<Option<Theorem>> {
        let (subject, width, count) = (self.subject, names.len(), self.constants.len());
        let parameters = (width..width + count).map(Term::var).collect_vec();
        let mut system = System { width: width + count, ..self.replaced(&parameters) };
        // Only an amount that is taken makes a period.
        let is_amount = |clause: &Clause, var: usize| {
            let terms =
                clause.loops.iter().flat_map(|it| [&it.start, &it.stop]).chain(clause.parts.iter().flatten());
            let bounds_loop =
                |it: &Cond| it.mentions(var) && clause.loops.iter().any(|each| it.mentions(each.var));
            { terms }.any(|term| term.mentions(var)) || clause.guard.conjuncts().iter().any(bounds_loop)
        };
        let has_amount =
            iproduct!(&system.moves.value, width..width + count).any(|(it, var)| is_amount(it, var));
        if !has_amount || !subject.chart.is_plain() {
            return Ok(None);
        }
        system
            .moves
            .value
            .iter_mut()
            .flat_map(|it| &mut it.parts)
            .for_each(|it| it.extend(parameters.clone()));
        let spans = subject.chart.0.iter().copied().chain(vec![Span { low: Some(2), high: None }; count]);
        let Ok(general) = Subject::new(&system, subject.convention, Chart(spans.collect()), budget)? else {
            return Ok(None);
        };
        let all = names.iter().cloned().chain(self.constants.iter().map(Int::to_string)).collect_vec();
        let Some(Found::Proved(found)) = parameters::law(&general, few, &all, self.near.quantity, budget)?
        else {
            return Ok(None);
        };
        let Form::Divided(divisions, form) = found.law.form.divided_on(&self.slice(width), width + count)
        else {
            return Ok(None);
        };
        // The results of the divisions come right after the fields.
        let closer = (0..divisions.len()).map(|it| (width + count + it, Term::var(width + it))).collect_vec();
        let Some(form) = form.substituted(&closer).map(|form| Form::Divided(divisions, Box::new(form)))
        else {
            return Ok(None);
        };
        let truth = self.truth();
        let folds = found.proof.folds().iter().map(|fold| fold.substituted(&truth)).collect_vec();
        let guess = self.given(found.proof.values(), width, budget)?;
        let encoding = subject.encoding(Numeration::BINARY, budget)?;
        let proof = encoding.check_folded(&folds, &guess, self.near.quantity, budget)?;
        Ok(proof
            .map(|proof| subject.theorem(Law { names: names.to_vec(), form, ..found.law }, proof, encoding)))
    }

    /// The far constants as the fields after the game's own.
    fn slice(&self, width: usize) -> Vec<(usize, Int)> {
        (width..).zip(self.constants.iter().cloned()).collect()
    }

    /// A set that reads the far constants after the fields, given their true values.
    fn given(&self, set: &Automaton, width: usize, budget: &Budget) -> Result<Automaton> {
        let tracks = (width..width + self.constants.len()).collect_vec();
        set.and(&Automaton::point(Numeration::BINARY, &tracks, &self.constants, budget)?, budget)?
            .exists(&tracks, budget)
    }

    /// The game with a term in the place of each far constant.
    fn replaced(&self, terms: &[Term]) -> System {
        self.subject.system.mapped(&[], &|constant| match self
            .multiple(constant)
            .filter(|_| constant.abs() > CLOSE.into())
        {
            Some((index, factor, rest)) => &(&terms[index] * &Int::from(factor)) + rest,
            None => Term::int(constant),
        })
    }

    /// The greatest multiple of a far constant in the rules.
    fn widest(&self, index: usize) -> i64 {
        let multiples = self.subject.constants().into_iter().filter_map(|constant| self.multiple(&constant));
        multiples.filter(|found| found.0 == index).map(|found| found.1).max().unwrap_or(1)
    }

    fn sides(&self, side: usize) -> Option<Vec<usize>> {
        let own =
            |bound: &Option<Int>| bound.as_ref().and_then(ToPrimitive::to_i64).filter(|&bound| bound < FAR);
        let sides = self
            .subject
            .bounds
            .iter()
            .map(|bound| own(bound).map_or(side, |bound| bound as usize + 1))
            .collect_vec();
        (sides.iter().copied().fold(1, usize::saturating_mul) <= MOST_CELLS).then_some(sides)
    }

    fn table(&self, stand_ins: &[i64], sides: &[usize], budget: &Budget) -> Result<Table> {
        // A small stand-in may let play go on below zero, which the true constant does not.
        let mut system = self.replaced(&stand_ins.iter().map(|&it| it.into()).collect_vec());
        let negative = (0..sides.len()).map(|field| Cond::less(&Term::var(field), &Term::default()));
        system.over.value = Cond::any(negative.chain([system.over.value]));
        let game = Evaluator::new(&system, self.subject.convention.misere)?;
        let labels = (sides.len()..).zip(stand_ins.iter().copied()).collect();
        game.table(self.near.quantity, sides.to_vec(), labels, self.subject.region(), budget)
    }
}
