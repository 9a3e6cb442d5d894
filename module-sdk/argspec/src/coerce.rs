//! Ansible's conversions of a given value to an option's type.

use ferrible_pycompat::{boolean, path, repr, size, text};
use serde_json::Value;

use crate::{Map, Type, literal};

/// Converts `value`, or says why it can't be, in Ansible's words.
pub fn coerce(value: &Value, kind: Type) -> Result<Value, String> {
    let refusal = |target: &str| format!("<class '{}'> cannot be converted to {target}", repr::type_name(value));
    match (kind, value) {
        (Type::Raw, _)
        | (Type::Bool | Type::Int, Value::Bool(_))
        | (Type::List, Value::Array(_))
        | (Type::Dict, Value::Object(_)) => Ok(value.clone()),
        (Type::Str | Type::Path, Value::Null) => Ok("".into()),
        (Type::Str, _) => Ok(repr::display(value).into()),
        (Type::Path, _) => Ok(path::expand(&repr::display(value)).into()),
        (Type::Int, _) => {
            integer(value).ok_or_else(|| format!("\"{}\" cannot be converted to an int", repr::value(value)))
        }
        (Type::Float, _) => {
            let number = value.as_str().map_or_else(|| as_number(value), text::parse_float);
            number.filter(|number| number.is_finite()).map(Value::from).ok_or_else(|| refusal("a float"))
        }
        (Type::Bool, Value::String(word)) => {
            boolean::parse(word).map(Value::from).ok_or_else(|| boolean::refusal(word))
        }
        (Type::Bool, Value::Number(number)) => match number.as_f64() {
            Some(0.0) => Ok(false.into()),
            Some(1.0) => Ok(true.into()),
            _ => Err(boolean::refusal(&repr::value(value))),
        },
        (Type::Bool, _) => Err(refusal("a bool")),
        (Type::List, Value::String(items)) => Ok(items.split(',').collect()),
        (Type::List, Value::Number(_) | Value::Bool(_)) => Ok(vec![repr::value(value)].into()),
        (Type::List, _) => Err(refusal("a list")),
        (Type::Dict, Value::String(source)) => dictionary(source),
        (Type::Dict, _) => Err(refusal("a dict")),
        (Type::Json | Type::JsonArg, Value::String(source)) => Ok(text::strip(source).into()),
        (Type::Json | Type::JsonArg, Value::Array(_) | Value::Object(_)) => Ok(repr::json(value).into()),
        (Type::Json | Type::JsonArg, _) => Err(refusal("a json string")),
        (Type::Bytes | Type::Bits, _) => size::human_to_bytes(&repr::display(value), None, kind == Type::Bits)
            .ok()
            .and_then(|count| u64::try_from(count).ok())
            .map(Value::from)
            .ok_or_else(|| refusal(if kind == Type::Bits { "a Bit value" } else { "a Byte value" })),
    }
}

fn as_number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_bool().map(|truth| u8::from(truth).into()))
}

/// Python's `==`, for which 1, 1.0 and True are the same.
pub(crate) fn equal(a: &Value, b: &Value) -> bool {
    let both_integers = a.is_number() && b.is_number() && !a.is_f64() && !b.is_f64();
    a == b || (!both_integers && as_number(a).is_some_and(|a| Some(a) == as_number(b)))
}

/// A whole number, however it is written: 8, 8.0, "8" or "8e0".
fn integer(value: &Value) -> Option<Value> {
    let written = match value {
        Value::Number(number) if !number.is_f64() => return Some(value.clone()),
        Value::Number(_) | Value::String(_) => repr::display(value),
        _ => return None,
    };
    let whole = text::parse_int(&written)
        .or_else(|| text::parse_float(&written).filter(|number| number.fract() == 0.0).map(|number| number as i128))?;
    serde_json::Number::from_i128(whole).map(Value::Number)
}

fn dictionary(source: &str) -> Result<Value, String> {
    if source.starts_with('{') {
        let parsed = serde_json::from_str(source).ok().or_else(|| literal::parse(source));
        return parsed.filter(Value::is_object).ok_or_else(|| "unable to evaluate string as dictionary".to_owned());
    }
    if !source.contains('=') {
        return Err("dictionary requested, could not parse JSON or key=value".to_owned());
    }
    let mut map = Map::new();
    for field in fields(text::strip(source)).iter().filter(|field| !field.is_empty()) {
        let (key, value) =
            field.split_once('=').ok_or("unable to evaluate string in the \"key=value\" format as dictionary")?;
        map.insert(key.to_owned(), value.into());
    }
    Ok(map.into())
}

/// Splits `a=1, b="x y"` at the commas and spaces that are neither quoted nor escaped.
fn fields(source: &str) -> Vec<String> {
    let (mut fields, mut field, mut quote) = (Vec::new(), String::new(), None);
    let mut chars = source.chars();
    while let Some(c) = chars.next() {
        match (c, quote) {
            ('\\', _) => field.extend(chars.next()),
            ('\'' | '"', None) => quote = Some(c),
            (',' | ' ', None) => fields.push(std::mem::take(&mut field)),
            _ if quote == Some(c) => quote = None,
            _ => field.push(c),
        }
    }
    fields.push(field);
    fields
}
