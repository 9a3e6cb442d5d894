use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferrible_pycompat::text;
use ferrible_value::vault::{Keyring, Sources};
use ferrible_value::yaml::Duplicates;
use ferrible_value::{Error, Loader, Result, Value, paths};

use crate::typed::unquote;
use crate::{Info, Ini, Kind, Setting, Typed, file, settings};

/// Gives a variable's rendered value.
pub type Variables<'a> = &'a dyn Fn(&str) -> Result<Option<Value>>;

/// The settings of a run. The environment wins over ansible.cfg, which wins over the default.
#[derive(Clone, Default)]
pub struct Config {
    file: Option<PathBuf>,
    ini: Ini,
    environment: HashMap<String, String>,
    /// The settings that the environment or the file gives, by name.
    explicit: HashMap<&'static str, (Value, Provenance), foldhash::fast::RandomState>,
    warning: Option<String>,
}

/// Where a setting's value came from. It prints as `ansible-config` shows it.
#[derive(Clone, PartialEq, Debug)]
pub enum Provenance {
    Default,
    Environment(String),
    File(PathBuf),
}

impl fmt::Display for Provenance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Provenance::Default => f.write_str("default"),
            Provenance::Environment(name) => write!(f, "env: {name}"),
            Provenance::File(path) => path.display().fmt(f),
        }
    }
}

fn process_environment() -> impl Iterator<Item = (String, String)> {
    std::env::vars_os().map(|(name, value)| (text::from_os(&name).into(), text::from_os(&value).into()))
}

impl Config {
    /// Reads the environment, and the first ansible.cfg in Ansible's search order. Every value is checked here,
    /// so that `get` can't fail.
    pub fn load() -> Result<Config> {
        let environment: HashMap<_, _> = process_environment().collect();
        let chosen = environment.get("ANSIBLE_CONFIG").map(String::as_str);
        let (file, warning) = file::find(chosen, &paths::absolute(Path::new(".")));
        Ok(Config { warning, ..Config::from_parts(file.as_deref(), environment)? })
    }

    /// Reads the environment, and this file.
    pub fn load_file(file: &Path) -> Result<Config> {
        Config::from_parts(Some(file), process_environment())
    }

    pub fn from_parts(file: Option<&Path>, environment: impl IntoIterator<Item = (String, String)>) -> Result<Config> {
        let mut config = Config {
            file: file.map(paths::absolute),
            ini: file.map(file::read).transpose()?.unwrap_or_default(),
            environment: environment.into_iter().collect(),
            ..Config::default()
        };
        for info in settings::all() {
            if let Some(found) = config.find(info)? {
                config.explicit.insert(info.name, found);
            }
        }
        Ok(config)
    }

    fn find(&self, info: &Info) -> Result<Option<(Value, Provenance)>> {
        let keys = info.ini.iter().filter_map(|name| name.rsplit_once('.'));
        let Some((written, provenance)) = self.written(info.env, keys) else { return Ok(None) };
        // An empty value of a type that can't be empty is taken as not set.
        if written.is_empty() && matches!(info.kind, Kind::Integer | Kind::Float) {
            return Ok(None);
        }
        let in_file = matches!(provenance, Provenance::File(_));
        let written = if in_file && info.kind != Kind::List { unquote(written) } else { written };
        let base = self.file().and_then(Path::parent).filter(|_| in_file);
        Ok(Some((fit(info, &written.into(), base, &provenance)?, provenance)))
    }

    /// The text of a setting whose names are known only at run time, from environment variables or `(section, key)`s.
    pub fn written<'a>(
        &self,
        env: &[&str],
        keys: impl DoubleEndedIterator<Item = (&'a str, &'a str)>,
    ) -> Option<(&str, Provenance)> {
        let from_environment =
            |name: &&str| Some((self.environment.get(*name)?.as_str(), Provenance::Environment((*name).into())));
        let from_file = |(section, key)| Some((self.ini(section, key)?, Provenance::File(self.file.clone()?)));
        env.iter().rev().find_map(from_environment).or_else(|| keys.rev().find_map(from_file))
    }

    /// The ansible.cfg in use.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub fn file_contents(&self) -> &Ini {
        &self.ini
    }

    pub fn ini(&self, section: &str, key: &str) -> Option<&str> {
        self.ini.get(section, key)
    }

    /// What to tell the operator about how the settings were found. It waits here, since settings say how to print.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    pub fn get<T: Typed>(&self, setting: &Setting<T>) -> T {
        self.explicit(setting).unwrap_or_else(|| T::from_value(&self.default_of(&setting.info)))
    }

    /// The value, if the environment or the file gives one.
    pub fn explicit<T: Typed>(&self, setting: &Setting<T>) -> Option<T> {
        self.explicit.get(setting.info.name).map(|(value, _)| T::from_value(value))
    }

    /// The value, if one of the setting's variables gives one.
    pub fn from_variables<T: Typed>(&self, setting: &Setting<T>, variables: Variables) -> Result<Option<T>> {
        for name in setting.info.vars.iter().rev() {
            if let Some(value) = variables(name)?.filter(|value| !matches!(value, Value::None | Value::Omit)) {
                return Ok(Some(T::from_value(&fit(&setting.info, &value, None, &format_args!("var: {name}"))?)));
            }
        }
        Ok(None)
    }

    /// Variables win over everything else.
    pub fn for_host<T: Typed>(&self, setting: &Setting<T>, variables: Variables) -> Result<T> {
        Ok(self.from_variables(setting, variables)?.unwrap_or_else(|| self.get(setting)))
    }

    pub fn describe(&self, info: &Info) -> (Value, Provenance) {
        self.explicit.get(info.name).cloned().unwrap_or_else(|| (self.default_of(info), Provenance::Default))
    }

    pub fn default_of(&self, info: &Info) -> Value {
        let written = match info.default.map(|default| (default, default.strip_prefix("$ANSIBLE_HOME"))) {
            None => return Value::None,
            Some((_, Some(rest))) => format!("{}{rest}", text::from_os(&self.get(&settings::ANSIBLE_HOME))).into(),
            Some((default, None)) => Value::from(default),
        };
        info.kind.fit(&written, None).unwrap_or_default()
    }

    pub fn loader(&self, keyring: Arc<Keyring>) -> Loader {
        let duplicates = match self.get(&settings::DUPLICATE_YAML_DICT_KEY).as_str() {
            "error" => Duplicates::Error,
            "ignore" => Duplicates::Ignore,
            _ => Duplicates::Warn,
        };
        Loader::new(keyring).with_settings(duplicates, self.get(&settings::YAML_FILENAME_EXTENSIONS))
    }

    /// The command line's sources of vault passwords, with those that settings add.
    pub fn vault_sources(&self, ids: Vec<String>, mut password_files: Vec<PathBuf>, ask: bool) -> Sources {
        password_files.extend(self.get(&settings::DEFAULT_VAULT_PASSWORD_FILE));
        Sources {
            ids: [self.get(&settings::DEFAULT_VAULT_IDENTITY_LIST), ids].concat(),
            password_files,
            ask: ask || self.get(&settings::DEFAULT_ASK_VAULT_PASS),
            confirm: false,
            default_id: Some(self.get(&settings::DEFAULT_VAULT_IDENTITY)),
            ids_must_match: self.get(&settings::DEFAULT_VAULT_ID_MATCH),
        }
    }

    /// Whether a dictionary variable is merged into the one that it overrides.
    pub fn merges_hashes(&self) -> bool {
        self.get(&settings::DEFAULT_HASH_BEHAVIOUR) == "merge"
    }
}

fn fit(info: &Info, value: &Value, base: Option<&Path>, from: &dyn fmt::Display) -> Result<Value> {
    let invalid = |problem: String| Error::options(format_args!("Config '{}' from '{from}' {problem}", info.option()));
    let fitted = info.kind.fit(value, base);
    let fitted = fitted
        .ok_or_else(|| invalid(format!("has an invalid value: {value:?} is not of type {}.", info.kind.name())))?;
    let is_allowed = |item: &&Value| info.choices.is_empty() || info.choices.contains(&item.to_text().as_str());
    match fitted.as_items().iter().find(|item| !is_allowed(item)) {
        Some(item) => {
            Err(invalid(format!("has an invalid value {item:?}. Valid values are: {}", info.choices.join(", "))))
        }
        None => Ok(fitted),
    }
}
