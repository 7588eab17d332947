//! Inlines calls of the rules' own functions, and follows the few methods that build a list or read a dict.

use super::reader::{Cell, DEEPEST, Frame, Outcome, Reader};
use super::value::{Callable, Item, Kind, Symbolic};
use crate::rules::Constant;
use crate::rules::ast::{Arguments, Builtin, Expr, ExprKind, Method};

pub(super) type Keywords<'a> = Vec<(&'a str, Symbolic)>;

impl Reader<'_> {
    pub(super) fn call(&mut self, callee: &Expr, arguments: &Arguments) -> Outcome<Symbolic> {
        let callee = self.eval(callee)?;
        let is_split = matches!(callee, Symbolic::Builtin(Builtin::Split));
        let (positional, keywords) = self.without_effects(|it| it.arguments(arguments, is_split))?;
        match callee {
            Symbolic::Builtin(builtin) => self.builtin(builtin, &positional, &keywords),
            Symbolic::Function(callable) => {
                // Functions that an expression calls stand in the rules file.
                let in_rules = self.in_rules;
                self.in_rules |= callable.captures.is_empty() && callable.function.name != "<lambda>";
                let value = self.enter(&callable, positional, keywords);
                self.in_rules = in_rules;
                value
            }
            other => Err(self.unexpected(&other, "function")),
        }
    }

    fn arguments<'e>(
        &mut self,
        arguments: &'e Arguments,
        is_split: bool,
    ) -> Outcome<(Vec<Symbolic>, Keywords<'e>)> {
        let mut positional = Vec::new();
        for argument in &arguments.positional {
            if let ExprKind::Starred(inner) = &argument.kind {
                match self.eval(inner)? {
                    Symbolic::Repeated(parts) if is_split => {
                        self.has_abridged = true;
                        positional.extend(parts.iter().cloned());
                    }
                    inner => positional.extend(self.listed(&inner)?),
                }
            } else {
                positional.push(self.eval(argument)?);
            }
        }
        let keywords = arguments.keywords.iter().map(|(name, expr)| Ok((&name[..], self.eval(expr)?)));
        Ok((positional, keywords.collect::<Outcome<_>>()?))
    }

    /// Runs a function's body. A generator is run to its end.
    pub(super) fn enter(
        &mut self,
        callable: &Callable,
        positional: Vec<Symbolic>,
        keywords: Keywords<'_>,
    ) -> Outcome<Symbolic> {
        let function = &callable.function;
        if self.frame.depth >= DEEPEST {
            return Err(self.refuse("a recursion"));
        }
        let (base, span) = (self.cells.len(), self.span);
        self.spend(function.locals.len())?;
        self.cells.resize(base + function.locals.len(), Cell::default());
        for (cell, value) in (base..).zip(self.parameters(callable, positional, keywords)?) {
            self.assign(cell, value);
        }
        let result = self.collector(Kind::Lazy);
        if !function.is_generator {
            self.cells[result] = Cell::default();
        }
        let (captures, depth) = (callable.captures.clone(), self.frame.depth + 1);
        let frame =
            Frame { base, result, captures, is_generator: function.is_generator, no_effects: false, depth };
        let caller = std::mem::replace(&mut self.frame, frame);
        let exits = self.block(&function.body);
        self.frame = caller;
        self.under(&exits?.none(), |it| {
            if !function.is_generator {
                it.assign(result, Symbolic::None);
            }
            Ok(())
        })?;
        self.span = span;
        self.peek(result)
    }

    /// The value of each parameter, by slot.
    fn parameters(
        &self,
        callable: &Callable,
        mut positional: Vec<Symbolic>,
        keywords: Keywords<'_>,
    ) -> Outcome<Vec<Symbolic>> {
        let (function, shape) = (&callable.function, callable.function.parameters);
        let mismatch = || self.refuse("a call whose arguments do not fit");
        let extra = positional.split_off(shape.positional.min(positional.len()));
        let mut slots: Vec<Option<Symbolic>> = positional.into_iter().map(Some).collect();
        slots.resize(shape.count(), None);
        if shape.rest {
            let items = extra.into_iter().map(|value| Item::one(value, self.span)).collect();
            slots[shape.positional] = Some(self.container(Kind::Tuple, items)?);
        } else if !extra.is_empty() {
            return Err(mismatch());
        }
        for (name, value) in keywords {
            let slot = function.locals[..shape.count()].iter().position(|local| local.name == name);
            slot.filter(|&slot| slots[slot].replace(value).is_none()).ok_or_else(mismatch)?;
        }
        let filled = slots.into_iter().enumerate().map(|(slot, given)| {
            given.or_else(|| callable.defaults.get(slot).cloned().flatten()).filter(Symbolic::can_be_kept)
        });
        filled.collect::<Option<_>>().ok_or_else(mismatch)
    }

    pub(super) fn method(
        &mut self,
        object: &Expr,
        method: Method,
        arguments: &Arguments,
    ) -> Outcome<Symbolic> {
        let refusal = self.refuse(format!("a call of `.{}`", method.name()));
        if matches!(method, Method::Keys | Method::Values | Method::Items) {
            let is_plain = arguments.positional.is_empty() && arguments.keywords.is_empty();
            return match self.eval(object)? {
                // An iterator is true even if it is empty, and a view is not.
                Symbolic::Dict(entries) if is_plain && !entries.is_empty() => Ok(self.view(&entries, method)),
                _ => Err(refusal),
            };
        } else if self.frame.no_effects || !matches!(method, Method::Append | Method::Add | Method::Extend) {
            return Err(refusal);
        }
        let cell = self.local(object)?;
        let (positional, keywords) = self.without_effects(|it| it.arguments(arguments, false))?;
        let ([value], []) = (&positional[..], &keywords[..]) else {
            return Err(refusal);
        };
        let items = match method {
            Method::Extend => self.items(value)?,
            _ => vec![Item::one(value.clone(), self.span)],
        };
        self.append(cell, if method == Method::Add { Kind::Set } else { Kind::List }, items)?;
        Ok(Symbolic::None)
    }

    /// The keys, the values or the items of a constant dict.
    fn view(&mut self, entries: &[(Constant, Constant)], method: Method) -> Symbolic {
        let span = self.span;
        let item = |(key, value): &(Constant, Constant)| match method {
            Method::Keys => self.constant(key, 0),
            Method::Values => self.constant(value, 0),
            _ => Symbolic::sequence(Kind::Tuple, [key, value].map(|it| self.constant(it, 0)), span),
        };
        Symbolic::sequence(Kind::Lazy, entries.iter().map(item), span)
    }
}
