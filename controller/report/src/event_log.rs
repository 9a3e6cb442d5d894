//! `--events`: the run as lines of JSON. docs/output.md describes them.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use ferrible_events::{Event, Progress, Reporter, Status, TaskInfo, TaskResult};
use ferrible_value::{Map, Result, Value, json, map, notice};

use crate::callbacks::{named_counts, timestamp};
use crate::files;
use crate::results::{cause, task_path};

/// Raised when a field goes or changes its meaning, but not when one is added.
const VERSION: i64 = 1;

pub(crate) struct EventLog {
    path: PathBuf,
    /// `None` once writing has failed.
    file: Option<BufWriter<File>>,
}

impl EventLog {
    pub fn create(path: &Path) -> Result<EventLog> {
        Ok(EventLog { path: path.to_owned(), file: Some(BufWriter::new(files::create(path)?)) })
    }

    fn attempt(&mut self, write: impl FnOnce(&mut BufWriter<File>) -> std::io::Result<()>) {
        if let Some(Err(error)) = self.file.as_mut().map(write) {
            notice::warn(files::failure(&self.path, &error));
            self.file = None;
        }
    }
}

impl Reporter for EventLog {
    fn report(&mut self, event: &Event) {
        let (name, fields) = describe(event);
        let mut line = map! { "event" => name, "time" => timestamp() };
        line.update(&fields);
        match json::dump(&line.into(), &json::Style { allow_nan: false, ..json::Style::default() }) {
            Ok(line) => self.attempt(|file| writeln!(file, "{line}")),
            Err(error) => notice::warn(format!("An event is left out of {}: {error}", self.path.display())),
        }
    }

    fn flush(&mut self) {
        self.attempt(Write::flush);
    }
}

fn describe(event: &Event) -> (&'static str, Map) {
    match event {
        Event::PlaybookStarted { path } => ("playbook_started", map! { "version" => VERSION, "path" => &**path }),
        Event::PlayStarted(play) => {
            let hosts: Value = play.hosts.iter().collect();
            let fields = map! { "play" => play.id, "name" => &play.name, "path" => task_path(play.origin), "hosts" => hosts, "check_mode" => play.check_mode };
            ("play_started", fields)
        }
        Event::NoHostsMatched => ("no_hosts_matched", Map::new()),
        Event::NoHostsRemaining => ("no_hosts_remaining", Map::new()),
        Event::TaskStarted(task) => ("task_started", describe_task(task)),
        Event::HostStarted { task, host } => ("host_started", map! { "task" => task.id, "host" => host }),
        Event::Progress { task, host, progress: Progress::Line(text) } => {
            ("output", map! { "task" => task.id, "host" => host, "line" => text })
        }
        Event::Progress { task, host, progress: Progress::Transfer { done, total } } => {
            ("transfer", map! { "task" => task.id, "host" => host, "done" => *done, "total" => *total })
        }
        Event::ItemFinished(result) => ("item_finished", describe_result(result)),
        Event::Retrying(result) => ("retrying", describe_result(result)),
        Event::AsyncPolled(result) => ("async_polled", describe_result(result)),
        Event::AsyncFinished(result) => ("async_finished", describe_result(result)),
        Event::Diff(result) => {
            ("diff", map! { "task" => result.task.id, "host" => &result.host, "diff" => result.data.get("diff") })
        }
        Event::HostFinished(result) => ("host_finished", describe_result(result)),
        Event::Included { task, name, hosts, item } => {
            let item = item.as_ref().filter(|_| !task.no_log);
            (
                "included",
                map! { "task" => task.id, "name" => name, "hosts" => hosts.iter().collect::<Value>(), "item" => item },
            )
        }
        Event::HandlerNotified { handler, host } => ("handler_notified", map! { "handler" => handler, "host" => host }),
        Event::HandlersDue(_) => ("handlers_due", Map::new()),
        Event::Error(error) => ("error", map! { "message" => error.to_string() }),
        Event::Message(text) => ("message", map! { "message" => text }),
        Event::Recap(stats) => {
            let hosts =
                stats.hosts.iter().map(|(host, counts)| (host, named_counts(counts).into_iter().collect::<Map>()));
            (
                "recap",
                map! { "hosts" => hosts.collect::<Map>(), "custom" => stats.custom.clone().into_iter().collect::<Map>() },
            )
        }
    }
}

fn describe_task(task: &TaskInfo) -> Map {
    map! {
        "task" => task.id,
        "name" => &task.name,
        "action" => &task.resolved_action,
        "role" => task.role.as_ref(),
        "path" => task_path(task.origin),
        "handler" => task.is_handler,
    }
}

fn describe_result(result: &TaskResult) -> Map {
    map! {
        "task" => result.task.id,
        "host" => &result.host,
        "delegate" => result.delegate.as_ref(),
        "status" => status_name(result.status),
        "ignored" => result.ignored,
        "item" => result.item.as_ref().filter(|_| !result.no_log),
        "seconds" => result.elapsed.as_secs_f64(),
        "error" => cause(result).map(|error| error.to_string()),
        "result" => result.data.clone(),
    }
}

pub(crate) fn status_name(status: Status) -> &'static str {
    match status {
        Status::Ok => "ok",
        Status::Changed => "changed",
        Status::Skipped => "skipped",
        Status::Failed => "failed",
        Status::Unreachable => "unreachable",
    }
}
