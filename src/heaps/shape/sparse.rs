//! Recognises subtraction games whose amounts are not linear, such as the squares or the primes.
//!
//! `moves` is run once for all heaps up to a horizon. Its variables are the same at every heap, or rise with
//! it, so each statement is reached from some least heap on. Whatever breaks that rule is refused.

use std::collections::BTreeMap;

use hashbrown::HashSet;
use num_traits::ToPrimitive;

use super::HeapGame;
use super::curve::{Curve, Local, NEVER, Scope, Test};
use crate::game::{Budget, Game, Moves, Position, Result, deeper};
use crate::heaps::take_break::{Take, TakeBreak};
use crate::rules::ast::{
    Builtin, CompareOp, ComprehensionKind, Expr, ExprKind, Function, Method, Slot, Stmt, StmtKind, Target,
    TargetKind, Variable,
};
use crate::rules::{Constant, Hook, Rules};

/// The most amounts that are listed. With more, a kernel gains nothing on machine code.
const MOST_AMOUNTS: usize = 1 << 20;

/// A set of amounts that goes on beyond this heap is taken to have no end.
const FAR: usize = 1 << 16;

impl HeapGame {
    /// The subtraction game that has exactly the rules' moves at every heap up to `last`, or at every heap.
    pub(crate) fn recognise_sparse(
        rules: &Rules,
        last: Option<usize>,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let horizon = last.unwrap_or(FAR);
        let run = Run::whole(rules, horizon, budget).filter(|(run, _)| last.is_some() || !run.is_cut_off);
        let Some((run, least)) = run else { return budget.check().map(|()| None) };
        let mut amounts = run.amounts;
        if run.has_opaque_test {
            // Such a test does not read the heap, so the largest heap shows which amounts pass it.
            let mut moves = Moves::default();
            if rules.moves(&horizon.into(), &mut moves, budget).is_err() {
                return budget.check().map(|()| None);
            }
            let left: HashSet<_> = moves.all_parts().iter().filter_map(Position::as_i64).collect();
            amounts.retain(|amount, _| left.contains(&((horizon - amount) as i64)));
        }
        let takes = amounts.into_iter().map(|(amount, from)| Take::exactly(amount, from - amount)).collect();
        let moves = TakeBreak { takes, horizon: run.is_cut_off.then_some(horizon), ..TakeBreak::default() };
        Ok(Some(Self { moves: moves.tidied(), least }))
    }
}

/// The heaps that reach a statement.
#[derive(Clone, Copy)]
struct Reach {
    /// Those that are still in the loop: all from this one on.
    looping: i128,
    /// Those that are here.
    here: i128,
    /// Whether others of the loop's heaps may be elsewhere, so that an assignment does not hold for all.
    is_branch: bool,
}

/// A run of `moves`. Its methods give `None` for whatever they do not understand.
struct Run<'a> {
    scope: Scope<'a>,
    budget: &'a Budget,
    horizon: i128,
    /// The least valid heap, if `valid` rules out the smaller ones.
    floor: Option<i128>,
    /// Each amount, with the least heap that may take it.
    amounts: BTreeMap<usize, usize>,
    /// The variables that were assigned in the loop, and whether on a branch.
    assigned: Vec<(Slot, bool)>,
    is_in_loop: bool,
    has_opaque_test: bool,
    /// Whether larger heaps than the horizon would run otherwise.
    is_cut_off: bool,
}

fn function(rules: &Rules, hook: Hook) -> Option<(&Function, Scope<'_>)> {
    let function = &*rules.hook(hook)?.function;
    let mut locals = vec![Local::Unset; function.locals.len()];
    (function.parameters.count() == 1 && function.parameters.positional == 1).then_some(())?;
    locals[0] = Local::Int(Curve::heap());
    Some((function, Scope { rules, locals }))
}

/// The one expression that a hook returns.
fn predicate(rules: &Rules, hook: Hook) -> Option<(&Expr, Scope<'_>)> {
    let (function, scope) = function(rules, hook)?;
    let mut body = function.body.iter().filter(|statement| !is_docstring(statement));
    if let StmtKind::Return(value) = &body.next()?.kind { Some((value, scope)) } else { None }
}

fn is_docstring(statement: &Stmt) -> bool {
    matches!(&statement.kind, StmtKind::Expr(Expr { kind: ExprKind::Str(_), .. }))
}

/// The least valid heap. `valid` is asked about negative heaps too, so only a plain comparison is taken.
fn floor(rules: &Rules) -> Option<i128> {
    let (value, scope) = predicate(rules, Hook::Valid)?;
    let ExprKind::Compare(left, rest) = &value.kind else { return None };
    let is_plain = |side| scope.int(side).is_some_and(|curve| curve.fixed().or(curve.offset()).is_some());
    let [(op, right)] = &rest[..] else { return None };
    match scope.test(value)? {
        Test::From(least @ 0..) if is_plain(left) && is_plain(right) && *op != CompareOp::Ne => Some(least),
        _ => None,
    }
}

fn slot(target: &Target) -> Option<Slot> {
    if let TargetKind::Variable(Variable::Local(slot)) = target.kind { Some(slot) } else { None }
}

impl<'a> Run<'a> {
    /// The finished run, and the least valid heap.
    fn whole(rules: &'a Rules, horizon: usize, budget: &'a Budget) -> Option<(Self, usize)> {
        let floor = if rules.has(Hook::Valid) { Some(floor(rules)?) } else { None };
        let mut first = floor.unwrap_or(0);
        if rules.has(Hook::Over) {
            let (value, scope) = predicate(rules, Hook::Over)?;
            let Test::Below(heap) = scope.test(value)? else { return None };
            first = first.max(heap);
        }
        let (moves, scope) = function(rules, Hook::Moves)?;
        let mut run = Self {
            scope,
            budget,
            horizon: horizon as i128,
            floor,
            amounts: BTreeMap::new(),
            assigned: Vec::new(),
            is_in_loop: false,
            has_opaque_test: false,
            is_cut_off: false,
        };
        run.body(moves, Reach { looping: first, here: first, is_branch: false })?;
        Some((run, floor.unwrap_or(0).to_usize()?))
    }

    /// A function that yields, or that builds one list and returns it at its end.
    fn body(&mut self, function: &Function, mut reach: Reach) -> Option<()> {
        if function.is_generator {
            return self.block(&function.body, &mut reach);
        }
        let (Stmt { kind: StmtKind::Return(value), .. }, before) = function.body.split_last()? else {
            return None;
        };
        for statement in before {
            match &statement.kind {
                StmtKind::Assign { targets, value: Expr { kind: ExprKind::List(items), .. } }
                    if items.is_empty() =>
                {
                    let ([target], ExprKind::Variable(Variable::Local(list))) = (&targets[..], &value.kind)
                    else {
                        return None;
                    };
                    (slot(target)? == *list && self.amounts.is_empty()).then_some(())?;
                    self.scope.locals[*list] = Local::Moves;
                }
                _ => self.statement(statement, &mut reach)?,
            }
        }
        if self.is_list(value) { Some(()) } else { self.comprehension(value, reach) }
    }

    fn is_list(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Variable(Variable::Local(slot)) if matches!(self.scope.locals[slot], Local::Moves))
    }

    fn is_beyond(&mut self, heap: i128) -> bool {
        self.is_cut_off |= heap > self.horizon && heap != NEVER;
        heap > self.horizon
    }

    fn block(&mut self, block: &[Stmt], reach: &mut Reach) -> Option<()> {
        block.iter().try_for_each(|statement| deeper(|| self.statement(statement, reach)))
    }

    fn statement(&mut self, statement: &Stmt, reach: &mut Reach) -> Option<()> {
        if self.is_beyond(reach.here) || is_docstring(statement) {
            return Some(());
        }
        match &statement.kind {
            StmtKind::Yield(to) => self.give(to, *reach),
            StmtKind::YieldFrom(moves) => self.comprehension(moves, *reach),
            StmtKind::Expr(Expr {
                kind: ExprKind::MethodCall { object, method: Method::Append, arguments },
                ..
            }) => {
                let ([to], []) = (&arguments.positional[..], &arguments.keywords[..]) else { return None };
                self.is_list(object).then(|| self.give(to, *reach))?
            }
            StmtKind::Assign { targets, value } => match (&targets[..], &value.kind) {
                (
                    [Target { kind: TargetKind::Unpack { items, starred: None }, .. }],
                    ExprKind::Tuple(values),
                ) => {
                    let values: Vec<_> =
                        values.iter().map(|value| self.scope.int(value)).collect::<Option<_>>()?;
                    (items.len() == values.len()).then_some(())?;
                    items
                        .iter()
                        .zip(values)
                        .try_for_each(|(target, value)| self.assign(target, value, *reach))
                }
                ([target], _) => self.assign(target, self.scope.int(value)?, *reach),
                _ => None,
            },
            StmtKind::Update { target, op, value } => {
                let Local::Int(old) = self.scope.locals[slot(target)?].clone() else { return None };
                self.assign(target, old.combine(*op, self.scope.int(value)?)?, *reach)
            }
            StmtKind::If { branches, otherwise } => {
                let [(condition, then)] = &branches[..] else { return None };
                self.choice(condition, then, otherwise, reach)
            }
            StmtKind::For { target, iterable, body, otherwise } if otherwise.is_empty() => {
                self.each(target, iterable, *reach, &mut |run, reach| run.block(body, reach))
            }
            StmtKind::While { condition, body, otherwise } if otherwise.is_empty() => {
                self.repeat(*reach, &mut |run, reach| {
                    run.leave_unless(run.scope.test(condition)?, reach)?;
                    run.block(body, reach)
                })
            }
            _ => None,
        }
    }

    fn assign(&mut self, target: &Target, value: Curve, reach: Reach) -> Option<()> {
        let slot = slot(target).filter(|&slot| !matches!(self.scope.locals[slot], Local::Moves))?;
        self.scope.locals[slot] = Local::Int(value);
        if !self.assigned.contains(&(slot, reach.is_branch)) {
            self.assigned.push((slot, reach.is_branch));
        }
        Some(())
    }

    /// Forgets the variables that now differ from heap to heap: those of branches, or all of a loop's.
    fn forget(&mut self, only_branches: bool) {
        for (slot, _) in self.assigned.extract_if(.., |&mut (_, is_branch)| is_branch || !only_branches) {
            self.scope.locals[slot] = Local::Unknown;
        }
    }

    fn choice(
        &mut self,
        condition: &Expr,
        then: &[Stmt],
        otherwise: &[Stmt],
        reach: &mut Reach,
    ) -> Option<()> {
        let exit = |block: &[Stmt]| match block {
            [Stmt { kind: StmtKind::Break, .. }] => Some(true),
            [Stmt { kind: StmtKind::Continue, .. }] => Some(false),
            _ => None,
        };
        let (test, rest, leaves) = match (exit(then), exit(otherwise)) {
            (Some(leaves), _) => (self.scope.test(condition)?.not(), otherwise, leaves),
            (_, Some(leaves)) => (self.scope.test(condition)?, then, leaves),
            _ => {
                let mut inner = *reach;
                otherwise.is_empty().then(|| self.filter(condition, &mut inner))??;
                self.block(then, &mut inner)?;
                self.forget(true);
                // An exit inside the branch would let small heaps go on where large ones do not.
                return (!has_exit(then)).then_some(());
            }
        };
        if leaves { self.leave_unless(test, reach) } else { self.narrow(test, reach) }?;
        self.block(rest, reach)
    }

    /// Goes on with the heaps at which a condition holds.
    fn filter(&mut self, condition: &Expr, reach: &mut Reach) -> Option<()> {
        match &condition.kind {
            _ if self.is_beyond(reach.here) => Some(()),
            ExprKind::And(all) => all.iter().try_for_each(|condition| self.filter(condition, reach)),
            _ => self.narrow(self.scope.test(condition)?, reach),
        }
    }

    fn narrow(&mut self, test: Test, reach: &mut Reach) -> Option<()> {
        reach.is_branch = true;
        match test {
            Test::From(heap) => reach.here = reach.here.max(heap),
            Test::Below(heap) if heap <= reach.here => reach.here = NEVER,
            Test::Below(heap) => (heap == NEVER).then_some(())?,
            Test::Opaque => self.has_opaque_test = true,
        }
        Some(())
    }

    /// Takes the heaps at which a test fails out of the loop.
    fn leave_unless(&mut self, test: Test, reach: &mut Reach) -> Option<()> {
        (test != Test::Opaque && !reach.is_branch).then(|| self.narrow(test, reach))??;
        *reach = Reach { looping: reach.here, here: reach.here, is_branch: false };
        Some(())
    }

    /// Runs a loop's rounds until no heap is left in it.
    fn repeat(
        &mut self,
        mut reach: Reach,
        round: &mut dyn FnMut(&mut Self, &mut Reach) -> Option<()>,
    ) -> Option<()> {
        (!std::mem::replace(&mut self.is_in_loop, true) && !reach.is_branch).then_some(())?;
        self.assigned.clear();
        for count in 0..self.horizon.min(1 << 26) + MOST_AMOUNTS as i128 {
            if self.is_beyond(reach.looping) {
                self.forget(false);
                self.is_in_loop = false;
                return Some(());
            }
            (count % 4096 > 0 || self.budget.check().is_ok()).then_some(())?;
            reach = Reach { here: reach.looping, is_branch: false, ..reach };
            round(self, &mut reach)?;
            self.forget(true);
        }
        None
    }

    fn each(
        &mut self,
        target: &Target,
        iterable: &Expr,
        reach: Reach,
        body: &mut dyn FnMut(&mut Self, &mut Reach) -> Option<()>,
    ) -> Option<()> {
        let (mut items, stop) = self.items(iterable)?;
        self.repeat(reach, &mut |run, reach| {
            let Some(item) = items.next() else { return run.leave_unless(Test::From(NEVER), reach) };
            let bound = stop.as_ref().map_or(Some(0), |stop| stop.reaches(i128::from(item) + 1))?;
            run.leave_unless(Test::From(bound), reach)?;
            run.assign(target, Curve::Fixed(item), *reach)?;
            body(run, reach)
        })
    }

    /// The ints of an iterable, and what they must stay below.
    fn items(&self, iterable: &Expr) -> Option<(Box<dyn Iterator<Item = i64>>, Option<Curve>)> {
        if let Some(Constant::Tuple(items) | Constant::List(items) | Constant::Set(items)) =
            self.scope.global(iterable)
        {
            let int = |item: &Constant| if let Constant::Int(int) = item { int.to_i64() } else { None };
            return Some((Box::new(items.iter().map(int).collect::<Option<Vec<_>>>()?.into_iter()), None));
        }
        let (start, stop, step) = match self.scope.call(iterable)? {
            (Builtin::Range, [stop]) => (None, Some(stop), None),
            (Builtin::Range, [start, stop, step @ ..]) if step.len() < 2 => {
                (Some(start), Some(stop), step.first())
            }
            (Builtin::Count, all @ ([] | [_] | [_, _])) => (all.first(), None, all.get(1)),
            _ => return None,
        };
        let small = |expr: Option<&Expr>, usual| {
            expr.map_or(Some(usual), |expr| self.scope.int(expr)?.fixed()?.to_i32())
        };
        let (start, step) = (small(start, 0)?, small(step, 1).filter(|&step| step > 0)?);
        let stop = stop.map_or(Some(None), |stop| self.scope.int(stop).map(Some))?;
        Some((Box::new((i64::from(start)..).step_by(step as usize)), stop))
    }

    fn comprehension(&mut self, expr: &Expr, reach: Reach) -> Option<()> {
        let ExprKind::Comprehension(moves) = &expr.kind else { return None };
        let ([each], false) = (&moves.loops[..], matches!(moves.kind, ComprehensionKind::Dict(_))) else {
            return None;
        };
        self.each(&each.target, &each.iterable, reach, &mut |run, reach| {
            each.conditions.iter().try_for_each(|condition| run.filter(condition, reach))?;
            if run.is_beyond(reach.here) { Some(()) } else { run.give(&moves.element, *reach) }
        })
    }

    /// Notes a move, which must take a positive amount and leave no negative heap.
    fn give(&mut self, to: &Expr, reach: Reach) -> Option<()> {
        let amount = -i128::from(self.scope.int(to)?.offset()?);
        let from = self.floor.map_or(reach.here, |floor| reach.here.max(amount + floor));
        (0 < amount && amount <= from && self.amounts.len() < MOST_AMOUNTS).then_some(())?;
        if self.is_beyond(from) {
            return Some(());
        }
        (*self.amounts.entry(amount as usize).or_insert(from as usize) == from as usize).then_some(())
    }
}

/// Whether a block may leave the round of its loop.
fn has_exit(block: &[Stmt]) -> bool {
    block.iter().any(|statement| match &statement.kind {
        StmtKind::If { branches, otherwise } => {
            has_exit(otherwise) || branches.iter().any(|(_, then)| has_exit(then))
        }
        other => matches!(other, StmtKind::Break | StmtKind::Continue),
    })
}
