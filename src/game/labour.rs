//! The steps that an algebra has taken, so that two ways to an answer can take turns.

use std::cell::Cell;
use std::rc::Rc;

use super::{Budget, Error, Limit, Result};

/// A count of steps, each of about one look-up, which also checks the budget. Clones share the count.
#[derive(Clone)]
pub(crate) struct Labour(Rc<Count>);

struct Count {
    steps: Cell<u64>,
    cap: Cell<u64>,
    budget: Budget,
}

impl Labour {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self(Rc::new(Count { steps: Cell::new(0), cap: Cell::new(u64::MAX), budget: budget.clone() }))
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.0.budget
    }

    /// Counts steps. Now and then it says true, for the caller to claim the memory that it has come to hold.
    #[inline]
    pub(crate) fn spend(&self, steps: usize) -> Result<bool> {
        let before = self.0.steps.replace(self.0.steps.get() + steps as u64);
        if self.is_spent() {
            return Err(Error::limit(Limit::Size, "the work is longer than it is worth"));
        }
        if before >> 13 == self.0.steps.get() >> 13 {
            Ok(false)
        } else {
            self.budget().check().map(|()| true)
        }
    }

    fn is_spent(&self) -> bool {
        self.0.steps.get() > self.0.cap.get()
    }

    /// Runs work that may take this many more steps; `None` if that is not enough.
    pub(crate) fn capped<T>(&self, steps: u64, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let outer = self.0.cap.replace(self.0.steps.get().saturating_add(steps).min(self.0.cap.get()));
        let result = work();
        let was_spent = self.is_spent();
        self.0.cap.set(outer);
        match result {
            Err(error) if error.is_limit() && was_spent && !self.is_spent() => Ok(None),
            other => other.map(Some),
        }
    }

    /// The shares of ways that take turns. Each keeps most of what it has found from one turn to the next.
    pub(crate) fn turns() -> impl Iterator<Item = u64> {
        std::iter::successors(Some(1 << 16), |&steps: &u64| Some(steps.saturating_mul(2)))
    }
}
