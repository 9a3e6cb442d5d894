//! A task's action and arguments, in each of the ways that they can be written.

use std::path::Path;
use std::sync::Arc;

use ferrible_value::{Error, Map, Result, Text, Value, map, nearest, notice};

use super::keywords::Part;
use super::{Project, class_of};
use crate::args::{RAW_PARAMS, is_free_form, split_action, split_args};
use crate::find::{BUILTIN, Code, Kind, Plugin, Resolved, short_name, split_name};
use crate::model::{Action, Keyword, Provider, Task};

/// These are part of the language, so no module can take their names.
const STATEMENTS: [&str; 5] = ["meta", "include_tasks", "include_role", "import_tasks", "import_role"];

pub(super) struct Call {
    pub name: Text,
    /// Whether the name was a key of the task, rather than the value of `action`.
    pub is_key: bool,
    pub args: Map,
    pub args_template: Option<Text>,
}

impl Call {
    /// Reads the action, and takes it and its arguments out of the task, which is left with its keywords.
    pub fn take(task: &mut Map) -> Result<Call> {
        let is_keyword =
            |key: &Value| Part::Handler.takes(key) || *key == "static" || key.to_text().starts_with("with_");
        let mut keys: Vec<Value> = task.keys().filter(|key| !is_keyword(key)).cloned().collect();
        let line = match (task.remove("action"), task.remove("local_action")) {
            (Some(_), Some(_)) => return Err(Error::parse("action and local_action are mutually exclusive")),
            (None, Some(line)) => {
                task.insert("delegate_to", Text::from("localhost").trusted());
                Some(line)
            }
            (line, None) => line,
        };
        let extra = task.remove("args");
        let (name, own, is_key) = match (line, keys.len()) {
            (None, 0) => return Err(Error::parse("no module/action detected in task.")),
            (None, 1) => {
                let key = keys.remove(0);
                let (name, value) = (key.to_text(), task.remove(&key).unwrap_or_default());
                let own = read_args(&name, &value, extra.is_some())?;
                (name, own, true)
            }
            (None, _) => return Err(conflict(&keys[0], &keys[1])),
            (Some(line), _) => {
                let (name, own) = read_line(&line)?;
                if let Some(key) = keys.first() {
                    return Err(conflict(&name.into(), key));
                }
                (name, own, false)
            }
        };
        if let Some(key) =
            own.keys().find(|key| key.to_text().starts_with("_ansible_")).filter(|_| !is_free_form(&name))
        {
            return Err(Error::new(format!(
                "Invalid parameter '{key}' for action '{name}': the prefix '_ansible_' is reserved for internal use only."
            )));
        }
        let mut call = Call { name, is_key, args: own, args_template: None };
        call.add_args_keyword(extra, task)?;
        Ok(call)
    }

    fn add_args_keyword(&mut self, extra: Option<Value>, task: &Map) -> Result<()> {
        match extra {
            None => {}
            Some(Value::None) => notice::deprecate("Ignoring empty task `args` keyword.", "2.23", task.origin()),
            Some(Value::Map(mut args)) => {
                args.update(&self.args);
                self.args = args;
            }
            Some(Value::Str(text)) if text.starts_with('{') && text.trim_end().ends_with('}') && text.is_template() => {
                self.args_template = Some(text);
            }
            Some(other) => {
                let error = Error::parse("The value of the task `args` keyword is invalid.").at(other.origin());
                return Err(error.with_help("It takes a mapping, or a template that gives one."));
            }
        }
        Ok(())
    }

    /// The short name, when this is an include, an import or `meta`.
    pub fn statement(&self) -> Option<&'static str> {
        statement(&self.name)
    }
}

fn statement(name: &str) -> Option<&'static str> {
    STATEMENTS.into_iter().find(|statement| *statement == short_name(name))
}

/// Two keys that are not keywords. Mostly one of them was meant to be.
fn conflict(first: &Value, second: &Value) -> Error {
    let error = Error::parse(format!("conflicting action statements: {first}, {second}"));
    let misspelt =
        [second, first].into_iter().find_map(|key| Some((key, nearest(&key.to_text(), Part::Handler.keywords())?)));
    match misspelt {
        Some((key, keyword)) => error.at(key.origin()).with_help(format!("Did you mean '{keyword}' for '{key}'?")),
        None => error,
    }
}

fn read_args(name: &str, value: &Value, has_args_keyword: bool) -> Result<Map> {
    match value {
        Value::Map(args) => Ok(args.clone()),
        Value::None => Ok(Map::new()),
        Value::Vault(_) => Ok(map! { RAW_PARAMS => value }),
        Value::Str(text) => {
            let args = split_args(text, is_free_form(name))?;
            let mut options: Vec<_> =
                args.keys().filter(|key| **key != RAW_PARAMS).map(|key| format!("{key:?}")).collect();
            if has_args_keyword && !options.is_empty() {
                options.sort();
                notice::deprecate(
                    format!("Merging legacy k=v args ({}) into task args.", options.join(", ")),
                    "2.23",
                    text.origin(),
                );
            }
            Ok(args)
        }
        other => Err(unexpected(other)),
    }
}

/// The value of `action` or `local_action`.
fn read_line(line: &Value) -> Result<(Text, Map)> {
    let (text, mut args) = match line {
        Value::Str(text) => (text.clone(), Map::new()),
        Value::Map(args) => {
            notice::deprecate("Using a mapping for `action` is deprecated.", "2.23", args.origin());
            let mut args = args.clone();
            let module = args.remove("module").ok_or_else(|| Error::parse("no module/action detected in task."))?;
            (module.to_text(), args)
        }
        other => return Err(unexpected(other)),
    };
    let (name, rest) = split_action(&text)?;
    args.update(&split_args(&rest, is_free_form(&name))?);
    if let Some(nested) = args.remove("args") {
        args.update(&read_args("", &nested, false)?);
    }
    Ok((name, args))
}

fn unexpected(value: &Value) -> Error {
    Error::parse(format!("unexpected parameter type in action: {}", class_of(value)))
}

impl Project {
    /// Resolves a name that was not known when the task was loaded.
    pub fn resolve(&self, task: &Task, name: &Text) -> Result<Action> {
        let listed = task.frame.nearest(Keyword::Collections).next().map(Value::as_items).unwrap_or_default();
        let collections: Vec<_> = listed.iter().map(Value::to_text).collect();
        self.find_action(name, &collections)?.ok_or_else(|| {
            let error = Error::new(format!("Cannot resolve '{name}' to an action or module."));
            self.advise(error.at(task.action.written.origin()), name)
        })
    }

    pub(super) fn action_of(&self, call: &Call, collections: &[Text]) -> Result<Action> {
        let name = &call.name;
        let found = if name.is_template() && !call.is_key { None } else { self.find_action(name, collections)? };
        match found {
            Some(action) => Ok(action),
            None if call.is_key => {
                let message = format!(
                    "couldn't resolve module/action '{name}'. This often indicates a misspelling, missing collection, or incorrect module path."
                );
                Err(self.advise(Error::parse(message), name))
            }
            None => Ok(Action { written: name.clone(), resolved: name.clone(), provider: Provider::Templated }),
        }
    }

    fn find_action(&self, name: &Text, collections: &[Text]) -> Result<Option<Action>> {
        let action = |resolved: Text, provider| Action { written: name.clone(), resolved, provider };
        if let Some(statement) = statement(name) {
            return Ok(Some(action(format!("{BUILTIN}.{statement}").into(), Provider::Builtin(statement.into()))));
        }
        Ok(self.finder.action(name, collections)?.map(|found| action(found.name.clone(), provider(&found))))
    }

    fn advise(&self, error: Error, name: &str) -> Error {
        let target = self.finder.redirected(Kind::Module, name).unwrap_or_default();
        let (prefix, short) = name
            .rsplit_once('.')
            .map_or((String::new(), name), |(collection, short)| (format!("{collection}."), short));
        let missing = split_name(&target)
            .map(|(collection, _)| collection)
            .filter(|collection| short_name(&target) == target && self.finder.collection(collection).is_none());
        match missing {
            Some(collection) => error.with_help(format!(
                "The collection {collection} is not installed. Run: ferrible galaxy collection install {collection}"
            )),
            None => match nearest(short, self.finder.similar_names(Kind::Module, name)) {
                Some(near) => error.with_help(format!("Did you mean '{prefix}{near}'?")),
                None => error,
            },
        }
    }
}

fn provider(found: &Resolved) -> Provider {
    let short = |plugin: &Plugin| Text::from(plugin.name.rsplit('.').next().unwrap_or_default());
    let file = |plugin: &Option<Plugin>| match &plugin.as_ref()?.code {
        Code::Native => None,
        Code::Rust(path) | Code::File(path) => Some(Arc::<Path>::from(path.as_path())),
    };
    let native = |plugin: &Option<Plugin>| plugin.as_ref().filter(|plugin| plugin.code == Code::Native).map(short);
    match (file(&found.action), file(&found.module)) {
        (None, None) => Provider::Builtin(native(&found.action).or(native(&found.module)).unwrap_or_default()),
        (action_plugin, module) => Provider::Files { action_plugin, module, builtin_action: native(&found.action) },
    }
}
