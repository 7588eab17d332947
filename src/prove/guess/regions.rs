//! Cuts the positions along straight lines until the outcomes of each region depend on remainders alone.
//!
//! The lines may speak of the fixed fields, in which the tables differ. Each cut is the one that leaves the
//! fewest losses and wins with the same remainders on one side.

use hashbrown::HashMap;
use itertools::{Itertools, iproduct};
use num_integer::Integer;

use crate::game::{Budget, Int, Quantity, Result};
use crate::linear::{Cond, Term};
use crate::prove::table::{ABSENT, Table};

const MOST_CUTS: usize = 60;
const MOST_POSITIONS: usize = 500_000;
const LONGEST_PERIOD: usize = 30;

/// A cut is at most this far from a line through the origin, and a strip is at most this wide.
const REACH: i64 = 12;
const WIDEST_STRIP: usize = 4;
const BUCKETS: usize = 2 * REACH as usize + 3;

/// The largest factor of a field, for one, two and three that vary, and that of a fixed field.
const FACTORS: [i64; 3] = [1, 4, 1];
const FIXED_FACTOR: i64 = 3;

/// A cut along a line with larger factors must be better by this much for each.
const DISCOUNT: f64 = 0.99;

/// A factor for each field.
type Line = Vec<i64>;

/// A condition, and whether it holds at each position of the sample.
#[derive(Clone)]
struct Test(Cond, Vec<bool>);

struct Cutter<'a> {
    /// The values of each field, at all valid positions.
    columns: Vec<Vec<i64>>,
    is_loss: Vec<bool>,
    /// For each position, the number of its remainders.
    classes: Vec<usize>,
    fields: &'a [usize],
    period: i64,
    lines: Vec<Line>,
}

/// The periods with which a table's regions seem to repeat, the likeliest first.
pub(in crate::prove) fn local_periods(table: &Table) -> Vec<usize> {
    let axes = (0..table.fields.len()).map(|axis| table.stride(axis));
    let strides = axes.clone().chain([axes.sum()]).collect_vec();
    let margin = LONGEST_PERIOD.min(table.sides.iter().min().map_or(0, |side| side / 4));
    let is_inner = |&(index, _): &(usize, u32)| {
        let at = |axis: usize| index / table.stride(axis) % table.sides[axis];
        (0..table.sides.len()).all(|axis| (margin..table.sides[axis] - margin).contains(&at(axis)))
    };
    let inner = table.valid().filter(is_inner).collect_vec();
    // At a border a cell is still like the one a period away on its own side.
    let misfits = |period: usize| {
        let differs = |cell: u32, other: usize| ![cell, ABSENT].contains(&table.cells[other]);
        iproduct!(&inner, &strides)
            .filter(|&(&(at, cell), stride)| {
                differs(cell, at - period * stride) && differs(cell, at + period * stride)
            })
            .count()
    };
    let (mut records, mut fewest) = (Vec::new(), usize::MAX);
    for (period, count) in (1..=margin).map(|period| (period, misfits(period))) {
        if count < fewest - fewest / 4 {
            records.push(period);
            fewest = count;
        }
    }
    // A line along a border may have a period of its own.
    let multiples = records.last().into_iter().flat_map(|best| [1, 2, 3].map(|factor| factor * best));
    multiples.filter(|&period| period <= LONGEST_PERIOD).collect()
}

/// The condition for a loss in tables that differ in their fixed fields, by multiples of the period.
pub(in crate::prove) fn regions(tables: &[Table], period: usize, budget: &Budget) -> Result<Option<Cond>> {
    let (first, count) = (&tables[0], tables.iter().map(|table| table.valid().count()).sum::<usize>());
    if first.quantity != Quantity::Outcome || first.fields.len() > FACTORS.len() || count > MOST_POSITIONS {
        return Ok(None);
    }
    let (fields, period, width) = (&first.fields[..], period as i64, first.position(0).len());
    let factors = |field: usize| match fields.contains(&field) {
        true => FACTORS[fields.len() - 1],
        false => FIXED_FACTOR * i64::from(tables.len() > 1),
    };
    let lines = (0..width).map(|field| -factors(field)..=factors(field)).multi_cartesian_product();
    let is_proper = |line: &Line| {
        fields.iter().map(|&field| line[field]).find(|&it| it != 0).is_some_and(|it| it > 0)
            && line.iter().fold(0, |all: i64, it| all.gcd(it)) == 1
            && (tables.len() == 1 || size(line) <= 2 * FIXED_FACTOR)
    };
    let mut cutter = Cutter {
        columns: vec![Vec::new(); width],
        is_loss: Vec::new(),
        classes: Vec::new(),
        fields,
        period,
        lines: lines.filter(is_proper).sorted_by_key(size).collect(),
    };
    for (table, (index, cell)) in tables.iter().flat_map(|table| table.valid().map(move |it| (table, it))) {
        let position = table.position(index);
        cutter.columns.iter_mut().zip(&position).for_each(|(column, &value)| column.push(value));
        cutter.is_loss.push(cell == 0);
        cutter
            .classes
            .push(fields.iter().fold(0, |class, &field| class * period + position[field] % period) as usize);
    }
    Ok(cutter.pieces(budget)?.map(|pieces| cutter.joined(pieces)))
}

fn size(line: &Line) -> i64 {
    line.iter().map(|factor| factor.abs()).sum()
}

fn term(line: &Line) -> Term {
    line.iter().enumerate().map(|(field, &factor)| &Term::var(field) * &Int::from(factor)).sum()
}

impl Cutter<'_> {
    fn value(&self, line: &Line, row: usize) -> i64 {
        line.iter().zip(&self.columns).map(|(factor, column)| factor * column[row]).sum()
    }

    fn bucket(&self, line: &Line, row: usize) -> usize {
        (self.value(line, row).clamp(-REACH - 1, REACH + 1) + REACH + 1) as usize
    }

    fn test(&self, condition: Cond, holds: impl Fn(usize) -> bool) -> Test {
        Test(condition, (0..self.is_loss.len()).map(holds).collect())
    }

    /// For each region with a loss, the tests that its losses pass.
    fn pieces(&self, budget: &Budget) -> Result<Option<Vec<Vec<Test>>>> {
        let (mut open, mut pieces, mut cuts) =
            (vec![((0..self.is_loss.len()).collect_vec(), vec![])], vec![], 0);
        while let Some((rows, mut tests)) = open.pop() {
            let mut seen: HashMap<usize, [bool; 2]> = HashMap::new();
            rows.iter().for_each(|&row| {
                seen.entry(self.classes[row]).or_default()[usize::from(self.is_loss[row])] = true
            });
            let mixed =
                rows.iter().copied().filter(|&row| seen[&self.classes[row]] == [true; 2]).collect_vec();
            if mixed.is_empty() {
                if rows.iter().any(|&row| self.is_loss[row]) {
                    tests.push(self.remainders(&rows));
                    pieces.push(tests);
                }
                continue;
            }
            cuts += 1;
            let Some((line, low, high)) = self.best_cut(&mixed, budget)?.filter(|_| cuts <= MOST_CUTS) else {
                return Ok(None);
            };
            // The rows below the strip, in it, and above it.
            let sides = [(0, low), (low, high), (high, BUCKETS)].into_iter().filter(|side| side.0 < side.1);
            for (low, high) in sides {
                let mut tests = tests.clone();
                let from = |bucket: usize| Cond::at_most(&(bucket as i64 - REACH - 1).into(), &term(line));
                tests.extend((low > 0).then(|| self.test(from(low), |row| self.bucket(line, row) >= low)));
                tests.extend(
                    (high < BUCKETS).then(|| self.test(!from(high), |row| self.bucket(line, row) < high)),
                );
                let is_inside = |&row: &usize| (low..high).contains(&self.bucket(line, row));
                open.push((rows.iter().copied().filter(is_inside).collect(), tests));
            }
        }
        Ok(Some(pieces))
    }

    /// A line, and the buckets at which a strip along it starts and ends.
    fn best_cut(&self, rows: &[usize], budget: &Budget) -> Result<Option<(&Line, usize, usize)>> {
        let classes = rows.iter().map(|&row| self.classes[row]).sorted_unstable().dedup().collect_vec();
        let slots =
            rows.iter().map(|&row| classes.partition_point(|&it| it < self.classes[row])).collect_vec();
        let mut best = (1e-9, None);
        for line in &self.lines {
            budget.check()?;
            // For each bucket and class, the wins and the losses in the buckets before it.
            let mut counts = vec![vec![[0.0f32; 2]; classes.len()]; BUCKETS + 1];
            for (&row, &slot) in rows.iter().zip(&slots) {
                counts[self.bucket(line, row) + 1][slot][usize::from(self.is_loss[row])] += 1.0;
            }
            for (bucket, slot, side) in iproduct!(0..BUCKETS, 0..classes.len(), 0..2) {
                counts[bucket + 1][slot][side] += counts[bucket][slot][side];
            }
            let mixture = |low: usize, high: usize| {
                let within = counts[low].iter().zip(&counts[high]).map(|(a, b)| [b[0] - a[0], b[1] - a[1]]);
                within.map(|[wins, losses]| f64::from(wins * losses / (wins + losses).max(1.0))).sum::<f64>()
            };
            let [below, above] = [true, false].map(|is_below| {
                (0..=BUCKETS)
                    .map(|at| if is_below { mixture(0, at) } else { mixture(at, BUCKETS) })
                    .collect_vec()
            });
            let middle = |&(low, width): &(usize, usize)| (width, low.abs_diff(BUCKETS / 2));
            for (low, width) in iproduct!(1..BUCKETS, 0..=WIDEST_STRIP).sorted_by_key(middle) {
                let high = (low + width).min(BUCKETS - 1);
                let gain = above[0] - below[low] - mixture(low, high) - above[high];
                let worth = gain * DISCOUNT.powi((size(line) + width as i64) as i32);
                if worth > best.0 * (1.0 + 1e-6) {
                    best = (worth, Some((line, low, high)));
                }
            }
        }
        Ok(best.1)
    }

    /// The simplest test of remainders that tells the losses of a region from its wins.
    fn remainders(&self, rows: &[usize]) -> Test {
        let rows = rows.iter().copied().unique_by(|&row| self.classes[row]).collect_vec();
        let moduli = (1..=self.period).filter(|modulus| self.period % modulus == 0);
        let is_plain = |line: &&Line| {
            size(line) <= 3 && (0..line.len()).all(|field| line[field] == 0 || self.fields.contains(&field))
        };
        let singles = iproduct!(moduli.clone(), self.lines.iter().filter(is_plain)).map(|it| vec![it]);
        let axes = self.lines.iter().filter(|line| size(line) == 1);
        let grids =
            axes.map(|line| moduli.clone().map(move |modulus| (modulus, line))).multi_cartesian_product();
        let grids = grids.sorted_by_key(|grid| grid.iter().map(|it| it.0).product::<i64>());
        let fitting = singles.chain(grids).find_map(|features| {
            let key =
                |row| features.iter().map(|&(by, line)| self.value(line, row).rem_euclid(by)).collect_vec();
            let lost = rows
                .iter()
                .filter(|&&row| self.is_loss[row])
                .map(|&row| key(row))
                .sorted()
                .dedup()
                .collect_vec();
            let is_lost = |row: usize| lost.binary_search(&key(row)).is_ok();
            let has =
                |key: &Vec<i64>| {
                    let each = features.iter().zip(key);
                    Cond::all(each.map(|(&(by, line), &rest)| {
                        Cond::equal(&term(line).modulo(&by.into()), &rest.into())
                    }))
                };
            rows.iter()
                .all(|&row| is_lost(row) == self.is_loss[row])
                .then(|| self.test(Cond::any(lost.iter().map(has)), is_lost))
        });
        fitting.expect("the finest grid tells all classes apart")
    }

    /// Drops the tests that keep out no win, and then the pieces that others cover.
    fn joined(&self, mut pieces: Vec<Vec<Test>>) -> Cond {
        let passes = |tests: &[Test], row: usize| tests.iter().all(|test| test.1[row]);
        let (losses, wins): (Vec<usize>, Vec<usize>) =
            (0..self.is_loss.len()).partition(|&row| self.is_loss[row]);
        for tests in &mut pieces {
            for _ in 0..tests.len() {
                let spare = tests.remove(0);
                if wins.iter().any(|&row| passes(tests, row)) {
                    tests.push(spare);
                }
            }
        }
        pieces.sort_by_cached_key(|tests| losses.iter().filter(|&&row| passes(tests, row)).count());
        for _ in 0..pieces.len() {
            let spare = pieces.remove(0);
            if losses.iter().any(|&row| passes(&spare, row) && !pieces.iter().any(|tests| passes(tests, row)))
            {
                pieces.push(spare);
            }
        }
        let conditions = |tests: Vec<Test>| with_equations(tests.into_iter().map(|test| test.0).collect());
        Cond::any(pieces.into_iter().rev().map(conditions))
    }
}

/// That all hold, with an equation in the place of two opposite bounds.
fn with_equations(all: Vec<Cond>) -> Cond {
    Cond::all(all.iter().map(|each| match each {
        Cond::NotNegative(term) if all.contains(&Cond::not_negative(-&**term)) => {
            Cond::zero((**term).clone())
        }
        other => other.clone(),
    }))
}
