//! The `module_defaults` keyword.

use std::sync::Arc;

use ferrible_value::{Error, Map, Result, Text, Value};

use super::Project;
use crate::find::{BUILTIN, Kind, short_name, split_name};
use crate::model::{Keyword, Task};

const GROUP: &str = "group/";

impl Project {
    /// The defaults that apply to an action, by its resolved name: weakest first, and not yet rendered.
    pub fn module_defaults(&self, task: &Task, resolved_name: &str) -> Result<Vec<Value>> {
        // An inner entry replaces the outer one for the same action; they are not merged.
        let mut entries = Map::new();
        task.frame
            .gathered(Keyword::ModuleDefaults)
            .into_iter()
            .filter_map(Value::as_map)
            .for_each(|level| entries.update(level));
        let mut defaults = Vec::new();
        for (key, value) in &entries {
            if let Some(group) = key.as_str().and_then(|key| key.strip_prefix(GROUP))
                && self.action_group(group)?.iter().any(|action| action == resolved_name)
            {
                defaults.push(value.clone());
            }
        }
        defaults.extend(entries.get(resolved_name).cloned());
        Ok(defaults)
    }

    /// Gives the keyword's value as a list of mappings, with resolved names for keys.
    pub(super) fn read_module_defaults(&self, value: &Value) -> Result<Value> {
        let mut resolved = Map::new();
        for level in value.as_items() {
            let Value::Map(level) = level else {
                let message = "The field 'module_defaults' is supposed to be a dictionary or list of dictionaries, the \
                               keys of which must be static action, module, or group names.";
                return Err(Error::parse(message).at(level.origin()).with_help("Only the values may be templates."));
            };
            for (key, defaults) in level {
                for name in self.names_for(&key.to_text()).map_err(|error| error.at(key.origin()))? {
                    resolved.insert(name, defaults);
                }
            }
        }
        Ok([resolved].into_iter().collect())
    }

    fn names_for(&self, key: &str) -> Result<Vec<Text>> {
        if let Some(group) = key.strip_prefix(GROUP) {
            let group = if split_name(group).is_some() { group.to_owned() } else { format!("{BUILTIN}.{group}") };
            self.action_group(&group)?;
            return Ok(vec![format!("{GROUP}{group}").into()]);
        }
        let Some(action) = self.finder.action(key, &[])? else {
            let name = if split_name(key).is_some() { key.to_owned() } else { format!("ansible.legacy.{key}") };
            let error = Error::parse(format!("Could not resolve action {name} in module_defaults"));
            return Err(error.suggest(key, self.finder.similar_names(Kind::Module, key)));
        };
        // A short name covers the built-in module too, where one of the project's own hides it.
        let hidden =
            (!action.name.contains('.')).then(|| self.finder.action_quietly(&format!("{BUILTIN}.{}", short_name(key))));
        Ok([action.name.clone()].into_iter().chain(hidden.flatten().map(|hidden| hidden.name)).collect())
    }

    fn action_group(&self, group: &str) -> Result<Arc<[String]>> {
        if let Some(actions) = self.action_groups.read().get(group) {
            return Ok(actions.clone());
        }
        let unknown = || {
            Error::parse(format!("Error loading module_defaults: could not resolve the module_defaults group {group}"))
        };
        let actions: Arc<[String]> = self.finder.action_group(group)?.ok_or_else(unknown)?.into();
        self.action_groups.write().insert(group.into(), actions.clone());
        Ok(actions)
    }
}
