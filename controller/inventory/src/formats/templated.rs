//! What the formats that evaluate Jinja have in common.

use ferrible_config::settings;
use ferrible_template::Scope;
use ferrible_value::{Error, Map, Result, Text, Value};

use crate::Context;

pub(super) struct Variables(pub Map);

impl Scope for Variables {
    fn get(&self, name: &str) -> Option<Value> {
        self.0.get(name).cloned()
    }

    fn names(&self) -> Vec<Text> {
        self.0.keys().map(Value::to_text).collect()
    }
}

/// The extra variables, if the source or the settings ask for them.
pub(super) fn extra_vars(options: &Map, context: &Context) -> Map {
    let wanted = flag(options, "use_extra_vars", context.config.get(&settings::INVENTORY_USE_EXTRA_VARS));
    if wanted { context.extra_vars.clone() } else { Map::new() }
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
