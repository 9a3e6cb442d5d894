//! The usual output of a playbook: banners, a line for each result, and the recap.

use std::sync::Arc;

use ferrible_config::{Config, settings};
use ferrible_events::{Counts, Event, Reporter, Stats, Status, TaskInfo, TaskResult};
use ferrible_value::{Text, Value, notice};

use crate::results::{Format, host_label, is_loop_summary, item_label, show_notices, task_path};
use crate::{Color, Screen, Stream, diff};

const HOST_COLUMNS: usize = 26;

pub(crate) struct Standard {
    screen: Arc<Screen>,
    format: Format,
    shows: Shows,
    failure_stream: Stream,
    diff_context: usize,
    is_dry_run: bool,
    /// Whether a task's banner is shown when it starts, rather than before its first result.
    is_lockstep: bool,
    last_banner: Option<u64>,
}

struct Shows {
    ok: bool,
    skipped: bool,
    included: bool,
    args: bool,
    host_starts: bool,
    failed_path: bool,
    custom_stats: bool,
    check_mode: bool,
}

impl Standard {
    pub fn new(screen: Arc<Screen>, config: &Config, format: Format, wishes: &crate::Wishes) -> Standard {
        let check = wishes.check;
        let shows = Shows {
            ok: config.get(&settings::DISPLAY_OK_HOSTS),
            skipped: wishes.shows_skipped.unwrap_or_else(|| config.get(&settings::DISPLAY_SKIPPED_HOSTS)),
            included: config.get(&settings::DISPLAY_INCLUDED_HOSTS),
            args: config.get(&settings::DISPLAY_ARGS_TO_STDOUT),
            host_starts: config.get(&settings::SHOW_PER_HOST_START),
            failed_path: config.get(&settings::SHOW_TASK_PATH_ON_FAILURE),
            custom_stats: config.get(&settings::SHOW_CUSTOM_STATS),
            check_mode: config.get(&settings::CHECK_MODE_MARKERS),
        };
        Standard {
            failure_stream: if config.get(&settings::DISPLAY_FAILED_STDERR) { Stream::Err } else { Stream::Out },
            diff_context: super::diff_context(config),
            is_dry_run: check && shows.check_mode,
            is_lockstep: true,
            last_banner: None,
            screen,
            format,
            shows,
        }
    }

    fn show(&self, text: &str, color: Color) {
        self.screen.show(Stream::Out, text, color);
    }

    fn marker(&self, check_mode: bool) -> &'static str {
        if check_mode && self.shows.check_mode { " [CHECK MODE]" } else { "" }
    }

    fn banner(&mut self, task: &TaskInfo) {
        if self.last_banner.replace(task.id) == Some(task.id) {
            return;
        }
        let kind = if task.is_handler { "RUNNING HANDLER" } else { "TASK" };
        let args =
            if self.shows.args && !task.no_log { format!(" {}", super::listed_args(task)) } else { String::new() };
        self.screen.banner(&format!("{kind} [{}{args}]{}", task.name.trim(), self.marker(task.check_mode)));
        if notice::verbosity() >= 2 {
            self.path(task);
        }
    }

    fn path(&self, task: &TaskInfo) {
        if let Some(path) = task_path(task.origin) {
            self.show(&format!("task path: {path}"), Color::Debug);
        }
    }

    /// ` => {…}`, when the result is to be shown although nothing went wrong.
    fn details(&self, result: &TaskResult) -> String {
        let is_shown = (notice::verbosity() > 0 || result.always_shown) && !result.never_shown;
        if is_shown { format!(" => {}", self.format.result(result, None)) } else { String::new() }
    }

    fn finished(&mut self, result: &TaskResult, is_item: bool) {
        let is_include =
            matches!(&*result.task.resolved_action, "ansible.builtin.include_tasks" | "ansible.builtin.include_role");
        match result.status {
            Status::Ok | Status::Changed if is_include => return self.banner(&result.task),
            Status::Ok if !self.shows.ok => return,
            Status::Skipped if !self.shows.skipped => return,
            _ => self.banner(&result.task),
        }
        show_notices(&self.screen, result, self.failure_stream);

        let (host, color) = (host_label(result), Color::from(result.status));
        let failure = |text: String| {
            self.screen.show(self.failure_stream, &format!("{text} => {}", self.format.result(result, None)), color)
        };
        let usual = |text: String| self.show(&(text + &self.details(result)), color);
        let word = if result.status == Status::Changed { "changed" } else { "ok" };
        match (result.status, is_item) {
            (Status::Ok | Status::Changed, true) => usual(format!("{word}: [{host}] => (item={})", item_label(result))),
            (Status::Skipped, true) => usual(format!("skipping: [{}] => (item={}) ", result.host, item_label(result))),
            (Status::Failed | Status::Unreachable, true) => {
                failure(format!("failed: [{host}] (item={})", item_label(result)))
            }
            (Status::Skipped, false) => {
                let mut summary = result.clone();
                summary.data.remove("results");
                self.show(&format!("skipping: [{}]{}", result.host, self.details(&summary)), color);
            }
            (Status::Unreachable, false) => failure(format!("fatal: [{host}]: UNREACHABLE!")),
            _ if result.task.is_loop && result.data.contains_key("results") => {}
            (Status::Ok | Status::Changed, false) => usual(format!("{word}: [{host}]")),
            (Status::Failed, false) => {
                if self.shows.failed_path && notice::verbosity() < 2 && !is_loop_summary(result) {
                    self.path(&result.task);
                }
                failure(format!("fatal: [{host}]: FAILED!"));
            }
        }
        if result.ignored && !is_item {
            self.show("...ignoring", Color::Skip);
        }
    }

    fn retrying(&self, result: &TaskResult) {
        let count = |key| result.data.get(key).and_then(Value::to_int).unwrap_or(0);
        let left = count("retries") - count("attempts");
        let mut text =
            format!("FAILED - RETRYING: [{}]: {} ({left} retries left).", host_label(result), result.task.name);
        if (notice::verbosity() > 2 || result.always_shown) && !result.never_shown {
            text += &format!("Result was: {}", self.format.result(result, None));
        }
        self.show(&text, Color::Debug);
    }

    fn job(&self, state: &str, result: &TaskResult, keys: &[&str]) {
        let field = |key: &str| {
            result.data.get(key).or_else(|| result.data.get("async_result")?.get(key)).cloned().unwrap_or_default()
        };
        let fields: Vec<_> = keys.iter().map(|key| format!(" {key}={}", field(key))).collect();
        self.show(
            &format!("ASYNC {state} on {}: jid={}{}", result.host, field("ansible_job_id"), fields.concat()),
            Color::Debug,
        );
    }

    fn included(&self, task: &TaskInfo, name: &str, hosts: &[Text], item: Option<&Value>) {
        let hosts: Vec<_> = hosts.iter().map(Text::as_str).collect();
        let item = match item {
            _ if task.no_log => " => (item=(censored due to no_log))".into(),
            Some(item) if item.is_truthy() => format!(" => (item={item})"),
            _ => String::new(),
        };
        self.show(&format!("included: {name} for {}{item}", hosts.join(", ")), Color::Included);
    }

    fn recap(&self, stats: &Stats) {
        self.screen.banner("PLAY RECAP");
        for (host, counts) in &stats.hosts {
            self.screen.show_pieces(&recap_line(host, counts));
        }
        self.screen.write(b"\n");
        if self.shows.custom_stats && !stats.custom.is_empty() {
            self.screen.banner("CUSTOM STATS: ");
            let line = |name: &str, data| {
                self.screen.print(&format!("\t{name}: {}", self.format.data(data, Some(1)).replace('\n', "")))
            };
            stats.custom.iter().filter(|(host, _)| **host != "_run").for_each(|(host, data)| line(host, data.clone()));
            if let Some(data) = stats.custom.get("_run") {
                self.screen.write(b"\n");
                line("RUN", data.clone());
            }
            self.screen.write(b"\n");
        }
    }
}

fn recap_line(host: &str, counts: &Counts) -> Vec<diff::Piece> {
    let worst = match counts {
        _ if counts.failed + counts.unreachable > 0 => Color::Error,
        _ if counts.changed > 0 => Color::Changed,
        _ => Color::Ok,
    };
    let padding = " ".repeat(HOST_COLUMNS.saturating_sub(host.chars().count()));
    let mut pieces = vec![(host.to_owned(), Some(worst)), (padding + " :", None)];
    let colors = [Color::Ok, Color::Changed, Color::Unreachable, Color::Error, Color::Skip, Color::Ok, Color::Warn];
    for ((name, count), color) in super::named_counts(counts).into_iter().zip(colors) {
        pieces.extend([(" ".into(), None), (format!("{name}={count:<4}"), (count > 0).then_some(color))]);
    }
    pieces
}

impl Reporter for Standard {
    fn report(&mut self, event: &Event) {
        match event {
            Event::PlaybookStarted { path } if notice::verbosity() > 1 => {
                self.screen.banner(&format!("PLAYBOOK: {}", path.file_name().unwrap_or_default().display()));
            }
            Event::PlayStarted(play) => {
                (self.is_lockstep, self.last_banner) = (play.lockstep, None);
                let name = Some(play.name.trim()).filter(|name| !name.is_empty()).map(|name| format!(" [{name}]"));
                self.screen.banner(&format!("PLAY{}{}", name.unwrap_or_default(), self.marker(play.check_mode)));
            }
            Event::NoHostsMatched => self.show("skipping: no hosts matched", Color::Skip),
            Event::NoHostsRemaining => self.screen.banner("NO MORE HOSTS LEFT"),
            Event::TaskStarted(task) if self.is_lockstep => {
                self.last_banner = None;
                if self.shows.ok && self.shows.skipped {
                    self.banner(task);
                }
            }
            Event::HostStarted { task, host } if self.shows.host_starts => {
                self.show(
                    &format!(
                        " [started {}: {} on {host}]",
                        if task.is_handler { "HANDLER" } else { "TASK" },
                        task.name
                    ),
                    Color::Ok,
                );
            }
            Event::ItemFinished(result) => self.finished(result, true),
            Event::HostFinished(result) => self.finished(result, false),
            Event::Retrying(result) => self.retrying(result),
            Event::AsyncPolled(result) => self.job("POLL", result, &["started", "finished"]),
            Event::AsyncFinished(result) => {
                self.job(if result.status == Status::Failed { "FAILED" } else { "OK" }, result, &[])
            }
            Event::Diff(result) if result.data.flag("changed") => {
                let pieces = diff::pieces(&result.data, &self.format, self.diff_context);
                if !pieces.is_empty() {
                    self.banner(&result.task);
                    self.screen.show_pieces(&pieces);
                }
            }
            Event::Included { task, name, hosts, item } if self.shows.included => {
                self.included(task, name, hosts, item.as_ref())
            }
            Event::HandlerNotified { handler, host } if notice::verbosity() > 1 => {
                self.show(&format!("NOTIFIED HANDLER {handler} for {host}"), Color::Verbose);
            }
            Event::Recap(stats) => self.recap(stats),
            _ => {}
        }
        if self.is_dry_run && matches!(event, Event::PlaybookStarted { .. } | Event::Recap(_)) {
            self.screen.banner("DRY RUN");
        }
    }
}
