//! `a.b`, `a[b]` and `a[b:c]`.

use std::sync::Arc;

use ferrible_value::{Error, Result, Value};

use super::{container_methods, dates, numbers, string_methods, tuple, type_name};
use crate::Templar;
use crate::builtin::{self, Builtin};
use crate::eval::objects::{CYCLER_METHODS, Function, LOOP_METHODS};
use crate::lazy::{Container, downcast};
use crate::scope::ScopeView;

/// `holder.name`: a method or attribute, or else an entry.
pub(crate) fn attribute(templar: &Templar, holder: &Value, name: &Value) -> Result<Value> {
    if let Some(found) = own_attribute(holder, name) {
        return Ok(found);
    }
    Ok(entry(templar, holder, name)?.unwrap_or_else(|| missing(holder, name)))
}

/// `holder[key]`: an entry, or else a method or attribute.
pub(crate) fn item(templar: &Templar, holder: &Value, key: &Value) -> Result<Value> {
    if let Value::Undefined(_) = holder {
        return Ok(holder.clone());
    }
    let key = templar.resolve(key)?;
    Ok(entry(templar, holder, &key)?.or_else(|| own_attribute(holder, &key)).unwrap_or_else(|| missing(holder, &key)))
}

/// What Python's `getattr` finds, which is never an entry.
pub(crate) fn own_attribute(holder: &Value, name: &Value) -> Option<Value> {
    let name = name.as_str()?;
    if let Some(builtin) = method(holder, name) {
        return Some(Value::Object(Arc::new(Function { builtin, receiver: Some(holder.clone()) })));
    }
    match holder {
        Value::Date(date) => dates::attribute(date, name),
        // The pairs that `groupby` gives.
        Value::List(pair) if pair.is_tuple() && pair.len() == 2 => {
            ["grouper", "list"].iter().position(|field| *field == name).map(|index| pair[index].clone())
        }
        _ => None,
    }
}

pub(crate) fn method(receiver: &Value, name: &str) -> Option<&'static Builtin> {
    let methods = match receiver.type_name() {
        "dict" | "HostVars" | "HostVarsVars" => container_methods::DICT,
        "list" => container_methods::LIST,
        "str" | "EncryptedString" | "bytes" => string_methods::METHODS,
        "LoopContext" => LOOP_METHODS,
        "Cycler" => CYCLER_METHODS,
        "date" | "datetime" => dates::METHODS,
        "timedelta" => dates::DURATION_METHODS,
        "int" | "float" => numbers::METHODS,
        _ => return None,
    };
    builtin::find(methods, name)
}

/// The entry of a mapping, list or string. `key` has been rendered.
pub(crate) fn entry(templar: &Templar, holder: &Value, key: &Value) -> Result<Option<Value>> {
    Ok(match holder {
        Value::Map(map) => map.get(key).cloned(),
        Value::List(list) => position(key, list.len()).map(|index| list[index].clone()),
        Value::Str(text) if !matches!(key, Value::Str(_)) => position(key, text.chars().count())
            .and_then(|index| text.chars().nth(index))
            .map(|found| found.to_string().into()),
        Value::Bytes(bytes) => position(key, bytes.len()).map(|index| bytes[index].into()),
        Value::Undefined(_) => Some(holder.clone()),
        Value::Vault(_) => return entry(templar, &templar.peek(holder)?, key),
        Value::Object(object) => {
            if let Some(container) = downcast::<Container>(holder) {
                let position = match &*container.contents.lock() {
                    Value::Map(map) => map.get_index_of(key),
                    list => position(key, list.as_items().len()),
                };
                return position.map_or(Ok(None), |position| container.entry(templar, position));
            }
            match (downcast::<ScopeView>(holder), key.as_str()) {
                (Some(view), Some(name)) => templar.visiting(&view.0).lazy_variable(name)?,
                _ => object.get(key),
            }
        }
        _ => None,
    })
}

/// Where an index falls among `length` items, counting from the end if it is negative.
pub(crate) fn position(index: &Value, length: usize) -> Option<usize> {
    let index = match index {
        Value::Int(index) => *index,
        Value::Bool(flag) => i64::from(*flag),
        _ => return None,
    };
    usize::try_from(if index < 0 { index + length as i64 } else { index }).ok().filter(|index| *index < length)
}

pub(crate) fn missing(holder: &Value, key: &Value) -> Value {
    let kind = type_name(holder);
    Value::Undefined(match key {
        Value::Str(_) => Error::undefined(format_args!("object of type '{kind}' has no attribute {key:?}")),
        _ => Error::undefined(format_args!("{kind} object has no element {key:?}")),
    })
}

/// A value as a dictionary's key.
pub(crate) fn key(templar: &Templar, value: &Value) -> Result<Value> {
    let key = templar.resolve(value)?;
    match type_name(&key) {
        name @ ("list" | "dict") => Err(Error::new(format_args!("unhashable type: '{name}'"))),
        _ => Ok(key),
    }
}

pub(crate) fn slice(templar: &Templar, holder: &Value, bounds: [&Value; 3]) -> Result<Value> {
    if let Value::Undefined(_) = holder {
        return Ok(holder.clone());
    }
    let bound = |bound: &Value| match templar.resolve(bound)? {
        Value::None => Ok(None),
        Value::Int(number) => Ok(Some(number)),
        Value::Bool(flag) => Ok(Some(flag.into())),
        _ => Err(Error::new("slice indices must be integers or None")),
    };
    let (start, stop, step) = (bound(bounds[0])?, bound(bounds[1])?, bound(bounds[2])?.unwrap_or(1));
    if step == 0 {
        return Err(Error::new("slice step cannot be zero"));
    }
    Ok(match templar.open(holder)? {
        Value::List(list) if list.is_tuple() => tuple(pick(&list, start, stop, step).collect()),
        Value::List(list) => pick(&list, start, stop, step).collect(),
        Value::Str(text) => pick(&text.chars().collect::<Vec<_>>(), start, stop, step).collect::<String>().into(),
        Value::Bytes(bytes) => Value::Bytes(pick(&bytes, start, stop, step).collect()),
        other => return Err(Error::new(format_args!("'{}' object is not subscriptable", other.type_name()))),
    })
}

fn pick<T: Clone>(items: &[T], start: Option<i64>, stop: Option<i64>, step: i64) -> impl Iterator<Item = T> {
    let length = items.len() as i64;
    let (lowest, highest) = if step > 0 { (0, length) } else { (-1, length - 1) };
    let clamp = |index: i64| (if index < 0 { index + length } else { index }).clamp(lowest, highest);
    let (first, end) = if step > 0 { (lowest, highest) } else { (highest, lowest) };
    let (start, stop) = (start.map_or(first, clamp), stop.map_or(end, clamp));
    let indices = std::iter::successors(Some(start), move |index| index.checked_add(step));
    indices
        .take_while(move |index| if step > 0 { *index < stop } else { *index > stop })
        .map(|index| items[index as usize].clone())
}
