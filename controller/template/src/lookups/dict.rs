//! `with_dict: {a: 1}` gives `{key: a, value: 1}`.

use ferrible_value::{Error, Result, Value, map};

use crate::builtin::{Builtin, Rest, builtin};

pub(super) const LOOKUP: Builtin = builtin!(dict(terms));

fn dict(Rest(terms): Rest) -> Result<Vec<Value>> {
    let mut entries = Vec::new();
    for term in &terms {
        let map = term.as_map().ok_or_else(|| {
            Error::new(format_args!(
                "The 'dict' lookup plugin expects a dictionary, got '{}' instead.",
                term.type_name()
            ))
        })?;
        entries.extend(map.iter().map(|(key, value)| Value::from(map! { "key" => key, "value" => value })));
    }
    Ok(entries)
}
