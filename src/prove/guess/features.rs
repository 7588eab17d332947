//! The terms that formulas are made of, and their values at many positions at once.

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::periodic::cycle_along;
use crate::game::Int;
use crate::heaps::Cycle;
use crate::linear::{Atom, Cond, Term};
use crate::prove::table::{ABSENT, Table};

/// With more fields, only those terms are tried that have one, two or all of them.
const FEW_FIELDS: usize = 5;

/// The slopes of the lines that are tried. With more than two fields, only the first is.
const RATIOS: [(u8, u8); 8] = [(2, 1), (3, 1), (4, 1), (3, 2), (4, 3), (5, 2), (5, 3), (5, 4)];

const MOST_MODULI: usize = 6;
const LARGEST_MODULUS: usize = 60;

/// Which terms a formula may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::prove) enum Vocabulary {
    /// Those that a person would think of first.
    Plain,
    /// Also slopes, quotients and shifted XOR, which fit more tables but can read like riddles.
    Rich,
}

/// Tables that differ only in the values of their fixed fields. Their cells are numbered one after the other.
#[derive(Clone, Copy)]
pub(super) struct Stack<'a>(pub &'a [Table]);

impl<'a> Stack<'a> {
    /// How many cells each table has.
    pub(super) fn size(self) -> usize {
        self.0[0].cells.len()
    }

    pub(super) fn cell(self, index: usize) -> u32 {
        self.0.get(index / self.size()).map_or(ABSENT, |table| table.cells[index % self.size()])
    }

    /// The indices of the valid positions.
    pub(super) fn valid(self) -> impl Iterator<Item = usize> + 'a {
        let size = self.size();
        self.0
            .iter()
            .enumerate()
            .flat_map(move |(layer, table)| table.valid().map(move |it| layer * size + it.0))
    }

    /// The fields that vary, within a table or between them.
    pub(super) fn fields(self) -> Vec<usize> {
        let between = self.0[0].fixed.iter().map(|fixed| fixed.0).filter(|_| self.0.len() > 1);
        self.0[0].fields.iter().copied().chain(between).collect()
    }
}

/// The values of each field at some positions.
pub(super) struct Columns(Vec<Vec<i64>>);

impl Columns {
    pub(super) fn of(tables: Stack<'_>, indices: &[usize]) -> Self {
        let (table, size) = (&tables.0[0], tables.size());
        let mut columns = vec![Vec::new(); table.fields.len() + table.fixed.len()];
        for (axis, &field) in table.fields.iter().enumerate() {
            let (stride, side) = (table.stride(axis), table.sides[axis]);
            columns[field] = indices.iter().map(|index| (index / stride % side) as i64).collect();
        }
        for (place, &(field, _)) in table.fixed.iter().enumerate() {
            columns[field] = indices.iter().map(|index| tables.0[index / size].fixed[place].1).collect();
        }
        Self(columns)
    }

    /// The values of a feature.
    pub(super) fn values(&self, term: &Term) -> Vec<i64> {
        let small = |int: &Int| int.to_i64().unwrap_or(1);
        let rows = self.0.iter().map(Vec::len).max().unwrap_or(0);
        let mut sum = vec![small(term.constant()); rows];
        for (atom, factor) in term.parts() {
            let each = |term: &Term, by: i64, op: fn(i64, i64) -> i64| {
                self.values(term).into_iter().map(|it| op(it, by)).collect()
            };
            let across = |terms: &[Term], op: fn(i64, i64) -> i64| {
                let columns = terms.iter().map(|term| self.values(term));
                columns
                    .reduce(|a, b| a.into_iter().zip(b).map(|(a, b)| op(a, b)).collect())
                    .unwrap_or_default()
            };
            let values: Vec<i64> = match atom {
                Atom::Var(field) => self.0[*field].clone(),
                Atom::Mod(inner, modulus) => each(inner, small(modulus), i64::rem_euclid),
                Atom::Div(inner, divisor) => each(inner, small(divisor), i64::div_euclid),
                Atom::Min(pair) => across(&pair[..], i64::min),
                Atom::Max(pair) => across(&pair[..], i64::max),
                Atom::Xor(terms) => across(terms, |a, b| a ^ b),
                Atom::If(choice) => match &choice.0 {
                    Cond::Zero(inner) => each(inner, 0, |value, _| i64::from(value == 0)),
                    _ => unreachable!("a feature counts only equations"),
                },
                Atom::Grundy(_) => unreachable!("a feature is of the fields"),
            };
            let factor = small(factor);
            sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
        }
        sum
    }
}

/// The terms worth trying on a table, the simplest first.
pub(super) fn features(tables: Stack<'_>, periods: &[usize], vocabulary: Vocabulary) -> Vec<Term> {
    let (table, vars) = (&tables.0[0], tables.fields().into_iter().map(Term::var).collect_vec());
    let (is_rich, moduli) = (vocabulary == Vocabulary::Rich, moduli(table, periods));
    let heaps = &vars[..table.fields.len()];
    let xor_of = |image: &dyn Fn(&Term) -> Term| Term::xor(heaps.iter().map(image));
    let mut features = sums(&vars);
    if is_rich {
        features.extend(slopes(&vars));
    }
    let groups = vars.iter().cloned().combinations(2).chain([vars.clone()]).collect_vec();
    for pick in [Term::lesser, Term::greater] {
        features.extend(groups.iter().filter_map(|group| group.iter().cloned().reduce(|a, b| pick(&a, &b))));
    }
    if heaps.len() > 2 {
        let extremes =
            [Term::lesser, Term::greater].map(|pick| heaps.iter().cloned().reduce(|a, b| pick(&a, &b)));
        let count =
            |value: Term| heaps.iter().map(|heap| Term::from(Cond::equal(heap, &value))).sum::<Term>();
        features.extend(extremes.into_iter().flatten().chain([Term::default()]).map(count));
    }
    let remainders = itertools::iproduct!(&features, &moduli).map(|(term, modulus)| term.modulo(modulus));
    features.extend(remainders.collect_vec());
    features.extend(vars.iter().array_combinations().map(|[a, b]| (a - b).abs()));
    features.extend(
        vars.iter().cloned().powerset().filter(|some| is_tried(some.len(), vars.len())).map(Term::xor),
    );
    features.extend(moduli.iter().map(|modulus| xor_of(&|var| var.modulo(modulus))));
    features.push(Term::xor(heaps.iter().enumerate().map(|(axis, var)| own_remainder(table, axis, var))));
    if is_rich {
        features.extend([1, -1].map(|shift| xor_of(&|var| var + shift)));
        features.extend(itertools::iproduct!(&vars, &moduli).map(|(var, divisor)| var.floor_div(divisor)));
        // The differences of heaps that stay in order are often the real heaps.
        let zero = Term::default();
        let gaps = std::iter::once(&zero).chain(&vars).tuple_windows().map(|(a, b)| b - a).collect_vec();
        features.push(Term::xor(gaps.into_iter().rev().step_by(2)));
    }
    features.into_iter().filter(|term| term.as_constant().is_none()).unique().sorted_by_key(cost).collect()
}

/// About how many words a term takes.
pub(super) fn cost(term: &Term) -> usize {
    let part = |(atom, factor): &(Atom, Int)| {
        usize::from(factor.bits() > 1)
            + match atom {
                Atom::Mod(inner, _) | Atom::Div(inner, _) => 1 + cost(inner),
                Atom::Max(pair) if pair[0] == -&pair[1] => 1 + cost(&pair[0]),
                Atom::Min(pair) | Atom::Max(pair) => 1 + cost(&pair[0]) + cost(&pair[1]),
                Atom::Xor(terms) => 1 + terms.iter().map(cost).sum::<usize>(),
                Atom::If(_) => 2,
                _ => 1,
            }
    };
    term.parts().iter().map(part).sum::<usize>() + usize::from(*term.constant() != Int::ZERO)
}

/// Sums and differences of fields.
fn sums(vars: &[Term]) -> Vec<Term> {
    let signs = vars.iter().rev().map(|_| [0, 1, -1]).multi_cartesian_product();
    let leading_plus = signs.filter(|signs| signs.iter().rfind(|&&sign| sign != 0) == Some(&1));
    let sum = |signs: Vec<i32>| vars.iter().rev().zip(signs).map(|(var, sign)| var * &Int::from(sign)).sum();
    let is_wanted = |signs: &Vec<i32>| {
        let used = signs.iter().filter(|&&sign| sign != 0).count();
        let is_regular = signs.iter().all_equal() || signs.iter().tuple_windows().all(|(a, b)| a != b);
        vars.len() <= FEW_FIELDS || (is_tried(used, vars.len()) && (used <= 2 || is_regular))
    };
    leading_plus.filter(is_wanted).map(sum).collect()
}

fn is_tried(used: usize, fields: usize) -> bool {
    fields <= FEW_FIELDS || used <= 2 || used == fields
}

/// Lines with other slopes than 1.
fn slopes(vars: &[Term]) -> Vec<Term> {
    let ratios = if vars.len() == 2 { &RATIOS[..] } else { &RATIOS[..1] };
    let lines = itertools::iproduct!(ratios, vars.iter().permutations(2));
    let line = |(&(high, low), pair): (&(u8, u8), Vec<&Term>)| {
        &(pair[0] * &Int::from(high)) - &(pair[1] * &Int::from(low))
    };
    let middles = vars.iter().array_combinations().map(|[a, b, c]| &(a + c) - &(b + b));
    lines.map(line).chain(middles).collect()
}

/// The periods that are known, those that the table shows, and the small numbers.
fn moduli(table: &Table, known: &[usize]) -> Vec<Int> {
    let all = [2].into_iter().chain(known.iter().copied()).chain(periods(table)).chain([3, 4]);
    let all = all.filter(|period| (2..=LARGEST_MODULUS).contains(period));
    all.unique().take(MOST_MODULI).sorted().map(Int::from).collect()
}

/// The periods that a table shows along its axes and its diagonals.
pub(in crate::prove) fn periods(table: &Table) -> Vec<usize> {
    let axes = 0..table.fields.len();
    let mut periods =
        axes.clone().filter_map(|axis| cycle_along(table, axis)).map(|cycle| cycle.period).collect_vec();
    let starts = table.valid().filter(|entry| entry.1 == 0).take(3).map(|entry| entry.0).collect_vec();
    for (start, direction) in itertools::iproduct!(starts, axes.powerset().skip(1)) {
        let room = |&axis: &usize| table.sides[axis] - start / table.stride(axis) % table.sides[axis];
        let (length, step) = (
            direction.iter().map(room).min().unwrap_or(0),
            direction.iter().map(|&axis| table.stride(axis)).sum(),
        );
        let line = table.cells[start..].iter().step_by(step).take(length).collect_vec();
        periods.extend(Cycle::find(&line).map(|cycle| cycle.period));
    }
    periods
}

/// A field as far as it matters: its remainder if the table repeats along it.
fn own_remainder(table: &Table, axis: usize, var: &Term) -> Term {
    cycle_along(table, axis).map_or_else(|| var.clone(), |cycle| var.modulo(&cycle.period.into()))
}
