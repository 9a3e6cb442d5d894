use std::path::Path;
use std::sync::Arc;

use ferrible_config::{Config, settings};
use ferrible_inventory::{HostId, Inventory};
use ferrible_value::{Loader, Map, Value};

use crate::host_table::HostTable;
use crate::sources::Sources;
use crate::{HostState, facts};

/// Every variable that outlives a task. A clone is a cheap snapshot.
#[derive(Clone)]
pub struct Store {
    pub(crate) sources: Sources,
    pub(crate) hosts: HostTable,
    pub(crate) extra: Map,
    /// The magic variables that need no play, such as `ansible_version`.
    pub(crate) globals: Map,
    pub(crate) merges: bool,
    injects_facts: bool,
    config: Arc<Config>,
    loader: Arc<Loader>,
}

impl Store {
    pub fn new(config: Arc<Config>, loader: Arc<Loader>, inventory: Inventory, extra: Map, globals: Map) -> Store {
        Store {
            sources: Sources::new(Arc::new(inventory), &config, &loader),
            hosts: HostTable::default(),
            merges: config.get(&settings::DEFAULT_HASH_BEHAVIOUR) == "merge",
            injects_facts: config.get(&settings::INJECT_FACTS_AS_VARS),
            extra,
            globals,
            config,
            loader,
        }
    }

    pub fn inventory(&self) -> &Inventory {
        &self.sources.inventory
    }

    pub fn inventory_mut(&mut self) -> &mut Inventory {
        self.sources.inventory_mut()
    }

    /// Lists the group_vars and host_vars folders anew, after the inventory was reloaded.
    pub fn reread_folders(&mut self, playbook_folder: &Arc<Path>) {
        self.sources = Sources::new(self.sources.inventory.clone(), &self.config, &self.loader);
        self.set_playbook_folder(playbook_folder);
    }

    /// Sets `playbook_dir`, and with it whose group_vars and host_vars count.
    pub fn set_playbook_folder(&mut self, folder: &Arc<Path>) {
        self.set_vars_roots(std::slice::from_ref(folder));
        self.globals.insert("playbook_dir", &**folder);
    }

    /// The folders whose group_vars and host_vars count as the playbook's, weakest first.
    pub fn set_vars_roots(&mut self, folders: &[Arc<Path>]) {
        self.sources.set_playbook_folders(folders, &self.config, &self.loader);
    }

    /// What `vars_prompt` asks for is not an extra variable, but neither is it asked for when it is one.
    pub fn is_extra(&self, name: &str) -> bool {
        self.extra.contains_key(name)
    }

    pub fn host(&self, host: HostId) -> &HostState {
        self.hosts.get(Some(host))
    }

    /// `set_fact` and `register`.
    pub fn assign(&mut self, host: HostId, vars: &Map) {
        self.hosts.get_mut(host).assigned.update(vars);
    }

    /// `include_vars`.
    pub fn include(&mut self, host: HostId, vars: &Map) {
        let included = &mut self.hosts.get_mut(host).included;
        if self.merges { included.merge(vars) } else { included.update(vars) }
    }

    pub fn add_facts(&mut self, host: HostId, facts: &Map) {
        let state = self.hosts.get_mut(host);
        state.facts.update(facts);
        state.namespaced.update(&facts::namespaced(facts));
        if self.injects_facts {
            state.injected.update(&facts::injectable(facts));
        } else if let Some(local) = facts.get("ansible_local") {
            state.injected.insert("ansible_local", local);
        }
    }

    pub fn clear_facts(&mut self, host: HostId) {
        let state = self.hosts.get_mut(host);
        (state.facts, state.namespaced, state.injected) = Default::default();
    }

    /// Whether `gathering = smart` may skip the host.
    pub fn has_gathered(&self, host: HostId) -> bool {
        self.host(host).facts.get("_ansible_facts_gathered").is_some_and(Value::is_truthy)
    }
}
