//! Python plugins, which run on the controller in a helper that starts when one is first used.

mod actions;
mod callbacks;
mod functions;
mod helper;
mod inventory;
mod questions;
mod survey;
mod wire;

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use ferrible_config::{Config, settings};
use ferrible_playbook::find::{Finder, Kind};
use ferrible_template::{PluginKind, Scope};
use ferrible_value::{Loader, Map, Result, Value, map, notice};
use parking_lot::Mutex;

pub use self::actions::{ActionRequest, Errand, ErrandKind};
pub use self::callbacks::{PythonCallbacks, Terminal};
use self::helper::Helper;
use self::survey::PluginFile;
use crate::Installation;

/// Cheap to make: all of them share the helper.
pub struct PythonPlugins {
    config: Arc<Config>,
    loader: Arc<Loader>,
    finder: Arc<Finder>,

    surveys: Mutex<HashMap<PathBuf, Vec<Arc<PluginFile>>>>,
    found: Mutex<HashMap<(PluginKind, String), Home>>,
}

/// Which helper runs a filter, test or lookup.
#[derive(Clone)]
enum Home {
    Plain(Arc<PluginFile>),
    Hosted,
}

/// The helpers of this process, by their settings. An included role may bring more plugin folders, which takes another.
static HELPERS: Mutex<Vec<(Map, Result<Arc<Helper>>)>> = Mutex::new(Vec::new());

const PLAIN: &str = "ferrible_plain";
const HOSTED: &str = "ferrible_hosted";

impl PythonPlugins {
    pub fn new(config: Arc<Config>, loader: Arc<Loader>, finder: Arc<Finder>) -> PythonPlugins {
        let (surveys, found) = Default::default();
        PythonPlugins { config, loader, finder, surveys, found }
    }

    /// Has a worker serve a request, whose `do` names a handler in the glue. `own` gets the first go at the worker's
    /// questions; those about variables are answered from `scope`.
    fn request(&self, request: Map, scope: &dyn Scope, own: &dyn Fn(&Map) -> Option<Result<Value>>) -> Result<Value> {
        let answer = |question: &Map| own(question).unwrap_or_else(|| questions::answer(question, scope, &self.loader));
        self.hosted()?.call(request, &answer)
    }

    fn load(&self, helper: &Helper, request: Map) -> Result<Value> {
        helper.load(request, &|question| questions::answer(question, &Map::new(), &self.loader))
    }

    /// The helper that has imported ansible-core, and finds plugins as it does.
    fn hosted(&self) -> Result<Arc<Helper>> {
        let listed = |folders: Vec<PathBuf>| folders.iter().map(PathBuf::as_path).collect::<Value>();
        let folders = [Kind::Filter, Kind::Test, Kind::Lookup, Kind::Action]
            .map(|kind| (kind.name(), listed(self.finder.folders(kind))));
        self.shared(map! {
            "flavour" => HOSTED,
            "folders" => Map::from_iter(folders),
            "collection_roots" => listed(self.finder.collection_roots()),
            "verbosity" => notice::verbosity(),
        })
    }

    /// The helper that has not, and is told each plugin's file.
    fn plain(&self) -> Result<Arc<Helper>> {
        self.shared(map! { "flavour" => PLAIN })
    }

    fn shared(&self, settings: Map) -> Result<Arc<Helper>> {
        let mut helpers = HELPERS.lock();
        if let Some((_, helper)) = helpers.iter().find(|(known, _)| *known == settings) {
            return helper.clone();
        }
        let helper = self.start(settings.clone());
        helpers.push((settings, helper.clone()));
        helper
    }

    fn start(&self, settings: Map) -> Result<Arc<Helper>> {
        let mut python = match Installation::find(&self.config) {
            Ok(installation) => Command::new(&installation.python),
            Err(error) if settings["flavour"] == HOSTED => return Err(error),
            Err(_) => Command::new(self.config.get(&settings::PYTHON).unwrap_or_else(|| "python3".into())),
        };
        python.envs(self.config.file().map(|file| ("ANSIBLE_CONFIG", file)));
        Helper::start(python, settings).map(Arc::new)
    }
}
