//! JMESPath's functions.

use ferrible_value::{Error, Map, Result, Value, json};
use itertools::Itertools;

use super::Query;
use crate::Templar;
use crate::python::compare::{contains, sort_by_keys};
use crate::python::numbers::{parse_integer, to_float, truncate};
use crate::python::operators::{Operator, as_float, negate};

pub(super) fn kind(value: &Value) -> &'static str {
    match value {
        Value::None => "null",
        Value::Bool(_) => "boolean",
        Value::Int(_) | Value::BigInt(_) | Value::Float(_) => "number",
        Value::List(_) => "array",
        Value::Map(_) => "object",
        _ => "string",
    }
}

pub(super) fn call(templar: &Templar, name: &str, arguments: &[Query], data: &Value) -> Result<Value> {
    let (mut values, mut reference) = (Vec::new(), None);
    for argument in arguments {
        match argument {
            Query::Reference(query) => reference = Some(query),
            other => values.push(other.apply(templar, data)?),
        }
    }
    let result = match (reference, values.as_slice()) {
        (Some(query), [Value::List(items)]) => {
            let keys = items.iter().map(|item| query.apply(templar, item)).collect::<Result<Vec<_>>>()?;
            if name == "map" {
                Some(keys.into())
            } else {
                ordered(name.strip_suffix("_by").unwrap_or(""), &keys, items)?
            }
        }
        (None, [Value::List(items)]) if matches!(name, "sort" | "min" | "max") => ordered(name, items, items)?,
        (None, values) => plain(templar, name, values)?,
        _ => None,
    };
    let kinds = || values.iter().map(kind).join(", ");
    result.ok_or_else(|| Error::new(format_args!("JMESPath has no function {name}() that takes ({})", kinds())))
}

fn ordered(name: &str, keys: &[Value], items: &[Value]) -> Result<Option<Value>> {
    if !["number", "string"].iter().any(|wanted| keys.iter().all(|key| kind(key) == *wanted)) {
        return Ok(None);
    }
    let keyed = keys.iter().cloned().zip(items.iter().cloned()).collect();
    let mut sorted = sort_by_keys(keyed, name == "max")?.into_iter().map(|(_, item)| item);
    Ok(match name {
        "sort" => Some(sorted.collect()),
        "min" | "max" => Some(sorted.next().into()),
        _ => None,
    })
}

fn plain(templar: &Templar, name: &str, arguments: &[Value]) -> Result<Option<Value>> {
    use Value::{List, Str};
    let are_all = |values: &[Value], wanted| values.iter().all(|value| kind(value) == wanted);
    let sum = |items: &[Value]| {
        items.iter().try_fold(Value::Int(0), |total, item| Operator::Add.apply(templar, &total, item))
    };
    let rounded = |number: &Value, round: fn(f64) -> f64| truncate(&as_float(number).map(round).into()).into();
    Ok(Some(match (name, arguments) {
        ("length", [Str(text)]) => text.chars().count().into(),
        ("length", [List(items)]) => items.len().into(),
        ("length", [Value::Map(map)]) => map.len().into(),
        ("keys", [Value::Map(map)]) => map.keys().collect(),
        ("values", [Value::Map(map)]) => map.values().collect(),
        ("contains", [haystack @ (List(_) | Str(_)), needle]) => contains(templar, haystack, needle)?.into(),
        ("starts_with", [Str(text), Str(prefix)]) => text.starts_with(prefix.as_str()).into(),
        ("ends_with", [Str(text), Str(suffix)]) => text.ends_with(suffix.as_str()).into(),
        ("join", [Str(glue), List(items)]) if are_all(items, "string") => items.iter().join(glue).into(),
        ("reverse", [Str(text)]) => text.chars().rev().collect::<String>().into(),
        ("reverse", [List(items)]) => items.iter().rev().collect(),
        ("merge", [_, ..]) if are_all(arguments, "object") => {
            arguments.iter().filter_map(Value::as_map).flatten().collect::<Map>().into()
        }
        ("not_null", [_, ..]) => arguments.iter().find(|argument| !argument.is_none()).into(),
        ("sum", [List(items)]) if are_all(items, "number") => sum(items)?,
        ("avg", [List(items)]) if items.is_empty() => Value::None,
        ("avg", [List(items)]) if are_all(items, "number") => {
            Operator::Divide.apply(templar, &sum(items)?, &items.len().into())?
        }
        ("abs", [number]) if kind(number) == "number" => {
            if as_float(number) < Some(0.0) {
                negate(number)?
            } else {
                number.clone()
            }
        }
        ("ceil", [number]) if kind(number) == "number" => rounded(number, f64::ceil),
        ("floor", [number]) if kind(number) == "number" => rounded(number, f64::floor),
        ("to_array", [same @ List(_)]) | ("to_string", [same @ Str(_)]) => same.clone(),
        ("to_array", [_]) => arguments.iter().collect(),
        ("to_string", [value]) => {
            json::dump(value, &json::Style { separators: Some((",", ":")), ..Default::default() })?.into()
        }
        ("to_number", [value @ Str(text)]) => parse_integer(text, 10).unwrap_or_else(|| to_float(value).into()),
        ("to_number", [value]) => Some(value).filter(|value| kind(value) == "number").into(),
        ("type", [value]) => kind(value).into(),
        _ => return Ok(None),
    }))
}
