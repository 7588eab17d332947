//! Values as members of sets and keys of dicts.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use num_traits::{FromPrimitive, ToPrimitive};

use super::convert::are_small_ints;
use super::{Value, compare, number};
use crate::game::{Error, Int, Position, Result, deeper};
use crate::rules::limits::exceeded;
use crate::rules::machine::meter;

/// The bits of a digest below its rank.
const BITS: u32 = 60;

/// A hashable value, small enough for its comparison to need no limits.
///
/// Equality is Python's. The order is that of [`Position`], in which sets iterate.
#[derive(Clone)]
pub(crate) struct Key {
    /// Orders most keys without a look at their items. See [`digest`].
    digest: u64,
    value: Value,
}

impl Key {
    #[inline(always)]
    pub(crate) fn new(value: Value) -> Result<Self> {
        match &value {
            Value::Int(_) => {}
            Value::Tuple(items) if items.len() <= 8 && are_small_ints(items) => {}
            _ => check(&value, 0)?,
        }
        Ok(Self::of_hashable(value))
    }

    #[inline(always)]
    pub(super) fn of_hashable(value: Value) -> Self {
        let digest = match value {
            Value::Int(_) => u64::from(rank(&value)) << BITS | code(&value, BITS),
            _ => digest(&value),
        };
        Self { digest, value }
    }

    #[inline]
    pub(crate) fn value(&self) -> &Value {
        &self.value
    }

    pub(crate) fn into_value(self) -> Value {
        self.value
    }
}

/// A number that equal values share, and that never falls as values rise: the rank, then the beginning of
/// the value. Its lowest bit is clear only where it tells the whole value.
#[inline(never)]
fn digest(value: &Value) -> u64 {
    const ITEMS: usize = 4;
    const ITEM_BITS: u32 = BITS / ITEMS as u32;
    let beginning = match value {
        Value::Tuple(items) => {
            let (mut codes, mut is_exact) = (0, true);
            for item in (0..ITEMS).map(|at| items.get(at)) {
                let code = item.filter(|_| is_exact).map_or(0, |item| code(item, ITEM_BITS));
                (codes, is_exact) = (codes << ITEM_BITS | code, is_exact && code & 1 == 0);
            }
            codes | u64::from(!is_exact || items.len() > ITEMS)
        }
        Value::Str(text) => {
            let bytes = text.bytes().chain(std::iter::repeat(0)).take(7);
            bytes.fold(0, |codes, byte| codes << 8 | u64::from(byte)) << 1 | 1
        }
        _ => code(value, BITS),
    };
    u64::from(rank(value)) << BITS | beginning
}

/// A positive code of so many bits, in the order of values: even for `None` and for each small whole number,
/// and odd for all that lies between or beyond them.
#[inline(always)]
fn code(value: &Value, bits: u32) -> u64 {
    let reach = (1_i64 << (bits - 2)) - 2;
    let doubled = match value {
        Value::Int(int) => int.saturating_mul(2),
        Value::None => return 2,
        Value::Float(float) => (float.floor() as i64).saturating_mul(2) | i64::from(float.fract() != 0.0),
        _ if rank(value) == 1 => value.to_index().unwrap_or_default().saturating_mul(2),
        _ => i64::MAX,
    };
    (doubled.clamp(1 - 2 * reach, 2 * reach + 1) + 2 * reach + 2) as u64
}

fn check(value: &Value, depth: usize) -> Result<()> {
    match value {
        Value::Tuple(items) | Value::Move(items) => check_all(items.iter(), depth),
        Value::Frozenset(set) => check_all(set.read().iter().map(Key::value), depth),
        Value::Str(text) => meter::spend(text.len() / 16),
        Value::Big(big) => meter::spend(number::words(big)),
        Value::Float(float) if float.is_nan() => {
            Err(Error::input("nan cannot be in a set or be a dict's key"))
        }
        Value::List(_)
        | Value::Deque(_)
        | Value::Set(_)
        | Value::Dict(_)
        | Value::Keys(_)
        | Value::Values(_)
        | Value::Items(_) => {
            let frozen = if matches!(value, Value::Set(_)) { "frozenset" } else { "tuple" };
            let kind = value.type_name();
            Err(Error::input(format!(
                "a {kind} is unhashable: it cannot be in a set, a dict's key or `@cache`"
            ))
            .help(format!("freeze it with `{frozen}(...)`")))
        }
        _ => Ok(()),
    }
}

fn check_all<'a>(items: impl ExactSizeIterator<Item = &'a Value>, depth: usize) -> Result<()> {
    if depth >= Position::MAX_NESTING {
        return Err(exceeded(format!("a key nests deeper than the limit of {}", Position::MAX_NESTING)));
    }
    meter::spend(items.len())?;
    items.filter(|item| !matches!(item, Value::Int(_))).try_for_each(|item| deeper(|| check(item, depth + 1)))
}

#[inline]
fn rank(value: &Value) -> u8 {
    match value {
        Value::None => 0,
        Value::False | Value::True | Value::Int(_) | Value::Big(_) | Value::Float(_) => 1,
        Value::Str(_) => 2,
        Value::Tuple(_) => 3,
        Value::Frozenset(_) => 4,
        Value::Move(_) => 5,
        Value::Range(_) => 6,
        Value::Builtin(_) => 7,
        Value::Function(_) => 8,
        Value::Draw => 9,
        _ => 10,
    }
}

#[inline]
fn order(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        _ => order_others(a, b),
    }
}

fn order_others(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Tuple(a), Value::Tuple(b)) | (Value::Move(a), Value::Move(b)) => {
            for pair in a.iter().zip(b.iter()) {
                let ordering = match pair {
                    (Value::Int(a), Value::Int(b)) => a.cmp(b),
                    (a, b) => deeper(|| order_others(a, b)),
                };
                if ordering.is_ne() {
                    return ordering;
                }
            }
            a.len().cmp(&b.len())
        }
        (Value::Str(a), Value::Str(b)) => str::cmp(a, b),
        (Value::Frozenset(a), Value::Frozenset(b)) => deeper(|| Ord::cmp(&*a.read(), &*b.read())),
        (Value::Range(a), Value::Range(b)) => a.identity().cmp(&b.identity()),
        (Value::Builtin(a), Value::Builtin(b)) => (*a as usize).cmp(&(*b as usize)),
        (Value::Function(f), Value::Function(g)) => {
            (f.code.function.id, compare::address(a)).cmp(&(g.code.function.id, compare::address(b)))
        }
        _ => number::order(a, b)
            .unwrap_or_else(|| (rank(a), compare::address(a)).cmp(&(rank(b), compare::address(b)))),
    }
}

fn hash(value: &Value, state: &mut impl Hasher) {
    match value {
        Value::Int(int) => state.write_i64(*int),
        Value::False | Value::True => state.write_i64(value.is_true().into()),
        Value::Big(big) => Int::hash(big, state),
        Value::Float(float) => match Int::from_f64(**float).filter(|_| float.fract() == 0.0) {
            Some(whole) => match whole.to_i64() {
                Some(small) => state.write_i64(small),
                None => whole.hash(state),
            },
            None => state.write_u64(float.to_bits()),
        },
        Value::Str(text) => str::hash(text, state),
        Value::Tuple(items) | Value::Move(items) => hash_all(items.iter(), state),
        Value::Frozenset(set) => hash_all(set.read().iter().map(Key::value), state),
        Value::Range(range) => range.identity().hash(state),
        _ => state.write_u8(rank(value)),
    }
}

fn hash_all<'a>(items: impl ExactSizeIterator<Item = &'a Value>, state: &mut impl Hasher) {
    state.write_usize(items.len());
    for item in items {
        match item {
            Value::Int(int) => state.write_i64(*int),
            _ => deeper(|| hash(item, state)),
        }
    }
}

impl Ord for Key {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match self.digest.cmp(&other.digest) {
            Ordering::Equal if self.digest & 1 != 0 => order(&self.value, &other.value),
            decided => decided,
        }
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key {}

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        if self.digest & 1 == 0 { state.write_u64(self.digest) } else { hash(&self.value, state) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digests_agree_with_the_order() {
        let edges = [0, 1, 8188, 8189, 8190, 8191, 8192, (1 << 58) - 3, (1 << 58) - 2, 1 << 58, i64::MAX];
        let numbers = edges.into_iter().flat_map(|int| [int, -int]);
        let mut plain: Vec<Value> = numbers
            .flat_map(|int| [Value::Int(int), Value::float(int as f64), Value::float(int as f64 - 0.5)])
            .collect();
        plain.extend([
            Value::None,
            Value::True,
            Value::Draw,
            Value::float(f64::INFINITY),
            Value::float(-f64::INFINITY),
        ]);
        plain.extend(["", "a", "a\0", "abcdefgh", "abcdefgi"].map(Value::str));
        plain.extend([
            Value::tuple([]),
            Value::of_int(&(Int::from(1) << 70)),
            Value::of_int(&(Int::from(-1) << 70)),
        ]);
        let mut rng = fastrand::Rng::with_seed(1);
        let mut tuple = |zeros| {
            let tail: Vec<Value> =
                (0..rng.usize(..3)).map(|_| plain[rng.usize(..plain.len())].clone()).collect();
            Value::tuple(std::iter::repeat_n(Value::Int(0), zeros).chain(tail))
        };
        let tuples: Vec<Value> = (0..600).map(|nth| tuple(nth % 5)).collect();
        let keys: Vec<Key> = plain.into_iter().chain(tuples).map(|value| Key::new(value).unwrap()).collect();
        for (a, b) in itertools::iproduct!(&keys, &keys) {
            assert_eq!(a.cmp(b), order(&a.value, &b.value));
            assert!(a != b || a.digest == b.digest);
        }
    }
}
