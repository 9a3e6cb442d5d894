//! The task debugger. Where Ansible's evaluates Python, this one evaluates Jinja expressions.

use std::sync::Arc;

use ferrible_config::settings;
use ferrible_events::{Event, Status};
use ferrible_playbook::model::{Keyword, Task};
use ferrible_template::{Overlay, Templar, scope_value};
use ferrible_value::{Error, ErrorKind, Map, Result, Text, Value, map};
use ferrible_vars::Level;

use super::Batch;
use super::apply::as_variable;
use crate::execute::{Completed, Job};

const HELP: &str = "\
p EXPRESSION                  show task, task.args, task_vars['NAME'], host or result
task.args['NAME'] = VALUE     change an argument (del task.args['NAME'] removes it)
task_vars['NAME'] = VALUE     change a variable
r, c, q                       redo the task, continue, quit";

impl Batch<'_> {
    /// The result to go on with: this one, or that of the last redo.
    pub(super) fn debug(&self, job: &Job, mut completed: Completed) -> Result<Completed> {
        if !self.stops_at(&job.task, &completed) {
            return Ok(completed);
        }
        let mut job = job.clone();
        loop {
            let shown = Arc::new(completed.result.clone());
            if matches!(shown.status, Status::Failed | Status::Unreachable) {
                self.run.emit(Event::Message(format!("{}: {:?}", shown.host, shown.data)));
            }
            if !self.asks_to_redo(&mut job, &completed)? {
                return Ok(completed);
            }
            completed = job.execute(self.run.snapshot(), completed.host, &|event| self.run.emit(event))?;
            if !self.stops_at(&job.task, &completed) {
                return Ok(completed);
            }
        }
    }

    fn stops_at(&self, task: &Task, completed: &Completed) -> bool {
        let config = &self.run.shared.services.config;
        let result = &completed.result;
        let failed =
            result.status == Status::Failed && !(result.ignored && config.get(&settings::TASK_DEBUGGER_IGNORE_ERRORS));
        let unreachable = result.status == Status::Unreachable;
        match task.frame.nearest(Keyword::Debugger).next().and_then(Value::as_str) {
            Some("always") => true,
            Some("on_failed") => failed,
            Some("on_unreachable") => unreachable,
            Some("on_skipped") => result.status == Status::Skipped,
            Some(_) => false,
            None => (failed || unreachable) && (self.plan.debugs || config.get(&settings::ENABLE_TASK_DEBUGGER)),
        }
    }

    fn asks_to_redo(&self, job: &mut Job, completed: &Completed) -> Result<bool> {
        let prompt = format!("[{}] TASK: {} (debug)> ", completed.result.host, job.info.name);
        loop {
            self.run.flush();
            let line = self.run.shared.services.console.ask(&prompt, true, None)?.unwrap_or_else(|| "quit".into());
            let answer = match line.trim() {
                "r" | "redo" => return Ok(true),
                "c" | "continue" => return Ok(false),
                "q" | "quit" => return Err(Error::of(ErrorKind::Interrupted, "User interrupted execution")),
                // Changes take hold at once, so there is nothing to update.
                "" | "u" | "update_task" => continue,
                "h" | "help" => Ok(Some(HELP.to_owned())),
                line => self.obey(line, job, completed),
            };
            if let Some(text) = answer.unwrap_or_else(|error| Some(format!("***{error}"))) {
                self.run.emit(Event::Message(text));
            }
        }
    }

    fn obey(&self, line: &str, job: &mut Job, completed: &Completed) -> Result<Option<String>> {
        let scope = self.scope(&job.layers, Some(completed.host))?;
        let mut result = completed.result.data.clone();
        result.insert("_result", completed.result.data.clone());
        let names = map! {
            "task" => as_variable(&job.task),
            "task_vars" => scope_value(Arc::new(scope.clone())),
            "host" => &completed.result.host,
            "result" => result,
        };
        let names = Overlay { top: &names, base: &scope };
        let evaluate = |text: &str| {
            Templar::new(&self.run.shared.services.templates, &names).evaluate(&Text::from(text.trim()).trusted())
        };

        if let Some(expression) = line.strip_prefix("p ").or(line.strip_prefix("pprint ")) {
            return Ok(Some(format!("{:?}", evaluate(expression)?)));
        }
        let unknown = || Error::new("Not a command. Try 'help'.");
        let (target, rest) = line.split_once('[').ok_or_else(unknown)?;
        let (key, rest) = rest.split_once(']').ok_or_else(unknown)?;
        let key = evaluate(key)?;
        let value = || {
            evaluate(rest.trim().strip_prefix('=').ok_or_else(unknown)?)
                .map(|value| value.map_text(&|text| text.clone().trusted()))
        };
        match target {
            "task.args" => drop(Arc::make_mut(&mut job.task).args.insert(key, value()?)),
            "del task.args" | "del(task.args" => drop(Arc::make_mut(&mut job.task).args.remove(&key)),
            "task_vars" => Arc::make_mut(&mut job.layers).add(Level::Magic, [&Map::from_iter([(key, value()?)])]),
            _ => return Err(unknown()),
        }
        Ok(None)
    }
}
