//! What became of a task whose result was registered.

use ferrible_value::{Error, Map, Result, Value, notice};

use crate::Templar;
use crate::builtin::{Builtin, FromValue, builtin};

pub(super) const TESTS: &[Builtin] = &[
    builtin!(["failed", "failure"] => failed(result)),
    builtin!(["success", "succeeded", "successful"] => success(result)),
    builtin!(["changed", "change"] => changed(result)),
    builtin!(["skipped", "skip"] => skipped(result)),
    builtin!(unreachable(result)),
    builtin!(reachable(result)),
    builtin!(timedout(result)),
    builtin!(started(result)),
    builtin!(finished(result)),
];

struct Registered(Map);

impl FromValue for Registered {
    fn from_value(templar: &Templar, value: &Value) -> Result<Registered> {
        match templar.resolve(value)? {
            Value::Map(result) => Ok(Registered(result)),
            other => Err(Error::new(format_args!("The test expects a dictionary, not {}", other.type_name()))),
        }
    }
}

fn failed(Registered(result): Registered) -> bool {
    result.flag("failed")
}

fn success(result: Registered) -> bool {
    !failed(result)
}

/// A loop's result is changed when any item's is.
fn changed(Registered(result): Registered) -> bool {
    let items = result.get("results").map_or(&[][..], Value::as_items);
    result
        .get("changed")
        .map_or_else(|| items.iter().filter_map(Value::as_map).any(|item| item.flag("changed")), Value::is_truthy)
}

fn skipped(Registered(result): Registered) -> bool {
    result.flag("skipped")
}

fn unreachable(Registered(result): Registered) -> bool {
    result.flag("unreachable")
}

fn reachable(result: Registered) -> bool {
    !unreachable(result)
}

fn timedout(Registered(result): Registered) -> bool {
    result.get("timedout").and_then(Value::as_map).is_some_and(|timeout| timeout.flag("period"))
}

/// A task that isn't async has both started and finished.
fn has_reached(result: &Map, stage: &str) -> bool {
    result.get(stage).map(Value::is_truthy).unwrap_or_else(|| {
        notice::warn(format_args!("The '{stage}' test expects an async task, but a non-async task was tested"));
        true
    })
}

fn started(Registered(result): Registered) -> bool {
    has_reached(&result, "started")
}

fn finished(Registered(result): Registered) -> bool {
    has_reached(&result, "finished")
}
