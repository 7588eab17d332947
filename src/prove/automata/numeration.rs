//! Ways to write a number in digits: base k, Fibonacci numeration, and its kin.

use std::fmt;

use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::Symbol;
use crate::game::{Budget, Int, Result};

/// Place values with U(0) = 1 and U(n + 1) = p U(n) + q U(n - 1), and numerals chosen greedily.
///
/// With q = 0 this is base p. With q > 0, U(1) = p + 1, the digits run to p, and the digit after a p is
/// less than q. With q < 0, U(1) = p, the digits run to p - 1, and after the highest the first digit that is
/// not p + q - 1 is less than that. In all, numerals of one length compare as their numbers do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Numeration {
    p: u8,
    q: i8,
}

impl Numeration {
    pub(crate) const BINARY: Self = Self { p: 2, q: 0 };

    /// Places 1, 2, 3, 5, 8, and no two neighbouring ones.
    pub(crate) const FIBONACCI: Self = Self { p: 1, q: 1 };

    /// The numeration with this recurrence. Addition is a finite automaton only if 2 - p <= q <= p.
    pub(crate) fn new(p: u8, q: i8) -> Option<Self> {
        let (first, second) = (i16::from(p), i16::from(q));
        (p < 64 && (2 - first..=first).contains(&second)).then_some(Self { p, q })
    }

    /// The p and q of the recurrence.
    pub(crate) fn recurrence(self) -> (u8, i8) {
        (self.p, self.q)
    }

    /// The number that the ratio of neighbouring places tends to.
    pub(crate) fn growth(self) -> f64 {
        let (p, q) = (f64::from(self.p), f64::from(self.q));
        (p + (p * p + 4.0 * q).sqrt()) / 2.0
    }

    /// How many digits there are, which is also the second place value.
    pub(crate) fn radix(self) -> u8 {
        self.p + u8::from(self.q > 0)
    }

    /// Whether a numeral is tight after one more digit, or `None` if that digit may not come. A tight
    /// numeral is one after which the highest digits may not come. The empty one is not.
    pub(crate) fn after(self, is_tight: bool, digit: u8) -> Option<bool> {
        match (self.q, is_tight) {
            (0, _) => Some(false),
            (_, false) => Some(digit == self.radix() - 1),
            (1.., true) => (digit < self.q.unsigned_abs()).then_some(false),
            (_, true) => {
                let top = self.p - self.q.unsigned_abs() - 1;
                (digit <= top).then_some(digit == top)
            }
        }
    }

    /// The place values, from 1 up.
    pub(crate) fn places(self) -> impl Iterator<Item = Int> {
        let first = (Int::one(), Int::from(self.radix()));
        std::iter::successors(Some(first), move |(low, high)| {
            Some((high.clone(), high * self.p + low * self.q))
        })
        .map(|(low, _)| low)
    }

    /// Appends a digit, or a weighted sum of digits, to a numeral that is known by two numbers: its
    /// value, and its value with a zero appended.
    pub(crate) fn append(self, (value, shifted): (i64, i64), digit: i64) -> (i64, i64) {
        let (p, q, radix) = (i64::from(self.p), i64::from(self.q), i64::from(self.radix()));
        (shifted + digit, p * shifted + q * value + radix * digit)
    }

    /// How many digits a natural number has. Zero has none.
    pub(crate) fn length(self, number: &Int) -> usize {
        self.places().take_while(|place| place <= number).count()
    }

    /// The numeral of a natural number, padded to `length` digits, which must be enough.
    pub(crate) fn digits(self, number: &Int, length: usize) -> Vec<u8> {
        if self.q == 0 {
            let own = if number.is_zero() { Vec::new() } else { number.to_radix_be(self.p.into()).1 };
            return std::iter::repeat_n(0, length - own.len()).chain(own).collect();
        }
        self.greedy(number, length, None).unwrap_or_default()
    }

    /// The digits by division, from the highest place down. Only two places are held at a time.
    fn greedy(self, number: &Int, length: usize, budget: Option<&Budget>) -> Result<Vec<u8>> {
        let check = |round: usize| budget.filter(|_| round % 256 == 255).map_or(Ok(()), Budget::check);
        let (mut place, mut above, mut rest) = (Int::one(), Int::from(self.radix()), number.clone());
        for round in 0..length {
            check(round)?;
            place = &above * self.p + place * self.q;
            std::mem::swap(&mut place, &mut above);
        }
        let next = |round| {
            check(round)?;
            above = (&above - &place * self.p) / self.q;
            std::mem::swap(&mut place, &mut above);
            let digit;
            (digit, rest) = rest.div_rem(&place);
            Ok(digit.to_u8().unwrap_or(u8::MAX))
        };
        (0..length).map(next).collect()
    }

    /// The number that a numeral stands for.
    pub(crate) fn value(self, digits: &[u8]) -> Int {
        digits.iter().rev().zip(self.places()).map(|(&digit, place)| place * digit).sum()
    }

    /// The shortest word for a tuple, or `None` if it has a negative number.
    pub(super) fn word(self, values: &[Int], budget: Option<&Budget>) -> Result<Option<Vec<Symbol>>> {
        if values.iter().any(Signed::is_negative) {
            return Ok(None);
        }
        let mut word = Vec::new();
        for _ in self.places().take_while(|place| values.iter().any(|value| place <= value)) {
            word.push(0);
            budget.filter(|_| word.len() % 256 == 0).map_or(Ok(()), Budget::check)?;
        }
        for (index, value) in values.iter().enumerate() {
            let digits = if self.q == 0 {
                self.digits(value, word.len())
            } else {
                self.greedy(value, word.len(), budget)?
            };
            for (symbol, digit) in word.iter_mut().zip(digits) {
                *symbol |= self.place(digit, index);
            }
        }
        Ok(Some(word))
    }

    /// How many bits of a symbol each track takes.
    pub(super) fn bits(self) -> usize {
        (self.radix() - 1).ilog2() as usize + 1
    }

    pub(super) fn digit(self, symbol: Symbol, index: usize) -> u8 {
        ((symbol >> (index * self.bits())) & ((1 << self.bits()) - 1)) as u8
    }

    pub(super) fn place(self, digit: u8, index: usize) -> Symbol {
        Symbol::from(digit) << (index * self.bits())
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { p, q: 0 } => write!(f, "base {p}"),
            Self::FIBONACCI => f.write_str("Fibonacci numeration"),
            _ => {
                let places = itertools::join(self.places().take(4), ", ");
                write!(f, "the numeration with places ({places}, ...)")
            }
        }
    }
}
