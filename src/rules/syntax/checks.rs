//! Syntax errors, as CPython finds them and at their causes.

use std::cell::OnceCell;

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as py, PythonVersion};
use ruff_python_parser::semantic_errors::{
    LazyImportContext, SemanticSyntaxChecker, SemanticSyntaxContext, SemanticSyntaxError,
};
use ruff_python_parser::{Mode, ParseError, ParseOptions, parse_unchecked};
use ruff_text_size::{Ranged, TextRange};

use super::span_of;
use crate::game::{Error, Result, deeper};
use crate::rules::source::Source;

pub(super) fn syntax_error(source: &Source, error: &ParseError) -> Error {
    if let Some(unclosed) = unclosed_bracket(source, error) {
        return unclosed;
    }
    let mut span = span_of(&error.location);
    // The end of the text is after the last line, where nothing could be marked.
    span.start = span.start.min(source.text.trim_end().len() as u32);
    source.error(span, invalid(error.error.to_string()))
}

fn invalid(mut cause: String) -> String {
    if let Some(first) = cause.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    format!("invalid syntax: {cause}")
}

/// The parser stumbles only where it meets what cannot be inside the bracket, perhaps many lines on.
fn unclosed_bracket(source: &Source, error: &ParseError) -> Option<Error> {
    use TokenKind as T;
    let parsed = parse_unchecked(&source.text, ParseOptions::from(Mode::Module));
    let (mut open, mut wrong) = (Vec::new(), None);
    for token in parsed.tokens().iter() {
        match token.kind() {
            T::Lpar => open.push((T::Rpar, token.range())),
            T::Lsqb => open.push((T::Rsqb, token.range())),
            T::Lbrace => open.push((T::Rbrace, token.range())),
            closer @ (T::Rpar | T::Rsqb | T::Rbrace) if open.last()?.0 == closer => _ = open.pop(),
            T::Rpar | T::Rsqb | T::Rbrace => {
                wrong = Some(token.range());
                break;
            }
            // A string that is not closed may have swallowed the bracket.
            T::Unknown if source.text[token.range()].contains(['"', '\'']) => return None,
            _ => {}
        }
    }
    let (_, bracket) = open.pop().filter(|(_, bracket)| bracket.start() <= error.location.start())?;
    let fate = match wrong {
        Some(wrong) => {
            format!("is closed by `{}` on line {}", &source.text[wrong], source.place(span_of(&wrong)).line)
        }
        None => "is never closed".to_owned(),
    };
    Some(source.error(span_of(&bracket), format!("invalid syntax: this `{}` {fate}", &source.text[bracket])))
}

/// Fails where CPython's compiler refuses what its parser takes, such as `case NAME:` before another case.
pub(super) fn semantic_errors(source: &Source, body: &[py::Stmt]) -> Result<()> {
    let context = Context { source, first: OnceCell::new() };
    Walk { checker: SemanticSyntaxChecker::new(), context: &context }.visit_body(body);
    context
        .first
        .into_inner()
        .map_or(Ok(()), |error| Err(source.error(span_of(&error.range), invalid(error.to_string()))))
}

struct Walk<'a> {
    checker: SemanticSyntaxChecker,
    context: &'a Context<'a>,
}

impl<'a> Visitor<'a> for Walk<'_> {
    fn visit_stmt(&mut self, stmt: &'a py::Stmt) {
        // Lowering knows the scopes, and judges what depends on them.
        if stmt.as_function_def_stmt().is_some_and(|def| def.is_async) {
            return;
        }
        if !matches!(stmt, py::Stmt::Nonlocal(_) | py::Stmt::Return(_)) {
            self.checker.visit_stmt(stmt, self.context);
        }
        deeper(|| visitor::walk_stmt(self, stmt));
    }

    fn visit_expr(&mut self, expr: &'a py::Expr) {
        self.checker.visit_expr(expr, self.context);
        deeper(|| visitor::walk_expr(self, expr));
    }
}

/// It gives every question about scopes the answer that finds no fault.
struct Context<'a> {
    source: &'a Source,
    first: OnceCell<SemanticSyntaxError>,
}

macro_rules! answers {
    ($($question:ident($($given:ty)?) -> $kind:ty = $answer:expr;)*) => {
        $(fn $question(&self $(, _: $given)?) -> $kind { $answer })*
    };
}

impl SemanticSyntaxContext for Context<'_> {
    answers! {
        python_version() -> PythonVersion = PythonVersion::PY312;
        future_annotations_or_stub() -> bool = false;
        lazy_import_context() -> Option<LazyImportContext> = None;
        global(&str) -> Option<TextRange> = None;
        has_nonlocal_binding(&str) -> bool = true;
        is_bound_parameter(&str) -> bool = false;
        in_async_context() -> bool = false;
        in_await_allowed_context() -> bool = true;
        in_yield_allowed_context() -> bool = true;
        in_sync_comprehension() -> bool = false;
        in_class_body_comprehension() -> bool = false;
        in_module_scope() -> bool = true;
        in_function_scope() -> bool = true;
        in_generator_context() -> bool = false;
        in_notebook() -> bool = false;
        in_loop_context() -> bool = true;
    }

    fn source(&self) -> &str {
        &self.source.text
    }

    fn report_semantic_error(&self, error: SemanticSyntaxError) {
        self.first.get_or_init(|| error);
    }
}
