//! Values as JSON for the helper, with their types and trust.
//!
//! Every string, keys included, starts with a letter that says what it is: `u` untrusted text, `t` trusted text,
//! `b` bytes in hexadecimal, `d` a date, `o` omit, `x` undefined with its message, `h` hostvars, and `j` the JSON of
//! a key that is no string. A tuple is `{"(": [...]}`, and text with its origin `{"=": TEXT, "@": {...}}`.

use chrono::DateTime;
use ferrible_value::{Date, Error, List, Map, Result, Text, Value, json, map, paths};

pub(super) fn encode(value: &Value) -> Result<Value> {
    let tagged = |tag: &str, text: &str| Value::from([tag, text].concat());
    Ok(match value {
        Value::Str(text) => tagged(if text.is_trusted() { "t" } else { "u" }, text),
        Value::Vault(vaulted) => tagged("u", &vaulted.decrypt()?),
        Value::Bytes(bytes) => tagged("b", &hex::encode(bytes)),
        Value::Date(date) => tagged("d", &date.iso_format('T')),
        Value::Omit => tagged("o", ""),
        Value::Undefined(error) => tagged("x", &error.to_string()),
        Value::List(list) => {
            let items = list.iter().map(encode).collect::<Result<Value>>()?;
            if list.is_tuple() { map! { "(" => items }.into() } else { items }
        }
        Value::Map(map) => encode_entries(map.iter().map(|(key, value)| (key.clone(), value.clone())))?,
        Value::Object(object) if object.type_name() == "HostVars" => tagged("h", ""),
        Value::Object(object) => match object.keys() {
            Some(keys) => {
                encode_entries(keys.into_iter().filter_map(|key| object.get(&key).map(|value| (key, value))))?
            }
            None => tagged("u", &value.to_string()),
        },
        plain => plain.clone(),
    })
}

/// Text keeps its origin, so that a plugin's warning about an argument can show where that was written.
pub(super) fn encode_argument(value: &Value) -> Result<Value> {
    let Some(origin) = value.as_str().and(value.origin()) else { return encode(value) };
    let known = |number: u32| (number > 0).then_some(number);
    let place = match origin.source.path() {
        Some(path) => map! {
            "path" => &*paths::absolute(&path), "line_num" => known(origin.line), "col_num" => known(origin.column.into()),
        },
        None => map! { "description" => origin.source.to_string() },
    };
    Ok(map! { "=" => encode(value)?, "@" => place }.into())
}

/// False where it holds something that only ansible-core has a type for.
pub(super) fn is_data(value: &Value) -> bool {
    match value {
        Value::Omit | Value::Undefined(_) | Value::Object(_) => false,
        Value::List(list) => list.iter().all(is_data),
        Value::Map(map) => map.values().all(is_data),
        _ => true,
    }
}

fn encode_entries(entries: impl Iterator<Item = (Value, Value)>) -> Result<Value> {
    let key = |key: &Value| match encode(key)? {
        text @ Value::Str(_) => Ok::<_, Error>(text),
        other => Ok(format!("j{}", json::dump(&other, &json::Style::default())?).into()),
    };
    entries.map(|(name, value)| Ok((key(&name)?, encode(&value)?))).collect::<Result<Map>>().map(Value::Map)
}

pub(super) fn decode(data: &Value) -> Result<Value> {
    match data {
        Value::Str(text) => decode_scalar(text).ok_or_else(|| Error::new("The Python helper sent a malformed value.")),
        Value::List(items) => items.iter().map(decode).collect(),
        Value::Map(map) => match map.get("(") {
            Some(items) => Ok(List::tuple(items.as_items().iter().map(decode).collect::<Result<_>>()?).into()),
            None => map
                .iter()
                .map(|(key, value)| Ok((decode(key)?, decode(value)?)))
                .collect::<Result<Map>>()
                .map(Value::Map),
        },
        plain => Ok(plain.clone()),
    }
}

fn decode_scalar(tagged: &str) -> Option<Value> {
    let (tag, text) = tagged.split_at_checked(1)?;
    Some(match tag {
        "u" => text.into(),
        "t" => Text::from(text).trusted().into(),
        "b" => Value::Bytes(hex::decode(text).ok()?.into()),
        "d" => {
            let aware = DateTime::parse_from_rfc3339(text).map(Date::Aware);
            aware.or_else(|_| text.parse().map(Date::Naive)).or_else(|_| text.parse().map(Date::Day)).ok()?.into()
        }
        "j" => decode(&json::parse(text).ok()?).ok()?,
        "o" => Value::Omit,
        "x" => Value::Undefined(Error::undefined(text)),
        _ => return None,
    })
}
