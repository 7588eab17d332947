//! The tables of a search: how large the next one is, and what fills it.

use std::time::Duration;

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::{Effort, Guesswork};
use crate::game::{Budget, Error, Int, Limit, Result};
use crate::linear::Cond;
use crate::prove::Span;
use crate::prove::evaluator::Evaluator;
use crate::prove::table::Table;

/// The longest that a table of a brief search is expected to take.
const BRIEF_TABLE: Duration = Duration::from_millis(400);

/// A guess that no automaton holds is checked on a table of this many cells.
const CHECKED_CELLS: usize = 1 << 15;

/// The most cells of a table of the whole game, if only a slice is asked about and play leaves that far behind.
const AROUND_SLICE: usize = 1 << 15;

impl<'a> Guesswork<'a> {
    /// Without a subject nothing is proved, and only the slice is tabulated.
    fn fixed(&self) -> &'a [(usize, Int)] {
        if self.subject.is_ok() { &[] } else { &self.scope.slice }
    }

    fn fields(&self) -> Vec<usize> {
        (0..self.names.len()).filter(|field| self.fixed().iter().all(|fixed| fixed.0 != *field)).collect()
    }

    /// The sides of the next table, if one is worth making.
    pub(super) fn next_sides(&self, effort: Effort, budget: &Budget) -> Option<Vec<usize>> {
        let fields = self.fields();
        let (first, growth) = match fields.len() - self.few.len() {
            1 => (if self.few.is_empty() { 256 } else { 16 }, 4),
            2 => (16, 2),
            3 | 4 => (8, 2),
            _ => (4, 2),
        };
        let mut is_owed = false;
        let side = |(axis, field): (usize, &usize)| {
            let bound =
                self.subject.as_ref().ok().and_then(|subject| subject.bounds[*field].as_ref()?.to_usize());
            let last = self.table.as_ref().map(|table| table.sides[axis]);
            let asked = self.scope.at_least.get(*field).filter(|_| self.is_on_slice());
            let wanted = asked
                .and_then(|axis| usize::try_from(*axis.end()).ok())
                .map_or(0, |end| end.saturating_add(1));
            let mut side = last.map_or(first, |last| last.saturating_mul(growth));
            if let Some(last) = last.filter(|&last| last < wanted) {
                side = side.min(wanted.max(last + last / 2));
                is_owed = true;
            }
            let side = bound.filter(|_| self.few.contains(field)).map_or(side, |bound| bound + 1);
            self.scope
                .up_to
                .map_or(side, |most| side.min(usize::try_from(most).unwrap_or(usize::MAX).saturating_add(1)))
        };
        let sides = fields.iter().enumerate().map(side).collect_vec();
        let cells = sides.iter().copied().fold(1, usize::saturating_mul);
        let Some(table) = &self.table else { return Some(sides) };
        let is_worthwhile = match (effort, &self.subject) {
            _ if self.divided.is_some() && !is_owed => {
                table.cells.len() < CHECKED_CELLS || self.earlier.is_empty()
            }
            (Effort::Brief, _) => cells <= 1 << 16 && self.is_affordable(Some(BRIEF_TABLE)),
            (Effort::Full, Ok(_)) if self.scope.slice.iter().any(|it| !self.few.contains(&it.0)) => {
                cells <= AROUND_SLICE
            }
            (Effort::Full, _) if self.scope.up_to.is_some() || is_owed => true,
            (Effort::Full, Ok(_)) => cells <= 1 << 24 && self.is_affordable(budget.time_left()),
            (Effort::Full, Err(_)) => {
                cells <= 1 << 20 && self.is_affordable(budget.time_left().map(|time| time / 4))
            }
        };
        (is_worthwhile && sides != table.sides && (self.subject.is_ok() || !self.has_draws()))
            .then_some(sides)
    }

    /// Whether the next table can be expected to take no longer than this.
    fn is_affordable(&self, time: Option<Duration>) -> bool {
        let ([.., before, last], Some(time), None) = (&self.times[..], time, self.scope.up_to) else {
            return true;
        };
        last.mul_f64((last.as_secs_f64() / before.as_secs_f64().max(1e-3)).clamp(3.0, 40.0)) < time
    }

    pub(super) fn fill(&self, sides: Vec<usize>, budget: &Budget) -> Result<Table> {
        let too_far = || Error::limit(Limit::Size, "a fixed field is too large for a table");
        let fixed =
            self.fixed().iter().map(|(field, value)| Ok((*field, value.to_i64().ok_or_else(too_far)?)));
        let fixed: Vec<(usize, i64)> = fixed.collect::<Result<_>>()?;
        let _claim = budget.claim(sides.iter().copied().fold(3 * size_of::<u32>(), usize::saturating_mul))?;
        let subject = self.subject.as_ref().ok();
        if let Some(game) = self.followed {
            return Evaluator::new(&game.original, game.convention.misere)?.table(
                self.quantity,
                sides,
                fixed,
                |_| true,
                budget,
            );
        } else if let Some(game) = subject.filter(|it| !it.chart.is_plain() || it.system.is_abridged) {
            return Evaluator::new(&game.system, game.convention.misere)?.table(
                self.quantity,
                sides,
                fixed,
                game.region(),
                budget,
            );
        }
        let mut axes = vec![0..=0; self.names.len()];
        fixed.iter().for_each(|&(field, value)| axes[field] = value..=value);
        for (field, &side) in self.fields().into_iter().zip(&sides) {
            // Rules that are not known to be sound everywhere are asked only from where the user starts.
            let asked = Span { low: Some(*self.scope.at_least[field].start()), high: None };
            let Span { low, high } = subject.map_or(asked, |subject| subject.chart.0[field]);
            let high = high.unwrap_or(i64::MAX).min(side as i64 - 1);
            axes[field] = low.unwrap_or(0).clamp(0, high)..=high;
        }
        let table = Table::of(&(self.tabulate)(&axes, self.quantity, budget)?, self.quantity, sides, fixed);
        Ok(subject
            .filter(|it| it.chart.region() != Cond::Const(true))
            .map(|it| table.within(it.region()))
            .unwrap_or(table))
    }
}
