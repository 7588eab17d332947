//! Counts and sums over ranges of any size, from a period.
//!
//! Along heaps that are a whole number of periods apart, every term of a linear expression is a straight
//! line between the places where a comparison turns. So each such stretch is an arithmetic series.

use std::collections::BTreeMap;

use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{Period, Play, Sequence};
use crate::game::{Budget, Int, Result};
use crate::linear::{Atom, Cond, Fact, Read, Term};

/// The most classes of heaps that are summed one by one.
const MOST_CLASSES: usize = 20_000_000;

impl Sequence {
    /// How many heaps from `low` to `high` have each value. `None` unless the values repeat without a saltus.
    pub(crate) fn histogram(&self, low: &Int, high: &Int) -> Option<BTreeMap<u32, Int>> {
        let Period { period, preperiod, .. } = self.period.filter(|found| found.saltus == 0)?;
        let mut counts = BTreeMap::<u32, Int>::new();
        // The heaps below `end` are the preperiod, whole periods, and a piece of one.
        for (end, sign) in [(high + 1_u8, 1), (low.clone(), -1)] {
            let (cycles, piece) = (&end - preperiod).max(Int::ZERO).div_rem(&period.into());
            let once = end.to_usize().unwrap_or(preperiod).min(preperiod) + piece.to_usize()?;
            for (heaps, times) in [(0..once, Int::one()), (preperiod..preperiod + period, cycles)] {
                let mut tally = vec![0_u64; self.values.span()];
                heaps.for_each(|heap| tally[self.values.get(heap) as usize] += 1);
                for (value, count) in (0..).zip(tally).filter(|&(_, count)| count > 0) {
                    *counts.entry(value).or_default() += &times * count * sign;
                }
            }
        }
        counts.retain(|_, count| !count.is_zero());
        Some(counts)
    }
}

/// A count of heaps and a sum over them, as linear arithmetic on the heap's size.
pub(crate) struct Total<'a> {
    pub sequence: &'a Sequence,
    /// The least valid heap.
    pub least: usize,
    pub filter: Read<Cond>,
    pub summand: Read<Term>,
}

/// Why a class of heaps was not summed.
enum Obstacle {
    /// The classes must be this many times finer.
    Finer(Int),
    /// The expression is beyond this method, or may raise an error.
    Beyond,
}

/// `value + slope * k`, at the `k`-th heap of a stretch.
#[derive(Clone)]
struct Line {
    value: Int,
    slope: Int,
}

/// Heaps in even steps, on which every term that was evaluated is one line.
struct Stretch<'a> {
    total: &'a Total<'a>,
    heap: Line,
    len: Int,
}

impl Total<'_> {
    /// The count and the sum from `low` to `high`, which are valid heaps.
    pub(crate) fn over(&self, low: &Int, high: &Int, budget: &Budget) -> Result<Option<(Int, Int)>> {
        let Some(mut step) = self.sequence.period.map(|found| found.period) else { return Ok(None) };
        'refined: loop {
            let mut totals = (Int::ZERO, Int::ZERO);
            for first in (0..step).map(|class| low + class).take_while(|first| first <= high) {
                let mut left = (high - &first) / step + 1_u8;
                let mut heap = Line { value: first, slope: step.into() };
                while left.is_positive() {
                    budget.check()?;
                    let mut stretch = Stretch { total: self, heap, len: left.clone() };
                    let finer = match stretch.add_to(&mut totals) {
                        Ok(()) => None,
                        Err(Obstacle::Finer(factor)) => {
                            Some((factor * step).to_usize().unwrap_or(usize::MAX))
                        }
                        Err(Obstacle::Beyond) => return Ok(None),
                    };
                    match finer {
                        Some(finer) if finer > MOST_CLASSES => return Ok(None),
                        Some(finer) => {
                            step = finer;
                            continue 'refined;
                        }
                        None => left -= &stretch.len,
                    }
                    heap = Line { value: stretch.heap.at(&stretch.len), slope: stretch.heap.slope };
                }
            }
            return Ok(Some(totals));
        }
    }
}

impl Line {
    fn flat(value: Int) -> Self {
        Self { value, slope: Int::ZERO }
    }

    fn at(&self, k: &Int) -> Int {
        &self.value + &self.slope * k
    }

    fn plus(self, other: &Self, factor: &Int) -> Self {
        Self { value: self.value + &other.value * factor, slope: self.slope + &other.slope * factor }
    }

    /// The slope in units of `divisor`, if that is whole.
    fn slope_over(&self, divisor: &Int) -> Result<Int, Obstacle> {
        if self.slope.is_multiple_of(divisor) {
            return Ok(&self.slope / divisor);
        }
        Err(Obstacle::Finer(divisor / divisor.gcd(&self.slope)))
    }
}

impl Stretch<'_> {
    fn add_to(&mut self, (count, sum): &mut (Int, Int)) -> Result<(), Obstacle> {
        let Total { filter, summand, .. } = self.total;
        if self.has_fault(filter)? {
            return Err(Obstacle::Beyond);
        }
        if self.holds(&filter.value)? {
            if self.has_fault(summand)? {
                return Err(Obstacle::Beyond);
            }
            let line = self.term(&summand.value)?;
            *sum += (line.at(&(&self.len - 1)) + line.value) * &self.len / 2;
            *count += &self.len;
        }
        Ok(())
    }

    fn has_fault<T>(&mut self, read: &Read<T>) -> Result<bool, Obstacle> {
        read.faults.iter().try_fold(false, |found, fault| Ok(found || self.holds(&fault.when)?))
    }

    /// Whether a line is at least `least`. The stretch ends where that changes.
    fn at_least(&mut self, line: &Line, least: usize) -> bool {
        let margin = &line.value - least;
        let holds = !margin.is_negative();
        if holds && line.slope.is_negative() {
            self.len = (margin / -&line.slope + 1_u8).min(self.len.clone());
        } else if !holds && line.slope.is_positive() {
            self.len = Integer::div_ceil(&-margin, &line.slope).min(self.len.clone());
        }
        holds
    }

    fn holds(&mut self, condition: &Cond) -> Result<bool, Obstacle> {
        Ok(match condition {
            Cond::Const(holds) => *holds,
            Cond::NotNegative(term) | Cond::Zero(term) => {
                let line = self.term(term)?;
                self.at_least(&line, 0)
                    && (matches!(condition, Cond::NotNegative(_)) || !self.at_least(&line, 1))
            }
            Cond::Not(inner) => !self.holds(inner)?,
            Cond::And(all) => all.iter().try_fold(true, |so_far, each| Ok(so_far && self.holds(each)?))?,
            Cond::Or(any) => any.iter().try_fold(false, |so_far, each| Ok(so_far || self.holds(each)?))?,
            Cond::Is(fact @ (Fact::Valid | Fact::Loss), at) => {
                let heap = self.term(&at[0])?;
                let is_valid = self.at_least(&heap, self.total.least);
                if is_valid && *fact == Fact::Loss {
                    let value = self.value(&heap)?;
                    return Ok(!self.at_least(&value, 1));
                }
                is_valid
            }
            Cond::Is(Fact::Draw, _) => false,
            Cond::Is(Fact::Ended, _) | Cond::Exists(_) => return Err(Obstacle::Beyond),
        })
    }

    fn term(&mut self, term: &Term) -> Result<Line, Obstacle> {
        let constant = Line::flat(term.constant().clone());
        term.parts().iter().try_fold(constant, |sum, (atom, factor)| Ok(sum.plus(&self.atom(atom)?, factor)))
    }

    fn atom(&mut self, atom: &Atom) -> Result<Line, Obstacle> {
        match atom {
            Atom::Var(0) => Ok(self.heap.clone()),
            Atom::Div(term, divisor) | Atom::Mod(term, divisor) => {
                let line = self.term(term)?;
                let quotient =
                    Line { slope: line.slope_over(divisor)?, value: line.value.div_floor(divisor) };
                Ok(if matches!(atom, Atom::Div(..)) { quotient } else { line.plus(&quotient, &-divisor) })
            }
            Atom::Min(pair) | Atom::Max(pair) => {
                let is_first =
                    self.holds(&Cond::at_most(&pair[0], &pair[1]))? == matches!(atom, Atom::Min(_));
                self.term(&pair[usize::from(!is_first)])
            }
            Atom::If(choice) => {
                let holds = self.holds(&choice.0)?;
                self.term(if holds { &choice.1 } else { &choice.2 })
            }
            Atom::Xor(terms) => {
                terms.iter().try_fold(Line::flat(Int::ZERO), |sum, term| match self.term(term)? {
                    line if line.slope.is_zero() => Ok(Line::flat(sum.value ^ line.value)),
                    _ => Err(Obstacle::Beyond),
                })
            }
            Atom::Grundy(at) if self.total.sequence.play == Play::Grundy => {
                let heap = self.term(&at[0])?;
                self.value(&heap)
            }
            Atom::Var(_) | Atom::Grundy(_) => Err(Obstacle::Beyond),
        }
    }

    /// The sequence's values at some heaps.
    fn value(&mut self, heap: &Line) -> Result<Line, Obstacle> {
        let sequence = self.total.sequence;
        let (found, value) = sequence.period.zip(sequence.get(&heap.value)).ok_or(Obstacle::Beyond)?;
        if self.at_least(heap, found.preperiod) {
            return Ok(Line { value, slope: heap.slope_over(&found.period.into())? * found.saltus });
        }
        if !heap.slope.is_zero() {
            self.len = Int::one();
        }
        Ok(Line::flat(value))
    }
}
