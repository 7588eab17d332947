//! Guesses laws from a table. Each guess holds on the whole table, and none is trusted beyond it.

mod differences;
mod features;
mod formula;
mod learn;
mod lines;
mod periodic;
mod rays;
mod regions;
mod segments;
mod substitution;
mod tiles;

use itertools::Itertools;

pub(super) use differences::Faces;
pub(super) use features::{Vocabulary, periods};
pub(super) use formula::formula;
pub(super) use lines::{fit as along_lines, substitutions};
pub(super) use periodic::{period_along, sequence};
pub(super) use regions::{local_periods, regions};
pub(super) use segments::segments;

use super::automata::Numeration;
use super::law::Form;
use super::table::{ABSENT, Table};
use crate::game::{Budget, Int, Quantity, Result};

/// The greatest gap of a Beatty law that is tried.
const MOST_GAP: u8 = 8;

/// A smaller table can be cut into regions whatever it holds.
const LEAST_SIDE: usize = 64;

/// The most words of a formula that is worth seeking.
pub(super) const MOST_WORDS: usize = 100;

/// One way to guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Guesser {
    /// Values that repeat along every axis.
    Periodic,
    /// The laws of Wythoff's game, of Fibonacci Nim and of their kin.
    Classic,
    /// An automaton in this numeration.
    Learn(Numeration),
    /// Losses along a few straight lines.
    Rays,
    /// Losses along a few lines of any slope, in a numeration that they show.
    Lines,
    /// Regions with straight borders, in each of which the outcomes repeat.
    Regions,
    /// Comparisons, remainders and XOR, in about this many words at most.
    Formula(Vocabulary, usize),
}

impl Guesser {
    /// All of them, those first that seldom mislead. `bases` are those that the rules suggest.
    pub(super) fn all(bases: &[u8], words: usize) -> Vec<Self> {
        let usual = [(2, 0), (1, 1), (3, 0), (2, 1)].into_iter().chain(bases.iter().map(|&base| (base, 0)));
        let learners = usual.unique().filter_map(|(p, q)| Numeration::new(p, q)).map(Self::Learn);
        [Self::Periodic, Self::Classic]
            .into_iter()
            .chain(learners)
            .chain([Self::Rays, Self::Lines])
            .chain([Vocabulary::Plain, Vocabulary::Rich].map(|vocabulary| Self::Formula(vocabulary, words)))
            .chain([Self::Regions])
            .collect()
    }

    pub(super) fn guess(self, table: &Table, budget: &Budget) -> Result<Option<Form>> {
        match self {
            Self::Periodic => periodic::guess(table, Numeration::BINARY, budget),
            Self::Classic => classic(table, budget),
            Self::Rays => rays::guess(table, budget),
            Self::Regions if table.fields.len() < 2 || table.sides.iter().all(|&side| side < LEAST_SIDE) => {
                Ok(None)
            }
            Self::Regions => {
                let fits = local_periods(table)
                    .into_iter()
                    .map(|it| regions(std::slice::from_ref(table), it, budget));
                fits.flatten_ok().map_ok(Form::Loss).next().transpose()
            }
            Self::Lines => Ok(lines::guess(table, budget)?.map(Form::Automaton)),
            Self::Learn(numeration) => Ok(learn::automaton(table, numeration, budget)?.map(Form::Automaton)),
            Self::Formula(vocabulary, words) => {
                formula(std::slice::from_ref(table), &[], vocabulary, words, budget)
            }
        }
    }

    /// Guesses each slice on its own. A slice that repeats is taken to, whatever the guesser.
    pub(super) fn guess_slices(self, slices: &[Table], budget: &Budget) -> Result<Option<Form>> {
        let numeration = if let Self::Learn(own) = self { own } else { Numeration::BINARY };
        let mut cases = Vec::new();
        for slice in slices {
            let mut form = periodic::guess(slice, numeration, budget)?;
            if form.is_none() && self != Self::Periodic {
                form = self.guess(slice, budget)?;
            }
            let Some(form) = form else { return Ok(None) };
            cases.push((slice.fixed.iter().sorted().map(|fixed| fixed.1.into()).collect(), form));
        }
        let fields = slices.first().map(|slice| slice.fixed.iter().map(|fixed| fixed.0).sorted().collect());
        Ok(fields.map(|fields| Form::Cases { fields, cases }))
    }
}

/// The slices in which some fields are fixed, but for those without a valid position.
pub(super) fn slices(table: &Table, fields: &[usize]) -> Vec<Table> {
    let axes = table.fields.iter().zip(&table.sides).filter(|axis| fields.contains(axis.0));
    let choices = axes.map(|(&field, &side)| (0..side as i64).map(move |value| (field, value)));
    let slices = choices.multi_cartesian_product().filter_map(|fixed| table.slice(&fixed));
    slices.filter(|slice| slice.cells.iter().any(|&cell| cell != ABSENT)).collect()
}

fn classic(table: &Table, budget: &Budget) -> Result<Option<Form>> {
    let (&[a, b], Some((first, _)), Quantity::Outcome) =
        (&table.fields[..], table.valid().next(), table.quantity)
    else {
        return Ok(None);
    };
    let origin = [a, b].map(|field| Int::from(table.position(first)[field]));
    let beatty = (1..=MOST_GAP).map(|gap| Form::Beatty { fields: [a, b], origin: origin.clone(), gap });
    for form in beatty.chain([Form::LeastTerm { heap: a, limit: b }, Form::LeastTerm { heap: b, limit: a }]) {
        if table.agrees(&form, budget)? {
            return Ok(Some(form));
        }
    }
    Ok(None)
}
