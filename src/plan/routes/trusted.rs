//! Under `--trust`: values by a pattern that holds on a table, and has no proof.

use std::borrow::Cow;
use std::sync::Arc;

use crate::game::{
    Attempt, Budget, Certainty, Oracle, Position, Quantity, Refusal, Result, Value, or_decline,
};
use crate::load::Ruleset;
use crate::plan::needs::{Law, Means, Values};
use crate::plan::route::{Cost, Route, Trial};
use crate::plan::thresholds::{DENSE_RATE, GUESSING_TIME, MOST_FIELDS, MOST_LAW_SECONDS};
use crate::prove::{Pattern, Scope, Status};

pub(crate) struct TrustedPattern;

impl Route<Values> for TrustedPattern {
    fn name(&self) -> &'static str {
        "a trusted pattern"
    }

    fn offer(&self, ruleset: &Ruleset, need: &Values, trial: &Trial) -> Result<Cost, Refusal> {
        if !trial.trust || !need.is_of_last_move() {
            return Err("that takes `--trust`, and outcomes or Grundy values".into());
        }
        if need.largest().values().len() > MOST_FIELDS {
            return Err("a table of so many fields shows nothing".into());
        }
        // A guess is taken only where the exact value is out of reach.
        if need.table_cost(ruleset, &trial.budget) <= DENSE_RATE * MOST_LAW_SECONDS {
            return Err("a table is within reach".into());
        }
        Ok(Cost::Fair)
    }

    fn run(&self, ruleset: &Ruleset, need: &Values, trial: &Trial) -> Attempt<Means> {
        let width = or_decline!(need.positions[0].ints().ok_or("a position is more than ints")).len();
        let scope = Scope { at_least: vec![0..=1; width], ..Scope::whole(ruleset.names(width)) };
        let time = trial.budget.time_left().map_or(GUESSING_TIME, |left| GUESSING_TIME.min(left / 2));
        let found = trial.within(time).best_law(ruleset, &Law { scope, value: Some(need.quantity) });
        trial.budget.check()?;
        let mut pattern = or_decline!(found.map_err(|error| error.message().to_owned()));
        pattern.law = pattern.law().map(Cow::into_owned);
        if pattern.law.is_none() {
            return Ok(Err("no pattern fits".into()));
        }
        // Play may change its nature at a constant, and a table that stops short of it shows nothing of that.
        let constant = ruleset.rules.as_ref().map(|rules| rules.largest_constant()).unwrap_or_default();
        if pattern.status != Status::Proved && constant * 2_u8 > pattern.checked_to.unwrap_or(0).into() {
            return Ok(Err("the table does not go well beyond the constants of the rules".into()));
        }
        Ok(Ok(Means::Oracle(Arc::new(Trusted(pattern)))))
    }
}

struct Trusted(Pattern);

impl Oracle for Trusted {
    fn method(&self) -> String {
        let statement = self
            .0
            .statement
            .as_deref()
            .filter(|statement| statement.len() < 200 && !statement.contains('\n'));
        let said =
            statement.map_or(String::new(), |statement| format!(": {}", statement.trim_end_matches('.')));
        match self.0.status {
            Status::Proved => format!("a law proved by {}", self.0.method),
            _ => format!("a pattern that holds up to {}{said}", self.0.checked_to.unwrap_or(0)),
        }
    }

    fn certainty(&self) -> Certainty {
        if self.0.status == Status::Proved { Certainty::Exact } else { Certainty::Conjectured }
    }

    fn value(&self, at: &Position, quantity: Quantity, _: &Budget) -> Result<Option<Value>> {
        let Pattern { law, value, .. } = &self.0;
        let fields = at.ints().filter(|_| quantity == Quantity::Outcome || quantity == *value);
        Ok(fields.and_then(|fields| law.as_ref()?.answer(&fields, quantity)))
    }
}
