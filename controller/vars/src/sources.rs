//! A host's variables from the inventory, and from the group_vars and host_vars beside it and beside the playbook.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use ferrible_config::{Config, settings};
use ferrible_inventory::{Entity, GroupId, HostId, Inventory, VarsFolders};
use ferrible_value::{List, Loader, Map, Result, Text, map, notice};

use crate::{Layer, Level};

/// Which groups a step of `VARIABLE_PRECEDENCE` is about.
#[derive(Clone, Copy)]
enum Groups {
    All,
    Others,
}

#[derive(Clone)]
pub(crate) struct Sources {
    pub(crate) inventory: Arc<Inventory>,
    order: Arc<[(Groups, Level)]>,
    beside_inventory: Arc<[VarsFolders]>,
    playbook_folders: Vec<Arc<Path>>,
    beside_playbook: Arc<[VarsFolders]>,
    found: Arc<OnceLock<Box<[Found]>>>,
}

/// A host's layers, found when first needed.
type Found = OnceLock<Result<Arc<[Layer]>>>;

/// A layer, with the group or host that it is for.
type Visit<'a> = dyn FnMut(Level, &Text, Map) + 'a;

impl Sources {
    pub(crate) fn new(inventory: Arc<Inventory>, config: &Config, loader: &Arc<Loader>) -> Sources {
        let step = |name: &String| match name.as_str() {
            "all_inventory" => Some((Groups::All, Level::InventoryGroup)),
            "groups_inventory" => Some((Groups::Others, Level::InventoryGroup)),
            "all_plugins_inventory" => Some((Groups::All, Level::InventoryGroupVars)),
            "groups_plugins_inventory" => Some((Groups::Others, Level::InventoryGroupVars)),
            "all_plugins_play" => Some((Groups::All, Level::PlaybookGroupVars)),
            "groups_plugins_play" => Some((Groups::Others, Level::PlaybookGroupVars)),
            _ => {
                notice::warn(format_args!("Ignoring unknown variable precedence entry: {name}"));
                None
            }
        };
        Sources {
            order: config.get(&settings::VARIABLE_PRECEDENCE).iter().filter_map(step).collect(),
            beside_inventory: inventory.vars_folders(loader, config).into(),
            playbook_folders: Vec::new(),
            beside_playbook: Arc::default(),
            found: Arc::default(),
            inventory,
        }
    }

    pub(crate) fn set_playbook_folders(&mut self, folders: &[Arc<Path>], config: &Config, loader: &Arc<Loader>) {
        if self.playbook_folders != folders {
            self.playbook_folders = folders.to_vec();
            let beside = |folder: &Arc<Path>| self.inventory.playbook_vars_folders(folder, loader, config);
            self.beside_playbook = folders.iter().map(beside).collect();
            self.found = Arc::default();
        }
    }

    pub(crate) fn inventory_mut(&mut self) -> &mut Inventory {
        self.found = Arc::default();
        Arc::make_mut(&mut self.inventory)
    }

    /// Weakest first. A name that the inventory doesn't know, as `delegate_to` may give, is in `all` alone.
    pub(crate) fn layers(&self, host: Option<HostId>, name: &Text) -> Result<Arc<[Layer]>> {
        let find = || {
            let mut layers = Vec::new();
            self.visit(host, name, false, &mut |level, _, vars| layers.push(Layer { level, vars }))?;
            Ok(layers.into())
        };
        let found = self.found.get_or_init(|| (0..self.inventory.host_count()).map(|_| OnceLock::new()).collect());
        match host.and_then(|host| found.get(host.index())) {
            Some(slot) => slot.get_or_init(find).clone(),
            None => find(),
        }
    }

    /// Weakest first. With `each_file`, the files of a group's or host's folder come one by one rather than merged.
    pub(crate) fn visit(&self, host: Option<HostId>, name: &Text, each_file: bool, visit: &mut Visit) -> Result<()> {
        let groups = host.map(|host| self.inventory.groups_of(host)).unwrap_or_default();
        for &(which, level) in self.order.iter() {
            let groups: &[GroupId] = if matches!(which, Groups::All) { &[GroupId::ALL] } else { &groups };
            let groups = groups.iter().map(|group| self.inventory.group(*group));
            if level == Level::InventoryGroup {
                groups
                    .filter(|group| !group.vars.is_empty())
                    .for_each(|group| visit(level, &group.name, group.vars.clone()));
                continue;
            }
            for folders in self.folders(level) {
                for group in groups.clone() {
                    read(folders, Entity::Group, &group.name, each_file)?
                        .into_iter()
                        .for_each(|vars| visit(level, &group.name, vars));
                }
            }
        }
        if let Some(host) = host {
            visit(Level::InventoryHost, name, self.inventory.host(host).vars.clone());
        }
        let unlisted = || map! { "inventory_hostname" => name, "group_names" => List::new() };
        visit(Level::InventoryHost, name, host.map_or_else(unlisted, |host| self.inventory.magic_vars(host)));
        for level in [Level::InventoryHostVars, Level::PlaybookHostVars] {
            for folders in self.folders(level) {
                read(folders, Entity::Host, name, each_file)?.into_iter().for_each(|vars| visit(level, name, vars));
            }
        }
        Ok(())
    }

    fn folders(&self, level: Level) -> &[VarsFolders] {
        match level {
            Level::InventoryGroupVars | Level::InventoryHostVars => &self.beside_inventory,
            _ => &self.beside_playbook,
        }
    }
}

fn read(folders: &VarsFolders, entity: Entity, name: &str, each_file: bool) -> Result<Vec<Map>> {
    if each_file { folders.files(entity, name) } else { Ok(folders.merged(entity, name)?.into_iter().collect()) }
}
