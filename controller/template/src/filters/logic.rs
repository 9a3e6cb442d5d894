//! Defaults, booleans and types.

use ferrible_value::{Error, Result, Text, Value, notice};

use crate::Templar;
use crate::builtin::{Builtin, Lazy, builtin};
use crate::predicates::is_defined;
use crate::python::{access, type_name};

pub(super) const FILTERS: &[Builtin] = &[
    builtin!(["default", "d"] => default(templar, value, default_value = "", boolean = false)),
    builtin!(["bool"] => to_bool(value)),
    builtin!(ternary(templar, value, true_val, false_val, none_val)),
    builtin!(mandatory(value, msg)),
    builtin!(type_debug(value)),
    builtin!(attr(templar, value, name)),
];

/// `nope | default(1)` is `1`. With `boolean`, so is `'' | default(1, true)`.
fn default(templar: &Templar, Lazy(value): Lazy, Lazy(fallback): Lazy, boolean: bool) -> Result<Value> {
    Ok(if is_defined(&value) && (!boolean || templar.is_true(&value)?) { value } else { fallback })
}

/// `'yes' | bool` is true.
fn to_bool(value: Value) -> bool {
    let is_one_of = |words: [&str; 4], text: &str| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    match &value {
        Value::Bool(flag) => *flag,
        Value::Int(number @ (0 | 1)) => *number == 1,
        Value::Str(text) if is_one_of(["yes", "on", "1", "true"], text) => true,
        Value::Str(text) if is_one_of(["no", "off", "0", "false"], text) => false,
        other => {
            let result = *other == Value::Int(1);
            let (kind, shown) = (type_name(other), Value::Bool(result));
            let message = format!("The `bool` filter coerced invalid value {other:?} ({kind}) to {shown}.");
            notice::deprecate(message, "2.23", other.origin());
            result
        }
    }
}

/// `true | ternary('on', 'off')` is `'on'`.
fn ternary(templar: &Templar, Lazy(value): Lazy, yes: Lazy, no: Lazy, if_none: Option<Lazy>) -> Result<Value> {
    match if_none {
        Some(if_none) if value.is_none() => Ok(if_none.0),
        _ => Ok(if templar.is_true(&value)? { yes.0 } else { no.0 }),
    }
}

/// `nope | mandatory` fails, even under `default`.
fn mandatory(Lazy(value): Lazy, message: Option<Text>) -> Result<Value> {
    let Value::Undefined(error) = &value else { return Ok(value) };
    let name = error.message().rsplit('\'').nth(1).map(|name| format!("'{name}' ")).unwrap_or_default();
    Err(message.map_or_else(|| Error::new(format_args!("Mandatory variable {name}not defined.")), Error::new))
}

/// `1 | type_debug` is `'int'`.
fn type_debug(Lazy(value): Lazy) -> &'static str {
    match &value {
        Value::Vault(vaulted) if vaulted.decrypt().is_err() => "VaultExceptionMarker",
        _ => type_name(&value),
    }
}

/// `now() | attr('year')` is `now().year`. Unlike a dot, it never finds a dictionary's entry.
fn attr(templar: &Templar, Lazy(value): Lazy, name: Value) -> Result<Value> {
    match templar.peek(&value)? {
        Value::Map(_) => Ok(access::own_attribute(&value, &name).unwrap_or_else(|| access::missing(&value, &name))),
        _ => access::attribute(templar, &value, &name),
    }
}
