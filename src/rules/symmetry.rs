//! A proof that sorting a position's items changes nothing, from the way in which the rules use them.
//!
//! Each expression gets a [`Sort`], which says how its value changes when the items are put in another order.
//! The rules are symmetric if no function can tell the order, and every move gives the same items in some order.

use std::collections::BTreeMap;

use super::ast::{
    Arguments, BinaryOp, Builtin, CompareOp, Comprehension, ComprehensionKind, Expr, ExprKind, Method, Node,
    Slice, Slot, Stmt, StmtKind, Target, TargetKind, UnaryOp, Variable,
};
use super::{Hook, Rules};
use crate::game::deeper;

#[derive(Clone, PartialEq)]
enum Sort {
    /// The same value in every order, and one that cannot be changed.
    Fixed,
    /// The same value, but perhaps a list or an iterator, which no variable may carry through a loop.
    Fleeting,
    /// The place of one item, wherever that item goes.
    Place,
    /// The number of items, which is fixed.
    Length,
    /// A value for each place, in the order of the items. It was made inside this many loops over places.
    Row(Box<Sort>, usize),
    /// The same values, in some order.
    Bag(Box<Sort>),
    /// A pair of a place and its item, as `enumerate` gives.
    Entry,
    /// A list that only collects moves.
    Moves,
    /// A `split` or a `gain`.
    Move,
}

use Sort::{Bag, Entry, Fixed, Fleeting, Length, Move, Moves, Place, Row};

impl Sort {
    fn is_same(&self) -> bool {
        matches!(self, Fixed | Fleeting | Length)
    }

    fn has_same_items(&self) -> bool {
        self.is_same() || matches!(self, Row(item, _) | Bag(item) if item.is_same())
    }

    fn is_move(&self) -> bool {
        self.has_same_items() || *self == Move
    }

    /// The sort of its items, and whether their order is the same.
    fn items(&self) -> Option<(Self, bool)> {
        match self {
            Fixed => Some((Fixed, true)),
            Fleeting => Some((Fleeting, true)),
            Row(item, _) | Bag(item) => Some(((**item).clone(), false)),
            _ => None,
        }
    }

    fn are_moves(&self) -> bool {
        *self == Moves || self.items().is_some_and(|(item, _)| item.is_move())
    }
}

/// Whether `canonical` only sorts the items of a position, and no other function can tell their order.
pub(super) fn is_proved(rules: &Rules) -> bool {
    let fields = rules.fields();
    let holds = |hook: Hook| {
        let function = &rules.hook(hook)?.function;
        let parameters = function.parameters;
        (parameters.count() == 1 && parameters.rest == fields.rest.is_some()).then_some(())?;
        if hook == Hook::Canonical {
            return matches!(&function.body[..], [Stmt { kind: StmtKind::Return(value), .. }] if only_sorts(value))
                .then_some(());
        }
        let locals = BTreeMap::from([(0, Row(Fixed.into(), 0))]);
        Reader { locals, depth: 0, may_leave: true, lists_moves: hook == Hook::Moves }.block(&function.body)
    };
    fields.named.len() + usize::from(fields.rest.is_some()) == 1
        && Hook::ALL
            .into_iter()
            .filter(|&hook| hook != Hook::Show && rules.has(hook))
            .all(|hook| holds(hook).is_some())
}

fn only_sorts(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Call { callee, arguments } => {
            matches!(callee.kind, ExprKind::Builtin(Builtin::Tuple | Builtin::List | Builtin::Sorted))
                && matches!(&arguments.positional[..], [items] if only_sorts(items))
        }
        kind => matches!(kind, ExprKind::Variable(Variable::Local(0))),
    }
}

fn slot_of(expr: &Expr) -> Option<Slot> {
    if let ExprKind::Variable(Variable::Local(slot)) = expr.kind { Some(slot) } else { None }
}

/// Reads one function. Every method gives `None` where the order of the items might matter.
#[derive(Clone)]
struct Reader {
    locals: BTreeMap<Slot, Sort>,
    /// How many loops whose order may change enclose this point.
    depth: usize,
    /// Whether the innermost loop has a fixed order, so that `break` leaves out the same turns.
    may_leave: bool,
    lists_moves: bool,
}

impl Reader {
    fn block(&mut self, stmts: &[Stmt]) -> Option<()> {
        stmts.iter().try_for_each(|stmt| deeper(|| self.stmt(stmt)))
    }

    fn stmt(&mut self, stmt: &Stmt) -> Option<()> {
        let holds = match &stmt.kind {
            StmtKind::Assign { targets, value } => {
                let is_empty_list = matches!(&value.kind, ExprKind::List(items) if items.is_empty());
                let sort = if is_empty_list { Moves } else { self.expr(value)? };
                // What is left of an iterator depends on the order in which it was used.
                let mut is_lazy = false;
                Node::Expr(value).walk(&mut |node| {
                    let Node::Expr(Expr { kind, .. }) = node else { return };
                    is_lazy |= matches!(kind, ExprKind::Builtin(Builtin::Enumerate))
                        || matches!(kind, ExprKind::Comprehension(inner) if matches!(inner.kind, ComprehensionKind::Generator));
                });
                let ([target], false) = (&targets[..], is_lazy && sort != Fixed) else { return None };
                return self.assign(target, sort);
            }
            StmtKind::Update { target, value, .. } => {
                let is_known = match target.kind {
                    TargetKind::Variable(Variable::Local(slot)) => self.locals.get(&slot) == Some(&Fixed),
                    _ => matches!(target.kind, TargetKind::Index { .. }),
                };
                is_known && self.expr(value)? == Fixed && self.assign(target, Fixed).is_some()
            }
            StmtKind::If { branches, otherwise } => {
                branches.iter().try_for_each(|(condition, _)| self.condition(condition))?;
                let before = self.clone();
                self.block(otherwise)?;
                for (_, body) in branches {
                    let mut branch = before.clone();
                    branch.block(body)?;
                    self.locals.retain(|slot, sort| branch.locals.get(slot) == Some(&*sort));
                }
                true
            }
            StmtKind::For { target, iterable, body, otherwise } if otherwise.is_empty() => {
                let (item, is_ordered) = self.expr(iterable)?.items()?;
                // No turn may see what an earlier one has left.
                Node::Stmt(stmt).walk(&mut |node| {
                    if let Node::Target(Target {
                        kind: TargetKind::Variable(Variable::Local(slot)), ..
                    }) = node
                    {
                        self.locals.remove(slot);
                    }
                });
                let mut turn = Self {
                    depth: self.depth + usize::from(!is_ordered),
                    may_leave: is_ordered,
                    ..self.clone()
                };
                return turn.assign(target, item).and_then(|()| turn.block(body));
            }
            StmtKind::Break => self.may_leave,
            StmtKind::Continue => true,
            StmtKind::Return(value) => {
                let sort = self.expr(value)?;
                self.depth == 0 && if self.lists_moves { sort.are_moves() } else { sort.is_same() }
            }
            StmtKind::Yield(value) => self.lists_moves && self.expr(value)?.is_move(),
            StmtKind::YieldFrom(moves) => self.lists_moves && self.expr(moves)?.are_moves(),
            StmtKind::Expr(Expr {
                kind: ExprKind::MethodCall { object, method: Method::Append, arguments },
                ..
            }) => self.expr(object)? == Moves && self.arguments(arguments)?.iter().all(Sort::is_move),
            _ => false,
        };
        holds.then_some(())
    }

    fn assign(&mut self, target: &Target, sort: Sort) -> Option<()> {
        match (&target.kind, sort) {
            (_, Fleeting) => None,
            (&TargetKind::Variable(Variable::Local(slot)), sort) => {
                self.locals.insert(slot, sort);
                Some(())
            }
            (TargetKind::Unpack { items, starred: None }, Entry) if items.len() == 2 => {
                self.assign(&items[0], Place).and_then(|()| self.assign(&items[1], Fixed))
            }
            (TargetKind::Unpack { items, starred: None }, Fixed) => {
                items.iter().try_for_each(|item| self.assign(item, Fixed))
            }
            (TargetKind::Index { object, index }, Fixed) => {
                (self.expr(object)? == Row(Fixed.into(), self.depth) && self.expr(index)? == Place)
                    .then_some(())
            }
            _ => None,
        }
    }

    fn condition(&self, expr: &Expr) -> Option<()> {
        self.expr(expr)?.has_same_items().then_some(())
    }

    fn arguments(&self, arguments: &Arguments) -> Option<Vec<Sort>> {
        // A `key` breaks its ties by the order.
        arguments.keywords.iter().all(|(name, _)| name == "reverse").then_some(())?;
        arguments.positional.iter().map(|argument| self.expr(argument)).collect()
    }

    fn expr(&self, expr: &Expr) -> Option<Sort> {
        use ExprKind as E;
        deeper(|| match &expr.kind {
            E::Variable(Variable::Local(slot)) => self.locals.get(slot).cloned(),
            E::Index { object, index } if self.expr(index) == Some(Place) => match self.expr(object)? {
                Row(item, _) => Some(*item),
                _ => None,
            },
            E::Compare(left, links) if matches!(&links[..], [(CompareOp::Eq | CompareOp::Ne, right)] if self.expr(right) == Some(Place)) => {
                (self.expr(left)? == Place).then_some(Fixed)
            }
            E::Unary(UnaryOp::Not, inner) => self.condition(inner).map(|()| Fixed),
            E::Comprehension(inner) => self.comprehension(inner),
            E::Call { callee, arguments } => self.call(callee, &self.arguments(arguments)?),
            E::MethodCall {
                object,
                method: Method::Count | Method::BitLength | Method::BitCount,
                arguments,
            } => {
                self.condition(object)?;
                self.arguments(arguments)?.iter().all(Sort::is_same).then_some(Fixed)
            }
            E::Binary(BinaryOp::Add, ..) => self.joined(expr),
            E::MethodCall { .. } | E::Method { .. } | E::Function { .. } | E::Walrus(..) => None,
            _ => self.of_same_operands(expr),
        })
    }

    fn of_same_operands(&self, expr: &Expr) -> Option<Sort> {
        let is_made = matches!(expr.kind, ExprKind::List(_) | ExprKind::Set(_) | ExprKind::Dict(_));
        let mut sort = Some(if is_made { Fleeting } else { Fixed });
        Node::Expr(expr).children(&mut |child| {
            let Node::Expr(child) = child else { return };
            match self.expr(child) {
                Some(Fixed | Length) => {}
                Some(Fleeting) if sort.is_some() => sort = Some(Fleeting),
                _ => sort = None,
            }
        });
        sort
    }

    /// A sum, perhaps of the form `items[:i] + others + items[i + 1:]`.
    fn joined(&self, expr: &Expr) -> Option<Sort> {
        let (mut open, mut before, mut after, mut sorts) = (vec![expr], Vec::new(), Vec::new(), Vec::new());
        while let Some(term) = open.pop() {
            match &term.kind {
                ExprKind::Binary(BinaryOp::Add, a, b) => open.extend([&**a, &**b]),
                ExprKind::Slice { object, slice } if matches!(self.expr(object), Some(Row(item, _)) if *item == Fixed) =>
                {
                    let (side, place) = match &**slice {
                        Slice { lower: None, upper: Some(place), step: None } => (&mut before, place),
                        Slice {
                            lower: Some(Expr { kind: ExprKind::Binary(BinaryOp::Add, place, one), .. }),
                            upper: None,
                            step: None,
                        } if matches!(&one.kind, ExprKind::Int(one) if *one == 1.into()) => {
                            (&mut after, &**place)
                        }
                        _ => return None,
                    };
                    (self.expr(place)? == Place).then_some(())?;
                    side.push((slot_of(object)?, slot_of(place)?));
                }
                _ => sorts.push(self.expr(term).filter(Sort::has_same_items)?),
            }
        }
        match before.is_empty() && sorts.iter().all(Sort::is_same) {
            _ if before != after => None,
            true => Some(if sorts.contains(&Fleeting) { Fleeting } else { Fixed }),
            false => Some(Bag(Fixed.into())),
        }
    }

    fn comprehension(&self, comprehension: &Comprehension) -> Option<Sort> {
        let (mut inner, mut sources) = (self.clone(), Vec::new());
        for level in &comprehension.loops {
            let source = inner.expr(&level.iterable)?;
            inner.assign(&level.target, source.items()?.0)?;
            level.conditions.iter().try_for_each(|condition| inner.condition(condition))?;
            sources.push(source);
        }
        let item = inner.expr(&comprehension.element)?;
        let is_whole = comprehension.loops[0].conditions.is_empty();
        Some(match (&comprehension.kind, &sources[..]) {
            (ComprehensionKind::Dict(_), _) => return None,
            _ if item.is_same() && sources.iter().all(Sort::is_same) => Fleeting,
            (ComprehensionKind::List, [Row(..)]) if is_whole && item == Fixed => Row(item.into(), self.depth),
            _ => Bag(item.into()),
        })
    }

    fn call(&self, callee: &Expr, arguments: &[Sort]) -> Option<Sort> {
        use Builtin as B;
        let are_same = arguments.iter().all(Sort::is_same);
        let ExprKind::Builtin(builtin) = callee.kind else {
            return (are_same && matches!(callee.kind, ExprKind::Variable(Variable::Global(_))))
                .then_some(Fleeting);
        };
        Some(match (builtin, arguments) {
            (B::Len, [Row(..)]) => Length,
            (B::Range, [Length]) => Row(Place.into(), usize::MAX),
            (B::Enumerate, [Row(item, _)]) if **item == Fixed => Row(Entry.into(), usize::MAX),
            (B::Tuple | B::List, [Row(item, _)]) => Row(item.clone(), self.depth),
            (B::Tuple | B::List | B::Sorted | B::Set, [Row(item, _) | Bag(item)]) => Bag(item.clone()),
            (B::Len | B::Sum | B::Min | B::Max | B::Any | B::All, [items]) if items.has_same_items() => Fixed,
            (B::Split | B::Gain, parts) if parts.iter().all(Sort::is_move) => Move,
            (B::Range | B::Abs | B::Min | B::Max | B::Int | B::Isqrt | B::Gcd | B::Divmod, _) if are_same => {
                Fixed
            }
            _ => return are_same.then_some(Fleeting),
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::game::Budget;
    use crate::rules::Rules;

    fn is_proved(rules: &str) -> bool {
        let source = format!("{rules}\ndef canonical(*h): return tuple(sorted(h))");
        super::is_proved(&Rules::load("rules.py", &source, &[], false, &Budget::default()).unwrap())
    }

    const EACH: &str = "def moves(*h):\n for i, x in enumerate(h):\n  for k in range(x):\n   ";

    #[test]
    fn proves_the_usual_ways_to_change_one_heap() {
        for body in [
            "yield h[:i] + (k,) + h[i + 1:]",
            "if k < max(h) - 1: yield h[:i] + h[i + 1:] + (k, x - k - 1)",
            "b = list(h); b[i] -= k + 1; yield tuple(b)",
            "yield [k if j == i else y for j, y in enumerate(h)]\ndef over(*h): return sum(h) < 5",
        ] {
            assert!(is_proved(&format!("{EACH}{body}")), "{body}");
        }
        assert!(is_proved(
            "def moves(*h): return [h[:i] + (k,) + h[i + 1:] for i in range(len(h)) for k in range(h[i])]"
        ));
    }

    #[test]
    fn proves_nothing_that_can_tell_the_order() {
        for body in [
            "if i > 0: yield h[:i] + (k,) + h[i + 1:]",
            "if h[0] == 4: yield h[:i] + (k,) + h[i + 1:]",
            "yield h[:i] + (k,)",
            "yield h[:i] + (i,) + h[i + 1:]",
            "yield h[:i] + (k,) + h[i + 2:]",
            "yield h[:i] + (k,) + h[i + 1:]; return",
            "yield h[:i] + (k,) + h[i + 1:]\n  break",
            "yield h[:i] + (k,) + h[i + 1:]\ndef over(*h): return h[-1] == 0",
            "yield h[:i] + (k,) + h[i + 1:]\ndef valid(*h): return h == tuple(sorted(h))",
            "yield h[:i] + (last if i else k,) + h[i + 1:]; last = k",
        ] {
            assert!(!is_proved(&format!("{EACH}{body}")), "{body}");
        }
        for top in [
            "b = list(h)\n for i in range(len(h)):\n  b[i] = 0\n  yield tuple(b)",
            "g = (x for x in h)\n for x in h:\n  if any(g): yield ()",
        ] {
            assert!(!is_proved(&format!("def moves(*h):\n {top}")), "{top}");
        }
    }
}
