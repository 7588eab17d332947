//! Laws of games with parameters: fields that no move changes, and on which a period depends.
//!
//! The period is measured for small parameters and fitted as a term of them. A formula is then guessed for
//! the heaps up to the end of the first period, and the kernel shows that the values repeat from there.

use itertools::{Itertools, iproduct};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::automata::{Automaton, Numeration};
use super::evaluator::Evaluator;
use super::guess::{self, MOST_WORDS, Vocabulary};
use super::kernel::{Compiler, Fold};
use super::law::{Division, Form, Law};
use super::subject::Subject;
use super::table::{ABSENT, Table};
use super::theorem::Theorem;
use crate::game::{Budget, Int, Quantity, Result};
use crate::linear::{Cond, Term};

/// The greatest value of a parameter that is sampled, for one, two and three of them.
const TOPS: [i64; 3] = [30, 9, 5];

/// The same in a race, where each goal is a game of its own and tables cost more.
const RACE_TOPS: [i64; 3] = [12, 5, 3];

/// How many values the other fields take while a period is measured, and while a formula is guessed.
const THIN_SIDE: usize = 3;
const OTHER_SIDE: usize = 12;

const LONGEST_CONSTANT_PERIOD: usize = 60;
const LARGEST_CONSTANT: i64 = 24;
const MOST_CELLS: usize = 1 << 16;

/// The most periods that a window may span.
const MOST_PERIODS: usize = 40;

pub(super) enum Found {
    Proved(Box<Theorem>),
    /// It fits the samples.
    Guessed(Form),
}

/// A field along which the values may repeat, and the heap that grows with it.
type Axis = (usize, Term);

/// A fold, and the linear term that is its period in each case.
struct Fitted {
    fold: Fold,
    pieces: Vec<(Cond, Term)>,
}

struct Fitter<'a> {
    subject: &'a Subject,
    game: Evaluator,
    few: &'a [usize],
    parameters: Vec<usize>,
    is_race: bool,
    quantity: Quantity,
    budget: &'a Budget,
}

/// `few` are the fields that take few values.
pub(super) fn law(
    subject: &Subject,
    few: &[usize],
    names: &[String],
    quantity: Quantity,
    budget: &Budget,
) -> Result<Option<Found>> {
    let (kept, moving): (Vec<usize>, Vec<usize>) =
        (0..names.len()).filter(|field| !few.contains(field)).partition(|&field| subject.system.keeps(field));
    let is_modest = subject.constants().last().is_none_or(|largest| *largest <= LARGEST_CONSTANT.into());
    if kept.is_empty()
        || !is_modest
        || subject.splits()
        || !subject.always_ends()
        || !subject.chart.is_plain()
    {
        return Ok(None);
    }
    let (encoding, compiler) =
        (subject.encoding(Numeration::BINARY, budget)?, &mut Compiler::new(Numeration::BINARY, budget));
    let mut plans: Vec<Vec<Axis>> = vec![Vec::new()];
    for field in moving {
        let own = Term::var(field);
        if encoding.has_move_with(|part| Cond::less(&own, &Term::var(part[field])), compiler)? {
            // In a race, the heap is what is left of the way to the goal.
            plans.extend(kept.iter().map(|&goal| vec![(goal, &Term::var(goal) - &own)]));
        } else {
            plans[0].push((field, own));
        }
    }
    for axes in plans.into_iter().filter(|axes| !axes.is_empty()) {
        let parameters = kept.iter().copied().filter(|&field| field != axes[0].0).collect_vec();
        if (1..=TOPS.len()).contains(&parameters.len()) {
            let is_race = kept.contains(&axes[0].0);
            let game = Evaluator::new(&subject.system, subject.convention.misere)?;
            if let Some(found) =
                (Fitter { subject, game, few, parameters, is_race, quantity, budget }).law(&axes, names)?
            {
                return Ok(Some(found));
            }
        }
    }
    Ok(None)
}

impl Fitter<'_> {
    fn law(&self, axes: &[Axis], names: &[String]) -> Result<Option<Found>> {
        let fitted: Vec<Fitted> = axes.iter().map(|axis| self.fit(axis)).flatten_ok().try_collect()?;
        let Some(tables) = self.first_periods(&fitted)? else { return Ok(None) };
        let (width, mut guessed) = (names.len(), None);
        let periods =
            fitted.iter().flat_map(|it| &it.pieces).filter_map(|piece| piece.1.as_constant()?.to_usize());
        let periods = periods.collect_vec();
        for vocabulary in [Vocabulary::Plain, Vocabulary::Rich] {
            let Some(inner) = guess::formula(&tables, &periods, vocabulary, MOST_WORDS, self.budget)? else {
                continue;
            };
            let Some(form) = folded(&inner, &fitted, width) else { continue };
            let law = Law { names: names.to_vec(), quantity: self.quantity, slice: Vec::new(), form };
            if let Some(theorem) = self.prove(&law, &inner, &fitted)? {
                return Ok(Some(Found::Proved(Box::new(theorem))));
            }
            guessed.get_or_insert(law.form);
        }
        Ok(guessed.or_else(|| self.quotient(&tables, &fitted, width)).map(Found::Guessed))
    }

    fn samples(&self) -> impl Iterator<Item = Vec<(usize, i64)>> {
        let top = if self.is_race { RACE_TOPS } else { TOPS }[self.parameters.len() - 1];
        self.parameters
            .iter()
            .map(move |&field| (0..=top).map(move |value| (field, value)))
            .multi_cartesian_product()
    }

    /// The sides of a table in which the parameters are fixed.
    fn sides(&self, side: impl Fn(usize) -> usize) -> Vec<usize> {
        let own =
            |field: usize| match self.subject.bounds[field].as_ref().filter(|_| self.few.contains(&field)) {
                Some(bound) => bound.to_usize().unwrap_or(0) + 1,
                None => side(field),
            };
        (0..self.subject.bounds.len()).filter(|field| !self.parameters.contains(field)).map(own).collect()
    }

    /// The fold along an axis, if the period there depends on the parameters.
    fn fit(&self, (field, heap): &Axis) -> Result<Option<Fitted>> {
        let mut samples: Vec<(Table, usize)> = Vec::new();
        for fixed in self.samples() {
            let length =
                (8 + fixed.iter().map(|it| it.1 as usize).sum::<usize>()) * if self.is_race { 6 } else { 12 };
            let sides = self.sides(|other| if other == *field { length } else { THIN_SIDE });
            let table = self.game.table(self.quantity, sides, fixed, self.subject.region(), self.budget)?;
            if table.valid().next().is_some() {
                let Some(period) = guess::period_along(&table, *field) else { return Ok(None) };
                samples.push((table, period));
            }
        }
        let periods = samples.iter().map(|(table, period)| (ints(&table.position(0)), *period)).collect_vec();
        let Some(pieces) =
            self.pieces(&periods).filter(|all| all.iter().any(|it| it.1.as_constant().is_none()))
        else {
            return Ok(None);
        };
        let (period, reach) = (joined(&pieces), self.reach(&pieces));
        let multiples = (1..=3).map(|factor| &reach * &Int::from(factor));
        let repeats_from =
            |start: &Term| samples.iter().all(|(table, _)| repeats(table, *field, &(heap - start), &period));
        let start = (0..=4i64).map(Term::from).chain(multiples).find(repeats_from);
        let fold = |start: Term| Fold {
            field: *field,
            heap: heap.clone(),
            settled: &start + &reach,
            start,
            period: period.clone(),
        };
        Ok(start.map(|start| Fitted { fold: fold(start), pieces }))
    }

    /// About how much a move can take.
    fn reach(&self, pieces: &[(Cond, Term)]) -> Term {
        let used =
            self.parameters.iter().filter(|&&field| pieces.iter().any(|piece| piece.1.mentions(field)));
        let constant = self.subject.constants().pop().unwrap_or_default() + 1u8;
        used.map(|&field| Term::var(field)).chain([constant.into()]).sum()
    }

    /// A multiple of each sample's period, by cases: the simplest that is mostly the period itself.
    fn pieces(&self, periods: &[(Vec<Int>, usize)]) -> Option<Vec<(Cond, Term)>> {
        let classes = |term: &Term, modulus: i64| {
            (0..modulus).map(|rest| Cond::equal(&term.modulo(&modulus.into()), &rest.into())).collect_vec()
        };
        let vars = self.parameters.iter().copied().map(Term::var).collect_vec();
        let mut partitions = vec![vec![Cond::Const(true)]];
        partitions.extend(iproduct!(2..=4, &vars).map(|(modulus, var)| classes(var, modulus)));
        partitions.extend(
            vars.iter().array_combinations().map(|[a, b]| {
                iproduct!(classes(a, 2), classes(b, 2)).map(|(a, b)| Cond::all([a, b])).collect()
            }),
        );
        let fit = |partition: Vec<Cond>| {
            let mut pieces: Vec<(Cond, Term)> = Vec::new();
            for class in partition {
                let term =
                    self.line(&periods.iter().filter(|it| class.at(&it.0) == Some(true)).collect_vec())?;
                match pieces.iter_mut().find(|piece| piece.1 == term) {
                    Some(piece) => piece.0 = Cond::any([piece.0.clone(), class]),
                    None => pieces.push((class, term)),
                }
            }
            pieces.sort_by_key(|piece| matches!(piece.0, Cond::Or(_)));
            Some(pieces)
        };
        let is_close = |pieces: &&Vec<(Cond, Term)>| {
            let (term, proper) = (joined(pieces), periods.iter().filter(|it| it.1 > 1));
            4 * proper.clone().filter(|it| term.at(&it.0) != Some(it.1.into())).count() <= proper.count()
        };
        let fits = partitions.into_iter().filter_map(fit).collect_vec();
        fits.iter().find(is_close).or(fits.first()).cloned()
    }

    /// The least linear term that is a positive multiple of each period.
    fn line(&self, periods: &[&(Vec<Int>, usize)]) -> Option<Term> {
        let values = |position: &[Int]| {
            self.parameters.iter().map(|&it| position[it].to_i64().unwrap_or(0)).collect_vec()
        };
        let rows = periods.iter().map(|it| (values(&it.0), it.1 as i64)).collect_vec();
        let common = periods
            .iter()
            .try_fold(1, |all: usize, it| Some(all.lcm(&it.1)).filter(|&it| it <= LONGEST_CONSTANT_PERIOD));
        let slopes = self.parameters.iter().map(|_| -1..=4i64).multi_cartesian_product().collect_vec();
        let lines = iproduct!(slopes, -4..=8i64)
            .chain(common.map(|common| (vec![0; self.parameters.len()], common as i64)));
        let total = |(slopes, constant): &(Vec<i64>, i64)| {
            let at = |(values, period): &(Vec<i64>, i64)| {
                let own =
                    slopes.iter().zip(values).map(|(slope, value)| slope * value).sum::<i64>() + constant;
                (own > 0 && own % period == 0).then_some(own)
            };
            rows.iter().map(at).sum::<Option<i64>>()
        };
        let (_, (slopes, constant)) = lines.filter_map(|line| Some((total(&line)?, line))).min()?;
        let parts =
            self.parameters.iter().zip(slopes).map(|(&field, slope)| &Term::var(field) * &Int::from(slope));
        Some(parts.chain([constant.into()]).sum())
    }

    /// For each sample, the positions up to the end of each fold's first period.
    fn first_periods(&self, fitted: &[Fitted]) -> Result<Option<Vec<Table>>> {
        let ends = |fixed: &[(usize, i64)]| {
            let with = fixed.iter().map(|&(field, value)| (field, value.into())).collect_vec();
            let end = |it: &Fitted| {
                (&it.fold.start + &it.fold.period).substitute(&with).constant().to_i64().unwrap_or(0)
            };
            fitted.iter().map(end).collect_vec()
        };
        let Some(longest) = self.samples().flat_map(|fixed| ends(&fixed)).max() else { return Ok(None) };
        let is_folded = |field: usize| fitted.iter().any(|it| it.fold.field == field);
        let sides = self.sides(|field| OTHER_SIDE + if is_folded(field) { longest as usize } else { 0 });
        if sides.iter().copied().fold(1, usize::saturating_mul) > MOST_CELLS {
            return Ok(None);
        }
        let table = |fixed: Vec<(usize, i64)>| {
            let (ends, region) = (ends(&fixed), self.subject.region());
            let is_early = |position: &[i64]| {
                fitted.iter().zip(&ends).all(|(it, &end)| at(&it.fold.heap, position) < end)
            };
            self.game.table(self.quantity, sides.clone(), fixed, |it| region(it) && is_early(it), self.budget)
        };
        self.samples().map(table).collect::<Result<_>>().map(Some)
    }

    /// The theorem of a law that is `inner` up to the end of the first periods, and repeats.
    fn prove(&self, law: &Law, inner: &Form, fitted: &[Fitted]) -> Result<Option<Theorem>> {
        let (budget, encoding) = (self.budget, self.subject.encoding(Numeration::BINARY, self.budget)?);
        let compiler = &mut Compiler::new(Numeration::BINARY, budget);
        let first = Cond::all(fitted.iter().map(|it| it.fold.first_period()));
        let stated = inner
            .encode(self.quantity, compiler)?
            .and(&compiler.restrict(&encoding.domain, &first)?, budget)?;
        'windows: for factor in [1, 3].map(Int::from) {
            let wider = |Fitted { fold, .. }: &Fitted| Fold {
                settled: &fold.start + &(&(&fold.settled - &fold.start) * &factor),
                ..fold.clone()
            };
            let (folds, mut guess) = (fitted.iter().map(wider).collect_vec(), stated.clone());
            for (fold, Fitted { pieces, .. }) in folds.iter().zip(fitted) {
                let Some(longer) = repeated(&guess, fold, pieces, compiler)? else { continue 'windows };
                guess = longer;
            }
            if let Some(proof) = encoding.check_folded(&folds, &guess, self.quantity, budget)?
                && compiler.restrict(proof.values(), &first)?.differences(&stated, budget)?.is_empty()
            {
                return Ok(Some(self.subject.theorem(law.clone(), proof, encoding)));
            }
        }
        Ok(None)
    }

    /// Grundy values that count how often a parameter goes into the remainder. No automaton can prove these.
    fn quotient(&self, tables: &[Table], fitted: &[Fitted], width: usize) -> Option<Form> {
        let ([Fitted { fold, .. }], Quantity::Grundy) = (fitted, self.quantity) else { return None };
        let fits = |divisor: &Term| {
            tables.iter().all(|table| {
                table.valid().all(|(index, cell)| {
                    let position = table.position(index);
                    at(&fold.heap, &position).checked_div_euclid(at(divisor, &position)) == Some(cell.into())
                })
            })
        };
        let divisor = iproduct!(&self.parameters, 0..=1i64)
            .map(|(&field, more)| &Term::var(field) + more)
            .find(fits)?;
        let divisions = vec![
            Division { dividend: fold.heap.clone(), divisor: fold.period.clone(), is_quotient: false },
            Division { dividend: Term::var(width), divisor, is_quotient: true },
        ];
        Some(Form::Divided(divisions, Box::new(Form::Grundy(Term::var(width + 1)))))
    }
}

fn ints(position: &[i64]) -> Vec<Int> {
    position.iter().map(|&value| value.into()).collect()
}

/// The value of a sum of multiples of fields.
fn at(term: &Term, position: &[i64]) -> i64 {
    let small = |int: &Int| int.to_i64().unwrap_or(0);
    small(term.constant())
        + position
            .iter()
            .enumerate()
            .map(|(field, value)| small(&term.coefficient(field)) * value)
            .sum::<i64>()
}

fn joined(pieces: &[(Cond, Term)]) -> Term {
    let last = pieces.last().map(|piece| piece.1.clone()).unwrap_or_default();
    pieces
        .iter()
        .rev()
        .skip(1)
        .fold(last, |rest, (case, term)| Term::choice(case.clone(), term.clone(), rest))
}

/// Whether a table has a period along a field wherever `beyond` is not negative.
fn repeats(table: &Table, field: usize, beyond: &Term, period: &Term) -> bool {
    let period = period.at(&ints(&table.position(0))).and_then(|period| period.to_usize());
    let (Some(axis), Some(period)) = (table.fields.iter().position(|&own| own == field), period) else {
        return false;
    };
    (0..table.cells.len()).all(|index| {
        let later = table.cells.get(index + period * table.stride(axis)).unwrap_or(&ABSENT);
        table.cells[index] == *later || {
            let position = table.position(index);
            position[field] as usize + period >= table.sides[axis] || at(beyond, &position) < 0
        }
    })
}

/// The law that is `inner` up to the end of the first periods, and repeats.
fn folded(inner: &Form, fitted: &[Fitted], width: usize) -> Option<Form> {
    let (mut form, mut divisions) = (inner.clone(), Vec::new());
    for Fold { field, heap, start, period, .. } in fitted.iter().map(|it| &it.fold) {
        let (dividend, rest) = (heap - start, Term::var(width + divisions.len()));
        let later = form.substituted(&[(*field, &(&Term::var(*field) - &dividend) + &rest)])?;
        let is_early = if dividend.as_var().is_some() { Cond::Const(false) } else { Cond::less(heap, start) };
        form = match (form, later) {
            (_, later) if is_early == Cond::Const(false) => later,
            (Form::Loss(early), Form::Loss(later)) => {
                let (before, after) = (early.given(std::slice::from_ref(&is_early)), later);
                Form::Loss(Cond::choice(is_early, before, after))
            }
            (Form::Grundy(early), Form::Grundy(later)) => Form::Grundy(Term::choice(is_early, early, later)),
            _ => return None,
        };
        divisions.push(Division { dividend, divisor: period.clone(), is_quotient: false });
    }
    Some(Form::Divided(divisions, Box::new(form)))
}

/// Values up to the end of a fold's first period, repeated through its region.
fn repeated(
    values: &Automaton,
    fold: &Fold,
    pieces: &[(Cond, Term)],
    compiler: &mut Compiler<'_>,
) -> Result<Option<Automaton>> {
    let (budget, own, mut all) = (compiler.budget(), Term::var(fold.field), vec![values.clone()]);
    for (case, period) in pieces {
        let mut round =
            compiler.restrict(values, &Cond::all([case.clone(), Cond::at_most(&fold.start, &fold.heap)]))?;
        for count in 0.. {
            let old = compiler.fresh();
            let gone = &own - &Term::var(old);
            let is_later = match period.as_constant() {
                Some(period) => Cond::all([Cond::zero(gone.modulo(period)), Cond::not_negative(gone)]),
                None => Cond::equal(&gone, period),
            };
            let before = round.renamed(|track| if track == fold.field { old } else { track }, budget)?;
            round = compiler.restrict(&before, &is_later)?.exists(&[old], budget)?;
            round = compiler.restrict(&round, &Cond::less(&fold.heap, &(&fold.settled + period)))?;
            all.extend((!round.is_empty()).then(|| round.clone()));
            if round.is_empty() || period.as_constant().is_some() {
                break;
            } else if count == MOST_PERIODS {
                return Ok(None);
            }
        }
    }
    Automaton::union(values.numeration(), all, budget).map(Some)
}
