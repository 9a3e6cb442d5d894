//! `==`, `<`, `in` and sorting.

use std::cmp::Ordering;

use ferrible_value::{Date, Error, Result, Value};

use super::dates::Duration;
use super::operators::{as_float, as_integer};
use super::type_name;
use crate::Templar;
use crate::lazy::{Container, downcast};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
}

impl Comparison {
    pub fn holds(self, templar: &Templar, left: &Value, right: &Value) -> Result<bool> {
        let (symbol, accepts): (_, fn(Ordering) -> bool) = match self {
            Comparison::In => return contains(templar, right, left),
            Comparison::NotIn => return contains(templar, right, left).map(|found| !found),
            Comparison::Equal => return equal(templar, left, right),
            Comparison::NotEqual => return equal(templar, left, right).map(|same| !same),
            Comparison::Less => ("<", Ordering::is_lt),
            Comparison::LessOrEqual => ("<=", Ordering::is_le),
            Comparison::Greater => (">", Ordering::is_gt),
            Comparison::GreaterOrEqual => (">=", Ordering::is_ge),
        };
        Ok(order(&templar.resolve(left)?, &templar.resolve(right)?, symbol)?.is_some_and(accepts))
    }
}

pub(crate) fn equal(templar: &Templar, left: &Value, right: &Value) -> Result<bool> {
    if !left.needs_rendering() && !right.needs_rendering() {
        return Ok(left == right);
    }
    // Values of different shapes differ whatever they hold, so `settings == {}` renders none of the settings.
    let shape = |value: &Value| {
        templar.peek(value).map(|value| (value.as_list().map(|list| list.len()), value.as_map().map(|map| map.len())))
    };
    if shape(left)? != shape(right)? {
        return Ok(false);
    }
    let (left, right) = (templar.resolve(left)?, templar.resolve(right)?);
    Ok(match (downcast::<Duration>(&left), downcast::<Duration>(&right)) {
        (Some(left), Some(right)) => left.0 == right.0,
        _ => left == right,
    })
}

pub(crate) fn contains(templar: &Templar, haystack: &Value, needle: &Value) -> Result<bool> {
    // Listing every host or variable to find one would make a loop over them quadratic.
    if let Value::Object(object) = haystack
        && downcast::<Container>(haystack).is_none()
        && object.type_name().starts_with("HostVars")
    {
        return Ok(object.get(&templar.resolve(needle)?).is_some_and(|found| !matches!(found, Value::Undefined(_))));
    }
    match templar.peek(haystack)? {
        Value::Map(map) => Ok(map.contains_key(&templar.resolve(needle)?)),
        Value::Str(text) => match templar.resolve(needle)? {
            Value::Str(piece) => Ok(text.contains(piece.as_str())),
            other => Err(Error::new(format_args!(
                "'in <string>' requires string as left operand, not {}",
                type_name(&other)
            ))),
        },
        Value::List(list) if !list.needs_rendering() && !needle.needs_rendering() => Ok(list.contains(needle)),
        Value::List(_) => {
            for item in &templar.iterate(haystack)? {
                if equal(templar, item, needle)? {
                    return Ok(true);
                }
            }
            Ok(false)
        }
        other => Err(Error::new(format_args!("argument of type '{}' is not iterable", other.type_name()))),
    }
}

/// How two rendered values are ordered. It is `None` when one is NaN.
fn order(left: &Value, right: &Value, symbol: &str) -> Result<Option<Ordering>> {
    let ordering = match (left, right) {
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        (Value::Str(a), Value::Str(b)) => a.cmp(b),
        (Value::Bytes(a), Value::Bytes(b)) => a.cmp(b),
        (Value::Date(Date::Day(a)), Value::Date(Date::Day(b))) => a.cmp(b),
        (Value::Date(Date::Naive(a)), Value::Date(Date::Naive(b))) => a.cmp(b),
        (Value::Date(Date::Aware(a)), Value::Date(Date::Aware(b))) => a.cmp(b),
        (Value::List(a), Value::List(b)) if a.is_tuple() == b.is_tuple() => match a.iter().zip(b).find(|(a, b)| a != b)
        {
            Some((a, b)) => return order(a, b, symbol),
            None => a.len().cmp(&b.len()),
        },
        _ => {
            if let (Some(a), Some(b)) = (as_integer(left), as_integer(right)) {
                a.cmp(&b)
            } else if let (Some(a), Some(b)) = (as_float(left), as_float(right)) {
                return Ok(a.partial_cmp(&b));
            } else if let (Some(a), Some(b)) = (downcast::<Duration>(left), downcast::<Duration>(right)) {
                a.0.cmp(&b.0)
            } else {
                let (left, right) = (type_name(left), type_name(right));
                return Err(Error::new(format_args!(
                    "'{symbol}' not supported between instances of '{left}' and '{right}'"
                )));
            }
        }
    };
    Ok(Some(ordering))
}

pub(crate) fn is_less(left: &Value, right: &Value) -> Result<bool> {
    Ok(order(left, right, "<")? == Some(Ordering::Less))
}

/// A stable sort of items by their rendered keys.
///
/// It is a merge sort of our own, because the standard one can't stop at an error, and panics when NaN makes the order
/// inconsistent.
pub(crate) fn sort_by_keys(mut keyed: Vec<(Value, Value)>, reverse: bool) -> Result<Vec<(Value, Value)>> {
    if keyed.len() < 2 {
        return Ok(keyed);
    }
    let mut merged = Vec::with_capacity(keyed.len());
    let second_half = keyed.split_off(keyed.len() / 2);
    let mut left = sort_by_keys(keyed, reverse)?.into_iter().peekable();
    let mut right = sort_by_keys(second_half, reverse)?.into_iter().peekable();
    while let (Some((a, _)), Some((b, _))) = (left.peek(), right.peek()) {
        let overtakes = if reverse { is_less(a, b)? } else { is_less(b, a)? };
        merged.extend(if overtakes { right.next() } else { left.next() });
    }
    merged.extend(left.chain(right));
    Ok(merged)
}
