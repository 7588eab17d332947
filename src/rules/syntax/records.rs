//! Named tuples, which become plain ones: a field's name stands for its index.

use itertools::Itertools;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as py};

use super::expr::call_of;
use super::reach::{called_name, last_name};
use super::scope::Scope;
use super::{Lowering, span_of};
use crate::game::{Result, deeper};
use crate::rules::ast::{Builtin, Expr, ExprKind, Parameters, Span, Stmt, StmtKind, Variable};

/// The fields of every named tuple that a file defines.
#[derive(Default)]
pub(super) struct Records(Vec<Vec<String>>);

impl Records {
    pub(super) fn of(body: &[py::Stmt]) -> Self {
        let mut records = Self::default();
        records.visit_body(body);
        records
    }
}

impl<'a> Visitor<'a> for Records {
    fn visit_stmt(&mut self, stmt: &'a py::Stmt) {
        let declared = stmt.as_class_def_stmt().and_then(declared_fields);
        self.0.extend(declared.map(|fields| fields.into_iter().map(|field| field.0).collect()));
        deeper(|| visitor::walk_stmt(self, stmt));
    }

    fn visit_expr(&mut self, expr: &'a py::Expr) {
        self.0.extend(
            expr.as_call_expr()
                .filter(|call| called_name(call) == Some("namedtuple"))
                .and_then(listed_fields),
        );
        deeper(|| visitor::walk_expr(self, expr));
    }
}

/// The fields in `namedtuple("Point", "x y")`, if they are written out.
fn listed_fields(call: &py::ExprCall) -> Option<Vec<String>> {
    let text = |expr: &py::Expr| Some(expr.as_string_literal_expr()?.value.to_str().to_owned());
    match call.arguments.find_argument_value("field_names", 1)? {
        py::Expr::Tuple(py::ExprTuple { elts, .. }) | py::Expr::List(py::ExprList { elts, .. }) => {
            elts.iter().map(text).collect()
        }
        all => Some(text(all)?.replace(',', " ").split_whitespace().map(str::to_owned).collect()),
    }
}

/// The fields of `class Point(NamedTuple)` with their defaults, if it has nothing else.
fn declared_fields(class: &py::StmtClassDef) -> Option<Vec<(String, Option<&py::Expr>)>> {
    let [base] = class.bases() else { return None };
    let fields = class.body.iter().filter(|stmt| !stmt.is_expr_stmt()).map(|stmt| {
        let field = stmt.as_ann_assign_stmt()?;
        Some((field.target.as_name_expr()?.id.to_string(), field.value.as_deref()))
    });
    (last_name(base) == Some("NamedTuple")).then(|| fields.collect())?
}

fn item(object: Expr, index: usize, span: Span) -> ExprKind {
    ExprKind::Index { object: Box::new(object), index: Box::new(ExprKind::Int(index.into()).at(span)) }
}

impl Lowering<'_> {
    /// What `namedtuple(...)` gives.
    pub(super) fn listed_record(&mut self, call: &py::ExprCall) -> Result<ExprKind> {
        let defaults = match call.arguments.find_keyword("defaults").map(|named| &named.value) {
            None => Some(&[][..]),
            Some(py::Expr::Tuple(py::ExprTuple { elts, .. }) | py::Expr::List(py::ExprList { elts, .. })) => {
                Some(&elts[..])
            }
            Some(_) => None,
        };
        let written =
            listed_fields(call).zip(defaults).filter(|(names, defaults)| defaults.len() <= names.len());
        let Some((names, defaults)) = written else {
            return Err(self.unsupported(
                call,
                "computed fields",
                "write them out: `namedtuple(\"Point\", \"x y\")`",
            ));
        };
        let defaults =
            std::iter::repeat_n(None, names.len() - defaults.len()).chain(defaults.iter().map(Some));
        self.constructor(names.into_iter().zip(defaults).collect(), span_of(call))
    }

    /// What a class stands for, if it is a named tuple.
    pub(super) fn declared_record(&mut self, class: &py::StmtClassDef) -> Result<Option<Expr>> {
        let span = span_of(&class.name);
        declared_fields(class).map(|fields| Ok(self.constructor(fields, span)?.at(span))).transpose()
    }

    fn constructor(&mut self, fields: Vec<(String, Option<&py::Expr>)>, span: Span) -> Result<ExprKind> {
        let (mut scope, mut defaults, mut items) = (Scope::default(), Vec::new(), Vec::new());
        for (name, default) in fields {
            let slot = scope.slot(&name);
            defaults.extend(self.optional(default)?.map(|default| (slot, default)));
            items.push(ExprKind::Variable(Variable::Local(slot)).at(span));
        }
        self.scopes.push(scope);
        let parameters = Parameters { positional: items.len(), ..Parameters::default() };
        let body = vec![Stmt { kind: StmtKind::Return(ExprKind::Tuple(items).at(span)), span }];
        Ok(ExprKind::Function { function: self.finish("namedtuple", span, parameters, body), defaults })
    }

    /// `object.name`, if that is a field.
    pub(super) fn field(&mut self, path: &py::ExprAttribute) -> Result<Option<ExprKind>> {
        let records = self.namespace.records.0.iter();
        let places = records.filter_map(|fields| fields.iter().position(|name| name == path.attr.as_str()));
        match places.unique().collect_vec()[..] {
            [] => Ok(None),
            [index] => Ok(Some(item(self.expr(&path.value)?, index, span_of(path)))),
            _ => Err(self
                .error(&path.attr, format!("two named tuples have `{}` in different places", path.attr))
                .help("give one of the fields another name")),
        }
    }

    /// A call of `_make` or `_replace`, if this is one.
    pub(super) fn record_method(&mut self, call: &py::ExprCall) -> Result<Option<ExprKind>> {
        let (py::Expr::Attribute(path), span) = (&*call.func, span_of(call)) else { return Ok(None) };
        match (path.attr.as_str(), &call.arguments.args[..]) {
            ("_make", [items]) => return Ok(Some(call_of(Builtin::Tuple, vec![self.expr(items)?]).kind)),
            ("_replace", []) => {}
            _ => return Ok(None),
        }
        let (namespace, changes) = (self.namespace, &call.arguments.keywords);
        let layout = |fields: &Vec<String>| {
            let place = |change: &py::Keyword| {
                fields.iter().position(|name| Some(name.as_str()) == change.arg.as_deref())
            };
            Some((fields.len(), changes.iter().map(place).collect::<Option<Vec<_>>>()?))
        };
        let Ok((len, places)) = namespace.records.0.iter().filter_map(layout).all_equal_value() else {
            return Err(self
                .error(call, "these fields are not those of exactly one named tuple")
                .help("make the new tuple by calling its class"));
        };
        let (object, held) = (self.expr(&path.value)?, Variable::Local(self.scope().slot("record")));
        let is_named = matches!(object.kind, ExprKind::Variable(_));
        let source = if is_named { object.clone() } else { ExprKind::Variable(held).at(span) };
        let mut items = (0..len).map(|index| item(source.clone(), index, span).at(span)).collect_vec();
        for (change, place) in changes.iter().zip(places) {
            items[place] = self.expr(&change.value)?;
        }
        if is_named {
            return Ok(Some(ExprKind::Tuple(items)));
        }
        let steps = vec![ExprKind::Walrus(held, Box::new(object)).at(span), ExprKind::Tuple(items).at(span)];
        Ok(Some(item(ExprKind::Tuple(steps).at(span), 1, span)))
    }
}
