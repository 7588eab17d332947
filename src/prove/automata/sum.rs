//! A linear sum of numbers, as their digits come in.

use super::Numeration;
use crate::linear::Test;

/// What the digits so far say about a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Sum {
    /// The sum over the prefixes, as [`Numeration::append`] keeps it.
    Open((i64, i64)),
    /// It passes its test whatever follows.
    Passed,
}

/// Follows one sum, and tests it with a constant added.
pub(super) struct Tester {
    numeration: Numeration,
    test: Test,
    constant: i64,
    /// The sizes of the negative and of the positive factors, each added up.
    down: i64,
    up: i64,
}

impl Sum {
    pub(super) const START: Self = Self::Open((0, 0));
}

impl Tester {
    pub(super) fn new(numeration: Numeration, factors: &[i64], constant: i64, test: Test) -> Self {
        let [down, up] = [-1, 1].map(|sign| factors.iter().map(|factor| (sign * factor).max(0)).sum());
        Self { numeration, test, constant, down, up }
    }

    /// The sum after one more digit of each number, which with their factors add up to `added`. It is `None`
    /// if it fails the test whatever follows.
    pub(super) fn step(&self, sum: Sum, added: i64) -> Option<Sum> {
        let Sum::Open(before) = sum else { return Some(Sum::Passed) };
        let (value, shifted) = self.numeration.append(before, added);
        if let Test::MultipleOf(modulus) = self.test {
            Some(Sum::Open((value.rem_euclid(modulus), shifted.rem_euclid(modulus))))
        } else if self.stays_positive((value, shifted), self.down, self.constant) {
            (self.test == Test::NotNegative).then_some(Sum::Passed)
        } else {
            (!self.stays_positive((-value, -shifted), self.up, -self.constant))
                .then_some(Sum::Open((value, shifted)))
        }
    }

    /// Whether the sum passes if no digit follows.
    pub(super) fn passes(&self, sum: Sum) -> bool {
        match sum {
            Sum::Open((value, _)) => self.test.passes(value + self.constant),
            Sum::Passed => true,
        }
    }

    /// Whether `sum` passes after any digits after which `other` does.
    pub(super) fn covers(&self, sum: Sum, other: Sum) -> bool {
        match (sum, other, self.test) {
            (Sum::Open(own), Sum::Open(other), Test::NotNegative) => {
                self.stays_at_least(0, own.0 - other.0, own.1 - other.1)
            }
            _ => sum == other || sum == Sum::Passed,
        }
    }

    /// After r more digits the sum is F(r) plus the suffixes' share, and each suffix is below U(r). F and U
    /// obey one recurrence, and so does the margin between them.
    fn stays_positive(&self, (value, shifted): (i64, i64), against: i64, constant: i64) -> bool {
        let radix = i64::from(self.numeration.radix());
        self.stays_at_least((1 - constant - against).max(0), value - against, shifted - against * radix)
    }

    /// Whether a sequence that obeys the recurrence never falls below a natural number, by its first two
    /// terms. Where the recurrence subtracts, it must also grow.
    fn stays_at_least(&self, least: i64, now: i64, next: i64) -> bool {
        now.min(next) >= least && (self.numeration.recurrence().1 >= 0 || next >= now)
    }
}
