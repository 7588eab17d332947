//! The count of the work, memory and stack that running rules use.
//!
//! It is kept for each thread, since values are weighed when they are dropped, where nothing can be
//! passed in.

use std::cell::Cell;
use std::ptr;

use crate::game::{Budget, Error, Limit, Result, STACK_STRETCH, stack_is_short};
use crate::rules::limits::{
    MAX_ITEMS, MAX_MEMORY, MAX_REENTRY, exceeded, recursion_too_deep, value_too_large,
};

/// The steps, of some nanoseconds each, between two looks at the clock and the memory.
const STEPS_PER_CHECK: isize = 1 << 13;

/// The stack that the interpreter may add to a thread's own.
const MAX_STACK: usize = 256 << 20;

struct Meter {
    budget: Cell<*const Budget>,
    steps_left: Cell<isize>,
    bytes: Cell<usize>,
    depth: Cell<usize>,
    stack: Cell<usize>,
}

thread_local! {
    static METER: Meter = const {
        Meter {
            budget: Cell::new(ptr::null()),
            steps_left: Cell::new(STEPS_PER_CHECK),
            bytes: Cell::new(0),
            depth: Cell::new(0),
            stack: Cell::new(0),
        }
    };
}

/// Does `work` within the budget, for a machine whose values weigh `bytes`, and updates that weight.
#[inline]
pub(super) fn within<T>(budget: &Budget, bytes: &mut usize, work: impl FnOnce() -> T) -> T {
    struct Restore<'a>(*const Budget, usize, &'a mut usize);
    impl Drop for Restore<'_> {
        #[inline]
        fn drop(&mut self) {
            METER.with(|meter| {
                meter.budget.set(self.0);
                *self.2 = meter.bytes.replace(self.1);
            });
        }
    }
    let (outer, held) = METER.with(|meter| (meter.budget.replace(budget), meter.bytes.replace(*bytes)));
    let _restore = Restore(outer, held, bytes);
    work()
}

fn with_budget(ask: impl FnOnce(&Budget) -> Result<()>) -> Result<()> {
    // SAFETY: only `within` sets the pointer, from a borrow that outlives its guard, and the guard puts
    // the former pointer back even on a panic. `ask` cannot keep the reference.
    unsafe { METER.with(|meter| meter.budget.get()).as_ref() }.map_or(Ok(()), ask)
}

/// Counts work, and fails once the budget is used up.
#[inline]
pub(super) fn spend(steps: usize) -> Result<()> {
    let left = METER.with(|meter| {
        meter.steps_left.set(meter.steps_left.get() - steps.min(1 << 20) as isize);
        meter.steps_left.get()
    });
    if left < 0 { check() } else { Ok(()) }
}

#[cold]
fn check() -> Result<()> {
    METER.with(|meter| meter.steps_left.set(STEPS_PER_CHECK));
    with_budget(Budget::check)?;
    fits(0, "the values of the rules")
}

/// Fails unless this many more bytes fit. `what` names all that would then be held.
pub(super) fn fits(bytes: usize, what: &str) -> Result<()> {
    let needed = METER.with(|meter| meter.bytes.get()).saturating_add(bytes);
    with_budget(|budget| {
        let most = if budget.has_own_memory() { budget.memory() } else { MAX_MEMORY.min(budget.memory()) };
        if needed <= most {
            return Ok(());
        }
        let message = format!("{what} outgrow the memory limit of {} MB", most >> 20);
        let error =
            if budget.has_own_memory() { Error::limit(Limit::Memory, message) } else { exceeded(message) };
        Err(error.help("`--memory SIZE` sets the limit"))
    })
}

/// Allows a value of `count` items of type `T` to be built, and counts that work.
#[inline]
pub(super) fn reserve<T>(count: usize) -> Result<()> {
    if count > MAX_ITEMS {
        return Err(value_too_large());
    }
    if count > STEPS_PER_CHECK as usize {
        fits(count * size_of::<T>(), "the values of the rules")?;
    }
    spend(count)
}

/// Records that something which weighed `before` bytes now weighs `after`.
#[inline]
pub(super) fn reweigh(before: usize, after: usize) {
    METER.with(|meter| meter.bytes.set((meter.bytes.get() + after).saturating_sub(before)));
}

/// Runs one level of a recursion whose depth the rules decide.
#[inline]
pub(super) fn reenter<T>(level: impl FnOnce() -> Result<T>) -> Result<T> {
    descend(1, level)
}

/// As [`reenter`], for a level that runs code of the rules, and so takes far more of a stack that cannot grow.
#[inline]
pub(super) fn reenter_rules<T>(level: impl FnOnce() -> Result<T>) -> Result<T> {
    descend(if cfg!(target_family = "wasm") { 8 } else { 1 }, level)
}

#[inline]
fn descend<T>(weight: usize, level: impl FnOnce() -> Result<T>) -> Result<T> {
    let depth = METER.with(|meter| meter.depth.get());
    if depth >= MAX_REENTRY {
        return Err(recursion_too_deep());
    }
    METER.with(|meter| meter.depth.set(depth + weight));
    let result = if stack_is_short() { on_new_stack(level) } else { level() };
    METER.with(|meter| meter.depth.set(depth));
    result
}

#[cold]
fn on_new_stack<T>(level: impl FnOnce() -> Result<T>) -> Result<T> {
    let stack = METER.with(|meter| meter.stack.get());
    if stack >= MAX_STACK {
        return Err(recursion_too_deep());
    }
    METER.with(|meter| meter.stack.set(stack + STACK_STRETCH));
    let result = stacker::grow(STACK_STRETCH, level);
    METER.with(|meter| meter.stack.set(stack));
    result
}
