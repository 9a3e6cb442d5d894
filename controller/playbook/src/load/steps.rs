//! Lists of tasks and blocks, with their imports spliced in.

use std::path::Path;
use std::sync::Arc;

use ferrible_value::{Error, Map, Result, Value, notice};

use super::keywords::Part;
use super::place::Place;
use super::task::topics;
use super::{Builder, class_of, next_id};
use crate::args::RAW_PARAMS;
use crate::model::{Block, Handler, Step, Task};

impl Builder<'_> {
    /// `section` names the list in errors.
    pub(super) fn steps(&mut self, list: &Value, section: &str, place: Place) -> Result<Vec<Step>> {
        let malformed = |problem: String| {
            Error::parse(format!("A malformed block was encountered while loading {section}: {problem}"))
        };
        if !matches!(list, Value::List(_) | Value::None) {
            return Err(
                malformed(format!("{list} should be a list or None but is {}", class_of(list))).at(list.origin())
            );
        }
        let place = Arc::new(place);
        let mut steps = Vec::new();
        for entry in list.as_items() {
            let step = match entry {
                Value::None => continue,
                Value::Map(written) if ["block", "rescue", "always"].iter().any(|key| written.contains_key(*key)) => {
                    self.block(written, &place, section == "block")
                }
                Value::Map(written) => self.task(written, &place),
                other => Err(malformed(format!("{other:?} should be a task, but is {}", class_of(other)))),
            };
            steps.extend(self.tolerate(step.map_err(|error| located(error, entry.origin().or(list.origin()))))?);
        }
        Ok(steps)
    }

    fn block(&mut self, written: &Map, place: &Place, is_nested: bool) -> Result<Step> {
        if place.in_handlers && is_nested {
            return Err(Error::parse("Using a block as a handler is not supported."));
        }
        let inside = place.inside(self.project.read_common(Part::Block, written)?);
        let has = |key: &str| written.get(key).is_some_and(Value::is_truthy);
        if let Some(key) = ["rescue", "always"].into_iter().find(|key| has(key) && !has("block")) {
            return Err(Error::parse(format!("'{key}' keyword cannot be used without 'block'")));
        }
        let mut section = |key: &str| match written.get(key) {
            None => Ok(Vec::new()),
            Some(Value::None) => {
                Err(Error::parse(format!("A malformed block was encountered while loading {key}: it is empty")))
            }
            Some(list) => self.steps(list, key, inside.clone()),
        };
        Ok(Step::Block(Arc::new(Block {
            body: section("block")?,
            rescue: section("rescue")?,
            always: section("always")?,
        })))
    }

    pub(super) fn task(&mut self, written: &Map, place: &Arc<Place>) -> Result<Step> {
        let task = self.project.read_task(written, place)?;
        let body = match task.builtin() {
            Some("import_tasks") => self.nested("imports", task.origin, |builder| builder.import_tasks(&task))?,
            Some("import_role") => self.import_role(&task)?,
            _ => return Ok(Step::Task(Arc::new(task))),
        };
        Ok(Step::Block(Arc::new(Block { body, ..Block::default() })))
    }

    fn import_tasks(&mut self, import: &Task) -> Result<Vec<Step>> {
        let place = Place::of_import(import);
        let written = import.args.get(RAW_PARAMS).cloned().unwrap_or_default();
        let name = self.render(&written, &place).map_err(|error| {
            error
                .context(format!("Error when evaluating variable in import path {written:?}."))
                .with_kind(ferrible_value::ErrorKind::Parse)
                .at(import.origin)
                .with_help(
                    "An import is read before any host is known, so it sees no facts or inventory variables. Use \
                 include_tasks, or define the variable in vars, vars_files or --extra-vars.",
                )
        })?;
        let path = place.find_tasks_file(&self.folder, &name.to_text(), true);
        let steps = self.tasks_file(&path, place)?;
        if self.project.loader.load(&path)?.is_truthy() {
            notice::verbose(2, format_args!("statically imported: {}", path.display()));
        } else {
            notice::warn(format!("file {} is empty and had no tasks to include", path.display()));
        }
        Ok(steps)
    }

    pub(super) fn tasks_file(&mut self, path: &Path, mut place: Place) -> Result<Vec<Step>> {
        let list = self.project.loader.load(path)?;
        if !list.is_truthy() {
            return Ok(Vec::new());
        }
        if list.as_list().is_none() {
            return Err(Error::parse("included task files must contain a list of tasks").at(list.origin()));
        }
        place.enter_file(path);
        self.steps(&list, "tasks", place)
    }

    pub(super) fn handlers(&mut self, list: &Value, place: Place) -> Result<Vec<Handler>> {
        let steps = self.steps(list, "handlers", Place { in_handlers: true, ..place })?;
        let section = next_id();
        let mut handlers = Vec::new();
        for task in Step::main_tasks(&steps) {
            let listen = self.tolerate(topics(task).map_err(|error| error.at(task.origin)))?.unwrap_or_default();
            handlers.push(Handler { task: task.clone(), listen, section });
        }
        Ok(handlers)
    }
}

/// Names the place, unless the error or one of its causes has a better one.
pub(super) fn located(error: Error, origin: Option<ferrible_value::Origin>) -> Error {
    if error.chain().any(|link| link.origin().is_some()) { error } else { error.at(origin) }
}

impl Place {
    /// An import passes on all its keywords.
    pub(super) fn of_import(import: &Task) -> Place {
        let listed = import.frame.nearest(crate::model::Keyword::Collections).next().map(Value::as_items);
        let collections = listed.unwrap_or_default().iter().map(Value::to_text).collect();
        Place { frame: import.frame.clone(), collections, ..Place::clone(&import.place) }
    }
}
