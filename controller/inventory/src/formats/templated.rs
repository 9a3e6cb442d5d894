//! What the formats that evaluate Jinja have in common.

use ferrible_value::{Error, Map, Result, Value};

use crate::Context;

/// The extra variables, if the source or the settings ask for them.
pub(super) fn extra_vars(options: &Map, configured: bool, context: &Context) -> Map {
    if flag(options, "use_extra_vars", configured) { context.extra_vars.clone() } else { Map::new() }
}

pub(super) fn flag(options: &Map, key: &str, default: bool) -> bool {
    options.get(key).and_then(Value::to_bool).unwrap_or(default)
}

/// An option that is a mapping, or absent.
pub(super) fn mapping(options: &Map, key: &str) -> Result<Map> {
    match options.get(key) {
        Some(Value::Map(map)) => Ok(map.clone()),
        None | Some(Value::None) => Ok(Map::new()),
        Some(_) => Err(Error::parse(format_args!("'{key}' must be a dictionary.")).at(options.key_origin(key))),
    }
}
