//! A user's claim as a law: the one value that it allows each position.

use num_traits::ToPrimitive;

use super::row::{Row, quantity_of};
use crate::game::{Budget, Certainty, Error, Int, Oracle, Position, Quantity, Result, Value};
use crate::load::Ruleset;
use crate::plan::{Solver, Trial};
use crate::prove::conjecture::{self, Claim, DRAW, LOSS, Layout, WIN};
use crate::prove::{Claimed, Pattern, Proved};
use crate::rules::ast::{CompareOp, Expr, ExprKind, Node};
use crate::rules::{self, Expression, RowName, Rules};
use crate::solve::Part;

/// The moves that a search may list to judge a claim at one position.
const WORK: u64 = 400_000;

#[derive(Clone)]
pub(super) struct Stated {
    pub text: String,
    pub expression: Expression,
    /// The value that it is about.
    pub quantity: Quantity,
    /// What it compares a Grundy value or a score with.
    pub sides: Vec<Expression>,
    pub certainty: Certainty,
    /// The positions that it was tested on, if not all.
    pub layout: Option<Layout>,
}

/// A row of which one value is supposed, and nothing else is known.
struct Supposed<'a>(Quantity, &'a Int);

impl rules::Row for Supposed<'_> {
    fn get(&mut self, name: RowName) -> Result<Option<Position>> {
        let code = match self.0 {
            Quantity::Grundy => Some(i128::from(*self.1 != Int::ZERO)),
            Quantity::Outcome => self.1.to_i128(),
            _ => None,
        };
        Ok(Some(match (name, code) {
            (RowName::Grundy | RowName::Score, _) if quantity_of(name) == Some(self.0) => {
                self.1.clone().into()
            }
            (RowName::Loss, Some(code)) => (code == LOSS).into(),
            (RowName::Win, Some(code)) => (code == WIN).into(),
            (RowName::Draw, Some(code)) => (code == DRAW).into(),
            _ => return Err(Error::undefined("the claim rests on more than one value")),
        }))
    }

    fn grundy_of(&mut self, _: &Position) -> Result<Int> {
        Err(Error::undefined("the claim rests on another position"))
    }
}

impl Ruleset {
    /// The same game, with the functions that a claim takes from the statements of laws, such as `nim_sum`.
    pub(super) fn with_helpers(&self, claim: &str, budget: &Budget) -> Result<Self> {
        let Some(rules) = &self.rules else { return Ok(self.clone()) };
        let is_taken = |name: &str| rules.program().globals.iter().any(|global| global == name);
        let Some(helpers) = conjecture::library::helpers(claim, is_taken) else { return Ok(self.clone()) };
        let mut game = self.derived(&format!("{}{helpers}", rules.source()), budget)?;
        game.name.clone_from(&self.name);
        Ok(game)
    }
}

impl Stated {
    pub(super) fn read(ruleset: &Ruleset, text: &str) -> Result<Self> {
        let expression = ruleset.scope().expression("--claim", text.trim())?;
        let named = expression.names().iter().copied().filter_map(quantity_of);
        let named = named.chain(expression.calls_g().then_some(Quantity::Grundy));
        let main = ruleset.game.convention().main_quantity();
        let quantity = named.max_by_key(|&quantity| quantity != Quantity::Outcome).unwrap_or(main);
        let mut sides = Vec::new();
        Node::Expr(expression.body()).walk(&mut |node| {
            if let Node::Expr(expr) = node
                && let ExprKind::Compare(left, links) = &expr.kind
                && let [(CompareOp::Eq, right)] = &links[..]
            {
                let pairs = [(&**left, right), (right, &**left)].into_iter();
                let pairs = pairs
                    .filter(|pair| matches!(pair.0.kind, ExprKind::Row(RowName::Grundy | RowName::Score)));
                sides.extend(pairs.map(|pair| expression.with_body(pair.1)));
            }
        });
        Ok(Self {
            text: text.trim().to_owned(),
            expression,
            quantity,
            sides,
            certainty: Certainty::Conjectured,
            layout: None,
        })
    }

    /// The value, with an outcome as its code, if the claim is true with it and with no rival.
    fn allowed(&self, at: &Position, budget: &Budget) -> Option<Int> {
        let holds = |value: &Int| {
            let truth = self.expression.eval(at, &mut Supposed(self.quantity, value), budget);
            truth.ok().map(|truth| truth.is_truthy())
        };
        let mut candidates: Vec<Int> = match self.quantity {
            Quantity::Outcome if self.expression.names().contains(&RowName::Draw) => {
                [LOSS, WIN, DRAW].map(Int::from).into()
            }
            Quantity::Outcome => [LOSS, WIN].map(Int::from).into(),
            _ => {
                let side = |side: &Expression| {
                    side.eval(at, &mut Supposed(Quantity::Plies, &Int::ZERO), budget).ok()
                };
                let values = self.sides.iter().filter_map(|it| Some(side(it)?.as_int()?.into_owned()));
                values.flat_map(|value| [&value + 1, value]).collect()
            }
        };
        candidates.sort();
        candidates.dedup();
        let truths: Vec<bool> = candidates.iter().map(holds).collect::<Option<_>>()?;
        let mut allowed = candidates.into_iter().zip(truths).filter(|it| it.1).map(|it| it.0);
        allowed.next().filter(|_| allowed.next().is_none())
    }

    /// What a program needs to give the claim's value, if it names one.
    pub(super) fn claimed(&self, ruleset: &Ruleset, layout: Layout) -> Option<Claimed> {
        let (rules, names) = (ruleset.scope(), self.expression.names());
        let is_of_outcomes =
            !names.is_empty() && names.iter().all(|it| matches!(it, RowName::Win | RowName::Loss));
        let value = match &self.sides[..] {
            _ if !self.is_equation(&rules, &layout) || self.expression.calls_g() => return None,
            [side] if side.names().is_empty() && names.len() == 1 => side,
            [] if is_of_outcomes => &self.expression,
            _ => return None,
        };
        let span = value.body().span;
        let text = format!("({})", self.text.get(span.start as usize..span.end as usize)?);
        let mut is_main = false;
        let source = rules.source().lines().filter(|line| {
            is_main = line.starts_with("if __name__")
                || (is_main && (line.is_empty() || line.starts_with(char::is_whitespace)));
            !is_main
        });
        let source = source.filter(|line| {
            !["from sprague ", "import sprague", "from __future__ "].iter().any(|it| line.starts_with(it))
        });
        let settings = rules.parameters().filter(|(_, value)| !matches!(value, Position::Set(_)));
        let settings = settings.map(|(name, value)| format!("{name} = {value}"));
        Some(Claimed {
            law: conjecture::read(value, &rules, &layout)
                .map(|law| if is_of_outcomes { law.truth() } else { law }),
            python: if is_of_outcomes { format!("bool{text}") } else { text },
            prelude: source.map(str::to_owned).chain(settings).collect::<Vec<_>>().join("\n"),
            layout,
        })
    }

    /// Whether it is one `==` or `!=` with the value alone on a side, perhaps after some `or`s that each leave
    /// other positions than the start out. No other claim is sure to give each start a value.
    fn is_equation(&self, rules: &Rules, layout: &Layout) -> bool {
        let last = match &self.expression.body().kind {
            ExprKind::Or(operands) => {
                let is_false = |test| {
                    conjecture::read(&self.expression.with_body(test), rules, layout)
                        .is_ok_and(|it| it.constant() == Some(0))
                };
                operands.split_last().filter(|(_, tests)| tests.iter().all(is_false)).map(|(last, _)| last)
            }
            _ => Some(self.expression.body()),
        };
        let Some(ExprKind::Compare(left, links)) = last.map(|last| &last.kind) else { return false };
        let is_value = |side: &Expr| matches!(side.kind, ExprKind::Row(_));
        matches!(&links[..], [(CompareOp::Eq | CompareOp::Ne, right)] if is_value(left) != is_value(right))
    }

    /// Whether it speaks of draws. One that does not gives no value to a position of a game that has them.
    pub(super) fn knows_draws(&self) -> bool {
        self.quantity != Quantity::Outcome || self.expression.names().contains(&RowName::Draw)
    }

    /// Whether the proof of the claim shows draws, which the claim would take for wins or losses.
    pub(super) fn overlooks_draws(&self, verdict: &Pattern) -> bool {
        !self.knows_draws() && verdict.proof.as_ref().is_some_and(Proved::has_draws)
    }
}

impl Oracle for Stated {
    fn method(&self) -> String {
        format!("the claim {}", self.text)
    }

    fn certainty(&self) -> Certainty {
        self.certainty
    }

    fn value(&self, at: &Position, quantity: Quantity, budget: &Budget) -> Result<Option<Value>> {
        let is_tested = self.layout.as_ref().is_none_or(|layout| layout.point(at, &[]).is_some());
        let allowed = is_tested.then(|| self.allowed(at, budget)).flatten();
        budget.check()?;
        Ok(allowed.and_then(|value| conjecture::value_of(value, self.quantity, quantity)))
    }
}

/// A claim with the solver that judges it at small positions.
pub(super) struct Judged<'a> {
    stated: &'a Stated,
    solver: Solver,
    /// Whether a search has met a draw.
    pub saw_draw: bool,
}

impl<'a> Judged<'a> {
    pub(super) fn new(ruleset: &Ruleset, stated: &'a Stated, trial: &Trial) -> Result<Self> {
        let solver = Solver::new(std::slice::from_ref(ruleset), &trial.options())?;
        Ok(Self { stated, solver, saw_draw: false })
    }
}

impl Claim for Judged<'_> {
    fn holds(&mut self, at: &Position) -> Result<Option<bool>> {
        let (parts, quantity) = ([Part { game: 0, position: at.clone() }], self.stated.quantity);
        self.solver.budget().check()?;
        let reply = self.solver.briefly(WORK, |solver| {
            match solver
                .is_valid(&parts[0])
                .and_then(|is| is.then(|| solver.value(&parts, quantity)).transpose())
            {
                Ok(Some(value)) => self.saw_draw |= value.outcome() == Some(crate::game::Outcome::Draw),
                Err(error) if error.is_limit() => return Err(error),
                // Rules seldom say which positions they are meant for, and may well fail at others.
                _ => return Ok(None),
            }
            Ok(Some(Row { solver, part: &parts[0] }.eval(&self.stated.expression)?.is_truthy()))
        });
        Ok(reply?.flatten())
    }

    fn value(&mut self, at: &Position) -> Option<i128> {
        let is_whole = self.stated.knows_draws() || !self.saw_draw;
        self.stated.allowed(at, self.solver.budget()).filter(|_| is_whole)?.to_i128()
    }
}
