//! The output of an ad-hoc call: one entry for each host, on several lines (`minimal`) or on one (`oneline`).

use std::sync::Arc;

use ferrible_events::{Event, Reporter, Status, TaskResult};
use ferrible_value::Value;

use crate::results::{Format, show_notices};
use crate::{Color, Screen, Stream, diff};

pub(crate) struct Minimal {
    pub screen: Arc<Screen>,
    pub format: Format,
    pub diff_context: usize,
}

pub(crate) struct OneLine(pub Arc<Screen>);

fn word(status: Status) -> &'static str {
    match status {
        Status::Ok => "SUCCESS",
        Status::Changed => "CHANGED",
        Status::Skipped => "SKIPPED",
        Status::Failed => "FAILED!",
        Status::Unreachable => "UNREACHABLE!",
    }
}

/// Whether the result is shown as a command's output rather than as data.
fn is_command(result: &TaskResult) -> bool {
    let action = result.task.resolved_action.rsplit('.').next().unwrap_or_default();
    let has_other_news =
        result.data.contains_key(if result.status == Status::Failed { "module_stderr" } else { "ansible_job_id" });
    matches!(action, "command" | "shell" | "raw") && !has_other_news
}

fn command_heading(result: &TaskResult) -> String {
    let code = result.data.get("rc").cloned().unwrap_or(Value::Int(-1));
    format!("{} | {} | rc={code}", result.host, word(result.status).trim_end_matches('!'))
}

fn field(result: &TaskResult, key: &str) -> String {
    result.data.get(key).map(Value::to_string).unwrap_or_default()
}

impl Reporter for Minimal {
    fn report(&mut self, event: &Event) {
        match event {
            Event::HostFinished(result) => {
                show_notices(&self.screen, result, Stream::Out);
                let text = match result.status {
                    Status::Skipped => format!("{} | SKIPPED", result.host),
                    Status::Ok | Status::Changed | Status::Failed if is_command(result) => {
                        format!(
                            "{} >>\n{}\n",
                            command_heading(result),
                            ["stdout", "stderr", "msg"].map(|key| field(result, key)).concat()
                        )
                    }
                    status => format!("{} | {} => {}", result.host, word(status), self.format.result(result, Some(4))),
                };
                self.screen.show(Stream::Out, &text, Color::from(result.status));
            }
            Event::Diff(result) => {
                let pieces = diff::pieces(&result.data, &self.format, self.diff_context);
                if !pieces.is_empty() {
                    self.screen.show_pieces(&pieces);
                }
            }
            _ => {}
        }
    }
}

impl Reporter for OneLine {
    fn report(&mut self, event: &Event) {
        let Event::HostFinished(result) = event else { return };
        let flat = |key| field(result, key).replace('\n', "\\n").replace('\r', "\\r");
        let command = || {
            let stderr = Some(flat("stderr")).filter(|text| !text.is_empty()).map(|text| format!(" (stderr) {text}"));
            format!("{} | (stdout) {}{}", command_heading(result), flat("stdout"), stderr.unwrap_or_default())
        };
        let data = || {
            format!(
                "{} | {} => {}",
                result.host,
                word(result.status),
                Format::json().result(result, Some(0)).replace('\n', "")
            )
        };
        let text = match result.status {
            Status::Skipped => format!("{} | SKIPPED", result.host),
            Status::Unreachable => format!("{} | UNREACHABLE!: {}", result.host, flat("msg")),
            Status::Failed if is_command(result) => format!("{}\n{}", command(), data()),
            _ if is_command(result) => command(),
            _ => data(),
        };
        self.0.show(Stream::Out, &text, Color::from(result.status));
    }
}
