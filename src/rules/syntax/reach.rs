//! Which statements of a file the game depends on. A fault in any other is no fault of the rules.

use hashbrown::{HashMap, HashSet};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as py};

use super::stmt::is_main_block;
use crate::game::deeper;

/// The methods that change their object, and the functions that change their first argument.
const CHANGERS: &str = "append extend insert pop remove clear reverse sort add discard update setdefault popitem \
    subtract appendleft extendleft popleft rotate intersection_update difference_update \
    symmetric_difference_update shuffle heapify heappush heappop heappushpop heapreplace insort insort_left \
    insort_right setitem delitem";

/// The modules whose `import *` hides no built-in that rules can use.
const HARMLESS: &str = "io random time fractions decimal re queue array threading os statistics";

pub(super) type NameSet<'a> = HashSet<&'a str>;

/// What some code does with names.
#[derive(Default)]
pub(super) struct Names<'a> {
    /// Those that it takes from outside.
    pub reads: NameSet<'a>,
    pub binds: NameSet<'a>,
    /// Those through which it changes a value, in any scope.
    changes: NameSet<'a>,
    /// A name, and one whose value, or a part of it, it may hold.
    aliases: Vec<(&'a str, &'a str)>,
    /// A function that is called, and a name whose value it is given.
    arguments: Vec<(&'a str, &'a str)>,
    /// A function that is defined, and one of its parameters.
    parameters: Vec<(&'a str, &'a str)>,
    globals: NameSet<'a>,
    /// Those that an inner scope assigns under `global`.
    assigned_globals: NameSet<'a>,
    /// Whether some of its names are read only later, when a function is called.
    is_lazy: bool,
    /// Whether it imports names that nobody can list.
    is_opaque: bool,
}

impl<'a> Names<'a> {
    pub(super) fn of(stmts: &'a [py::Stmt]) -> Self {
        let mut names = Self::default();
        names.visit_body(stmts);
        names
    }

    /// Takes in an inner scope, whose own variables are of no concern outside.
    fn enclose(&mut self, parameters: Option<&'a py::Parameters>, visit: impl FnOnce(&mut Self)) {
        let mut inner = Self::default();
        visit(&mut inner);
        for parameter in parameters.into_iter().flatten() {
            inner.binds.insert(parameter.name().as_str());
            parameter.default().into_iter().for_each(|default| self.visit_expr(default));
        }
        let is_outer = |name: &&&str| !inner.binds.contains(**name) || inner.globals.contains(**name);
        self.reads.extend(inner.reads.iter().filter(is_outer));
        self.assigned_globals
            .extend(inner.assigned_globals.iter().chain(inner.globals.intersection(&inner.binds)));
        self.changes.extend(inner.changes.iter().chain(&self.assigned_globals));
        self.aliases.append(&mut inner.aliases);
        self.arguments.append(&mut inner.arguments);
        self.parameters.append(&mut inner.parameters);
        self.is_lazy |= inner.is_lazy || parameters.is_some();
    }

    fn alias(&mut self, target: &'a py::Expr, value: &'a py::Expr) {
        let sources = holders(value);
        self.aliases
            .extend(holders(target).into_iter().flat_map(|name| sources.iter().map(move |&to| (name, to))));
    }
}

/// The names whose values an expression may give, whole or in part, without copying them.
fn holders(expr: &py::Expr) -> Vec<&str> {
    let (mut open, mut found) = (vec![expr], Vec::new());
    while let Some(expr) = open.pop() {
        match expr {
            py::Expr::Name(name) => found.push(name.id.as_str()),
            py::Expr::Subscript(py::ExprSubscript { value, .. })
            | py::Expr::Attribute(py::ExprAttribute { value, .. })
            | py::Expr::Starred(py::ExprStarred { value, .. }) => open.push(value),
            py::Expr::Tuple(py::ExprTuple { elts, .. }) => open.extend(elts),
            py::Expr::If(choice) => open.extend([&*choice.body, &*choice.orelse]),
            py::Expr::Call(call)
                if matches!(called_name(call), Some("enumerate" | "zip" | "reversed" | "iter")) =>
            {
                open.extend(&call.arguments.args[..]);
            }
            py::Expr::Call(call) if called_name(call) != Some("copy") => open.push(&call.func),
            _ => {}
        }
    }
    found
}

/// The last name in what a call calls: `f` in `f(x)` and in `module.f(x)`.
pub(super) fn called_name(call: &py::ExprCall) -> Option<&str> {
    last_name(&call.func)
}

pub(super) fn last_name(expr: &py::Expr) -> Option<&str> {
    match expr {
        py::Expr::Name(name) => Some(name.id.as_str()),
        py::Expr::Attribute(path) => Some(path.attr.as_str()),
        _ => None,
    }
}

impl<'a> Visitor<'a> for Names<'a> {
    fn visit_stmt(&mut self, stmt: &'a py::Stmt) {
        match stmt {
            py::Stmt::FunctionDef(def) => {
                let name = def.name.as_str();
                self.binds.insert(name);
                self.parameters
                    .extend(def.parameters.iter().map(|parameter| (name, parameter.name().as_str())));
                def.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
                return self.enclose(Some(&def.parameters), |inner| {
                    inner.visit_body(&def.body);
                    inner
                        .aliases
                        .iter_mut()
                        .filter(|alias| alias.0.is_empty())
                        .for_each(|alias| alias.0 = name);
                });
            }
            py::Stmt::ClassDef(class) => {
                self.binds.insert(class.name.as_str());
                class.bases().iter().for_each(|base| self.visit_expr(base));
                return self.enclose(None, |inner| inner.visit_body(&class.body));
            }
            py::Stmt::If(block) if is_main_block(&block.test) => {
                return block.elif_else_clauses.iter().for_each(|clause| self.visit_elif_else_clause(clause));
            }
            py::Stmt::Import(py::StmtImport { names, .. })
            | py::Stmt::ImportFrom(py::StmtImportFrom { names, .. }) => {
                let bound = names.iter().map(|alias| alias.asname.as_ref().unwrap_or(&alias.name).as_str());
                self.binds.extend(bound.filter_map(|name| name.split('.').next()));
                let module = stmt.as_import_from_stmt().and_then(|from| from.module.as_ref());
                let is_harmless =
                    module.is_some_and(|module| HARMLESS.split(' ').any(|name| name == module.as_str()));
                self.is_opaque |= self.binds.remove("*") && !is_harmless;
            }
            py::Stmt::Global(global) => self.globals.extend(global.names.iter().map(py::Identifier::as_str)),
            py::Stmt::Assign(assign) => {
                assign.targets.iter().for_each(|target| self.alias(target, &assign.value))
            }
            py::Stmt::For(each) => self.alias(&each.target, &each.iter),
            py::Stmt::AugAssign(update) => {
                self.reads.extend(holders(&update.target));
                self.changes.extend(holders(&update.target));
            }
            // The enclosing `def` puts in its own name.
            py::Stmt::Return(py::StmtReturn { value: Some(value), .. }) => {
                self.aliases.extend(holders(value).into_iter().map(|name| ("", name)));
            }
            _ => {}
        }
        deeper(|| visitor::walk_stmt(self, stmt));
    }

    fn visit_annotation(&mut self, _: &'a py::Expr) {}

    fn visit_expr(&mut self, expr: &'a py::Expr) {
        match expr {
            py::Expr::Name(name) if name.ctx.is_load() => _ = self.reads.insert(name.id.as_str()),
            py::Expr::Name(name) => _ = self.binds.insert(name.id.as_str()),
            py::Expr::Subscript(part) if !part.ctx.is_load() => self.changes.extend(holders(&part.value)),
            py::Expr::Call(call) => {
                let name = called_name(call).unwrap_or_default();
                if CHANGERS.split_whitespace().any(|changer| changer == name) {
                    let is_function =
                        name.starts_with("heap") || name.starts_with("insort") || name.ends_with("titem");
                    let first = call.arguments.args.first().filter(|_| is_function || name == "shuffle");
                    self.changes.extend(holders(first.unwrap_or(&call.func)));
                }
                let given = call
                    .arguments
                    .args
                    .iter()
                    .chain(call.arguments.keywords.iter().map(|named| &named.value));
                self.arguments.extend(given.flat_map(holders).map(|given| (name, given)));
            }
            py::Expr::Lambda(lambda) => {
                self.is_lazy = true;
                return self.enclose(lambda.parameters.as_deref(), |inner| inner.visit_expr(&lambda.body));
            }
            py::Expr::ListComp(_) | py::Expr::SetComp(_) | py::Expr::DictComp(_) | py::Expr::Generator(_) => {
                return self.enclose(None, |inner| deeper(|| visitor::walk_expr(inner, expr)));
            }
            _ => {}
        }
        deeper(|| visitor::walk_expr(self, expr));
    }

    fn visit_comprehension(&mut self, level: &'a py::Comprehension) {
        self.alias(&level.target, &level.iter);
        // In `[n for n in range(n)]`, one `n` comes from outside.
        let mut source = Self::default();
        source.visit_expr(&level.iter);
        self.globals.extend(source.reads.difference(&self.binds));
        visitor::walk_comprehension(self, level);
    }

    fn visit_pattern(&mut self, pattern: &'a py::Pattern) {
        if let py::Pattern::MatchAs(py::PatternMatchAs { name: Some(name), .. })
        | py::Pattern::MatchStar(py::PatternMatchStar { name: Some(name), .. }) = pattern
        {
            self.binds.insert(name.as_str());
        }
        deeper(|| visitor::walk_pattern(self, pattern));
    }
}

/// The statements of the top level, and how they depend on each other.
pub(super) struct Reach<'a> {
    pub names: Vec<Names<'a>>,
    /// For each statement, the names that it binds, or whose values it may change when it runs.
    sets: Vec<NameSet<'a>>,
    pub is_needed: Vec<bool>,
}

impl<'a> Reach<'a> {
    /// `roots` are the names that the solver reads. Filling one of the `memos` changes nothing.
    pub(super) fn of(body: &'a [py::Stmt], roots: &[&'a str], memos: &NameSet<'a>) -> Self {
        let names: Vec<_> = body.iter().map(|stmt| Names::of(std::slice::from_ref(stmt))).collect();
        let (mut aliases, mut homes) =
            (HashMap::<&str, Vec<&str>>::new(), HashMap::<&str, Vec<usize>>::new());
        let arguments: HashSet<_> = names.iter().flat_map(|own| &own.arguments).copied().collect();
        for (at, own) in names.iter().enumerate() {
            let passed = own.parameters.iter().flat_map(|&(function, parameter)| {
                arguments
                    .iter()
                    .filter(move |given| given.0 == function)
                    .map(move |given| (parameter, given.1))
            });
            own.aliases
                .iter()
                .copied()
                .chain(passed)
                .for_each(|(name, to)| aliases.entry(name).or_default().push(to));
            own.binds
                .iter()
                .filter(|_| own.is_lazy)
                .for_each(|name| homes.entry(*name).or_default().push(at));
        }
        let functions =
            |name: &str| homes.get(name).into_iter().flatten().map(|&at| &names[at]).collect::<Vec<_>>();
        let is_code = |stmt: &py::Stmt| {
            matches!(
                stmt,
                py::Stmt::FunctionDef(_)
                    | py::Stmt::ClassDef(_)
                    | py::Stmt::Import(_)
                    | py::Stmt::ImportFrom(_)
            )
        };
        let assigned =
            body.iter().zip(&names).filter(|(stmt, _)| !is_code(stmt)).flat_map(|(_, own)| &own.binds);
        let data: NameSet<'a> =
            assigned.chain(names.iter().flat_map(|own| &own.assigned_globals)).copied().collect();
        let sets = body.iter().zip(&names).map(|(stmt, own)| {
            if stmt.is_function_def_stmt() || stmt.is_class_def_stmt() {
                return own.binds.clone();
            }
            let used = closure(own.reads.clone(), |name| {
                functions(name).iter().flat_map(|it| &it.reads).copied().collect()
            });
            let run = used.iter().flat_map(|name| functions(name)).chain([own]);
            let changed = run.flat_map(|code| &code.changes).copied().collect();
            let changed = closure(changed, |name| aliases.get(name).cloned().unwrap_or_default());
            // A function that gives a list may stand for that list, but is not changed itself.
            let is_data = |name: &&str| !memos.contains(name) && data.contains(name);
            changed.into_iter().filter(is_data).chain(own.binds.iter().copied()).collect()
        });
        let sets = sets.collect();
        let mut reach = Self { sets, is_needed: vec![false; body.len()], names };
        reach.spread(roots);
        reach
    }

    fn spread(&mut self, roots: &[&'a str]) {
        // For each name, the statement before which its value matters.
        let mut until: HashMap<&str, usize> = roots.iter().map(|&name| (name, usize::MAX)).collect();
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (at, own) in self.names.iter().enumerate().rev() {
                let matters = |name: &&str| until.get(name).is_some_and(|&until| at < until);
                if !self.is_needed[at] && (own.is_opaque || self.sets[at].iter().any(matters)) {
                    (self.is_needed[at], has_grown) = (true, true);
                    for &name in &own.reads {
                        let until = until.entry(name).or_default();
                        *until = if own.is_lazy { usize::MAX } else { at.max(*until) };
                    }
                }
            }
        }
    }

    /// Leaves out a statement that is not needed, and all that rest on it. Gives the names that are lost.
    pub(super) fn leave_out(&self, first: usize, is_kept: &mut [bool]) -> NameSet<'a> {
        let (mut lost, mut next) = (NameSet::new(), Some(first));
        while let Some(at) = next {
            is_kept[at] = false;
            lost.extend(&self.sets[at]);
            let rests =
                |at: usize| !self.names[at].reads.is_disjoint(&lost) || !self.sets[at].is_disjoint(&lost);
            next = (0..is_kept.len()).find(|&at| is_kept[at] && !self.is_needed[at] && rests(at));
        }
        lost
    }
}

/// Some names, and all that `next` leads to from them.
fn closure<'a>(mut all: NameSet<'a>, next: impl Fn(&'a str) -> Vec<&'a str>) -> NameSet<'a> {
    let mut open: Vec<_> = all.iter().copied().collect();
    while let Some(name) = open.pop() {
        open.extend(next(name).into_iter().filter(|&name| all.insert(name)));
    }
    all
}
