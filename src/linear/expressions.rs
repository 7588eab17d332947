//! Evaluates expressions on unknowns.

use std::rc::Rc;

use num_traits::ToPrimitive;

use super::reader::{Outcome, Reader};
use super::statements::{MORE_STACK, RED_ZONE};
use super::value::{Callable, Item, Kind, Symbolic};
use super::{Atom, Cond, Fact, Refusal, Term};
use crate::rules::RowName;
use crate::rules::ast::{CompareOp, Expr, ExprKind, Slice, UnaryOp};

impl Reader<'_> {
    pub(super) fn eval(&mut self, expr: &Expr) -> Outcome<Symbolic> {
        let outer = std::mem::replace(&mut self.span, expr.span);
        let value = stacker::maybe_grow(RED_ZONE, MORE_STACK, || self.evaluate(&expr.kind))?;
        let value = self.measured(value)?;
        self.span = outer;
        Ok(value)
    }

    /// Evaluates for a caller who keeps no reference to the value, so a variable keeps owning its list.
    /// A list that is older than the loop around here may be growing in it, and is not exempt.
    pub(super) fn look_at(&mut self, expr: &Expr) -> Outcome<Symbolic> {
        match self.local(expr) {
            Ok(cell) if !self.frame.no_effects && self.cells[cell].owner == Some(self.loops.len()) => {
                self.peek(cell)
            }
            _ => self.eval(expr),
        }
    }

    fn evaluate(&mut self, expr: &ExprKind) -> Outcome<Symbolic> {
        Ok(match expr {
            ExprKind::None => Symbolic::None,
            ExprKind::Bool(flag) => Symbolic::Bool(Cond::Const(*flag)),
            ExprKind::Int(int) => Symbolic::Int(int.clone().into()),
            ExprKind::Str(text) => Symbolic::Str(text.clone()),
            ExprKind::Float(_) => Symbolic::Opaque("a float"),
            ExprKind::Draw => Symbolic::Opaque("a draw"),
            ExprKind::Builtin(builtin) => Symbolic::Builtin(*builtin),
            ExprKind::Variable(variable) => self.load(*variable)?,
            ExprKind::Row(name) => self.row(*name)?,
            ExprKind::Tuple(items) => self.display(Kind::Tuple, items)?,
            ExprKind::List(items) => self.display(Kind::List, items)?,
            ExprKind::Set(items) => self.display(Kind::Set, items)?,
            ExprKind::Unary(op, operand) => self.unary(*op, operand)?,
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.eval(left)?, self.eval(right)?);
                self.binary(*op, &left, &right)?
            }
            ExprKind::And(operands) => self.short_circuit(operands, true)?,
            ExprKind::Or(operands) => self.short_circuit(operands, false)?,
            ExprKind::Compare(first, rest) => Symbolic::Bool(self.chain(first, rest)?),
            ExprKind::If { condition, then, otherwise } => {
                let condition = self.test(condition)?;
                self.either(condition, |it| it.eval(then), |it| it.eval(otherwise))?
            }
            ExprKind::Walrus(variable, value) if !self.frame.no_effects => {
                let value = self.eval(value)?;
                self.store(*variable, value.clone())?;
                value
            }
            ExprKind::Index { object, index } => {
                let (object, index) = (self.look_at(object)?, self.without_effects(|it| it.eval(index))?);
                self.index(&object, &index)?
            }
            ExprKind::Slice { object, slice } => self.slice(object, slice)?,
            ExprKind::Call { callee, arguments } => self.call(callee, arguments)?,
            ExprKind::MethodCall { object, method, arguments } => self.method(object, *method, arguments)?,
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension)?,
            ExprKind::Function { function, defaults: given } => {
                let mut defaults = vec![None; function.parameters.count()];
                for (slot, default) in given {
                    defaults[*slot] = Some(self.eval(default)?);
                }
                let captures = function.captures.iter().filter_map(|&outer| self.cell(outer)).collect();
                Symbolic::Function(Rc::new(Callable { function: function.clone(), defaults, captures }))
            }
            _ => return Err(self.refuse("an expression that is no arithmetic")),
        })
    }

    /// Whether an expression is true, as `if` asks.
    pub(super) fn test(&mut self, expr: &Expr) -> Outcome<Cond> {
        let holds = stacker::maybe_grow(RED_ZONE, MORE_STACK, || match &expr.kind {
            ExprKind::And(operands) => self.test_all(operands, true),
            ExprKind::Or(operands) => self.test_all(operands, false).map(|none| !none),
            _ => {
                let value = self.eval(expr)?;
                self.span = expr.span;
                self.truth(&value)
            }
        })?;
        Ok(holds.given(&self.path))
    }

    /// Whether all the operands have this truth. Each is read only where those before it have.
    pub(super) fn test_all(&mut self, operands: &[Expr], wanted: bool) -> Outcome<Cond> {
        let mut all = Cond::Const(true);
        for operand in operands {
            let Some(holds) = self.under(&all, |it| it.test(operand))? else { break };
            all = Cond::all([all, if wanted { holds } else { !holds }]);
            self.measured(Symbolic::Bool(all.clone()))?;
        }
        Ok(all)
    }

    pub(super) fn truth(&mut self, value: &Symbolic) -> Outcome<Cond> {
        self.by_cases(value, |it, value| match value {
            Symbolic::None => Ok(Cond::Const(false)),
            Symbolic::Bool(holds) => Ok(holds.clone()),
            Symbolic::Int(term) => Ok(!Cond::zero(term.clone())),
            Symbolic::Str(text) => Ok(Cond::Const(!text.is_empty())),
            Symbolic::Sequence(Kind::Tuple | Kind::List | Kind::Set, _) | Symbolic::Range(_) => {
                it.has_item(value, |_, _| Ok(Cond::Const(true)))
            }
            other => Err(it.unexpected(other, "truth value")),
        })
    }

    /// Whether a test holds of a value, which it is shown case by case.
    pub(super) fn by_cases(
        &mut self,
        value: &Symbolic,
        mut test: impl FnMut(&mut Self, &Symbolic) -> Outcome<Cond>,
    ) -> Outcome<Cond> {
        let cases = value.cases().into_iter().map(|(case, value)| Ok(Cond::all([case, test(self, value)?])));
        cases.collect::<Outcome<Vec<_>>>().map(Cond::any)
    }

    /// Whether a test, which must note no fault, holds of some item of a sequence.
    pub(super) fn has_item(
        &mut self,
        sequence: &Symbolic,
        mut test: impl FnMut(&mut Self, &Symbolic) -> Outcome<Cond>,
    ) -> Outcome<Cond> {
        self.by_cases(sequence, |it, sequence| {
            let items = match sequence {
                Symbolic::Sequence(_, items) => it.with_new_loops(items),
                other => it.items(other)?,
            };
            let hit =
                |item: Item| Ok(Cond::all([item.guard, test(it, &item.value)?]).in_some_round(&item.loops));
            items.into_iter().map(hit).collect::<Outcome<Vec<_>>>().map(Cond::any)
        })
    }

    pub(super) fn int(&self, value: &Symbolic) -> Outcome<Term> {
        match value {
            Symbolic::Int(term) => Ok(term.clone()),
            Symbolic::Bool(holds) => Ok(holds.clone().into()),
            Symbolic::Choice(it) => Ok(Term::choice(it.0.clone(), self.int(&it.1)?, self.int(&it.2)?)),
            other => Err(self.unexpected(other, "number")),
        }
    }

    /// A constant that fits a machine word.
    pub(super) fn small(&self, value: &Symbolic) -> Outcome<i64> {
        let small = self.int(value)?.as_constant().and_then(ToPrimitive::to_i32);
        small
            .map(i64::from)
            .ok_or_else(|| self.refuse("a variable where only a small constant can be followed"))
    }

    pub(super) fn unexpected(&self, value: &Symbolic, wanted: &str) -> Refusal {
        match value {
            Symbolic::Opaque(what) => self.refuse(*what),
            _ => self.refuse(format!("a value that is no plain {wanted}")),
        }
    }

    /// The value of `then` where a condition holds, and else that of `otherwise`.
    fn either(
        &mut self,
        condition: Cond,
        then: impl FnOnce(&mut Self) -> Outcome<Symbolic>,
        otherwise: impl FnOnce(&mut Self) -> Outcome<Symbolic>,
    ) -> Outcome<Symbolic> {
        match (self.under(&condition, then)?, self.under(&!condition.clone(), otherwise)?) {
            (Some(then), Some(otherwise)) => Ok(Symbolic::choice(condition, then, otherwise)),
            (then, otherwise) => Ok(then.or(otherwise).unwrap_or(Symbolic::None)),
        }
    }

    /// `and` if the evaluation `goes_on` after a true operand, and else `or`.
    fn short_circuit(&mut self, operands: &[Expr], goes_on: bool) -> Outcome<Symbolic> {
        let Some((first, rest)) = operands.split_first() else {
            return Ok(Symbolic::Bool(Cond::Const(goes_on)));
        };
        let mut value = self.eval(first)?;
        for operand in rest {
            let holds = self.truth(&value)?;
            let decided =
                if let Symbolic::Bool(_) = value { Symbolic::Bool(Cond::Const(!goes_on)) } else { value };
            value =
                self.either(if goes_on { holds } else { !holds }, |it| it.eval(operand), |_| Ok(decided))?;
            value = self.measured(value)?;
        }
        Ok(value)
    }

    fn chain(&mut self, first: &Expr, rest: &[(CompareOp, Expr)]) -> Outcome<Cond> {
        let (mut left, mut all) = (self.eval(first)?, Cond::Const(true));
        for (op, operand) in rest {
            let step = self.under(&all, |it| {
                let right = it.eval(operand)?;
                Ok((it.compare(*op, &left, &right)?, right))
            })?;
            let Some((holds, right)) = step else { break };
            (left, all) = (right, Cond::all([all, holds]));
        }
        Ok(all)
    }

    fn unary(&mut self, op: UnaryOp, operand: &Expr) -> Outcome<Symbolic> {
        if op == UnaryOp::Not {
            return Ok(Symbolic::Bool(!self.test(operand)?));
        }
        let operand = self.eval(operand)?;
        let term = self.int(&operand)?;
        Ok(Symbolic::Int(match op {
            UnaryOp::Minus => -&term,
            UnaryOp::Invert => &-&term + -1,
            UnaryOp::Plus | UnaryOp::Not => term,
        }))
    }

    /// A tuple, a list or a set that is written out.
    pub(super) fn display(&mut self, kind: Kind, exprs: &[Expr]) -> Outcome<Symbolic> {
        let mut items = Vec::new();
        for expr in exprs {
            if let ExprKind::Starred(inner) = &expr.kind {
                let inner = self.eval(inner)?;
                items.extend(self.items(&inner)?);
            } else {
                items.push(Item::one(self.eval(expr)?, expr.span));
            }
        }
        self.container(kind, items)
    }

    pub(super) fn container(&self, kind: Kind, items: Vec<Item>) -> Outcome<Symbolic> {
        match items.iter().all(|item| item.value.fits(kind)) {
            true => Ok(Symbolic::Sequence(kind, Rc::new(items))),
            false => Err(self.refuse("an item that cannot be followed")),
        }
    }

    pub(super) fn index(&mut self, object: &Symbolic, index: &Symbolic) -> Outcome<Symbolic> {
        let mut cases = Vec::new();
        if let Symbolic::Dict(entries) = object {
            for (key, value) in entries.iter() {
                let key = self.constant(key, 0);
                cases.push((self.equal(&key, index)?, self.constant(value, 0)));
            }
            return self.first_of(cases, "a key that may be missing");
        }
        let (values, index) = (self.indexable(object)?, self.int(index)?);
        let from_end = &index + values.len() as i64;
        for (at, value) in (0..).map(Term::from).zip(values) {
            cases.push((Cond::any([Cond::equal(&index, &at), Cond::equal(&from_end, &at)]), value));
        }
        self.first_of(cases, "an index that may be out of range")
    }

    fn indexable(&mut self, object: &Symbolic) -> Outcome<Vec<Symbolic>> {
        match object {
            Symbolic::Str(_) => self.listed(object),
            _ => object.fixed().ok_or_else(|| self.unexpected(object, "tuple or list")),
        }
    }

    fn slice(&mut self, object: &Expr, slice: &Slice) -> Outcome<Symbolic> {
        let object = self.look_at(object)?;
        let [lower, upper, step] = self.without_effects(|it| -> Outcome<_> {
            let mut bound = |expr: &Option<Expr>| {
                expr.as_ref().map(|expr| it.eval(expr).and_then(|v| it.small(&v))).transpose()
            };
            Ok([bound(&slice.lower)?, bound(&slice.upper)?, bound(&slice.step)?])
        })?;
        let mut values = self.indexable(&object)?;
        match (lower, upper, step) {
            (None, None, Some(-1)) => values.reverse(),
            (_, _, None | Some(1..)) => {
                let length = values.len() as i64;
                let at =
                    |index: i64| (if index < 0 { index + length } else { index }).clamp(0, length) as usize;
                let kept = values.into_iter().take(at(upper.unwrap_or(length))).skip(at(lower.unwrap_or(0)));
                values = kept.step_by(step.unwrap_or(1) as usize).collect();
            }
            _ => return Err(self.refuse("a slice that runs backwards")),
        }
        if let Symbolic::Sequence(kind, _) = object {
            return Ok(Symbolic::sequence(kind, values, self.span));
        }
        let letters =
            values.iter().map(|letter| if let Symbolic::Str(letter) = letter { &**letter } else { "" });
        Ok(Symbolic::Str(letters.collect::<String>().into()))
    }

    fn row(&self, name: RowName) -> Outcome<Symbolic> {
        let is = |fact| Cond::Is(fact, self.fields().into());
        Ok(Symbolic::Bool(match name {
            RowName::Loss => is(Fact::Loss),
            RowName::Draw => is(Fact::Draw),
            RowName::Win => Cond::all([!is(Fact::Loss), !is(Fact::Draw)]),
            RowName::Ended => is(Fact::Ended),
            RowName::Unknown => Cond::Const(false),
            RowName::Grundy => return Ok(Symbolic::Int(Atom::Grundy(self.fields().into()).into())),
            _ => return Err(self.refuse("a value that no law gives")),
        }))
    }
}
