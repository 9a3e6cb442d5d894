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
use ferrible_value::{Error, ErrorKind, Map, Result, Value, notice, paths};

use crate::{Context, GroupId, Inventory, address};

const BUILTIN_FILE_FORMATS: [&str; 7] = ["script", "auto", "yaml", "ini", "toml", "constructed", "generator"];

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
        name if BUILTIN_FILE_FORMATS.contains(&name) && !path.exists() => None,
        "script" => paths::is_executable(path).then(|| script::read(path, inventory, context)),
        "auto" => matches!(&*extension, ".yml" | ".yaml").then(|| by_plugin_key(path, None, inventory, context)),
        "yaml" => is_yaml().then(|| yaml::read(path, inventory, context)),
        "ini" => (extension != ".toml").then(|| ini::read(path, inventory, context)),
        "toml" => (extension == ".toml").then(|| toml::read(path, inventory, context)),
        name @ ("constructed" | "generator") => {
            (is_yaml() || extension == ".config").then(|| by_plugin_key(path, Some(name), inventory, context))
        }
        other => external(other, path, inventory),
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
        _ => match inventory.plugins.clone().and_then(|plugins| plugins.read_source(plugin, path, inventory)) {
            Some(Ok(true)) => Ok(()),
            Some(Ok(false)) => Err(Error::parse(format_args!(
                "The inventory plugin '{plugin}' declined the file, perhaps for its name."
            ))),
            Some(Err(error)) => Err(error.at(plugin.origin())),
            None => {
                Err(Error::options(format_args!("The inventory plugin '{plugin}' was not found.")).at(plugin.origin()))
            }
        },
    }
}

/// A plugin that the settings enable is offered every source, so one that can't run must not spoil the others' turn.
fn external(plugin: &str, path: &Path, inventory: &mut Inventory) -> Option<Result<()>> {
    match inventory.plugins.clone().and_then(|plugins| plugins.read_source(plugin, path, inventory)) {
        None => notice::warn(format_args!("The inventory plugin '{plugin}' is enabled, and was not found.")),
        Some(Ok(false)) => {}
        Some(Err(error)) if error.kind() == ErrorKind::Options && !names_a_plugin(path) => notice::warn(error),
        Some(result) => return Some(result.map(drop)),
    }
    None
}

fn names_a_plugin(path: &Path) -> bool {
    std::fs::read_to_string(path).is_ok_and(|text| text.lines().any(|line| line.starts_with("plugin:")))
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
