//! The planner as a whole: its routes against plain search, and its choices against a pinned file.

mod laws;
#[cfg(feature = "native")]
mod pinned;
mod theories;
mod toy;
mod wider_laws;

use std::rc::Rc;
use std::sync::Arc;

use super::needs::{Means, Tally, Total, Values};
use super::route::{Route, Trial};
use super::routes::{Convolution, IndependentParts};
use crate::game::{Budget, Engine, Options, Oracle, Position, Quantity, TableQuestion, Value};
use crate::load::Ruleset;

/// The oracle that one route builds.
pub(super) fn oracle(
    route: &dyn Route<Values>,
    game: &Ruleset,
    positions: &[Position],
    wanted: Quantity,
) -> Arc<dyn Oracle> {
    let need = Values::new(positions.to_vec(), wanted, Rc::default());
    match route.run(game, &need, &Trial::new(&Options::default())).unwrap() {
        Ok(Means::Oracle(oracle)) => oracle,
        Ok(Means::Search(_)) => panic!("{} is a search", route.name()),
        Err(why) => panic!("{why}: {:?}", game.source()),
    }
}

/// The value of a position as a sum of its parts, if it is seen to be one.
pub(crate) fn by_parts(game: &Ruleset, position: &Position, wanted: Quantity) -> Option<Value> {
    // A part of rules that were changed at random may have no end.
    let options =
        Options { engine: Engine::Plain, budget: Budget::default().with_checks(200), ..Options::default() };
    let need = Values::new(vec![position.clone()], wanted, Rc::default());
    let Ok(Ok(Means::Oracle(oracle))) = IndependentParts.run(game, &need, &Trial::new(&options)) else {
        return None;
    };
    oracle.value(position, wanted, &options.budget).unwrap()
}

#[test]
fn no_estimate_waits_for_moves_that_are_slow_to_list() {
    let divisors = "def moves(n): return [n - d for d in range(2, n) if n % d == 0]";
    let game = Ruleset::from_source("rules.py", divisors, &crate::load::Setup::default()).unwrap();
    let need = Values::new(vec![(1i64 << 60).into()], Quantity::Outcome, Rc::default());
    let budget = &Budget::default();
    assert!(!need.is_short(&game, budget) && !need.is_narrow(&game, budget));
    assert!(need.table_cost(&game, budget) > 1e30);
}

pub(crate) fn by_convolution(game: &Ruleset, question: &TableQuestion) -> Tally {
    let read =
        |text: &Option<String>| text.as_ref().map(|text| game.scope().expression("--where", text).unwrap());
    let need = Total {
        ranges: question.ranges.clone(),
        filter: read(&question.filter),
        summand: read(&question.sum),
        rows: None,
    };
    Convolution.run(game, &need, &Trial::new(&Options::default())).unwrap().unwrap()
}
