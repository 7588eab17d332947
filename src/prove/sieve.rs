//! Lists the losses of a game of two fields far beyond any table, if they are few.
//!
//! It goes through the diagonals a + b = 0, 1, 2, ... On each, the positions with a move to one earlier loss
//! are a few intervals, so the work does not grow with the number of moves.

use itertools::Itertools;
use num_integer::Integer;

use super::automata::{Automaton, Numeration};
use super::kernel::Step;
use super::subject::Subject;
use crate::game::{Budget, Result};
use crate::linear::{Cond, Constraint, Polyhedron, Test};

/// With more losses than this on an average diagonal, a table is the better way.
const MOST_DENSITY: usize = 4;

/// The longest common period of a polyhedron's congruences.
const LONGEST_STRIDE: i64 = 60;

pub(super) type Point = [i64; 2];

/// A constraint on a position (a, sum - a) and on the loss that a move from it leads to.
struct Bound {
    along: i64,
    sum: i64,
    loss: [i64; 2],
    constant: i64,
    test: Test,
}

/// A polyhedron.
struct Shape {
    bounds: Vec<Bound>,
    congruences: Vec<Bound>,
}

/// Counts how many intervals cover each position of a diagonal.
struct Marks {
    /// Each count, less the one that is a stride before it.
    changes: Vec<i32>,
    stride: i64,
}

pub(super) struct Sieve {
    /// The moves that leave a position, and those that win without.
    moves: Vec<Shape>,
    exits: Vec<Shape>,
    invalid: Vec<Shape>,
    over: Vec<Shape>,
    won: Automaton,
    stride: i64,
    /// How many diagonals are done.
    done: i64,
    /// By their sum, and then by the first field.
    losses: Vec<Point>,
}

impl Sieve {
    /// It is `None` unless the moves are polyhedra, and each lowers the sum of the two fields.
    pub(super) fn of(subject: &Subject, budget: &Budget) -> Result<Option<Self>> {
        if subject.model.width != 2 || !subject.lowers_sum() {
            return Ok(None);
        }
        Ok(Self::new(subject, subject.encoding(Numeration::BINARY, budget)?.won.clone()))
    }

    fn new(subject: &Subject, won: Automaton) -> Option<Self> {
        let model = &subject.model;
        let plain = |it: &Cond| Some(it.polyhedra(&[])?.iter().map(|it| Shape::of(it, None)).collect_vec());
        let shapes = |is_wanted: fn(&Step) -> bool| {
            let each = |step: &Step| {
                let (polyhedra, part) = step.polyhedra()?;
                Some(polyhedra.iter().map(|it| Shape::of(it, part.as_deref())).collect_vec())
            };
            let all: Option<Vec<_>> = model.steps.iter().filter(|step| is_wanted(step)).map(each).collect();
            Some(all?.into_iter().flatten().collect_vec())
        };
        let moves = shapes(|step| !step.inside.is_empty())?;
        let exits = shapes(|step| step.inside.is_empty() && step.wins)?;
        let (invalid, over) = (plain(&!model.domain.clone())?, plain(&model.over)?);
        let shapes = [&moves, &exits, &invalid, &over].into_iter().flatten();
        let stride = shapes.flat_map(|it| &it.congruences).try_fold(1, |all: i64, it| match it.test {
            Test::MultipleOf(modulus) => Some(all.lcm(&modulus)).filter(|&it| it <= LONGEST_STRIDE),
            _ => None,
        })?;
        Some(Self { moves, exits, invalid, over, won, stride, done: 0, losses: Vec::new() })
    }

    pub(super) fn diagonals(&self) -> i64 {
        self.done
    }

    /// Those so far.
    pub(super) fn losses(&self) -> &[Point] {
        &self.losses
    }

    /// Goes on to the losses whose fields add up to less than `end`. It is false if they are too many.
    pub(super) fn extend(&mut self, end: i64, budget: &Budget) -> Result<bool> {
        for sum in self.done..end {
            budget.check()?;
            if self.losses.len() > MOST_DENSITY * (sum as usize + 16) {
                return Ok(false);
            }
            let marked = |shapes: &[Shape], losses: &[Point]| {
                let mut marks = Marks::new(sum, self.stride);
                for shape in shapes {
                    losses.iter().for_each(|loss| shape.mark(sum, loss, &mut marks));
                }
                marks.counts()
            };
            let winning = marked(&self.moves, &self.losses);
            let [exits, invalid, over] =
                [&self.exits, &self.invalid, &self.over].map(|it| marked(it, &[[0; 2]]));
            let is_open = |&a: &usize| invalid[a] == 0 && (over[a] > 0 || winning[a] + exits[a] == 0);
            let open = (0..=sum as usize).filter(is_open).map(|a| [a as i64, sum - a as i64]);
            let is_won = |point: &Point| !self.won.is_empty() && self.won.contains(&point.map(Into::into));
            let found = open.filter(|point| !is_won(point)).collect_vec();
            self.losses.extend(found);
            self.done += 1;
        }
        Ok(true)
    }
}

impl Shape {
    /// `part` has the variables of the position that the move leads to.
    fn of(polyhedron: &Polyhedron, part: Option<&[usize]>) -> Self {
        let is_kept = |field: usize| part.is_some_and(|part| part[field] == field);
        let bound = |it: &Constraint| Bound {
            along: it.factor(0) - it.factor(1),
            sum: it.factor(1),
            loss: [0, 1]
                .map(|field| part.filter(|_| !is_kept(field)).map_or(0, |part| it.factor(part[field]))),
            constant: it.constant,
            test: it.test,
        };
        let same = |field: usize| {
            let (along, sum, loss) = [(1, 0, [-1, 0]), (-1, 1, [0, -1])][field];
            Bound { along, sum, loss, constant: 0, test: Test::Zero }
        };
        let all = (0..2).filter(|&field| is_kept(field)).map(same).chain(polyhedron.iter().map(bound));
        let (congruences, bounds) = all.partition(|it| matches!(it.test, Test::MultipleOf(_)));
        Self { bounds, congruences }
    }

    fn mark(&self, sum: i64, loss: &Point, marks: &mut Marks) {
        let (mut low, mut high) = (0, sum);
        for bound in &self.bounds {
            let (along, rest) = (bound.along, bound.rest(sum, loss));
            let mut at_least_zero = |along: i64, rest: i64| match along {
                0 => high = if rest < 0 { -1 } else { high },
                1 => low = low.max(-rest),
                -1 => high = high.min(rest),
                2.. => low = low.max(-rest.div_euclid(along)),
                _ => high = high.min(rest.div_euclid(-along)),
            };
            at_least_zero(along, rest);
            if bound.test == Test::Zero {
                at_least_zero(-along, -rest);
            }
            if low > high {
                return;
            }
        }
        for first in low..=high.min(low + marks.stride - 1) {
            if self.congruences.iter().all(|it| it.test.passes(it.along * first + it.rest(sum, loss))) {
                marks.add(first, high);
            }
        }
    }
}

impl Bound {
    /// Its value where the first field is 0.
    fn rest(&self, sum: i64, loss: &Point) -> i64 {
        self.sum * sum + self.loss[0] * loss[0] + self.loss[1] * loss[1] + self.constant
    }
}

impl Marks {
    fn new(sum: i64, stride: i64) -> Self {
        Self { changes: vec![0; (sum + 1 + stride) as usize], stride }
    }

    /// Marks `first`, and each position a whole number of strides later up to `last`.
    fn add(&mut self, first: i64, last: i64) {
        let spare = if self.stride == 1 || first == last { 0 } else { (last - first) % self.stride };
        self.changes[first as usize] += 1;
        self.changes[(last - spare + self.stride) as usize] -= 1;
    }

    fn counts(mut self) -> Vec<i32> {
        let stride = self.stride as usize;
        (stride..self.changes.len()).for_each(|index| self.changes[index] += self.changes[index - stride]);
        self.changes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Quantity};
    use crate::linear::System;
    use crate::linear::tests::load;
    use crate::prove::Chart;
    use crate::prove::evaluator::Evaluator;

    #[test]
    fn lists_the_losses_of_a_table() {
        const ROOK: &str =
            "def moves(a, b):\n yield from [(k, b) for k in range(a)] + [(a, k) for k in range(b)]\n";
        let changes = [
            " yield from [(a - k, b - m) for k in range(1, a + 1) for m in range(k, min(b + 1, 3 * k + 2))]",
            " yield from [(a - k, b - k) for k in range(2, min(a, b) + 1, 3)]\ndef valid(a, b): return a != 2 * b + 1",
            " yield from [(a - 2 * k, b + k) for k in range(1, a // 2 + 1) if k % 4 != 1]\ndef over(a, b): return a == b == 7",
            " yield from [(a - k, b - k) for k in range(1, min(a, b) + 1)]\ndef last_mover_wins(a, b): return False",
            " if a % 5 == 2 and b < 9: yield -1, 0\ndef over(a, b): return a < 0",
        ];
        for source in changes.map(|change| format!("{ROOK}{change}")) {
            let (rules, budget) = (load(&source), &Budget::default());
            let system = System::read(&rules, 2).unwrap();
            let subject =
                Subject::new(&system, rules.convention(), Chart::natural(2), budget).unwrap().unwrap();
            let game = Evaluator::new(&system, false).unwrap();
            let table = game
                .table(Quantity::Outcome, vec![40, 40], Vec::new(), |it| it[0] + it[1] < 40, budget)
                .unwrap();
            let losses = table.losses().sorted_by_key(|&[a, b]| (a + b, a)).collect_vec();
            let mut sieve = Sieve::of(&subject, budget).unwrap().expect(&source);
            assert!(sieve.extend(11, budget).unwrap() && sieve.extend(40, budget).unwrap());
            assert_eq!(sieve.losses(), losses, "{source}");
        }
    }
}
