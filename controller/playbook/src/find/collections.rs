//! Finding installed collections, and the roles, playbooks and action groups in them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ferrible_config::settings;
use ferrible_value::{Error, Result, Value, notice, yaml};

use super::builtin::{BUILTIN, LEGACY};
use super::routing::Route;
use super::{Finder, Installation, Kind, Manner, site};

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
    /// The file with its redirects and action groups, and what it says.
    runtime_file: &'static str,
    runtime: OnceLock<Result<Value>>,
}

impl Collection {
    fn new(name: &str, path: PathBuf, runtime_file: &'static str) -> Arc<Collection> {
        Arc::new(Collection { name: name.into(), path, runtime_file, runtime: OnceLock::new() })
    }

    fn runtime(&self) -> Result<&Value> {
        let read = || {
            let path = self.path.join(self.runtime_file);
            let Ok(text) = std::fs::read_to_string(&path) else { return Ok(Value::None) };
            yaml::parse(&text).map_err(|error| error.context(format!("Could not read {}.", path.display())))
        };
        self.runtime.get_or_init(read).as_ref().map_err(Error::clone)
    }

    pub(super) fn route(&self, kind: Kind, name: &str) -> Result<Route> {
        Ok(self.routing(kind, name)?.map(|entry| Route::read(&self.name, entry)).unwrap_or_default())
    }

    /// Whether the name is redirected, deprecated or removed, or that can't be told.
    pub fn has_route(&self, kind: Kind, name: &str) -> bool {
        !matches!(self.routing(kind, name), Ok(None))
    }

    fn routing(&self, kind: Kind, name: &str) -> Result<Option<&Value>> {
        Ok(self.runtime()?.get("plugin_routing").and_then(|routing| routing.get(kind.name())?.get(name)))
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
        // ansible-core carries a few private collections inside its own package.
        let private = name.starts_with("ansible._").then(|| self.installed_core()).flatten();
        let roots = private.map(|core| core.path.join("_internal")).into_iter().chain(self.collection_roots());
        let mut paths = roots.map(|root| root.join(ROOT).join(namespace).join(short));
        let found = paths.find(|path| path.is_dir());
        let found = found.map(|path| Collection::new(name, path, "meta/runtime.yml"));
        self.collections.write().insert(name.into(), found.clone());
        found
    }

    /// `ansible.builtin` as the user's ansible-core has it, if there is one. Looking for it starts Python.
    pub fn installed_core(&self) -> Option<Arc<Collection>> {
        let find = || {
            let package = Installation::find(&self.config).ok()?.package.clone();
            Some(Collection::new(BUILTIN, package, "config/ansible_builtin_runtime.yml"))
        };
        self.installed_core.get_or_init(find).clone()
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
                    let resolve = |action: &String| self.resolve(action, &[], Manner::LAST_RESORT).ok().flatten();
                    let resolved = members.actions.iter().filter_map(resolve);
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
        if let Some((_, groups)) = BUILTIN_GROUPS.iter().find(|(own, _)| name == BUILTIN && *own == short) {
            let groups = groups.iter().map(|&group| group.into()).collect();
            return Ok(Some(Members { actions: Vec::new(), groups }));
        }
        let collection = if name == BUILTIN { self.installed_core() } else { self.collection(name) };
        let Some(collection) = collection else { return Ok(None) };
        let groups = collection.runtime()?.get("action_groups");
        let Some(entries) = groups.and_then(|groups| groups.get(group).or(groups.get(short))) else { return Ok(None) };
        let (actions, metadata): (Vec<_>, Vec<_>) =
            entries.as_items().iter().partition(|entry| entry.as_str().is_some());
        let mut members = Members::default();
        members.actions.extend(actions.iter().filter_map(|action| Some(qualify(name, action.as_str()?))));
        for entry in &metadata {
            let extended = entry.get("metadata").and_then(|metadata| metadata.get("extend_group"));
            let extended = extended.map(Value::as_items).unwrap_or_default().iter().filter_map(Value::as_str);
            members.groups.extend(extended.map(|group| qualify(name, group)));
        }
        let repeated = (metadata.len() > 1).then(|| "The group contains multiple metadata entries.".to_owned());
        let faults = repeated.into_iter().chain(metadata.into_iter().filter_map(fault_in_metadata));
        for fault in faults.filter(|_| self.config.get(&settings::VALIDATE_ACTION_GROUP_METADATA)) {
            notice::warn(format!(
                "Invalid metadata was found for action_group {group} while loading module_defaults. {fault}"
            ));
        }
        Ok(Some(members))
    }
}

#[derive(Default)]
struct Members {
    actions: Vec<String>,
    groups: Vec<String>,
}

/// What keeps an entry from being `metadata: {extend_group: [NAME, ...]}`.
fn fault_in_metadata(entry: &Value) -> Option<String> {
    let names =
        |keys: Vec<&Value>| Vec::from_iter(keys.iter().map(|key| key.to_string()).collect::<BTreeSet<_>>()).join(", ");
    let keys: Vec<_> = entry.as_map().into_iter().flat_map(|entry| entry.keys()).collect();
    let Some(metadata) = entry.get("metadata").filter(|_| keys.len() == 1) else {
        return Some(format!("The only expected key is metadata, but got keys: {}", names(keys)));
    };
    let Some(options) = metadata.as_map() else {
        return Some(format!("The metadata is not a dictionary. Got {metadata}"));
    };
    let unknown: Vec<_> = options.keys().filter(|key| **key != "extend_group").collect();
    if !unknown.is_empty() {
        return Some(format!("The metadata contains unexpected keys: {}", names(unknown)));
    }
    let groups = options.get("extend_group")?;
    (!groups.as_items().iter().all(|group| group.as_str().is_some()))
        .then(|| format!("The metadata contains unexpected key types: extend_group is {groups} (expected type list)"))
}

fn qualify(collection: &str, name: &str) -> String {
    if split_name(name).is_some() { name.into() } else { format!("{collection}.{name}") }
}
