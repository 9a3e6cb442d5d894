//! Python inventory and vars plugins.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferrible_config::settings;
use ferrible_inventory::{Context, Entity, Inventory, Plugins};
use ferrible_playbook::find::{Code, Finder, Kind, short_name};
use ferrible_value::{Error, ErrorKind, Map, Result, Value, Vaulted, map, paths};
use parking_lot::Mutex;

use super::{PythonPlugins, wire};
use crate::Installation;

const BUILTIN_VARS: &str = "host_group_vars";

struct InventoryPlugins {
    python: PythonPlugins,
    extra_vars: Map,
    flush_cache: bool,
    /// A source that is read again, as by `refresh_inventory`, must not come from its plugin's cache.
    already_read: Mutex<HashSet<PathBuf>>,
}

impl PythonPlugins {
    /// The inventory is read before any playbook, so this searches for plugins by itself.
    pub fn for_inventory(context: &Context, flush_cache: bool) -> Arc<dyn Plugins> {
        let finder = Finder::new(context.config.clone(), []);
        context.playbook_dir.inspect(|folder| finder.add_playbook_folder(folder));
        let python = PythonPlugins::new(context.config.clone(), context.loader.clone(), Arc::new(finder));
        let extra_vars = context.extra_vars.clone();
        Arc::new(InventoryPlugins { python, extra_vars, flush_cache, already_read: Mutex::default() })
    }
}

impl InventoryPlugins {
    fn call(&self, mut request: Map, kind: Kind) -> Result<Value> {
        Installation::find(&self.python.config).map_err(|error| error.with_kind(ErrorKind::Options))?;
        let folders: Value = self.python.finder.folders(kind).iter().map(PathBuf::as_path).collect();
        request.update(&map! { "do" => "inventory", "kind" => kind.name(), "folders" => folders });
        Ok(self.with_vaults(&wire::decode(&self.python.request(request, &Map::new(), &|_| None)?)?))
    }

    /// Vault values come back still encrypted.
    fn with_vaults(&self, value: &Value) -> Value {
        match value {
            Value::List(items) => items.iter().map(|item| self.with_vaults(item)).collect(),
            Value::Map(entries) => match entries.text("__ansible_vault") {
                Some(ciphertext) => {
                    Value::Vault(Arc::new(Vaulted::new(ciphertext.clone(), self.python.loader.keyring().clone())))
                }
                None => entries.iter().map(|(key, value)| (key, self.with_vaults(value))).collect::<Map>().into(),
            },
            other => other.clone(),
        }
    }

    fn parse(&self, plugin: &str, path: &Path, inventory: &mut Inventory) -> Result<bool> {
        let is_first_read = !self.already_read.lock().contains(path);
        let request = map! {
            "name" => plugin,
            "path" => path,
            "cache" => is_first_read && !self.flush_cache,
            "known" => wire::encode(&snapshot(inventory).into())?,
            "extra_vars" => wire::encode(&sendable(&self.extra_vars).into())?,
        };
        let found = self.call(request, Kind::Inventory);
        let found = found.map_err(|error| error.context(format_args!("The inventory plugin '{plugin}' failed")))?;
        if found.is_none() {
            return Ok(false);
        }
        self.already_read.lock().insert(path.to_owned());
        apply(&found, inventory).map(|()| true)
    }
}

/// All but the variables that can't be decrypted, which a plugin most likely never reads.
fn sendable(vars: &Map) -> Map {
    vars.iter().filter(|(_, value)| wire::encode(value).is_ok()).collect()
}

/// What earlier sources said, which a plugin may build on. The plugin's answer has the same shape.
fn snapshot(inventory: &Inventory) -> Map {
    let hosts = inventory.hosts().map(|id| inventory.host(id)).map(|host| (&host.name, sendable(&host.vars)));
    let groups = inventory.group_ids().map(|id| inventory.group(id)).map(|group| {
        let described = map! {
            "hosts" => group.hosts().map(|host| &inventory.host(host).name).collect::<Value>(),
            "children" => group.children().map(|child| &inventory.group(child).name).collect::<Value>(),
            "vars" => sendable(&group.vars),
        };
        (&group.name, described)
    });
    map! { "hosts" => hosts.collect::<Map>(), "groups" => groups.collect::<Map>() }
}

fn entries(map: Option<&Value>) -> impl Iterator<Item = (&Value, &Value)> {
    map.and_then(Value::as_map).into_iter().flatten()
}

fn apply(found: &Value, inventory: &mut Inventory) -> Result<()> {
    for (name, vars) in entries(found.get("hosts")) {
        let host = inventory.add_host(&name.to_text())?;
        entries(Some(vars)).for_each(|(key, value)| inventory.set_host_var(host, key, value));
    }
    // Every group comes before any child, so that they keep their order.
    let groups =
        entries(found.get("groups")).map(|(name, described)| Ok((inventory.add_group(&name.to_text())?, described)));
    for (group, described) in groups.collect::<Result<Vec<_>>>()? {
        let names = |key| described.get(key).map_or(&[][..], Value::as_items).iter().map(Value::to_text);
        for name in names("hosts") {
            let host = inventory.add_host(&name)?;
            inventory.add_member(group, host);
        }
        for name in names("children") {
            let child = inventory.add_group(&name)?;
            inventory.add_child(group, child)?;
        }
        entries(described.get("vars")).try_for_each(|(key, value)| inventory.set_group_var(group, key, value))?;
    }
    Ok(())
}

impl Plugins for InventoryPlugins {
    fn read_source(&self, plugin: &str, path: &Path, inventory: &mut Inventory) -> Option<Result<bool>> {
        let found = self.python.finder.plugin(Kind::Inventory, plugin, &[]);
        let found = found.map(|found| found.filter(|found| matches!(found.code, Code::File(_)))).transpose()?;
        Some(
            found
                .map_err(|error: Error| error.with_kind(ErrorKind::Options))
                .and_then(|_| self.parse(plugin, path, inventory)),
        )
    }

    fn has_vars(&self, playbook_folder: Option<&Path>) -> bool {
        playbook_folder.inspect(|folder| self.python.finder.add_playbook_folder(folder));
        let files = self
            .python
            .finder
            .folders(Kind::Vars)
            .into_iter()
            .flat_map(|folder| paths::list(&folder).unwrap_or_default());
        self.python.config.get(&settings::VARIABLE_PLUGINS_ENABLED).iter().any(|name| short_name(name) != BUILTIN_VARS)
            || files.into_iter().any(|file| file.extension().is_some_and(|extension| extension == "py"))
    }

    fn vars(&self, folder: &Path, entity: Entity, name: &str, builtin: Vec<Map>) -> Result<Vec<Map>> {
        let enabled = self.python.config.get(&settings::VARIABLE_PLUGINS_ENABLED);
        let request = map! {
            "enabled" => enabled.iter().map(|name| Some(name).filter(|name| short_name(name) != BUILTIN_VARS)).collect::<Value>(),
            "path" => folder,
            "is_host" => entity == Entity::Host,
            "name" => name,
        };
        let found = self
            .call(request, Kind::Vars)
            .map_err(|error| error.context(format_args!("A vars plugin failed for '{name}'")))?;
        // `None` holds the place of the built-in plugin.
        Ok(found
            .as_items()
            .iter()
            .flat_map(|vars| vars.as_map().map_or_else(|| builtin.clone(), |vars| vec![vars.clone()]))
            .collect())
    }
}
