//! Python source to a checked program. Only this module knows Ruff's parser.

mod checks;
mod expr;
mod function;
mod imports;
mod memo;
mod module;
mod nesting;
mod pattern;
mod reach;
mod records;
mod scope;
mod settings;
mod stmt;

use std::sync::Arc;

use ruff_python_ast as py;
use ruff_python_parser::ParseError;
use ruff_text_size::Ranged;

pub(super) use module::{File, file};
pub(super) use scope::Namespace;
use scope::Scope;
pub(crate) use settings::{Rows, Setting, SettingValue};

use super::ast::{Expr, ExprKind, Function, MAX_NESTING, Parameters, Span, Stmt, StmtKind};
use super::limits::{MAX_SOURCE, exceeded};
use super::source::Source;
use crate::game::{Error, Fields, Result, deeper};

/// An expression as a function of the fields. Without any, it is a literal and has no row either.
pub(super) fn expression(
    source: &Source,
    names: &Namespace,
    fields: Option<&Fields>,
) -> Result<Arc<Function>> {
    parsed(source, ruff_python_parser::parse_expression, |tree| {
        let mut lowering = Lowering::new(source, names, fields.is_some());
        let mut parameters = Parameters::default();
        if let Some(Fields { named, rest }) = fields {
            (parameters.positional, parameters.rest) = (named.len(), rest.is_some());
            for field in named.iter().chain(rest) {
                lowering.scope().declare(&field.name);
            }
        }
        lowering.scope().declare_all(scope::Bindings::of_expr(source, &tree.body)?);
        let value = lowering.expr(&tree.body)?;
        let span = value.span;
        Ok(lowering.finish(
            &source.name,
            span,
            parameters,
            vec![Stmt { kind: StmtKind::Return(value), span }],
        ))
    })
}

/// Parses the source and hands the tree to `read`, with stack enough to drop the tree afterwards.
fn parsed<Tree, T>(
    source: &Source,
    parse: fn(&str) -> Result<ruff_python_parser::Parsed<Tree>, ParseError>,
    read: impl FnOnce(&Tree) -> Result<T>,
) -> Result<T> {
    if source.text.len() > MAX_SOURCE {
        let message = format!("{} is larger than the limit of {} MB", source.name, MAX_SOURCE >> 20);
        return Err(exceeded(message).help("keep the data in a file of its own: `--set NAME=@FILE`"));
    }
    nesting::with_room(source, || match parse(&source.text) {
        Ok(tree) => read(tree.syntax()),
        Err(error) => Err(checks::syntax_error(source, &error)),
    })
}

fn span_of(node: &impl Ranged) -> Span {
    Span { start: node.start().into(), end: node.end().into() }
}

/// The module's docstring, without the indentation of its later lines.
fn docstring(body: &[py::Stmt]) -> Option<String> {
    let text = body.first()?.as_expr_stmt()?.value.as_string_literal_expr()?.value.to_str();
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = text.lines().skip(1).filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let lines: Vec<&str> = text.lines().map(|line| line[margin.min(indent(line))..].trim_end()).collect();
    Some(lines.join("\n").trim().to_owned())
}

/// Turns Ruff's tree into ours.
struct Lowering<'a> {
    source: &'a Source,
    namespace: &'a Namespace,
    /// The enclosing functions. The first is the top level, or the expression.
    scopes: Vec<Scope>,
    /// Whether this is an expression over the fields, which sees `win`, `G` and the like.
    has_row: bool,
    /// The span that every expression gets, where the source is not the file that errors will quote.
    marked_as: Option<Span>,
    depth: usize,
}

impl<'a> Lowering<'a> {
    fn new(source: &'a Source, namespace: &'a Namespace, has_row: bool) -> Self {
        Self { source, namespace, scopes: vec![Scope::default()], has_row, marked_as: None, depth: 0 }
    }

    fn error(&self, node: &impl Ranged, message: impl Into<String>) -> Error {
        self.source.error(span_of(node), message)
    }

    fn unsupported(&self, node: &impl Ranged, what: &str, instead: &str) -> Error {
        self.error(node, format!("rules cannot use {what}")).help(instead)
    }

    /// Lowers one level further down.
    fn nested<T>(&mut self, node: &impl Ranged, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= MAX_NESTING {
            return Err(nesting::too_deep(self.source, span_of(node)));
        }
        self.depth += 1;
        let lowered = deeper(|| lower(self));
        self.depth -= 1;
        lowered
    }

    /// Closes the innermost scope.
    fn finish(&mut self, name: &str, span: Span, parameters: Parameters, body: Vec<Stmt>) -> Arc<Function> {
        let Scope { locals, captures, is_generator, .. } = self.scopes.pop().unwrap_or_default();
        let (id, name) = (Function::fresh_id(), name.to_owned());
        Arc::new(Function { id, name, span, parameters, locals, captures, is_generator, body })
    }
}

impl ExprKind {
    fn at(self, span: Span) -> Expr {
        Expr { kind: self, span }
    }
}
