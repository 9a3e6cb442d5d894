//! Python filter, test and lookup plugins, which run on the controller in a helper that starts when one is first used.

mod actions;
mod callbacks;
mod helper;
mod inventory;
mod questions;
mod wire;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use ferrible_config::{Config, settings};
use ferrible_playbook::find::{Code, Finder, Kind, split_name};
use ferrible_template::{PluginKind, Plugins, Scope, Templar};
use ferrible_value::{Loader, Map, Result, Text, Value, map, notice, paths};
use parking_lot::Mutex;

pub use self::actions::{ActionRequest, Errand, ErrandKind};
pub use self::callbacks::{PythonCallbacks, Terminal};
use self::helper::Helper;
use crate::Installation;

/// Cheap to make: all of them share the helper.
pub struct PythonPlugins {
    config: Arc<Config>,
    loader: Arc<Loader>,
    finder: Arc<Finder>,

    surveys: Mutex<HashMap<PathBuf, Arc<Survey>>>,
    found: Mutex<HashSet<(PluginKind, String)>>,
}

/// The helpers of this process, by their settings. An included role may bring more plugin folders, which takes another.
static HELPERS: Mutex<Vec<(Map, Result<Arc<Helper>>)>> = Mutex::new(Vec::new());

/// What the text of a folder's plugins says, which is enough to know when Python needn't be asked.
#[derive(Default)]
struct Survey {
    has_plugins: bool,
    dictionary_keys: HashSet<String>,
}

fn kind_of(kind: PluginKind) -> Kind {
    match kind {
        PluginKind::Filter => Kind::Filter,
        PluginKind::Test => Kind::Test,
        PluginKind::Lookup => Kind::Lookup,
    }
}

impl PythonPlugins {
    pub fn new(config: Arc<Config>, loader: Arc<Loader>, finder: Arc<Finder>) -> PythonPlugins {
        let (surveys, found) = Default::default();
        PythonPlugins { config, loader, finder, surveys, found }
    }

    /// Starts the helper in the background if the project has Python filters or tests of its own. It is for a run that
    /// is known to need Python anyway, where importing ansible-core can overlap with connecting.
    pub fn warm_up(self: &Arc<Self>) {
        let kinds = [PluginKind::Filter, PluginKind::Test];
        if kinds.into_iter().flat_map(|kind| self.surveys(kind)).any(|survey| survey.has_plugins) {
            let plugins = self.clone();
            // Whatever fails here fails again, and is reported, when a plugin is called.
            let _ = std::thread::Builder::new().name("python".into()).spawn(move || drop(plugins.helper()));
        }
    }

    /// Has a worker serve a request, whose `do` names a handler in the glue. `own` gets the first go at the worker's
    /// questions; those about variables are answered from `scope`.
    fn request(&self, request: Map, scope: &dyn Scope, own: &dyn Fn(&Map) -> Option<Result<Value>>) -> Result<Value> {
        let answer = |question: &Map| own(question).unwrap_or_else(|| questions::answer(question, scope, &self.loader));
        self.helper()?.call(request, &answer)
    }

    fn helper(&self) -> Result<Arc<Helper>> {
        let listed = |folders: Vec<PathBuf>| folders.iter().map(PathBuf::as_path).collect::<Value>();
        let folders = [Kind::Filter, Kind::Test, Kind::Lookup, Kind::Action]
            .map(|kind| (kind.name(), listed(self.finder.folders(kind))));
        let settings = map! {
            "folders" => Map::from_iter(folders),
            "collection_roots" => listed(self.finder.collection_roots()),
            "verbosity" => notice::verbosity(),
        };
        let mut helpers = HELPERS.lock();
        if let Some((_, helper)) = helpers.iter().find(|(known, _)| *known == settings) {
            return helper.clone();
        }
        let helper = self.start(settings.clone());
        helpers.push((settings, helper.clone()));
        helper
    }

    fn start(&self, mut settings: Map) -> Result<Arc<Helper>> {
        let (mut python, flavour) = match Installation::find(&self.config) {
            Ok(installation) => (Command::new(&installation.python), "ferrible_hosted"),
            Err(_) => {
                (Command::new(self.config.get(&settings::PYTHON).unwrap_or_else(|| "python3".into())), "ferrible_plain")
            }
        };
        python.envs(self.config.file().map(|file| ("ANSIBLE_CONFIG", file)));
        settings.insert("flavour", flavour);
        Helper::start(python, settings).map(Arc::new)
    }

    fn surveys(&self, kind: PluginKind) -> Vec<Arc<Survey>> {
        let (folders, mut known) = (self.finder.folders(kind_of(kind)), self.surveys.lock());
        let of =
            |folder: PathBuf| known.entry(folder).or_insert_with_key(|folder| Arc::new(survey(kind, folder))).clone();
        folders.into_iter().map(of).collect()
    }

    /// False when the files alone show that there is no such plugin.
    fn may_have(&self, kind: PluginKind, name: &str) -> Result<bool> {
        if kind == PluginKind::Lookup {
            let found =
                self.finder.plugin(Kind::Lookup, name, &[])?.is_some_and(|plugin| matches!(plugin.code, Code::File(_)));
            return if found { Installation::find(&self.config).map(|_| true) } else { Ok(false) };
        }
        let in_collection =
            |name: &str| split_name(name).is_some_and(|(collection, _)| self.finder.collection(collection).is_some());
        // ansible-core carries a few private collections inside its own package.
        if name.starts_with("ansible._")
            || in_collection(name)
            || in_collection(&self.finder.redirected(kind_of(kind), name)?)
        {
            return Installation::find(&self.config).map(|_| true);
        }
        Ok(self.surveys(kind).iter().any(|survey| survey.has_plugins))
    }
}

fn survey(kind: PluginKind, folder: &Path) -> Survey {
    let class = if kind == PluginKind::Filter { "FilterModule" } else { "TestModule" };
    let mut survey = Survey::default();
    for path in paths::list(folder).unwrap_or_default() {
        if path.extension().is_none_or(|extension| extension != "py") || path.ends_with("__init__.py") {
            continue;
        }
        let code = String::from_utf8_lossy(&std::fs::read(&path).unwrap_or_default()).into_owned();
        if !code.contains(class) {
            notice::warn(format_args!("Skipping the {kind} plugin {}: it has no {class} class.", path.display()));
            continue;
        }
        survey.has_plugins = true;
        let before_colons = code.split(':').filter_map(|before| before.trim_end().strip_suffix(['"', '\'']));
        survey
            .dictionary_keys
            .extend(before_colons.filter_map(|before| before.rsplit(['"', '\'']).next()).map(String::from));
    }
    survey
}

impl Plugins for PythonPlugins {
    fn has(&self, kind: PluginKind, name: &str) -> Result<bool> {
        let key = (kind, name.to_owned());
        if self.found.lock().contains(&key) {
            return Ok(true);
        }
        let ask = || {
            let request = map! { "do" => "has", "kind" => kind.to_string(), "name" => name };
            let blame =
                |error: ferrible_value::Error| error.context(format_args!("The {kind} plugin '{name}' failed to load"));
            self.request(request, &Map::new(), &|_| None).map_err(blame)
        };
        let is_found = self.may_have(kind, name)? && (kind == PluginKind::Lookup || ask()?.is_truthy());
        self.found.lock().extend(is_found.then_some(key));
        Ok(is_found)
    }

    fn replaces(&self, kind: PluginKind, name: &str) -> bool {
        let name = name.trim_start_matches("ansible.legacy.");
        let is_named = || {
            kind == PluginKind::Lookup || self.surveys(kind).iter().any(|survey| survey.dictionary_keys.contains(name))
        };
        let is_own = || {
            self.finder
                .plugin(Kind::Lookup, name, &[])
                .is_ok_and(|found| found.is_some_and(|plugin| !plugin.name.contains('.')))
        };
        !name.contains('.')
            && is_named()
            && (kind != PluginKind::Lookup || is_own())
            && self.has(kind, name).unwrap_or(true)
    }

    fn accepts_undefined(&self) -> bool {
        true
    }

    fn call(
        &self,
        kind: PluginKind,
        name: &str,
        templar: &Templar,
        arguments: &[Value],
        keywords: &Map,
    ) -> Result<Value> {
        let request = map! {
            "do" => "call",
            "kind" => kind.to_string(),
            "name" => name,
            "arguments" => wire::encode(&arguments.iter().collect())?,
            "keywords" => wire::encode(&keywords.clone().into())?,
            "base" => Text::from(templar.playbook_dir().as_path()),
        };
        wire::decode(&self.request(request, templar.scope(), &|_| None)?)
    }
}
