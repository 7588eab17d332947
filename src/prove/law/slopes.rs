//! Losses along two lines of irrational slope, one on each side of the diagonal.
//!
//! Where the places obey U(n + 1) = p U(n) - U(n - 1), appending a zero to the numeral of w gives the
//! ceiling of w t, for the root t = (p + sqrt(p^2 - 4)) / 2. So any slope in t's field is an automaton there.

use itertools::{Itertools, iproduct};
use num_integer::Integer;

use crate::game::{Budget, Int, Result};
use crate::linear::{Cond, Term};
use crate::prove::automata::{Automaton, Numeration, Track};
use crate::prove::kernel::Compiler;

const LARGEST_TRACE: u8 = 12;
const LARGEST_DIVISOR: i64 = 12;
const MOST_WEIGHT: i64 = 24;
const MOST_SINGLES: usize = 16;

/// How many losses show a line, and how many at its start need not fit it.
const LEAST_LENGTH: usize = 20;
const LOOSE: usize = 4;

/// Two lines, and some single positions.
#[derive(Clone, Debug)]
pub(crate) struct Slopes {
    pub numeration: Numeration,
    /// That on which the first field is the smaller, and the other.
    lines: [Line; 2],
    singles: Vec<[i64; 2]>,
}

/// For each k >= `first`, the smaller field is (`plain`(k) + `sign` ceil(t `scaled`(k))) // `divisor`, and the
/// other is `gap`(k) more. Each function is a factor and an offset, and `scaled` is positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Line {
    first: i64,
    gap: (i64, i64),
    plain: (i64, i64),
    scaled: (i64, i64),
    sign: i64,
    divisor: i64,
}

impl Slopes {
    /// The lines through all the losses of a box, in the one numeration that is given or in that which fits most simply.
    pub(crate) fn fit(losses: &[[i64; 2]], numeration: Option<Numeration>) -> Option<Self> {
        // Each side's losses as the difference of the fields and the smaller one.
        let side = |small: usize| {
            let own = losses.iter().filter(|it| it[small] < it[1 - small]);
            own.map(|it| (it[1 - small] - it[small], it[small])).sorted_by_key(|it| it.1).collect_vec()
        };
        let (sides, all) = ([side(0), side(1)], (3..=LARGEST_TRACE).filter_map(|p| Numeration::new(p, -1)));
        let fits = all.filter(|own| numeration.is_none_or(|given| given == *own)).filter_map(|numeration| {
            let trace = i64::from(numeration.recurrence().0);
            let lines = [Line::fit(&sides[0], trace)?, Line::fit(&sides[1], trace)?];
            let is_on = |it: &[i64; 2], small: usize| {
                lines[small].holds((it[1 - small] - it[small], it[small]), trace)
            };
            let singles = losses.iter().copied().filter(|it| !is_on(it, 0) && !is_on(it, 1)).collect_vec();
            (singles.len() <= MOST_SINGLES).then_some(Self { numeration, lines, singles })
        });
        // With numbers large enough, any numeration fits a table by accident.
        fits.filter(|fit| fit.weight() <= MOST_WEIGHT).min_by_key(Self::weight)
    }

    fn weight(&self) -> i64 {
        self.lines.iter().map(|line| line.divisor * line.scaled.0 * (1 + line.scaled.1.abs())).sum()
    }

    pub(crate) fn automaton(&self, fields: [Track; 2], budget: &Budget) -> Result<Automaton> {
        let (compiler, mut sets) = (&mut Compiler::new(self.numeration, budget), Vec::new());
        let [k, w, shifted] = [(); 3].map(|()| compiler.fresh());
        let appends = |&due: &u8, digits: &[u8]| (digits[0] == due).then_some(digits[1]);
        let ceiling =
            Automaton::explore(self.numeration, &[w, shifted], 0, appends, |&due| due == 0, budget)?;
        for (line, [small, large]) in self.lines.iter().zip([fields, [fields[1], fields[0]]]) {
            let of_k = |(factor, offset): (i64, i64)| &(&Term::var(k) * &Int::from(factor)) + offset;
            let sum = &of_k(line.plain) + &(&Term::var(shifted) * &Int::from(line.sign));
            let steps = [
                (
                    w,
                    [
                        Cond::equal(&Term::var(w), &of_k(line.scaled)),
                        Cond::at_most(&line.first.into(), &Term::var(k)),
                    ],
                ),
                (
                    shifted,
                    [Cond::equal(&Term::var(small), &sum.floor_div(&line.divisor.into())), Cond::Const(true)],
                ),
                (
                    k,
                    [
                        Cond::equal(&Term::var(large), &(&Term::var(small) + &of_k(line.gap))),
                        Cond::Const(true),
                    ],
                ),
            ];
            let step = |set: Automaton, (hidden, conditions)| {
                compiler.restrict(&set, &Cond::all(conditions))?.exists(&[hidden], budget)
            };
            sets.push(steps.into_iter().try_fold(ceiling.clone(), step)?);
        }
        for single in &self.singles {
            sets.push(Automaton::point(self.numeration, &fields, &single.map(Int::from), budget)?);
        }
        Automaton::union(self.numeration, sets, budget)
    }

    /// The condition, for fields with these names.
    pub(super) fn words(&self, names: [&str; 2]) -> String {
        let trace = i64::from(self.numeration.recurrence().0);
        let lines = self.lines.iter().zip([names, [names[1], names[0]]]).map(|(line, [small, large])| {
            let gap = linear(line.gap.0, "k", line.gap.1);
            format!(
                "{small} == floor({}) and {large} == {small} + {gap} for some k >= {}",
                line.real(trace),
                line.first
            )
        });
        let singles = self.singles.iter().map(|[a, b]| format!("({}, {}) == ({a}, {b})", names[0], names[1]));
        lines.chain(singles).join(", or ")
    }
}

impl Line {
    fn fit(losses: &[(i64, i64)], trace: i64) -> Option<Self> {
        let [.., before, last] = losses else { return None };
        let step = Some(last.0 - before.0).filter(|&step| step > 0)?;
        let even =
            1 + losses.iter().rev().tuple_windows().take_while(|(high, low)| high.0 - low.0 == step).count();
        let tail = losses.get(losses.len() - even + LOOSE..).filter(|tail| tail.len() >= LEAST_LENGTH)?;
        let (first, gap) = (tail[0].0 / step, (step, last.0 % step));
        let slope = (last.1 - tail[0].1) as f64 / (tail.len() - 1) as f64;
        let root = (trace as f64 + ((trace * trace - 4) as f64).sqrt()) / 2.0;
        let choices = iproduct!([0, 1, -1, 2, -2, 3, -3], 1..=3, 1..=LARGEST_DIVISOR, [1, -1]);
        let mut line = { choices }.find_map(|(offset, factor, divisor, sign): (i64, i64, i64, i64)| {
            let plain = ((divisor as f64 * slope - (sign * factor) as f64 * root).round() as i64, 0);
            let line = Self { first, gap, plain, scaled: (factor, offset), sign, divisor };
            let narrowed = |(low, high): (i64, i64), (k, loss): (i64, &(i64, i64))| {
                let least = loss.1 * divisor - line.sum(k, trace)?;
                Some((low.max(least), high.min(least + divisor - 1))).filter(|both| both.0 <= both.1)
            };
            let (low, high) = (first..).zip(tail).try_fold((i64::MIN, i64::MAX), narrowed)?;
            Some(Self { plain: (plain.0, (-i64::from(sign > 0)).clamp(low, high)), ..line })
        })?;
        let is_loss = |line: &Self, k: i64| {
            line.sum(k, trace)
                .is_some_and(|sum| losses.contains(&(step * k + gap.1, sum.div_euclid(line.divisor))))
        };
        while line.first > 0 && is_loss(&line, line.first - 1) {
            line.first -= 1;
        }
        Some(line)
    }

    /// The dividend for some k.
    fn sum(&self, k: i64, trace: i64) -> Option<i64> {
        let w = Some(self.scaled.0 * k + self.scaled.1).filter(|w| (1..1 << 24).contains(w))?;
        Some(self.plain.0 * k + self.plain.1 + self.sign * ceiling(w, trace))
    }

    fn holds(&self, (gap, small): (i64, i64), trace: i64) -> bool {
        let (k, rest) = (gap - self.gap.1).div_mod_floor(&self.gap.0);
        rest == 0
            && k >= self.first
            && self.sum(k, trace).map(|sum| sum.div_euclid(self.divisor)) == Some(small)
    }

    /// The real number whose floor is the smaller field.
    fn real(&self, trace: i64) -> String {
        let whole = trace * trace - 4;
        let square = (1..trace).rfind(|root| whole % (root * root) == 0).unwrap_or(1);
        let (factor, offset) = (self.sign * self.scaled.0, self.sign * self.scaled.1);
        // The ceiling of an irrational number is its floor plus one.
        let constant = 2 * (self.plain.1 + i64::from(self.sign > 0)) + offset * trace;
        let numbers =
            [2 * self.plain.0 + factor * trace, factor * square, constant, offset * square, 2 * self.divisor];
        let [plain, surd, constant, late, divisor] =
            numbers.map(|it| it / numbers.iter().fold(0, |all: i64, it| all.gcd(it)));
        let root = format!("sqrt({})", whole / (square * square));
        let slope =
            if plain == 0 { linear(surd, &root, 0) } else { format!("({})", linear(surd, &root, plain)) };
        let sum = match (late, constant) {
            (0, 0) => format!("{slope} k"),
            (0, _) => format!("({})", linear(1, &format!("{slope} k"), constant)),
            _ => format!("({slope} k + ({}))", linear(late, &root, constant)),
        };
        if divisor == 1 { sum } else { format!("{sum} / {divisor}") }
    }
}

/// The ceiling of w t, for a positive w.
fn ceiling(w: i64, trace: i64) -> i64 {
    (trace * w + ((trace * trace - 4) * w * w).isqrt()) / 2 + 1
}

fn linear(factor: i64, name: &str, offset: i64) -> String {
    let multiple = match factor {
        1 => name.to_owned(),
        -1 => format!("-{name}"),
        _ => format!("{factor} {name}"),
    };
    super::words::plus(&multiple, &offset.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zero_at_the_end_multiplies_by_the_root_and_rounds_up() {
        for (p, w) in iproduct!(3..=LARGEST_TRACE, 1..400i64) {
            let numeration = Numeration::new(p, -1).unwrap();
            let shifted = numeration.value(&[numeration.digits(&w.into(), 8), vec![0]].concat());
            assert_eq!(shifted, ceiling(w, p.into()).into());
        }
    }
}
