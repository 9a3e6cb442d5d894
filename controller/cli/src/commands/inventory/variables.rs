//! The variables that `inventory` shows, unrendered.

use std::path::Path;
use std::sync::Arc;

use ferrible_inventory::{Context, Entity, GroupId, HostId, Inventory, VarsFolders};
use ferrible_template::Scope as _;
use ferrible_value::{Map, Result};
use ferrible_vars::{Scope, Store};

/// Those that every host has.
const MAGIC: [&str; 8] = [
    "ansible_facts",
    "group_names",
    "groups",
    "inventory_dir",
    "inventory_file",
    "inventory_hostname",
    "inventory_hostname_short",
    "playbook_dir",
];

pub struct Variables {
    store: Arc<Store>,
    folders: Vec<VarsFolders>,
    merges: bool,
    /// Whether a host has only its own variables, and its groups keep theirs.
    pub exports: bool,
}

impl Variables {
    pub fn new(inventory: Inventory, context: &Context, exports: bool, playbook_dir: &Path) -> Variables {
        let Context { config, loader, extra_vars, .. } = *context;
        let mut folders = inventory.vars_folders(loader, config);
        folders.extend(context.playbook_dir.map(|folder| inventory.playbook_vars_folders(folder, loader, config)));
        let mut store = Store::new(config.clone(), loader.clone(), inventory, extra_vars.clone(), Map::new());
        store.set_playbook_folder(&playbook_dir.into());
        Variables { store: Arc::new(store), folders, merges: config.merges_hashes(), exports }
    }

    pub fn inventory(&self) -> &Inventory {
        self.store.inventory()
    }

    pub fn of_host(&self, id: HostId) -> Result<Map> {
        let mut vars = if self.exports {
            let host = self.inventory().host(id);
            self.own(Entity::Host, &host.name, &host.vars)?
        } else {
            let scope = Scope::of_host(self.store.clone(), id, None)?;
            scope.names().iter().filter_map(|name| Some((name, scope.get(name)?))).collect()
        };
        vars.entries_mut().retain(|name, _| !MAGIC.iter().any(|magic| name == magic));
        Ok(vars)
    }

    pub fn of_group(&self, id: GroupId) -> Result<Map> {
        let group = self.inventory().group(id);
        let mut vars = self.own(Entity::Group, &group.name, &group.vars)?;
        if group.priority != 1 {
            vars.insert("ansible_group_priority", group.priority);
        }
        Ok(vars)
    }

    fn own(&self, entity: Entity, name: &str, inline: &Map) -> Result<Map> {
        let mut vars = inline.clone();
        for folders in &self.folders {
            let found = folders.merged(entity, name)?.unwrap_or_default();
            if self.merges { vars.merge(&found) } else { vars.update(&found) }
        }
        Ok(vars)
    }
}
