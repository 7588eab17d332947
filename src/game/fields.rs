//! The fields of a position: the parameters of `moves`.

use itertools::Itertools;

use super::{Error, Position, Result};

/// The parameters of `moves`. With one plain field a position is a bare value, and otherwise a tuple.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fields {
    /// The plain fields, in order.
    pub named: Vec<Field>,
    /// The field written `*name`, which takes all further values. Its kind is that of each item.
    pub rest: Option<Field>,
}

/// One parameter of `moves`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// As the rules spell it.
    pub name: String,
    /// The value when the user leaves the field out.
    pub default: Option<Position>,
    /// How typed words become its value.
    pub kind: FieldKind,
}

/// What the rules say of a field's type, as far as reading a position needs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldKind {
    /// A word is a literal.
    Any,
    /// A word is taken as typed.
    Str,
    /// If it is the only field, several words are its items.
    Tuple,
    /// If it is the only field, several words are its members.
    Set,
}

impl Fields {
    /// One plain field.
    pub fn one(name: &str) -> Self {
        Self { named: vec![Field { name: name.to_owned(), default: None, kind: FieldKind::Any }], rest: None }
    }

    /// Whether a position is the value of the one field, and no tuple of fields.
    pub fn is_bare(&self) -> bool {
        self.named.len() == 1 && self.rest.is_none()
    }

    /// Whether the value with this index is what the rules remember, such as a limit on the next move, and so
    /// no heap. Such a field has a default, and comes after one that has none.
    pub(crate) fn is_memory(&self, index: usize) -> bool {
        [0, index].map(|index| self.named.get(index).is_some_and(|field| field.default.is_some()))
            == [false, true]
    }

    /// The position with these values in its fields, and defaults for those left out.
    pub fn position(&self, mut values: Vec<Position>) -> Result<Position> {
        let given = values.len();
        values.extend(self.named.iter().skip(given).map_while(|field| field.default.clone()));
        if values.len() < self.named.len() || (given > self.named.len() && self.rest.is_none()) {
            let were = if given == 1 { "value was" } else { "values were" };
            return Err(Error::input(format!("a position is {self}, but {given} {were} given")));
        }
        Ok(if self.is_bare() { values.swap_remove(0) } else { Position::tuple(values) })
    }

    /// As [`Fields::position`], except that the items of a lone tuple or set may be given one by one.
    pub fn gather(&self, values: Vec<Position>) -> Result<Position> {
        let is_item = |value: &Position| value.as_int().is_some();
        match self.named.first().filter(|_| self.is_bare()).map(|field| field.kind) {
            Some(FieldKind::Set) if values.len() > 1 || values.iter().any(is_item) => {
                Ok(Position::set(values))
            }
            Some(FieldKind::Tuple) if values.len() > 1 || values.iter().any(is_item) => {
                Ok(Position::tuple(values))
            }
            _ => self.position(values),
        }
    }

    /// The values in a position's fields: the arguments of `moves`.
    pub fn values<'a>(&self, position: &'a Position) -> &'a [Position] {
        match position {
            Position::Tuple(items) if !self.is_bare() => items,
            bare => std::slice::from_ref(bare),
        }
    }

    /// The name of the value with this index: `a`, or `heaps[2]` within `*heaps`.
    pub fn name(&self, index: usize) -> String {
        match (self.named.get(index), &self.rest) {
            (Some(field), _) => field.name.clone(),
            (None, Some(rest)) => format!("{}[{}]", rest.name, index - self.named.len()),
            (None, None) => format!("[{index}]"),
        }
    }
}

impl std::fmt::Display for Fields {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let named = self.named.iter().map(|field| match &field.default {
            Some(default) => format!("{}={default}", field.name),
            None => field.name.clone(),
        });
        write!(f, "({})", named.chain(self.rest.iter().map(|rest| format!("*{}", rest.name))).format(", "))
    }
}
