//! Outcomes that stay the same when one is added to every field, as where stones are only moved between heaps.
//!
//! Each position is then like one on a face of the table, and a face shows far more of a law than the whole.

use itertools::Itertools;

use super::Guesser;
use crate::game::{Budget, Quantity, Result};
use crate::linear::{Cond, Term};
use crate::prove::automata::{Automaton, Numeration};
use crate::prove::kernel::{Compiler, VALUE};
use crate::prove::law::Form;
use crate::prove::table::{ABSENT, Table};

/// The faces on which one field has the least value of all.
pub(in crate::prove) struct Faces(Vec<Table>);

impl Faces {
    /// It is `None` unless the outcomes depend on the differences alone. With two fields they are then periodic.
    pub(in crate::prove) fn of(table: &Table) -> Option<Self> {
        if table.fields.len() < 3 || !table.fixed.is_empty() || table.quantity != Quantity::Outcome {
            return None;
        }
        let step: usize = (0..table.fields.len()).map(|axis| table.stride(axis)).sum();
        let has_next = |index: usize| {
            table.position(index).iter().zip(&table.sides).all(|(&at, &side)| at + 1 < side as i64)
        };
        if table.valid().any(|(index, cell)| table.cells.get(index + step) != Some(&cell) && has_next(index))
        {
            return None;
        }
        let least = *table.position(table.valid().next()?.0).iter().min()?;
        let face = |&field: &usize| {
            let is_new = |position: &[i64]| position[..field].iter().all(|&value| value > least);
            table
                .slice(&[(field, least)])
                .filter(|face| face.within(is_new).cells.iter().any(|&it| it != ABSENT))
        };
        Some(Self(table.fields.iter().filter_map(face).collect()))
    }

    pub(in crate::prove) fn guess(&self, guesser: Guesser, budget: &Budget) -> Result<Option<Form>> {
        let mut forms = Vec::new();
        for face in &self.0 {
            let Some(form) = guesser.guess(face, budget)? else { return Ok(None) };
            forms.push(form);
        }
        let numeration = forms.iter().find_map(Form::numeration).unwrap_or(Numeration::BINARY);
        if forms.iter().filter_map(Form::numeration).any(|own| own != numeration) {
            return Ok(None);
        }
        let (compiler, mut sets) = (&mut Compiler::new(numeration, budget), Vec::new());
        for (face, form) in self.0.iter().zip(forms) {
            let (field, least) = face.fixed[0];
            let lowered = (0..=face.fields.len()).map(|it| &(&Term::var(it) - &Term::var(field)) + least);
            let lowered = lowered.collect_vec();
            let losses = form.encode(Quantity::Outcome, compiler)?;
            let is_least = Cond::all(lowered.iter().map(|it| Cond::at_most(&least.into(), it)));
            let losses = compiler.apply(Some(&losses), &lowered, VALUE)?;
            sets.push(compiler.restrict(&losses, &is_least)?);
        }
        Ok(Some(Form::Automaton(Automaton::union(numeration, sets, budget)?)))
    }
}
