//! The question of `sprague pattern`, and its answer.

use std::borrow::Cow;

use serde::Serialize;

use super::conjecture::Layout;
use super::law::{Form, Law};
use super::rows::Machine;
use super::{Claimed, Conjecture, Judge, Proved};
use crate::game::{Exact, Int, Position, Quantity, Range};
use crate::heaps::{Period, Survey};

/// A longer period, with its preperiod, is stated without its values.
const LONGEST_STATED: usize = 1 << 13;

/// Which law is sought. The default asks for the law of the whole game.
///
/// ```
/// let mut question = sprague::PatternQuestion::default();
/// question.claim = Some("loss == (n % 4 == 0)".to_owned());
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PatternQuestion {
    /// None, or one for each field: how much to tabulate at least, unless a proof comes first. A single
    /// value fixes its field, and the law is then about that slice.
    pub ranges: Vec<Range>,
    /// Tabulate no field beyond this, so that the result does not depend on the clock.
    pub up_to: Option<u64>,
    /// A Python expression to prove or refute, as for a table's filter.
    pub claim: Option<String>,
    /// The letters of a str field. Without it, those that the rules and `START` mention, and some others.
    pub alphabet: Option<String>,
    /// The form of a judge's input, as in `"{tests} {count} {position}"`, for [`Pattern::emit`]. The law is then
    /// a function of the parameters that it names, and gives Grundy values if it names several heaps.
    pub input: Option<String>,
    /// What that program prints for a win, a loss and a draw.
    pub words: Option<[String; 3]>,
}

/// How far a law or a claim can be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It holds at every valid position whose fields are natural numbers.
    Proved,
    /// It holds on a table. No more is known.
    Checked,
    /// The claim is false.
    Refuted,
    /// No law was found.
    None,
}

/// What a pattern rests on, from which its status follows. All but a proof come with their method.
pub(crate) enum Grounds {
    Proof(Proved),
    Check(String),
    Counterexample(Position, String),
    None(String),
}

/// The law of a game, or the verdict on a claim. It serialises to the JSON of `sprague pattern`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Pattern {
    /// How far it can be relied on.
    pub status: Status,
    /// The value that it is about.
    pub value: Quantity,
    /// The law in words, or the claim. It may run over several lines.
    pub statement: Option<String>,
    /// The law as a Python expression that `claim` takes, if it is a formula.
    pub formula: Option<String>,
    /// How it was proved, checked or refuted.
    pub method: String,
    /// What stood in the way of a proof.
    pub obstacle: Option<String>,
    /// The one length of list that the law is about. `None` if it is about every length, or there is no list.
    pub length: Option<usize>,
    /// The least period, if the values of one field repeat.
    pub period: Option<u64>,
    /// The least e with G(n + period) = G(n) + saltus for all n >= e.
    #[serde(serialize_with = "Exact::option")]
    pub preperiod: Option<Int>,
    /// What each period adds to a Grundy value.
    #[serde(serialize_with = "Exact::option")]
    pub saltus: Option<Int>,
    /// The greatest value of a field in the table.
    pub checked_to: Option<u64>,
    /// The least position at which the claim fails: by its length, by the sum of its fields, and in table order.
    pub counterexample: Option<Position>,
    /// What else was seen, a sentence each.
    pub notes: Vec<String>,
    /// Whether `method` says how far the table goes.
    #[serde(skip)]
    pub(crate) is_reach_in_method: bool,
    /// Whether the law is that of each item of a list that is a sum.
    #[serde(skip)]
    pub(crate) is_of_items: bool,
    /// The figures of a take-and-break game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) survey: Option<Survey>,
    #[serde(skip)]
    pub(crate) proof: Option<Proved>,
    #[serde(skip)]
    pub(crate) law: Option<Law>,
    /// In place of a law, where none of a kind that can be proved fits.
    #[serde(skip)]
    pub(crate) conjecture: Option<Conjecture>,
    /// In place of a law, for a list or a str of any length.
    #[serde(skip)]
    pub(crate) machine: Option<(Machine, Layout)>,
    #[serde(skip)]
    pub(crate) claimed: Option<Claimed>,
    /// What its program reads and prints.
    #[serde(skip)]
    pub(crate) judge: Option<Judge>,
}

impl Pattern {
    /// An answer without a statement yet.
    pub(crate) fn new(value: Quantity, grounds: Grounds) -> Self {
        let proof = if let Grounds::Proof(proof) = &grounds { Some(proof.clone()) } else { None };
        let (status, method, counterexample) = match grounds {
            Grounds::Proof(proof) => (Status::Proved, proof.method().to_owned(), None),
            Grounds::Check(method) => (Status::Checked, method, None),
            Grounds::Counterexample(position, method) => (Status::Refuted, method, Some(position)),
            Grounds::None(method) => (Status::None, method, None),
        };
        Self {
            status,
            value,
            statement: None,
            formula: None,
            method,
            obstacle: None,
            length: None,
            period: None,
            preperiod: None,
            saltus: None,
            checked_to: None,
            counterexample,
            notes: Vec::new(),
            is_reach_in_method: false,
            is_of_items: false,
            survey: None,
            proof,
            law: None,
            conjecture: None,
            machine: None,
            claimed: None,
            judge: None,
        }
    }

    /// The law, if there is one. That of a long period is spelt out only here, since that takes time.
    pub(crate) fn law(&self) -> Option<Cow<'_, Law>> {
        self.law.as_ref().map(Cow::Borrowed).or_else(|| Law::periodic(self.survey.as_ref()?).map(Cow::Owned))
    }

    /// The answer that states a take-and-break game's period, or else its figures.
    pub(crate) fn of_survey(survey: Survey) -> Self {
        let grounds = match (Proved::by_period(&survey), survey.period) {
            (Some(proof), _) => Grounds::Proof(proof),
            (None, Some(_)) => Grounds::Check(survey.method.to_owned()),
            (None, None) => Grounds::None(survey.method.to_owned()),
        };
        let is_short = survey.period.is_some_and(|found| found.preperiod + found.period <= LONGEST_STATED);
        let pattern = match (is_short.then(|| Law::periodic(&survey)).flatten(), survey.period) {
            (Some(law), _) => Self::of(law, grounds),
            (None, Some(Period { period, preperiod, saltus })) => {
                let (values, heap) = (survey.value.noun(), &survey.field);
                let lift = if saltus > 0 { format!(" and saltus {saltus}") } else { String::new() };
                Self {
                    statement: Some(format!(
                        "The {values}s have period {period}{lift} for {heap} >= {preperiod}."
                    )),
                    period: Some(period as u64),
                    preperiod: Some(preperiod.into()),
                    saltus: (survey.value == Quantity::Grundy).then(|| saltus.into()),
                    ..Self::new(survey.value, grounds)
                }
            }
            (None, None) => Self::new(survey.value, grounds),
        };
        let (obstacle, checked_to) = (survey.obstacle.clone(), Some(survey.checked_to));
        Self { obstacle, checked_to, survey: Some(survey), ..pattern }
    }

    /// The answer that states a guess.
    pub(crate) fn of_conjecture(conjecture: Conjecture) -> Self {
        let plain = Self::new(conjecture.quantity, Grounds::Check(conjecture.tests()));
        Self {
            statement: Some(conjecture.statement()),
            formula: conjecture.formula(),
            checked_to: conjecture.evidence.largest.try_into().ok(),
            is_reach_in_method: true,
            conjecture: Some(conjecture),
            ..plain
        }
    }

    /// The answer that states a law.
    pub(crate) fn of(law: Law, grounds: Grounds) -> Self {
        let tail =
            if let Form::Sequence(_, sequence) = &law.form { Some(sequence.tail().clone()) } else { None };
        let plain = Self::new(law.quantity, grounds);
        Self {
            statement: Some(law.statement()),
            formula: law.formula(),
            notes: law.first_losses().into_iter().chain(law.lines_note()).collect(),
            period: tail.as_ref().map(|tail| tail.values.len() as u64),
            preperiod: tail.as_ref().map(|tail| tail.start.clone()),
            saltus: tail.map(|tail| tail.saltus).filter(|_| law.quantity == Quantity::Grundy),
            law: Some(law),
            ..plain
        }
    }
}
