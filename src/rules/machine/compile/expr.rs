//! Compiling expressions.

use std::sync::Arc;

use super::Unit;
use super::comprehension::consumed;
use crate::game::deeper;
use crate::rules::ast::{
    Arguments, BinaryOp, Builtin, CompareOp, ComprehensionKind, Expr, ExprKind, FormatPart, Function, Method,
    Slice, Slot,
};
use crate::rules::machine::code::{Op, Operand, Register};
use crate::rules::machine::value::{Key, Shared, Str, Value};

/// A longer display is built item by item, so that a frame needs no register for each.
const MOST_IN_A_ROW: usize = 64;

pub(super) fn is_starred(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Starred(_))
}

pub(super) fn are_plain(arguments: &Arguments) -> bool {
    arguments.keywords.is_empty() && !arguments.positional.iter().any(is_starred)
}

/// The value of an expression that is the same unchangeable value every time.
pub(super) fn constant(expr: &Expr) -> Option<Value> {
    Some(match &expr.kind {
        ExprKind::None => Value::None,
        ExprKind::Draw => Value::Draw,
        ExprKind::Bool(flag) => Value::bool(*flag),
        ExprKind::Int(int) => Value::of_int(int),
        ExprKind::Float(float) => Value::float(*float),
        ExprKind::Str(text) => Value::str(text),
        ExprKind::Builtin(builtin) => Value::Builtin(*builtin),
        ExprKind::Tuple(items) => Value::Tuple(constants(items)?.into()),
        _ => return None,
    })
}

fn constants(items: &[Expr]) -> Option<Vec<Value>> {
    deeper(|| items.iter().map(constant).collect())
}

impl Unit<'_> {
    /// Computes an expression wherever is cheapest.
    pub(super) fn operand(&mut self, expr: &Expr) -> Operand {
        if let Some(value) = constant(expr) {
            return self.constant(value);
        }
        if let ExprKind::Variable(variable) = expr.kind
            && let Some(register) = self.direct(variable).filter(|_| self.usage.is_steady(variable))
        {
            self.scoped(expr.span, |unit| _ = unit.checked(register));
            return register;
        }
        let to = self.reserve(1);
        self.expr(expr, to);
        to
    }

    /// An operand that is only looked through, so that a constant list or set is built just once.
    pub(super) fn searched(&mut self, expr: &Expr) -> Operand {
        let keys =
            |items: Vec<Value>| items.into_iter().map(|item| Key::new(item).ok()).collect::<Option<Vec<_>>>();
        let fixed = match &expr.kind {
            ExprKind::List(items) => constants(items).map(Value::tuple),
            ExprKind::Set(items) => constants(items).and_then(keys).map(|keys| {
                let mut set = crate::rules::machine::value::Set::new();
                set.extend(keys);
                Value::Frozenset(Shared::new(set))
            }),
            _ => None,
        };
        match fixed {
            Some(value) => self.constant(value),
            None => self.operand(expr),
        }
    }

    /// Computes expressions into consecutive temporaries, and gives the first.
    pub(super) fn in_a_row<'e>(&mut self, items: impl IntoIterator<Item = &'e Expr>) -> Register {
        let first = self.top;
        for item in items {
            let to = self.reserve(1);
            self.expr(item, to);
        }
        first
    }

    pub(super) fn bounds(&mut self, slice: &Slice) -> Register {
        let first = self.reserve(3);
        for (bound, to) in [&slice.lower, &slice.upper, &slice.step].into_iter().zip(first..) {
            match bound {
                Some(bound) => self.expr(bound, to),
                None => self.load(to, Value::None),
            }
        }
        first
    }

    /// Computes an expression into `to`, which may be a variable that the expression reads.
    pub(super) fn expr(&mut self, expr: &Expr, to: Register) {
        self.scoped(expr.span, |unit| match constant(expr) {
            Some(value) => unit.load(to, value),
            None => unit.compute(expr, to),
        });
    }

    /// For a value that is built up step by step, which a variable must not show before it is whole.
    fn staged(&mut self, to: Register, build: impl FnOnce(&mut Self, Register)) {
        if to >= self.temporaries {
            return build(self, to);
        }
        let from = self.reserve(1);
        build(self, from);
        self.emit(Op::Move { to, from });
    }

    fn compute(&mut self, expr: &Expr, to: Register) {
        use ExprKind as E;
        let op = match &expr.kind {
            E::None | E::Draw | E::Bool(_) | E::Int(_) | E::Float(_) | E::Str(_) | E::Builtin(_) => return,
            E::Variable(variable) => return self.read(*variable, to),
            E::Row(name) => Op::Row { name: *name, to },
            E::Starred(inner) => return self.expr(inner, to),
            E::Tuple(items) => return self.display(Builtin::Tuple, items, to),
            E::List(items) => return self.display(Builtin::List, items, to),
            E::Set(items) => return self.display(Builtin::Set, items, to),
            E::Dict(pairs) => return self.staged(to, |unit, to| unit.dict(pairs, to)),
            E::Unary(op, a) => Op::Unary { op: *op, to, a: self.operand(a) },
            E::Binary(op, a, b) => {
                let (a, b) = (self.operand(a), self.operand(b));
                return self.binary(*op, false, to, a, b);
            }
            E::And(all) => return self.staged(to, |unit, to| unit.first_decisive(all, false, to)),
            E::Or(any) => return self.staged(to, |unit, to| unit.first_decisive(any, true, to)),
            E::Compare(a, links) => match &links[..] {
                [(op, b)] => Op::Compare { op: *op, to, a: self.operand(a), b: self.compared(*op, b) },
                _ => return self.truth(expr, to),
            },
            E::If { condition, then, otherwise } => {
                return self.either(condition, |unit| unit.expr(then, to), |unit| unit.expr(otherwise, to));
            }
            E::Walrus(variable, value) => {
                self.expr(value, to);
                return self.write(*variable, to);
            }
            E::Index { object, index } => {
                Op::Index { to, object: self.operand(object), index: self.operand(index) }
            }
            E::Slice { object, slice } => {
                Op::Slice { to, object: self.operand(object), first: self.bounds(slice) }
            }
            E::Call { callee, arguments } => return self.call(callee, arguments, to),
            E::MethodCall { object, method, arguments } => {
                return self.method_call(object, *method, arguments, to);
            }
            E::Method { object, method } => Op::Bind { method: *method, to, object: self.operand(object) },
            E::Function { function, defaults } => return self.function(function, defaults, to),
            E::Comprehension(inner) => {
                let kind = match inner.kind {
                    ComprehensionKind::Generator => return self.lazy(expr, inner, to),
                    ComprehensionKind::List => Builtin::List,
                    ComprehensionKind::Set => Builtin::Set,
                    ComprehensionKind::Dict(_) => Builtin::Dict,
                };
                return self.staged(to, |unit, to| unit.collect(kind, inner, to));
            }
            E::Format(parts) => return self.format(parts, to),
        };
        self.emit(op);
    }

    pub(super) fn binary(&mut self, op: BinaryOp, in_place: bool, to: Register, a: Operand, b: Operand) {
        self.emit(match op {
            BinaryOp::Add => Op::Add { in_place, to, a, b },
            BinaryOp::Sub => Op::Sub { in_place, to, a, b },
            _ => Op::Binary { op, in_place, to, a, b },
        });
    }

    /// An empty list, set or dict.
    pub(super) fn empty(&mut self, kind: Builtin, to: Register) {
        self.emit(match kind {
            Builtin::List => Op::List { to, first: to, count: 0 },
            builtin => Op::builtin(builtin, to, to, 0),
        });
    }

    /// A tuple, a list or a set of these items.
    fn display(&mut self, kind: Builtin, items: &[Expr], to: Register) {
        if kind != Builtin::Set && items.len() <= MOST_IN_A_ROW && !items.iter().any(is_starred) {
            let (first, count) = (self.in_a_row(items), items.len() as u32);
            return self.emit(if kind == Builtin::Tuple {
                Op::Tuple { to, first, count }
            } else {
                Op::List { to, first, count }
            });
        }
        self.staged(to, |unit, to| {
            unit.empty(if kind == Builtin::Set { kind } else { Builtin::List }, to);
            for item in items {
                unit.scoped(item.span, |unit| {
                    let value = unit.operand(item);
                    unit.emit(if is_starred(item) {
                        Op::Extend { to, items: value }
                    } else {
                        Op::Append { to, item: value }
                    });
                });
            }
            if kind == Builtin::Tuple {
                unit.emit(Op::builtin(kind, to, to, 1));
            }
        });
    }

    fn dict(&mut self, pairs: &[(Option<Expr>, Expr)], to: Register) {
        self.empty(Builtin::Dict, to);
        for (key, value) in pairs {
            self.scoped(key.as_ref().unwrap_or(value).span, |unit| {
                let op = match key {
                    Some(key) => {
                        Op::SetIndex { object: to, index: unit.operand(key), item: unit.operand(value) }
                    }
                    None => {
                        Op::Binary { op: BinaryOp::BitOr, in_place: true, to, a: to, b: unit.operand(value) }
                    }
                };
                unit.emit(op);
            });
        }
    }

    fn call(&mut self, callee: &Expr, arguments: &Arguments, to: Register) {
        if let Some((builtin, items)) = consumed(callee, arguments) {
            return self.staged(to, |unit, to| unit.consume(builtin, items, to));
        }
        let (given, count) = (&arguments.positional, arguments.positional.len() as u32);
        let op = match callee.kind {
            _ if !are_plain(arguments) => {
                let first = self.in_a_row([callee]);
                return self.apply(first, arguments, to);
            }
            ExprKind::Builtin(Builtin::Len) if count == 1 => Op::Len { to, object: self.operand(&given[0]) },
            ExprKind::Builtin(builtin @ (Builtin::Min | Builtin::Max)) if count == 2 => {
                let op = if builtin == Builtin::Min { CompareOp::Lt } else { CompareOp::Gt };
                Op::Better { op, to, a: self.operand(&given[0]), b: self.operand(&given[1]) }
            }
            ExprKind::Builtin(builtin) if builtin != Builtin::GrundyOf => {
                Op::builtin(builtin, to, self.in_a_row(given), count)
            }
            _ => Op::Call { to, first: self.in_a_row([callee].into_iter().chain(given)), count },
        };
        self.emit(op);
    }

    fn method_call(&mut self, object: &Expr, method: Method, arguments: &Arguments, to: Register) {
        let first = self.in_a_row([object]);
        if !are_plain(arguments) {
            self.emit(Op::Bind { method, to: first, object: first });
            return self.apply(first, arguments, to);
        }
        self.in_a_row(&arguments.positional);
        self.emit(Op::Method { method, to, first, count: arguments.positional.len() as u32 });
    }

    /// A call with stars or keywords, of the callee in `first`, the last temporary reserved.
    fn apply(&mut self, first: Register, arguments: &Arguments, to: Register) {
        let positional = self.reserve(1);
        self.scoped(self.span, |unit| match &arguments.positional[..] {
            [only] if is_starred(only) => {
                unit.expr(only, positional);
                unit.emit(Op::builtin(Builtin::Tuple, positional, positional, 1));
            }
            all => unit.display(Builtin::Tuple, all, positional),
        });
        self.in_a_row(arguments.keywords.iter().map(|keyword| &keyword.1));
        self.code.keyword_names.push(arguments.keywords.iter().map(|keyword| Str::new(&keyword.0)).collect());
        self.emit(Op::Apply { to, first, keywords: self.code.keyword_names.len() as u32 - 1 });
    }

    fn function(&mut self, function: &Arc<Function>, defaults: &[(Slot, Expr)], to: Register) {
        let (first, count) = (self.reserve(1), defaults.last().map_or(0, |last| last.0 + 1));
        self.scoped(self.span, |unit| {
            let (items, mut given) = (unit.reserve(count), defaults.iter().peekable());
            for (slot, to) in (0..count).zip(items..) {
                match given.next_if(|default| default.0 == slot) {
                    Some((_, default)) => unit.expr(default, to),
                    None => unit.load(to, Value::Unbound),
                }
            }
            unit.emit(Op::Tuple { to: first, first: items, count: count as u32 });
        });
        self.closure(super::compile(function, &self.code.source), first, &function.captures, to);
    }

    fn format(&mut self, parts: &[FormatPart], to: Register) {
        let first = self.reserve(parts.len());
        for (part, to) in parts.iter().zip(first..) {
            match part {
                FormatPart::Text(text) => self.load(to, Value::str(text)),
                FormatPart::Value { value, spec } => self.scoped(value.span, |unit| {
                    let value = unit.operand(value);
                    unit.format(spec, to);
                    unit.emit(Op::Format { to, value, spec: to });
                }),
            }
        }
        self.emit(Op::Join { to, first, count: parts.len() as u32 });
    }
}
