//! From a project's files to the model.

mod action;
mod defaults;
mod include;
mod keywords;
mod place;
mod play;
mod playbook;
mod role;
mod role_files;
mod scope;
mod steps;
mod tags;
mod task;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ferrible_config::Config;
use ferrible_template::Environment;
use ferrible_value::{Error, Loader, Map, Origin, Result, Text, Value};
use foldhash::HashMap;
use parking_lot::{Mutex, RwLock};

pub use include::Included;
pub(crate) use keywords::is_keyword;
pub use place::Place;

use crate::find::Finder;
use crate::model::{Handler, Play, Role};

/// How deep imports and role dependencies may nest. Past it, they are surely going round in a circle.
const MAX_IMPORT_DEPTH: usize = 100;

#[derive(Clone, Default)]
pub struct ProjectOptions {
    /// None means `all`.
    pub tags: Vec<String>,
    pub skip_tags: Vec<String>,
    pub extra_vars: Map,
    /// The magic variables that are the same for the whole run.
    pub globals: Map,
    /// The full names of the modules that ferrible has.
    pub native_modules: Vec<String>,
    /// From `--module-path`.
    pub module_paths: Vec<PathBuf>,
    /// Go on after a mistake in a play, role or task, and keep it for [`Project::take_problems`]. Tags then rule
    /// nothing out.
    pub survey: bool,
}

/// Loads playbooks, and what they include as they run. One for each run.
pub struct Project {
    config: Arc<Config>,
    loader: Arc<Loader>,
    templates: Arc<Environment>,
    finder: Arc<Finder>,
    options: ProjectOptions,
    action_groups: RwLock<HashMap<Text, Arc<[String]>>>,
    role_variables: RwLock<HashMap<role_files::VariablesKey, Vec<Map>>>,
    readings: RwLock<HashMap<TaskKey, Arc<task::Reading>>>,
    problems: Mutex<Vec<Error>>,
}

/// Where a task was written, and whether it is read as a handler.
type TaskKey = (Option<Origin>, bool);

impl Project {
    pub fn new(
        config: Arc<Config>,
        loader: Arc<Loader>,
        templates: Arc<Environment>,
        mut options: ProjectOptions,
    ) -> Project {
        let finder = Arc::new(Finder::new(config.clone(), std::mem::take(&mut options.native_modules)));
        options.module_paths.iter().for_each(|folder| finder.add_module_folder(folder));
        Project {
            config,
            loader,
            templates,
            finder,
            options,
            action_groups: RwLock::default(),
            role_variables: RwLock::default(),
            readings: RwLock::default(),
            problems: Mutex::default(),
        }
    }

    pub fn finder(&self) -> &Arc<Finder> {
        &self.finder
    }

    /// The mistakes that a survey has passed over so far.
    pub fn take_problems(&self) -> Vec<Error> {
        std::mem::take(&mut self.problems.lock())
    }

    fn tolerate<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if self.options.survey => {
                self.problems.lock().push(error);
                Ok(None)
            }
            other => other.map(Some),
        }
    }
}

/// Loads a play's tasks, or one include's, and collects the roles and handlers that they bring in.
struct Builder<'a> {
    project: &'a Project,
    folder: Arc<Path>,
    vars: Map,
    vars_files: &'a [Value],
    /// The roles that the play had before this load.
    earlier_roles: &'a [Arc<Role>],
    roles: Vec<Arc<Role>>,
    handlers: Vec<Handler>,
    depth: usize,
    /// Even a survey stops at a circle, which it would otherwise walk along every branch.
    is_circling: bool,
}

impl<'a> Builder<'a> {
    fn new(project: &'a Project, folder: Arc<Path>, vars: Map, vars_files: &'a [Value]) -> Builder<'a> {
        let (roles, handlers) = Default::default();
        Builder { project, folder, vars, vars_files, earlier_roles: &[], roles, handlers, depth: 0, is_circling: false }
    }

    fn resume(project: &'a Project, play: &'a Play) -> Builder<'a> {
        Builder {
            earlier_roles: &play.roles,
            ..Builder::new(project, play.folder.clone(), play.vars.clone(), &play.vars_files)
        }
    }

    fn tolerate<T>(&self, result: Result<T>) -> Result<Option<T>> {
        if self.is_circling { result.map(Some) } else { self.project.tolerate(result) }
    }

    /// Loads something that could lead back to itself.
    fn nested<T>(
        &mut self,
        what: &str,
        origin: Option<Origin>,
        load: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.depth >= MAX_IMPORT_DEPTH {
            self.is_circling = true;
            return Err(circle(what, MAX_IMPORT_DEPTH).at(origin));
        }
        self.depth += 1;
        let loaded = load(self);
        self.depth -= 1;
        loaded
    }
}

fn circle(what: &str, limit: usize) -> Error {
    Error::new(format!("A recursion loop was detected with the {what} specified: they nest more than {limit} deep."))
}

fn next_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Relaxed)
}

/// Python's `type()` as it prints, which messages that people search for hold.
fn class_of(value: &Value) -> String {
    format!("<class '{}'>", value.type_name())
}
