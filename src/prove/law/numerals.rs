//! Recognises the automata that a sentence about numerals describes. Each is held against the sentence's own.

use itertools::{Itertools, iproduct};
use num_traits::ToPrimitive;

use super::encode::{below_lowest_place, shifted_pairs};
use super::slopes::Slopes;
use super::words::{plus, tuple};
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
pub(crate) struct Numerals {
    rule: Rule,
    /// The positions at which the opposite holds.
    exceptions: Vec<Vec<Int>>,
}

#[derive(Clone, Debug)]
enum Rule {
    /// The numeral of the field plus `offset` has a trait.
    One {
        offset: i64,
        has: Trait,
    },
    /// The smaller field's numeral ends in an even number of zeros, and the other's is that with one more.
    Shifted,
    /// One field is 0, or its lowest place that is used exceeds the other field.
    LowestPlace {
        is_first: bool,
    },
    Slopes(Slopes),
    /// All numerals have the same number of digits.
    SameLength,
    /// No field is 0, and all numerals end in the same number of zeros.
    SameZeros,
}

#[derive(Clone, Copy, Debug)]
enum Trait {
    /// It ends in an odd or an even number of this digit. Zero has no digit.
    Ending { digit: u8, is_odd: bool },
    /// The sum of its digits leaves this remainder.
    Sum { modulus: u8, rest: u8 },
    /// The number of its digits leaves this remainder.
    Length { modulus: u8, rest: u8 },
    /// It does not have this digit.
    Lacks(u8),
    /// It is a 1 and then zeros.
    Place,
}

impl Numerals {
    pub(crate) fn of(set: &Automaton) -> Option<Self> {
        let (numeration, budget) = (set.numeration(), &Budget::default().with_memory(64 << 20));
        let rules: Vec<Rule> = match *set.tracks() {
            _ if set.longest().is_some() => return None,
            [_] if set.states() <= MOST_STATES => {
                let one = |(offset, has)| Rule::One { offset, has };
                iproduct!([0, 1, -1, 2, -2, 3, -3], Trait::all(numeration)).map(one).collect()
            }
            [.., VALUE] => return None,
            [_, _] if numeration.recurrence().1 == -1 => vec![Rule::Slopes(slopes(set, budget)?)],
            [_, _] => vec![
                Rule::Shifted,
                Rule::LowestPlace { is_first: true },
                Rule::LowestPlace { is_first: false },
                Rule::SameLength,
                Rule::SameZeros,
            ],
            [_, _, _, ..] if set.states() <= 2 => vec![Rule::SameLength, Rule::SameZeros],
            _ => return None,
        };
        rules.into_iter().find_map(|rule| {
            let wrong =
                rule.automaton(set.tracks(), numeration, budget).ok()?.differences(set, budget).ok()?;
            let most = MOST_EXCEPTIONS * set.tracks().len();
            let exceptions = wrong.first(set.tracks(), wrong.longest()?, most + 1, budget).ok()?;
            (exceptions.len() <= most).then_some(Self { rule, exceptions })
        })
    }

    /// The condition, for the set that it was recognised in.
    pub(super) fn words(&self, set: &Automaton, names: &[String]) -> String {
        let (names, numeration) =
            (set.tracks().iter().map(|&it| &names[it][..]).collect_vec(), set.numeration());
        let (lost, won): (Vec<_>, Vec<_>) = self.exceptions.iter().partition(|it| set.contains(it));
        let among = |some: &[&Vec<Int>]| match some {
            [only] => format!("{} == {}", tuple(&names), tuple(only)),
            _ => format!("{} in ({})", tuple(&names), some.iter().map(|it| tuple(it)).join(", ")),
        };
        let before = if lost.is_empty() { String::new() } else { format!("{}, or ", among(&lost)) };
        let after = if won.is_empty() { String::new() } else { format!(", but not for {}", among(&won)) };
        let places = match numeration.recurrence() {
            (p, q @ 1..) if numeration != Numeration::FIBONACCI => {
                format!(". Each place is {p} times the one before plus {q} times the one before that")
            }
            _ => String::new(),
        };
        format!("{before}{}{after}{places}", self.rule.words(&names, numeration))
    }
}

/// The lines through the small members of a set of pairs.
fn slopes(set: &Automaton, budget: &Budget) -> Option<Slopes> {
    let below =
        Cond::all(set.tracks().iter().map(|&it| Cond::less(&Term::var(it), &i64::from(FITTED_SIDE).into())));
    let near = Compiler::new(set.numeration(), budget).restrict(set, &below).ok()?;
    let members = near.first(set.tracks(), near.longest()?, 2 * FITTED_SIDE as usize, budget).ok()?;
    let members = members.iter().filter_map(|it| Some([it[0].to_i64()?, it[1].to_i64()?])).collect_vec();
    Slopes::fit(&members, Some(set.numeration()))
}

impl Rule {
    fn automaton(&self, tracks: &[Track], numeration: Numeration, budget: &Budget) -> Result<Automaton> {
        let pair = |first: usize| [tracks[first], tracks[1 - first]];
        match self {
            Self::One { offset, has } => {
                let (own, field) = (has.automaton(numeration, budget)?, &Term::var(tracks[0]) + *offset);
                Compiler::new(numeration, budget).apply(Some(&own), &[field], VALUE)
            }
            Self::Shifted => shifted_pairs(numeration, pair(0), budget),
            Self::LowestPlace { is_first } => {
                below_lowest_place(numeration, pair(usize::from(!is_first)), budget)
            }
            Self::Slopes(slopes) => slopes.automaton(pair(0), budget),
            Self::SameLength => {
                let step =
                    |&has_begun: &bool, digits: &[u8]| (has_begun || !digits.contains(&0)).then_some(true);
                Automaton::explore(numeration, tracks, false, step, |_| true, budget)
            }
            Self::SameZeros => {
                // Whether the last place that is not all zeros has none.
                let step = |&is_alike: &bool, digits: &[u8]| {
                    Some(if digits.iter().all(|&digit| digit == 0) { is_alike } else { !digits.contains(&0) })
                };
                Automaton::explore(numeration, tracks, false, step, |&is_alike| is_alike, budget)
            }
        }
    }

    fn words(&self, names: &[&str], numeration: Numeration) -> String {
        match *self {
            Self::One { offset, has } => {
                format!("{}, written in {numeration}, {}", plus(names[0], &offset.into()), has.words())
            }
            Self::Shifted => format!(
                "{0} == {1} == 0, or, in {numeration}, the smaller of {0} and {1} ends in an even number of zeros \
                 and the larger is the same numeral with one more zero",
                names[0], names[1]
            ),
            Self::LowestPlace { is_first } => format!(
                "{0} == 0, or {1} is less than the lowest place at which {0}, written in {numeration}, has no zero",
                names[usize::from(!is_first)],
                names[usize::from(is_first)]
            ),
            Self::SameLength => format!("the numerals of {} in {numeration} have one length", tuple(names)),
            Self::SameZeros => format!(
                "none of {} is 0, and in {numeration} all end in the same number of zeros",
                tuple(names)
            ),
            Self::Slopes(ref slopes) => slopes.words([names[0], names[1]]),
        }
    }
}

impl Trait {
    fn all(numeration: Numeration) -> Vec<Self> {
        let digits = 0..numeration.radix();
        let endings =
            iproduct!(digits.clone(), [false, true]).map(|(digit, is_odd)| Self::Ending { digit, is_odd });
        let remainders = (2..=4).flat_map(|modulus| (0..modulus).map(move |rest| (modulus, rest)));
        let sums = remainders
            .flat_map(|(modulus, rest)| [Self::Sum { modulus, rest }, Self::Length { modulus, rest }]);
        endings.chain(sums).chain(digits.map(Self::Lacks)).chain([Self::Place]).collect()
    }

    fn words(self) -> String {
        match self {
            Self::Ending { digit, is_odd } => {
                let digits = if digit == 0 { "zeros".to_owned() } else { format!("digits {digit}") };
                format!("ends in an {} number of {digits}", if is_odd { "odd" } else { "even" })
            }
            Self::Sum { modulus: 2, rest } => {
                format!("has an {} sum of digits", if rest == 1 { "odd" } else { "even" })
            }
            Self::Sum { modulus, rest } => format!("has a sum of digits that is {rest} modulo {modulus}"),
            Self::Length { modulus, rest } => {
                format!("has a number of digits that is {rest} modulo {modulus}")
            }
            Self::Place => "is a 1 and then only zeros".to_owned(),
            Self::Lacks(digit) => format!("has no digit {digit}"),
        }
    }

    /// It reads track 0.
    fn automaton(self, numeration: Numeration, budget: &Budget) -> Result<Automaton> {
        let step = |&count: &Option<u8>, digits: &[u8]| {
            let (count, own) = (count.unwrap_or(0), digits[0]);
            match self {
                Self::Ending { digit, .. } => Some(Some(if own == digit { 1 - count } else { 0 })),
                Self::Sum { modulus, .. } => Some(Some((count + own) % modulus)),
                Self::Length { modulus, .. } => Some(Some((count + 1) % modulus)),
                Self::Place => (count + own <= 1).then_some(Some(count + own)),
                Self::Lacks(digit) => (own != digit).then_some(Some(0)),
            }
        };
        let wanted = match self {
            Self::Ending { is_odd, .. } => u8::from(is_odd),
            Self::Sum { rest, .. } | Self::Length { rest, .. } => rest,
            Self::Lacks(_) => 0,
            Self::Place => 1,
        };
        Automaton::explore(numeration, &[0], None, step, |count| count.unwrap_or(0) == wanted, budget)
    }
}
