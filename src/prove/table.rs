//! The values that a law is guessed from: a box of positions that starts at zero.

use itertools::Itertools;

use super::law::Form;
use crate::game::{Budget, Int, Outcome, Quantity, Result};
use crate::solve::Grid;

/// The cell of a position that is not valid.
pub(crate) const ABSENT: u32 = u32::MAX;

/// The cell of a drawn position, in a table of outcomes.
pub(crate) const DRAW: u32 = 2;

/// Grundy values, or 0 for a loss and 1 for a win.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub quantity: Quantity,
    /// The fields that vary, ascending.
    pub fields: Vec<usize>,
    /// How many values each of them takes, from 0.
    pub sides: Vec<usize>,
    /// The other fields, with their values.
    pub fixed: Vec<(usize, i64)>,
    /// The last field runs fastest.
    pub cells: Vec<u32>,
}

impl Table {
    /// The part of a grid with these sides and fixed fields.
    pub(crate) fn of(grid: &Grid, quantity: Quantity, sides: Vec<usize>, fixed: Vec<(usize, i64)>) -> Self {
        Self::new(quantity, sides, fixed, |position| match grid.get(position) {
            None => ABSENT,
            Some(cell) if quantity == Quantity::Grundy => cell,
            Some(cell) => match grid.reading.outcome(cell) {
                Outcome::Loss => 0,
                Outcome::Win => 1,
                Outcome::Draw | Outcome::Unknown => DRAW,
            },
        })
    }

    /// The table whose cells a function gives. The fields that are not fixed have these sides.
    pub(crate) fn new(
        quantity: Quantity,
        sides: Vec<usize>,
        fixed: Vec<(usize, i64)>,
        cell: impl FnMut(&[i64]) -> u32,
    ) -> Self {
        let fields =
            (0..sides.len() + fixed.len()).filter(|field| fixed.iter().all(|it| it.0 != *field)).collect();
        Self { quantity, fields, sides, fixed, cells: Vec::new() }.filled(cell)
    }

    /// The same, without the positions that `is_inside` does not want.
    pub(super) fn within(&self, is_inside: impl Fn(&[i64]) -> bool) -> Self {
        let cell = |position: &[i64]| if is_inside(position) { self.cell(position) } else { ABSENT };
        Self::new(self.quantity, self.sides.clone(), self.fixed.clone(), cell)
    }

    fn filled(mut self, mut cell: impl FnMut(&[i64]) -> u32) -> Self {
        let mut position = self.position(0);
        self.cells.reserve_exact(self.sides.iter().product());
        loop {
            self.cells.push(cell(&position));
            let mut axes = self.fields.iter().zip(&self.sides).rev();
            let carries = |(&field, &side): (&usize, &usize)| {
                position[field] += 1;
                let is_full = position[field] == side as i64;
                position[field] *= i64::from(!is_full);
                is_full
            };
            if axes.all(carries) {
                return self;
            }
        }
    }

    /// All the fields of the position with this index.
    pub(crate) fn position(&self, mut index: usize) -> Vec<i64> {
        let mut position = vec![0; self.fields.len() + self.fixed.len()];
        self.fixed.iter().for_each(|&(field, value)| position[field] = value);
        for (&field, &side) in self.fields.iter().zip(&self.sides).rev() {
            position[field] = (index % side) as i64;
            index /= side;
        }
        position
    }

    /// How far apart in `cells` two neighbours along an axis are.
    pub(crate) fn stride(&self, axis: usize) -> usize {
        self.sides[axis + 1..].iter().product()
    }

    pub(super) fn cell(&self, position: &[i64]) -> u32 {
        self.cells[self
            .fields
            .iter()
            .zip(&self.sides)
            .fold(0, |index, (&field, side)| index * side + position[field] as usize)]
    }

    /// The table with more fields fixed, if their values are in it.
    pub(crate) fn slice(&self, fixed: &[(usize, i64)]) -> Option<Self> {
        let mut part = Self {
            cells: Vec::new(),
            fields: self.fields.clone(),
            sides: self.sides.clone(),
            fixed: self.fixed.clone(),
            ..*self
        };
        for &(field, value) in fixed {
            let axis = part.fields.iter().position(|&own| own == field)?;
            part.fields.remove(axis);
            (0..part.sides.remove(axis) as i64).contains(&value).then(|| part.fixed.push((field, value)))?;
        }
        Some(part.filled(|position| self.cell(position)))
    }

    /// The outcomes, if these are Grundy values.
    pub(crate) fn outcomes(&self) -> Self {
        let cells = self.cells.iter().map(|&cell| if cell == ABSENT { cell } else { cell.min(1) }).collect();
        Self { quantity: Quantity::Outcome, cells, ..self.clone() }
    }

    /// The table of outcomes in which some outcome counts as a loss, those before it are left out, and the
    /// rest count as wins. A loss comes before a draw.
    pub(crate) fn singling_out(&self, outcome: u32) -> Self {
        let cell = |&cell: &u32| match cell {
            _ if cell == outcome => 0,
            0 | ABSENT => ABSENT,
            _ => 1,
        };
        Self { cells: self.cells.iter().map(cell).collect(), ..self.clone() }
    }

    /// The first two fields that vary, of each loss.
    pub(crate) fn losses(&self) -> impl Iterator<Item = [i64; 2]> {
        let positions = self.valid().filter(|entry| entry.1 == 0).map(|entry| self.position(entry.0));
        positions.map(|position| [0, 1].map(|axis| position[self.fields[axis]]))
    }

    /// The indices and cells of the valid positions.
    pub(crate) fn valid(&self) -> impl DoubleEndedIterator<Item = (usize, u32)> {
        self.cells.iter().copied().enumerate().filter(|entry| entry.1 != ABSENT)
    }

    /// Whether a form gives the value of every valid position.
    pub(crate) fn agrees(&self, form: &Form, budget: &Budget) -> Result<bool> {
        for (count, (index, cell)) in self.valid().enumerate() {
            if count.is_multiple_of(256) {
                budget.check()?;
            }
            let position = self.position(index).into_iter().map(Int::from).collect_vec();
            if form.value(&position, self.quantity) != Some(cell.into()) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
