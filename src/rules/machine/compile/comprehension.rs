//! Compiling comprehensions. A generator expression that is used up on the spot becomes a plain loop.

use itertools::Itertools;

use super::Unit;
use crate::game::deeper;
use crate::rules::ast::{
    Arguments, BinaryOp, Builtin, CompareOp, Comprehension, ComprehensionKind, Expr, ExprKind, Loop, Node,
    Parameters, Target, TargetKind, Variable,
};
use crate::rules::machine::code::{Op, Register};
use crate::rules::machine::value::Value;

pub(super) fn generator(expr: &Expr) -> Option<&Comprehension> {
    match &expr.kind {
        ExprKind::Comprehension(inner) if matches!(inner.kind, ComprehensionKind::Generator) => Some(inner),
        _ => None,
    }
}

/// The function and the generator expression of a call such as `sum(... for ...)`.
pub(super) fn consumed<'a>(callee: &Expr, arguments: &'a Arguments) -> Option<(Builtin, &'a Comprehension)> {
    use Builtin::{All, Any, Frozenset, List, Max, Min, Set, Sorted, Sum, Tuple};
    match (&callee.kind, &*arguments.positional, &*arguments.keywords) {
        (
            &ExprKind::Builtin(
                builtin @ (All | Any | Frozenset | List | Max | Min | Set | Sorted | Sum | Tuple),
            ),
            [items],
            [],
        ) => Some((builtin, generator(items)?)),
        _ => None,
    }
}

/// The variables that a target binds.
pub(super) fn variables(target: &Target) -> Vec<Variable> {
    match &target.kind {
        TargetKind::Variable(variable) => vec![*variable],
        TargetKind::Unpack { items, .. } => deeper(|| items.iter().flat_map(variables).collect()),
        TargetKind::Index { .. } | TargetKind::Slice { .. } => Vec::new(),
    }
}

pub(super) fn own_slots(comprehension: &Comprehension) -> impl Iterator<Item = Variable> {
    comprehension.loops.iter().flat_map(|level| variables(&level.target))
}

/// The variables of the enclosing frame that an expression names.
fn mentioned(expr: &Expr) -> Vec<Variable> {
    let mut found = Vec::new();
    Node::Expr(expr).walk(&mut |node| match node {
        Node::Target(Target { kind: TargetKind::Variable(variable), .. })
        | Node::Expr(Expr { kind: ExprKind::Variable(variable) | ExprKind::Walrus(variable, _), .. }) => {
            found.push(*variable);
        }
        Node::Expr(Expr { kind: ExprKind::Function { function, .. }, .. }) => {
            found.extend(&function.captures)
        }
        _ => {}
    });
    found.into_iter().filter(|variable| !matches!(variable, Variable::Global(_))).unique().collect()
}

impl Unit<'_> {
    /// Runs `body` for each item. The outermost loop may have been `started` already.
    pub(super) fn comprehension_loops(
        &mut self,
        comprehension: &Comprehension,
        started: Option<Register>,
        body: &mut dyn FnMut(&mut Self),
    ) {
        let state = started.unwrap_or_else(|| self.start(&comprehension.loops[0].iterable));
        for variable in own_slots(comprehension) {
            if self.usage.is_cell(variable) {
                let from = self.constant(Value::Unbound);
                self.emit(Op::NewCell { to: self.homes[&variable], from });
            }
        }
        self.levels(&comprehension.loops, state, body);
    }

    fn levels(&mut self, loops: &[Loop], state: Register, body: &mut dyn FnMut(&mut Self)) {
        self.each(state, &loops[0].target, |unit, next| {
            loops[0].conditions.iter().for_each(|condition| unit.branch(condition, false, next));
            match loops.get(1) {
                Some(inner) => {
                    let state = unit.start(&inner.iterable);
                    deeper(|| unit.levels(&loops[1..], state, body));
                }
                None => body(unit),
            }
        });
    }

    /// Builds a list, a set or a dict in a temporary.
    pub(super) fn collect(&mut self, kind: Builtin, comprehension: &Comprehension, to: Register) {
        self.empty(kind, to);
        self.comprehension_loops(comprehension, None, &mut |unit| {
            let item = unit.operand(&comprehension.element);
            let op = match &comprehension.kind {
                ComprehensionKind::Dict(value) => {
                    Op::SetIndex { object: to, index: item, item: unit.operand(value) }
                }
                _ => Op::Append { to, item },
            };
            unit.emit(op);
        });
    }

    /// Computes a call that is [`consumed`] in a temporary.
    pub(super) fn consume(&mut self, builtin: Builtin, items: &Comprehension, to: Register) {
        match builtin {
            Builtin::Any | Builtin::All => {
                let (decisive, end) = (builtin == Builtin::Any, self.label());
                self.load(to, Value::bool(decisive));
                self.comprehension_loops(items, None, &mut |unit| unit.branch(&items.element, decisive, end));
                self.load(to, Value::bool(!decisive));
                self.place(end);
            }
            Builtin::Sum => {
                self.load(to, Value::Int(0));
                self.comprehension_loops(items, None, &mut |unit| {
                    let item = unit.operand(&items.element);
                    unit.binary(BinaryOp::Add, false, to, to, item);
                });
            }
            Builtin::Min | Builtin::Max => {
                let op = if builtin == Builtin::Min { CompareOp::Lt } else { CompareOp::Gt };
                self.load(to, Value::Unbound);
                self.comprehension_loops(items, None, &mut |unit| {
                    let item = unit.operand(&items.element);
                    unit.emit(Op::Better { op, to, a: to, b: item });
                });
                self.emit(Op::Kept { best: to });
            }
            Builtin::List | Builtin::Set => self.collect(builtin, items, to),
            _ => {
                self.collect(
                    if builtin == Builtin::Frozenset { Builtin::Set } else { Builtin::List },
                    items,
                    to,
                );
                self.emit(Op::builtin(builtin, to, to, 1));
            }
        }
    }

    /// A generator function of the first iterable, called at once.
    pub(super) fn lazy(&mut self, whole: &Expr, items: &Comprehension, to: Register) {
        let captures = mentioned(whole);
        let mut inner =
            Unit::new(&self.code.function, &self.code.source, self.usage, 1, captures.iter().copied());
        inner.span = whole.span;
        let state = inner.reserve(3);
        inner.emit(Op::Move { to: state, from: 0 });
        inner.emit(Op::Start { state });
        inner.comprehension_loops(items, Some(state), &mut |unit| unit.yield_one(&items.element));
        let code = inner.finish(Parameters { positional: 1, ..Parameters::default() }, true);

        let first = self.reserve(2);
        self.expr(&items.loops[0].iterable, first + 1);
        let defaults = self.reserve(1);
        self.load(defaults, Value::tuple([]));
        self.closure(code, defaults, &captures, first);
        self.emit(Op::Call { to, first, count: 1 });
    }
}
