//! Conditions on integer terms.

use std::ops::Not;
use std::sync::Arc;

use itertools::Itertools;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::{Atom, Constants, Node, Substitution, Term, Var};
use crate::game::Int;

/// A condition. Build one with the functions below, which fold constants and flatten.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Cond {
    Const(bool),
    /// The coefficients have no common factor, and the first is positive.
    Zero(Arc<Term>),
    /// The coefficients have no common factor.
    NotNegative(Arc<Term>),
    /// Never of a `Const`, a `NotNegative` or a `Not`.
    Not(Arc<Cond>),
    And(Arc<[Cond]>),
    Or(Arc<[Cond]>),
    /// It holds in some round of the loop.
    Exists(Arc<(Loop, Cond)>),
    /// A fact about a position. Only in an expression over the fields.
    Is(Fact, Arc<[Term]>),
}

/// What only the solved game can say of a position. None holds where a field is negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Fact {
    Valid,
    Loss,
    Draw,
    Ended,
}

/// `for var in range(start, stop, step)`. The step is not zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Loop {
    pub var: Var,
    pub start: Term,
    pub stop: Term,
    pub step: Int,
}

impl Loop {
    /// The value of the loop's variable after as many rounds as `counter` says.
    pub(crate) fn after(&self, counter: Var) -> Term {
        &self.start + &(&Term::var(counter) * &self.step)
    }

    /// Whether the loop has not stopped before it gets to `value`.
    pub(crate) fn reaches(&self, value: &Term) -> Cond {
        if self.step.is_positive() { Cond::less(value, &self.stop) } else { Cond::less(&self.stop, value) }
    }

    /// The loop with other bounds. Its own variable stays.
    pub(crate) fn substitute(&self, with: &Substitution) -> Self {
        self.mapped(with, &Term::int)
    }

    pub(super) fn mapped(&self, with: &Substitution, image: &Constants<'_>) -> Self {
        Self { start: self.start.mapped(with, image), stop: self.stop.mapped(with, image), ..self.clone() }
    }
}

impl Cond {
    pub(crate) fn zero(term: Term) -> Self {
        let Some((_, first)) = term.parts().first() else { return Self::Const(term.constant().is_zero()) };
        let factor = common_factor(&term) * first.signum();
        if !term.constant().is_multiple_of(&factor) {
            return Self::Const(false);
        }
        Self::Zero(Arc::new(term.floor_div(&factor)))
    }

    pub(crate) fn not_negative(term: Term) -> Self {
        match term.as_constant() {
            Some(constant) => Self::Const(!constant.is_negative()),
            None => Self::NotNegative(Arc::new(term.floor_div(&common_factor(&term)))),
        }
    }

    pub(crate) fn equal(left: &Term, right: &Term) -> Self {
        Self::zero(left - right)
    }

    pub(crate) fn at_most(left: &Term, right: &Term) -> Self {
        Self::not_negative(right - left)
    }

    pub(crate) fn less(left: &Term, right: &Term) -> Self {
        !Self::at_most(right, left)
    }

    pub(crate) fn all(conditions: impl IntoIterator<Item = Self>) -> Self {
        Self::junction(conditions, true)
    }

    pub(crate) fn any(conditions: impl IntoIterator<Item = Self>) -> Self {
        Self::junction(conditions, false)
    }

    /// `then if condition else otherwise`.
    pub(crate) fn choice(condition: Self, then: Self, otherwise: Self) -> Self {
        match (then, otherwise) {
            (then, otherwise) if then == otherwise => then,
            (Self::Const(true), otherwise) => Self::any([condition, otherwise]),
            (then, Self::Const(true)) => Self::any([!condition, then]),
            (then, otherwise) => {
                Self::any([Self::all([condition.clone(), then]), Self::all([!condition, otherwise])])
            }
        }
    }

    /// Whether it holds in some round of nested loops, the outermost first.
    pub(crate) fn in_some_round(self, loops: &[Loop]) -> Self {
        loops.iter().rev().fold(self, |inner, each| match inner {
            Self::Const(false) => inner,
            _ => Self::Exists(Arc::new((each.clone(), inner))),
        })
    }

    /// The conditions that together make this one.
    pub(crate) fn conjuncts(&self) -> &[Self] {
        match self {
            Self::Const(true) => &[],
            Self::And(all) => all,
            one => std::slice::from_ref(one),
        }
    }

    /// A simpler condition that is the same wherever the `known` ones hold. It goes by their form alone.
    pub(crate) fn given(&self, known: &[Self]) -> Self {
        if known.contains(self) {
            return Self::Const(true);
        }
        if known.contains(&!self.clone()) {
            return Self::Const(false);
        }
        match self {
            Self::Not(inner) => !inner.given(known),
            Self::And(all) => Self::all(all.iter().map(|each| each.given(known))),
            Self::Or(any) => Self::any(any.iter().map(|each| each.given(known))),
            other => other.clone(),
        }
    }

    /// The condition with variables replaced. No loop inside it may bind a variable of the replacements.
    pub(crate) fn substitute(&self, with: &Substitution) -> Self {
        self.mapped(with, &Term::int)
    }

    /// As [`Term::mapped`].
    pub(crate) fn mapped(&self, with: &Substitution, image: &Constants<'_>) -> Self {
        match self {
            Self::Const(_) => self.clone(),
            Self::Zero(term) => Self::zero(term.mapped(with, image)),
            Self::NotNegative(term) => Self::not_negative(term.mapped(with, image)),
            Self::Not(inner) => !inner.mapped(with, image),
            Self::And(all) => Self::all(all.iter().map(|each| each.mapped(with, image))),
            Self::Or(any) => Self::any(any.iter().map(|each| each.mapped(with, image))),
            Self::Exists(inside) => {
                let (each, body) = &**inside;
                let free = with.iter().filter(|pair| pair.0 != each.var).cloned().collect_vec();
                body.mapped(&free, image).in_some_round(&[each.mapped(with, image)])
            }
            Self::Is(fact, terms) => {
                Self::Is(*fact, terms.iter().map(|term| term.mapped(with, image)).collect())
            }
        }
    }

    /// Whether it holds where the variables `0..` have these values, if nothing else is needed.
    pub(crate) fn at(&self, values: &[Int]) -> Option<bool> {
        if let Self::Const(holds) = self.substitute(&Term::point(values)) { Some(holds) } else { None }
    }

    /// Whether a variable occurs anywhere in it.
    pub(crate) fn mentions(&self, var: Var) -> bool {
        let mut found = false;
        self.visit(&mut |node| found |= matches!(node, Node::Atom(Atom::Var(seen)) if *seen == var));
        found
    }

    /// Calls `visit` on the condition and on everything in it.
    pub(crate) fn visit(&self, visit: &mut dyn FnMut(Node<'_>)) {
        visit(if let Self::Is(..) = self { Node::Fact } else { Node::Logic });
        match self {
            Self::Const(_) => {}
            Self::Zero(term) | Self::NotNegative(term) => term.visit(visit),
            Self::Not(inner) => inner.visit(visit),
            Self::And(list) | Self::Or(list) => list.iter().for_each(|each| each.visit(visit)),
            Self::Exists(inside) => {
                inside.0.start.visit(visit);
                inside.0.stop.visit(visit);
                inside.1.visit(visit);
            }
            Self::Is(_, terms) => terms.iter().for_each(|term| term.visit(visit)),
        }
    }

    /// `and` if `neutral` is true, and else `or`.
    fn junction(conditions: impl IntoIterator<Item = Self>, neutral: bool) -> Self {
        let mut flat = Vec::new();
        for condition in conditions {
            match condition {
                Self::Const(value) if value == neutral => {}
                Self::Const(_) => return condition,
                Self::And(inner) if neutral => flat.extend(inner.iter().cloned()),
                Self::Or(inner) if !neutral => flat.extend(inner.iter().cloned()),
                other => flat.push(other),
            }
        }
        let flat = flat.into_iter().unique().collect_vec();
        match &flat[..] {
            [] => Self::Const(neutral),
            [one] => one.clone(),
            [one, other] if !one.clone() == *other => Self::Const(!neutral),
            _ if neutral => Self::And(flat.into()),
            _ => Self::Or(flat.into()),
        }
    }
}

impl Not for Cond {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Const(value) => Self::Const(!value),
            Self::NotNegative(term) => Self::NotNegative(Arc::new(&-&*term + -1)),
            Self::Not(inner) => Arc::unwrap_or_clone(inner),
            other => Self::Not(Arc::new(other)),
        }
    }
}

fn common_factor(term: &Term) -> Int {
    term.parts().iter().fold(Int::ZERO, |factor, part| factor.gcd(&part.1))
}
