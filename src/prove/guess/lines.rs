//! Derives a numeration and an automaton from losses of two fields that lie along a few lines.

use itertools::Itertools;

use super::learn::Learnt;
use super::substitution::Substitution;
use super::tiles::Tiles;
use crate::game::{Budget, Quantity, Result};
use crate::prove::automata::{Automaton, Numeration, Track};
use crate::prove::law::{Form, Slopes};
use crate::prove::sieve::Point;
use crate::prove::table::Table;

const MOST_LINES: usize = 6;

/// With more digits than this, a proof takes seconds.
const MODEST_RADIX: u8 = 8;

/// How far a loss may be from its line, as a share of the sum of its fields. Only far losses are held to it.
const SPREAD: f64 = 0.06;

/// The fewest losses that show a line, and how many at its end may have lost a neighbour to the sample's edge.
const LEAST_LENGTH: usize = 24;
const FRAYED: usize = 4;

/// The guess from a table alone.
pub(super) fn guess(table: &Table, budget: &Budget) -> Result<Option<Automaton>> {
    if table.fields.len() != 2 || table.quantity != Quantity::Outcome {
        return Ok(None);
    }
    let most = MOST_LINES * (table.sides[0] + table.sides[1]);
    let losses = table.losses().take(most + 1).sorted_by_key(|&[a, b]| (a + b, a)).collect_vec();
    if losses.len() > most { Ok(None) } else { fit(&losses, table, budget) }
}

/// An automaton of the table and of some losses, which come by their sum and then by the first field.
pub(in crate::prove) fn fit(losses: &[Point], table: &Table, budget: &Budget) -> Result<Option<Automaton>> {
    let fields = [table.fields[0], table.fields[1]];
    let agrees = |guess: &Automaton| -> Result<bool> {
        Ok(losses.iter().all(|loss| guess.contains(&loss.map(Into::into)))
            && table.agrees(&Form::Automaton(guess.clone()), budget)?)
    };
    // Beatty sequences have a formula, but their substitution may show a numeration with smaller digits.
    let slopes = Slopes::fit(losses, None);
    let by_slopes = || slopes.as_ref().map(|slopes| slopes.automaton(fields, budget)).transpose();
    let mut ways: [&dyn Fn() -> Result<Option<Automaton>>; 2] =
        [&by_slopes, &|| by_substitutions(losses, fields, budget)];
    if slopes.as_ref().is_some_and(|slopes| slopes.numeration.radix() > MODEST_RADIX) {
        ways.reverse();
    }
    for way in ways {
        if let Some(guess) = way()?
            && agrees(&guess)?
        {
            return Ok(Some(guess));
        }
    }
    Ok(None)
}

fn by_substitutions(losses: &[Point], fields: [Track; 2], budget: &Budget) -> Result<Option<Automaton>> {
    let Some(found) = substitutions(losses, None) else { return Ok(None) };
    let growing = found.iter().filter(|it| !it.is_periodic()).collect_vec();
    let suits_all = |own: &Numeration| growing.iter().all(|it| it.numerations().contains(own));
    let numeration = match growing.first() {
        Some(first) => first.numerations().find(suits_all),
        None => Some(Numeration::BINARY),
    };
    let Some(numeration) = numeration else { return Ok(None) };
    budget.reason(format_args!("the losses lie along {} lines, which suggest {numeration}", found.len()));
    let learnt = Learnt::from(&Tiles::of(&found), numeration, 2, budget)?;
    learnt.map(|learnt| learnt.automaton(&fields, budget)).transpose()
}

/// One for each line of the losses, the steepest first.
pub(in crate::prove) fn substitutions(
    losses: &[Point],
    numeration: Option<Numeration>,
) -> Option<Vec<Substitution>> {
    lines(losses)?.iter().map(|line| Substitution::fit(&line[..line.len() - FRAYED], numeration)).collect()
}

/// Parts the losses by their direction from the origin, if there are only a few.
fn lines(losses: &[Point]) -> Option<Vec<Vec<Point>>> {
    let direction = |&[a, b]: &Point| (a as f64 + 0.5) / (a + b + 1) as f64;
    let reach = losses.iter().flatten().max()?;
    let far = losses.iter().filter(|[a, b]| 2 * (a + b) >= *reach).map(direction);
    let far = far.sorted_by(f64::total_cmp).collect_vec();
    let middle =
        |near: &[f64]| (near[near.len() - 1] - near[0] <= 2.0 * SPREAD).then(|| near[near.len() / 2]);
    let middles: Vec<f64> = far.chunk_by(|a, b| b - a < SPREAD / 2.0).map(middle).collect::<Option<_>>()?;
    let mut lines = vec![Vec::new(); middles.len()];
    for loss in losses {
        lines[middles.iter().map(|it| (it - direction(loss)).abs()).position_min_by(f64::total_cmp)?]
            .push(*loss);
    }
    (lines.len() <= MOST_LINES && lines.iter().all(|line| line.len() >= LEAST_LENGTH)).then_some(lines)
}
