//! A proof by induction as definitions and obligations. None of the kernel's automata is among them but the
//! law's, so a checker does all the work again.

use itertools::Itertools;

use super::logic::{Formula, Translator};
use crate::game::{Budget, Int, Quantity, Result};
use crate::linear::{Cond, Fact, Substitution, Term, Var};
use crate::prove::Theorem;
use crate::prove::automata::{Automaton, Numeration};
use crate::prove::kernel::{Compiler, Fold, PARTS, Stage, Step, VALUE, placed};
use crate::prove::law::{Form, Law};

/// A longer sequence is stated by its automaton.
const MOST_SPELT: usize = 64;

const FOLLOWS: &str = "The statement follows from the law.";

pub(super) struct Theory {
    pub numeration: Numeration,
    /// What the coordinates are called in the checkers' files.
    names: Vec<String>,
    /// Each calls only those before it.
    pub definitions: Vec<Definition>,
    /// Closed formulas that must be true, each with what it says.
    pub obligations: Vec<(String, Formula)>,
}

pub(super) struct Definition {
    pub name: String,
    pub meaning: String,
    pub parameters: Vec<Var>,
    pub body: Body,
}

pub(super) enum Body {
    Formula(Formula),
    /// Its tracks are the parameters.
    Automaton(Automaton),
}

/// What is said of the positions of a slice.
pub(super) enum Statement<'a> {
    Law(&'a Law),
    Claim(&'a Cond),
}

struct Writer<'a> {
    theorem: &'a Theorem,
    logic: Translator<'a>,
    theory: Theory,
    /// The most parts that a move leaves.
    parts: usize,
    /// The definitions that together are the moves which leave something, each with its number of parts.
    steps: Vec<(String, usize)>,
}

impl Theory {
    pub(super) fn of(
        theorem: &Theorem,
        slice: &[(usize, Int)],
        statement: &Statement<'_>,
        budget: &Budget,
    ) -> Result<Self> {
        let plain = |name: &String| {
            name.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase()
        };
        let mut names = theorem.law.names.iter().map(plain).collect_vec();
        if !names.iter().all_unique()
            || !names.iter().all(|name| name.starts_with(char::is_alphabetic) && !name.ends_with("sd"))
        {
            names = (0..names.len()).map(|index| format!("x{index}")).collect();
        }
        let theory = Self {
            numeration: theorem.encoding.numeration(),
            names,
            definitions: Vec::new(),
            obligations: Vec::new(),
        };
        let parts = theorem.model.steps.iter().map(|step| step.inside.len()).max().unwrap_or(0).max(1);
        let mut writer =
            Writer { theorem, logic: Translator::new(&theorem.chart), theory, parts, steps: Vec::new() };
        writer.addition();
        writer.rules();
        writer.induction();
        writer.ending();
        theorem.proof.folds().iter().for_each(|fold| writer.repetition(fold));
        writer.statement(slice, statement, budget)?;
        if writer.logic.uses_xor {
            let body = Body::Automaton(Automaton::xor(
                writer.theory.numeration,
                &[VALUE, VALUE + 1, VALUE + 2],
                budget,
            )?);
            let (name, meaning) = ("xor".into(), "The XOR of the three numbers is 0.".into());
            writer
                .theory
                .definitions
                .insert(0, Definition { name, meaning, parameters: (VALUE..VALUE + 3).collect(), body });
        }
        Ok(writer.theory)
    }

    /// A name of lower-case letters, digits and underscores.
    pub(super) fn name(&self, var: Var) -> String {
        let width = self.names.len();
        match var {
            _ if var < width => self.names[var].clone(),
            PARTS..VALUE => format!("{}_{}", self.names[(var - PARTS) % width], 1 + (var - PARTS) / width),
            _ if (VALUE..VALUE + 16).contains(&var) => format!("g_v{}", var - VALUE),
            ..PARTS => format!("k_r{}", var % (1 << 16)),
            _ => format!("t_n{}", var % (1 << 24)),
        }
    }
}

fn call(name: &str, vars: &[&[Var]]) -> Formula {
    Formula::Call(name.to_owned(), vars.concat())
}

fn terms(vars: &[Var]) -> Vec<Term> {
    vars.iter().copied().map(Term::var).collect()
}

impl Writer<'_> {
    /// The variables of a position: 0 is the one that is asked about, and the others are its options' parts.
    fn position(&self, index: usize) -> Vec<Var> {
        let width = self.theorem.model.width;
        let first = index.checked_sub(1).map_or(0, |part| PARTS + part * width);
        (first..first + width).collect()
    }

    fn after(&self, term: &Term, index: usize) -> Term {
        term.substitute(&placed(&terms(&self.position(index))))
    }

    fn has_grundy(&self) -> bool {
        self.theorem.proof.quantity() == Quantity::Grundy
    }

    fn define(&mut self, name: &str, parameters: &[&[Var]], meaning: &str, body: Formula) {
        let (name, meaning, parameters) = (name.to_owned(), meaning.to_owned(), parameters.concat());
        let hidden = body.free().into_iter().filter(|var| !parameters.contains(var)).collect_vec();
        self.theory.definitions.push(Definition {
            name,
            meaning,
            parameters,
            body: Body::Formula(body.for_some(&hidden)),
        });
    }

    /// Obliges the checker to show that some formulas never hold together.
    fn never(&mut self, meaning: &str, formulas: impl IntoIterator<Item = Formula>) {
        let all = Formula::all(formulas);
        let free = all.free().into_iter().collect_vec();
        if !matches!(all, Formula::Const(false)) {
            self.theory.obligations.push((meaning.to_owned(), !all.for_some(&free)));
        }
    }

    /// Addition is what the order of the numerals makes it.
    fn addition(&mut self) {
        let [x, y, z, later, sum] = [(); 5].map(|()| self.logic.fresh());
        let less = |a: Var, b: Var| !Formula::NotNegative(&Term::var(a) - &Term::var(b));
        let adds = |a: Var, b: Var, c: Var| Formula::Zero(&(&Term::var(a) + &Term::var(b)) - &Term::var(c));
        let between = Formula::all([less(x, z), less(z, y)]).for_some(&[z]);
        self.define(
            "follows",
            &[&[x, y]],
            "The second number comes next after the first.",
            Formula::all([less(x, y), !between]),
        );
        let is_same = Formula::Zero(&Term::var(x) - &Term::var(z));
        self.never(
            "Adding 0 changes nothing.",
            [Formula::Zero(Term::var(y)), adds(x, y, z).differs(is_same)],
        );
        let next = Formula::all([adds(x, y, z), call("follows", &[&[z, sum]])]).for_some(&[z]);
        self.never(
            "Adding the next number gives the next sum.",
            [call("follows", &[&[y, later]]), adds(x, later, sum).differs(next)],
        );
    }

    fn rules(&mut self) {
        let (model, x, y) = (&*self.theorem.model, self.position(0), self.position(1));
        let [valid, over, usual] =
            [&model.domain, &model.over, &model.last_mover_wins].map(|it| self.logic.formula(it));
        self.define("valid", &[&x], "The positions that the law is about.", valid);
        self.define(
            "playing",
            &[&x],
            "The positions at which `moves` is asked.",
            Formula::all([call("valid", &[&x]), !over]),
        );
        for (name, wins, meaning) in [("exit_wins", true, "wins"), ("exit_loses", false, "loses")] {
            let exits = self.moves(|step| step.inside.is_empty() && step.wins == wins);
            let body = Formula::all([call("playing", &[&x]), Formula::any(exits)]);
            self.define(
                name,
                &[&x],
                &format!("A move leaves no part, or ends the game below zero, and {meaning}."),
                body,
            );
        }
        let (mut steps, mut any) = (Vec::new(), vec![call("exit_wins", &[&x]), call("exit_loses", &[&x])]);
        for count in 1..=self.parts {
            let (name, parts) =
                (format!("move{count}"), (1..=count).map(|part| self.position(part)).collect_vec());
            let meaning = if count == 1 {
                "A move leads to the second position.".into()
            } else {
                format!("A move leaves these {count} parts.")
            };
            let mut kinds = Vec::new();
            for body in self.moves(|step| step.inside.len() == count) {
                let own = format!("step{}", self.steps.len() + 1);
                self.define(&own, &[&x, &parts.concat()], "One kind of move, if `moves` is asked.", body);
                kinds.push(call(&own, &[&x, &parts.concat()]));
                self.steps.push((own, count));
            }
            let body = Formula::all([call("playing", &[&x]), Formula::any(kinds)]);
            self.define(&name, &[&x, &parts.concat()], &meaning, body);
            for place in 0..count {
                let mut parts = parts.clone();
                parts.swap(0, place);
                steps.push(
                    call(&name, &[&x, &parts.concat()])
                        .for_some(&parts.iter().filter(|it| **it != y).flatten().copied().collect_vec()),
                );
            }
        }
        self.define(
            "open0",
            &[&x, &y],
            "The second position is a part of what some move leaves.",
            Formula::any(steps),
        );
        any.push(call("open0", &[&x, &y]).for_some(&y));
        self.define(
            "ended",
            &[&x],
            "There is no move.",
            Formula::all([call("valid", &[&x]), !Formula::any(any)]),
        );
        self.define(
            "won",
            &[&x],
            "There is no move, and the player to move has won.",
            Formula::all([call("ended", &[&x]), !usual]),
        );
        for (meaning, condition) in model.excluded.iter().unique_by(|it| &it.1) {
            let formula = self.logic.formula(condition);
            self.never(&format!("It is not so that {meaning}."), [formula]);
        }
        self.never("Every move leaves valid positions.", [call("open0", &[&x, &y]), !call("valid", &[&y])]);
    }

    fn moves(&mut self, is_wanted: impl Fn(&Step) -> bool) -> Vec<Formula> {
        let (theorem, mut all) = (self.theorem, Vec::new());
        for step in theorem.model.steps.iter().filter(|step| is_wanted(step)) {
            let (condition, parts) = step.relation();
            let tracks = parts.into_iter().flatten().zip(PARTS..);
            let kept = tracks.map(|(track, own)| Cond::equal(&Term::var(track), &Term::var(own)));
            let counters = step.loops.iter().map(|each| each.1).collect_vec();
            let kinds = self.logic.formula(&Cond::all(kept.chain([condition]))).alternatives();
            all.extend(kinds.into_iter().map(|kind| kind.for_some(&counters)));
        }
        all
    }

    /// That a move leads from one position to another, of which something holds. Each kind of move has a
    /// quantifier of its own: under one for all, a checker's automata can be a thousand times as large.
    fn leads(&self, from: &[Var], to: &[Var], holds: &Formula) -> Formula {
        let single = self.steps.iter().filter(|step| step.1 == 1);
        let kinds = single.map(|step| Formula::all([holds.clone(), call(&step.0, &[from, to])]).for_some(to));
        Formula::all([call("playing", &[from]), Formula::any(kinds)])
    }

    fn induction(&mut self) {
        let (proof, x, y) = (&self.theorem.proof, self.position(0), self.position(1));
        let meaning = if self.has_grundy() {
            "The law: each position with its Grundy value."
        } else {
            "The law: the losses."
        };
        let parameters = x.iter().copied().chain(self.has_grundy().then_some(VALUE)).collect_vec();
        let (name, body) = ("law".to_owned(), Body::Automaton(proof.values().clone()));
        self.theory.definitions.push(Definition {
            name,
            meaning: meaning.into(),
            parameters: parameters.clone(),
            body,
        });
        let inside = [call("valid", &[&x]), self.logic.formula(proof.region())];
        let (loss, implied) = if self.has_grundy() {
            self.options();
            let lower = self.logic.formula(&Cond::less(&Term::var(VALUE + 1), &Term::var(VALUE)));
            let gap = Formula::all([lower, !call("offers", &[&x, &[VALUE + 1]])]).for_some(&[VALUE + 1]);
            let loss = self.logic.call("law", &[terms(&x), vec![Term::default()]].concat());
            (loss, Formula::all([!call("offers", &[&x, &[VALUE]]), !gap]))
        } else {
            let to_loss = self.leads(&x, &y, &call("law", &[&y]));
            let wins = Formula::any([call("won", &[&x]), call("exit_wins", &[&x]), to_loss]);
            self.define("win", &[&x], "By the law, the player to move has won or has a winning move.", wins);
            let escapes = self.leads(&x, &y, &!call("win", &[&y]));
            let escapes = if self.theorem.model.descent.is_some() { Formula::Const(false) } else { escapes };
            (call("law", &[&x]), !Formula::any([call("win", &[&x]), escapes]))
        };
        self.define("loss", &[&x], "The law says that the player to move loses.", loss);
        let draw = match self.theorem.model.descent {
            Some(_) => Formula::Const(false),
            None => Formula::all([call("valid", &[&x]), !call("law", &[&x]), !call("win", &[&x])]),
        };
        self.define("draw", &[&x], "Neither player can force a win.", draw);
        let meaning = "The induction step: the law gives each position the value that follows from those of its options.";
        self.never(meaning, inside.into_iter().chain([call("law", &[&parameters]).differs(implied)]));
    }

    fn options(&mut self) {
        let x = self.position(0);
        let exits = Formula::any([call("exit_wins", &[&x]), call("exit_loses", &[&x])]);
        let mut ways = vec![Formula::all([exits, Formula::Zero(Term::var(VALUE))])];
        for count in 1..=self.parts {
            let parts = (1..=count).flat_map(|part| self.position(part)).collect_vec();
            // The XOR of the values of the parts so far is on `sum`.
            let (mut way, mut sum) = (call(&format!("move{count}"), &[&x, &parts]), VALUE);
            for part in 1..=count {
                let (y, own) = (self.position(part), self.logic.fresh());
                let next = if part == count { VALUE } else { self.logic.fresh() };
                self.logic.uses_xor |= part > 1;
                way = match part {
                    1 => Formula::all([way, call("law", &[&y, &[next]])]).for_some(&y),
                    _ => {
                        let valued = Formula::all([way, call("law", &[&y, &[own]])]).for_some(&y);
                        Formula::all([valued, call("xor", &[&[sum, own, next]])]).for_some(&[sum, own])
                    }
                };
                sum = next;
            }
            ways.push(way);
        }
        self.define(
            "offers",
            &[&x, &[VALUE]],
            "By the law, some move has this Grundy value.",
            Formula::any(ways),
        );
    }

    fn ending(&mut self) {
        let (theorem, [x, y, z]) = (self.theorem, [0, 1, 2].map(|index| self.position(index)));
        let Some(descent) = &theorem.model.descent else {
            let rank = theorem.proof.rank().cloned().unwrap_or_default();
            let (lower, negative) =
                (Cond::less(&self.after(&rank, 2), &rank), Cond::less(&rank, &Term::default()));
            let [lower, negative] = [lower, negative].map(|it| self.logic.formula(&it));
            let reply = Formula::all([call("move1", &[&y, &z]), call("law", &[&z]), lower]).for_some(&z);
            let answered = Formula::any([call("won", &[&y]), call("exit_wins", &[&y]), reply]);
            let meaning = format!(
                "The winner makes progress: each move from a loss has a reply that wins at once, or leaves a loss with a lower {}.",
                rank.python(&theorem.law.names)
            );
            return self.never(
                &meaning,
                [call("law", &[&x]), call("move1", &[&x, &y]), Formula::any([negative, !answered])],
            );
        };
        for (index, stage) in descent.0.iter().enumerate() {
            let name = format!("open{index}");
            let (meaning, kept) = match stage {
                Stage::Lowers(measure) => {
                    let (after, text) = (self.after(measure, 1), measure.python(&theorem.law.names));
                    let wrong = self.logic.formula(&Cond::any([
                        Cond::less(measure, &after),
                        Cond::less(&after, &Term::default()),
                    ]));
                    self.never(
                        &format!("No move of {name} raises {text}, or makes it negative."),
                        [call(&name, &[&x, &y]), wrong],
                    );
                    (
                        format!("The moves of {name} that keep {text}."),
                        self.logic.formula(&Cond::equal(measure, &after)),
                    )
                }
                Stage::Trims => (
                    format!("The moves of {name} that another can follow."),
                    call(&name, &[&y, &z]).for_some(&z),
                ),
            };
            self.define(
                &format!("open{}", index + 1),
                &[&x, &y],
                &meaning,
                Formula::all([call(&name, &[&x, &y]), kept]),
            );
        }
        let last = format!("open{}", descent.0.len());
        self.never(
            &format!("Play ends: endless play would end in moves of {last}, and there is none."),
            [call(&last, &[&x, &y])],
        );
    }

    fn repetition(&mut self, fold: &Fold) {
        let (Fold { field, heap, start, settled, period }, x, y) = (fold, self.position(0), self.position(1));
        let text = |term: &Term| term.python(&self.theorem.law.names);
        let (own, length, from) = (text(heap), text(period), text(settled));
        let disordered =
            self.logic.formula(&Cond::any([Cond::less(period, &1.into()), Cond::less(settled, start)]));
        self.never(
            &format!("The period {length} is positive, and its window is not empty."),
            [call("valid", &[&x]), disordered],
        );
        let changes = [start, settled, period].map(|term| !Cond::equal(term, &self.after(term, 1)));
        let falls = Cond::all([Cond::at_most(settled, heap), Cond::less(&self.after(heap, 1), start)]);
        let strays = Cond::any(changes.into_iter().chain([Cond::less(heap, &self.after(heap, 1)), falls]));
        let strays = self.logic.formula(&strays);
        let meaning = format!(
            "No move changes the period or raises {own}, and none from {from} on leaves the periodic stretch."
        );
        self.never(&meaning, [call("open0", &[&x, &y]), strays]);
        let value = self.has_grundy().then_some(VALUE).into_iter().collect_vec();
        let repeating: [(&str, &Term, &[Var]); 6] = [
            ("valid", start, &[]),
            ("move1", settled, &y),
            ("exit_wins", settled, &[]),
            ("exit_loses", settled, &[]),
            ("won", settled, &[]),
            ("law", start, &value),
        ];
        for (name, low, more) in repeating {
            let vars = [&x[..], more].concat();
            let lowered = |&var: &Var| {
                if var == x[*field] || var == y[*field] { &Term::var(var) - period } else { Term::var(var) }
            };
            let within = if name == "law" { self.theorem.proof.region().clone() } else { Cond::Const(true) };
            let beyond = self.logic.formula(&Cond::all([Cond::at_most(&(low + period), heap), within]));
            let earlier = self.logic.call(name, &vars.iter().map(lowered).collect_vec());
            self.never(
                &format!("Along {own}, `{name}` is as it was one period earlier."),
                [beyond, call(name, &[&vars]).differs(earlier)],
            );
        }
    }

    fn statement(
        &mut self,
        slice: &[(usize, Int)],
        statement: &Statement<'_>,
        budget: &Budget,
    ) -> Result<()> {
        let fields: std::sync::Arc<[Term]> = (0..self.theorem.chart.0.len()).map(Term::var).collect();
        let with = slice.iter().map(|(field, value)| (*field, value.clone().into())).collect_vec();
        let first = self.theorem.proof.folds().iter().map(Fold::first_period);
        let place = self
            .logic
            .formula(&Cond::all(first.chain([Cond::Is(Fact::Valid, fields.clone())])).substitute(&with));
        let wrong = match *statement {
            Statement::Claim(claim) => !self.logic.formula(&claim.substitute(&with)),
            Statement::Law(law) => {
                let at = self.theorem.coordinates(slice);
                let proved = match law.quantity {
                    Quantity::Grundy => self.logic.call("law", &[at, vec![Term::var(VALUE)]].concat()),
                    _ => self.logic.call("loss", &at),
                };
                let Form::Drawn(both) = &law.form else {
                    let stated = self.stated("stated", &law.form, law.quantity, &with, budget)?;
                    let is_drawn = self.logic.call("draw", &self.theorem.coordinates(slice));
                    self.never(FOLLOWS, [place, Formula::any([proved.differs(stated), is_drawn])]);
                    return Ok(());
                };
                let losses = self.stated("stated", &both[0], law.quantity, &with, budget)?;
                let draws = self.stated("stated_draw", &both[1], law.quantity, &with, budget)?;
                let at = self.theorem.coordinates(slice);
                let is_wrong = Formula::all([!proved.clone(), self.logic.call("draw", &at).differs(draws)]);
                Formula::any([proved.differs(losses), is_wrong])
            }
        };
        self.never(FOLLOWS, [place, wrong]);
        Ok(())
    }

    /// What a form says on a slice: as a formula, or else by an automaton with this name.
    fn stated(
        &mut self,
        name: &str,
        form: &Form,
        quantity: Quantity,
        slice: &Substitution,
        budget: &Budget,
    ) -> Result<Formula> {
        if let Some(condition) = spelt(form, quantity, self.theorem.chart.0.len()) {
            return Ok(self.logic.formula(&condition.substitute(slice)));
        }
        let set = form.encode(quantity, &mut Compiler::new(self.theory.numeration, budget))?;
        let (parameters, meaning) = (set.tracks().to_vec(), "The automaton of the statement.".to_owned());
        let at = terms(&parameters).iter().map(|term| term.substitute(slice)).collect_vec();
        self.theory.definitions.push(Definition {
            name: name.into(),
            meaning,
            parameters,
            body: Body::Automaton(set),
        });
        Ok(self.logic.call(name, &at))
    }
}

/// The condition for a loss, or for the Grundy value `VALUE`, if a form is a formula. One with remainders is
/// spelt for their first period.
pub(super) fn spelt(form: &Form, quantity: Quantity, width: usize) -> Option<Cond> {
    let value = if quantity == Quantity::Grundy { Term::var(VALUE) } else { Term::default() };
    match form {
        Form::Loss(condition) => Some(condition.clone()),
        Form::Grundy(term) => Some(Cond::equal(term, &value)),
        Form::Sequence(field, sequence) => {
            let length: usize = sequence.runs.iter().map(|run| run.values.len()).sum();
            (length <= MOST_SPELT).then(|| sequence.gives(&Term::var(*field), &value))
        }
        Form::Cases { fields, cases } => {
            let case = |(values, form): &(Vec<Int>, Form)| {
                let tests = fields
                    .iter()
                    .zip(values)
                    .map(|(&field, it)| Cond::equal(&Term::var(field), &it.clone().into()));
                Some(Cond::all(tests.chain([spelt(form, quantity, width)?])))
            };
            cases.iter().map(case).collect::<Option<Vec<_>>>().map(Cond::any)
        }
        Form::Divided(divisions, form) => {
            let dividends = (width..).zip(divisions.iter().map(|it| it.dividend.clone())).collect_vec();
            Some(spelt(form, quantity, width)?.substitute(&dividends))
        }
        Form::Beatty { .. } | Form::LeastTerm { .. } | Form::Automaton(_) | Form::Drawn(_) => None,
    }
}
