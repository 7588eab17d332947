//! Positions that are sums without saying so: each part is valued alone, by a solver of its own.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::Synthesis;
use crate::game::{
    Attempt, Budget, Certainty, Error, ErrorKind, Int, Limit, Move, Moves, Options, Oracle, Position,
    Quantity, Refusal, Result, Value, or_decline,
};
use crate::independence::{Parts, with_equal_parts_cancelled};
use crate::load::Ruleset;
use crate::plan::needs::{Formula, Law, Means, Values};
use crate::plan::route::{Cost, Route, Trial};
use crate::plan::solver::Solver;
use crate::plan::thresholds::{MOST_LISTED_ITEMS, MOST_LISTED_OPTIONS};
use crate::prove::{Pattern, Scope, Status};
use crate::solve::Part;

pub(crate) struct IndependentParts;

/// Many equal parts of a `split` count as two or three.
pub(crate) struct EqualParts;

const NAME: &str = "a sum of independent parts";

/// A fault that the rules of a part run into is for a search of the whole to report, if it is one there.
fn unless_unfit<T>(result: Result<T>) -> Attempt<T> {
    match result {
        Err(error)
            if !error.is_limit()
                || matches!(error.kind(), ErrorKind::Limit(Limit::Runaway | Limit::Size)) =>
        {
            Ok(Err(error.message().into()))
        }
        other => other.map(Ok),
    }
}

/// How positions like `sample` are cut, and the games of their parts.
pub(super) fn take_apart(
    ruleset: &Ruleset,
    sample: &Position,
    budget: &Budget,
) -> Attempt<(Parts, Vec<Ruleset>)> {
    let (rules, found) = (or_decline!(ruleset.program()), or_decline!(ruleset.independence()));
    let parts = or_decline!(unless_unfit(Parts::new(rules, &found, sample, budget))?.flatten());
    let games = parts.sources.iter().map(|source| ruleset.derived(source, budget)).collect();
    let games: Vec<Ruleset> = or_decline!(unless_unfit(games)?);
    for game in games.iter().filter(|_| parts.ends_at_zero()) {
        let mut moves = Moves::at_most(1);
        or_decline!(unless_unfit(game.game.moves(&0.into(), &mut moves, budget))?);
        if !moves.is_empty() {
            return Ok(Err("the rules take 0 for nothing, and yet give it moves".into()));
        }
    }
    Ok(Ok((parts, games)))
}

impl Route<Values> for IndependentParts {
    fn name(&self) -> &'static str {
        NAME
    }

    fn offer(&self, ruleset: &Ruleset, need: &Values, trial: &Trial) -> Result<Cost, Refusal> {
        if !need.is_of_last_move() || trial.checkpoint.is_some() {
            return Err("it gives outcomes and Grundy values, and saves none".into());
        }
        // With its other fields fixed at large values, a game hides the law that it has in all of them.
        let may_guess = trial.trust && Route::<Values>::offer(&Synthesis, ruleset, need, trial).is_ok();
        ruleset
            .independence()
            .map(|found| if may_guess && found.is_single() { Cost::Open } else { Cost::Fair })
    }

    fn run(&self, ruleset: &Ruleset, need: &Values, trial: &Trial) -> Attempt<Means> {
        let (parts, games) = or_decline!(take_apart(ruleset, need.largest(), &trial.budget)?);
        if parts.is_single() && need.all().any(|position| parts.cut(position).is_none()) {
            return Ok(Err("the fields that play leaves alone differ from position to position".into()));
        }
        let opening = match parts.is_single() {
            true => "the game of the one field that moves change".to_owned(),
            false => format!("a sum of independent {}", parts.noun()),
        };
        ByParts::adopt(ruleset, Some(parts), &games, opening, need, trial)
    }
}

impl Route<Formula> for IndependentParts {
    fn name(&self) -> &'static str {
        NAME
    }

    fn offer(&self, ruleset: &Ruleset, need: &Formula, _: &Trial) -> Result<Cost, Refusal> {
        let is_list = ruleset.has_list() && ruleset.independence()?.window == Some(1);
        if !is_list || !need.parameters.is_empty() || !ruleset.game.convention().has(Quantity::Grundy) {
            return Err("it takes a list alone, under normal play, with one value for each parameter".into());
        }
        Ok(Cost::Fair)
    }

    fn run(&self, ruleset: &Ruleset, need: &Formula, trial: &Trial) -> Attempt<Pattern> {
        let (_, games) = or_decline!(take_apart(ruleset, &need.sample, &trial.budget)?);
        let scope = Scope { up_to: need.up_to, ..Scope::whole(games[0].names(1)) };
        let half = trial.within(trial.budget.time_left().map_or(Duration::MAX, |left| left / 2));
        let item = or_decline!(unless_unfit(
            half.best_law(&games[0], &Law { scope, value: Some(Quantity::Grundy) })
        )?);
        let Some(law) = item.statement.as_ref().filter(|_| item.status == Status::Proved) else {
            return Ok(Err("the law of one item is not proved".into()));
        };
        let (list, value) = (
            ruleset.fields.named.iter().chain(&ruleset.fields.rest).map(|it| &it.name).join(""),
            need.value.unwrap_or(Quantity::Grundy),
        );
        let opening = match value {
            Quantity::Grundy => format!("G({list}) is the XOR of G(x) over the items x of {list}."),
            _ => format!("The mover loses exactly when the XOR of G(x) over the items x of {list} is 0."),
        };
        Ok(Ok(Pattern {
            statement: Some(format!("{opening}\n{law}")),
            method: format!(
                "the Sprague-Grundy theorem, as each move changes one item alone, and {}",
                item.method
            ),
            value,
            formula: None,
            is_of_items: true,
            ..item
        }))
    }
}

impl Route<Values> for EqualParts {
    fn name(&self) -> &'static str {
        "equal parts that cancel"
    }

    fn offer(&self, ruleset: &Ruleset, need: &Values, trial: &Trial) -> Result<Cost, Refusal> {
        let convention = ruleset.game.convention();
        let is_normal = convention.has(Quantity::Grundy) && !convention.own_ending && need.is_of_last_move();
        let rules = ruleset
            .rules
            .as_ref()
            .filter(|rules| rules.uses_split() && is_normal && trial.checkpoint.is_none());
        let source = rules.and_then(|rules| with_equal_parts_cancelled(rules));
        source.map(|_| Cost::Fair).ok_or_else(|| "no `split` of a normal game repeats a part".into())
    }

    fn run(&self, ruleset: &Ruleset, need: &Values, trial: &Trial) -> Attempt<Means> {
        let source = with_equal_parts_cancelled(or_decline!(ruleset.program())).expect("it was offered");
        let game = or_decline!(unless_unfit(ruleset.derived(&source, &trial.budget))?);
        ByParts::adopt(ruleset, None, &[game], "equal parts cancel".to_owned(), need, trial)
    }
}

struct ByParts {
    whole: Ruleset,
    /// Without them, a position is its own one part.
    parts: Option<Parts>,
    solver: RefCell<Solver>,
    opening: String,
    methods: RefCell<Vec<String>>,
    certainty: Cell<Certainty>,
}

impl ByParts {
    fn adopt(
        whole: &Ruleset,
        parts: Option<Parts>,
        games: &[Ruleset],
        opening: String,
        need: &Values,
        trial: &Trial,
    ) -> Attempt<Means> {
        let options = Options { value: Some(need.quantity), ..trial.options() };
        let solver =
            or_decline!(unless_unfit(Solver::on_trial(games, &options, trial.share(trial.budget.clone())))?);
        let (methods, certainty) = (RefCell::default(), Certainty::Exact.into());
        let oracle = Self { whole: whole.clone(), parts, solver: solver.into(), opening, methods, certainty };
        let expected = need.all().filter_map(|position| oracle.sum(position)).concat();
        oracle.solver.borrow_mut().expect(&expected);
        let sum = or_decline!(oracle.sum(need.largest()).ok_or("a part is negative"));
        or_decline!(oracle.ask(&sum, |solver| solver.value(&sum, need.quantity))?);
        #[expect(clippy::arc_with_non_send_sync, reason = "an oracle stays with its solver")]
        Ok(Ok(Means::Oracle(Arc::new(oracle))))
    }

    fn sum(&self, position: &Position) -> Option<Vec<Part>> {
        let parts = self
            .parts
            .as_ref()
            .map_or_else(|| Some(vec![(0, position.clone())]), |parts| parts.cut(position))?;
        Some(parts.into_iter().map(|(game, position)| Part { game, position }).collect())
    }

    fn ask<T>(&self, sum: &[Part], question: impl FnOnce(&mut Solver) -> Result<T>) -> Attempt<T> {
        let solver = &mut *self.solver.borrow_mut();
        let reply = unless_unfit(solver.admit(sum).and_then(|()| question(solver)));
        let ((method, certainty), mut methods) = (solver.sources(), self.methods.borrow_mut());
        self.certainty.set(self.certainty.get().max(certainty));
        if !method.is_empty() && !methods.contains(&method) {
            methods.push(method);
        }
        reply
    }
}

impl Oracle for ByParts {
    fn method(&self) -> String {
        [&self.opening].into_iter().chain(self.methods.borrow().first()).join("; ")
    }

    fn certainty(&self) -> Certainty {
        self.certainty.get()
    }

    fn value(&self, at: &Position, quantity: Quantity, _: &Budget) -> Result<Option<Value>> {
        // An outcome's route may be far from any Grundy value, which a question only takes if it comes free.
        let Some(sum) = self.sum(at).filter(|_| matches!(quantity, Quantity::Outcome | Quantity::Grundy))
        else {
            return Ok(None);
        };
        let is_wanted = quantity == Quantity::Outcome || self.solver.borrow().wanted() == Some(quantity);
        let value = self.ask(&sum, |solver| match is_wanted {
            true => solver.value(&sum, quantity).map(Some),
            false => solver.briefly(0, |solver| solver.value(&sum, quantity)),
        });
        Ok(value?.ok().flatten())
    }

    /// Few moves are left to the rules, which know their order.
    fn moves_to(
        &self,
        from: &Position,
        grundy: &Int,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<Move<Position>>>> {
        let Some((parts, sum)) = self.parts.as_ref().zip(self.sum(from)) else { return Ok(None) };
        if sum.len() * most > MOST_LISTED_ITEMS {
            return Err(Error::limit(Limit::Size, "they are too long"));
        }
        if *grundy != Int::ZERO
            || Moves::quickly(&*self.whole.game, from, MOST_LISTED_OPTIONS, budget).is_some()
        {
            return Ok(None);
        }
        let Some(best) = self
            .ask(&sum, |solver| solver.solve(&sum))?
            .ok()
            .and_then(|answer| answer.best_moves.filter(|_| answer.outcome.is_some()))
        else {
            return Ok(None);
        };
        let moves = best.iter().map(|best| parts.after(from, best.part, &best.to).map(Move::to));
        // The list of an answer stops one short of what tells that there are more.
        let is_whole = best.len() < most.min(crate::game::Answer::<()>::MOST_MOVES);
        let moves: Option<Vec<_>> = moves.collect();
        Ok(moves
            .map(|moves| moves.into_iter().unique_by(|found| found.to.clone()).take(most).collect())
            .filter(|_| is_whole || best.len() >= most))
    }
}
