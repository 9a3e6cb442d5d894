//! From what an action returned to ok, changed or failed: `changed_when`, `failed_when` and `until`.

use std::sync::Arc;
use std::time::Duration;

use ferrible_events::{Event, Status};
use ferrible_pycompat::text::splitlines;
use ferrible_value::{Error, Map, Result, Value, map};

use super::attempt::Prepared;
use super::{Execution, Item, ItemScope, Progress, retries};
use crate::keywords;

/// Fills in what every result has.
pub(super) fn normalize(returned: Map) -> Map {
    let failed_by_status = || returned.get("rc").is_some_and(|rc| rc.to_int() != Some(0) && !rc.is_none());
    let failed = returned.get("failed").map_or_else(failed_by_status, Value::is_truthy);
    let mut data = map! { "changed" => returned.flag("changed"), "failed" => failed };
    let is_kept = |key: &Value| {
        !key.as_str().is_some_and(|key| matches!(key, "changed" | "failed") || key.starts_with("_ansible_"))
    };
    data.entries_mut()
        .extend(returned.iter().filter(|(key, _)| is_kept(key)).map(|(key, value)| (key.clone(), value.clone())));
    for (stream, lines) in [("stdout", "stdout_lines"), ("stderr", "stderr_lines")] {
        if let Some(text) = returned.text(stream).filter(|_| !returned.contains_key(lines)) {
            data.insert(lines, splitlines(text).collect::<Value>());
        }
    }
    data
}

impl Execution<'_> {
    /// Judges the item, and tries again for as long as `until` asks.
    pub(super) fn conclude(&self, mut item: Item, prepared: &Prepared, scope: &ItemScope, progress: &Progress) -> Item {
        if let Err(error) = self.retry(&mut item, prepared, scope, progress) {
            item.fail(error.context("Task failed.").at(self.task.origin));
        }
        if !item.is_lost() {
            item.error = None;
        }
        self.settle(&mut item, &self.templar(scope));
        item
    }

    fn retry(&self, item: &mut Item, prepared: &Prepared, scope: &ItemScope, progress: &Progress) -> Result<()> {
        let templar = self.templar(scope);
        let limit = if retries(self.task) {
            keywords::own::<i64>(&templar, "retries", self.task.retries.as_ref())?.unwrap_or(3)
        } else {
            0
        };
        if limit <= 0 {
            return self.judge(item, scope, progress);
        }
        let delay = keywords::own::<f64>(&templar, "delay", self.task.delay.as_ref())?.unwrap_or(5.0);
        let delay = Duration::try_from_secs_f64(delay).unwrap_or(Duration::from_secs(1));
        for attempt in 1..=limit + 1 {
            item.data.insert("attempts", attempt);
            self.judge(item, scope, progress)?;
            if item.status() == Status::Unreachable || self.is_done(item, scope, progress)? {
                return Ok(());
            }
            if attempt <= limit {
                let mut result = self.result(item);
                result.data.insert("retries", limit);
                (self.emit)(Event::Retrying(Arc::new(result)));
                self.job.shared.services.sleep(delay)?;
                *item = self.await_result(self.attempt(prepared, scope, &self.templar(scope), None), prepared);
            }
        }
        // Running out of attempts is a failure, unless `failed_when` has said that the last one was none.
        let failed = item.data.get("failed_when_result").is_none_or(Value::is_truthy);
        item.data.update(&map! { "attempts" => limit, "failed" => failed });
        Ok(())
    }

    fn is_done(&self, item: &Item, scope: &ItemScope, progress: &Progress) -> Result<bool> {
        if self.task.until.is_empty() {
            return Ok(!item.data.flag("failed"));
        }
        self.holds("until", &self.task.until, item, scope, progress)
    }

    fn judge(&self, item: &mut Item, scope: &ItemScope, progress: &Progress) -> Result<()> {
        if matches!(item.status(), Status::Skipped | Status::Unreachable) || item.data.contains_key("timedout") {
            return Ok(());
        }
        for (keyword, key, conditions) in
            [("changed_when", "changed", &self.task.changed_when), ("failed_when", "failed", &self.task.failed_when)]
        {
            if conditions.is_empty() {
                continue;
            }
            match self.holds(keyword, conditions, item, scope, progress) {
                Ok(holds) => item.data.update(&map! { key => holds, format!("{keyword}_result") => holds }),
                Err(error) => {
                    item.data.insert(format!("{keyword}_result"), error.chain().nth(1).unwrap_or(&error).to_string());
                    return Err(error.context("Action failed."));
                }
            }
        }
        if self.task.failed_when.is_empty() {
            return Ok(());
        }
        if let Some(exception) = item.data.remove("exception") {
            item.data.insert("failed_when_suppressed_exception", exception);
        }
        if item.data.flag("failed") {
            let error = Error::new("A 'failed_when' expression evaluated to 'True'.");
            let error = error.context("Action failed.").context("Task failed.").at(self.task.origin);
            item.data.set_default("msg", error.to_string());
            item.blame(error);
        }
        Ok(())
    }

    /// Whether all the conditions hold, given the item's result and facts.
    pub(super) fn holds(
        &self,
        keyword: &str,
        conditions: &[Value],
        item: &Item,
        scope: &ItemScope,
        progress: &Progress,
    ) -> Result<bool> {
        let mut scope = scope.with_results(self.result_variables(&progress.with_current(item.data.clone())));
        scope.take_in(&item.effects)?;
        Ok(keywords::first_false(&self.templar(&scope), keyword, conditions)?.is_none())
    }
}
