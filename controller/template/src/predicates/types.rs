//! What kind of value something is.

use ferrible_value::{Result, Text, Value};

use crate::builtin::{Builtin, FromValue, Items, Lazy, builtin};
use crate::eval::objects::Nothing;
use crate::lazy::downcast;
use crate::{PluginKind, Templar};

pub(super) const TESTS: &[Builtin] = &[
    builtin!(defined(value)),
    builtin!(undefined(value)),
    builtin!(none(value)),
    builtin!(boolean(value)),
    builtin!(["true"] => is_true(value)),
    builtin!(["false"] => is_false(value)),
    builtin!(integer(value)),
    builtin!(float(value)),
    builtin!(number(value)),
    builtin!(["nan", "isnan"] => nan(x)),
    builtin!(string(value)),
    builtin!(mapping(value)),
    builtin!(["iterable", "sequence"] => iterable(value)),
    builtin!(callable(value)),
    builtin!(escaped(value)),
    builtin!(truthy(value, convert_bool = false)),
    builtin!(falsy(value, convert_bool = false)),
    builtin!(any(templar, iterable)),
    builtin!(all(templar, iterable)),
    builtin!(vault_encrypted(value)),
    builtin!(filter(templar, value)),
    builtin!(test(templar, value)),
];

/// An argument of which only the type, length or keys are needed.
struct Outline(Value);

impl FromValue for Outline {
    fn from_value(templar: &Templar, value: &Value) -> Result<Outline> {
        templar.peek(value).map(Outline)
    }
}

pub(crate) fn is_defined(value: &Value) -> bool {
    !matches!(value, Value::Undefined(_)) && downcast::<Nothing>(value).is_none()
}

/// `nope is defined` is false.
fn defined(Lazy(value): Lazy) -> bool {
    is_defined(&value)
}

/// `nope is undefined` is true.
fn undefined(Lazy(value): Lazy) -> bool {
    !is_defined(&value)
}

fn none(Outline(value): Outline) -> bool {
    value.is_none()
}

fn boolean(Outline(value): Outline) -> bool {
    matches!(value, Value::Bool(_))
}

/// `1 is true` is false: only the boolean counts.
fn is_true(Outline(value): Outline) -> bool {
    matches!(value, Value::Bool(true))
}

fn is_false(Outline(value): Outline) -> bool {
    matches!(value, Value::Bool(false))
}

fn integer(Outline(value): Outline) -> bool {
    value.type_name() == "int"
}

fn float(Outline(value): Outline) -> bool {
    matches!(value, Value::Float(_))
}

/// `true is number` is true, as in Python.
fn number(Outline(value): Outline) -> bool {
    matches!(value.type_name(), "int" | "float" | "bool")
}

fn nan(Outline(value): Outline) -> bool {
    matches!(value, Value::Float(number) if number.is_nan())
}

fn string(Outline(value): Outline) -> bool {
    matches!(value, Value::Str(_))
}

fn mapping(Outline(value): Outline) -> bool {
    matches!(value, Value::Map(_))
}

/// Strings and dictionaries are iterable, and Jinja calls them sequences too.
fn iterable(Outline(value): Outline) -> bool {
    matches!(value, Value::Str(_) | Value::List(_) | Value::Map(_) | Value::Bytes(_))
}

fn callable(Outline(value): Outline) -> bool {
    matches!(value.type_name(), "method" | "Macro" | "Joiner" | "BlockReference" | "LoopContext")
}

/// Text carries no mark of having been escaped, so nothing is.
fn escaped(_: Outline) -> bool {
    false
}

/// `'off' is truthy` is true, unless `convert_bool` is given.
fn truthy(Outline(value): Outline, convert_bool: bool) -> bool {
    value.to_bool().filter(|_| convert_bool).unwrap_or_else(|| value.is_truthy())
}

fn falsy(value: Outline, convert_bool: bool) -> bool {
    !truthy(value, convert_bool)
}

fn has_one(templar: &Templar, items: &[Value], truth: bool) -> Result<bool> {
    items.iter().try_fold(false, |found, item| Ok(found || templar.is_true(item)? == truth))
}

/// `[false, true] is any` is true.
fn any(templar: &Templar, Items(items): Items) -> Result<bool> {
    has_one(templar, &items, true)
}

/// `[false, true] is all` is false.
fn all(templar: &Templar, Items(items): Items) -> Result<bool> {
    has_one(templar, &items, false).map(|found| !found)
}

/// Whether a variable was written as `!vault`. It is not decrypted.
fn vault_encrypted(Lazy(value): Lazy) -> Result<bool> {
    if let Value::Undefined(error) = value { Err(error) } else { Ok(matches!(value, Value::Vault(_))) }
}

/// `'upper' is filter` is true.
fn filter(templar: &Templar, name: Text) -> Result<bool> {
    templar.env.has_plugin(PluginKind::Filter, &name)
}

/// `'odd' is test` is true.
fn test(templar: &Templar, name: Text) -> Result<bool> {
    templar.env.has_plugin(PluginKind::Test, &name)
}
