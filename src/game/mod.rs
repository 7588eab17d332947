//! The vocabulary that every other module speaks: games, positions, values, budgets and errors.

mod answer;
mod budget;
mod convention;
mod error;
mod fields;
mod labour;
mod moves;
mod options;
mod oracle;
mod partisan;
mod position;
mod range;
mod refusal;
mod side;
mod stack;
mod table;
mod value;

use std::fmt::Debug;
use std::hash::Hash;

pub use answer::{Answer, BestMove, Certainty};
pub(crate) use budget::Claim;
pub use budget::{Budget, Progress, Remark};
pub use convention::{Convention, Ending};
pub use error::{Error, ErrorKind, Limit, Place, Result, closest};
pub use fields::{Field, FieldKind, Fields};
pub(crate) use labour::Labour;
pub use moves::{Move, Moves};
pub use options::{Engine, Options};
pub(crate) use oracle::Oracle;
pub use partisan::{Measures, Partisan};
pub use position::{Exact, Int, Position};
pub use range::Range;
pub(crate) use refusal::{Attempt, Refusal, or_decline};
pub use side::{Class, Side};
pub(crate) use stack::{STACK_STRETCH, deeper, stack_is_short};
pub(crate) use table::{Domain, Rows};
pub use table::{Table, TableQuestion};
pub use value::{Outcome, Quantity, Value};

/// A game of perfect information, told by its moves. Only [`Game::moves`] is required.
///
/// Every method must be pure: the engines ask about a position once and remember the reply. A method
/// that can run for long should call [`Budget::check`] now and then.
///
/// ```
/// use sprague::{Budget, Game, Moves, Options, Outcome, Result};
///
/// /// Take one stone or two.
/// struct OneOrTwo;
///
/// impl Game for OneOrTwo {
///     type Position = u32;
///
///     fn moves(&self, &heap: &u32, moves: &mut Moves<u32>, _: &Budget) -> Result<()> {
///         moves.extend((1..=2).filter_map(|take| heap.checked_sub(take)));
///         Ok(())
///     }
/// }
///
/// let answer = sprague::solve(&OneOrTwo, &[7], &Options::default())?;
/// assert_eq!(answer.outcome, Some(Outcome::Win));
/// assert_eq!(answer.best_moves.unwrap()[0].to, [6]);
/// # Ok::<(), sprague::Error>(())
/// ```
pub trait Game: Send + Sync {
    /// All that the rest of play depends on.
    type Position: Clone + Ord + Hash + Debug;

    /// Adds the legal moves from a position, and none where play has ended. Repeats do no harm.
    ///
    /// A game with very many moves may stop early once [`Moves::is_full`].
    fn moves(&self, from: &Self::Position, moves: &mut Moves<Self::Position>, budget: &Budget) -> Result<()>;

    /// How the game is won. The default is two players, of whom the last to move wins.
    fn convention(&self) -> Convention {
        Convention::default()
    }

    /// Who has won at a position without moves. Asked only under [`Convention::own_ending`].
    fn ending(&self, _end: &Self::Position, _budget: &Budget) -> Result<Ending> {
        Ok(self.convention().usual_ending())
    }

    /// What each seat gets at a position without moves. Asked only under [`Convention::payoffs`].
    fn payoffs(&self, _end: &Self::Position, _budget: &Budget) -> Result<Vec<Int>> {
        Err(Error::undefined("this game has no payoffs"))
    }

    /// One representative of the positions that are the same by symmetry, or `None` for the position itself.
    fn canonical(&self, _position: &Self::Position, _budget: &Budget) -> Result<Option<Self::Position>> {
        Ok(None)
    }

    /// Whether play may start here. [`Game::moves`] gives no move to a position that is not valid.
    fn is_valid(&self, _position: &Self::Position, _budget: &Budget) -> Result<bool> {
        Ok(true)
    }

    /// Text for a person to read.
    fn show(&self, position: &Self::Position, _budget: &Budget) -> Result<String> {
        Ok(format!("{position:?}"))
    }
}
