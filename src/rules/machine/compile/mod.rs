//! The checked program to the interpreter's instructions.

mod branch;
mod comprehension;
mod expr;
mod stmt;
mod usage;

use std::rc::Rc;
use std::sync::Arc;

use hashbrown::HashMap;
use usage::Usage;

use super::code::{Address, Code, Op, Operand, Register};
use super::value::Value;
use crate::game::deeper;
use crate::rules::ast::{Function, Parameters, Span, Variable};
use crate::rules::source::Source;

pub(super) fn compile(function: &Arc<Function>, source: &Arc<Source>) -> Rc<Code> {
    let usage = Usage::of(function);
    let (count, locals) = (function.parameters.count(), function.locals.len());
    let variables = (0..count).map(Variable::Local);
    let variables = variables.chain((0..function.captures.len()).map(Variable::Captured));
    let mut unit =
        Unit::new(function, source, &usage, 0, variables.chain((count..locals).map(Variable::Local)));
    unit.span = function.span;
    for variable in (0..locals).map(Variable::Local) {
        let register = unit.homes[&variable];
        if usage.is_cell(variable) {
            unit.emit(Op::NewCell { to: register, from: register });
        } else if (register as usize) < count {
            unit.mark_bound(variable);
        }
    }
    unit.block(&function.body);
    unit.span = function.span;
    unit.finish(function.parameters, function.is_generator)
}

/// A place to jump to. Ops hold it in place of an address until the unit is finished.
type Label = u32;

/// One [`Code`] while it is being written.
struct Unit<'a> {
    code: Code,
    usage: &'a Usage,
    homes: HashMap<Variable, Register>,
    /// The first register that is no variable.
    temporaries: Register,
    /// The first register that is free.
    top: Register,
    /// Which variables certainly have a value here, and the order in which they got it.
    bound: Vec<bool>,
    bound_trail: Vec<Register>,
    labels: Vec<Address>,
    /// Where `continue` and `break` go, for each enclosing loop.
    loops: Vec<(Label, Label)>,
    /// How many `try` blocks enclose this point.
    attempts: usize,
    /// What the next op is marked as.
    span: Span,
}

impl<'a> Unit<'a> {
    /// The variables take the registers from `first` on.
    fn new(
        function: &Arc<Function>,
        source: &Arc<Source>,
        usage: &'a Usage,
        first: Register,
        variables: impl Iterator<Item = Variable>,
    ) -> Self {
        let homes: HashMap<_, _> = variables.zip(first..).collect();
        let top = first + homes.len() as Register;
        let (ops, spans, constants, nested, keyword_names, handlers) = Default::default();
        let code = Code {
            function: function.clone(),
            source: source.clone(),
            parameters: Parameters::default(),
            is_generator: false,
            registers: top as usize,
            ops,
            spans,
            constants,
            nested,
            keyword_names,
            handlers,
        };
        let (bound_trail, labels, loops, span) = Default::default();
        let bound = vec![false; top as usize];
        Self {
            code,
            usage,
            homes,
            temporaries: top,
            top,
            bound,
            bound_trail,
            labels,
            loops,
            attempts: 0,
            span,
        }
    }

    fn finish(mut self, parameters: Parameters, is_generator: bool) -> Rc<Code> {
        let value = self.constant(Value::None);
        self.emit(Op::Return { value });
        for op in &mut self.code.ops {
            if let Op::Jump { target }
            | Op::Test { target, .. }
            | Op::Branch { target, .. }
            | Op::Next { target, .. } = op
            {
                *target = self.labels[*target as usize];
            }
        }
        Rc::new(Code { parameters, is_generator, ..self.code })
    }

    fn emit(&mut self, op: Op) {
        self.code.ops.push(op);
        self.code.spans.push(self.span);
    }

    fn constant(&mut self, value: Value) -> Operand {
        self.code.constants.push(value);
        !(self.code.constants.len() as Operand - 1)
    }

    fn load(&mut self, to: Register, value: Value) {
        let from = self.constant(value);
        self.emit(Op::Move { to, from });
    }

    fn label(&mut self) -> Label {
        self.labels.push(0);
        self.labels.len() as Label - 1
    }

    fn place(&mut self, label: Label) {
        self.labels[label as usize] = self.code.ops.len() as Address;
    }

    /// The first of `count` temporaries, which last until the enclosing [`Unit::scoped`] ends.
    fn reserve(&mut self, count: usize) -> Register {
        let first = self.top;
        self.top += count as Register;
        self.code.registers = self.code.registers.max(self.top as usize);
        first
    }

    /// Writes ops that are marked as `span`, and then frees their temporaries.
    fn scoped(&mut self, span: Span, write: impl FnOnce(&mut Self)) {
        let (top, outer) = (self.top, std::mem::replace(&mut self.span, span));
        deeper(|| write(self));
        (self.top, self.span) = (top, outer);
    }

    /// Writes ops that may not run, so that what they assign is not known to be assigned afterwards.
    fn conditionally(&mut self, write: impl FnOnce(&mut Self)) {
        let known = self.bound_trail.len();
        write(self);
        self.bound_trail.drain(known..).for_each(|register| self.bound[register as usize] = false);
    }

    fn mark_bound(&mut self, variable: Variable) {
        let register = self.homes[&variable];
        if self.usage.is_steady(variable) && !std::mem::replace(&mut self.bound[register as usize], true) {
            self.bound_trail.push(register);
        }
    }

    /// The register that holds a variable's value itself, if one does.
    fn direct(&self, variable: Variable) -> Option<Register> {
        self.homes.get(&variable).copied().filter(|_| !self.usage.is_cell(variable))
    }

    /// The register of a direct variable, after a check that it has a value.
    fn checked(&mut self, register: Register) -> Register {
        if !self.bound[register as usize] {
            self.emit(Op::Check { variable: register });
        }
        register
    }

    fn read(&mut self, variable: Variable, to: Register) {
        let op = match (variable, self.direct(variable)) {
            (Variable::Global(id), _) => Op::Global { to, id: id as u32 },
            (_, Some(register)) => Op::Move { to, from: self.checked(register) },
            (_, None) => Op::Load { to, cell: self.homes[&variable] },
        };
        self.emit(op);
    }

    fn write(&mut self, variable: Variable, from: Operand) {
        match (variable, self.direct(variable)) {
            (Variable::Global(id), _) => self.emit(Op::SetGlobal { id: id as u32, from }),
            (_, None) => self.emit(Op::Store { cell: self.homes[&variable], from }),
            (_, Some(to)) => {
                if to != from {
                    self.emit(Op::Move { to, from });
                }
                self.mark_bound(variable);
            }
        }
    }

    /// Makes a function of this code, whose defaults are in the temporary `first`, the last one reserved.
    fn closure(&mut self, code: Rc<Code>, first: Register, captures: &[Variable], to: Register) {
        let items = self.reserve(captures.len().max(1));
        for (variable, to) in captures.iter().zip(items..) {
            self.emit(Op::Move { to, from: self.homes[variable] });
        }
        self.emit(Op::Tuple { to: first + 1, first: items, count: captures.len() as u32 });
        self.code.nested.push(code);
        self.emit(Op::Function { to, first, code: self.code.nested.len() as u32 - 1 });
    }
}
