//! Following includes, as far as their names can be told without a host.

use std::path::PathBuf;
use std::sync::Arc;

use ferrible_playbook::model::Task;
use ferrible_playbook::{Included, RAW_PARAMS};
use ferrible_pycompat::fnmatch;
use ferrible_value::{Error, Map, Result, Text, Value, paths};

use super::{Checker, Need, Tour};

impl Checker<'_> {
    pub(super) fn include_tasks(&mut self, task: &Arc<Task>, tour: &mut Tour) {
        let Some(name) = task.args.text(RAW_PARAMS) else { return };
        let files = if name.is_template() {
            role_files_like(name, task)
        } else {
            vec![self.project.find_tasks_file(tour.play, task, name)]
        };
        if files.is_empty() {
            self.need(Need::Unknown, "include_tasks", name, task.origin);
        }
        for file in files {
            if !file.exists() {
                let beside = task.search_path.last().and_then(|folder| paths::list(folder).ok()).unwrap_or_default();
                let names = beside.iter().filter_map(|path| path.file_name()?.to_str());
                self.mistake(
                    Error::new(format!("Could not find the task file '{name}'."))
                        .at(name.origin())
                        .suggest(name, names),
                );
            } else if tour.followed.insert((file.clone(), None)) {
                self.included(self.project.include_tasks(tour.play, task, &file, &Map::new(), Map::new(), false), tour);
            }
        }
    }

    pub(super) fn include_role(&mut self, task: &Arc<Task>, tour: &mut Tour) {
        let name = task.args.get("name").or(task.args.get("role")).map(Value::to_text).unwrap_or_default();
        if name.is_template() {
            tour.notifications.may_have_more_handlers();
            return self.need(Need::Unknown, "include_role", &name, task.origin);
        }
        let entry_point = task.args.text("tasks_from");
        if let Some(entry_point) = entry_point.filter(|name| name.is_template()) {
            self.need(Need::Unknown, "tasks_from", entry_point, task.origin);
        }
        if tour.followed.insert((name.as_str().into(), entry_point.cloned())) {
            let known: Map = task.args.iter().filter(|(_, value)| !value.needs_rendering()).collect();
            self.included(self.project.include_role(tour.play, task, &known, Map::new(), false), tour);
        }
    }

    fn included(&mut self, included: Result<Included>, tour: &mut Tour) {
        match included {
            Ok(Included { steps, handlers, roles }) => {
                tour.notifications.add_handlers(&handlers);
                roles.iter().for_each(|role| self.role(role));
                self.steps(&steps, tour);
                handlers.iter().for_each(|handler| self.task(&handler.task, tour));
            }
            Err(error) => {
                tour.notifications.may_have_more_handlers();
                self.mistake(error);
            }
        }
    }
}

/// The files of the task's role that a name such as `setup-{{ family }}.yml` could stand for.
fn role_files_like(name: &Text, task: &Task) -> Vec<PathBuf> {
    let Some(role) = &task.role else { return Vec::new() };
    let pattern = wildcards(name);
    let files = paths::list(&role.path.join("tasks")).unwrap_or_default().into_iter();
    let is_tasks = |file: &PathBuf| file.extension().is_some_and(|extension| extension == "yml" || extension == "yaml");
    files
        .filter(|file| {
            is_tasks(file) && fnmatch::matches(&file.file_name().unwrap_or_default().to_string_lossy(), &pattern)
        })
        .collect()
}

/// A pattern for whatever a template could give: all from its first tag to its last may be anything.
pub(super) fn wildcards(template: &str) -> String {
    let literal = |text: &str| text.replace(['[', '*'], "?");
    let before = template.split('{').next().unwrap_or_default();
    let after = template.rsplit('}').next().unwrap_or_default();
    format!("{}*{}", literal(before), literal(after))
}
