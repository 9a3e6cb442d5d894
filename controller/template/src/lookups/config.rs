//! `lookup('config', 'DEFAULT_FORKS')` gives a setting's value.

use ferrible_config::{Info, settings};
use ferrible_value::{Error, Result, Text, Value, notice};

use crate::Templar;
use crate::builtin::{Builtin, Rest, builtin};
use crate::python::tuple;

pub(super) const LOOKUP: Builtin =
    builtin!(config(templar, terms, on_missing = "error", plugin_type, plugin_name, show_origin = false));

fn config(
    templar: &Templar,
    Rest(names): Rest,
    on_missing: Text,
    plugin_type: Option<Text>,
    plugin_name: Option<Text>,
    show_origin: bool,
) -> Result<Vec<Value>> {
    if !matches!(on_missing.as_str(), "error" | "warn" | "skip") {
        return Err(Error::new(format_args!("Invalid value '{on_missing}' for on_missing: use error, warn or skip")));
    }
    if plugin_type.is_some() != plugin_name.is_some() {
        return Err(Error::new("Both plugin_type and plugin_name are required, cannot use one without the other"));
    }
    let plugin =
        plugin_type.as_deref().zip(plugin_name.as_deref().map(|name| name.trim_start_matches("ansible.builtin.")));
    let mut found = Vec::new();
    for name in &names {
        let not_text = || Error::new(format_args!("Invalid setting identifier, {name:?} is not a string"));
        let missing = || format!("No config definition exists for {name:?}.");
        match settings::find(name.as_str().ok_or_else(not_text)?, plugin) {
            Some(setting) => {
                let (value, origin) = read(templar, setting)?;
                found.push(if show_origin { tuple(vec![value, origin.into()]) } else { value });
            }
            None if on_missing == "error" => return Err(Error::new(missing())),
            None if on_missing == "warn" => notice::warn(missing()),
            None => {}
        }
    }
    Ok(found)
}

fn read(templar: &Templar, setting: &Info) -> Result<(Value, String)> {
    for name in setting.vars.iter().rev() {
        if let Some(value) = templar.variable(name)? {
            return Ok((value, format!("var: {name}")));
        }
    }
    let (value, provenance) = templar.env.config.describe(setting);
    Ok((value, provenance.to_string()))
}
