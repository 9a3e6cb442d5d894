//! The `junit` callback: a file for each playbook, in which each task on each host is a test.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use ferrible_config::{Config, settings};
use ferrible_events::{Event, Reporter, Status, TaskInfo, TaskResult};
use ferrible_value::Text;

use crate::files;
use crate::markup::escape;
use crate::results::{Format, cause, task_path};

pub(crate) struct JUnit {
    config: Arc<Config>,
    playbook: String,
    play: Text,
    cases: Vec<Case>,
}

struct Case {
    attributes: String,
    time: Duration,
    /// The element inside the test, and the rest of that element.
    verdict: (&'static str, String),
}

impl JUnit {
    pub fn new(config: Arc<Config>) -> JUnit {
        JUnit { config, playbook: String::new(), play: Text::default(), cases: Vec::new() }
    }

    fn name(&self, task: &TaskInfo) -> String {
        let hides_args = task.args.is_empty() || self.config.get(&settings::JUNIT_HIDE_TASK_ARGUMENTS);
        if hides_args { task.name.trim().into() } else { format!("{} {}", task.name.trim(), super::listed_args(task)) }
    }

    fn class(&self, task: &TaskInfo) -> String {
        let mut class = task_path(task.origin).unwrap_or_default();
        if let Some(base) = self.config.get(&settings::JUNIT_TASK_RELATIVE_PATH).filter(|_| !class.is_empty()) {
            let path = relative(Path::new(&class), &base);
            class = match self.config.get(&settings::JUNIT_REPLACE_OUT_OF_TREE_PATH).filter(|_| path.starts_with(".."))
            {
                Some(prefix) => format!("{prefix}{}", path.file_name().unwrap_or_default().display()),
                None => path.display().to_string(),
            };
        }
        match class.rsplit_once(".yml:").filter(|_| self.config.get(&settings::JUNIT_TASK_CLASS)) {
            Some((file, _)) => file.into(),
            None => class,
        }
    }

    fn has_failed(&self, result: &TaskResult, name: &str) -> bool {
        let has_failed = match result.status {
            Status::Failed | Status::Unreachable
                if !result.ignored || self.config.get(&settings::JUNIT_FAIL_ON_IGNORE) =>
            {
                true
            }
            Status::Skipped => return false,
            _ => result.data.flag("changed") && self.config.get(&settings::JUNIT_FAIL_ON_CHANGE),
        };
        if has_failed && name.contains("EXPECTED FAILURE") {
            false
        } else {
            has_failed != name.contains("TOGGLE RESULT")
        }
    }

    fn record(&mut self, result: &TaskResult) {
        let name = self.name(&result.task);
        let has_failed = self.has_failed(result, &name);
        let is_setup =
            matches!(&*result.task.resolved_action, "ansible.builtin.setup" | "ansible.builtin.gather_facts");
        if is_setup && !self.config.get(&settings::JUNIT_INCLUDE_SETUP_TASKS)
            || !has_failed && !name.starts_with(&self.config.get(&settings::JUNIT_TEST_CASE_PREFIX))
        {
            return;
        }
        let field = |key| result.data.get(key).map(ToString::to_string);
        let dump = escape(&Format::json().result(result, Some(0)));
        let problem = |kind: &'static str, message: String| {
            (kind, format!(" message=\"{}\" type=\"{kind}\">{dump}", escape(&message)))
        };
        let verdict = match cause(result) {
            Some(error) if has_failed => problem("error", error.to_string()),
            _ if has_failed => problem(
                "failure",
                field("msg").unwrap_or_else(|| format!("rc={}", field("rc").as_deref().unwrap_or("0"))),
            ),
            _ if result.status == Status::Skipped => {
                ("skipped", format!(">{}", escape(field("skip_reason").as_deref().unwrap_or("skipped"))))
            }
            _ => ("system-out", format!(">{dump}")),
        };
        let name = escape(&format!("[{}] {}: {name}", result.host, self.play));
        let attributes = format!("classname=\"{}\" name=\"{name}\"", escape(&self.class(&result.task)));
        self.cases.push(Case { attributes, time: result.elapsed, verdict });
    }

    fn document(&self) -> String {
        let count = |kind| self.cases.iter().filter(|case| case.verdict.0 == kind).count();
        let problems = format!("disabled=\"0\" errors=\"{}\" failures=\"{}\"", count("error"), count("failure"));
        let time: Duration = self.cases.iter().map(|case| case.time).sum();
        let totals = format!("tests=\"{}\" time=\"{:.6}\"", self.cases.len(), time.as_secs_f64());
        let mut text = format!("<?xml version=\"1.0\" ?>\n<testsuites {problems} {totals}>\n");
        text += &format!(
            "\t<testsuite {problems} name=\"{}\" skipped=\"{}\" {totals}>\n",
            escape(&self.playbook),
            count("skipped")
        );
        for Case { attributes, time, verdict: (kind, rest) } in &self.cases {
            text += &format!(
                "\t\t<testcase {attributes} time=\"{:.6}\">\n\t\t\t<{kind}{rest}</{kind}>\n\t\t</testcase>\n",
                time.as_secs_f64()
            );
        }
        text + "\t</testsuite>\n</testsuites>\n"
    }
}

/// The way from one absolute path to another.
fn relative(path: &Path, base: &Path) -> PathBuf {
    let shared = path.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    base.components().skip(shared).map(|_| Component::ParentDir).chain(path.components().skip(shared)).collect()
}

impl Reporter for JUnit {
    fn report(&mut self, event: &Event) {
        match event {
            Event::PlaybookStarted { path } => {
                self.playbook = path.file_stem().unwrap_or_default().display().to_string()
            }
            Event::PlayStarted(play) => self.play = play.name.clone(),
            Event::HostFinished(result) => self.record(result),
            Event::Recap(_) => {
                let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
                let path = self.config.get(&settings::JUNIT_OUTPUT_DIR).join(format!("{}-{now}.xml", self.playbook));
                files::save(&path, &self.document());
                self.cases.clear();
            }
            _ => {}
        }
    }
}
