//! Recognises the automata that a sentence about numerals describes. Each is held against the sentence's own.

use itertools::{Itertools, iproduct};
use num_traits::ToPrimitive;

use super::encode::shifted_pairs;
use super::slopes::Slopes;
use super::words::plus;
use crate::game::{Budget, Int, Result};
use crate::linear::{Cond, Term};
use crate::prove::automata::{Automaton, Numeration, Track};
use crate::prove::kernel::{Compiler, VALUE};

const MOST_STATES: usize = 40;
const MOST_EXCEPTIONS: usize = 6;

/// The lines of a set of pairs are fitted to the members below this.
const FITTED_SIDE: u32 = 1000;

/// A set of losses, in terms of numerals.
#[derive(Clone, Debug)]
pub(crate) enum Numerals {
    /// The numeral of the field plus `offset` has a trait. At the `exceptions` the opposite holds.
    One {
        offset: i64,
        has: Trait,
        exceptions: Vec<Int>,
    },
    /// The smaller field's numeral ends in an even number of zeros, and the other's is that with one more.
    Shifted,
    Slopes(Slopes),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Trait {
    /// It ends in an odd or an even number of this digit. Zero has no digit.
    Ending { digit: u8, is_odd: bool },
    /// The sum of its digits leaves this remainder.
    Sum { modulus: u8, rest: u8 },
    /// It does not have this digit.
    Lacks(u8),
    /// It is a 1 and then zeros.
    Place,
}

impl Numerals {
    pub(crate) fn of(set: &Automaton) -> Option<Self> {
        let (numeration, budget) = (set.numeration(), &Budget::default().with_memory(64 << 20));
        match *set.tracks() {
            [field] if set.states() <= MOST_STATES && set.longest().is_none() => {
                Self::of_one(set, field, budget)
            }
            [_, VALUE] => None,
            [a, b] if numeration.recurrence().1 == -1 => {
                let below =
                    Cond::all([a, b].map(|it| Cond::less(&Term::var(it), &i64::from(FITTED_SIDE).into())));
                let near = Compiler::new(numeration, budget).restrict(set, &below).ok()?;
                let members = near.first(&[a, b], near.longest()?, 2 * FITTED_SIDE as usize, budget).ok()?;
                let members =
                    members.iter().filter_map(|it| Some([it[0].to_i64()?, it[1].to_i64()?])).collect_vec();
                let slopes = Slopes::fit(&members, Some(numeration))?;
                (slopes.automaton([a, b], budget).ok()? == *set).then_some(Self::Slopes(slopes))
            }
            [a, b] => (shifted_pairs(numeration, [a, b], budget).ok()? == *set).then_some(Self::Shifted),
            _ => None,
        }
    }

    fn of_one(set: &Automaton, field: Track, budget: &Budget) -> Option<Self> {
        let digits = 0..set.numeration().radix();
        let endings =
            iproduct!(digits.clone(), [false, true]).map(|(digit, is_odd)| Trait::Ending { digit, is_odd });
        let sums = (2..=4).flat_map(|modulus| (0..modulus).map(move |rest| Trait::Sum { modulus, rest }));
        let traits = endings.chain(sums).chain(digits.map(Trait::Lacks)).chain([Trait::Place]).collect_vec();
        let compiler = &mut Compiler::new(set.numeration(), budget);
        iproduct!([0, 1, -1, 2, -2, 3, -3], traits).find_map(|(offset, has): (i64, Trait)| {
            let own = has.automaton(set.numeration(), budget).ok()?;
            let wrong = compiler
                .apply(Some(&own), &[&Term::var(field) + offset], VALUE)
                .ok()?
                .differences(set, budget)
                .ok()?;
            let exceptions =
                wrong.first(&[field], wrong.longest()?, MOST_EXCEPTIONS + 1, budget).ok()?.concat();
            (exceptions.len() <= MOST_EXCEPTIONS).then_some(Self::One { offset, has, exceptions })
        })
    }

    /// The condition, for the set that it was recognised in.
    pub(super) fn words(&self, set: &Automaton, names: &[String]) -> String {
        let (name, numeration) = (|index: usize| &names[set.tracks()[index]][..], set.numeration());
        match self {
            Self::One { offset, has, exceptions } => {
                let (lost, won): (Vec<_>, Vec<_>) =
                    exceptions.iter().partition(|it| set.contains(std::slice::from_ref(*it)));
                let among = |some: &[&Int]| match some {
                    [only] => format!("{} == {only}", name(0)),
                    _ => format!("{} in ({})", name(0), some.iter().join(", ")),
                };
                let before = if lost.is_empty() { String::new() } else { format!("{}, or ", among(&lost)) };
                let after =
                    if won.is_empty() { String::new() } else { format!(", but not for {}", among(&won)) };
                let has = match *has {
                    Trait::Ending { digit, is_odd } => {
                        let digits = if digit == 0 { "zeros".to_owned() } else { format!("digits {digit}") };
                        format!("ends in an {} number of {digits}", if is_odd { "odd" } else { "even" })
                    }
                    Trait::Sum { modulus: 2, rest } => {
                        format!("has an {} sum of digits", if rest == 1 { "odd" } else { "even" })
                    }
                    Trait::Sum { modulus, rest } => {
                        format!("has a sum of digits that is {rest} modulo {modulus}")
                    }
                    Trait::Place => "is a 1 and then only zeros".to_owned(),
                    Trait::Lacks(digit) => format!("has no digit {digit}"),
                };
                format!("{before}{}, written in {numeration}, {has}{after}", plus(name(0), &(*offset).into()))
            }
            Self::Shifted => {
                let (a, b, (p, q)) = (name(0), name(1), numeration.recurrence());
                let places = if q > 0 {
                    format!(" Each place is {p} times the one before plus {q} times the one before that")
                } else {
                    String::new()
                };
                format!(
                    "{a} == {b} == 0, or, in {numeration}, the smaller of {a} and {b} ends in an even number of zeros \
                     and the larger is the same numeral with one more zero{}{places}",
                    if q > 0 { "." } else { "" }
                )
            }
            Self::Slopes(slopes) => slopes.words([name(0), name(1)]),
        }
    }
}

impl Trait {
    /// It reads track 0.
    fn automaton(self, numeration: Numeration, budget: &Budget) -> Result<Automaton> {
        let step = |&count: &Option<u8>, digits: &[u8]| {
            let (count, own) = (count.unwrap_or(0), digits[0]);
            match self {
                Self::Ending { digit, .. } => Some(Some(if own == digit { 1 - count } else { 0 })),
                Self::Sum { modulus, .. } => Some(Some((count + own) % modulus)),
                Self::Place => (count + own <= 1).then_some(Some(count + own)),
                Self::Lacks(digit) => (own != digit).then_some(Some(0)),
            }
        };
        let wanted = match self {
            Self::Ending { is_odd, .. } => u8::from(is_odd),
            Self::Sum { rest, .. } => rest,
            Self::Lacks(_) => 0,
            Self::Place => 1,
        };
        Automaton::explore(numeration, &[0], None, step, |count| count.unwrap_or(0) == wanted, budget)
    }
}
