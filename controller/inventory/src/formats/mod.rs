//! The built-in inventory plugins, one file each.

mod constructed;
mod generator;
mod host_list;
mod ini;
mod script;
mod templated;
pub(crate) mod toml;
mod yaml;

use std::path::Path;

use ferrible_config::settings;
use ferrible_pycompat::text;
use ferrible_value::{Error, Map, Result, Value, notice, paths};

use crate::{Context, GroupId, Inventory, address};

pub(crate) fn builtin_name(name: &str) -> &str {
    name.strip_prefix("ansible.builtin.").or_else(|| name.strip_prefix("ansible.legacy.")).unwrap_or(name)
}

/// Reads a source in one format. `None` when it can't be in that format, by the look of its name.
pub(crate) fn read(format: &str, path: &Path, inventory: &mut Inventory, context: &Context) -> Option<Result<()>> {
    let extension = path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    let is_yaml =
        || extension.is_empty() || context.config.get(&settings::INVENTORY_YAML_EXTENSIONS).contains(&extension);
    let list = Some(text::from_os(path)).filter(|source| source.contains(',') && !path.exists());
    match builtin_name(format) {
        "host_list" => Some(host_list::read(&list?, inventory)),
        "advanced_host_list" => Some(host_list::read_with_ranges(&list?, inventory)),
        _ if !path.exists() => None,
        "script" => paths::is_executable(path).then(|| script::read(path, inventory, context)),
        "auto" => matches!(&*extension, ".yml" | ".yaml").then(|| by_plugin_key(path, None, inventory, context)),
        "yaml" => is_yaml().then(|| yaml::read(path, inventory, context)),
        "ini" => (extension != ".toml").then(|| ini::read(path, inventory, context)),
        "toml" => (extension == ".toml").then(|| toml::read(path, inventory, context)),
        name @ ("constructed" | "generator") => {
            (is_yaml() || extension == ".config").then(|| by_plugin_key(path, Some(name), inventory, context))
        }
        other => {
            let result = inventory.plugins.clone().and_then(|plugins| plugins.read_source(other, path, inventory));
            if result.is_none() {
                notice::warn(format_args!("The inventory plugin '{other}' is enabled, and is not supported."));
            }
            result
        }
    }
}

/// A YAML file that names the plugin which it configures.
fn by_plugin_key(path: &Path, expected: Option<&str>, inventory: &mut Inventory, context: &Context) -> Result<()> {
    let options = context.loader.load_fresh(path)?;
    let Some((options, plugin)) = options.as_map().and_then(|options| Some((options, options.text("plugin")?))) else {
        let problem = "is not a valid YAML inventory plugin config file";
        return Err(Error::parse(format_args!("no root 'plugin' key found, '{}' {problem}", path.display())));
    };
    match builtin_name(plugin) {
        name if expected.is_some_and(|expected| expected != name) => {
            Err(Error::parse(format_args!("Incorrect plugin name in file: {plugin}")))
        }
        "constructed" => constructed::read(options, inventory, context),
        "generator" => generator::read(options, inventory, context),
        _ => inventory.plugins.clone().and_then(|plugins| plugins.read_source(plugin, path, inventory)).unwrap_or_else(
            || {
                let error = Error::options(format_args!("The inventory plugin '{plugin}' is not supported."))
                    .at(plugin.origin());
                Err(error.with_help(
                    "Save its hosts with `ansible-inventory --list --yaml`, or call that from an inventory script.",
                ))
            },
        ),
    }
}

/// Adds the hosts that `entry` names, with its ranges and port, and gives each the variables.
fn add_hosts(inventory: &mut Inventory, group: GroupId, entry: &str, vars: &Map) -> Result<()> {
    let (names, port) = address::expand(entry)?;
    for name in names {
        let host = inventory.add_host_with_port(&name, port)?;
        inventory.add_member(group, host);
        vars.iter().for_each(|(key, value)| inventory.set_host_var(host, key, value));
    }
    Ok(())
}

fn set_group_vars(inventory: &mut Inventory, group: GroupId, vars: &Map) -> Result<()> {
    vars.iter().try_for_each(|(key, value)| inventory.set_group_var(group, key, value))
}

fn host_vars(vars: &Value) -> Result<Map> {
    match vars {
        Value::Map(vars) => Ok(vars.clone()),
        Value::None => Ok(Map::new()),
        other => {
            let problem = format!("Invalid data from file, expected dictionary and got a '{}'.", other.type_name());
            Err(Error::parse(problem).at(other.origin()))
        }
    }
}
