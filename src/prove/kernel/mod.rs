//! The trusted core: decides whether an automaton gives a game's values at every position.
//!
//! A [`Model`] is a linear game that has been shown to raise no error and to stay among the natural numbers.
//! If play always ends, exactly one assignment of values agrees with the moves everywhere, so a guess that
//! does is the truth. If it may not, the guess must also show the winner a way to the end, and what
//! is then neither lost nor won is drawn. Nothing that guesses is trusted.

mod compile;
mod encoding;
mod fold;
mod induction;
mod model;
mod termination;
#[cfg(test)]
mod tests;

pub(crate) use compile::{Compiler, Facts, complement, signed};
pub(crate) use encoding::Encoding;
pub(crate) use fold::Fold;
pub(crate) use induction::{Proof, Verdict, values_of};
pub(crate) use model::{Model, Obstacle, Step, placed};
pub(crate) use termination::{Descent, Stage};

use super::automata::{Automaton, Track};
use crate::game::{Budget, Int, Result};
use crate::linear::Test;

// The fields are the tracks from 0. The others start far above any variable of the symbolic reading.

/// The rounds that a clause's loops have made, the outermost first.
const COUNTERS: Track = 1 << 26;
/// The fields of the parts that a move leaves.
pub(crate) const PARTS: Track = 1 << 27;
/// A Grundy value. An automaton of Grundy values reads the fields and then this.
pub(crate) const VALUE: Track = 1 << 28;
/// Numbers that are hidden again at once.
const SCRATCH: Track = 1 << 29;

/// The tracks of a position.
pub(crate) fn fields(width: usize) -> Vec<Track> {
    (0..width).collect()
}

/// The least position of a set: by the sum of its fields, and then in the order of a table.
pub(crate) fn least(set: &Automaton, width: usize, budget: &Budget) -> Result<Option<Vec<Int>>> {
    let terms: Vec<(Track, Int)> =
        (0..width).map(|field| (field, 1.into())).chain([(SCRATCH, (-1).into())]).collect();
    let sum = Automaton::linear(set.numeration(), &terms, &Int::ZERO, Test::Zero, budget)?;
    let summed = set.and(&sum, budget)?;
    let Some(length) = summed.shortest() else { return Ok(None) };
    let order = [vec![SCRATCH], fields(width)].concat();
    Ok(summed.first(&order, length, 1, budget)?.pop().map(|tuple| tuple[1..].to_vec()))
}
