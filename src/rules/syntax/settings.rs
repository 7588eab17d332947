//! `--set`: replacing a parameter's value at its assignment.

use hashbrown::DefaultHashBuilder;
use indexmap::IndexMap;
use itertools::Itertools;

use super::stmt::assignment;
use super::{Lowering, parsed};
use crate::game::{Error, Int, Position, Result, deeper};
use crate::rules::ast::{Builtin, Expr, ExprKind, Node, Span, Stmt, StmtKind, TargetKind, Variable};
use crate::rules::source::Source;

/// A new value for a parameter.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub name: String,
    pub value: SettingValue,
}

#[derive(Clone, Debug)]
pub(crate) enum SettingValue {
    /// Python source. A bare word is a str.
    Literal(String),
    /// A tuple of rows, or of plain values where the parameter's own items are plain.
    Rows(Rows),
}

/// The rows of a file, and the doubts about them that only their use can settle.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    pub rows: Vec<Vec<Position>>,
    /// Where the values make one list: how many of the first rows only count the others.
    pub counts: Result<usize>,
    /// The words of a line that was taken for a title, and the refusal where words may be data.
    pub title: Option<(Vec<Position>, Error)>,
}

impl Rows {
    /// The values as one list. If it `wants_ints`, rows such as `07` are numbers and no board.
    pub(crate) fn flat(&self, wants_ints: bool) -> Result<Vec<Position>> {
        let int = |value: &Position| value.as_str().filter(|_| wants_ints)?.parse::<Int>().ok();
        let values = self.rows[self.counts.clone()?..].iter().flatten();
        Ok(values.map(|value| int(value).map_or_else(|| value.clone(), Position::Int)).collect())
    }
}

impl From<Vec<Vec<Position>>> for Rows {
    fn from(rows: Vec<Vec<Position>>) -> Self {
        Self { rows, counts: Ok(0), title: None }
    }
}

impl std::fmt::Display for SettingValue {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Literal(text) => f.write_str(text),
            Self::Rows(Rows { rows, counts, .. }) => {
                let rows = rows.iter().map(|row| row.iter().format(" ")).format("; ");
                write!(f, "{rows} ({} of counts)", counts.as_ref().unwrap_or(&0))
            }
        }
    }
}

/// Applies the settings to the top level, and gives the names that can be set.
pub(super) fn apply(
    settings: &[Setting],
    top: &mut Vec<Stmt>,
    globals: &[String],
    lowering: &mut Lowering<'_>,
) -> Result<Vec<String>> {
    let constants = first_assignments(top, globals);
    let mut changes = Vec::new();
    for setting in settings.iter().rev().unique_by(|setting| &setting.name) {
        let known = constants.get(setting.name.as_str());
        changes.push((*known.ok_or_else(|| unknown(&setting.name, constants.keys().copied()))?, setting));
    }
    // From the last statement back, so that one which is added moves none that is still to come.
    changes.sort_by_key(|&((at, _), _)| std::cmp::Reverse(at));
    for ((at, variable), setting) in changes {
        let span = top[at].span;
        if let Some(again) = overwritten(&top[at + 1..], variable) {
            let error = lowering.source.error(again, format!("this would undo `--set {}`", setting.name));
            return Err(error.help("assign the parameter only once"));
        }
        let StmtKind::Assign { targets, value } = &mut top[at].kind else { continue };
        if matches!(targets[0].kind, TargetKind::Variable(first) if first == variable) {
            *value = new_value(setting, value, lowering)?;
        } else {
            let value = new_value(setting, &ExprKind::None.at(span), lowering)?;
            top.insert(at + 1, Stmt { kind: assignment(variable, value, span), span });
        }
    }
    Ok(constants.keys().map(|&name| name.to_owned()).collect())
}

/// The statement that gives a variable a new value before anything has read it, if one does.
fn overwritten(stmts: &[Stmt], variable: Variable) -> Option<Span> {
    let reads = |stmt: &Stmt| {
        let mut found = false;
        Node::Stmt(stmt).walk(&mut |node| {
            let Node::Expr(expr) = node else { return };
            // A function of the rules may read it.
            let is_own_call = matches!(&expr.kind, ExprKind::Call { callee, .. } if !matches!(callee.kind, ExprKind::Builtin(_)));
            found |= is_own_call || matches!(expr.kind, ExprKind::Variable(read) if read == variable);
        });
        found || matches!(stmt.kind, StmtKind::Update { .. })
    };
    let assigns = |stmt: &&Stmt| match &stmt.kind {
        StmtKind::Assign { targets, .. } => {
            matches!(targets[0].kind, TargetKind::Variable(own) if own == variable)
        }
        _ => false,
    };
    stmts.iter().take_while(|stmt| !reads(stmt)).find(assigns).map(|stmt| stmt.span)
}

/// Each upper-case name, with the first statement of the top level that assigns it.
fn first_assignments<'a>(
    top: &[Stmt],
    globals: &'a [String],
) -> IndexMap<&'a str, (usize, Variable), DefaultHashBuilder> {
    let mut found = IndexMap::default();
    for (at, stmt) in top.iter().enumerate() {
        let StmtKind::Assign { targets, value } = &stmt.kind else { continue };
        for target in targets.iter().filter(|_| !matches!(value.kind, ExprKind::Function { .. })) {
            Node::Target(target).walk(&mut |node| {
                if let Node::Target(target) = node
                    && let TargetKind::Variable(variable @ Variable::Global(id)) = target.kind
                    && globals[id].contains(char::is_uppercase)
                    && !globals[id].contains(char::is_lowercase)
                {
                    found.entry(globals[id].as_str()).or_insert((at, variable));
                }
            });
        }
    }
    found
}

fn unknown<'a>(name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Error {
    let help = match known.clone().join(", ") {
        none if none.is_empty() => {
            "a parameter is an upper-case constant, and these rules have none".to_owned()
        }
        names => format!("the parameters are {names}"),
    };
    Error::input(format!("the rules have no parameter `{name}`")).help(help).suggest(name, known)
}

fn new_value(setting: &Setting, own: &Expr, lowering: &mut Lowering<'_>) -> Result<Expr> {
    let span = own.span;
    let tuple =
        |items: &[Position]| ExprKind::Tuple(items.iter().map(|item| written(item, span)).collect()).at(span);
    match &setting.value {
        SettingValue::Rows(Rows { title: Some((_, doubt)), .. }) if spells_text(own) => Err(doubt.clone()),
        SettingValue::Rows(file @ Rows { rows, .. }) => match has_plain_items(own) {
            Some(true) => Ok(tuple(&file.flat(!spells_text(own))?)),
            None if rows.iter().all(|row| row.len() == 1) => Ok(tuple(&file.flat(false)?)),
            _ => Ok(ExprKind::Tuple(rows.iter().map(|row| tuple(row)).collect()).at(span)),
        },
        SettingValue::Literal(text) => {
            let source = Source::new(&format!("--set {}", setting.name), text.trim());
            let is_word = !text.is_empty() && text.chars().all(|c| c.is_alphabetic() || c == '_');
            let is_text = matches!(own.kind, ExprKind::Str(_)) && !text.starts_with(['"', '\'']);
            match literal(&source, span, lowering) {
                Err(error) if !error.is_limit() && (is_word || is_text) => {
                    Ok(ExprKind::Str(text.as_str().into()).at(span))
                }
                other => other,
            }
        }
    }
}

/// Lowers a setting into the top level. It sees none of the rules' names, and is marked as the value
/// that it replaces.
fn literal(source: &Source, span: Span, lowering: &mut Lowering<'_>) -> Result<Expr> {
    let namespace = super::Namespace::default();
    let mut apart = Lowering::new(source, &namespace, false);
    apart.marked_as = Some(span);
    std::mem::swap(&mut apart.scopes, &mut lowering.scopes);
    let value = parsed(source, ruff_python_parser::parse_expression, |tree| apart.expr(&tree.body));
    apart.scopes.truncate(1);
    std::mem::swap(&mut apart.scopes, &mut lowering.scopes);
    value
}

fn spells_text(own: &Expr) -> bool {
    let mut found = false;
    Node::Expr(own).all_exprs(&mut |expr| found |= matches!(expr.kind, ExprKind::Str(_)));
    found
}

/// Whether the items of a parameter's own value are no rows, as far as its text shows.
fn has_plain_items(own: &Expr) -> Option<bool> {
    let item = match &own.kind {
        ExprKind::Tuple(items) | ExprKind::List(items) | ExprKind::Set(items) => items.first()?,
        ExprKind::Comprehension(comprehension) => &comprehension.element,
        ExprKind::Call { callee, .. } if matches!(callee.kind, ExprKind::Builtin(Builtin::Range)) => {
            return Some(true);
        }
        ExprKind::Call { arguments, .. } => return has_plain_items(arguments.positional.first()?),
        _ => return None,
    };
    match item.kind {
        ExprKind::Tuple(_) | ExprKind::List(_) | ExprKind::Set(_) | ExprKind::Comprehension(_) => Some(false),
        ExprKind::Int(_) | ExprKind::Str(_) | ExprKind::Bool(_) | ExprKind::Float(_) => Some(true),
        _ => None,
    }
}

fn written(value: &Position, span: Span) -> Expr {
    let all = |items: &[Position]| deeper(|| items.iter().map(|item| written(item, span)).collect());
    match value {
        Position::None => ExprKind::None.at(span),
        Position::Bool(flag) => ExprKind::Bool(*flag).at(span),
        Position::Int(int) => ExprKind::Int(int.clone()).at(span),
        Position::Str(text) => ExprKind::Str(text.clone()).at(span),
        Position::Tuple(items) => ExprKind::Tuple(all(items)).at(span),
        Position::Set(items) => {
            super::expr::call_of(Builtin::Frozenset, vec![ExprKind::Tuple(all(items)).at(span)])
        }
    }
}
