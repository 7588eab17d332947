//! Finds the law of a game and proves it.
//!
//! A [`Guesswork`] guesses from tables that it is handed. Only the `kernel`, which rests on `automata` and on
//! the symbolic reading of the rules, turns a guess into a [`Theorem`]. A table alone proves nothing.

pub(crate) mod automata;
mod certificate;
mod chart;
pub(crate) mod conjecture;
mod cuts;
mod emit;
mod evaluator;
mod far;
mod gloss;
mod guess;
mod kernel;
pub(crate) mod law;
mod oracle;
mod parameters;
mod pattern;
mod proved;
mod restate;
pub(crate) mod rows;
mod search;
mod sieve;
mod solved;
mod subject;
mod table;
mod theorem;

pub(crate) use chart::{Chart, Span};
pub(crate) use conjecture::Conjecture;
pub use emit::Language;
pub(crate) use emit::{Claimed, Judge};
pub(crate) use kernel::Obstacle;
pub(crate) use oracle::LawOracle;
pub(crate) use pattern::Grounds;
pub use pattern::{Pattern, PatternQuestion, Status};
pub(crate) use proved::Proved;
pub(crate) use search::{Effort, Guesswork, Scope, Tabulate, is_spent, share};
pub(crate) use solved::{Solved, needs};
pub(crate) use subject::Subject;
pub(crate) use theorem::Theorem;
