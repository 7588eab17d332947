//! The question of `pattern`: which positions it is about, and whether it seeks a law or judges a claim.

use std::time::Duration;

use itertools::Itertools;
use num_traits::{Signed, ToPrimitive};

use super::claim;
use super::stated::Stated;
use crate::game::{Budget, Error, FieldKind, Int, Options, Position, Quantity, Range, Result};
use crate::input::template::Piece;
use crate::linear;
use crate::load::Ruleset;
use crate::plan::Trial;
use crate::plan::needs::{Formula, Law};
use crate::prove::conjecture::{Brief, Holder, Layout, Slot};
use crate::prove::law::Form;
use crate::prove::{Judge, Pattern, PatternQuestion, Scope, Status};

/// How many heaps a list has where no ranges say.
const USUAL_HEAPS: usize = 3;

/// How long a formula is sought for a law that is proved only as an automaton.
const FORMULA_TIME: Duration = Duration::from_secs(2);

impl Ruleset {
    /// Finds the law of the values, or tests a claim, and tries to prove it for all natural numbers.
    ///
    /// The value is [`Options::value`]. Without it, the law is that of the Grundy values if it is proved,
    /// and else that of the outcomes. Without a time limit it gives up after about 20 seconds. Giving up is
    /// no error: the answer then says how far the work got, and what stood in the way.
    ///
    /// ```
    /// use sprague::{Options, PatternQuestion, Ruleset, Setup, Status};
    ///
    /// let rules = "def moves(a, b): return [(k, b) for k in range(a)] + [(a, k) for k in range(b)]";
    /// let game = Ruleset::from_source("nim.py", rules, &Setup::default())?;
    /// let pattern = game.pattern(&PatternQuestion::default(), &Options::default())?;
    /// assert_eq!(pattern.status, Status::Proved);
    /// assert_eq!(pattern.statement.unwrap(), "G(a, b) = a XOR b.");
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn pattern(&self, question: &PatternQuestion, options: &Options) -> Result<Pattern> {
        if options.depth.is_some() {
            return Err(Error::input("a law is about whole games, so `pattern` takes no `--depth`"));
        }
        let judge = Judge {
            fields: self.fields.clone(),
            template: question
                .input
                .as_ref()
                .map(|text| self.template(text))
                .transpose()?
                .map(|it| it.pieces),
            words: question.words.clone().unwrap_or(["win", "loss", "draw"].map(str::to_owned)),
            prints: None,
            is_of_items: false,
        };
        let is_judged = question.input.is_some() || question.words.is_some();
        let prints = is_judged.then(|| options.value.unwrap_or(self.game.convention().main_quantity()));
        let is_sum =
            judge.reads_sum() && self.sample('a', &options.budget).is_none_or(|it| it.as_int().is_some());
        let value = if is_sum { Some(Quantity::Grundy) } else { prints.or(options.value) };
        let parameters = judge.template.iter().flatten().filter_map(|piece| match piece {
            Piece::Parameter(name, _) => Some(name.clone()),
            _ => None,
        });
        let pattern = self.law(question, parameters.collect(), &Options { value, ..options.clone() })?;
        let prints = prints.or(pattern.is_of_items.then_some(pattern.value));
        // A claim about outcomes has no other value to print.
        let prints = prints.filter(|&it| it == Quantity::Outcome || question.claim.is_none());
        Ok(Pattern { judge: Some(Judge { prints, is_of_items: pattern.is_of_items, ..judge }), ..pattern })
    }

    fn law(&self, question: &PatternQuestion, parameters: Vec<String>, options: &Options) -> Result<Pattern> {
        let (whole, is_for_any) = (&Trial::new(options), !parameters.is_empty());
        let timed =
            |trial: &Trial| if question.up_to.is_some() { trial.clone() } else { trial.with_deadline() };
        let formula =
            formula(self, question, options.value, &whole.budget)?.map(|need| Formula { parameters, ..need });
        let is_any_length = formula.as_ref().is_some_and(|need| need.layout.has_list());
        if let Some(text) = &question.claim {
            let scope = (!is_any_length).then(|| scope(self, question)).transpose()?;
            let game = &self.with_helpers(text, &whole.budget)?;
            return claim::judge(
                game,
                &Stated::read(game, text)?,
                scope,
                formula.as_ref(),
                &[],
                &timed(whole),
            );
        }
        if self.game.convention().sided {
            return super::family::law(self, &scope(self, question)?, options.value, &timed(whole));
        }
        let quantity = options.value.unwrap_or(self.game.convention().main_quantity());
        if !matches!(quantity, Quantity::Outcome | Quantity::Grundy | Quantity::Score) {
            return Err(Error::input(format!(
                "laws are found for outcomes, Grundy values and scores, not for {quantity}"
            ))
            .help("`--claim` tests a guess about any value"));
        }
        self.game.convention().require(quantity)?;
        let by_formula = |trial: &Trial| formula.as_ref().map(|need| trial.best_law(self, need));
        let mut pattern = match scope(self, question) {
            Ok(scope) if quantity != Quantity::Score && !is_for_any => {
                let (length, need) = (scope.names.len(), Law { scope, value: options.value });
                if is_any_length {
                    let any = by_formula(&part_of(&timed(whole), 0.6)).and_then(Result::ok);
                    let notes = any.iter().flat_map(|any| any.notes.clone()).collect_vec();
                    match any.filter(|any| any.status != Status::None) {
                        Some(any) => any,
                        None => of_one_length(timed(whole).best_law(self, &need)?, length, notes),
                    }
                } else {
                    let may_prove =
                        self.system(length).is_ok() || self.heap_game().is_ok() || formula.is_none();
                    let found =
                        part_of(&timed(whole), if may_prove { 1.0 } else { 0.3 }).best_law(self, &need)?;
                    // A bound on the table asks for little work, and linear rules have had their guessers.
                    let goes_on = is_mute(&found) && !(may_prove && question.up_to.is_some());
                    let guess = goes_on.then(|| by_formula(&timed(whole))).flatten().and_then(Result::ok);
                    let mut found = match guess.filter(|guess| guess.status != Status::None) {
                        Some(guess) => Pattern { obstacle: found.obstacle, ..guess },
                        None => found,
                    };
                    if question.up_to.is_none() && found.wants_formula() {
                        let brief = part_of(&timed(whole), 0.5).within(FORMULA_TIME);
                        let guess = by_formula(&brief).and_then(Result::ok).and_then(|it| it.conjecture);
                        let note = guess.and_then(|guess| found.formula_note(&guess, &self.fields));
                        found.notes.splice(0..0, note);
                    }
                    Pattern { length: self.has_list().then_some(length), ..found }
                }
            }
            Ok(_) => by_formula(&timed(whole)).unwrap_or_else(|| Err(no_numbers()))?,
            Err(error) => {
                by_formula(&timed(whole)).filter(|_| question.ranges.is_empty()).unwrap_or(Err(error))?
            }
        };
        pattern.notes.extend(self.code.as_ref().map(|code| format!("The rules: {}", code.describe())));
        Ok(pattern)
    }
}

pub(super) fn part_of(trial: &Trial, share: f64) -> Trial {
    let left = trial.budget.time_left().filter(|_| share < 1.0);
    left.map_or(trial.clone(), |left| trial.within(left.mul_f64(share)))
}

/// Whether it tells a person nothing: there is no law, or only an automaton that is not proved.
fn is_mute(pattern: &Pattern) -> bool {
    let is_automaton = pattern.law.as_ref().is_some_and(|law| matches!(law.form, Form::Automaton(_)));
    pattern.survey.is_none()
        && (pattern.status == Status::None || (pattern.status == Status::Checked && is_automaton))
}

fn of_one_length(mut pattern: Pattern, length: usize, notes: Vec<String>) -> Pattern {
    let warning = format!("No law for every length was found, so this is about lists of {length} items.");
    pattern.statement = Some([warning].into_iter().chain(pattern.statement).join("\n"));
    pattern.notes.push("Give one range an item for another length.".into());
    pattern.notes.extend(notes);
    Pattern { length: Some(length), ..pattern }
}

fn no_numbers() -> Error {
    Error::input("laws are about positions made of ints, lists of ints and strs, and this game's are not")
}

/// The need for a law by synthesis, unless the question is about one length of a list.
pub(super) fn formula(
    ruleset: &Ruleset,
    question: &PatternQuestion,
    value: Option<Quantity>,
    budget: &Budget,
) -> Result<Option<Formula>> {
    let Ok(rules) = ruleset.program() else { return Ok(None) };
    let start = ruleset.start.iter().flat_map(Position::values).filter_map(Position::as_str);
    let words = Brief::new(rules, Quantity::Outcome).words;
    let mut letters =
        start.chain(words.iter().map(String::as_str)).flat_map(str::chars).unique().sorted().collect_vec();
    let mut few_letters = letters.len().max(2);
    let others = if letters.iter().any(char::is_ascii_digit) { '0'..='9' } else { 'a'..='z' };
    letters
        .extend(others.filter(|other| !letters.contains(other)).take(3 - letters.len().min(2)).collect_vec());
    if let Some(given) = &question.alphabet {
        letters = given.chars().unique().collect();
        few_letters = letters.len();
    }
    let first = *letters.first().ok_or_else(|| Error::input("the alphabet has no letters"))?;
    let Some(sample) = ruleset.sample(first, budget) else { return Ok(None) };
    let Some(mut layout) = Layout::of(&ruleset.fields, &sample) else { return Ok(None) };
    if layout.holders().any(|holder| holder == Holder::Text) {
        layout.alphabet = letters;
    } else if question.alphabet.is_some() {
        return Err(Error::input("an alphabet is for a str field, and this game has none")
            .help("annotate the field, as in `def moves(s: str)`"));
    }
    let is_tuple = layout.slots == [Slot::List(Holder::Tuple)];
    if layout.has_list() && (!question.ranges.is_empty() || (is_tuple && ruleset.has_fixed_length(budget))) {
        return Ok(None);
    }
    for (slot, range) in layout.slots.iter_mut().zip(&question.ranges) {
        if let Range::One(value) = range {
            *slot = Slot::Pinned(value.clone());
        }
    }
    let values = ruleset.fields.values(&sample).iter().enumerate().map(|(index, value)| {
        match layout.slots.get(index) {
            Some(Slot::Pinned(pinned)) => pinned.clone(),
            _ => value.clone(),
        }
    });
    let (sample, parameters) = (ruleset.fields.position(values.collect())?, Vec::new());
    Ok(Some(Formula { layout, sample, value, parameters, few_letters, up_to: question.up_to }))
}

pub(super) fn scope(ruleset: &Ruleset, question: &PatternQuestion) -> Result<Scope> {
    let (fields, given) = (&ruleset.fields, question.ranges.len());
    if ruleset.graph.is_some()
        || fields
            .named
            .iter()
            .chain(&fields.rest)
            .any(|it| matches!(it.kind, FieldKind::Str | FieldKind::Set))
    {
        return Err(no_numbers());
    }
    if given > 0 && fields.gather(vec![0.into(); given]).is_err() {
        return Err(Error::input(format!(
            "`pattern` takes one range for each of {fields} or none, but has {given}"
        )));
    }
    let defaults = fields.named.iter().skip(given).filter_map(|field| field.default.clone().map(Range::One));
    let ranges = question.ranges.iter().cloned().chain(defaults.filter(|_| given > 0)).collect_vec();
    let usual = match ruleset.start.as_ref().and_then(Position::items) {
        _ if !ruleset.has_list() => fields.named.len(),
        Some(start) if linear::is_packed(fields) && !start.is_empty() => start.len(),
        _ => USUAL_HEAPS.max(fields.named.len()),
    };
    let mut scope = Scope {
        up_to: question.up_to,
        ..Scope::whole(ruleset.names(if given > 0 { ranges.len() } else { usual }))
    };
    for (field, range) in ranges.iter().enumerate() {
        let natural =
            range.bounds().filter(|bounds| !bounds.1.is_negative() || matches!(range, Range::One(_)));
        let (low, high) = natural.ok_or_else(|| {
            Error::input(format!("laws are about natural numbers, and `{range}` is no range of them"))
        })?;
        let fit = |bound: &Int| bound.max(&Int::ZERO).to_i64().unwrap_or(i64::MAX);
        scope.at_least[field] = fit(low)..=fit(high);
        if let Range::One(_) = range {
            scope.slice.push((field, low.clone()));
        }
    }
    // A field that a judge's input gives does not stay at its default.
    let is_read =
        |name: &String| question.input.as_ref().is_some_and(|text| text.contains(&format!("{{{name}}}")));
    for (field, _) in fields
        .named
        .iter()
        .enumerate()
        .filter(|it| given == 0 && it.1.default.is_some() && is_read(&it.1.name))
    {
        scope.at_least[field] = 0..=1;
    }
    if scope.slice.len() == scope.names.len() {
        return Err(Error::input("every field is fixed, so there is no law to find")
            .help("write a range as LOW..HIGH"));
    }
    Ok(scope)
}
