//! Says a law as a person would.

use itertools::Itertools;
use num_traits::{ToPrimitive, Zero};

use super::powers::Powers;
use super::{Division, Form, Law, Numerals, Run, Sequence};
use crate::game::{Budget, Int, Quantity};
use crate::prove::automata::{Automaton, State};
use crate::prove::kernel::VALUE;

/// How many losses come with an automaton.
const FIRST_LOSSES: usize = 16;

/// The most numbers in one list. The rest is counted.
const MOST_LISTED: usize = 400;

/// The most edges of an automaton that is written out.
const MOST_EDGES: usize = 100;

/// What holds where a form is zero, and how to say that this is everywhere or nowhere.
type Verdicts = [&'static str; 3];
const LOSSES: Verdicts = ["the mover loses", "the mover always loses", "the mover always wins"];
const LOSSES_WITH_DRAWS: Verdicts = ["the mover loses", "the mover always loses", "the mover never loses"];
const DRAWS: Verdicts = ["play is drawn", "play is always drawn", "play is never drawn"];

impl Law {
    /// One sentence, or a sentence and a list.
    pub(crate) fn statement(&self) -> String {
        let text = self
            .say(&self.form, LOSSES)
            .replace(" == ", " = ")
            .replace(" ^ ", " XOR ")
            .replace(" % ", " mod ");
        if self.slice.is_empty() {
            let mut letters = text.chars();
            return letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        }
        format!("For {}: {text}", self.assignment(self.slice.iter().map(|(field, value)| (*field, value))))
    }

    /// The law as a claim in Python, if it is a formula.
    pub(crate) fn formula(&self) -> Option<String> {
        match &self.form {
            Form::Loss(condition) => Some(format!("loss == ({})", condition.python(&self.names))),
            Form::Grundy(term) => Some(format!("grundy == ({})", term.python(&self.names))),
            Form::Divided(divisions, form) => self.naming(divisions, form, true).0.formula(),
            Form::Drawn(both) => {
                let [Form::Loss(losses), Form::Loss(draws)] = &**both else { return None };
                let [losses, draws] = [losses, draws].map(|condition| condition.python(&self.names));
                Some(format!("loss == ({losses}) and (loss or draw == ({draws}))"))
            }
            _ => None,
        }
    }

    /// The law with a name for each division, which is its own text or a free letter, and what each stands for.
    fn naming(&self, divisions: &[Division], form: &Form, is_inline: bool) -> (Self, Vec<String>) {
        let (mut names, mut meanings) = (self.names.clone(), Vec::new());
        for Division { dividend, divisor, is_quotient } in divisions {
            let [dividend, divisor] = [dividend, divisor].map(|term| match term.as_var() {
                Some(var) => names[var].clone(),
                None if term.as_constant().is_some() => term.python(&names),
                None => format!("({})", term.python(&names)),
            });
            let text = format!("{dividend} {} {divisor}", if *is_quotient { "//" } else { "%" });
            let letters = if *is_quotient { "qwz" } else { "rmstuv" }.chars().map(String::from);
            let letter = { letters }.find(|letter| !is_inline && !names.contains(letter));
            meanings.push(format!("{} = {text}", letter.as_deref().unwrap_or(&text)));
            names.push(letter.unwrap_or(format!("({text})")));
        }
        (Self { names, form: form.clone(), ..self.clone() }, meanings)
    }

    fn assignment<'a>(&self, values: impl Iterator<Item = (usize, &'a Int)>) -> String {
        values.map(|(field, value)| format!("{} = {value}", self.names[field])).join(", ")
    }

    fn grundy(&self) -> String {
        format!("G({})", self.names.join(", "))
    }

    fn say(&self, form: &Form, verdicts: Verdicts) -> String {
        let name = |field: &usize| &self.names[*field];
        let condition = match form {
            Form::Sequence(field, sequence) if self.quantity == Quantity::Grundy => {
                return self.values(name(field), sequence);
            }
            Form::Grundy(term) => return format!("{} = {}.", self.grundy(), term.python(&self.names)),
            Form::Divided(divisions, form) if matches!(&**form, Form::Grundy(term) if term.as_var() == Some(self.names.len() + divisions.len() - 1)) =>
            {
                let named = self.naming(divisions, form, true).0;
                let text = named.names.last().map_or("", |text| &text[1..text.len() - 1]);
                return format!("{} = {text}.", self.grundy());
            }
            Form::Divided(divisions, form) => {
                let (named, meanings) = self.naming(divisions, form, false);
                let text = named.say(form, verdicts).replace(&named.grundy(), &self.grundy());
                return format!("{}, where {}.", text.trim_end_matches('.'), meanings.join(" and "));
            }
            Form::Cases { fields, cases } => return self.cases(fields, cases, verdicts),
            Form::Drawn(both) => {
                return format!(
                    "{}\nOtherwise, {}",
                    self.say(&both[0], LOSSES_WITH_DRAWS),
                    self.say(&both[1], DRAWS)
                );
            }
            Form::Automaton(automaton) => match self.described(automaton) {
                Some(condition) => condition,
                None => return self.automaton(automaton, verdicts[0]),
            },
            Form::Sequence(field, sequence) => losses(name(field), sequence),
            Form::Loss(condition) => condition.python(&self.names),
            Form::LeastTerm { heap, limit } => {
                let (heap, limit) = (name(heap), name(limit));
                format!(
                    "{heap} == 0, or {limit} is less than the smallest Fibonacci number in the Zeckendorf sum of {heap}"
                )
            }
            Form::Beatty { fields, origin, gap } => {
                let [a, b] = [0, 1].map(|side| plus(name(&fields[side]), &-&origin[side]));
                let (pair, ratio) = match i32::from(*gap) {
                    1 => {
                        ("(floor(k phi), floor(k phi) + k)".to_owned(), "phi is the golden ratio".to_owned())
                    }
                    2 => ("(floor(k r), floor(k r) + 2 k)".to_owned(), "r = sqrt(2)".to_owned()),
                    gap => (
                        format!("(floor(k r), floor(k r) + {gap} k)"),
                        format!("r = ({}) / 2", plus(&format!("sqrt({})", gap * gap + 4), &(2 - gap).into())),
                    ),
                };
                format!("({a}, {b}) or ({b}, {a}) is {pair} for some k >= 0, where {ratio}")
            }
        };
        match &condition[..] {
            "True" => format!("{}.", verdicts[1]),
            "False" => format!("{}.", verdicts[2]),
            _ => format!("{} exactly when {condition}.", verdicts[0]),
        }
    }

    /// The condition for a loss, if a sentence gives that of an automaton.
    fn described(&self, automaton: &Automaton) -> Option<String> {
        if self.quantity != Quantity::Outcome {
            return None;
        }
        let Some(powers) = Powers::of(automaton) else {
            return Some(Numerals::of(automaton)?.words(automaton, &self.names));
        };
        let name = &self.names[automaton.tracks()[0]];
        let others = powers.others.iter().map(|other| format!("{name} == {other}, or ")).join("");
        Some(format!("{others}{name} == {} for some k >= 0", plus(&powers.power(), &powers.offset)))
    }

    /// The automata that its statement can only list.
    pub(crate) fn listed_automata(&self) -> Vec<&Automaton> {
        let automata = self.form.automata().into_iter();
        automata.filter(|it| it.states() > 1 && self.described(it).is_none()).collect()
    }

    pub(crate) fn is_readable(&self) -> bool {
        self.listed_automata().is_empty()
    }

    /// For a law that is a bare automaton: a sentence with its first losses, by their largest field.
    pub(crate) fn first_losses(&self) -> Option<String> {
        let (Form::Automaton(values), false) = (&self.form, self.is_readable()) else { return None };
        let budget = &Budget::default().with_memory(64 << 20);
        let is_zero = Automaton::point(values.numeration(), &[VALUE], &[Int::ZERO], budget).ok()?;
        let losses = values.and(&is_zero, budget).ok()?.exists(&[VALUE], budget).ok()?;
        let lengths = losses.shortest()?..losses.shortest()? + 4 * FIRST_LOSSES;
        let lists = lengths.map_while(|length| losses.first(losses.tracks(), length, 1 << 14, budget).ok());
        let list = { lists }.find_or_last(|list| list.len() >= FIRST_LOSSES)?;
        let first = list.iter().k_smallest_by_key(FIRST_LOSSES, |it| (it.iter().max(), *it));
        let names = tuple(&losses.tracks().iter().map(|&field| &self.names[field]).collect_vec());
        Some(format!("The first losses {names}: {}.", first.map(|it| tuple(it)).join(", ")))
    }

    fn cases(&self, fields: &[usize], cases: &[(Vec<Int>, Form)], verdicts: Verdicts) -> String {
        let mut lines = cases.iter().map(|(values, form)| {
            let text = self.say(form, verdicts).replace('\n', "\n  ");
            format!("  {}: {text}", self.assignment(fields.iter().copied().zip(values)))
        });
        let names = fields.iter().map(|&field| &self.names[field]).join(" and ");
        format!("the law depends on {names}:\n{}", lines.join("\n"))
    }

    fn values(&self, name: &str, sequence: &Sequence) -> String {
        let stretch = |(run, end): (&Run, Option<&Int>)| {
            let (period, grundy) = (run.values.len(), self.grundy());
            let values =
                listed(run.values.iter().map(|value| value.as_ref().map_or("-".into(), Int::to_string)));
            let place = bounds(name, &run.start, end).map_or(String::new(), |place| format!(" for {place}"));
            match &run.values[..] {
                [Some(only)] if run.saltus.is_zero() => format!("{grundy} = {only}{place}"),
                _ if end.is_some_and(|end| end - &run.start <= period.into()) => {
                    format!("{grundy} is {values}{place}")
                }
                [Some(first)] => {
                    let multiple = if run.saltus == 1.into() {
                        name.to_owned()
                    } else {
                        format!("{} * {name}", run.saltus)
                    };
                    format!("{grundy} = {}{place}", plus(&multiple, &(first - &run.start * &run.saltus)))
                }
                _ if run.saltus.is_zero() => format!("{grundy} has period {period}{place}: {values}"),
                _ => format!("{grundy} has period {period} and saltus {}{place}: {values}", run.saltus),
            }
        };
        let is_valid = |stretch: &(&Run, Option<&Int>)| stretch.0.values.iter().any(Option::is_some);
        let stretches = sequence.stretches().filter(is_valid).collect_vec();
        stretches.into_iter().rev().map(|each| stretch(each) + ".").join("\n")
    }

    fn automaton(&self, automaton: &Automaton, verdict: &str) -> String {
        let name = |&track: &usize| self.names.get(track).cloned().unwrap_or_else(|| self.grundy());
        let (tuple, numeration) = (automaton.tracks().iter().map(name).join(", "), automaton.numeration());
        let digits = |symbol| {
            (0..automaton.tracks().len())
                .map(|index| automaton.digit(symbol, index))
                .join(if numeration.radix() > 10 { "," } else { "" })
        };
        let subject = if self.quantity == Quantity::Grundy {
            "the Grundy value is the one for which".to_owned()
        } else {
            format!("{verdict} exactly when")
        };
        let states = 0..automaton.states() as State;
        if states.len() == 1 && automaton.is_accepting(0) {
            let columns = listed(automaton.edges(0).iter().map(|edge| digits(edge.0)).sorted());
            return format!(
                "{subject}, in every place of {numeration}, the digits of ({tuple}) are one of {columns}."
            );
        }
        let head = format!(
            "{subject} an automaton with {} accepts ({tuple}) in {numeration}",
            self::states(automaton)
        );
        if states.clone().map(|state| automaton.edges(state).len()).sum::<usize>() > MOST_EDGES {
            return format!("{head}. `--emit` prints it.");
        }
        let mut lines = states.map(|state| {
            let edges = automaton
                .edges(state)
                .iter()
                .map(|edge| format!("{} -> {}", digits(edge.0), edge.1))
                .sorted()
                .join(", ");
            format!("  {state}{} {edges}", if automaton.is_accepting(state) { "*:" } else { ": " })
                .trim_end()
                .to_owned()
        });
        format!(
            "{head}.\nIt reads the highest digits first, starts in 0, and accepts in a state with a star:\n{}",
            lines.join("\n")
        )
    }
}

/// "1 state", "7 states".
pub(crate) fn states(automaton: &Automaton) -> String {
    format!("{} state{}", automaton.states(), if automaton.states() == 1 { "" } else { "s" })
}

/// A condition in Python for the heaps that lose.
fn losses(name: &str, sequence: &Sequence) -> String {
    let among = |subject: String, values: Vec<Int>| match &values[..] {
        [only] => format!("{subject} == {only}"),
        _ => format!("{subject} in ({})", listed(values.iter().map(Int::to_string))),
    };
    let stretch = |(run, end): (&Run, Option<&Int>)| {
        let period = run.values.len();
        let heaps = run
            .values
            .iter()
            .positions(|value| *value == Some(Int::ZERO))
            .map(|index| &run.start + index)
            .collect_vec();
        let is_whole = run.values.iter().flatten().all(Int::is_zero);
        // Heaps that are not valid need no bound to keep them out.
        let is_first = sequence
            .runs
            .iter()
            .take_while(|it| it.start < run.start)
            .all(|it| it.values.iter().all(Option::is_none));
        let place = bounds(name, if is_first { &Int::ZERO } else { &run.start }, end);
        if heaps.is_empty() {
            None
        } else if end.is_some_and(|end| (end - &run.start).to_usize().is_some_and(|length| length <= period))
        {
            Some(among(name.to_owned(), heaps))
        } else if is_whole {
            Some(place.unwrap_or_else(|| "True".to_owned()))
        } else {
            let remainders = heaps.iter().map(|heap| heap % period).sorted().collect();
            Some(place.into_iter().chain([among(format!("{name} % {period}"), remainders)]).join(" and "))
        }
    };
    let stretches = sequence.stretches().filter_map(stretch).collect_vec();
    if stretches.is_empty() { "False".to_owned() } else { stretches.join(", or ") }
}

fn bounds(name: &str, start: &Int, end: Option<&Int>) -> Option<String> {
    match end {
        None => (!start.is_zero()).then(|| format!("{name} >= {start}")),
        Some(end) if *end == start + 1 => Some(format!("{name} == {start}")),
        Some(end) if start.is_zero() => Some(format!("{name} < {end}")),
        Some(end) => Some(format!("{start} <= {name} < {end}")),
    }
}

/// One item as it is, and more in parentheses.
pub(super) fn tuple(items: &[impl std::fmt::Display]) -> String {
    match items {
        [only] => only.to_string(),
        _ => format!("({})", items.iter().join(", ")),
    }
}

pub(super) fn plus(text: &str, offset: &Int) -> String {
    match offset.sign() {
        num_bigint::Sign::Minus => format!("{text} - {}", offset.magnitude()),
        num_bigint::Sign::NoSign => text.to_owned(),
        num_bigint::Sign::Plus => format!("{text} + {offset}"),
    }
}

fn listed(mut items: impl Iterator<Item = String>) -> String {
    let shown = items.by_ref().take(MOST_LISTED).join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown}, and {more} more"),
    }
}
