//! Groups as tables of `hosts`, `vars` and `children`.

use std::path::Path;

use ferrible_value::{Error, Map, Origin, Result, Text, Value, notice, yaml};

use crate::{Context, Inventory};

pub(super) fn read(path: &Path, inventory: &mut Inventory, context: &Context) -> Result<()> {
    let (text, source) = context.loader.read_source(path)?;
    let groups: toml::Table = text.parse().map_err(|error: toml::de::Error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        Error::parse(format_args!("TOML file is invalid: {}", error.message()))
            .at(source.at(before.split('\n').count(), 0))
    })?;
    if groups.is_empty() {
        return Err(Error::parse("Parsed empty TOML file"));
    }
    for (name, body) in groups {
        let Value::Map(body) = convert(body, source.at(0, 0)) else {
            notice::warn(format_args!("Skipping '{name}' as this is not a valid group definition"));
            continue;
        };
        let group = inventory.add_group(&name)?;
        for (key, entries) in &body {
            match (key.as_str().unwrap_or_default(), entries) {
                ("vars", Value::Map(vars)) => super::set_group_vars(inventory, group, vars)?,
                ("hosts", Value::Map(hosts)) => hosts.iter().try_for_each(|(entry, vars)| {
                    super::add_hosts(inventory, group, &entry.to_text(), &super::host_vars(vars)?)
                })?,
                ("children", Value::List(children)) => children.iter().try_for_each(|child| {
                    let child = inventory.add_group(&child.to_text())?;
                    inventory.add_child(group, child)
                })?,
                (key @ ("vars" | "hosts" | "children"), other) => {
                    let (wanted, found) = (if key == "children" { "list" } else { "dict" }, other.type_name());
                    return Err(Error::parse(format_args!(
                        "Invalid \"{key}\" entry for \"{name}\" group, requires a {wanted}, found \"{found}\" instead."
                    )));
                }
                _ => notice::warn(format_args!("Skipping unexpected key \"{key}\" in group \"{name}\".")),
            }
        }
    }
    Ok(())
}

fn convert(value: toml::Value, origin: Origin) -> Value {
    let text = |text: String| Value::from(Text::from(text).at(origin).trusted());
    match value {
        toml::Value::String(string) => text(string),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) => number.into(),
        toml::Value::Boolean(flag) => flag.into(),
        // YAML spells dates the same way, and has no time of day on its own.
        toml::Value::Datetime(moment) => match yaml::parse(&moment.to_string()) {
            Ok(date @ Value::Date(_)) => date,
            _ => text(moment.to_string()),
        },
        toml::Value::Array(items) => items.into_iter().map(|item| convert(item, origin)).collect(),
        toml::Value::Table(table) => {
            table.into_iter().map(|(key, value)| (text(key), convert(value, origin))).collect::<Map>().into()
        }
    }
}

fn holds_vault(value: &Value) -> bool {
    match value {
        Value::Map(map) => map.values().any(holds_vault),
        Value::List(list) => list.iter().any(holds_vault),
        other => matches!(other, Value::Vault(_)),
    }
}

/// A mapping as TOML.
pub fn dump(value: &Value) -> Result<String> {
    if holds_vault(value) {
        return Err(Error::new("The inventory has vault values, which TOML can't keep encrypted."));
    }
    toml::to_string_pretty(value)
        .map_err(|error| Error::new(format_args!("The inventory has a value that TOML can't represent: {error}")))
}
