//! How a function uses its locals, which decides where they can live.

use std::ptr;

use super::comprehension::{consumed, generator, own_slots};
use crate::game::deeper;
use crate::rules::ast::{
    Comprehension, ComprehensionKind, ExprKind, Function, Node, StmtKind, TargetKind, Variable,
};

pub(super) struct Usage {
    slots: Vec<Use>,
    /// The generator expression that the latest call or `yield from` runs as a plain loop.
    inlined: *const Comprehension,
}

#[derive(Clone, Default)]
struct Use {
    is_captured: bool,
    /// A parameter that is never assigned, so that a lazy generator may copy it.
    is_fixed: bool,
    /// Assigned by `:=` or deleted, so that it may change in the middle of an expression or lose its value.
    is_unsteady: bool,
    /// In how many lazy generator expressions it is bound, and in how many at most it is used.
    home_depth: usize,
    use_depth: usize,
}

impl Usage {
    pub(super) fn of(function: &Function) -> Self {
        let slots = function.locals.iter().enumerate().map(|(slot, local)| Use {
            is_captured: local.captured,
            is_fixed: slot < function.parameters.count(),
            ..Use::default()
        });
        let mut usage = Self { slots: slots.collect(), inlined: ptr::null() };
        function.body.iter().for_each(|stmt| usage.visit(Node::Stmt(stmt), 0));
        usage
    }

    /// Whether other frames share the variable, so that its register holds a cell.
    pub(super) fn is_cell(&self, variable: Variable) -> bool {
        let Variable::Local(slot) = variable else { return true };
        let known = &self.slots[slot];
        known.is_captured || (known.use_depth > known.home_depth && !known.is_fixed)
    }

    /// Whether a local keeps its value through any expression, and never loses it.
    pub(super) fn is_steady(&self, variable: Variable) -> bool {
        matches!(variable, Variable::Local(slot) if !self.slots[slot].is_unsteady)
    }

    fn note(&mut self, variable: Variable, depth: usize, change: impl FnOnce(&mut Use)) {
        if let Variable::Local(slot) = variable {
            self.slots[slot].use_depth = self.slots[slot].use_depth.max(depth);
            change(&mut self.slots[slot]);
        }
    }

    fn visit(&mut self, node: Node<'_>, mut depth: usize) {
        let unsettle = |known: &mut Use| (known.is_fixed, known.is_unsteady) = (false, true);
        match node {
            Node::Stmt(stmt) => match &stmt.kind {
                StmtKind::YieldFrom(items) => {
                    self.inlined = generator(items).map_or(ptr::null(), ptr::from_ref)
                }
                StmtKind::Delete(targets) => {
                    targets.iter().flat_map(super::comprehension::variables).for_each(|variable| {
                        self.note(variable, depth, unsettle);
                    });
                }
                _ => {}
            },
            Node::Target(target) => {
                if let TargetKind::Variable(variable) = target.kind {
                    self.note(variable, depth, |known| known.is_fixed = false);
                }
            }
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Variable(variable) => self.note(*variable, depth, |_| ()),
                ExprKind::Walrus(variable, _) => self.note(*variable, depth, unsettle),
                ExprKind::Call { callee, arguments } => {
                    self.inlined = consumed(callee, arguments).map_or(ptr::null(), |(_, items)| items);
                }
                ExprKind::Comprehension(inner) => {
                    depth += usize::from(
                        matches!(inner.kind, ComprehensionKind::Generator)
                            && !ptr::eq(self.inlined, &**inner),
                    );
                    own_slots(inner)
                        .for_each(|variable| self.note(variable, depth, |known| known.home_depth = depth));
                }
                _ => {}
            },
        }
        deeper(|| node.children(&mut |child| self.visit(child, depth)));
    }
}
