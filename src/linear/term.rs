//! Integer terms: sums of multiples of variables and of a few operations on them.

use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use itertools::{EitherOrBoth, Itertools};
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::Cond;
use crate::game::Int;

/// A field, by its index, or a loop variable.
pub(crate) type Var = usize;

/// Terms to put in the place of variables, all at once.
pub(crate) type Substitution = [(Var, Term)];

/// A term to put in the place of each constant.
pub(crate) type Constants<'a> = dyn Fn(&Int) -> Term + 'a;

/// A constant plus multiples of atoms. Operations on constants are always folded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Term {
    /// Ascending by atom, and no coefficient is zero.
    parts: Vec<(Atom, Int)>,
    constant: Int,
}

/// What a term adds up.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Atom {
    Var(Var),
    /// Rounds down. The divisor is at least 2.
    Div(Arc<Term>, Int),
    /// Never negative. The modulus is at least 2.
    Mod(Arc<Term>, Int),
    Min(Arc<[Term; 2]>),
    /// `abs(t)` is the greater of `t` and `-t`.
    Max(Arc<[Term; 2]>),
    /// Of two terms or more.
    Xor(Arc<[Term]>),
    /// The first term where the condition holds, and else the second.
    If(Arc<(Cond, Term, Term)>),
    /// The Grundy value of a position. Only in an expression over the fields.
    Grundy(Arc<[Term]>),
}

impl Term {
    pub(crate) fn var(var: Var) -> Self {
        Atom::Var(var).into()
    }

    pub(crate) fn int(constant: &Int) -> Self {
        constant.clone().into()
    }

    /// The atoms and their coefficients.
    pub(crate) fn parts(&self) -> &[(Atom, Int)] {
        &self.parts
    }

    /// What is added to the parts.
    pub(crate) fn constant(&self) -> &Int {
        &self.constant
    }

    pub(crate) fn as_constant(&self) -> Option<&Int> {
        self.parts.is_empty().then_some(&self.constant)
    }

    /// The atom, if the term is nothing more.
    pub(crate) fn as_atom(&self) -> Option<&Atom> {
        match &self.parts[..] {
            [(atom, coefficient)] if coefficient.is_one() && self.constant.is_zero() => Some(atom),
            _ => None,
        }
    }

    pub(crate) fn as_var(&self) -> Option<Var> {
        if let Atom::Var(var) = self.as_atom()? { Some(*var) } else { None }
    }

    /// The coefficient of a variable outside all operations.
    pub(crate) fn coefficient(&self, var: Var) -> Int {
        self.parts.iter().find(|part| part.0 == Atom::Var(var)).map_or(Int::ZERO, |part| part.1.clone())
    }

    /// Python's `//`. The divisor is not zero.
    pub(crate) fn floor_div(&self, divisor: &Int) -> Self {
        if divisor.is_negative() {
            return (-self).floor_div(&-divisor);
        }
        if self.parts.iter().all(|part| part.1.is_multiple_of(divisor)) {
            let parts = self.parts.iter().map(|(atom, factor)| (atom.clone(), factor / divisor)).collect();
            return Self { parts, constant: self.constant.div_floor(divisor) };
        }
        Atom::Div(Arc::new(self.clone()), divisor.clone()).into()
    }

    /// Python's `%`. The modulus is not zero.
    pub(crate) fn modulo(&self, modulus: &Int) -> Self {
        if modulus.is_negative() {
            return -&(-self).modulo(&-modulus);
        }
        if self.parts.iter().all(|part| part.1.is_multiple_of(modulus)) {
            return self.constant.mod_floor(modulus).into();
        }
        Atom::Mod(Arc::new(self.clone()), modulus.clone()).into()
    }

    pub(crate) fn lesser(&self, other: &Self) -> Self {
        match (self - other).as_constant() {
            Some(gap) => if gap.is_negative() { self } else { other }.clone(),
            None => Atom::Min(Arc::new([self.clone(), other.clone()])).into(),
        }
    }

    pub(crate) fn greater(&self, other: &Self) -> Self {
        match (self - other).as_constant() {
            Some(gap) => if gap.is_negative() { other } else { self }.clone(),
            None => Atom::Max(Arc::new([self.clone(), other.clone()])).into(),
        }
    }

    pub(crate) fn abs(&self) -> Self {
        self.greater(&-self)
    }

    /// The XOR of any number of terms.
    pub(crate) fn xor(terms: impl IntoIterator<Item = Self>) -> Self {
        let (mut open, mut constant) = (Vec::new(), Int::ZERO);
        for term in terms {
            match (term.as_constant(), term.as_atom()) {
                (Some(known), _) => constant ^= known,
                (_, Some(Atom::Xor(inner))) => open.extend(inner.iter().cloned()),
                _ => open.push(term),
            }
        }
        open.extend((!constant.is_zero()).then(|| constant.into()));
        if open.len() < 2 { open.pop().unwrap_or_default() } else { Atom::Xor(open.into()).into() }
    }

    /// `then if condition else otherwise`.
    pub(crate) fn choice(condition: Cond, then: Self, otherwise: Self) -> Self {
        match condition {
            Cond::Const(false) => otherwise,
            _ if condition == Cond::Const(true) || then == otherwise => then,
            _ => Atom::If(Arc::new((condition, then, otherwise))).into(),
        }
    }

    /// The term with variables replaced. No loop inside it may bind a variable of the replacements.
    pub(crate) fn substitute(&self, with: &Substitution) -> Self {
        self.mapped(with, &Term::int)
    }

    /// As [`Self::substitute`], with an image in the place of each constant that is added.
    pub(crate) fn mapped(&self, with: &Substitution, image: &Constants<'_>) -> Self {
        let inner = |term: &Self| term.mapped(with, image);
        self.rewrite(image(&self.constant), &|atom| match atom {
            Atom::Var(var) => {
                with.iter().find(|pair| pair.0 == *var).map_or(Self::var(*var), |p| p.1.clone())
            }
            Atom::Div(term, divisor) => inner(term).floor_div(divisor),
            Atom::Mod(term, modulus) => inner(term).modulo(modulus),
            Atom::Min(pair) => inner(&pair[0]).lesser(&inner(&pair[1])),
            Atom::Max(pair) => inner(&pair[0]).greater(&inner(&pair[1])),
            Atom::Xor(terms) => Self::xor(terms.iter().map(inner)),
            Atom::If(it) => Self::choice(it.0.mapped(with, image), inner(&it.1), inner(&it.2)),
            Atom::Grundy(terms) => Atom::Grundy(terms.iter().map(inner).collect()).into(),
        })
    }

    /// The term with one of its own atoms replaced.
    pub(crate) fn replace(&self, old: &Atom, new: &Self) -> Self {
        self.rewrite(self.constant.clone().into(), &|atom| {
            if atom == old { new.clone() } else { atom.clone().into() }
        })
    }

    /// The value where the variables `0..` have these values, if nothing else is needed.
    pub(crate) fn at(&self, values: &[Int]) -> Option<Int> {
        self.substitute(&Self::point(values)).as_constant().cloned()
    }

    /// The substitution that gives these values to the variables `0..`.
    pub(crate) fn point(values: &[Int]) -> Vec<(Var, Self)> {
        values.iter().cloned().map(Self::from).enumerate().collect()
    }

    /// Whether a variable occurs anywhere in it.
    pub(crate) fn mentions(&self, var: Var) -> bool {
        let mut found = false;
        self.visit(&mut |node| found |= matches!(node, Node::Atom(Atom::Var(seen)) if *seen == var));
        found
    }

    /// Calls `visit` on the term and on everything in it.
    pub(crate) fn visit(&self, visit: &mut dyn FnMut(Node<'_>)) {
        visit(Node::Term(self));
        for (atom, _) in &self.parts {
            visit(Node::Atom(atom));
            match atom {
                Atom::Var(_) => {}
                Atom::Div(term, _) | Atom::Mod(term, _) => term.visit(visit),
                Atom::Min(pair) | Atom::Max(pair) => pair.iter().for_each(|term| term.visit(visit)),
                Atom::Xor(terms) | Atom::Grundy(terms) => terms.iter().for_each(|term| term.visit(visit)),
                Atom::If(choice) => {
                    choice.0.visit(visit);
                    choice.1.visit(visit);
                    choice.2.visit(visit);
                }
            }
        }
    }

    fn rewrite(&self, constant: Self, image: &dyn Fn(&Atom) -> Self) -> Self {
        let parts = self.parts.iter().map(|(atom, factor)| &image(atom) * factor);
        parts.fold(constant, |sum, part| &sum + &part)
    }
}

/// What a walk over a term or a condition meets.
#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    Term(&'a Term),
    Atom(&'a Atom),
    Fact,
    /// Any other piece of a condition.
    Logic,
}

impl From<Int> for Term {
    fn from(constant: Int) -> Self {
        Self { parts: Vec::new(), constant }
    }
}

impl From<i64> for Term {
    fn from(constant: i64) -> Self {
        Int::from(constant).into()
    }
}

impl From<Atom> for Term {
    fn from(atom: Atom) -> Self {
        Self { parts: vec![(atom, Int::one())], constant: Int::ZERO }
    }
}

impl From<Cond> for Term {
    /// 1 where it holds, and else 0.
    fn from(condition: Cond) -> Self {
        Self::choice(condition, 1.into(), 0.into())
    }
}

impl Add for &Term {
    type Output = Term;

    fn add(self, other: &Term) -> Term {
        let merged = self.parts.iter().merge_join_by(&other.parts, |a, b| a.0.cmp(&b.0));
        let parts = merged.map(|pair| match pair {
            EitherOrBoth::Both(a, b) => (a.0.clone(), &a.1 + &b.1),
            EitherOrBoth::Left(one) | EitherOrBoth::Right(one) => one.clone(),
        });
        Term {
            parts: parts.filter(|part| !part.1.is_zero()).collect(),
            constant: &self.constant + &other.constant,
        }
    }
}

impl Add<i64> for &Term {
    type Output = Term;

    fn add(self, constant: i64) -> Term {
        Term { parts: self.parts.clone(), constant: &self.constant + constant }
    }
}

impl Sub for &Term {
    type Output = Term;

    fn sub(self, other: &Term) -> Term {
        self + &-other
    }
}

impl Neg for &Term {
    type Output = Term;

    fn neg(self) -> Term {
        self * &-Int::one()
    }
}

impl Mul<&Int> for &Term {
    type Output = Term;

    fn mul(self, factor: &Int) -> Term {
        let parts = self.parts.iter().filter(|_| !factor.is_zero());
        Term {
            parts: parts.map(|(atom, c)| (atom.clone(), c * factor)).collect(),
            constant: &self.constant * factor,
        }
    }
}

impl std::iter::Sum for Term {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::default(), |sum, term| &sum + &term)
    }
}
