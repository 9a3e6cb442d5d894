//! `include_tasks`, `include_role`, and the arguments that they share with the imports.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferrible_value::{Error, ErrorKind, Map, Result, Value};

use super::action::Call;
use super::keywords::{Common, Part};
use super::place::Place;
use super::role_files::{Request, Sources};
use super::steps::located;
use super::{Builder, Project, circle, class_of};
use crate::args::RAW_PARAMS;
use crate::model::{Handler, Play, Role, Step, Task};

/// How deep includes may nest. A file may include itself until some condition holds.
const MAX_INCLUDE_DEPTH: usize = 500;

const TASKS_OPTIONS: &[&str] = &["file", RAW_PARAMS, "apply"];
const ROLE_OPTIONS: &[&str] = &[
    "name",
    "role",
    "tasks_from",
    "vars_from",
    "defaults_from",
    "handlers_from",
    "public",
    "allow_duplicates",
    "rolespec_validate",
    "apply",
    "rescuable",
];

/// What an include brings into a running play.
#[derive(Default)]
pub struct Included {
    pub steps: Vec<Step>,
    pub handlers: Vec<Handler>,
    pub roles: Vec<Arc<Role>>,
}

impl Project {
    /// The file that an `include_tasks` names. It need not exist.
    pub fn find_tasks_file(&self, play: &Play, include: &Task, name: &str) -> PathBuf {
        include.place.find_tasks_file(&play.folder, name, false)
    }

    /// `args` are the include's, rendered. Tags don't apply to what a handler includes.
    pub fn include_tasks(
        &self,
        play: &Play,
        include: &Task,
        path: &Path,
        args: &Map,
        loop_vars: Map,
        is_handler: bool,
    ) -> Result<Included> {
        self.include(play, include, is_handler, |builder| {
            builder.tasks_file(path, self.inside_include(include, args, loop_vars)?)
        })
    }

    pub fn include_role(
        &self,
        play: &Play,
        include: &Task,
        args: &Map,
        loop_vars: Map,
        is_handler: bool,
    ) -> Result<Included> {
        self.include(play, include, is_handler, |builder| {
            let mut request = role_request(include, args, false)?;
            request.common.vars.update(&loop_vars);
            builder.use_role(request, include, self.inside_include(include, args, loop_vars)?)
        })
    }

    fn include(
        &self,
        play: &Play,
        include: &Task,
        is_handler: bool,
        load: impl FnOnce(&mut Builder) -> Result<Vec<Step>>,
    ) -> Result<Included> {
        if include.include_depth >= MAX_INCLUDE_DEPTH {
            return Err(circle("includes", MAX_INCLUDE_DEPTH).at(include.origin));
        }
        let mut builder = Builder::resume(self, play);
        let steps = load(&mut builder).map_err(|error| located(error, include.origin))?;
        let steps = if is_handler { steps } else { builder.select(steps)? };
        Ok(Included { steps, handlers: builder.handlers, roles: builder.roles })
    }

    /// An include passes on its variables and its `apply`, but none of its keywords.
    fn inside_include(&self, include: &Task, args: &Map, loop_vars: Map) -> Result<Place> {
        let mut vars = own_vars(include);
        vars.update(&loop_vars);
        let mut place = include.place.inside(Common { vars: vars.clone(), ..Common::default() });
        place.add_params(vars);
        place.include_depth += 1;
        // As written where possible, since each included task renders the keywords for itself.
        match [&include.args, args].into_iter().find_map(|args| args.get("apply")?.as_map()) {
            Some(apply) => Ok(place.inside(self.read_common(Part::Block, apply)?)),
            None => Ok(place),
        }
    }
}

impl Builder<'_> {
    pub(super) fn import_role(&mut self, import: &Task) -> Result<Vec<Step>> {
        let place = Place::of_import(import);
        let args = self.render(&import.args.clone().into(), &place)?;
        let request = role_request(import, &args.as_map().cloned().unwrap_or_default(), true)?;
        self.use_role(request, import, place)
    }

    fn use_role(&mut self, request: Request, task: &Task, mut place: Place) -> Result<Vec<Step>> {
        if let Some(outer) = &task.role {
            let mut params = task.place.lineage.own_params.clone();
            for (key, own) in [
                ("ansible_parent_role_names", outer.full_name.clone()),
                ("ansible_parent_role_paths", (*outer.path).into()),
            ] {
                let further = place.frame.params.iter().rev().find_map(|params| params.get(key)).map(Value::as_items);
                params.insert(key, [own.into()].iter().chain(further.unwrap_or_default()).collect::<Value>());
            }
            place.add_params(params);
        }
        let is_rescuable = request.is_rescuable;
        let collections = Place::of_import(task).collections;
        let used = self.nested("roles", task.origin, |builder| {
            let definition =
                builder.read_role(request, &collections, None, &place).map_err(|error| match error.kind() {
                    ErrorKind::Parse => error,
                    _ if is_rescuable => error,
                    _ => error.context("Could not include role.").with_kind(ErrorKind::Parse),
                })?;
            builder.compile_role(&definition, &place)
        })?;
        self.roles.push(used.role);
        self.handlers.extend(used.handlers);
        Ok(used.steps)
    }
}

fn own_vars(task: &Task) -> Map {
    task.written.get("vars").and_then(Value::as_map).cloned().unwrap_or_default()
}

fn role_request(task: &Task, args: &Map, is_import: bool) -> Result<Request> {
    let flag = |key: &str| {
        let Some(value) = args.get(key).filter(|value| !value.is_none()) else { return Ok(None) };
        let invalid = || Error::parse(format!("The value {value:?} of '{key}' could not be converted to 'bool'."));
        value.to_bool().map(Some).ok_or_else(invalid)
    };
    let file = |key: &str| args.get(key).map(Value::to_text);
    let name = args.get("name").or(args.get("role"));
    Ok(Request {
        name: name.ok_or_else(|| missing_name(&task.action.written))?.to_text(),
        common: Common { vars: own_vars(task), ..Common::default() },
        params: Map::new(),
        sources: Sources {
            tasks: file("tasks_from"),
            handlers: file("handlers_from"),
            vars: file("vars_from"),
            defaults: file("defaults_from"),
        },
        by_task: true,
        is_static: is_import,
        public: flag("public")?,
        allow_duplicates: Some(flag("allow_duplicates")?.unwrap_or(true)),
        validate: flag("rolespec_validate")?.unwrap_or(true),
        is_rescuable: flag("rescuable")?.unwrap_or(true),
    })
}

fn missing_name(action: &str) -> Error {
    Error::parse(format!("'name' is a required field for {action}."))
}

/// Checks the arguments of an include or import, and leaves a task file's name under one key.
pub(super) fn check_args(statement: &str, call: &mut Call, has_loop: bool) -> Result<()> {
    let (verb, what) = statement.split_once('_').unwrap_or_default();
    let (action, args) = (&call.name, &mut call.args);
    if verb == "import" && has_loop {
        return Err(Error::parse(format!(
            "You cannot use loops on '{statement}' statements. You should use 'include_{what}' instead."
        )));
    }
    if what == "role" && !args.contains_key("name") && !args.contains_key("role") {
        return Err(missing_name(action));
    }
    let options = if what == "role" { ROLE_OPTIONS } else { TASKS_OPTIONS };
    let only_for_includes = |key: &Value| verb == "import" && (*key == "apply" || *key == "rescuable");
    let is_invalid = |(key, value): &(&Value, &Value)| {
        !options.iter().any(|option| **key == *option) || only_for_includes(key) && value.is_truthy()
    };
    let invalid: Vec<_> = args.iter().filter(is_invalid).map(|(key, _)| key.to_string()).collect();
    if let Some(first) = invalid.first() {
        let others = options.iter().filter(|option| **option != first);
        return Err(Error::parse(format!("Invalid options for {action}: {}", invalid.join(","))).suggest(first, others));
    }
    for (key, value) in &*args {
        let expected = match key.as_str() {
            Some("apply") if value.as_map().is_none() => "dict",
            Some(key) if key.ends_with("_from") && value.as_text().is_none() => "string",
            _ => continue,
        };
        return Err(Error::parse(format!("Expected a {expected} for {key} but got {} instead", class_of(value))));
    }
    if what == "tasks" && !args.flag(RAW_PARAMS) {
        let file = args.remove("file").filter(Value::is_truthy);
        args.insert(RAW_PARAMS, file.ok_or_else(|| Error::parse(format!("No file specified for {action}")))?);
    }
    Ok(())
}
