//! What another program needs to check a proof again, with a text that says what is left on trust.

mod logic;
mod mona;
mod theory;
mod walnut;

use itertools::Itertools;
use serde_json::json;

use self::theory::{Statement, Theory};
use super::automata::{Automaton, Numeration};
use super::proved::Source;
use super::{Pattern, Theorem};
use crate::game::{Budget, Error, Int, Result};
use crate::heaps::{Play, Survey};
use crate::linear::{Term, Test};

/// A path within the certificate's folder, and the text there.
type File = (String, String);

/// The version of the format of `period.json`.
const FORMAT: u32 = 1;

const GUIDE: &str = "certificate.txt";

impl Pattern {
    /// The files with which another program can check a proved law or claim, each as a relative path and its
    /// text. The first, `certificate.txt`, says how to run the check and what it takes on trust.
    pub fn certificate(&self) -> Result<Vec<(String, String)>> {
        let Some(proof) = &self.proof else {
            return Err(Error::undefined("only what is proved has a certificate"));
        };
        let heading =
            format!("{}\n\nProved by {}.\n", self.statement.as_deref().unwrap_or_default(), self.method);
        let (guide, mut files) = match (proof.source.as_deref(), &self.law) {
            (Some(Source::Period(survey)), _) => period(survey)?,
            (Some(Source::Induction { theorem, slice, claim: Some(claim) }), _) => {
                induction(theorem, slice, &Statement::Claim(claim))?
            }
            (Some(Source::Induction { theorem, slice, .. }), Some(law)) => {
                induction(theorem, slice, &Statement::Law(law))?
            }
            _ => return Err(Error::undefined(format!("a proof by {} has no certificate", self.method))),
        };
        files.insert(0, (GUIDE.to_owned(), format!("{heading}\n{guide}")));
        Ok(files)
    }
}

/// X + Y = Z.
fn adder(numeration: Numeration, budget: &Budget) -> Result<Automaton> {
    let terms = [(0, 1.into()), (1, 1.into()), (2, (-1).into())];
    Automaton::linear(numeration, &terms, &Int::ZERO, Test::Zero, budget)
}

fn listed(items: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    items.into_iter().map(|item| format!("  - {item}\n")).join("")
}

fn induction(
    theorem: &Theorem,
    slice: &[(usize, Int)],
    statement: &Statement<'_>,
) -> Result<(String, Vec<File>)> {
    let budget = &Budget::default();
    let theory = Theory::of(theorem, slice, statement, budget)?;
    let mut files = vec![("certificate.mona".to_owned(), mona::text(&theory, budget)?)];
    files.extend(walnut::files(&theory, budget)?);
    let is_spelt = theory.definitions.iter().all(|it| !it.name.starts_with("stated"));
    let trusted = [
        Some("That the rules above, and the conditions for an error among the obligations, are those of the game."),
        Some("The principle of induction over play, and the checker."),
        theorem.is_abridged.then_some("That pairs of equal parts of a move, which are left out, cancel."),
        (!theorem.proof.folds().is_empty()).then_some(
            "That values repeat for ever once they do on a window that holds all options, if the moves repeat. \
             The statement is checked up to the end of the first period, where a remainder is its dividend.",
        ),
        (!is_spelt).then_some("That the words of the statement describe the automaton `stated`."),
    ];
    let guide = format!(
        "THE RULES, AS THEY WERE READ\n\n{}\nTHE CHECK\n\n\
         With MONA, `mona -q certificate.mona` must print \"Formula is valid\".\n\
         With Walnut, copy what is in walnut/ into Walnut's folder and type `load sprague.txt;`. It must print TRUE {} times.\n\n\
         Both files define:\n{}\nEither checker then has shown, for all natural numbers:\n{}\nWHAT IS LEFT ON TRUST\n\n{}",
        rules(theorem),
        theory.obligations.len(),
        listed(theory.definitions.iter().map(|it| format!("{}: {}", it.name, it.meaning))),
        listed((1..).zip(&theory.obligations).map(|(number, it)| format!("check{number}: {}", it.0))),
        listed(trusted.into_iter().flatten()),
    );
    Ok((guide, files))
}

/// The moves in Python's notation, for a person to hold against the rules.
fn rules(theorem: &Theorem) -> String {
    let (model, mut names) = (&*theorem.model, theorem.law.names.clone());
    let (position, width) = (format!("({})", names.join(", ")), model.width);
    let mut lines = vec![
        format!(
            "A position is {position}, of natural numbers. Each of k1, k2, ... runs through the natural numbers too."
        ),
        format!("It is valid if: {}", model.domain.python(&names)),
        format!("It is over if: {}", model.over.python(&names)),
        format!("At an end, the last mover wins if: {}", model.last_mover_wins.python(&names)),
        "From a valid position that is not over, the moves are:".to_owned(),
    ];
    let counters = model.steps.iter().map(|step| step.loops.len()).max().unwrap_or(0);
    names.extend((1..=counters).map(|number| format!("k{number}")));
    for step in &model.steps {
        let with = step.loops.iter().zip(width..).map(|(each, var)| (each.1, Term::var(var))).collect_vec();
        let part = |part: &Vec<Term>| {
            format!("({})", part.iter().map(|term| term.substitute(&with).python(&names)).join(", "))
        };
        let parts = if step.parts.is_empty() {
            "nothing".to_owned()
        } else {
            step.parts.iter().map(part).join(" + ")
        };
        lines.push(format!("  to {parts} if {}", step.guard.substitute(&with).python(&names)));
    }
    lines.join("\n") + "\n"
}

fn period(survey: &Survey) -> Result<(String, Vec<File>)> {
    let (game, play, found) = &survey.window;
    let known = found.and_then(|found| Some((found, survey.cycle.get(..found.preperiod + found.period)?)));
    let (found, values) =
        known.ok_or_else(|| Error::undefined("the period is too long for its values to be kept"))?;
    let data = json!({
        "format": FORMAT,
        "play": match play {
            Play::Grundy => "grundy",
            Play::Outcomes { misere: false } => "normal",
            Play::Outcomes { misere: true } => "misere",
        },
        "first": game.first,
        "takes": game.takes.iter().map(|it| json!({"low": it.low, "high": it.high, "least": it.least})).collect_vec(),
        "splits": game.splits.iter().map(|it| json!({"take": it.take, "least": it.least})).collect_vec(),
        "triples": game.triples,
        "extras": game.extras.iter().map(|(heap, parts)| json!({"heap": heap, "parts": parts})).collect_vec(),
        "preperiod": found.preperiod,
        "period": found.period,
        "saltus": found.saltus,
        "values": values,
    });
    let takes = game.takes.iter().map(|take| {
        let amount = match take.high {
            Some(high) if high == take.low => high.to_string(),
            Some(high) => format!("{} to {high}", take.low),
            None => format!("{} or more", take.low),
        };
        format!("take {amount}, and leave one heap of at least {}", take.least)
    });
    let splits = game
        .splits
        .iter()
        .map(|it| format!("take {}, and leave two heaps of at least {}", it.take, it.least));
    let triples = game.triples.iter().map(|take| format!("take {take}, and leave three heaps of at least 1"));
    let extras = game
        .extras
        .iter()
        .map(|(heap, parts)| format!("from a heap of {heap} alone: leave the heaps {parts:?}"));
    let guide = format!(
        "THE RULES, AS THEY WERE READ\n\nFrom a heap of {} or more:\n{}\nTHE CHECK\n\n\
         `python3 check_period.py` must print \"valid\". It reads the moves and the values from period.json, where 0 is a loss,\n\
         and computes the values of the theorem's window again. With splits, that takes about its length squared in steps.\n\n\
         WHAT IS LEFT ON TRUST\n\n{}",
        game.first,
        listed(takes.chain(splits).chain(triples).chain(extras)),
        listed([
            "That the moves above are those of the game.",
            "The periodicity theorem, whose reason stands at the top of the checker.",
            "That the statement can be read off the values in period.json.",
        ]),
    );
    let checker = ("check_period.py".to_owned(), include_str!("check_period.py").to_owned());
    Ok((guide, vec![("period.json".to_owned(), format!("{data}\n")), checker]))
}
