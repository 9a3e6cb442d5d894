//! `register`, in both its forms, and the `_task` variable.

use std::sync::Arc;

use ferrible_playbook::model::Register;
use ferrible_value::{List, Map, Object, Result, Value, map};

use super::{Execution, ItemScope};

/// The results of a task so far. Templates see it as `_task`.
#[derive(Clone, Default)]
pub(super) struct Progress {
    /// The results of the items that have finished. `None` without a loop.
    pub(super) items: Option<List>,
    /// The result that is being judged.
    current: Option<Map>,
}

impl Progress {
    pub(super) fn single(result: Map) -> Progress {
        Progress { items: None, current: Some(result) }
    }

    pub(super) fn of_loop() -> Progress {
        Progress { items: Some(List::new()), current: None }
    }

    pub(super) fn with_current(&self, result: Map) -> Progress {
        Progress { items: self.items.clone(), current: Some(result) }
    }

    fn latest(&self) -> Option<Value> {
        self.current.clone().map(Value::from).or_else(|| self.items.as_ref()?.last().cloned())
    }

    pub(super) fn loop_result(&self) -> Option<Map> {
        let mut items = self.items.clone()?;
        if let Some(current) = &self.current {
            items.push(current.clone());
        }
        let any = |key| items.iter().any(|item| item.get(key).is_some_and(Value::is_truthy));
        let mut result = map! { "changed" => any("changed"), "failed" => any("failed") };
        if items.is_empty() {
            const EMPTY: &str = "No items in the list";
            result.update(&map! { "skipped" => true, "skip_reason" => EMPTY, "skipped_reason" => EMPTY });
        } else if items.iter().all(|item| item.get("skipped").is_some_and(Value::is_truthy)) {
            result.update(&map! { "skipped" => true, "msg" => "All items skipped" });
        } else {
            result.insert("msg", if any("failed") { "One or more items failed" } else { "All items completed" });
        }
        if any("unreachable") {
            result.insert("unreachable", true);
        }
        result.insert("results", items);
        Some(result)
    }
}

impl Object for Progress {
    fn type_name(&self) -> &'static str {
        "CurrentTask"
    }

    fn get(&self, key: &Value) -> Option<Value> {
        match key.as_str()? {
            "result" => self.latest(),
            "loop_result" => self.loop_result().map(Value::from),
            "polymorphic_result" => self.loop_result().map(Value::from).or_else(|| self.latest()),
            _ => None,
        }
    }
}

impl Execution<'_> {
    /// What the task's own conditions, and its later items, see of its results. Projections stay lazy.
    pub(super) fn result_variables(&self, progress: &Progress) -> Map {
        let mut variables = map! { "_task" => Value::Object(Arc::new(progress.clone())) };
        match (&self.task.register, progress.latest()) {
            (Some(Register::Name(name)), Some(latest)) => drop(variables.insert(name, latest)),
            (Some(Register::Projections(projections)), Some(_)) => {
                for (name, expression) in projections {
                    variables.insert(name, expression.piece(format!("{{{{ {expression} }}}}")));
                }
            }
            _ => {}
        }
        variables
    }

    /// What outlives the task.
    pub(super) fn registered(&self, last: &ItemScope, progress: &Progress, result: &Map) -> Result<Map> {
        match &self.task.register {
            None => Ok(Map::new()),
            Some(Register::Name(name)) => Ok(map! { name => result.clone() }),
            Some(Register::Projections(projections)) => {
                let mut scope = last.with_results(match progress.latest() {
                    Some(_) => self.result_variables(progress),
                    None => self.result_variables(&Progress::single(result.clone())),
                });
                scope.results.insert("_task", Value::Object(Arc::new(progress.clone())));
                let templar = self.templar(&scope);
                let project = |(name, expression): &(_, ferrible_value::Text)| {
                    let blame = |error: ferrible_value::Error| {
                        error.context(format!("Cannot register '{name}'.")).at(expression.origin())
                    };
                    Ok((Value::from(name), templar.evaluate(expression).map_err(blame)?))
                };
                projections.iter().map(project).collect()
            }
        }
    }
}
