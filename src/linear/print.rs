//! Writes terms and conditions as Python, the way a person would.

use itertools::Itertools;
use num_traits::{One, Signed, Zero};

use super::{Atom, Cond, Term};
use crate::game::Int;

/// How tightly a piece of text binds, as in Python.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Choice,
    Or,
    And,
    Not,
    Comparison,
    Xor,
    Sum,
    Product,
    Name,
}

type Text = (String, Level);

/// The text, in parentheses if it binds more loosely than `least`.
fn at_least((text, level): Text, least: Level) -> String {
    if level < least { format!("({text})") } else { text }
}

impl Term {
    /// As Python, with these names for the variables `0..`.
    pub(crate) fn python(&self, names: &[String]) -> String {
        Printer { names }.term(self).0
    }
}

impl Cond {
    /// As Python, with these names for the variables `0..`.
    pub(crate) fn python(&self, names: &[String]) -> String {
        Printer { names }.cond(self).0
    }
}

struct Printer<'a> {
    names: &'a [String],
}

impl Printer<'_> {
    fn term(&self, term: &Term) -> Text {
        if let Some(atom) = term.as_atom() {
            return self.atom(atom);
        }
        // In a sum, a condition counts as 1 or 0 by itself.
        let summand = |atom: &Atom| match atom {
            Atom::If(it) if it.1 == 1.into() && it.2 == 0.into() && matches!(it.0, Cond::Zero(_)) => {
                self.cond(&it.0)
            }
            _ => self.atom(atom),
        };
        let multiple = |(atom, factor): &(Atom, Int)| match factor.magnitude() {
            size if size.is_one() => (factor.is_negative(), at_least(summand(atom), Level::Product)),
            size => (factor.is_negative(), format!("{size} * {}", at_least(self.atom(atom), Level::Name))),
        };
        let mut pieces = term.parts().iter().map(multiple).collect_vec();
        if pieces.is_empty() || !term.constant().is_zero() {
            pieces.push((term.constant().is_negative(), term.constant().magnitude().to_string()));
        }
        pieces.sort_by_key(|piece| piece.0);
        let level = match &pieces[..] {
            [(false, _)] if term.parts().is_empty() => Level::Name,
            [(false, _)] => Level::Product,
            _ => Level::Sum,
        };
        let signed =
            pieces.into_iter().enumerate().map(|(index, (negative, text))| match (index, negative) {
                (0, false) => text,
                (0, true) if text.contains(['%', '/']) => format!("-({text})"),
                (0, true) => format!("-{text}"),
                (_, false) => format!(" + {text}"),
                (_, true) => format!(" - {text}"),
            });
        (signed.collect(), level)
    }

    fn list<'t>(&self, terms: impl IntoIterator<Item = &'t Term>) -> String {
        terms.into_iter().map(|term| self.term(term).0).join(", ")
    }

    fn atom(&self, atom: &Atom) -> Text {
        let operand = |term| at_least(self.term(term), Level::Product);
        match atom {
            Atom::Var(var) => {
                (self.names.get(*var).cloned().unwrap_or_else(|| format!("k{var}")), Level::Name)
            }
            Atom::Div(term, divisor) => (format!("{} // {divisor}", operand(term)), Level::Product),
            Atom::Mod(term, modulus) => (format!("{} % {modulus}", operand(term)), Level::Product),
            Atom::Max(pair) if pair[0] == -&pair[1] => {
                (format!("abs({})", self.list(&pair[..1])), Level::Name)
            }
            Atom::Min(pair) => (format!("min({})", self.list(operands(atom, pair))), Level::Name),
            Atom::Max(pair) => (format!("max({})", self.list(operands(atom, pair))), Level::Name),
            Atom::Xor(terms) => {
                (terms.iter().map(|term| at_least(self.term(term), Level::Name)).join(" ^ "), Level::Xor)
            }
            Atom::Grundy(terms) => (format!("G({})", self.list(&terms[..])), Level::Name),
            Atom::If(choice) => {
                let (then, condition) = (at_least(self.term(&choice.1), Level::Or), self.cond(&choice.0).0);
                (format!("{then} if {condition} else {}", self.term(&choice.2).0), Level::Choice)
            }
        }
    }

    fn cond(&self, condition: &Cond) -> Text {
        match condition {
            Cond::Const(holds) => (if *holds { "True" } else { "False" }.to_owned(), Level::Name),
            Cond::Zero(term) => self.comparison(term, "==", "=="),
            Cond::NotNegative(term) if term.constant() == &-Int::one() && has_both_signs(term) => {
                self.comparison(&(&**term + 1), ">", "<")
            }
            Cond::NotNegative(term) => self.comparison(term, ">=", "<="),
            Cond::Not(inner) => match &**inner {
                Cond::Zero(term) if matches!(term.as_atom(), Some(Atom::Mod(_, modulus)) if *modulus == 2.into()) => {
                    self.comparison(&(&**term + -1), "==", "==")
                }
                Cond::Zero(term) => self.comparison(term, "!=", "!="),
                Cond::Or(any) if let Some(text) = self.membership(any, "not in") => text,
                other => (format!("not {}", at_least(self.cond(other), Level::Name)), Level::Not),
            },
            Cond::And(all) => {
                (all.iter().map(|each| at_least(self.cond(each), Level::Not)).join(" and "), Level::And)
            }
            Cond::Or(any) => self.alternatives(any),
            Cond::Exists(inside) => {
                let (each, body) = &**inside;
                let (var, bounds) = (self.atom(&Atom::Var(each.var)).0, self.list([&each.start, &each.stop]));
                (
                    format!("any({} for {var} in range({bounds}, {}))", self.cond(body).0, each.step),
                    Level::Name,
                )
            }
            Cond::Is(fact, terms) => {
                (format!("{fact:?}({})", self.list(&terms[..])).to_lowercase(), Level::Name)
            }
        }
    }

    /// Joins with `or`. Neighbours that compare the same terms with constants become an `in`.
    fn alternatives(&self, any: &[Cond]) -> Text {
        let subjects = |it: &Cond| equations(it).map(|both| both.0);
        let groups = any.chunk_by(|a, b| subjects(a).is_some() && subjects(a) == subjects(b));
        let texts = groups.map(|group| self.membership(group, "in").unwrap_or_else(|| self.cond(&group[0])));
        match texts.exactly_one() {
            Ok(only) => only,
            Err(texts) => (texts.map(|text| at_least(text, Level::Not)).join(" or "), Level::Or),
        }
    }

    fn membership(&self, any: &[Cond], operator: &str) -> Option<Text> {
        let (subjects, values): (Vec<_>, Vec<_>) = any.iter().map(equations).collect::<Option<_>>()?;
        let subjects = subjects.into_iter().all_equal_value().ok().filter(|_| any.len() > 1)?;
        let tuple = |items: Vec<String>| {
            if items.len() == 1 { items.concat() } else { format!("({})", items.join(", ")) }
        };
        let subject = tuple(subjects.iter().map(|term| at_least(self.term(term), Level::Sum)).collect());
        let values =
            values.iter().sorted().map(|row| tuple(row.iter().map(Int::to_string).collect())).join(", ");
        Some((format!("{subject} {operator} ({values})"), Level::Comparison))
    }

    /// Compares a term with zero, with no negative part on either side.
    fn comparison(&self, term: &Term, operator: &str, mirrored: &str) -> Text {
        if term.parts().first().is_some_and(|first| first.1.is_negative()) {
            return self.comparison(&-term, mirrored, operator);
        }
        let positive = term.parts().iter().filter(|part| part.1.is_positive());
        let mut left: Term = positive.map(|(atom, factor)| &Term::from(atom.clone()) * factor).sum();
        if has_both_signs(term) && term.constant().is_positive() {
            left = &left + &term.constant().clone().into();
        }
        let [left, right] = [&left, &(&left - term)].map(|side| at_least(self.term(side), Level::Xor));
        (format!("{left} {operator} {right}"), Level::Comparison)
    }
}

/// The terms and the constants of a condition that only says that they are equal.
fn equations(condition: &Cond) -> Option<(Vec<Term>, Vec<Int>)> {
    let sides = |each: &Cond| match each {
        Cond::Zero(term) => Some((&**term - &term.constant().clone().into(), -term.constant())),
        _ => None,
    };
    condition.conjuncts().iter().map(sides).collect()
}

/// The operands of nested calls of `min`, or of `max`.
fn operands<'t>(atom: &Atom, pair: &'t [Term; 2]) -> Vec<&'t Term> {
    match (atom, pair[0].as_atom()) {
        (Atom::Min(_), Some(Atom::Min(inner))) | (Atom::Max(_), Some(Atom::Max(inner))) => {
            [operands(atom, inner), vec![&pair[1]]].concat()
        }
        _ => pair.iter().collect(),
    }
}

fn has_both_signs(term: &Term) -> bool {
    !term.parts().iter().map(|part| part.1.is_positive()).all_equal()
}
