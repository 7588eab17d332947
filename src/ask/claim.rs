//! Judges a user's claim: proves it, refutes it with the least counterexample, or checks it on a table.

use std::sync::Arc;

use itertools::{Either, Itertools};
use web_time::Instant;

use super::pattern::{self, part_of};
use super::stated::{Judged, Stated};
use crate::game::{
    Attempt, Budget, Certainty, Error, ErrorKind, Int, Options, Position, Quantity, Range, Result,
    TableQuestion, or_decline,
};
use crate::linear::{self, Term};
use crate::load::Ruleset;
use crate::plan::needs::{Automata, Formula, Solution};
use crate::plan::{Cost, Guessed, Referee, Solver, Trial};
use crate::prove::conjecture::{self, Brief, Layout, Verdict};
use crate::prove::{Grounds, Pattern, PatternQuestion, Scope, Status, is_spent, needs, share};
use crate::rules::{Expression, RowName};
use crate::solve::Part;

/// About how many positions the first table and the largest have.
const FIRST_ROWS: f64 = 1000.0;
const MOST_ROWS: f64 = 4e6;

/// The memory for the automata of a claim.
const MEMORY: usize = 256 << 20;

const OVERLOOKS_DRAWS: &str = "The claim gives no outcomes, since it says nothing of the game's draws.";

struct Claim<'a> {
    ruleset: &'a Ruleset,
    text: &'a str,
    expression: Expression,
    /// The value that it is about.
    quantity: Quantity,
    scope: Scope,
    trial: &'a Trial,
}

/// Judges a claim about a box of ints, if there is a scope, and about any positions of the formula's layout.
pub(super) fn judge(
    ruleset: &Ruleset,
    stated: &Stated,
    scope: Option<Scope>,
    formula: Option<&Formula>,
    asked: &[Position],
    trial: &Trial,
) -> Result<Pattern> {
    let Stated { text, expression, quantity, .. } = stated;
    let (mut verdict, mut statement) = (None, text.clone());
    if let Some(scope) = scope {
        let length = ruleset.has_list().then_some(scope.names.len());
        let fixed = scope.slice.iter().map(|(field, value)| format!("{} = {value}", scope.names[*field]));
        let domain =
            length.map(|length| format!("lists of length {length}")).into_iter().chain(fixed).join(", ");
        if !domain.is_empty() {
            statement = format!("For {domain}: {text}");
        }
        let claim =
            Claim { ruleset, text, expression: expression.clone(), quantity: *quantity, scope, trial };
        verdict = Some(Pattern { length, ..claim.on_boxes()? });
    }
    if let Some(need) = formula.filter(|_| verdict.as_ref().is_none_or(|it| it.status == Status::Checked)) {
        verdict = match (on_samples(ruleset, stated, need, asked, trial), verdict) {
            (Ok(far), None) => Some(far),
            (Ok(far), Some(_)) if far.status == Status::Refuted => Some(far),
            (Err(error), None) => return Err(error),
            (_, near) => near,
        };
    }
    let mut verdict =
        verdict.ok_or_else(|| Error::input("no claim can be tested on this game's positions"))?;
    if stated.overlooks_draws(&verdict) {
        verdict.notes.push(OVERLOOKS_DRAWS.into());
        return Ok(Pattern { statement: Some(statement), ..verdict });
    }
    let of_fixed_length = || Layout::of(&ruleset.fields, &ruleset.sample('a', &trial.budget)?);
    let layout = formula.map(|need| terms(ruleset, stated, need, asked).1).or_else(of_fixed_length);
    let claimed = layout.and_then(|layout| stated.claimed(ruleset, layout));
    Ok(Pattern { statement: Some(statement), claimed, ..verdict })
}

/// What a claim is tested near, and on which positions.
fn terms(ruleset: &Ruleset, stated: &Stated, need: &Formula, asked: &[Position]) -> (Brief, Layout) {
    let is_lawful = matches!(stated.quantity, Quantity::Grundy | Quantity::Score);
    let mut brief = Brief::new(&ruleset.scope(), if is_lawful { stated.quantity } else { Quantity::Outcome });
    stated.expression.function().all_exprs(&mut |expr| brief.read(&expr.kind));
    (brief.most, brief.asked) = (need.up_to.map_or(i128::MAX, i128::from), asked.to_vec());
    // The first layout keeps the fields that have defaults at those, which is where play starts.
    let first = brief.layouts(&need.layout, &need.sample, &[]).into_iter().next();
    (brief, Layout { parameters: Vec::new(), ..first.unwrap_or(need.layout.clone()) })
}

/// Tests a claim on positions of all sizes, and near the constants of the rules and of the claim.
fn on_samples(
    ruleset: &Ruleset,
    stated: &Stated,
    need: &Formula,
    asked: &[Position],
    trial: &Trial,
) -> Result<Pattern> {
    let (brief, layout) = terms(ruleset, stated, need, asked);
    let (mut judged, mut referee) =
        (Judged::new(ruleset, stated, trial)?, Referee::new(ruleset, brief.quantity, trial));
    let method = "a search".to_owned();
    Ok(match conjecture::examine(&mut judged, &layout, &brief, &mut referee, &trial.budget)? {
        Verdict::Stands(evidence) if evidence.searched == 0 => {
            return Err(Error::undefined(
                "no position was found that a search settles, to test the claim on",
            ));
        }
        Verdict::Stands(evidence) => Pattern {
            checked_to: evidence.largest.try_into().ok(),
            is_reach_in_method: true,
            ..Pattern::new(
                stated.quantity,
                Grounds::Check(evidence.words(layout.has_list()) + &layout.scope()),
            )
        },
        Verdict::FailsAt(position) => {
            Pattern::new(stated.quantity, Grounds::Counterexample(position, method))
        }
        Verdict::FailsNear(position) => Pattern {
            notes: vec!["No search reaches that far. The claim fails there or one move on.".to_owned()],
            ..Pattern::new(
                stated.quantity,
                Grounds::Counterexample(position, "the step of an induction".into()),
            )
        },
    })
}

impl Solver {
    /// Judges a claim about the first game, as [`Ruleset::pattern`] does, with these positions in view.
    /// From then on it answers by the claim if that is proved, or if it is checked and the options trust it.
    pub fn assume(&mut self, claim: &str, parts: &[Part]) -> Result<Pattern> {
        let (ruleset, whole) = (self.rulesets()[0].with_helpers(claim, self.budget())?, self.trial().clone());
        let (mut stated, trial) = (Stated::read(&ruleset, claim)?, part_of(&whole.with_deadline(), 0.6));
        let asked =
            parts.iter().filter(|part| part.game == 0).map(|part| part.position.clone()).collect_vec();
        let mut question = PatternQuestion::default();
        let mut formula = pattern::formula(&ruleset, &question, None, &trial.budget)?;
        if let (Some(need), Some(first)) = (&mut formula, asked.first())
            && let Some(layout) = Layout::of(&ruleset.fields, first)
        {
            (need.layout, need.sample) = (layout, first.clone());
            need.layout.add_letters(asked.iter().flat_map(Position::values).filter_map(Position::as_str));
        } else if let Some(first) = asked.first().filter(|_| ruleset.has_list()) {
            question.ranges = vec![Range::from(0..=1); first.values().len()];
        }
        let is_any_length = formula.as_ref().is_some_and(|need| need.layout.has_list());
        let scope = (!is_any_length).then(|| pattern::scope(&ruleset, &question)).transpose()?;
        let verdict = judge(&ruleset, &stated, scope, formula.as_ref(), &asked, &trial)?;
        if stated.overlooks_draws(&verdict) {
            whole.budget.note(OVERLOOKS_DRAWS);
            return Ok(verdict);
        }
        let is_natural =
            |at: &Position| at.ints().is_none_or(|ints| ints.iter().all(|int| *int >= Int::ZERO));
        let has_length = |at: &Position| verdict.length.is_none_or(|length| at.values().len() == length);
        let is_exact = verdict.status == Status::Proved
            && asked.iter().all(|at| is_natural(at) && has_length(at))
            && (stated.knows_draws() || !ruleset.game.convention().own_ending);
        if is_exact || (verdict.status != Status::Refuted && whole.trust) {
            stated.certainty = if is_exact { Certainty::Exact } else { Certainty::Conjectured };
            let need = formula.filter(|_| is_any_length);
            stated.layout = need.map(|need| terms(&ruleset, &stated, &need, &asked).1);
            self.adopt(0, Arc::new(Guessed { law: stated, game: ruleset.game.clone() }));
        } else if verdict.status != Status::Refuted {
            whole.budget.note("the claim is checked but not proved, so only `--trust` would use it");
        }
        Ok(verdict)
    }
}

impl Claim<'_> {
    /// A small table first, then a proof, and then tables for as long as they are cheap.
    fn on_boxes(&self) -> Result<Pattern> {
        let free = self.scope.names.len() - self.scope.slice.len();
        let side_for = |rows: f64| rows.powf(1.0 / free as f64) as i64;
        let mut tops = self.tops(side_for(FIRST_ROWS), false);
        if let Some(found) = self.least_failure(&tops, self.trial)? {
            return self.refuted_in(found, &tops);
        }
        let obstacle = match self.by_proof() {
            Ok(Ok(pattern)) => return Ok(Pattern { checked_to: reach(&tops), ..pattern }),
            Ok(Err(refusal)) => refusal.reason,
            Err(error) if is_spent(&error) => "the automata of the claim outgrew the budget".to_owned(),
            Err(error) if error.kind() == ErrorKind::Undefined => error.message().to_owned(),
            Err(error) => return Err(error),
        };
        for round in 0.. {
            let rows = FIRST_ROWS * 4f64.powi(round);
            let (started, next) = (Instant::now(), self.tops(side_for(rows), true));
            match (next != tops).then(|| self.least_failure(&next, self.trial)) {
                Some(Ok(Some(found))) => return self.refuted_in(found, &next),
                Some(Err(error)) if is_spent(&error) => break,
                Some(Err(error)) => return Err(error),
                Some(Ok(None)) | None => tops = next,
            }
            let is_done = match self.scope.up_to {
                Some(most) => side_for(rows).unsigned_abs() >= most,
                None => {
                    rows > MOST_ROWS
                        || self.trial.budget.time_left().is_some_and(|left| started.elapsed() * 40 > left)
                }
            };
            if is_done {
                break;
            }
        }
        self.require_positions(&tops)?;
        let checked =
            Pattern::new(self.quantity, Grounds::Check(format!("a table up to {}", self.corner(&tops))));
        Ok(Pattern {
            obstacle: Some(obstacle),
            checked_to: reach(&tops),
            is_reach_in_method: true,
            ..checked
        })
    }

    /// A claim about no position is not checked by any table.
    fn require_positions(&self, tops: &[i64]) -> Result<()> {
        let values = |(field, &top): (usize, &i64)| match self.fixed(field) {
            Some(value) => Either::Left(std::iter::once(value.clone())),
            None => Either::Right((0..=top).rev().map(Int::from)),
        };
        for fields in tops.iter().enumerate().map(values).multi_cartesian_product() {
            let position = self.ruleset.fields.gather(fields.into_iter().map(Position::from).collect())?;
            // The tables have asked this of the same positions, and the time may be spent.
            if self.ruleset.game.is_valid(&position, &Budget::default()).unwrap_or(true) {
                return Ok(());
            }
        }
        Err(Error::input(format!(
            "no position up to {} is valid, so there is nothing to test",
            self.corner(tops)
        )))
    }

    /// The greatest value of each free field in a table with this side, or with the user's ranges.
    fn tops(&self, side: i64, with_ranges: bool) -> Vec<i64> {
        let most = self.scope.up_to.and_then(|most| i64::try_from(most).ok()).unwrap_or(i64::MAX);
        let top = |(field, axis): (usize, &std::ops::RangeInclusive<i64>)| match self.fixed(field) {
            Some(_) => 0,
            None => side.max(if with_ranges { *axis.end() } else { 0 }).min(most),
        };
        self.scope.at_least.iter().enumerate().map(top).collect()
    }

    fn fixed(&self, field: usize) -> Option<&Int> {
        self.scope.slice.iter().find(|fixed| fixed.0 == field).map(|fixed| &fixed.1)
    }

    fn corner(&self, tops: &[i64]) -> String {
        let free = tops.iter().enumerate().filter(|(field, _)| self.fixed(*field).is_none());
        free.map(|(field, top)| format!("{} = {top}", self.scope.names[field])).join(", ")
    }

    /// The least position of a box at which the claim fails. Rules that raise an error below the user's
    /// ranges are asked only within them.
    fn least_failure(&self, tops: &[i64], trial: &Trial) -> Result<Option<Vec<Int>>> {
        let failures = |from_zero: bool| {
            let range = |(field, &top): (usize, &i64)| match self.fixed(field) {
                Some(value) => Range::One(value.clone().into()),
                None => {
                    (if from_zero { 0 } else { top.min(*self.scope.at_least[field].start()) }..=top).into()
                }
            };
            let mut question = TableQuestion::new(tops.iter().enumerate().map(range));
            question.filter = Some(format!("not ({}\n)", self.text));
            self.ruleset.table(&question, &Options { value: Some(self.quantity), ..trial.options() })
        };
        let starts_higher = self.scope.at_least.iter().any(|axis| *axis.start() > 0);
        let table = match failures(true) {
            Err(error) if starts_higher && !error.is_limit() => failures(false)?,
            table => table?,
        };
        Ok(table
            .rows()
            .filter_map(|row| Position::tuple(row.0).ints())
            .min_by_key(|position| position.iter().sum::<Int>()))
    }

    /// A position with a smaller sum may lie outside the box in which a counterexample was found.
    fn refuted_in(&self, found: Vec<Int>, tops: &[i64]) -> Result<Pattern> {
        let free = (0..tops.len()).filter(|&field| self.fixed(field).is_none()).collect_vec();
        let sum = i64::try_from(free.iter().map(|&field| &found[field]).sum::<Int>()).unwrap_or(i64::MAX);
        let all = self.tops(sum, false);
        let brief = self.trial.share(share(&self.trial.budget, usize::MAX));
        let least = match free.iter().all(|&field| tops[field] >= all[field]) {
            true => Ok(None),
            false => self.least_failure(&all, &brief),
        };
        let note = least.is_err().then(|| format!("It is the least up to {}.", self.corner(tops)));
        let pattern = self.refuted(least.ok().flatten().unwrap_or(found), "a table")?;
        Ok(Pattern { notes: note.into_iter().collect(), checked_to: reach(tops), ..pattern })
    }

    fn refuted(&self, position: Vec<Int>, method: impl Into<String>) -> Result<Pattern> {
        let position = self.ruleset.fields.gather(position.into_iter().map(Position::from).collect())?;
        Ok(Pattern::new(self.quantity, Grounds::Counterexample(position, method.into())))
    }

    /// Proves the game's own law, and holds the claim against its automaton.
    fn by_proof(&self) -> Attempt<Pattern> {
        let claim = linear::condition(&self.ruleset.scope(), &self.expression, self.scope.names.len());
        let claim = or_decline!(claim.map_err(|why| why.causing("the claim is not linear")));
        let need = Automata {
            scope: self.scope.clone(),
            quantity: needs(&claim.value, &Term::default()),
            with_ends: self.expression.names().contains(&RowName::Ended),
            tops: None,
            claim: Some(claim.value.clone()),
        };
        let trial = self.trial.share(share(&self.trial.budget, usize::MAX));
        let Solution { solved, proof } = or_decline!(trial.find(self.ruleset, &need, Cost::Open)?);
        let failure = solved.counterexample(&claim, &self.scope.slice, &share(&self.trial.budget, MEMORY))?;
        Ok(Ok(match or_decline!(failure) {
            None => Pattern::new(self.quantity, Grounds::Proof(proof)),
            Some(position) => self.refuted(position, proof.method())?,
        }))
    }
}

fn reach(tops: &[i64]) -> Option<u64> {
    tops.iter().max().map(|top| top.unsigned_abs())
}
