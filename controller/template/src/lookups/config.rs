//! `lookup('config', 'DEFAULT_FORKS')` gives a setting's value.

use ferrible_config::{Info, settings};
use ferrible_value::{Error, Map, Result, Text, Value, map, notice};

use crate::builtin::{Builtin, Rest, builtin};
use crate::python::tuple;
use crate::{PluginKind, Templar};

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
        if let Some(setting) = settings::find(name.as_str().ok_or_else(not_text)?, plugin) {
            let (value, origin) = read(templar, setting)?;
            found.push(if show_origin { tuple(vec![value, origin.into()]) } else { value });
        } else if let Some(python) = templar.env.plugins().into_iter().find(|plugins| plugins.has_originals()) {
            // The options of Python plugins, and settings that only ansible-core has.
            let mut options = map! { "on_missing" => &on_missing, "show_origin" => show_origin };
            options.update(
                &plugin.map_or_else(Map::new, |(kind, name)| map! { "plugin_type" => kind, "plugin_name" => name }),
            );
            let values = python.call(
                PluginKind::Lookup,
                "ansible.builtin.config",
                templar,
                std::slice::from_ref(name),
                &options,
            )?;
            found.extend_from_slice(values.as_items());
        } else if on_missing == "error" {
            return Err(Error::new(missing()));
        } else if on_missing == "warn" {
            notice::warn(missing());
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
