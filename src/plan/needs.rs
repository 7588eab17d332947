//! What a question can need of a game. Each need has its own list of routes.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::thresholds::{SCOUTED_PLIES, SHORT_PLAY, WIDE};
use crate::game::{Budget, Certainty, Int, Moves, Oracle, Position, Quantity, Range};
use crate::linear::Cond;
use crate::load::Ruleset;
use crate::prove::conjecture::Layout;
use crate::prove::{Proved, Scope, Solved};
use crate::rules::Expression;
use crate::solve::{Axis, Reading};

/// One value of some positions, which no oracle knows yet.
pub(crate) struct Values {
    /// There is at least one.
    pub positions: Vec<Position>,
    pub quantity: Quantity,
    /// Whether the answer will take other values too, where they come free.
    pub takes_extras: bool,
    pub outlook: Rc<Outlook>,
    table_cost: OnceCell<f64>,
}

/// What a solver knows of the questions before and after this one.
#[derive(Default)]
pub(crate) struct Outlook {
    /// The largest positions that are still to come, so that one table can serve them all.
    pub expected: Vec<Position>,
    /// An oracle was built for an earlier question, and does not reach this one.
    pub is_rising: Cell<bool>,
    /// Positions with numbers of this many bits are taken to have few enough moves for a search.
    pub narrow_bits: Cell<Option<u64>>,
}

/// The way to some [`Values`].
pub(crate) enum Means {
    Oracle(Arc<dyn Oracle>),
    /// A search that may list this many moves.
    Search(u64),
}

/// The values of every position in a box of ints, as a grid.
pub(crate) struct Cells {
    pub axes: Vec<Axis>,
    pub reading: Reading,
}

/// An oracle that reaches a large heap, for a theory of sums.
pub(crate) struct FarHeap {
    pub heap: Int,
    /// The form, the class or the genus of a heap, or the misère outcome of any sum of such heaps.
    pub quantity: Quantity,
}

impl FarHeap {
    /// The heaps from 0 on. They go a little beyond it, so that a rising series is served in few steps.
    pub(super) fn heaps(&self) -> impl Iterator<Item = Position> {
        let last = self.heap.to_usize().and_then(usize::checked_next_power_of_two).unwrap_or(usize::MAX);
        (0..=last).map(Position::from)
    }
}

/// How many valid positions of a box pass a filter, and the sum of an expression over them.
pub(crate) struct Total {
    pub ranges: Vec<Range>,
    pub filter: Option<Expression>,
    pub summand: Option<Expression>,
    /// How many rows there are, if they are few enough to visit.
    pub rows: Option<u64>,
}

/// A [`Total`], and what it rests on.
pub(crate) struct Tally {
    pub method: String,
    pub count: Int,
    pub sum: Int,
    pub certainty: Certainty,
}

/// The law of a game, as a `Pattern`. One that is not proved is kept while further routes are tried.
pub(crate) struct Law {
    pub scope: Scope,
    /// Without one, the Grundy values if their law is proved, and else the outcomes.
    pub value: Option<Quantity>,
}

/// A law for positions of any shape, such as lists of every length, as a `Pattern`.
pub(crate) struct Formula {
    /// What the fields hold, and a position that shows it.
    pub layout: Layout,
    pub sample: Position,
    /// Without one, the Grundy values if their law is proved, and else the value that decides the game.
    pub value: Option<Quantity>,
    /// The int parameters that it must be a function of.
    pub parameters: Vec<String>,
    /// A law for only the first so many letters of the alphabet is better than none.
    pub few_letters: usize,
    pub up_to: Option<u64>,
}

/// Automata that are proved to give a value at all positions, to count on or to hold a claim against.
pub(crate) struct Automata {
    pub scope: Scope,
    pub quantity: Quantity,
    /// Whether they must also tell where play has ended.
    pub with_ends: bool,
    /// The greatest value of each field that will be asked about, if there is one.
    pub tops: Option<Vec<Int>>,
    /// A claim that may spell out the law.
    pub claim: Option<Cond>,
}

/// [`Automata`], and their proof.
pub(crate) struct Solution {
    pub solved: Solved,
    pub proof: Proved,
}

impl Total {
    pub(super) fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.filter.iter().chain(&self.summand)
    }
}

impl Law {
    /// The value whose law says most.
    pub(super) fn strongest(&self, ruleset: &Ruleset) -> Quantity {
        let has_grundy = ruleset.game.convention().has(Quantity::Grundy);
        self.value.unwrap_or(if has_grundy { Quantity::Grundy } else { Quantity::Outcome })
    }
}

impl Formula {
    pub(crate) fn quantity(&self, ruleset: &Ruleset) -> Quantity {
        self.value.unwrap_or(ruleset.game.convention().main_quantity())
    }
}

impl Cells {
    /// The cells that give a value in this box, unless it is one that no cell holds.
    pub(crate) fn of(ruleset: &Ruleset, axes: Vec<Axis>, wanted: Quantity) -> Option<Self> {
        let splits = ruleset.rules.as_ref().is_some_and(|rules| rules.uses_split());
        let reading = match wanted {
            Quantity::Plies => Reading::Plies,
            Quantity::Grundy => Reading::Grundy,
            // The outcomes of parts do not decide their sum's.
            Quantity::Outcome if splits && ruleset.game.convention().has(Quantity::Grundy) => Reading::Grundy,
            Quantity::Outcome => Reading::Outcome,
            _ => return None,
        };
        Some(Self { axes, reading })
    }
}

impl Values {
    pub(crate) fn new(positions: Vec<Position>, quantity: Quantity, outlook: Rc<Outlook>) -> Self {
        Self { positions, quantity, takes_extras: false, outlook, table_cost: OnceCell::new() }
    }

    /// These positions, and those that are expected.
    pub(super) fn all(&self) -> impl Iterator<Item = &Position> {
        self.positions.iter().chain(&self.outlook.expected)
    }

    /// Whether it is a value that kernels and laws give.
    pub(super) fn is_of_last_move(&self) -> bool {
        matches!(self.quantity, Quantity::Outcome | Quantity::Grundy)
    }

    pub(super) fn largest(&self) -> &Position {
        self.positions.iter().max_by_key(|&at| (at.magnitude(), at)).expect("a need has a position")
    }

    /// The least and the greatest value of each field, if all positions are the same number of ints.
    pub(super) fn bounds(&self) -> Option<Vec<(Int, Int)>> {
        let points: Vec<Vec<Int>> = self.all().map(Position::ints).collect::<Option<_>>()?;
        let width = points.iter().map(Vec::len).all_equal_value().ok()?;
        (0..width)
            .map(|field| points.iter().map(|point| point[field].clone()).minmax().into_option())
            .collect()
    }

    /// The least box that holds all positions, if they are machine ints.
    pub(super) fn hull(&self) -> Option<Vec<Axis>> {
        self.bounds()?.iter().map(|(low, high)| Some(low.to_i64()?..=high.to_i64()?)).collect()
    }

    /// Whether a search can begin at these positions without drowning in the moves of the first.
    pub(super) fn is_narrow(&self, ruleset: &Ruleset, budget: &Budget) -> bool {
        let (largest, known) = (self.largest(), &self.outlook.narrow_bits);
        let bits = Some(largest.magnitude().bits());
        let plies = match largest.values().len() {
            _ if largest.magnitude() <= WIDE.into() => 1,
            length => length.clamp(2, SCOUTED_PLIES),
        };
        let stays_narrow = || {
            let mut at = largest.clone();
            for _ in 0..plies {
                let Some(moves) = Moves::quickly(&*ruleset.game, &at, WIDE, budget) else { return false };
                let Some(last) = moves.all_parts().last() else { break };
                at = last.clone();
            }
            true
        };
        if bits > known.get() && stays_narrow() {
            known.set(bits);
        }
        bits <= known.get()
    }

    /// Whether play soon ends, when each side always makes its first move, its middle one or its last.
    pub(super) fn is_short(&self, ruleset: &Ruleset, budget: &Budget) -> bool {
        (0..=2).all(|half| {
            let mut position = self.largest().clone();
            for _ in 0..SHORT_PLAY {
                let Some(moves) = Moves::quickly(&*ruleset.game, &position, SHORT_PLAY * SHORT_PLAY, budget)
                else {
                    return false;
                };
                let Some(last) = moves.all_parts().len().checked_sub(1) else { return true };
                position = moves.all_parts()[last * half / 2].clone();
            }
            false
        })
    }

    /// About how many moves a dense table would take that reaches these positions.
    pub(super) fn table_cost(&self, ruleset: &Ruleset, budget: &Budget) -> f64 {
        *self.table_cost.get_or_init(|| {
            let largest = self.largest();
            let size = |int: Int| int.to_f64().unwrap_or(f64::INFINITY) + 1.0;
            let sides = largest.values().iter().map(|value| size(value.magnitude())).collect_vec();
            let Some(moves) = Moves::quickly(&*ruleset.game, largest, WIDE, budget) else {
                let moves = sides.iter().fold(WIDE as f64, |most, &side| most.max(side));
                return sides.iter().product::<f64>() * moves;
            };
            // Where every move makes the position larger, it is the rules that say how far play goes.
            let total = |position: &Position| position.values().iter().map(Position::magnitude).sum::<Int>();
            let grows = moves.all_parts().iter().all(|to| total(to) > total(largest));
            let rules = ruleset.rules.as_ref().filter(|_| grows);
            let reach = rules.map_or(0.0, |rules| size(rules.largest_constant()));
            sides.iter().map(|side| side.max(reach)).product::<f64>() * (moves.len() + 1) as f64
        })
    }
}
