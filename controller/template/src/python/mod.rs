//! Python's behaviour for operators, methods and formatting.

pub(crate) mod access;
pub(crate) mod codecs;
pub(crate) mod compare;
pub(crate) mod container_methods;
pub(crate) mod dates;
mod format;
pub(crate) mod numbers;
pub(crate) mod operators;
pub(crate) mod percent;
pub(crate) mod random;
pub(crate) mod string_methods;

use ferrible_value::{List, Value};

pub(crate) fn tuple(items: Vec<Value>) -> Value {
    Value::List(List::tuple(items))
}

/// Python's name for the type.
pub(crate) fn type_name(value: &Value) -> &'static str {
    if value.as_list().is_some_and(List::is_tuple) { "tuple" } else { value.type_name() }
}

/// A count from a template, where a negative one means none.
pub(crate) fn count(number: i64) -> usize {
    usize::try_from(number).unwrap_or(0)
}

/// A limit from a template, where a negative one means no limit.
pub(crate) fn limit(number: i64) -> usize {
    usize::try_from(number).unwrap_or(usize::MAX)
}

pub(crate) fn repeat(text: &str, times: usize) -> ferrible_value::Result<String> {
    crate::limits::check_text(text.len().saturating_mul(times))?;
    Ok(text.repeat(times))
}
