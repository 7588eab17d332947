//! The body of `value` for each form of a law.

use itertools::Itertools;
use num_traits::Zero;

use super::Writer;
use crate::game::{Int, Quantity};
use crate::prove::automata::{Automaton, State};
use crate::prove::law::{Division, Form, Sequence};
use crate::prove::table::DRAW;

impl Writer {
    /// Writes statements that return the value.
    pub(super) fn form(&mut self, form: &Form, quantity: Quantity, names: &[String]) {
        match form {
            Form::Sequence(field, sequence) => self.sequence(sequence, &names[*field]),
            Form::Loss(condition) => {
                let condition = self.condition(condition, names);
                self.give_outcome(&condition);
            }
            Form::Grundy(term) => {
                let value = self.term(term, names);
                self.give(value);
            }
            Form::Cases { fields, cases } => {
                for (values, form) in cases {
                    let tests = fields
                        .iter()
                        .zip(values)
                        .map(|(&field, value)| format!("{} == {value}", names[field]));
                    self.when(&self.all(tests), |code| code.form(form, quantity, names));
                }
                self.comment("No other position is valid.");
                self.give(0);
            }
            Form::Beatty { fields, origin, gap } => {
                let [a, b] = [0, 1].map(|side| match &origin[side] {
                    origin if origin.is_zero() => names[fields[side]].clone(),
                    origin => format!("{} - {origin}", names[fields[side]]),
                });
                self.beatty(&a, &b, i32::from(*gap));
            }
            Form::LeastTerm { heap, limit } => {
                self.least_fibonacci_term();
                self.give_if(&format!("{} == 0", names[*heap]), 0);
                self.give_outcome(&format!("{} < least_term({})", names[*limit], names[*heap]));
            }
            Form::Automaton(automaton) => self.automaton(automaton, quantity, names),
            Form::Drawn(both) => {
                for (name, form) in ["is_not_lost", "is_not_drawn"].into_iter().zip(&**both) {
                    self.function(name, names, |code| code.form(form, quantity, names));
                }
                self.give_if(&format!("is_not_lost({}) == 0", names.join(", ")), 0);
                self.give_if(&format!("is_not_drawn({}) == 0", names.join(", ")), DRAW);
                self.give(1);
            }
            Form::Divided(divisions, form) => {
                let mut names = names.to_vec();
                for Division { dividend, divisor, is_quotient } in divisions {
                    let [dividend, divisor] = [dividend, divisor].map(|term| self.term(term, &names));
                    let (stem, sign) = if *is_quotient { ("quotient", self.over()) } else { ("rest", "%") };
                    let name = format!("{stem}{}", names.len());
                    self.declare(&name, format_args!("({dividend}) {sign} ({divisor})"));
                    names.push(name);
                }
                self.form(form, quantity, &names);
            }
        }
    }

    /// Returns 0 for a loss, which is where the condition holds, and else 1.
    pub(crate) fn give_outcome(&mut self, is_loss: &str) {
        self.give_if(is_loss, 0);
        self.give(1);
    }

    fn sequence(&mut self, sequence: &Sequence, heap: &str) {
        for (run, end) in sequence.stretches() {
            let stem = if end.is_some() { "EARLY" } else { "PERIOD" };
            let table = self.table(stem, run.values.iter().map(|value| value.clone().unwrap_or_default()));
            let place = if run.start.is_zero() {
                heap.to_owned()
            } else {
                format!("({heap} - {})", self.number(&run.start))
            };
            let period = run.values.len();
            let repeats = end.is_none_or(|end| end - &run.start > period.into());
            let mut value =
                self.item(&table, &if repeats { format!("{place} % {period}") } else { place.clone() });
            if !run.saltus.is_zero() {
                value += &format!(" + {place} {} {period} * {}", self.over(), self.number(&run.saltus));
            }
            match end.map(|end| self.number(end)) {
                Some(end) => self.give_if(&format!("{heap} < {end}"), value),
                None => self.give(value),
            }
        }
    }

    fn beatty(&mut self, a: &str, b: &str, gap: i32) {
        let over = self.over();
        self.function("square_root", &["n"], |code| {
            code.comment(
                "Newton's method in integers, which rounds down. A float would be wrong from about 10^8.",
            );
            code.declare("root", "n");
            code.repeat(&code.all(["root > 0", &format!("root > n {over} root")]), |code| {
                code.assign("root", format_args!("(root + n {over} root) {over} 2"));
            });
            code.give("root");
        });
        self.declare("smaller", self.extreme("min", a, b));
        self.declare("apart", format_args!("{} - smaller", self.extreme("max", a, b)));
        if gap > 1 {
            self.give_if(&format!("apart % {gap} != 0"), 1);
            self.assign("apart", format_args!("apart {over} {gap}"));
        }
        let shift = match 2 - gap {
            1 => " + apart".to_owned(),
            0 => String::new(),
            less => format!(" - {} * apart", -less),
        };
        self.give_outcome(&format!(
            "smaller == (square_root({} * apart * apart){shift}) {over} 2",
            gap * gap + 4
        ));
    }

    fn least_fibonacci_term(&mut self) {
        self.function("least_term", &["n"], |code| {
            code.comment("Takes the largest Fibonacci number that fits, until that is all that is left.");
            code.declare("low", 1);
            code.declare("high", 2);
            code.repeat("high <= n", |code| {
                code.assign("high", "high + low");
                code.assign("low", "high - low");
            });
            code.repeat("low != n", |code| {
                code.when("low < n", |code| code.assign("n", "n - low"));
                code.assign("low", "high - low");
                code.assign("high", "high - low");
            });
            code.give("n");
        });
    }

    /// Feeds the fields' digits to the automaton, the most significant first.
    fn automaton(&mut self, automaton: &Automaton, quantity: Quantity, names: &[String]) {
        let (radix, tracks, states) =
            (usize::from(automaton.numeration().radix()), automaton.tracks(), automaton.states());
        let symbols = radix.pow(tracks.len() as u32);
        let mut targets = vec![Int::from(-1); states * symbols];
        for state in 0..states {
            for &(symbol, target) in automaton.edges(state as State) {
                let column = (0..tracks.len())
                    .fold(0, |column, track| column * radix + usize::from(automaton.digit(symbol, track)));
                targets[state * symbols + column] = target.into();
            }
        }
        let next = self.table("NEXT", targets);
        let accepts = self.table(
            "ACCEPTS",
            (0..states).map(|state| u8::from(automaton.is_accepting(state as State)).into()),
        );
        let fields = tracks.iter().filter_map(|&track| names.get(track)).collect_vec();
        self.comment(&format!(
            "An automaton reads the digits side by side, in {}. -1 rejects.",
            automaton.numeration()
        ));
        if quantity != Quantity::Grundy {
            self.declare("state", 0);
            self.for_each_symbol(automaton, &fields, 0, |code| {
                code.assign("state", code.item(&next, &format!("state * {symbols} + symbol")));
                code.give_if("state < 0", 1);
            });
            return self.give_outcome(&format!("{} == 1", self.item(&accepts, "state")));
        }
        self.comment(
            "It reads the value too, so every digit of that is tried. This is the value so far, by state.",
        );
        self.declare_list("reached", states);
        self.assign("reached[0]", 0);
        self.for_each_symbol(automaton, &fields, automaton.lead(), |code| {
            code.declare_list("following", states);
            code.count("state", states, |code| {
                code.count("digit", radix, |code| {
                    code.declare(
                        "target",
                        code.item(&next, &format!("state * {symbols} + symbol * {radix} + digit")),
                    );
                    let so_far = code.item("reached", "state");
                    code.when(&code.all([format!("{so_far} >= 0"), "target >= 0".into()]), |code| {
                        code.assign(
                            &code.item("following", "target"),
                            format_args!("{so_far} + digit * place"),
                        );
                    });
                });
            });
            code.assign("reached", "following");
        });
        self.count("state", states, |code| {
            let value = code.item("reached", "state");
            code.give_if(
                &code.all([format!("{} == 1", code.item(&accepts, "state")), format!("{value} >= 0")]),
                value,
            );
        });
        self.give(0);
    }

    /// Runs `step` for each `place`, from `lead` places above the fields' highest, with their digits in `symbol`.
    fn for_each_symbol(
        &mut self,
        automaton: &Automaton,
        fields: &[&String],
        lead: usize,
        step: impl FnOnce(&mut Self),
    ) {
        let ((p, q), radix, over) =
            (automaton.numeration().recurrence(), automaton.numeration().radix(), self.over());
        let (p, q) = (i16::from(p), i16::from(q));
        let times = |factor: i16, name: &str| {
            if factor == 1 { name.to_owned() } else { format!("{factor} * {name}") }
        };
        let up = |code: &mut Self| {
            if q != 0 {
                code.declare("higher", format_args!("{} + {}", times(p, "above"), times(q, "place")));
                code.assign("place", "above");
                code.assign("above", "higher");
            } else {
                code.assign("place", times(p, "place"));
            }
            code.assign("places", "places + 1");
        };
        self.declare("places", 1);
        self.declare("place", 1);
        if q != 0 {
            self.declare("above", radix);
        }
        let largest = fields.iter().map(|field| field.to_string()).reduce(|a, b| self.extreme("max", &a, &b));
        self.repeat(&format!("place < {}", largest.unwrap_or_else(|| "0".into())), up);
        if lead > 0 {
            self.count("_extra", lead, up);
        }
        self.count("_step", "places", |code| {
            code.declare("symbol", 0);
            for field in fields {
                code.assign("symbol", format_args!("symbol * {radix} + {field} {over} place"));
                code.assign(field, format_args!("{field} % place"));
            }
            step(code);
            if q != 0 {
                code.declare("lower", format_args!("(above - {}) {over} {q}", times(p, "place")));
                code.assign("above", "place");
                code.assign("place", "lower");
            } else {
                code.assign("place", format_args!("place {over} {p}"));
            }
        });
    }
}
