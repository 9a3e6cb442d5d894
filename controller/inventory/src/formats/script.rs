//! A program that prints the inventory as JSON.

use std::path::Path;
use std::process::{Command, Stdio};

use ferrible_config::settings;
use ferrible_pycompat::text;
use ferrible_value::{Error, Map, Result, Source, Value, map, notice, paths};
use indexmap::IndexSet;

use crate::{Context, HostId, Inventory};

pub(super) fn read(path: &Path, inventory: &mut Inventory, context: &Context) -> Result<()> {
    let (output, errors) = run(path, &["--list"])?;
    let result = read_groups(&output, path, inventory, context);
    if !errors.is_empty() && (result.is_err() || context.config.get(&settings::INVENTORY_SCRIPT_STDERR)) {
        notice::warn(format_args!("The inventory script {} said: {errors}", path.display()));
    }
    result
}

fn read_groups(output: &str, path: &Path, inventory: &mut Inventory, context: &Context) -> Result<()> {
    let reader = context.loader.reader(Source::file(paths::absolute(path), None));
    let unusable = |error: Error| error.context("Unable to get JSON decoder for inventory script result.");
    let groups = reader.json(output).map_err(|error| unusable(error.context("Value could not be parsed as JSON")))?;
    if has_malformed_mark(&groups) {
        return Err(Error::parse(
            "Inventory script result could not be parsed as JSON: __ansible_vault must be a string.",
        ));
    }
    let Value::Map(groups) = groups else {
        return Err(unusable(Error::parse(format_args!("Value is '{}' instead of 'dict'.", groups.type_name()))));
    };
    let meta =
        typed(&groups, "", "_meta", "dict").map_err(unusable)?.and_then(Value::as_map).cloned().unwrap_or_default();
    match typed(&meta, "_meta.", "profile", "str").map_err(unusable)?.and_then(Value::as_str) {
        None | Some("inventory_legacy") => {}
        Some(name) if name.starts_with("inventory_") => {
            return Err(unusable(Error::parse(format_args!("Unknown profile name '{name}'."))));
        }
        Some(name) => {
            return Err(unusable(Error::parse(format_args!("Non-inventory profile '{name}' is not allowed."))));
        }
    }
    let known_vars = typed(&meta, "_meta.", "hostvars", "dict")?;

    let mut hosts = IndexSet::new();
    for (name, body) in groups.iter().filter(|(name, _)| **name != "_meta") {
        group(inventory, &name.to_text(), body, &mut hosts)?;
    }
    for host in hosts {
        let name = inventory.host(host).name.clone();
        let vars = match known_vars {
            Some(known) => known.get(&name).cloned().unwrap_or_default(),
            None => match run(path, &["--host", &name])?.0.trim() {
                "" => Value::None,
                output => reader.json(output).map_err(|error| {
                    error
                        .context(format_args!("Inventory script result for host '{name}' could not be parsed as JSON."))
                })?,
            },
        };
        super::host_vars(&vars)?.iter().for_each(|(key, value)| inventory.set_host_var(host, key, value));
    }
    Ok(())
}

/// The reader has replaced every mark that was well formed.
fn has_malformed_mark(value: &Value) -> bool {
    match value {
        Value::Map(map) => map.contains_key("__ansible_vault") || map.values().any(has_malformed_mark),
        Value::List(items) => items.iter().any(has_malformed_mark),
        _ => false,
    }
}

/// Its standard output and standard error.
fn run(path: &Path, arguments: &[&str]) -> Result<(String, String)> {
    let output = Command::new(path).args(arguments).stdin(Stdio::inherit()).output().map_err(|error| {
        Error::parse(format_args!("Failed to execute inventory script command '{}': {error}", path.display()))
    })?;
    let errors = text::from_bytes(&output.stderr).trim_end().to_owned();
    let fail = |problem: &str| Error::parse(format!("Inventory script {problem}.\n{errors}").trim_end());
    match output.status.code() {
        Some(0) => {}
        Some(code) => return Err(fail(&format!("returned non-zero exit code {code}"))),
        None => return Err(fail(&format!("was ended by a {}", output.status))),
    }
    let text = String::from_utf8(output.stdout);
    Ok((text.map_err(|_| fail("result contained characters that cannot be interpreted as UTF-8"))?, errors))
}

/// An entry that must have this Python type, if it is there.
fn typed<'a>(map: &'a Map, place: &str, key: &str, wanted: &str) -> Result<Option<&'a Value>> {
    match map.get(key) {
        Some(value) if value.type_name() != wanted => Err(Error::parse(format_args!(
            "Value contains '{place}{key}' which is '{}' instead of '{wanted}'.",
            value.type_name()
        ))),
        value => Ok(value),
    }
}

fn group(inventory: &mut Inventory, name: &str, body: &Value, hosts: &mut IndexSet<HostId>) -> Result<()> {
    let id = inventory.add_group(name)?;
    let body = match body {
        Value::Map(body) if ["hosts", "vars", "children"].iter().any(|key| body.contains_key(*key)) => body.clone(),
        Value::Map(_) => {
            notice::deprecate(format_args!("Treating malformed group '{name}' as host."), "2.23", body.origin());
            map! { "hosts" => Value::from_iter([name]), "vars" => body.map_text(&|text| text.clone().untrusted()) }
        }
        Value::List(_) => map! { "hosts" => body },
        other => {
            let message = format!("Group '{name}' was converted to 'dict' from '{}'.", other.type_name());
            notice::deprecate(message, "2.23", other.origin());
            map! { "hosts" => other }
        }
    };
    let place = format!("{name}.");
    for host in typed(&body, &place, "hosts", "list")?.map_or(&[][..], Value::as_items) {
        let invalid = || Error::parse(format_args!("Invalid host name supplied, expected a string but got {host:?}."));
        let host = inventory.add_host(host.as_str().ok_or_else(invalid)?)?;
        inventory.add_member(id, host);
        hosts.insert(host);
    }
    if let Some(Value::Map(vars)) = typed(&body, &place, "vars", "dict")? {
        super::set_group_vars(inventory, id, vars)?;
    }
    let children: Vec<_> = match body.get("children") {
        Some(Value::Map(children)) => children.keys().collect(),
        children => children.map_or(&[][..], Value::as_items).iter().collect(),
    };
    children.into_iter().try_for_each(|child| {
        let child = inventory.add_group(&child.to_text())?;
        inventory.add_child(id, child)
    })
}
