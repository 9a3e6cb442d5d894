//! The counterpart of `AnsibleModule`.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use ferrible_argspec::{Removal, Secrets, Validated};

use crate::{Context, Error, Map, Outcome, Param, Report, Result, Value, derived, syslog};

const SETTING_PREFIX: &str = "_ansible_";

/// One call of a module: its parameters and settings, and the ways to end it.
#[derive(Debug, Default)]
pub struct Module {
    name: String,
    /// The `_ansible_*` arguments, without their prefix.
    settings: Map,
    params: Map,
    supplied: Vec<String>,
    notes: Mutex<Notes>,
    tmpdir: OnceLock<PathBuf>,
}

/// What is gathered on the way and applied to the result.
#[derive(Debug, Default)]
pub(crate) struct Notes {
    secrets: Secrets,
    warnings: Vec<Value>,
    deprecations: Vec<Value>,
    /// Under test, the lines that would have gone to the system log.
    pub captured_log: Option<Vec<String>>,
}

impl Module {
    /// Takes the settings out of `args`.
    pub(crate) fn new(name: &str, args: &mut Map) -> Self {
        let mut module = Self::default();
        args.retain(|key, value| match key.strip_prefix(SETTING_PREFIX) {
            Some(setting) => {
                module.settings.insert(setting.to_owned(), value.take());
                false
            }
            None => true,
        });
        module.name = module.setting("module_name").as_str().unwrap_or(name).to_owned();
        module
    }

    pub(crate) fn accept(&mut self, validated: Validated) {
        (self.params, self.supplied) = (validated.params, validated.supplied);
        let mut notes = self.notes();
        notes.secrets = validated.secrets;
        notes.warnings = validated.warnings.into_iter().map(Value::from).collect();
        notes.deprecations = validated.deprecations;
    }

    pub(crate) fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The name that the task called the module by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Every option after validation, null when it has no value.
    pub fn params(&self) -> &Map {
        &self.params
    }

    /// One option, as a Rust type.
    pub fn param<T: Param>(&self, name: &str) -> Result<T> {
        derived::field(&self.params, name)
    }

    /// Whether the task gave this option, as opposed to leaving it to its default.
    pub fn supplied(&self, name: &str) -> bool {
        self.supplied.iter().any(|supplied| supplied == name)
    }

    /// What the controller passed as `_ansible_NAME`, or null.
    pub fn setting(&self, name: &str) -> &Value {
        self.settings.get(name).unwrap_or(&Value::Null)
    }

    /// Whether to report what would change, and change nothing.
    pub fn check_mode(&self) -> bool {
        *self.setting("check_mode") == true
    }

    /// Whether a diff is wanted.
    pub fn diff_mode(&self) -> bool {
        *self.setting("diff") == true
    }

    /// Whether the task has `no_log`.
    pub fn no_log(&self) -> bool {
        *self.setting("no_log") == true
    }

    /// The number of `-v` flags.
    pub fn verbosity(&self) -> u64 {
        self.setting("verbosity").as_u64().unwrap_or(0)
    }

    /// A success, to add fields to and return.
    pub fn exit_json(&self) -> Outcome {
        Ok(Report::new())
    }

    /// A failure, to add fields to and return.
    pub fn fail_json(&self, message: impl Into<String>) -> Outcome {
        Err(Error::new(message))
    }

    /// Shows a warning, however the module ends.
    pub fn warn(&self, message: impl Into<String>) {
        push_new(&mut self.notes().warnings, message.into().into());
    }

    /// Shows that something will be removed in `version`.
    pub fn deprecate(&self, message: &str, version: &str) {
        self.deprecate_until(message, &Removal::in_version(version));
    }

    /// [`Module::deprecate`], with a date or a collection's name.
    pub fn deprecate_until(&self, message: &str, removal: &Removal) {
        push_new(&mut self.notes().deprecations, removal.announce(message));
    }

    /// Masks a secret that didn't come from a `no_log` option, such as a token that the module fetched.
    pub fn hide(&self, secret: &str) {
        self.notes().secrets.add(&secret.into());
    }

    /// `text` with the secrets masked, for what leaves the module other than in its result.
    pub fn masked(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.notes().secrets.mask_text(&mut text);
        text
    }

    /// Writes to the host's system log, unless the task has `no_log`.
    pub fn log(&self, message: &str) {
        if self.no_log() {
            return;
        }
        let message = self.masked(message);
        match &mut self.notes().captured_log {
            Some(lines) => lines.push(message),
            None => syslog::send(self.setting("syslog_facility").as_str(), &self.name, &message),
        }
    }

    /// A private folder, made on first use and removed when the module ends.
    pub fn tmpdir(&self) -> Result<&Path> {
        if let Some(folder) = self.tmpdir.get() {
            return Ok(folder);
        }
        let make = |parent: &Path| nix::unistd::mkdtemp(&parent.join("ansible-moduletmp-XXXXXX"));
        let parent = self.link().temp_dir().ok().or_else(|| self.setting("tmpdir").as_str().map(PathBuf::from));
        let made = match parent.as_deref().map(make) {
            Some(Ok(folder)) => folder,
            _ => make(&std::env::temp_dir()).context("cannot make a temporary folder")?,
        };
        let folder = self.tmpdir.get_or_init(|| made.clone());
        if *folder != made {
            let _ = std::fs::remove_dir(made);
        }
        Ok(folder)
    }

    /// The result as the controller gets it.
    pub(crate) fn conclude(&self, outcome: Outcome) -> Map {
        let mut result = outcome.map_or_else(Error::into_map, Report::into_map);
        crate::files::add_path_info(&mut result);
        if *self.setting("inject_invocation") == true {
            result.insert("invocation".to_owned(), Value::from_iter([("module_args", self.params.clone())]));
        }
        let notes = self.notes();
        for (key, noted) in [("warnings", &notes.warnings), ("deprecations", &notes.deprecations)] {
            let mut all = noted.clone();
            match result.shift_remove(key) {
                Some(Value::Array(returned)) => all.extend(returned),
                returned => all.extend(returned),
            }
            if !all.is_empty() {
                result.insert(key.to_owned(), all.into());
            }
        }
        result.values_mut().for_each(|value| notes.secrets.mask(value));
        result
    }
}

fn push_new(list: &mut Vec<Value>, item: Value) {
    if !list.contains(&item) {
        list.push(item);
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        if let Some(folder) = self.tmpdir.get().filter(|_| *self.setting("keep_remote_files") != true) {
            let _ = std::fs::remove_dir_all(folder);
        }
    }
}
