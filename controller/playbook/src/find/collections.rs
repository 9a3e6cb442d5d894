//! Finding installed collections, and the roles, playbooks and action groups in them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ferrible_config::settings;
use ferrible_value::{Error, Result, Value, notice, yaml};

use super::builtin::{BUILTIN, LEGACY};
use super::routing::Route;
use super::{Finder, Kind, site};

const ROOT: &str = "ansible_collections";

/// The groups that `module_defaults` may name without a collection, and what each stands for.
const BUILTIN_GROUPS: [(&str, &[&str]); 10] = [
    ("acme", &["community.crypto.acme"]),
    ("aws", &["amazon.aws.aws", "community.aws.aws"]),
    ("azure", &["azure.azcollection.azure"]),
    ("cpm", &["wti.remote.cpm"]),
    ("docker", &["community.docker.docker", "community.general.docker"]),
    ("gcp", &["google.cloud.gcp"]),
    ("k8s", &["kubernetes.core.k8s", "community.okd.k8s", "community.kubernetes.k8s", "community.kubevirt.k8s"]),
    ("os", &["openstack.cloud.os"]),
    ("ovirt", &["ovirt.ovirt.ovirt"]),
    ("vmware", &["community.vmware.vmware"]),
];

/// Cuts `namespace.collection.rest` after the collection.
pub fn split_name(name: &str) -> Option<(&str, &str)> {
    let (second_dot, _) = name.match_indices('.').nth(1)?;
    let (collection, rest) = (&name[..second_dot], &name[second_dot + 1..]);
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_');
    let is_part = |part: &str| !part.is_empty() && !part.contains('/');
    (collection.split('.').all(is_word) && rest.split('.').all(is_part)).then_some((collection, rest))
}

pub struct Collection {
    pub name: String,
    pub path: PathBuf,
    runtime: OnceLock<Result<Value>>,
}

impl Collection {
    fn runtime(&self) -> Result<&Value> {
        let read = || {
            let path = self.path.join("meta/runtime.yml");
            let Ok(text) = std::fs::read_to_string(&path) else { return Ok(Value::None) };
            yaml::parse(&text).map_err(|error| error.context(format!("Could not read {}.", path.display())))
        };
        self.runtime.get_or_init(read).as_ref().map_err(Error::clone)
    }

    pub(super) fn route(&self, kind: Kind, name: &str) -> Result<Route> {
        let entry = self.runtime()?.get("plugin_routing").and_then(|routing| routing.get(kind.name())?.get(name));
        Ok(entry.map(|entry| Route::read(&self.name, entry)).unwrap_or_default())
    }

    /// Where a dotted name points, below one of the collection's folders.
    pub fn resource(&self, folder: &str, name: &str) -> PathBuf {
        self.path.join(folder).join(name.replace('.', "/"))
    }
}

impl Finder {
    /// The folders that may hold an `ansible_collections`, in the order of search.
    pub fn collection_roots(&self) -> Vec<PathBuf> {
        let mut roots = self.added.read().collection_roots.clone();
        let configured = self.config.get(&settings::COLLECTIONS_PATHS).into_iter();
        roots.extend(configured.map(|root| root.parent().filter(|_| root.ends_with(ROOT)).unwrap_or(&root).to_owned()));
        if self.config.get(&settings::COLLECTIONS_SCAN_SYS_PATH) {
            roots.extend_from_slice(self.package_folders.get_or_init(site::package_folders));
        }
        roots
    }

    pub fn collection(&self, name: &str) -> Option<Arc<Collection>> {
        if let Some(known) = self.collections.read().get(name) {
            return known.clone();
        }
        let (namespace, short) = name.split_once('.').filter(|_| name != BUILTIN && name != LEGACY)?;
        let mut paths = self.collection_roots().into_iter().map(|root| root.join(ROOT).join(namespace).join(short));
        let found = paths.find(|path| path.is_dir());
        let found = found.map(|path| Arc::new(Collection { name: name.into(), path, runtime: OnceLock::new() }));
        self.collections.write().insert(name.into(), found.clone());
        found
    }

    /// The name of the installed collection that a file is part of.
    pub fn collection_holding(&self, path: &Path) -> Option<String> {
        let folder =
            path.ancestors().find(|folder| folder.ancestors().nth(2).is_some_and(|root| root.ends_with(ROOT)))?;
        let name = format!("{}.{}", folder.parent()?.file_name()?.to_str()?, folder.file_name()?.to_str()?);
        (self.collection(&name)?.path == folder).then_some(name)
    }

    /// The file that `namespace.collection.playbook` names.
    pub fn collection_playbook(&self, name: &str) -> Option<PathBuf> {
        let endings = [".yml", ".yaml", ""];
        let bare = endings.iter().find_map(|ending| name.strip_suffix(ending))?;
        let (collection, playbook) = split_name(bare)?;
        let path = self.collection(collection)?.resource("playbooks", playbook);
        endings.iter().map(|ending| path.with_extension(ending.trim_start_matches('.'))).find(|path| path.is_file())
    }

    /// The resolved names of the actions in a `module_defaults` group, or `None` if there is no such group.
    pub fn action_group(&self, group: &str) -> Result<Option<Vec<String>>> {
        let mut groups = vec![qualify(BUILTIN, group)];
        let mut actions = Vec::new();
        let mut next = 0;
        while let Some(group) = groups.get(next).cloned() {
            match self.group_members(&group)? {
                None if next == 0 => return Ok(None),
                None => {}
                Some(members) => {
                    let resolved = members.actions.iter().filter_map(|action| self.action_quietly(action));
                    actions.extend(resolved.map(|action| action.name.to_string()));
                    let new: Vec<_> = members.groups.into_iter().filter(|group| !groups.contains(group)).collect();
                    groups.extend(new);
                }
            }
            next += 1;
        }
        Ok(Some(actions))
    }

    fn group_members(&self, group: &str) -> Result<Option<Members>> {
        let Some((name, short)) = split_name(group) else { return Ok(None) };
        if name == BUILTIN {
            let known = BUILTIN_GROUPS.iter().find(|(own, _)| *own == short);
            return Ok(known.map(|(_, groups)| Members {
                actions: Vec::new(),
                groups: groups.iter().map(|&group| group.into()).collect(),
            }));
        }
        let Some(collection) = self.collection(name) else { return Ok(None) };
        let groups = collection.runtime()?.get("action_groups");
        let Some(entries) = groups.and_then(|groups| groups.get(group).or(groups.get(short))) else { return Ok(None) };
        let mut members = Members::default();
        for entry in entries.as_items() {
            if let Some(action) = entry.as_str() {
                members.actions.push(qualify(name, action));
                continue;
            }
            let extended = entry.get("metadata").and_then(|metadata| metadata.get("extend_group"));
            let extended = extended.map(Value::as_items).unwrap_or_default().iter().filter_map(Value::as_str);
            members.groups.extend(extended.map(|group| qualify(name, group)));
            if !is_metadata(entry) && self.config.get(&settings::VALIDATE_ACTION_GROUP_METADATA) {
                notice::warn(format!(
                    "Invalid metadata was found for action_group {group} while loading module_defaults. Expected \
                     {{'metadata': {{'extend_group': [NAME, ...]}}}}, but got {entry}."
                ));
            }
        }
        Ok(Some(members))
    }
}

#[derive(Default)]
struct Members {
    actions: Vec<String>,
    groups: Vec<String>,
}

fn is_metadata(entry: &Value) -> bool {
    let is_extension = |(key, groups): (&Value, &Value)| {
        *key == "extend_group" && groups.as_items().iter().all(|group| group.as_str().is_some())
    };
    let metadata = entry.as_map().filter(|entry| entry.len() == 1).and_then(|entry| entry.get("metadata")?.as_map());
    metadata.is_some_and(|metadata| metadata.iter().all(is_extension))
}

fn qualify(collection: &str, name: &str) -> String {
    if split_name(name).is_some() { name.into() } else { format!("{collection}.{name}") }
}
