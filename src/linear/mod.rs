//! Reads rules as linear arithmetic: the moves of every position at once, as a few clauses.
//!
//! The rules are run on unknowns. Helpers are inlined, short constant loops are unrolled, and any other
//! `range` becomes a loop variable. The reading is exact or it is refused: each way to raise an error
//! becomes a [`Fault`] with its condition, and whatever is not understood is a [`Refusal`] with its line.

mod calls;
mod cond;
mod expressions;
mod library;
mod loops;
mod operators;
mod polyhedra;
mod print;
mod reader;
mod statements;
mod term;
#[cfg(test)]
pub(crate) mod tests;
mod value;

pub(crate) use cond::{Cond, Fact, Loop};
pub(crate) use polyhedra::{Constraint, Polyhedron, Test};
pub(crate) use term::{Atom, Constants, Node, Substitution, Term, Var};

use self::reader::Reader;
use self::value::{Kind, Symbolic};
use crate::game::{FieldKind, Fields, Refusal};
use crate::rules::{Expression, Hook, Rules};

/// So many variables after the fields are no loop's, which leaves room for more fields.
pub(crate) const SPARE: usize = 8;

/// A game whose positions are `width` ints, the variables `0..width`. All terms follow Python, for
/// negative numbers too.
#[derive(Clone, Debug)]
pub(crate) struct System {
    pub width: usize,
    /// What `moves` gives, in the order of the source. Neither `over` nor `valid` is applied.
    pub moves: Read<Vec<Clause>>,
    /// Whether `moves` gives a set, so that the moves come in ascending order, not in the clauses'.
    pub ascending: bool,
    pub valid: Read<Cond>,
    pub over: Read<Cond>,
    pub last_mover_wins: Option<Read<Cond>>,
    /// Whether pairs of equal parts were left out of a `split`. That keeps the values, but not the moves.
    pub is_abridged: bool,
}

/// What a function gives, wherever none of its faults occurs.
#[derive(Clone, Debug)]
pub(crate) struct Read<T> {
    pub value: T,
    pub faults: Vec<Fault>,
}

impl<T> Read<T> {
    /// A value without faults.
    pub(crate) fn exact(value: T) -> Self {
        Self { value, faults: Vec::new() }
    }
}

/// One `yield`: for each round of the loops in which the guard holds, a move.
///
/// Clauses that stand in the same loop share its variable. Of two moves, the one from the earlier round
/// of a shared loop comes first, and then the one from the earlier clause.
#[derive(Clone, Debug)]
pub(crate) struct Clause {
    /// The outermost first.
    pub loops: Vec<Loop>,
    pub guard: Cond,
    /// The position that the move leads to, or those of a `split`, each as `width` terms.
    pub parts: Vec<Vec<Term>>,
}

/// A way to raise an error. It occurs at most where its condition on the fields holds.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub when: Cond,
    pub refusal: Refusal,
}

impl System {
    /// Reads the rules for positions of `width` ints: one a field, or the items of `*heaps` or of the
    /// one field that is a tuple.
    pub(crate) fn read(rules: &Rules, width: usize) -> Result<Self, Refusal> {
        Self::of(Reader::new(rules, width, true)?)
    }

    /// As [`Self::read`], but a part that a `split` repeats many times is kept only two or three times.
    pub(crate) fn read_abridged(rules: &Rules, width: usize) -> Result<Self, Refusal> {
        let mut reader = Reader::new(rules, width, true)?;
        reader.may_abridge = true;
        Self::of(reader)
    }

    fn of(mut reader: Reader<'_>) -> Result<Self, Refusal> {
        let moves = reader.hook(Hook::Moves, |reader, given| reader.clauses(&given))?;
        let moves = moves.ok_or_else(|| reader.refuse("no `moves`"))?;
        let mut predicate = |hook| reader.hook(hook, |reader, given| reader.truth(&given));
        let or = |read: Option<_>, usual| read.unwrap_or(Read::exact(Cond::Const(usual)));
        let (valid, over) = (or(predicate(Hook::Valid)?, true), or(predicate(Hook::Over)?, false));
        // `None` and `DRAW` are no numbers, and so are refused.
        let last_mover_wins =
            reader.hook(Hook::LastMoverWins, |reader, given| Ok(!Cond::zero(reader.int(&given)?)))?;
        let (clauses, ascending) = moves.value;
        Ok(Self {
            width: reader.width,
            is_abridged: reader.has_abridged,
            moves: Read { value: clauses, faults: moves.faults },
            ascending,
            valid,
            over,
            last_mover_wins,
        })
    }

    /// The game with every term in it [mapped](Term::mapped).
    pub(crate) fn mapped(&self, with: &Substitution, image: &Constants<'_>) -> Self {
        let fault = |fault: &Fault| Fault { when: fault.when.mapped(with, image), ..fault.clone() };
        let condition = |read: &Read<Cond>| Read {
            value: read.value.mapped(with, image),
            faults: read.faults.iter().map(fault).collect(),
        };
        let part = |part: &Vec<Term>| part.iter().map(|term| term.mapped(with, image)).collect();
        let clause = |clause: &Clause| Clause {
            loops: clause.loops.iter().map(|each| each.mapped(with, image)).collect(),
            guard: clause.guard.mapped(with, image),
            parts: clause.parts.iter().map(part).collect(),
        };
        Self {
            moves: Read {
                value: self.moves.value.iter().map(clause).collect(),
                faults: self.moves.faults.iter().map(fault).collect(),
            },
            valid: condition(&self.valid),
            over: condition(&self.over),
            last_mover_wins: self.last_mover_wins.as_ref().map(condition),
            ..*self
        }
    }

    /// Whether no move changes a field.
    pub(crate) fn keeps(&self, field: Var) -> bool {
        self.moves
            .value
            .iter()
            .flat_map(|clause| &clause.parts)
            .all(|part| part[field].as_var() == Some(field))
    }
}

/// Reads a `--where` or a `--claim`. It may speak of [`Fact`]s; it takes it that no position is drawn.
pub(crate) fn condition(rules: &Rules, expression: &Expression, width: usize) -> Result<Read<Cond>, Refusal> {
    Reader::new(rules, width, false)?.expression(expression, |reader, value| reader.truth(&value))
}

/// Reads a `--sum`.
pub(crate) fn number(rules: &Rules, expression: &Expression, width: usize) -> Result<Read<Term>, Refusal> {
    Reader::new(rules, width, false)?.expression(expression, |reader, value| reader.int(&value))
}

/// Whether the one field holds a tuple, whose items are then the variables.
pub(crate) fn is_packed(fields: &Fields) -> bool {
    fields.is_bare() && fields.named[0].kind == FieldKind::Tuple
}

impl Reader<'_> {
    /// The clauses of what `moves` gave, and whether it was a set.
    fn clauses(&mut self, given: &Symbolic) -> Result<(Vec<Clause>, bool), Refusal> {
        let (mut clauses, mut orders) = (Vec::new(), Vec::new());
        for (case, value) in given.cases() {
            let items = match value {
                Symbolic::None => continue,
                Symbolic::Sequence(Kind::Set, items) => items.to_vec(),
                other => self.items(other)?,
            };
            if !items.is_empty() {
                orders.push(matches!(value, Symbolic::Sequence(Kind::Set, _)));
            }
            for item in items {
                self.span = item.span;
                for (choice, to) in item.value.cases() {
                    let parts = match to {
                        Symbolic::Split(parts) => parts.iter().map(|part| self.position(part)).collect(),
                        whole => self.position(whole).map(|part| vec![part]),
                    };
                    let guard = Cond::all([case.clone(), item.guard.clone(), choice]);
                    clauses.push(Clause { loops: item.loops.clone(), guard, parts: parts? });
                }
            }
        }
        if orders.contains(&true) && orders.contains(&false) {
            return Err(self.refuse("moves that are now a set and now a list"));
        }
        clauses.retain(|clause| clause.guard != Cond::Const(false));
        Ok((clauses, orders.contains(&true)))
    }

    /// The terms of a position, with the defaults of the fields that it leaves out.
    fn position(&self, value: &Symbolic) -> Result<Vec<Term>, Refusal> {
        let fields = self.rules.fields();
        if fields.is_bare() && !is_packed(fields) {
            return Ok(vec![self.int(value)?]);
        }
        let given = value.fixed().ok_or_else(|| self.refuse("a position that is no tuple of ints"))?;
        let mut terms = given.iter().map(|item| self.int(item)).collect::<Result<Vec<_>, _>>()?;
        let left_out = fields.named.iter().skip(terms.len()).filter(|_| !is_packed(fields));
        terms.extend(left_out.map_while(|field| Some(field.default.as_ref()?.as_int()?.into_owned().into())));
        if terms.len() != self.width {
            return Err(self.refuse(format!("a position that is not {} ints", self.width)));
        }
        Ok(terms)
    }
}
