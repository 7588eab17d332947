//! Visiting every node of a program.

use super::ast::{
    Arguments, ComprehensionKind, Expr, ExprKind, FormatPart, Slice, Stmt, StmtKind, Target, TargetKind,
};
use crate::game::deeper;

/// Any node of the tree.
#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    Stmt(&'a Stmt),
    Expr(&'a Expr),
    Target(&'a Target),
}

type Visit<'v, 'a> = &'v mut dyn FnMut(Node<'a>);

impl<'a> Node<'a> {
    /// Visits this node and all below it, but not the bodies of nested functions, whose slots are their own.
    pub(crate) fn walk(self, visit: Visit<'_, 'a>) {
        visit(self);
        deeper(|| self.children(&mut |child| child.walk(visit)));
    }

    /// Visits every expression at or below this node, in nested functions too.
    pub(crate) fn all_exprs(self, visit: &mut dyn FnMut(&'a Expr)) {
        self.walk(&mut |node| {
            let Self::Expr(expr) = node else { return };
            visit(expr);
            if let ExprKind::Function { function, .. } = &expr.kind {
                function.body.iter().for_each(|stmt| Self::Stmt(stmt).all_exprs(visit));
            }
        });
    }

    /// Visits the nodes right below this one. Those of a function are its defaults.
    pub(crate) fn children(self, visit: Visit<'_, 'a>) {
        match self {
            Self::Stmt(stmt) => stmt_children(stmt, visit),
            Self::Expr(expr) => expr_children(expr, visit),
            Self::Target(target) => match &target.kind {
                TargetKind::Variable(_) => {}
                TargetKind::Unpack { items, .. } => items.iter().map(Self::Target).for_each(visit),
                TargetKind::Index { object, index } => exprs([&**object, index], visit),
                TargetKind::Slice { object, slice } => sliced(object, slice, visit),
            },
        }
    }
}

fn exprs<'a>(exprs: impl IntoIterator<Item = &'a Expr>, visit: Visit<'_, 'a>) {
    exprs.into_iter().map(Node::Expr).for_each(visit);
}

fn stmts<'a>(stmts: impl IntoIterator<Item = &'a Stmt>, visit: Visit<'_, 'a>) {
    stmts.into_iter().map(Node::Stmt).for_each(visit);
}

fn sliced<'a>(object: &'a Expr, slice: &'a Slice, visit: Visit<'_, 'a>) {
    exprs([object].into_iter().chain(&slice.lower).chain(&slice.upper).chain(&slice.step), visit);
}

fn called<'a>(callee: &'a Expr, arguments: &'a Arguments, visit: Visit<'_, 'a>) {
    let keywords = arguments.keywords.iter().map(|(_, value)| value);
    exprs([callee].into_iter().chain(&arguments.positional).chain(keywords), visit);
}

fn formatted<'a>(parts: &'a [FormatPart], visit: Visit<'_, 'a>) {
    for part in parts {
        if let FormatPart::Value { value, spec } = part {
            visit(Node::Expr(value));
            formatted(spec, visit);
        }
    }
}

fn stmt_children<'a>(stmt: &'a Stmt, visit: Visit<'_, 'a>) {
    match &stmt.kind {
        StmtKind::Break | StmtKind::Continue => {}
        StmtKind::Expr(value)
        | StmtKind::Return(value)
        | StmtKind::Yield(value)
        | StmtKind::YieldFrom(value) => {
            visit(Node::Expr(value));
        }
        StmtKind::Assign { targets, value } => {
            visit(Node::Expr(value));
            targets.iter().map(Node::Target).for_each(visit);
        }
        StmtKind::Update { target, value, .. } => {
            visit(Node::Target(target));
            visit(Node::Expr(value));
        }
        StmtKind::Delete(targets) => targets.iter().map(Node::Target).for_each(visit),
        StmtKind::If { branches, otherwise } => {
            for (condition, body) in branches {
                visit(Node::Expr(condition));
                stmts(body, visit);
            }
            stmts(otherwise, visit);
        }
        StmtKind::For { target, iterable, body, otherwise } => {
            visit(Node::Expr(iterable));
            visit(Node::Target(target));
            stmts(body.iter().chain(otherwise), visit);
        }
        StmtKind::While { condition, body, otherwise } => {
            visit(Node::Expr(condition));
            stmts(body.iter().chain(otherwise), visit);
        }
        StmtKind::Assert { condition, message } => exprs([condition].into_iter().chain(message), visit),
        StmtKind::Raise { message, .. } => exprs(message, visit),
    }
}

fn expr_children<'a>(expr: &'a Expr, visit: Visit<'_, 'a>) {
    use ExprKind as E;
    match &expr.kind {
        E::None | E::Bool(_) | E::Int(_) | E::Float(_) | E::Str(_) | E::Draw => {}
        E::Variable(_) | E::Builtin(_) | E::Row(_) => {}
        E::Tuple(items) | E::List(items) | E::Set(items) | E::And(items) | E::Or(items) => {
            exprs(items, visit)
        }
        E::Dict(items) => exprs(items.iter().flat_map(|(key, value)| key.iter().chain([value])), visit),
        E::Starred(inner) | E::Unary(_, inner) | E::Walrus(_, inner) | E::Method { object: inner, .. } => {
            visit(Node::Expr(inner));
        }
        E::Binary(_, left, right) | E::Index { object: left, index: right } => exprs([&**left, right], visit),
        E::Compare(first, rest) => {
            exprs([&**first].into_iter().chain(rest.iter().map(|link| &link.1)), visit)
        }
        E::If { condition, then, otherwise } => exprs([&**condition, then, otherwise], visit),
        E::Slice { object, slice } => sliced(object, slice, visit),
        E::Call { callee, arguments } | E::MethodCall { object: callee, arguments, .. } => {
            called(callee, arguments, visit);
        }
        E::Function { defaults, .. } => exprs(defaults.iter().map(|(_, default)| default), visit),
        E::Comprehension(comprehension) => {
            for level in &comprehension.loops {
                visit(Node::Expr(&level.iterable));
                visit(Node::Target(&level.target));
                exprs(&level.conditions, visit);
            }
            visit(Node::Expr(&comprehension.element));
            if let ComprehensionKind::Dict(value) = &comprehension.kind {
                visit(Node::Expr(value));
            }
        }
        E::Format(parts) => formatted(parts, visit),
    }
}
