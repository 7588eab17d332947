//! Recursion that no input can make overflow the machine stack.

/// The stack that a level may need, and the size of each new stretch.
const RED_ZONE: usize = 256 << 10;
pub(crate) const STACK_STRETCH: usize = 8 << 20;

/// Runs one level of a recursion, on a new stretch of stack if this one is short.
#[inline]
pub(crate) fn deeper<T>(level: impl FnOnce() -> T) -> T {
    if stack_is_short() { stacker::grow(STACK_STRETCH, level) } else { level() }
}

#[inline]
pub(crate) fn stack_is_short() -> bool {
    !cfg!(target_family = "wasm") && stacker::remaining_stack().is_none_or(|left| left < RED_ZONE)
}
