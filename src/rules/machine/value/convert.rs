//! Values to and from positions, and to the constants that compilers read.

use std::sync::Arc;

use hashbrown::HashMap;

use super::{DictKind, Key, Shared, Value, WrapperKind, compare, number};
use crate::game::{Error, Position, Result, deeper};
use crate::rules::constant::{Closure, Constant};
use crate::rules::limits::exceeded;
use crate::rules::machine::meter;

/// A position as a value.
#[inline]
pub(crate) fn thaw(position: &Position) -> Value {
    if let Position::Int(int) = position { Value::of_int(int) } else { thaw_others(position) }
}

fn thaw_others(position: &Position) -> Value {
    match position {
        Position::None => Value::None,
        Position::Bool(flag) => Value::bool(*flag),
        Position::Int(int) => Value::of_int(int),
        Position::Str(text) => Value::str(text),
        Position::Tuple(items) => deeper(|| Value::tuple(items.iter().map(thaw))),
        Position::Set(items) => {
            Value::Frozenset(Shared::new(deeper(|| items.iter().map(thaw).map(Key::of_hashable).collect())))
        }
    }
}

#[inline]
pub(crate) fn are_small_ints(items: &[Value]) -> bool {
    items.iter().all(|item| matches!(item, Value::Int(_)))
}

/// The tuple of items that [`are_small_ints`].
#[inline]
pub(crate) fn of_small_ints(items: &[Value]) -> Position {
    Position::Tuple(
        items.iter().map(|item| Position::Int(item.as_small().unwrap_or_default().into())).collect(),
    )
}

/// Turns values into positions, and weighs all that it has made.
pub(crate) struct Freezer {
    /// What is being frozen, in the plural, for the message at the memory limit.
    what: &'static str,
    bytes: usize,
    /// The weight at which the memory is next looked at.
    next_check: usize,
}

impl Freezer {
    const CHECK_EVERY: usize = 1 << 18;

    pub(crate) fn new(what: &'static str) -> Self {
        Self { what, bytes: 0, next_check: Self::CHECK_EVERY }
    }

    #[inline]
    pub(crate) fn weigh(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        if self.bytes < self.next_check {
            return Ok(());
        }
        self.next_check = self.bytes + Self::CHECK_EVERY;
        meter::spend(Self::CHECK_EVERY)?;
        meter::fits(self.bytes, self.what)
    }

    #[inline]
    pub(crate) fn freeze(&mut self, value: &Value) -> Result<Position> {
        match value {
            Value::Int(int) => Ok(Position::from(*int)),
            _ => self.at_depth(value, 0),
        }
    }

    /// A tuple of these values.
    pub(crate) fn tuple(&mut self, items: &[Value]) -> Result<Position> {
        self.sequence(items, 0)
    }

    fn sequence(&mut self, items: &[Value], depth: usize) -> Result<Position> {
        self.weigh((items.len() + 1) * size_of::<Position>())?;
        if are_small_ints(items) {
            return Ok(of_small_ints(items));
        }
        Ok(Position::Tuple(self.all(items.iter(), depth)?.into()))
    }

    fn all<'a>(
        &mut self,
        items: impl ExactSizeIterator<Item = &'a Value>,
        depth: usize,
    ) -> Result<Vec<Position>> {
        let mut frozen = Vec::with_capacity(items.len());
        for item in items {
            frozen.push(match item {
                Value::Int(int) => Position::from(*int),
                _ => deeper(|| self.at_depth(item, depth + 1))?,
            });
        }
        Ok(frozen)
    }

    fn at_depth(&mut self, value: &Value, depth: usize) -> Result<Position> {
        Ok(match value {
            Value::None | Value::Missing => Position::None,
            Value::False | Value::True => Position::Bool(value.is_true()),
            Value::Int(int) => Position::from(*int),
            Value::Big(big) => self.weigh(8 * number::words(big)).map(|()| Position::Int((**big).clone()))?,
            Value::Float(float) if float.fract() == 0.0 => self.freeze(&number::whole(**float)?)?,
            Value::Str(text) => self.weigh(32 + text.len()).map(|()| Position::from(&**text))?,
            Value::Tuple(_) | Value::List(_) | Value::Set(_) | Value::Frozenset(_)
                if depth >= Position::MAX_NESTING =>
            {
                return Err(exceeded(format!(
                    "a position nests deeper than the limit of {}",
                    Position::MAX_NESTING
                )));
            }
            Value::Tuple(items) => self.sequence(items, depth)?,
            Value::List(items) => self.sequence(&items.read(), depth)?,
            Value::Set(set) | Value::Frozenset(set) => {
                self.weigh((set.read().len() + 1) * size_of::<Position>())?;
                // Keys are in the order of positions already.
                Position::Set(self.all(set.read().iter().map(Key::value), depth)?.into())
            }
            _ => return Err(no_position(value)),
        })
    }
}

#[cold]
fn no_position(value: &Value) -> Error {
    Error::input(format!("a position cannot hold {}", value.described())).help(match value {
        Value::Float(_) => "`/` gives a float; divide with `//`",
        Value::Move(_) => "yield `split(...)` or `gain(points, ...)` as the whole move",
        Value::Dict(_) => "freeze it with `tuple(sorted(table.items()))`",
        Value::Iter(_)
        | Value::Range(_)
        | Value::Deque(_)
        | Value::Keys(_)
        | Value::Values(_)
        | Value::Items(_) => {
            "for one position, write `tuple(...)`; for a move to each item, write `yield from`"
        }
        _ => "a field holds an int, a bool, a str, None, or a tuple or frozenset of these",
    })
}

/// Turns sealed values into constants. What they share stays shared.
#[derive(Default)]
pub(crate) struct Snapshot {
    done: HashMap<usize, Constant>,
    depth: usize,
}

impl Snapshot {
    const MAX_DEPTH: usize = 100;

    pub(crate) fn constant(&mut self, value: &Value) -> Constant {
        let (address, opaque) = (compare::address(value), Constant::Opaque(value.type_name()));
        if address == 0 || value.as_view().is_some() {
            return self.fresh(value).unwrap_or(opaque);
        }
        if self.depth >= Self::MAX_DEPTH || self.done.contains_key(&address) {
            return self.done.get(&address).cloned().unwrap_or(opaque);
        }
        // Whatever holds itself finds this.
        self.done.insert(address, opaque.clone());
        self.depth += 1;
        let constant = deeper(|| self.fresh(value)).unwrap_or(opaque);
        self.depth -= 1;
        self.done.insert(address, constant.clone());
        constant
    }

    fn all<'a>(&mut self, items: impl Iterator<Item = &'a Value>) -> Arc<[Constant]> {
        items.map(|item| self.constant(item)).collect()
    }

    fn fresh(&mut self, value: &Value) -> Option<Constant> {
        Some(match value {
            Value::None => Constant::None,
            Value::Draw => Constant::Draw,
            Value::False | Value::True => Constant::Bool(value.is_true()),
            Value::Int(_) | Value::Big(_) => Constant::Int(value.as_int()?.into_owned()),
            Value::Float(float) => Constant::Float(**float),
            Value::Str(text) => Constant::Str(Arc::from(&**text)),
            Value::Builtin(builtin) => Constant::Builtin(*builtin),
            Value::Tuple(items) => Constant::Tuple(self.all(items.iter())),
            Value::List(items) => Constant::List(self.all(items.read().iter())),
            Value::Set(set) | Value::Frozenset(set) => {
                Constant::Set(self.all(set.read().iter().map(Key::value)))
            }
            Value::Dict(dict) if matches!(dict.read().kind, DictKind::Plain) => {
                let pair = |(key, value): (&Key, &Value)| (self.constant(key.value()), self.constant(value));
                Constant::Dict(dict.read().map.iter().map(pair).collect())
            }
            Value::Range(range) => {
                range.small().map(|[start, stop, step]| Constant::Range { start, stop, step })?
            }
            Value::Cell(cell) => self.constant(&cell.read()),
            Value::Function(_) => self.closure(value, false)?,
            Value::Wrapper(wrapper) if matches!(wrapper.kind, WrapperKind::Cached) => {
                self.closure(&wrapper.values[0], true)?
            }
            _ => return None,
        })
    }

    fn closure(&mut self, value: &Value, cached: bool) -> Option<Constant> {
        let Value::Function(closure) = value else { return None };
        let function = closure.code.function.clone();
        let defaults = (0..function.parameters.count())
            .map(|slot| closure.defaults.get(slot).filter(|default| !matches!(default, Value::Unbound)))
            .map(|default| default.map(|default| self.constant(default)))
            .collect();
        let captured = self.all(closure.captured.iter()).to_vec();
        Some(Constant::Function(Arc::new(Closure { function, defaults, captured, cached })))
    }
}
