//! From the name of a module or plugin to its code: the project's own folders, Ansible's built-in names, and
//! collections with their redirects.

mod builtin;
mod collections;
mod folder;
mod installation;
mod kind;
mod rejected;
mod routing;
mod site;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ferrible_config::{Config, settings};
use ferrible_value::{Error, Result, Text, notice};
use foldhash::{HashMap, HashSet};
use parking_lot::RwLock;

pub use builtin::{BUILTIN, LEGACY, short_name};
pub use collections::{Collection, split_name};
pub use installation::Installation;
pub use kind::Kind;
use rejected::Rejected;
use routing::Route;

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Code {
    /// Ferrible's to provide: a name in `ansible.builtin`, or a native stand-in for a collection's plugin.
    Native,
    /// A `NAME.rs` file, or a folder with a `Cargo.toml`.
    Rust(PathBuf),
    /// Python, or for a module any program.
    File(PathBuf),
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Plugin {
    /// The full name after redirects; a plugin outside any collection has only its short name.
    pub name: Text,
    pub code: Code,
}

/// What a task's action stands for. It has an action plugin, a module, or both.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Resolved {
    /// The action plugin's name if there is one, or else the module's.
    pub name: Text,
    pub action: Option<Plugin>,
    pub module: Option<Plugin>,
}

/// One for each run, shared by its threads. Folders are listed once.
pub struct Finder {
    config: Arc<Config>,
    stand_ins: HashSet<String>,
    rejected: OnceLock<Result<Rejected>>,
    added: RwLock<Added>,
    configured: [OnceLock<Vec<PathBuf>>; Kind::ALL.len()],
    package_folders: OnceLock<Vec<PathBuf>>,
    installed_core: OnceLock<Option<Arc<Collection>>>,
    collections: RwLock<HashMap<String, Option<Arc<Collection>>>>,
    indexes: RwLock<HashMap<(Kind, PathBuf), Index>>,
    /// By the name, followed by the collections that were searched for it.
    actions: RwLock<HashMap<Vec<Text>, Option<Arc<Resolved>>>>,
}

type Index = Arc<HashMap<String, Code>>;

/// Folders that playbooks and roles bring. As in Ansible, they serve the whole run from then on.
#[derive(Default)]
struct Added {
    seen: HashSet<PathBuf>,
    plugin_folders: Vec<(Kind, PathBuf)>,
    role_filters: Vec<PathBuf>,
    collection_roots: Vec<PathBuf>,
}

/// A search for one name, which may follow redirects.
struct Search {
    kind: Kind,
    manner: Manner,
    followed: Vec<String>,
    action_plugin: Option<String>,
}

#[derive(Clone, Copy, Default)]
struct Manner {
    quiet: bool,
    /// Whether the installed ansible-core is asked about former names that ferrible doesn't know. Finding it starts
    /// Python, so this is for a name that leads nowhere otherwise.
    asks_core: bool,
}

impl Manner {
    const QUIET: Manner = Manner { quiet: true, asks_core: false };
    /// A first search has said what there is to say.
    const LAST_RESORT: Manner = Manner { quiet: true, asks_core: true };
}

impl Search {
    fn new(kind: Kind, manner: Manner) -> Search {
        Search { kind, manner, followed: Vec::new(), action_plugin: None }
    }
}

/// What the usual search finds, or else the last resort.
fn at_last<T>(search: impl Fn(Manner) -> Result<Option<T>>) -> Result<Option<T>> {
    search(Manner::default())?.map_or_else(|| search(Manner::LAST_RESORT), |found| Ok(Some(found)))
}

impl Finder {
    /// `native` has the full names of the collections' modules that ferrible has itself.
    pub fn new(config: Arc<Config>, native: impl IntoIterator<Item = String>) -> Finder {
        let originals = config.get(&settings::ORIGINAL_MODULES);
        let stands_in =
            |name: &String| !originals.iter().any(|pattern| ferrible_pycompat::fnmatch::matches(name, pattern));
        Finder {
            stand_ins: native.into_iter().filter(stands_in).collect(),
            config,
            rejected: OnceLock::new(),
            added: RwLock::default(),
            configured: Default::default(),
            package_folders: OnceLock::new(),
            installed_core: OnceLock::new(),
            collections: RwLock::default(),
            indexes: RwLock::default(),
            actions: RwLock::default(),
        }
    }

    /// Searches a folder of `--module-path`.
    pub fn add_module_folder(&self, folder: &Path) {
        self.added.write().plugin_folders.push((Kind::Module, folder.to_owned()));
        self.actions.write().clear();
    }

    /// Searches `library/`, `filter_plugins/` and their kin in a role's or playbook's folder.
    pub fn add_plugins_in(&self, base: &Path) {
        if !self.added.write().seen.insert(base.to_owned()) {
            return;
        }
        let present = folder::entries(base);
        let folders = Kind::ALL.map(|kind| (kind, base.join(kind.local_folder())));
        let folders: Vec<_> = folders.into_iter().filter(|(_, folder)| present.contains(folder)).collect();
        if !folders.is_empty() {
            self.added.write().plugin_folders.extend(folders);
            self.actions.write().clear();
        }
    }

    /// Searches a role's plugins. Its `filters/`, which Ansible ignores, comes after every other folder.
    pub fn add_role_folder(&self, base: &Path) {
        let filters = base.join("filters");
        if !self.added.read().seen.contains(base) && filters.is_dir() {
            self.added.write().role_filters.push(filters);
        }
        self.add_plugins_in(base);
    }

    /// Searches the plugins and the `collections/` beside a playbook.
    pub fn add_playbook_folder(&self, base: &Path) {
        self.add_plugins_in(base);
        let root = base.join("collections");
        if root.is_dir() && !self.added.read().collection_roots.contains(&root) {
            self.added.write().collection_roots.push(root);
            self.collections.write().retain(|_, found| found.is_some());
            self.actions.write().clear();
        }
    }

    /// The folders with plugins that belong to no collection, in the order of search.
    pub fn folders(&self, kind: Kind) -> Vec<PathBuf> {
        let configured = self.configured[kind as usize].get_or_init(|| {
            let existing = kind.configured_folders(&self.config).into_iter().filter(|folder| folder.is_dir());
            match kind {
                Kind::ModuleUtils => existing.collect(),
                _ => existing.flat_map(folder::with_subfolders).collect(),
            }
        });
        let added = self.added.read();
        let last = added.role_filters.iter().filter(|_| kind == Kind::Filter);
        let added = added.plugin_folders.iter().filter(|(own, _)| *own == kind).map(|(_, folder)| folder);
        added.chain(configured).chain(last).cloned().collect()
    }

    /// Resolves a task's action. `collections` is the keyword's value; a removed module is an error.
    pub fn action(&self, name: &str, collections: &[Text]) -> Result<Option<Arc<Resolved>>> {
        let key: Vec<Text> = std::iter::once(name.into()).chain(collections.iter().cloned()).collect();
        if let Some(known) = self.actions.read().get(&key) {
            return Ok(known.clone());
        }
        let rejected = self.rejected.get_or_init(|| Rejected::read(&self.config)).as_ref().map_err(Error::clone)?;
        rejected.refuse(name)?;
        let resolved = at_last(|manner| self.resolve(name, collections, manner))?.map(Arc::new);
        resolved.iter().try_for_each(|resolved| rejected.refuse(&resolved.name))?;
        self.actions.write().insert(key, resolved.clone());
        Ok(resolved)
    }

    /// For a name that is only mentioned, where a deprecation or removal is no news.
    pub fn action_quietly(&self, name: &str) -> Option<Resolved> {
        self.resolve(name, &[], Manner::QUIET).ok().flatten()
    }

    /// Finds a plugin that is named after its file. Filters and tests need not be.
    pub fn plugin(&self, kind: Kind, name: &str, collections: &[Text]) -> Result<Option<Plugin>> {
        at_last(|manner| self.search(&mut Search::new(kind, manner), name, collections))
    }

    /// The full name that a plugin's name leads to after every redirect, whether or not anything is there.
    pub fn redirected(&self, kind: Kind, name: &str) -> Result<String> {
        Ok(self.last_redirect(kind, name, Manner::default())?.unwrap_or_else(|| name.into()))
    }

    /// Where a name has moved to, if ferrible or the installed ansible-core knows. For a name that nothing has.
    pub fn moved(&self, kind: Kind, name: &str) -> Result<Option<String>> {
        at_last(|manner| self.last_redirect(kind, name, manner))
    }

    fn last_redirect(&self, kind: Kind, name: &str, manner: Manner) -> Result<Option<String>> {
        let mut search = Search::new(kind, manner);
        self.search(&mut search, name, &[])?;
        Ok(search.followed.pop())
    }

    /// The names that a misspelt `name` is compared with.
    pub fn similar_names(&self, kind: Kind, name: &str) -> Vec<String> {
        let in_folder = |folder: &Path| {
            self.index(kind, folder).keys().filter(|name| !name.contains('.')).cloned().collect::<Vec<_>>()
        };
        let (collection, _) = split_name(name).unwrap_or((LEGACY, name));
        let mut names: Vec<String> = match self.collection(collection) {
            Some(found) => in_folder(&found.resource("plugins", kind.name())),
            None if collection == BUILTIN || collection == LEGACY => builtin::names(kind).map(String::from).collect(),
            None => Vec::new(),
        };
        if collection == LEGACY {
            names.extend(self.folders(kind).iter().flat_map(|folder| in_folder(folder)));
        }
        let stand_ins = self.stand_ins.iter().filter_map(|name| split_name(name)).filter(|(own, _)| *own == collection);
        names.extend(stand_ins.map(|(_, short)| short.to_owned()));
        names.sort();
        names
    }

    fn resolve(&self, name: &str, collections: &[Text], manner: Manner) -> Result<Option<Resolved>> {
        let mut for_module = Search::new(Kind::Module, manner);
        let module = self.search(&mut for_module, name, collections)?;
        let is_stand_in = module
            .as_ref()
            .is_some_and(|module| self.stand_ins.contains(&*module.name) && !module.name.starts_with(BUILTIN));
        let action = if is_stand_in {
            None
        } else {
            let name = for_module.action_plugin.as_deref().unwrap_or(name);
            self.search(&mut Search::new(Kind::Action, manner), name, collections)?
        };
        // A built-in action drives only a module of its own name.
        let native_action = action.as_ref().filter(|action| action.code == Code::Native);
        let module = module
            .filter(|module| native_action.is_none_or(|action| short_name(&action.name) == short_name(&module.name)));
        let named_after =
            if for_module.action_plugin.is_some() { module.as_ref() } else { action.as_ref().or(module.as_ref()) };
        Ok(named_after.map(|plugin| plugin.name.clone()).map(|name| Resolved { name, action, module }))
    }

    fn search(&self, search: &mut Search, name: &str, collections: &[Text]) -> Result<Option<Plugin>> {
        if let Some((collection, short)) = split_name(name) {
            return self.search_in(search, collection, short);
        }
        if collections.is_empty() {
            return self.search_in(search, LEGACY, name);
        }
        let mut found = collections.iter().map(|collection| self.search_in(search, collection, name));
        found.find_map(Result::transpose).transpose()
    }

    fn search_in(&self, search: &mut Search, collection: &str, short: &str) -> Result<Option<Plugin>> {
        let kind = search.kind;
        if collection == LEGACY {
            let own = self.folders(kind).iter().find_map(|folder| self.index(kind, folder).get(short).cloned());
            return match own {
                Some(code) => Ok(Some(Plugin { name: short.into(), code })),
                None => self.search_in(search, BUILTIN, short),
            };
        }
        let name = format!("{collection}.{short}");
        if collection != BUILTIN && kind != Kind::Action && self.stand_ins.contains(&name) {
            return Ok(Some(Plugin { name: name.into(), code: Code::Native }));
        }
        let installed = self.collection(collection);
        let route = match &installed {
            Some(installed) => installed.route(kind, short)?,
            None if collection == BUILTIN => match builtin::route(kind, short) {
                Some(route) => route,
                None if search.manner.asks_core => {
                    self.installed_core().map(|core| core.route(kind, short)).transpose()?.unwrap_or_default()
                }
                None => Route::default(),
            },
            None => Route::default(),
        };
        if !search.manner.quiet {
            route.warn_if_deprecated(&name);
        }
        route.refuse_if_removed(kind, &name)?;
        if let Some(target) = route.redirect {
            return self.follow(search, &name, target);
        }
        let code = match installed {
            Some(installed) => {
                let path = installed.resource(&format!("plugins/{}", kind.name()), short);
                let file = short.rsplit('.').next().unwrap_or(short);
                path.parent().and_then(|folder| self.index(kind, folder).get(file).cloned())
            }
            None => (collection == BUILTIN && builtin::names(kind).any(|own| own == short)).then_some(Code::Native),
        };
        search.action_plugin = route.action_plugin.filter(|_| code.is_some());
        Ok(code.map(|code| Plugin { name: name.into(), code }))
    }

    fn follow(&self, search: &mut Search, name: &str, target: String) -> Result<Option<Plugin>> {
        if split_name(&target).is_none() {
            return Err(Error::new(format!(
                "{name} redirects to {target}, but a redirect needs a collection's full name."
            )));
        }
        if search.followed.contains(&target) {
            return Err(Error::new(format!("plugin redirect loop resolving {name} (path: {:?})", search.followed)));
        }
        if !search.manner.quiet {
            notice::verbose(2, format_args!("redirecting (type: {}) {name} to {target}", search.kind.name()));
        }
        search.followed.push(target.clone());
        self.search(search, &target, &[])
    }

    fn index(&self, kind: Kind, folder: &Path) -> Index {
        let key = (kind, folder.to_owned());
        if let Some(index) = self.indexes.read().get(&key) {
            return index.clone();
        }
        let index = Arc::new(folder::index(folder, kind, &self.config.get(&settings::MODULE_IGNORE_EXTS)));
        self.indexes.write().insert(key, index.clone());
        index
    }
}

#[cfg(test)]
mod tests;
