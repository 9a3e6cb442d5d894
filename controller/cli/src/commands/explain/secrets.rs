//! Keeps what vault protects off the screen, also where it reaches a value through other variables.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ferrible_value::{Error, Map, Result, Text, Value, vault};
use ferrible_vars::{Definition, Scope};

pub const MASK: &str = "<vaulted>";

fn is_in_encrypted_file(definition: &Definition) -> bool {
    // A source keeps its text unless it was decrypted, or printed by a script.
    let source = definition.origin.or(definition.value.origin()).map(|origin| origin.source);
    let file = source.filter(|source| source.text().is_none()).and_then(|source| source.path());
    file.is_some_and(|file| std::fs::read(file).map_or(true, |bytes| vault::is_encrypted(&bytes)))
}

fn without_vaults(value: &Value) -> Value {
    match value {
        Value::Vault(_) => MASK.into(),
        Value::List(items) => items.iter().map(without_vaults).collect(),
        Value::Map(entries) => entries.iter().map(|(key, value)| (key, without_vaults(value))).collect::<Map>().into(),
        other => other.clone(),
    }
}

pub fn masked(definition: &Definition) -> Value {
    if is_in_encrypted_file(definition) { MASK.into() } else { without_vaults(&definition.value) }
}

/// A scope that notes whether a rendering may have read a secret.
pub struct Watched<'a> {
    scope: &'a Scope,
    runs_lookups: bool,
    has_passwords: bool,
    saw_secret: AtomicBool,
}

impl<'a> Watched<'a> {
    pub fn new(scope: &'a Scope, runs_lookups: bool, has_passwords: bool) -> Watched<'a> {
        Watched { scope, runs_lookups, has_passwords, saw_secret: AtomicBool::new(false) }
    }

    pub fn saw_secret(&self) -> bool {
        self.saw_secret.load(Relaxed)
    }

    /// Other hosts' variables and the files that lookups read are out of sight, and may be encrypted.
    fn lose_sight(&self) {
        self.saw_secret.fetch_or(self.has_passwords, Relaxed);
    }
}

impl ferrible_template::Scope for Watched<'_> {
    fn get(&self, name: &str) -> Option<Value> {
        if name == "hostvars" {
            self.lose_sight();
        }
        // A mapping may be merged from those that it overrides.
        let definitions = self.scope.definitions(name).unwrap_or_default();
        let counted = definitions.iter().take_while(|definition| definition.value.as_map().is_some()).count().max(1);
        let is_secret = definitions.iter().take(counted).any(|definition| masked(definition) != definition.value);
        self.saw_secret.fetch_or(is_secret, Relaxed);
        self.scope.get(name)
    }

    fn names(&self) -> Vec<Text> {
        self.scope.names()
    }

    fn before_side_effect(&self) -> Result<()> {
        if !self.runs_lookups {
            return Err(Error::new("it needs a lookup, which --run-lookups allows"));
        }
        self.lose_sight();
        Ok(())
    }
}
