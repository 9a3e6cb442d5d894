//! The templates and expressions in tasks and variables.

use ferrible_playbook::model::{Keyword, Loop, Task};
use ferrible_template::{Analysis, PluginKind};
use ferrible_value::{Map, Result, Value};

use super::Checker;

impl Checker<'_> {
    pub(super) fn task_templates(&mut self, task: &Task) {
        let that = task.args.get("that").filter(|_| task.builtin() == Some("assert"));
        let own = [&task.changed_when, &task.failed_when, &task.until, &task.loop_control.break_when];
        let conditions = task.frame.gathered(Keyword::When).into_iter().chain(own.into_iter().flatten());
        for condition in conditions.chain(that.map(Value::as_items).unwrap_or_default()) {
            if let Some(text) = condition.as_text().filter(|text| text.is_trusted() && !text.trim().is_empty()) {
                self.analysis(self.templates.analyze_expression(text));
            }
        }

        task.args.values().filter(|value| Some(*value) != that).for_each(|value| self.value(value));
        let inherited = Keyword::ALL.iter().filter(|keyword| **keyword != Keyword::When);
        inherited.flat_map(|keyword| task.frame.nearest(*keyword)).for_each(|value| self.value(value));
        [&task.retries, &task.delay, &task.loop_control.label]
            .into_iter()
            .flatten()
            .for_each(|value| self.value(value));
        task.args_template.iter().for_each(|template| self.value(&template.into()));
        match &task.repeat {
            Some(Loop::List(items)) => self.value(items),
            Some(Loop::With { lookup, terms }) => {
                self.plugin(PluginKind::Lookup, lookup, lookup.origin());
                self.value(terms);
            }
            None => {}
        }
    }

    pub(super) fn variables(&mut self, variables: &Map) {
        // The first key's place, since a mapping that was merged from several has none of its own.
        if variables.keys().next().and_then(Value::origin).is_none_or(|origin| self.seen.insert(origin)) {
            variables.values().for_each(|value| self.value(value));
        }
    }

    pub(super) fn value(&mut self, value: &Value) {
        match value {
            _ if !value.needs_rendering() => {}
            Value::Str(text) => self.analysis(self.templates.analyze_template(text)),
            Value::List(items) => items.iter().for_each(|item| self.value(item)),
            Value::Map(entries) => entries.values().for_each(|entry| self.value(entry)),
            _ => {}
        }
    }

    pub(super) fn analysis(&mut self, analysis: Result<Analysis>) {
        match analysis {
            Ok(analysis) => analysis.plugins.iter().for_each(|used| self.plugin(used.kind, &used.name, used.origin)),
            Err(error) => self.mistake(error),
        }
    }
}
