//! Finding the dicts and lists that serve as memos, and may be filled although functions are pure.
//!
//! One function looks a key up, and stores under that same key. The key is made of all its parameters, so what is
//! stored depends on nothing else.

use itertools::Itertools;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as py};
use ruff_text_size::{Ranged, TextRange};

use super::reach::{NameSet, Names, called_name};
use crate::game::deeper;

/// A memo of one function of the top level.
pub(super) struct Memo<'a> {
    pub name: &'a str,
    /// The index of the function among the statements.
    pub home: usize,
    /// The targets that fill it.
    pub stores: Vec<TextRange>,
}

pub(super) fn memos<'a>(body: &'a [py::Stmt], text: &'a str) -> Vec<Memo<'a>> {
    let functions = body.iter().enumerate().filter_map(|(at, stmt)| Some((at, stmt.as_function_def_stmt()?)));
    let of_function = |(home, def): (usize, &'a py::StmtFunctionDef)| {
        let mut uses = Uses {
            text,
            function: &def.name,
            keyed: Vec::new(),
            others: NameSet::new(),
            bindings: Vec::new(),
        };
        uses.visit_body(&def.body);
        let stored = uses.keyed.iter().filter(|used| used.kind == Kind::Store).map(|used| used.memo).unique();
        stored.filter_map(|name| Some(Memo { name, home, stores: uses.stores(name, def)? })).collect_vec()
    };
    functions.flat_map(of_function).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Test,
    Load,
    Store,
}

/// `key in memo`, `memo[key]`, `memo.get(key)` or `memo[key] = value`.
struct Keyed<'a> {
    memo: &'a str,
    kind: Kind,
    /// The key as it is written, without spaces and parentheses.
    key: String,
    names: NameSet<'a>,
    range: TextRange,
    /// For a store, its whole statement.
    statement: TextRange,
}

struct Uses<'a> {
    text: &'a str,
    function: &'a str,
    keyed: Vec<Keyed<'a>>,
    /// The names that are used in any other way.
    others: NameSet<'a>,
    /// Each name that is assigned, where, and the names that it is made of.
    bindings: Vec<(&'a str, TextRange, NameSet<'a>)>,
}

fn names_in(expr: &py::Expr) -> Names<'_> {
    let mut names = Names::default();
    names.visit_expr(expr);
    names
}

impl<'a> Uses<'a> {
    /// The targets that fill a name, if it is a memo.
    fn stores(&self, memo: &str, def: &py::StmtFunctionDef) -> Option<Vec<TextRange>> {
        let uses =
            self.keyed.iter().filter(|used| used.memo == memo).sorted_by_key(|used| used.range.start());
        let uses = uses.collect_vec();
        let (first, stores) = (uses[0], uses.iter().filter(|used| used.kind == Kind::Store).collect_vec());
        let in_store = |used: &&Keyed| stores.iter().any(|store| store.statement.contains_range(used.range));
        let key_bindings = self.bindings.iter().filter(|binding| first.names.contains(binding.0));
        let is_in_key =
            |name: &str| first.names.contains(name) || key_bindings.clone().any(|made| made.2.contains(name));
        let is_memo = !self.others.contains(memo)
            && first.kind != Kind::Store
            && uses.iter().all(|used| used.key == first.key)
            && uses.iter().any(|used| used.kind == Kind::Load)
            && !uses.iter().filter(|used| used.kind != Kind::Store).any(in_store)
            && key_bindings.clone().all(|binding| binding.1.start() < first.range.start())
            && def
                .parameters
                .iter()
                .all(|parameter| parameter.name().as_str() == memo || is_in_key(parameter.name()));
        is_memo.then(|| stores.iter().map(|store| store.range).collect())
    }

    fn add(
        &mut self,
        memo: &'a py::Expr,
        keys: &[&'a py::Expr],
        kind: Kind,
        range: TextRange,
        statement: TextRange,
    ) {
        let key = keys.iter().map(|key| self.text[key.range()].replace([' ', '(', ')'], "")).join(",");
        let names = keys.iter().flat_map(|key| names_in(key).reads).collect();
        keys.iter().for_each(|key| self.visit_expr(key));
        match memo {
            py::Expr::Name(name) => {
                self.keyed.push(Keyed { memo: name.id.as_str(), kind, key, names, range, statement })
            }
            other => self.visit_expr(other),
        }
    }

    /// `memo[i][j]` has the key `i,j`.
    fn add_indexed(&mut self, whole: &'a py::Expr, kind: Kind, statement: TextRange) {
        let (mut memo, mut keys) = (whole, Vec::new());
        while let py::Expr::Subscript(part) = memo {
            keys.insert(0, &*part.slice);
            memo = &part.value;
        }
        self.add(memo, &keys, kind, whole.range(), statement);
    }
}

impl<'a> Visitor<'a> for Uses<'a> {
    fn visit_stmt(&mut self, stmt: &'a py::Stmt) {
        let py::Stmt::Assign(assign) = stmt else { return deeper(|| visitor::walk_stmt(self, stmt)) };
        self.visit_expr(&assign.value);
        for target in &assign.targets {
            match target {
                py::Expr::Subscript(part) if !part.slice.is_slice_expr() => {
                    self.add_indexed(target, Kind::Store, stmt.range());
                }
                _ => {
                    let made_of = |name| (name, stmt.range(), names_in(&assign.value).reads);
                    self.bindings.extend(names_in(target).binds.into_iter().map(made_of));
                    self.visit_expr(target);
                }
            }
        }
    }

    fn visit_expr(&mut self, expr: &'a py::Expr) {
        let range = expr.range();
        deeper(|| match expr {
            py::Expr::Name(name) => {
                self.others.insert(name.id.as_str());
                if !name.ctx.is_load() {
                    self.bindings.push((name.id.as_str(), range, NameSet::new()));
                }
            }
            py::Expr::Subscript(part) if part.ctx.is_load() => self.add_indexed(expr, Kind::Load, range),
            py::Expr::Compare(test) if matches!(*test.ops, [py::CmpOp::In | py::CmpOp::NotIn]) => {
                self.add(&test.comparators[0], &[&test.left], Kind::Test, range, range);
            }
            py::Expr::Call(call) => match (&*call.func, &call.arguments.args[..]) {
                (py::Expr::Attribute(method), [key, defaults @ ..]) if method.attr.as_str() == "get" => {
                    self.add(&method.value, &[key], Kind::Load, range, range);
                    defaults.iter().for_each(|default| self.visit_expr(default));
                }
                // A memo that is a parameter may be handed down.
                (_, [given @ .., py::Expr::Name(_)]) if called_name(call) == Some(self.function) => {
                    given.iter().for_each(|argument| self.visit_expr(argument));
                }
                _ => visitor::walk_expr(self, expr),
            },
            _ => visitor::walk_expr(self, expr),
        });
    }
}
