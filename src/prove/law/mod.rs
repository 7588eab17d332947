//! A law: a short description of the value of every position. It may be proved or only guessed.

mod encode;
mod numerals;
mod powers;
mod sequence;
mod slopes;
mod words;

use itertools::Itertools;
use num_integer::Integer;
use num_traits::{Signed, Zero};

pub(crate) use numerals::Numerals;
pub(crate) use sequence::{Run, Sequence};
pub(crate) use slopes::Slopes;
pub(crate) use words::states;

use super::automata::{Automaton, Numeration};
use super::table::DRAW;
use crate::game::{Int, Outcome, Quantity, Value};
use crate::heaps::{Period, Survey};
use crate::linear::{Cond, Substitution, Term};

/// The values of a game whose positions are tuples of natural numbers. It says nothing of positions that
/// are not valid. An outcome is the number 0 for a loss, 1 for a win and 2 for a draw.
#[derive(Clone, Debug)]
pub(crate) struct Law {
    /// What each field is called.
    pub names: Vec<String>,
    /// The outcome or the Grundy value.
    pub quantity: Quantity,
    /// The fields that the law holds fixed, with their values. It says nothing of other values.
    pub slice: Vec<(usize, Int)>,
    pub form: Form,
}

/// How a law gives its values. Fields go by their indices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// The value depends on one field, and repeats.
    Sequence(usize, Sequence),
    /// The mover loses exactly where this holds. It has no loop and no fact.
    Loss(Cond),
    /// The Grundy value. It has no loop and no fact.
    Grundy(Term),
    /// One form for each combination of values of some fields that take few. None is `Cases` again.
    Cases { fields: Vec<usize>, cases: Vec<(Vec<Int>, Form)> },
    /// The mover loses where the two fields, less their origins, are in some order floor(k r) and
    /// floor(k r) + gap k, for a k >= 0. Here r = (2 - gap + sqrt(gap^2 + 4)) / 2, which for a gap of 1 is
    /// the golden ratio.
    Beatty { fields: [usize; 2], origin: [Int; 2], gap: u8 },
    /// The mover loses where the heap is 0, or the limit is below the least term of the heap's
    /// Zeckendorf sum.
    LeastTerm { heap: usize, limit: usize },
    /// The automaton accepts the losses; its tracks are indices of fields. For Grundy values it reads
    /// one more track, the last, and accepts each position with its value.
    Automaton(Automaton),
    /// A `Loss` or a `Grundy` with more variables after the fields: the result of each division in turn.
    Divided(Vec<Division>, Box<Form>),
    /// Outcomes with draws. The first form gives the losses. Of the other positions, those are drawn that
    /// the second would call lost.
    Drawn(Box<[Form; 2]>),
}

/// Python's `//` or `%` by a term, which is positive at every valid position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Division {
    pub dividend: Term,
    pub divisor: Term,
    pub is_quotient: bool,
}

impl Law {
    /// The period that a survey has found, if it has kept the values.
    pub(crate) fn periodic(survey: &Survey) -> Option<Self> {
        let Period { period, preperiod, saltus } = survey.period?;
        let most = if survey.value == Quantity::Grundy { u32::MAX } else { 1 };
        let value = |(heap, &cell): (usize, &u32)| (heap >= survey.least).then(|| cell.min(most).into());
        let values = survey.cycle.get(..preperiod + period)?.iter().enumerate().map(value).collect();
        let form = Form::Sequence(0, Sequence::new(values, period, saltus.into()));
        Some(Self { names: vec![survey.field.clone()], quantity: survey.value, slice: Vec::new(), form })
    }

    /// The value of a valid position, at any size. It is `None` off the slice, and where another field
    /// is negative.
    pub(crate) fn value(&self, position: &[Int]) -> Option<Int> {
        let is_covered = position.len() == self.names.len()
            && position
                .iter()
                .positions(Signed::is_negative)
                .all(|field| self.slice.iter().any(|it| it.0 == field))
            && self.slice.iter().all(|(field, value)| position[*field] == *value);
        is_covered.then(|| self.form.value(position, self.quantity)).flatten()
    }

    /// The same as an answer gives it: the law's own value, or the outcome.
    pub(crate) fn answer(&self, position: &[Int], quantity: Quantity) -> Option<Value> {
        let value = self.value(position)?;
        match self.form {
            Form::Drawn(_) if value == DRAW.into() => Some(Value::Outcome(Outcome::Draw)),
            _ => Value::of_grundy(value, quantity),
        }
    }
}

impl Form {
    pub(crate) fn value(&self, position: &[Int], quantity: Quantity) -> Option<Int> {
        let pick = |fields: &[usize]| {
            fields.iter().filter_map(|&field| position.get(field).cloned()).collect::<Vec<_>>()
        };
        let is_loss = match self {
            Self::Sequence(field, sequence) => return sequence.value(&position[*field]),
            Self::Grundy(term) => return term.at(position),
            Self::Divided(divisions, form) => {
                let mut values = position.to_vec();
                for Division { dividend, divisor, is_quotient } in divisions {
                    let divisor = divisor.at(&values).filter(Signed::is_positive)?;
                    let (quotient, rest) = dividend.at(&values)?.div_mod_floor(&divisor);
                    values.push(if *is_quotient { quotient } else { rest });
                }
                return form.value(&values, quantity);
            }
            Self::Drawn(both) => {
                let is_zero = |form: &Self| form.value(position, quantity).map(|it| it.is_zero());
                return Some(
                    if is_zero(&both[0])? {
                        0
                    } else if is_zero(&both[1])? {
                        DRAW
                    } else {
                        1
                    }
                    .into(),
                );
            }
            Self::Cases { fields, cases } => {
                let values = pick(fields);
                return cases.iter().find(|case| case.0 == values)?.1.value(position, quantity);
            }
            Self::Automaton(it) if quantity == Quantity::Grundy => return it.complete(&pick(it.tracks())),
            Self::Automaton(it) => it.contains(&pick(it.tracks())),
            Self::Loss(condition) => condition.at(position)?,
            Self::Beatty { fields, origin, gap } => {
                let [a, b] = [0, 1].map(|side| &position[fields[side]] - &origin[side]);
                let (k, rest) = (&a - &b).abs().div_rem(&Int::from(*gap));
                let root = (&k * &k * (u32::from(*gap).pow(2) + 4)).sqrt();
                rest.is_zero() && a.min(b) == (root + k * (2 - i32::from(*gap))) >> 1u8
            }
            Self::LeastTerm { heap, limit } => {
                let (numeration, heap) = (Numeration::FIBONACCI, &position[*heap]);
                let digits = numeration.digits(heap, numeration.length(heap));
                let least = digits.iter().rev().zip(numeration.places()).find(|term| *term.0 > 0);
                least.is_none_or(|(_, least)| position[*limit] < least)
            }
        };
        Some(u8::from(!is_loss).into())
    }

    /// The automata that it is made of.
    pub(super) fn automata(&self) -> Vec<&Automaton> {
        match self {
            Self::Automaton(automaton) => vec![automaton],
            Self::Cases { cases, .. } => cases.iter().flat_map(|case| case.1.automata()).collect(),
            Self::Drawn(both) => both.iter().flat_map(Self::automata).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it is a sequence, or one in each case.
    pub(super) fn is_periodic(&self) -> bool {
        match self {
            Self::Cases { cases, .. } => cases.iter().all(|case| case.1.is_periodic()),
            form => matches!(form, Self::Sequence(..)),
        }
    }

    /// A formula with terms in the place of variables. It is `None` for any other form.
    pub(super) fn substituted(&self, with: &Substitution) -> Option<Self> {
        match self {
            Self::Loss(condition) => Some(Self::Loss(condition.substitute(with))),
            Self::Grundy(term) => Some(Self::Grundy(term.substitute(with))),
            _ => None,
        }
    }

    /// The case that a slice picks, if it picks one.
    pub(super) fn case(&self, slice: &[(usize, Int)]) -> Option<&Self> {
        let Self::Cases { fields, cases } = self else { return None };
        let value = |field: &usize| slice.iter().find(|fixed| fixed.0 == *field).map(|fixed| fixed.1.clone());
        let values: Vec<Int> = fields.iter().filter_map(value).collect();
        cases.iter().find(|case| case.0 == values).map(|case| &case.1)
    }
}
