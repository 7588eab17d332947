//! A bound on the depth of a syntax tree, read off the tokens.
//!
//! Ruff builds a tree of any depth, which then overflows the stack when it is dropped. So the source
//! is measured first. The bound is loose; lowering enforces the exact limit.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::Mode;
use ruff_python_parser::lexer::lex;

use crate::game::{Error, Result, deeper};
use crate::rules::ast::{MAX_NESTING, Span};
use crate::rules::limits::exceeded;
use crate::rules::source::Source;

const MAX_BOUND: usize = 4 * MAX_NESTING;

/// More than one level of Ruff's tree needs in order to be dropped.
const STACK_PER_LEVEL: usize = 1 << 10;

/// The current item within one pair of brackets.
#[derive(Default)]
struct Level {
    /// The bracket that ends it. The parser may skip any other and go on nesting.
    closer: Option<TokenKind>,
    /// The operators since the last `and` or `or`, whose operands lie side by side.
    operators: usize,
    /// Each `else` and `lambda`, which nest all that follows.
    tails: usize,
    /// Lambdas whose parameters are still being read, so that a comma ends no item.
    open_lambdas: usize,
    /// The depth of the deepest brackets in this item.
    inner: usize,
    /// The depth of the deepest item so far.
    deepest: usize,
}

/// Runs `work` on a source that does not nest too deep.
pub(super) fn with_room<T>(source: &Source, work: impl FnOnce() -> Result<T>) -> Result<T> {
    match bound(&source.text) {
        None => Err(too_deep(source, first_excess(&source.text))),
        Some(depth) if depth < 100 || cfg!(target_family = "wasm") => deeper(work),
        Some(depth) => stacker::grow((1 << 20) + depth * STACK_PER_LEVEL, work),
    }
}

pub(super) fn too_deep(source: &Source, span: Span) -> Error {
    let error = exceeded(format!("this nests deeper than the limit of {MAX_NESTING} levels"));
    source.mark(error.help("name some of its parts, or use `sum` or a loop for a long chain"), span)
}

/// The lexer tells no offsets, so the place is found as the shortest prefix that is too deep.
fn first_excess(text: &str) -> Span {
    let (mut fine, mut deep) = (0, text.len());
    while deep - fine > 1 {
        let middle = fine.midpoint(deep);
        match bound(&text[..text.floor_char_boundary(middle)]) {
            Some(_) => fine = middle,
            None => deep = middle,
        }
    }
    Span { start: fine as u32, end: deep as u32 }
}

fn bound(text: &str) -> Option<usize> {
    use TokenKind as T;
    let mut lexer = lex(text, Mode::Module);
    let (mut level, mut outer) = (Level::default(), Vec::<(Level, usize)>::new());
    let (mut around, mut indents, mut most) = (0, 0_usize, 0);
    loop {
        match lexer.next_token() {
            T::EndOfFile => return Some(most),
            T::Indent => indents += 1,
            T::Dedent => indents = indents.saturating_sub(1),
            opener @ (T::Lpar | T::Lsqb | T::Lbrace) => {
                level.operators += 1;
                let within = around + level.operators + level.tails;
                outer.push((std::mem::take(&mut level), std::mem::replace(&mut around, within)));
                level.closer = Some(match opener {
                    T::Lpar => T::Rpar,
                    T::Lsqb => T::Rsqb,
                    _ => T::Rbrace,
                });
            }
            closer if level.closer == Some(closer) => {
                if let Some((mut parent, before)) = outer.pop() {
                    parent.inner = parent.inner.max(level.deepest);
                    (level, around) = (parent, before);
                }
            }
            T::Comma if level.open_lambdas > 0 => {}
            T::Comma | T::Newline | T::Semi => {
                level = Level { closer: level.closer, deepest: level.deepest, ..Level::default() }
            }
            T::Colon if level.open_lambdas > 0 => level.open_lambdas -= 1,
            T::Lambda => (level.tails, level.open_lambdas) = (level.tails + 1, level.open_lambdas + 1),
            T::Else | T::If | T::Yield | T::Colon => level.tails += 1,
            T::And | T::Or => level.operators = 0,
            kind if kind.is_operator() || kind.is_non_soft_keyword() => level.operators += 1,
            _ => {}
        }
        let depth = level.operators + level.tails + level.inner;
        level.deepest = level.deepest.max(depth);
        most = most.max(indents + around + depth);
        if most > MAX_BOUND {
            return None;
        }
    }
}
