//! A proved law.

use std::sync::Arc;

use itertools::Itertools;

use super::automata::Automaton;
use super::chart::Chart;
use super::kernel::{Compiler, Encoding, Model, Proof, VALUE};
use super::law::{Law, states};
use crate::game::{Budget, Int, Quantity, Result};
use crate::linear::Term;

/// A law together with its proof.
#[derive(Clone, Debug)]
pub(crate) struct Theorem {
    /// It gives the values of the proof, in the chart's coordinates.
    pub law: Law,
    pub(super) proof: Proof,
    pub(super) model: Arc<Model>,
    pub(super) encoding: Arc<Encoding>,
    pub(super) chart: Chart,
    /// Whether the model leaves out parts of moves that cancel.
    pub(super) is_abridged: bool,
}

impl Theorem {
    /// How it was proved, as a phrase.
    pub(crate) fn method(&self) -> String {
        let (values, names) = (self.proof.values(), &self.law.names);
        let window = match self.proof.folds() {
            [] if self.proof.is_whole() => "",
            [] => ", up to where a guess first fails",
            _ => ", up to where the values must repeat",
        };
        let ending = match (&self.model.descent, self.proof.rank()) {
            (Some(descent), _) => format!("play ends because {}", descent.words(names)),
            (None, rank) => {
                let rank = rank.map(|rank| rank.python(names)).unwrap_or_default();
                format!("the winner ends the game, since each reply leaves a loss with a lower {rank}")
            }
        };
        format!(
            "induction on an automaton with {} in {}{window}; {ending}",
            states(values),
            values.numeration()
        )
    }

    /// The losses.
    pub(super) fn losses(&self, budget: &Budget) -> Result<Automaton> {
        let values = self.proof.values();
        if self.proof.quantity() == Quantity::Outcome {
            return Ok(values.clone());
        }
        values
            .and(&Automaton::point(values.numeration(), &[VALUE], &[Int::ZERO], budget)?, budget)?
            .exists(&[VALUE], budget)
    }

    /// The coordinates of the positions of a slice, as terms of the other fields.
    pub(super) fn coordinates(&self, slice: &[(usize, Int)]) -> Vec<Term> {
        let field =
            |field| slice.iter().find(|it| it.0 == field).map_or(Term::var(field), |it| it.1.clone().into());
        self.chart.coordinates(&(0..self.chart.0.len()).map(field).collect_vec())
    }

    /// A set of coordinates, perhaps with Grundy values, as one of the fields that a slice leaves free.
    pub(super) fn on(&self, slice: &[(usize, Int)], set: &Automaton, budget: &Budget) -> Result<Automaton> {
        if slice.is_empty() && self.chart.is_plain() {
            return Ok(set.clone());
        }
        let free =
            (0..self.chart.0.len()).filter(|field| slice.iter().all(|it| it.0 != *field)).collect_vec();
        let set =
            Compiler::new(set.numeration(), budget).apply(Some(set), &self.coordinates(slice), VALUE)?;
        Ok(set.widened(&free, budget)?.into_owned())
    }
}
