//! Covers sparse losses by arithmetic progressions of positions, of any slope, and a few single ones.

use hashbrown::HashSet;
use itertools::Itertools;

use crate::game::{Budget, Int, Quantity, Result};
use crate::linear::{Cond, Term};
use crate::prove::law::Form;
use crate::prove::table::Table;

const MOST_LOSSES: usize = 20_000;
const MOST_RAYS: usize = 48;
const MOST_SINGLES: usize = 120;

/// How many of the next losses are tried as a ray's second position, and how many positions show a ray.
const NEIGHBOURS: usize = 200;
const LEAST_LENGTH: usize = 4;

type Point = Vec<i64>;

pub(super) fn guess(table: &Table, budget: &Budget) -> Result<Option<Form>> {
    let losses =
        table.valid().filter(|entry| entry.1 == 0).take(MOST_LOSSES + 1).map(|entry| table.position(entry.0));
    let losses = losses.sorted_by_key(|point| point.iter().sum::<i64>()).collect_vec();
    if table.quantity != Quantity::Outcome || table.fields.len() < 2 || losses.len() > MOST_LOSSES {
        return Ok(None);
    }
    let axes = || table.fields.iter().zip(&table.sides);
    let all: HashSet<&Point> = losses.iter().collect();
    let (mut covered, mut rays, mut singles) = (HashSet::new(), Vec::new(), Vec::new());
    for (index, start) in losses.iter().enumerate() {
        if covered.contains(start) {
            continue;
        }
        budget.check()?;
        let ray = |second: &Point| {
            let step: Point = second.iter().zip(start).map(|(to, from)| to - from).collect();
            let next = |point: &Point| Some(point.iter().zip(&step).map(|(at, by)| at + by).collect());
            let is_inside = |point: &Point| axes().all(|(&field, &side)| point[field] < side as i64);
            let points =
                step.iter().all(|&by| by >= 0).then(|| std::iter::successors(Some(start.clone()), next))?;
            let points: Vec<&Point> =
                points.take_while(is_inside).map(|point| all.get(&point).copied()).collect::<Option<_>>()?;
            (points.len() >= LEAST_LENGTH).then_some((step, points))
        };
        match losses[index + 1..].iter().take(NEIGHBOURS).find_map(ray) {
            Some((step, points)) => {
                covered.extend(points);
                rays.push(condition(&table.fields, start, &step));
            }
            // A single loss in the second half is more likely the start of a ray that is not yet seen.
            None if axes().any(|(&field, &side)| 2 * start[field] >= side as i64) => return Ok(None),
            None => singles.push(condition(&table.fields, start, &vec![0; start.len()])),
        }
        if rays.len() > MOST_RAYS || singles.len() > MOST_SINGLES {
            return Ok(None);
        }
    }
    Ok(Some(Form::Loss(Cond::any(rays.into_iter().chain(singles)))))
}

/// The field with the shortest step, of those that have one.
pub(super) fn lead(fields: &[usize], step: &[i64]) -> Option<usize> {
    fields.iter().copied().filter(|&field| step[field] > 0).min_by_key(|&field| step[field])
}

/// Whether a position is `start` plus a natural multiple of `step`.
pub(super) fn condition(fields: &[usize], start: &[i64], step: &[i64]) -> Cond {
    let gone = |field: usize| &Term::var(field) + -start[field];
    let Some(lead) = lead(fields, step) else {
        return Cond::all(fields.iter().map(|&field| Cond::zero(gone(field))));
    };
    let (stride, first) = (step[lead], start[lead]);
    let in_line = |&field: &usize| {
        Cond::equal(&(&gone(field) * &stride.into()), &(&gone(lead) * &Int::from(step[field])))
    };
    let begun = (first >= stride).then(|| Cond::not_negative(gone(lead)));
    let on_step = Cond::equal(&Term::var(lead).modulo(&stride.into()), &(first % stride).into());
    Cond::all(fields.iter().map(in_line).chain(begun).chain([on_step]))
}
