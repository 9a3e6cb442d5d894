//! The names that every template has, unless a variable takes them.

use std::sync::Arc;

use ferrible_value::{Error, Map, Result, Text, Value};
use parking_lot::Mutex;

use crate::builtin::{self, Builtin, Keywords, Lazy, Str, builtin};
use crate::eval::objects::{Cycler, Function, Joiner, Namespace};
use crate::python::container_methods::entries_from;
use crate::python::dates;
use crate::{Templar, limits, lookups};

const FUNCTIONS: &[Builtin] = &[
    builtin!(["lookup"] => lookups::lookup(templar, plugin_name, terms, wantlist = false, errors = "strict", options)),
    builtin!(["query", "q"] => lookups::query(templar, plugin_name, terms, errors = "strict", options)),
    builtin!(range(start, stop, step = 1)),
    builtin!(["dict"] => entries_from(templar, source, keywords)),
    builtin!(namespace(templar, source, keywords)),
    builtin!(now(templar, utc = false, fmt)),
    builtin!(undef(hint)),
    builtin!(cycler(items)),
    builtin!(joiner(sep = ", ")),
];

pub(crate) fn find(name: &str) -> Option<Value> {
    if name == "omit" {
        return Some(Value::Omit);
    }
    builtin::find(FUNCTIONS, name).map(|builtin| Value::Object(Arc::new(Function { builtin, receiver: None })))
}

/// What a name is when no variable has it.
pub(crate) fn fallback(name: &str) -> Value {
    find(name).unwrap_or_else(|| Value::Undefined(Error::undefined(format_args!("'{name}' is undefined"))))
}

pub(crate) fn is_lookup(name: &str) -> bool {
    matches!(name, "lookup" | "query" | "q")
}

/// `range(1, 7, 2)` is `[1, 3, 5]`.
fn range(first: i64, stop: Option<i64>, step: i64) -> Result<Value> {
    if step == 0 {
        return Err(Error::new("range() arg 3 must not be zero"));
    }
    let (start, stop) = stop.map_or((0, first), |stop| (first, stop));
    let (start, stop, step) = (i128::from(start), i128::from(stop), i128::from(step));
    let count = ((stop - start + step - step.signum()) / step).max(0);
    limits::check_items(usize::try_from(count).unwrap_or(usize::MAX))?;
    Ok((0..count).map(|index| start + index * step).collect())
}

/// `namespace(total=0)` has attributes that a `set` inside a loop can change.
fn namespace(templar: &Templar, source: Option<Lazy>, keywords: Keywords) -> Result<Value> {
    let attributes: Map = entries_from(templar, source, keywords)?;
    Ok(Value::Object(Arc::new(Namespace(Mutex::new(attributes)))))
}

/// `now(utc=true, fmt='%Y')` is this year.
fn now(templar: &Templar, utc: bool, format: Option<Text>) -> Result<Value> {
    templar.note_volatile();
    let moment = dates::now(utc);
    match format.filter(|format| !format.is_empty()) {
        Some(format) => dates::strftime(moment, format).map(Value::from),
        None => Ok(moment.into()),
    }
}

/// `undef('set this')` is undefined, with that message.
fn undef(hint: Option<Str>) -> Value {
    let hint = hint.filter(|hint| !hint.is_empty());
    Value::Undefined(Error::undefined(hint.as_deref().unwrap_or("Mandatory variable has not been overridden")))
}

/// `cycler('odd', 'even').next()` gives each in turn.
fn cycler(items: &[Value]) -> Result<Value> {
    if items.is_empty() {
        return Err(Error::new("at least one item has to be provided"));
    }
    Ok(Value::Object(Arc::new(Cycler { items: items.to_vec(), position: 0.into() })))
}

/// `joiner('|')` is a function that gives nothing at first, and `|` ever after.
fn joiner(separator: Value) -> Value {
    Value::Object(Arc::new(Joiner { separator, is_used: false.into() }))
}
