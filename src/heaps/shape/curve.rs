//! Ints that are fixed or rise with the heap, and the heaps at which a test of them holds.

use num_integer::Integer;
use num_traits::ToPrimitive;
use smallvec::SmallVec;

use crate::game::deeper;
use crate::rules::ast::{BinaryOp, Builtin, CompareOp, Expr, ExprKind, Method, Node, UnaryOp, Variable};
use crate::rules::{Constant, Rules};

/// The lower bounds that stand for no heap, and for all.
pub(super) const NEVER: i128 = 1 << 100;
const ALWAYS: i128 = -NEVER;

/// The value of an expression at every heap.
#[derive(Clone, Debug)]
pub(super) enum Curve {
    Fixed(i64),
    /// These steps, applied in turn to the heap. None of them ever falls.
    Rising(SmallVec<[Step; 3]>),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Add(i64),
    Times(i64),
    Over(i64),
    AtMost(i64),
    SquareRoot,
    BitLength,
}

/// Where a condition holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Test {
    /// At this heap and all larger ones.
    From(i128),
    /// At all smaller heaps.
    Below(i128),
    /// At all heaps or at none; only the interpreter can tell which.
    Opaque,
}

impl Test {
    fn known(holds: bool) -> Self {
        if holds { Self::From(ALWAYS) } else { Self::Below(ALWAYS) }
    }

    pub(super) fn not(self) -> Self {
        match self {
            Self::From(heap) => Self::Below(heap),
            Self::Below(heap) => Self::From(heap),
            Self::Opaque => self,
        }
    }
}

impl Curve {
    pub(super) fn heap() -> Self {
        Self::Rising(SmallVec::new())
    }

    pub(super) fn fixed(&self) -> Option<i64> {
        if let Self::Fixed(value) = self { Some(*value) } else { None }
    }

    /// What is added to the heap, if nothing else is done to it.
    pub(super) fn offset(&self) -> Option<i64> {
        let Self::Rising(steps) = self else { return None };
        steps.iter().try_fold(
            0_i64,
            |sum, step| if let Step::Add(more) = step { sum.checked_add(*more) } else { None },
        )
    }

    /// The least heap at which it is at least `least`. `None` if that is too large to hold.
    pub(super) fn reaches(&self, least: i128) -> Option<i128> {
        let before = |least: i128, step: &Step| {
            let before = match *step {
                _ if least.abs() == NEVER => return Some(least),
                Step::AtMost(most) if least > most.into() => return Some(NEVER),
                Step::SquareRoot | Step::BitLength if least <= 0 => return Some(ALWAYS),
                Step::Add(more) => least - i128::from(more),
                Step::Times(factor) => Integer::div_ceil(&least, &factor.into()),
                Step::Over(divisor) => least.checked_mul(divisor.into())?,
                Step::AtMost(_) => least,
                Step::SquareRoot => least.checked_mul(least)?,
                Step::BitLength => 2_i128.checked_pow((least - 1).try_into().ok()?)?,
            };
            (ALWAYS < before && before < NEVER).then_some(before)
        };
        match self {
            Self::Fixed(value) => Some(if least <= (*value).into() { ALWAYS } else { NEVER }),
            Self::Rising(steps) => steps.iter().rev().try_fold(least, before),
        }
    }

    fn then(self, step: Step) -> Option<Self> {
        // A root of a negative number is an error, and its bit length falls.
        let needs_natural = matches!(step, Step::SquareRoot | Step::BitLength);
        (!needs_natural || self.reaches(0)? <= 0).then_some(())?;
        match (self, step) {
            (Self::Fixed(value), Step::SquareRoot) => Some(Self::Fixed(value.isqrt())),
            (Self::Rising(mut steps), _) if steps.len() < 16 => {
                steps.push(step);
                Some(Self::Rising(steps))
            }
            _ => None,
        }
    }

    pub(super) fn combine(self, op: BinaryOp, other: Self) -> Option<Self> {
        match (self, op, other) {
            (Self::Fixed(a), _, Self::Fixed(b)) => arithmetic(a, op, b).map(Self::Fixed),
            (curve, BinaryOp::Add, Self::Fixed(c)) | (Self::Fixed(c), BinaryOp::Add, curve) => {
                curve.then(Step::Add(c))
            }
            (curve, BinaryOp::Sub, Self::Fixed(c)) => curve.then(Step::Add(c.checked_neg()?)),
            (curve, BinaryOp::Mul, Self::Fixed(c @ 1..)) | (Self::Fixed(c @ 1..), BinaryOp::Mul, curve) => {
                curve.then(Step::Times(c))
            }
            (curve, BinaryOp::FloorDiv, Self::Fixed(c @ 1..)) => curve.then(Step::Over(c)),
            _ => None,
        }
    }

    fn compare(&self, op: CompareOp, other: &Self) -> Option<Test> {
        let at_least = |this: &Self, that: &Self, more: i128| {
            Some(Test::From(this.reaches(i128::from(that.fixed()?) + more)?))
        };
        let ordered = |a, b, more| at_least(a, b, more).or_else(|| at_least(b, a, 1 - more).map(Test::not));
        match op {
            CompareOp::Ge => ordered(self, other, 0),
            CompareOp::Gt => ordered(self, other, 1),
            CompareOp::Le => ordered(other, self, 0),
            CompareOp::Lt => ordered(other, self, 1),
            CompareOp::Ne => self.compare(CompareOp::Eq, other).map(Test::not),
            CompareOp::Eq => match (self.fixed(), other.fixed()?) {
                (Some(a), b) => Some(Test::known(a == b)),
                (None, b) => (self.offset()? == b).then_some(Test::Below(1)),
            },
            _ => None,
        }
    }
}

fn arithmetic(a: i64, op: BinaryOp, b: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Sub => a.checked_sub(b),
        BinaryOp::Mul => a.checked_mul(b),
        BinaryOp::FloorDiv if b > 0 => Some(a.div_euclid(b)),
        BinaryOp::Mod if b > 0 => Some(a.rem_euclid(b)),
        BinaryOp::Pow => a.checked_pow(b.try_into().ok()?),
        BinaryOp::Shl => a.checked_mul(2_i64.checked_pow(b.try_into().ok()?)?),
        _ => None,
    }
}

/// A local variable.
#[derive(Clone, Debug)]
pub(super) enum Local {
    /// Nothing has been assigned to it, as to the variable of a comprehension.
    Unset,
    Int(Curve),
    /// The list of moves.
    Moves,
    /// It depends on the heap in some other way.
    Unknown,
}

/// The variables of a function of one heap. Its methods give `None` for whatever they do not understand.
pub(super) struct Scope<'a> {
    pub rules: &'a Rules,
    pub locals: Vec<Local>,
}

impl Scope<'_> {
    pub(super) fn global(&self, expr: &Expr) -> Option<&Constant> {
        if let ExprKind::Variable(Variable::Global(id)) = expr.kind { self.rules.global(id) } else { None }
    }

    /// The library function that an expression calls, and its arguments.
    pub(super) fn call<'e>(&self, expr: &'e Expr) -> Option<(Builtin, &'e [Expr])> {
        let ExprKind::Call { callee, arguments } = &expr.kind else { return None };
        match (&callee.kind, self.global(callee)) {
            (ExprKind::Builtin(builtin), _) | (_, Some(Constant::Builtin(builtin)))
                if arguments.keywords.is_empty() =>
            {
                Some((*builtin, &arguments.positional))
            }
            _ => None,
        }
    }

    pub(super) fn int(&self, expr: &Expr) -> Option<Curve> {
        deeper(|| match &expr.kind {
            ExprKind::Int(int) => int.to_i64().map(Curve::Fixed),
            ExprKind::Variable(Variable::Local(slot)) => match &self.locals[*slot] {
                Local::Int(curve) => Some(curve.clone()),
                _ => None,
            },
            ExprKind::Variable(_) => match self.global(expr)? {
                Constant::Int(int) => int.to_i64().map(Curve::Fixed),
                _ => None,
            },
            ExprKind::Binary(op, a, b) => self.int(a)?.combine(*op, self.int(b)?),
            ExprKind::MethodCall { object, method: Method::BitLength, arguments }
                if arguments.positional.is_empty() && arguments.keywords.is_empty() =>
            {
                self.int(object)?.then(Step::BitLength)
            }
            _ => match self.call(expr)? {
                (Builtin::Isqrt, [square]) => self.int(square)?.then(Step::SquareRoot),
                (Builtin::Int | Builtin::Floor, [root]) => self.float_root(root),
                (Builtin::Min, [a, b]) => match (self.int(a)?, self.int(b)?) {
                    (Curve::Fixed(a), Curve::Fixed(b)) => Some(Curve::Fixed(a.min(b))),
                    (curve, Curve::Fixed(most)) | (Curve::Fixed(most), curve) => {
                        curve.then(Step::AtMost(most))
                    }
                    _ => None,
                },
                _ => None,
            },
        })
    }

    /// The whole part of `sqrt(n)` or `n ** 0.5`. A float has it exactly at any heap that a table reaches.
    fn float_root(&self, root: &Expr) -> Option<Curve> {
        let square = match (&root.kind, self.call(root)) {
            (ExprKind::Binary(BinaryOp::Pow, square, power), _)
                if matches!(power.kind, ExprKind::Float(0.5)) =>
            {
                square
            }
            (_, Some((Builtin::Sqrt, [square]))) => square,
            _ => return None,
        };
        self.int(square)
            .filter(|square| square.offset().is_some_and(|offset| offset < 1 << 32))?
            .then(Step::SquareRoot)
    }

    /// Where a condition holds, among the heaps from 0 on.
    pub(super) fn test(&self, expr: &Expr) -> Option<Test> {
        let exact = deeper(|| match &expr.kind {
            ExprKind::Bool(holds) => Some(Test::known(*holds)),
            ExprKind::Unary(UnaryOp::Not, inner) => self.test(inner).map(Test::not),
            ExprKind::Compare(left, rest) => {
                let [(op, right)] = &rest[..] else { return None };
                self.int(left)?.compare(*op, &self.int(right)?)
            }
            _ => self.int(expr)?.compare(CompareOp::Ne, &Curve::Fixed(0)),
        });
        exact.or_else(|| self.ignores_heap(expr).then_some(Test::Opaque))
    }

    /// Whether an expression reads nothing that depends on the heap, and assigns no variable.
    fn ignores_heap(&self, expr: &Expr) -> bool {
        let mut ignores = true;
        Node::Expr(expr).all_exprs(&mut |inner| match inner.kind {
            ExprKind::Variable(Variable::Local(slot)) => {
                ignores &= matches!(self.locals[slot], Local::Unset | Local::Int(Curve::Fixed(_)));
            }
            ExprKind::Walrus(..) | ExprKind::Function { .. } => ignores = false,
            _ => {}
        });
        ignores
    }
}
