//! The fixed limits on a rules file. docs/rules.md states them.

use crate::game::{Error, Limit};

/// The bytes of a rules file.
pub(crate) const MAX_SOURCE: usize = 4 << 20;

/// The bits of one int. One multiplication or division cannot be interrupted, and must stay short.
pub(super) const MAX_BITS: u64 = 1 << 20;

/// The items of one value, or the bytes of one str.
pub(super) const MAX_ITEMS: usize = 16_000_000;

/// The bytes of all the values together, unless the budget has a limit of its own.
pub(super) const MAX_MEMORY: usize = 512 << 20;

/// How many calls may be under way at once.
pub(super) const MAX_CALLS: usize = 1_000_000;

/// How deep the interpreter may re-enter itself, for a generator, a callback or a nested value.
/// A browser's stack is small and cannot grow.
pub(super) const MAX_REENTRY: usize = if cfg!(target_family = "wasm") { 1_200 } else { 200_000 };

pub(super) fn exceeded(message: impl Into<String>) -> Error {
    Error::limit(Limit::Size, message)
}

#[cold]
pub(super) fn int_too_large() -> Error {
    exceeded(format!("an int would be larger than the limit of {MAX_BITS} bits"))
}

#[cold]
pub(super) fn value_too_large() -> Error {
    exceeded(format!("a value would be longer than the limit of {MAX_ITEMS} items"))
}

#[cold]
pub(super) fn recursion_too_deep() -> Error {
    exceeded("the recursion is deeper than the limit").help("check that it has a base case and reaches it")
}
