//! Groups as mappings of `hosts`, `vars` and `children`.

use std::path::Path;

use ferrible_value::{Error, Result, Value, map, notice};

use crate::{Context, GroupId, Inventory};

pub(super) fn read(path: &Path, inventory: &mut Inventory, context: &Context) -> Result<()> {
    match context.loader.load_fresh(path)? {
        empty if !empty.is_truthy() => Err(Error::parse("Parsed empty YAML file")),
        Value::Map(groups) if groups.flag("plugin") => {
            Err(Error::parse("Plugin configuration YAML file, not YAML inventory"))
        }
        Value::Map(groups) => groups.iter().try_for_each(|(name, body)| group(inventory, name, body).map(drop)),
        other => Err(Error::parse(format_args!(
            "YAML inventory has invalid structure, it should be a dictionary, got: {}",
            other.type_name()
        ))),
    }
}

fn group(inventory: &mut Inventory, name: &Value, body: &Value) -> Result<Option<GroupId>> {
    if !matches!(body, Value::Map(_) | Value::None) {
        notice::warn_at(format_args!("Skipping '{name}' as this is not a valid group definition"), name.origin());
        return Ok(None);
    }
    let text =
        name.as_str().ok_or_else(|| Error::parse(format_args!("The group name {name} must be a string. Quote it.")))?;
    let id = inventory.add_group(text)?;
    for (key, entries) in body.as_map().into_iter().flatten() {
        let section = key.as_str().filter(|key| matches!(*key, "vars" | "children" | "hosts"));
        let entries = match (section, entries) {
            (_, Value::None) => continue,
            (Some(_), Value::Map(entries)) => entries.clone(),
            (Some(_), Value::Str(only)) => map! { only => Value::None },
            (Some(_), other) => {
                let problem = format!("requires a dictionary, found \"{}\" instead.", other.type_name());
                return Err(Error::parse(format_args!("Invalid \"{key}\" entry for \"{name}\" group, {problem}"))
                    .at(key.origin()));
            }
            (None, _) => {
                let rule = r#"only "vars", "children" and "hosts" are valid"#;
                notice::warn_at(
                    format_args!("Skipping unexpected key ({key}) in group ({name}), {rule}"),
                    key.origin(),
                );
                continue;
            }
        };
        for (entry, value) in &entries {
            let added = match section {
                Some("vars") => inventory.set_group_var(id, entry, value),
                Some("children") => {
                    group(inventory, entry, value)?.map_or(Ok(()), |child| inventory.add_child(id, child))
                }
                _ => hosts(inventory, id, entry, value),
            };
            added.map_err(|error| error.at(entry.origin()).at(key.origin()))?;
        }
    }
    Ok(Some(id))
}

fn hosts(inventory: &mut Inventory, group: GroupId, entry: &Value, vars: &Value) -> Result<()> {
    let entry = entry.as_str().ok_or_else(|| {
        Error::parse(format_args!("Host pattern {entry} must be a string. Enclose integers/floats in quotation marks."))
    })?;
    super::add_hosts(inventory, group, entry, &super::host_vars(if vars.is_truthy() { vars } else { &Value::None })?)
}
