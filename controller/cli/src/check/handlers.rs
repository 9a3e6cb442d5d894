//! Whether every `notify` in a play has a handler.

use std::collections::HashSet;

use ferrible_playbook::model::{Handler, Keyword, Task};
use ferrible_pycompat::fnmatch;
use ferrible_value::{Error, Text, Value};

use super::includes::wildcards;

#[derive(Default)]
pub(super) struct Notifications {
    sent: Vec<Text>,
    names: HashSet<Text>,
    /// For handlers whose names are templates.
    patterns: Vec<String>,
    is_incomplete: bool,
}

impl Notifications {
    pub fn add_task(&mut self, task: &Task) {
        let names = task.frame.nearest(Keyword::Notify).take(1).flat_map(Value::as_items);
        self.sent.extend(names.filter_map(Value::as_text).filter(|name| !name.is_template()).cloned());
    }

    pub fn add_handlers(&mut self, handlers: &[Handler]) {
        for Handler { task, listen, .. } in handlers {
            self.names.extend(listen.iter().cloned());
            let Some(name) = &task.name else { continue };
            let roles = task.role.iter().flat_map(|role| [&role.name, &role.full_name]);
            for form in roles.map(|role| format!("{role} : {name}").into()).chain([name.clone()]) {
                if name.is_template() {
                    self.patterns.push(wildcards(&form));
                } else {
                    self.names.insert(form);
                }
            }
        }
    }

    /// A role that could not be read may bring any handler.
    pub fn may_have_more_handlers(&mut self) {
        self.is_incomplete = true;
    }

    pub fn unanswered(&self) -> impl Iterator<Item = Error> {
        let is_answered = |name: &Text| {
            self.is_incomplete
                || self.names.contains(name)
                || self.patterns.iter().any(|pattern| fnmatch::matches(name, pattern))
        };
        let error = |name: &Text| {
            Error::new(format!("No handler is named '{name}', or listens to it."))
                .at(name.origin())
                .suggest(name, &self.names)
        };
        self.sent.iter().filter(move |name| !is_answered(name)).map(error)
    }
}
