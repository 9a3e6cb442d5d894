//! group_vars/ and host_vars/.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ferrible_config::{Config, settings};
use ferrible_pycompat::{path, text};
use ferrible_value::{Error, Loader, Map, Result, Value, notice, paths};
use parking_lot::RwLock;

use crate::formats::builtin_name;
use crate::inventory::Hasher;
use crate::{Inventory, Plugins};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Entity {
    Group,
    Host,
}

/// The two folders beside an inventory source or a playbook. Each is listed once, so that the many hosts which have
/// no file cost no system call, and a file is read only when its host or group is asked for.
pub struct VarsFolders {
    beside: PathBuf,
    loader: Arc<Loader>,
    enabled: bool,
    merges_hashes: bool,
    plugins: Option<Arc<dyn Plugins>>,
    groups: Folder,
    hosts: Folder,
}

#[derive(Default)]
struct Folder {
    /// Its entries' names, with and without their extensions.
    names: OnceLock<Result<HashSet<String, Hasher>>>,
    merged: RwLock<HashMap<String, Option<Map>, Hasher>>,
}

impl Inventory {
    /// Those beside the sources, weakest first.
    pub fn vars_folders(&self, loader: &Arc<Loader>, config: &Config) -> Vec<VarsFolders> {
        let plugins = self.plugins.clone().filter(|plugins| plugins.has_vars(None));
        let beside =
            |folder| VarsFolders { plugins: plugins.clone(), ..VarsFolders::new(folder, loader.clone(), config) };
        self.source_folders.iter().map(beside).collect()
    }

    pub fn playbook_vars_folders(&self, folder: &Path, loader: &Arc<Loader>, config: &Config) -> VarsFolders {
        let plugins = self.plugins.clone().filter(|plugins| plugins.has_vars(Some(folder)));
        VarsFolders { plugins, ..VarsFolders::new(folder, loader.clone(), config) }
    }
}

impl VarsFolders {
    pub fn new(beside: impl AsRef<Path>, loader: Arc<Loader>, config: &Config) -> VarsFolders {
        let enabled = config.get(&settings::VARIABLE_PLUGINS_ENABLED);
        VarsFolders {
            beside: beside.as_ref().to_owned(),
            loader,
            enabled: enabled.iter().any(|name| builtin_name(name) == "host_group_vars"),
            merges_hashes: config.merges_hashes(),
            plugins: None,
            groups: Folder::default(),
            hosts: Folder::default(),
        }
    }

    pub fn group(&self, name: &str) -> Result<Option<Map>> {
        self.merged(Entity::Group, name)
    }

    pub fn host(&self, name: &str) -> Result<Option<Map>> {
        self.merged(Entity::Host, name)
    }

    pub fn merged(&self, entity: Entity, name: &str) -> Result<Option<Map>> {
        if self.plugins.is_none() && !self.has(entity, name)? {
            return Ok(None);
        }
        let cache = &self.folder(entity).0.merged;
        if let Some(merged) = cache.read().get(name) {
            return Ok(merged.clone());
        }
        let merged = self.files(entity, name)?.into_iter().reduce(|mut merged, vars| {
            if self.merges_hashes {
                merged.merge(&vars)
            } else {
                merged.update(&vars)
            }
            merged
        });
        cache.write().insert(name.into(), merged.clone());
        Ok(merged)
    }

    /// Each file's variables, weakest first.
    pub fn files(&self, entity: Entity, name: &str) -> Result<Vec<Map>> {
        let mut found = Vec::new();
        if self.has(entity, name)? {
            for file in self.loader.find_vars_files(&self.beside.join(self.folder(entity).1), name)? {
                match self.loader.load(&file)? {
                    Value::Map(vars) => found.push(vars),
                    empty if !empty.is_truthy() => {}
                    other => {
                        let problem = format!("expected dicts but got a '{}' in {}", other.type_name(), file.display());
                        return Err(
                            Error::parse(format_args!("failed to combine variables, {problem}")).at(other.origin())
                        );
                    }
                }
            }
        }
        match &self.plugins {
            Some(plugins) => plugins.vars(&self.beside, entity, name, found),
            None => Ok(found),
        }
    }

    fn folder(&self, entity: Entity) -> (&Folder, &'static str) {
        match entity {
            Entity::Group => (&self.groups, "group_vars"),
            Entity::Host => (&self.hosts, "host_vars"),
        }
    }

    fn has(&self, entity: Entity, name: &str) -> Result<bool> {
        let (folder, folder_name) = self.folder(entity);
        let names = folder.names.get_or_init(|| self.list(&self.beside.join(folder_name)));
        Ok(names.as_ref().map_err(Error::clone)?.contains(name))
    }

    fn list(&self, folder: &Path) -> Result<HashSet<String, Hasher>> {
        if folder.is_file() {
            notice::warn(format_args!("Found {} that is not a directory, skipping.", folder.display()));
        }
        let entries = if self.enabled && folder.is_dir() { paths::list(folder)? } else { Vec::new() };
        let names = entries.iter().filter_map(|entry| entry.file_name()).map(text::from_os);
        Ok(names.flat_map(|name| [path::splitext(&name).0.to_owned(), name.into_owned()]).collect())
    }
}
