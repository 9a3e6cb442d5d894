//! The hosts, and their variables.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ferrible_config::{Config, settings};
use ferrible_value::{Error, Map, Result, Text, Value, map, notice};
use indexmap::IndexMap;

use crate::groups::Derived;
use crate::{Group, GroupId, Plugins};

pub(crate) type Hasher = foldhash::fast::RandomState;

/// The first hosts of every inventory are the implicit localhost, under each name that it may go by.
const LOCAL_NAMES: [&str; 3] = ["localhost", "127.0.0.1", "::1"];

/// Dense, and the same for a host however often the inventory is read again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct HostId(u32);

impl HostId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone)]
pub struct Host {
    pub name: Text,
    pub vars: Map,
    /// The localhost that no source lists. It is in no group.
    pub implicit: bool,
    /// Those that list it themselves.
    pub(crate) groups: Vec<GroupId>,
}

/// What a play did to the inventory, to be done again when the sources are read again.
#[derive(Clone)]
pub(crate) enum Change {
    Host(Text),
    Group(Text),
    Member(Text, HostId),
    Child(Text, Text),
    Variable(HostId, Value, Value),
}

#[derive(Clone)]
pub struct Inventory {
    pub(crate) hosts: Vec<Host>,
    /// The hosts that are in the inventory now, in the order they were added.
    pub(crate) listed: IndexMap<Text, HostId, Hasher>,
    /// Those that were in it before it was last read.
    pub(crate) formerly_listed: HashMap<Text, HostId, Hasher>,
    /// The first host with a local name that was listed, or else asked for.
    pub(crate) localhost: OnceLock<HostId>,
    pub(crate) groups: IndexMap<Text, Group, Hasher>,
    /// What `reconcile` has yet to look at.
    pub(crate) unsettled_hosts: Vec<HostId>,
    pub(crate) settled_groups: usize,
    pub(crate) derived: Derived,
    pub(crate) limit: Vec<String>,
    pub(crate) sources: Vec<String>,
    pub(crate) source_folders: Vec<PathBuf>,
    /// What a new host starts with. It is set while a source is being read.
    pub(crate) reading: Option<Map>,
    pub(crate) changes: Vec<Change>,
    pub(crate) plugins: Option<Arc<dyn Plugins>>,
    pub(crate) merges_hashes: bool,
    pub(crate) on_invalid_group_name: String,
    pub(crate) on_pattern_mismatch: String,
}

impl Inventory {
    /// Only the implicit localhost, and the groups `all` and `ungrouped`.
    pub fn new(config: &Config) -> Inventory {
        let vars = map! {
            "ansible_python_interpreter" => Text::from("{{ ansible_playbook_python }}").trusted(),
            "ansible_connection" => Text::from("local").trusted(),
        };
        let implicit = |name: &str| Host { name: name.into(), vars: vars.clone(), implicit: true, groups: Vec::new() };
        let mut inventory = Inventory {
            hosts: LOCAL_NAMES.map(implicit).into(),
            listed: IndexMap::default(),
            formerly_listed: HashMap::default(),
            localhost: OnceLock::new(),
            groups: IndexMap::default(),
            unsettled_hosts: Vec::new(),
            settled_groups: 0,
            derived: Derived::default(),
            limit: Vec::new(),
            sources: Vec::new(),
            source_folders: Vec::new(),
            reading: None,
            changes: Vec::new(),
            plugins: None,
            merges_hashes: config.merges_hashes(),
            on_invalid_group_name: config.get(&settings::TRANSFORM_INVALID_GROUP_CHARS),
            on_pattern_mismatch: config.get(&settings::HOST_PATTERN_MISMATCH),
        };
        inventory.reset_groups();
        inventory
    }

    /// Whether there is no host but the implicit localhost.
    pub fn is_empty(&self) -> bool {
        self.members(GroupId::ALL).is_empty()
    }

    pub fn host(&self, id: HostId) -> &Host {
        &self.hosts[id.index()]
    }

    /// The listed hosts, in the order they were added.
    pub fn hosts(&self) -> impl Iterator<Item = HostId> + '_ {
        self.listed.values().copied()
    }

    /// Every id's index is below this.
    pub fn host_count(&self) -> usize {
        self.hosts.len()
    }

    /// A listed host or, by any of its names, localhost.
    pub fn host_id(&self, name: &str) -> Option<HostId> {
        self.listed.get(name).copied().or_else(|| {
            let (index, _) = (0..).zip(LOCAL_NAMES).find(|(_, local)| *local == name)?;
            Some(*self.localhost.get_or_init(|| HostId(index)))
        })
    }

    /// Adds the host unless it is listed already. Call `reconcile` after the last change.
    pub fn add_host(&mut self, name: &str) -> Result<HostId> {
        self.add_host_with_port(name, None)
    }

    /// Only a new host takes the port.
    pub(crate) fn add_host_with_port(&mut self, name: &str, port: Option<u16>) -> Result<HostId> {
        if name.is_empty() {
            return Err(Error::new("Invalid empty host name provided."));
        }
        self.record(|_| Change::Host(name.into()));
        if let Some(id) = self.listed.get(name) {
            return Ok(*id);
        }
        let mut vars = self.reading.clone().unwrap_or_else(|| source_vars(None));
        if let Some(port) = port {
            vars.insert("ansible_port", port);
        }
        let host = Host { name: name.into(), vars, implicit: false, groups: Vec::new() };
        let next = u32::try_from(self.hosts.len()).map_err(|_| Error::new("The inventory has too many hosts."))?;
        let id = self.formerly_listed.get(name).copied().unwrap_or(HostId(next));
        self.listed.insert(host.name.clone(), id);
        match self.hosts.get_mut(id.index()) {
            Some(former) => *former = host,
            None => self.hosts.push(host),
        }
        self.unsettled_hosts.push(id);
        self.derived = Derived::default();
        if LOCAL_NAMES.contains(&name) {
            let first = *self.localhost.get_or_init(|| id);
            if first != id && !self.host(first).implicit {
                let first = &self.host(first).name;
                notice::warn(format_args!(
                    "A duplicate localhost-like entry was found ({name}). First found localhost was {first}"
                ));
            }
        }
        Ok(id)
    }

    pub fn set_host_var(&mut self, host: HostId, key: impl Into<Value>, value: impl Into<Value>) {
        let (key, value) = (key.into(), value.into());
        self.record(|_| Change::Variable(host, key.clone(), value.clone()));
        set_variable(&mut self.hosts[host.index()].vars, key, value, self.merges_hashes);
    }

    /// The variables that come from a host's name and groups.
    pub fn magic_vars(&self, host: HostId) -> Map {
        let name = &self.host(host).name;
        let is_address = name.parse::<std::net::IpAddr>().is_ok();
        map! {
            "inventory_hostname" => name,
            "inventory_hostname_short" => name.split('.').next().filter(|_| !is_address).unwrap_or(name),
            "group_names" => self.group_names(host),
        }
    }

    pub(crate) fn record(&mut self, change: impl FnOnce(&Inventory) -> Change) {
        if self.reading.is_none() {
            self.changes.push(change(self));
        }
    }
}

pub(crate) fn source_vars(source: Option<&str>) -> Map {
    let folder = source.map(Path::new).filter(|path| path.is_absolute()).and_then(Path::parent);
    map! { "inventory_file" => source, "inventory_dir" => folder }
}

pub(crate) fn set_variable(vars: &mut Map, key: Value, value: Value, merges_hashes: bool) {
    match (vars.entries_mut().get_mut(&key), &value) {
        (Some(Value::Map(old)), Value::Map(new)) if merges_hashes => old.merge(new),
        _ => {
            // The key is replaced too, since it knows where the value was written.
            let entries = vars.entries_mut();
            let (index, _) = entries.insert_full(key.clone(), value);
            let _ = entries.replace_index(index, key);
        }
    }
}
