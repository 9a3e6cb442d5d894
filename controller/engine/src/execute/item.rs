//! The outcome of a task, or of one item of its loop, and how it is shown.

use std::sync::Arc;

use ferrible_actions::{Effect, Shown};
use ferrible_config::settings;
use ferrible_events::{Event, Status, TaskInfo, TaskResult};
use ferrible_inventory::HostId;
use ferrible_playbook::model::{Action, Keyword};
use ferrible_template::Templar;
use ferrible_value::{Error, ErrorKind, Map, Text, Value, map};

use super::{Execution, Inclusion, ItemScope};
use crate::keywords;

const CENSORED: &str = "the output has been hidden due to the fact that 'no_log: true' was specified for this result";

#[derive(Default)]
pub(super) struct Item {
    pub(super) data: Map,
    pub(super) error: Option<Error>,
    pub(super) ignored: bool,
    pub(super) no_log: bool,
    pub(super) diff: bool,
    pub(super) shown: Shown,
    pub(super) delegate: Option<Text>,
    /// What a templated action turned out to be.
    pub(super) late_action: Option<Action>,
    pub(super) label: Option<Value>,
    pub(super) effects: Vec<(Option<HostId>, Effect)>,
    pub(super) notify: Vec<Text>,
    pub(super) inclusions: Vec<Inclusion>,
}

impl Item {
    pub(super) fn status(&self) -> Status {
        let flagged = [
            ("unreachable", Status::Unreachable),
            ("failed", Status::Failed),
            ("skipped", Status::Skipped),
            ("changed", Status::Changed),
        ];
        flagged.into_iter().find(|(key, _)| self.data.flag(key)).map_or(Status::Ok, |(_, status)| status)
    }

    pub(super) fn is_lost(&self) -> bool {
        matches!(self.status(), Status::Failed | Status::Unreachable)
    }

    /// Keeps whatever the result holds already.
    pub(super) fn fail(&mut self, error: Error) {
        let unreachable = error.kind() == ErrorKind::Unreachable;
        self.data.set_default("changed", false);
        self.data.insert("failed", !unreachable);
        if unreachable {
            self.data.insert("unreachable", true);
        }
        self.data.insert("msg", error.to_string());
        self.blame(error);
    }

    /// Records why a result that says it failed did so.
    pub(super) fn blame(&mut self, error: Error) {
        self.data.set_default("exception", "(traceback unavailable)");
        self.error = Some(error);
    }
}

impl Execution<'_> {
    /// A `no_log` that does not render hides the result, to be safe.
    pub(super) fn no_log(&self, templar: &Templar) -> bool {
        let default = || self.job.shared.services.config.get(&settings::DEFAULT_NO_LOG);
        keywords::inherited(templar, &self.task.frame, Keyword::NoLog).map_or(true, |set| set.unwrap_or_else(default))
    }

    /// An item that failed before its action could give a result.
    pub(super) fn failed(&self, scope: &ItemScope, error: Error) -> Item {
        let templar = self.templar(scope);
        let mut item = Item { no_log: self.no_log(&templar), ..Item::default() };
        item.fail(error.context("Task failed.").at(self.task.origin));
        self.settle(&mut item, &templar);
        item
    }

    /// Decides whether a failure is ignored, and what a success notifies.
    pub(super) fn settle(&self, item: &mut Item, templar: &Templar) {
        let flag =
            |keyword| keywords::inherited::<bool>(templar, &self.task.frame, keyword).map(Option::unwrap_or_default);
        let settled = match item.status() {
            Status::Failed => flag(Keyword::IgnoreErrors).map(|ignored| item.ignored = ignored),
            Status::Unreachable => flag(Keyword::IgnoreUnreachable).map(|ignored| item.ignored = ignored),
            Status::Skipped => Ok(()),
            Status::Ok | Status::Changed => keywords::inherited::<Value>(templar, &self.task.frame, Keyword::Notify)
                .map(|notify| {
                    let entries = notify.iter().flat_map(Value::as_items);
                    item.notify = entries.flat_map(Value::as_items).map(Value::to_text).collect();
                }),
        };
        if let Err(error) = settled {
            item.fail(error.context("Task failed.").at(self.task.origin));
        }
        if item.is_lost() {
            item.effects.clear();
        }
    }

    pub(super) fn result(&self, item: &Item) -> TaskResult {
        TaskResult {
            task: match &item.late_action {
                Some(action) => Arc::new(TaskInfo {
                    action: action.written.clone(),
                    resolved_action: action.resolved.clone(),
                    ..TaskInfo::clone(&self.job.info)
                }),
                None => self.job.info.clone(),
            },
            host: self.name.clone(),
            delegate: item.delegate.clone(),
            connection: self.connection.get(),
            status: item.status(),
            ignored: item.ignored,
            data: if item.no_log || item.shown == Shown::Censored { censored(&item.data) } else { item.data.clone() },
            item: item
                .label
                .as_ref()
                .map(|label| if item.no_log { "(censored due to no_log)".into() } else { label.clone() }),
            error: item.error.clone().filter(|_| !item.no_log),
            always_shown: item.shown == Shown::Always && !item.no_log,
            never_shown: item.shown == Shown::Never,
            no_log: item.no_log,
            elapsed: self.started.elapsed(),
        }
    }

    pub(super) fn show_diff(&self, item: &Item, result: &TaskResult) {
        if item.diff && result.status == Status::Changed && result.data.flag("diff") {
            (self.emit)(Event::Diff(Arc::new(result.clone())));
        }
    }
}

fn censored(data: &Map) -> Map {
    let mut shown = map! { "censored" => CENSORED };
    for key in ["attempts", "changed", "retries"] {
        if let Some(value) = data.get(key) {
            shown.insert(key, value);
        }
    }
    if let Some(items) = data.get("results").and_then(Value::as_list) {
        shown.insert("results", items.iter().filter_map(Value::as_map).map(censored).collect::<Value>());
    }
    shown
}
