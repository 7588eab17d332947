//! First-order formulas of natural numbers with addition, which is all that the checkers are asked to read.

use std::collections::BTreeSet;
use std::ops::Not;

use itertools::{Itertools, iproduct};
use num_traits::Signed;

use crate::linear::{Atom, Cond, Fact, Term, Var};
use crate::prove::chart::Chart;
use crate::prove::kernel::{complement, signed};

/// Above all of the kernel's tracks.
const FRESH: Var = 1 << 30;

const MOST_ALTERNATIVES: usize = 4;

/// The terms have no atoms but variables.
#[derive(Clone, Debug)]
pub(super) enum Formula {
    Const(bool),
    Zero(Term),
    NotNegative(Term),
    Call(String, Vec<Var>),
    Not(Box<Formula>),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Iff(Box<[Formula; 2]>),
    /// Each variable occurs in the formula.
    Exists(Vec<Var>, Box<Formula>),
}

impl Formula {
    pub(super) fn all(formulas: impl IntoIterator<Item = Self>) -> Self {
        Self::junction(formulas, true)
    }

    pub(super) fn any(formulas: impl IntoIterator<Item = Self>) -> Self {
        Self::junction(formulas, false)
    }

    /// It is a constant if the signs in the term decide it.
    fn not_negative(term: Term) -> Self {
        let is_negative = term.constant().is_negative();
        if multiples(&term).all(|part| part.1.is_negative() == is_negative) {
            Self::Const(!is_negative)
        } else {
            Self::NotNegative(term)
        }
    }

    /// That exactly one of the two holds.
    pub(super) fn differs(self, other: Self) -> Self {
        match (self, other) {
            (Self::Const(true), other) | (other, Self::Const(true)) => !other,
            (Self::Const(false), other) | (other, Self::Const(false)) => other,
            (one, other) => !Self::Iff(Box::new([one, other])),
        }
    }

    pub(super) fn for_some(self, vars: &[Var]) -> Self {
        let free = self.free();
        let vars = vars.iter().copied().filter(|var| free.contains(var)).collect_vec();
        if vars.is_empty() { self } else { Self::Exists(vars, Box::new(self)) }
    }

    /// A few formulas, one of which holds exactly where this does.
    pub(super) fn alternatives(self) -> Vec<Self> {
        match self {
            Self::Const(false) => Vec::new(),
            Self::Or(any) if any.len() <= MOST_ALTERNATIVES => any,
            Self::And(all) => {
                let choices = all.iter().cloned().map(Self::alternatives).collect_vec();
                match choices.iter().map(Vec::len).fold(1, usize::saturating_mul) {
                    ..=MOST_ALTERNATIVES => {
                        choices.into_iter().multi_cartesian_product().map(Self::all).collect()
                    }
                    _ => vec![Self::And(all)],
                }
            }
            other => vec![other],
        }
    }

    /// The variables that no quantifier binds.
    pub(super) fn free(&self) -> BTreeSet<Var> {
        match self {
            Self::Const(_) => BTreeSet::new(),
            Self::Zero(term) | Self::NotNegative(term) => multiples(term).map(|part| part.0).collect(),
            Self::Call(_, vars) => vars.iter().copied().collect(),
            Self::Not(inner) => inner.free(),
            Self::And(list) | Self::Or(list) => list.iter().flat_map(Self::free).collect(),
            Self::Iff(pair) => pair.iter().flat_map(Self::free).collect(),
            Self::Exists(vars, inner) => inner.free().into_iter().filter(|var| !vars.contains(var)).collect(),
        }
    }

    fn junction(formulas: impl IntoIterator<Item = Self>, neutral: bool) -> Self {
        let mut flat = Vec::new();
        for formula in formulas {
            match formula {
                Self::Const(value) if value == neutral => {}
                Self::Const(_) => return formula,
                Self::And(inner) if neutral => flat.extend(inner),
                Self::Or(inner) if !neutral => flat.extend(inner),
                other => flat.push(other),
            }
        }
        match flat.len() {
            0 | 1 => flat.pop().unwrap_or(Self::Const(neutral)),
            _ if neutral => Self::And(flat),
            _ => Self::Or(flat),
        }
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Const(value) => Self::Const(!value),
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }
}

/// The variables of a term, with their factors.
pub(super) fn multiples(term: &Term) -> impl Iterator<Item = (Var, &crate::game::Int)> {
    term.parts()
        .iter()
        .filter_map(|(atom, factor)| if let Atom::Var(var) = atom { Some((*var, factor)) } else { None })
}

/// The two sides of a comparison with zero, neither with a negative part.
pub(super) fn sides(term: &Term) -> [Term; 2] {
    let positive = multiples(term).filter(|part| part.1.sign() == num_bigint::Sign::Plus);
    let constant = term.constant().clone().max(0.into());
    let left: Term = positive.map(|(var, factor)| &Term::var(var) * factor).chain([constant.into()]).sum();
    [left.clone(), &left - term]
}

/// Turns conditions into formulas: each operation but addition is spelt out with a quantifier or by cases.
pub(super) struct Translator<'a> {
    /// Facts are about fields, and definitions about coordinates.
    chart: &'a Chart,
    next: Var,
    pub uses_xor: bool,
}

/// Where an atom has a value, the value, and the variables that are hidden again.
type Case = (Formula, Term, Vec<Var>);

impl<'a> Translator<'a> {
    pub(super) fn new(chart: &'a Chart) -> Self {
        Self { chart, next: FRESH, uses_xor: false }
    }

    pub(super) fn fresh(&mut self) -> Var {
        self.next += 1;
        self.next
    }

    pub(super) fn formula(&mut self, condition: &Cond) -> Formula {
        match condition {
            Cond::Const(holds) => Formula::Const(*holds),
            Cond::Zero(term) => self.comparison(term, Cond::zero, Formula::Zero),
            Cond::NotNegative(term) => self.comparison(term, Cond::not_negative, Formula::not_negative),
            Cond::Not(inner) => !self.formula(inner),
            Cond::And(all) => Formula::all(all.iter().map(|each| self.formula(each))),
            Cond::Or(any) => Formula::any(any.iter().map(|each| self.formula(each))),
            Cond::Exists(inside) => {
                let ((each, body), counter) = (&**inside, self.fresh());
                let value = each.after(counter);
                self.formula(&Cond::all([each.reaches(&value), body.substitute(&[(each.var, value)])]))
                    .for_some(&[counter])
            }
            Cond::Is(fact, position) => {
                let name = match fact {
                    Fact::Valid => "valid",
                    Fact::Loss => "loss",
                    Fact::Draw => "draw",
                    Fact::Ended => "ended",
                };
                self.call(name, &self.chart.coordinates(position))
            }
        }
    }

    /// A definition at some terms. It is false where one is negative.
    pub(super) fn call(&mut self, name: &str, terms: &[Term]) -> Formula {
        let vars = terms.iter().map(|term| term.as_var().unwrap_or_else(|| self.fresh())).collect_vec();
        let named = terms.iter().zip(&vars).filter(|it| it.0.as_var().is_none());
        named.fold(Formula::Call(name.to_owned(), vars.clone()), |inner, (term, &var)| {
            Formula::all([self.formula(&Cond::equal(term, &Term::var(var))), inner]).for_some(&[var])
        })
    }

    fn comparison(&mut self, term: &Term, test: fn(Term) -> Cond, plain: fn(Term) -> Formula) -> Formula {
        let Some((atom, _)) = term.parts().iter().find(|part| !matches!(part.0, Atom::Var(_))) else {
            return plain(term.clone());
        };
        let cases = self.cases(atom);
        Formula::any(cases.into_iter().map(|(when, value, hidden)| {
            Formula::all([when, self.formula(&test(term.replace(atom, &value)))]).for_some(&hidden)
        }))
    }

    fn cases(&mut self, atom: &Atom) -> Vec<Case> {
        let (own, rest) = (self.fresh(), self.fresh());
        let mut either = |condition: Cond, then: &Term, otherwise: &Term| {
            [(condition.clone(), then), (!condition, otherwise)]
                .map(|(when, value)| (self.formula(&when), value.clone(), Vec::new()))
                .into()
        };
        match atom {
            Atom::Var(_) => either(Cond::Const(true), &atom.clone().into(), &Term::default()),
            Atom::Min(pair) => either(Cond::at_most(&pair[0], &pair[1]), &pair[0], &pair[1]),
            Atom::Max(pair) => either(Cond::at_most(&pair[0], &pair[1]), &pair[1], &pair[0]),
            Atom::If(choice) => either(choice.0.clone(), &choice.1, &choice.2),
            Atom::Div(term, by) | Atom::Mod(term, by) => {
                let case = |(quotient, _): (Term, bool)| {
                    let is_whole = Cond::equal(term, &(&(&quotient * by) + &Term::var(rest)));
                    let when = self
                        .formula(&Cond::all([Cond::less(&Term::var(rest), &by.clone().into()), is_whole]));
                    match atom {
                        Atom::Div(..) => (when.for_some(&[rest]), quotient, vec![own]),
                        _ => (when.for_some(&[own]), Term::var(rest), vec![rest]),
                    }
                };
                signed(own, term).map(case).collect()
            }
            Atom::Xor(terms) => {
                self.uses_xor = true;
                let (first, others, result) =
                    (&terms[0], Term::xor(terms[1..].iter().cloned()), self.fresh());
                let case = |((a, is_a_negative), (b, is_b_negative)): ((Term, bool), (Term, bool))| {
                    let operands =
                        self.formula(&Cond::all([Cond::equal(first, &a), Cond::equal(&others, &b)]));
                    let when = Formula::all([operands, Formula::Call("xor".into(), vec![own, rest, result])]);
                    let value =
                        if is_a_negative == is_b_negative { Term::var(result) } else { complement(result) };
                    (when.for_some(&[own, rest]), value, vec![result])
                };
                iproduct!(signed(own, first), signed(rest, &others)).map(case).collect()
            }
            Atom::Grundy(position) => {
                let terms = [self.chart.coordinates(position), vec![Term::var(own)]].concat();
                vec![(self.call("law", &terms), Term::var(own), vec![own])]
            }
        }
    }
}
