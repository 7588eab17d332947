//! Which names each scope binds, and what a name means where it is used.

use std::collections::BTreeMap;

use hashbrown::{DefaultHashBuilder, HashMap};
use indexmap::{IndexMap, IndexSet};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as py};
use ruff_text_size::{Ranged, TextRange};

use super::imports::{self, Import};
use super::records::Records;
use super::stmt::is_main_block;
use super::{Lowering, span_of};
use crate::game::{Error, Result, deeper};
use crate::rules::ast::{Builtin, Local, RowName, Slot, Variable};
use crate::rules::names::Module;
use crate::rules::source::Source;

/// What a name stands for.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Variable(Variable),
    Import(Import),
    Row(RowName),
}

/// The names of the top level.
#[derive(Default)]
pub(in crate::rules) struct Namespace {
    variables: IndexSet<String, DefaultHashBuilder>,
    imports: HashMap<String, Import>,
    pub(super) records: Records,
    /// The targets of assignments that fill a memo.
    pub(super) memo_stores: Vec<TextRange>,
    /// The names of code that was left out, each with the fault that it was left out for.
    pub(in crate::rules) left_out: BTreeMap<String, Error>,
}

impl Namespace {
    pub(super) fn of(source: &Source, body: &[py::Stmt]) -> Result<Self> {
        let mut namespace = Self { records: Records::of(body), ..Self::default() };
        for (name, import) in Bindings::of(source, body)?.names {
            match import {
                Some(import) => drop(namespace.imports.insert(name.to_owned(), import)),
                None => drop(namespace.variables.insert(name.to_owned())),
            }
        }
        Ok(namespace)
    }

    pub(super) fn globals(&self) -> Vec<String> {
        self.variables.iter().cloned().collect()
    }

    pub(in crate::rules) fn global(&self, name: &str) -> Option<usize> {
        self.variables.get_index_of(name)
    }

    fn meaning(&self, name: &str) -> Option<Meaning> {
        let variable = self.global(name).map(|id| Meaning::Variable(Variable::Global(id)));
        variable.or_else(|| self.imports.get(name).copied().map(Meaning::Import))
    }
}

/// The names that the statements of one scope bind.
pub(super) struct Bindings<'a> {
    source: &'a Source,
    /// With its import, where nothing else binds the name.
    names: IndexMap<&'a str, Option<Import>, DefaultHashBuilder>,
    nonlocal: Vec<&'a str>,
    /// The names in `global` statements, which may only be read.
    global: Vec<&'a py::Identifier>,
    error: Option<Error>,
}

impl<'a> Bindings<'a> {
    fn gather(source: &'a Source, visit: impl FnOnce(&mut Self)) -> Result<Self> {
        let (names, nonlocal, global) = Default::default();
        let mut bindings = Self { source, names, nonlocal, global, error: None };
        visit(&mut bindings);
        bindings.error.take().map_or(Ok(bindings), Err)
    }

    fn of(source: &'a Source, body: &'a [py::Stmt]) -> Result<Self> {
        Self::gather(source, |bindings| bindings.visit_body(body))
    }

    pub(super) fn of_expr(source: &'a Source, expr: &'a py::Expr) -> Result<Self> {
        Self::gather(source, |bindings| bindings.visit_expr(expr))
    }

    pub(super) fn of_function(source: &'a Source, body: &'a [py::Stmt]) -> Result<Self> {
        let mut bindings = Self::of(source, body)?;
        if let Some(name) = bindings.global.iter().find(|name| bindings.names.contains_key(name.as_str())) {
            return Err(source
                .error(span_of(name), format!("a function cannot change the global `{name}`"))
                .help("make it a field of the position, or return the new value; for a memo, use `@cache`"));
        }
        bindings.names.retain(|name, _| !bindings.nonlocal.contains(name));
        Ok(bindings)
    }

    fn bind(&mut self, name: &'a str, import: Option<Import>) {
        let known = self.names.entry(name).or_insert(import);
        if *known != import {
            *known = None;
        }
    }

    fn visit_defaults(&mut self, parameters: &'a py::Parameters) {
        for default in parameters.iter_non_variadic_params().filter_map(|parameter| parameter.default()) {
            self.visit_expr(default);
        }
    }
}

impl<'a> Visitor<'a> for Bindings<'a> {
    fn visit_stmt(&mut self, stmt: &'a py::Stmt) {
        match stmt {
            py::Stmt::FunctionDef(def) => {
                self.bind(&def.name, None);
                self.visit_defaults(&def.parameters);
            }
            py::Stmt::ClassDef(class) => self.bind(&class.name, None),
            py::Stmt::Nonlocal(names) => self.nonlocal.extend(names.names.iter().map(py::Identifier::as_str)),
            py::Stmt::Global(names) => self.global.extend(&names.names),
            py::Stmt::Import(_) | py::Stmt::ImportFrom(_) => match imports::bound_by(self.source, stmt) {
                Ok(bound) => bound.into_iter().for_each(|(name, import)| self.bind(name, Some(import))),
                Err(error) => drop(self.error.get_or_insert(error)),
            },
            py::Stmt::If(block) if is_main_block(&block.test) => {
                block.elif_else_clauses.iter().for_each(|clause| self.visit_elif_else_clause(clause));
            }
            _ => deeper(|| visitor::walk_stmt(self, stmt)),
        }
    }

    fn visit_expr(&mut self, expr: &'a py::Expr) {
        match expr {
            py::Expr::Name(name) if !name.ctx.is_load() => self.bind(&name.id, None),
            py::Expr::Lambda(lambda) => lambda.parameters.iter().for_each(|list| self.visit_defaults(list)),
            _ => deeper(|| visitor::walk_expr(self, expr)),
        }
    }

    fn visit_comprehension(&mut self, level: &'a py::Comprehension) {
        [&level.iter].into_iter().chain(&level.ifs).for_each(|expr| self.visit_expr(expr));
    }

    fn visit_pattern(&mut self, pattern: &'a py::Pattern) {
        if let py::Pattern::MatchAs(py::PatternMatchAs { name: Some(name), .. })
        | py::Pattern::MatchStar(py::PatternMatchStar { name: Some(name), .. }) = pattern
        {
            self.bind(name, None);
        }
        deeper(|| visitor::walk_pattern(self, pattern));
    }
}

/// A function while it is being lowered.
#[derive(Default)]
pub(super) struct Scope {
    pub locals: Vec<Local>,
    pub captures: Vec<Variable>,
    pub is_generator: bool,
    /// How many loops enclose the current statement.
    pub loops: usize,
    /// The variables of the enclosing comprehensions, the innermost last.
    pub shadows: Vec<(String, Slot)>,
    names: HashMap<String, Meaning>,
}

impl Scope {
    /// A slot that no name leads to yet.
    pub(super) fn slot(&mut self, name: &str) -> Slot {
        self.locals.push(Local { name: name.to_owned(), captured: false, annotation: None });
        self.locals.len() - 1
    }

    /// A new local, or `None` if the name is taken.
    pub(super) fn declare(&mut self, name: &str) -> Option<Slot> {
        if self.names.contains_key(name) {
            return None;
        }
        let slot = self.slot(name);
        self.names.insert(name.to_owned(), Meaning::Variable(Variable::Local(slot)));
        Some(slot)
    }

    pub(super) fn declare_all(&mut self, bindings: Bindings<'_>) {
        for (name, import) in bindings.names {
            match import {
                Some(import) => drop(self.names.entry(name.to_owned()).or_insert(Meaning::Import(import))),
                None => drop(self.declare(name)),
            }
        }
    }

    fn meaning(&self, name: &str) -> Option<Meaning> {
        let shadow = self.shadows.iter().rfind(|shadow| shadow.0 == name);
        shadow.map(|shadow| Meaning::Variable(Variable::Local(shadow.1))).or(self.names.get(name).copied())
    }

    fn capture(&mut self, outer: Variable) -> Variable {
        Variable::Captured(self.captures.iter().position(|&known| known == outer).unwrap_or_else(|| {
            self.captures.push(outer);
            self.captures.len() - 1
        }))
    }
}

impl Lowering<'_> {
    pub(super) fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("the top level is a scope")
    }

    pub(super) fn in_function(&self) -> bool {
        self.scopes.len() > 1
    }

    /// What a name means in the enclosing functions. Those in between capture it.
    fn enclosed(&mut self, name: &str) -> Option<Meaning> {
        let (home, meaning) =
            self.scopes.iter().enumerate().rev().find_map(|(at, scope)| Some((at, scope.meaning(name)?)))?;
        let Meaning::Variable(variable @ Variable::Local(slot)) = meaning else { return Some(meaning) };
        self.scopes[home].locals[slot].captured |= home + 1 < self.scopes.len();
        let inner = self.scopes[home + 1..].iter_mut();
        Some(Meaning::Variable(inner.fold(variable, |outer, scope| scope.capture(outer))))
    }

    /// What a name means in an expression over the fields, before the rules' own names are asked.
    fn reserved(&self, name: &str, called: bool) -> Option<Meaning> {
        match name {
            "G" if called || self.namespace.meaning(name).is_none() => {
                Some(Meaning::Import(Import::Builtin(Builtin::GrundyOf)))
            }
            "ended" => Some(Meaning::Row(RowName::Ended)),
            "math" => Some(Meaning::Import(Import::Module(Module::Math))),
            _ => None,
        }
    }

    fn row_names(&self) -> &'static [(&'static str, RowName)] {
        if self.has_row { &RowName::ALL } else { &[] }
    }

    pub(super) fn resolve(&mut self, name: &str, node: &impl Ranged, called: bool) -> Result<Meaning> {
        self.enclosed(name)
            .or_else(|| self.reserved(name, called).filter(|_| self.has_row))
            .or_else(|| self.namespace.meaning(name))
            .or_else(|| self.row_names().iter().find(|row| row.0 == name).map(|row| Meaning::Row(row.1)))
            .or_else(|| {
                imports::predefined().find(|known| known.0 == name).map(|known| Meaning::Import(known.1))
            })
            .ok_or_else(|| self.unknown(name, node))
    }

    /// The variable that an assignment to this name sets.
    pub(super) fn variable(&mut self, name: &str, node: &impl Ranged) -> Result<Variable> {
        match self.resolve(name, node, false)? {
            Meaning::Variable(Variable::Global(_)) if self.in_function() => {
                Err(self.error(node, format!("no enclosing function has a variable `{name}`")))
            }
            Meaning::Variable(variable) => Ok(variable),
            _ => Err(self.error(node, format!("`{name}` cannot be assigned here"))),
        }
    }

    fn unknown(&self, name: &str, node: &impl Ranged) -> Error {
        if let Some(fault) = self.namespace.left_out.get(name) {
            return fault.clone();
        }
        let locals = self
            .scopes
            .iter()
            .flat_map(|scope| scope.names.keys().chain(scope.shadows.iter().map(|shadow| &shadow.0)));
        let own = locals.chain(&self.namespace.variables).chain(self.namespace.imports.keys());
        let given =
            imports::predefined().map(|known| known.0).chain(self.row_names().iter().map(|row| row.0));
        let given: Vec<&str> = given.chain(["True", "False", "None"]).collect();
        let error = self.error(node, format!("unknown name `{name}`"));
        imports::advise(error.suggest(name, own.map(String::as_str).chain(given)), name)
    }
}
