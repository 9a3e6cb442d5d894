//! The `profile_tasks` and `timer` callbacks.

use std::fmt::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ferrible_config::{Config, settings};
use ferrible_events::{Event, Reporter, TaskInfo};
use ferrible_value::{Error, Result, notice};
use indexmap::IndexMap;

use crate::Screen;
use crate::results::task_path;

const WIDTH: usize = 79;

/// How long each task held up the run: from its start to the start of the next.
#[derive(Default)]
pub(crate) struct TaskTimes {
    totals: IndexMap<u64, (Arc<TaskInfo>, Duration)>,
    current: Option<(u64, Instant)>,
}

impl TaskTimes {
    pub fn start(&mut self, task: &Arc<TaskInfo>) {
        self.stop();
        self.totals.entry(task.id).or_insert_with(|| (task.clone(), Duration::ZERO));
        self.current = Some((task.id, Instant::now()));
    }

    /// Gives the totals, in the order in which the tasks first ran.
    pub fn finish(&mut self) -> Vec<(Arc<TaskInfo>, Duration)> {
        self.stop();
        self.totals.values().cloned().collect()
    }

    fn stop(&mut self) {
        if let Some((id, since)) = self.current.take() {
            self.totals[&id].1 += since.elapsed();
        }
    }
}

pub(crate) struct ProfileTasks {
    screen: Arc<Screen>,
    times: TaskTimes,
    started: Instant,
    last_line: Instant,
    limit: usize,
    order: String,
    summary_only: bool,
    time_format: String,
}

impl ProfileTasks {
    pub fn new(screen: Arc<Screen>, config: &Config) -> Result<ProfileTasks> {
        let limit = match config.get(&settings::PROFILE_TASKS_OUTPUT_LIMIT).as_str() {
            "all" => usize::MAX,
            text => text.parse().map_err(|_| {
                Error::options(format!("The task_output_limit of profile_tasks is '{text}', not a number or 'all'."))
            })?,
        };
        let time_format = match config.get(&settings::PROFILE_TASKS_DATETIME_FORMAT).as_str() {
            "iso8601" => "%Y-%m-%dT%H:%M:%S.%6f".into(),
            format => format.replace("%f", "%6f"),
        };
        let (order, summary_only) =
            (config.get(&settings::PROFILE_TASKS_SORT_ORDER), config.get(&settings::PROFILE_TASKS_SUMMARY_ONLY));
        let started = Instant::now();
        Ok(ProfileTasks {
            screen,
            times: TaskTimes::default(),
            started,
            last_line: started,
            limit,
            order,
            summary_only,
            time_format,
        })
    }

    fn show_times(&mut self) {
        let since_last = std::mem::replace(&mut self.last_line, Instant::now()).elapsed();
        let mut line = String::new();
        // A format that chrono doesn't know leaves the date short.
        let _ = write!(line, "{}", chrono::Local::now().format(&self.time_format));
        let _ = write!(line, " ({})       {} ", clock(since_last), clock(self.started.elapsed()));
        self.screen.print(&format!("{line}{} ", "*".repeat(WIDTH.saturating_sub(line.len()).max(3))));
    }

    fn show_summary(&mut self) {
        self.screen.banner("TASKS RECAP");
        self.show_times();
        self.screen.print(&format!("{} ", "=".repeat(WIDTH)));
        let mut totals = self.times.finish();
        match self.order.as_str() {
            "ascending" => totals.sort_by_key(|(_, time)| *time),
            "descending" => totals.sort_by_key(|(_, time)| std::cmp::Reverse(*time)),
            _ => {}
        }
        let columns = self.screen.columns();
        for (task, time) in totals.into_iter().take(self.limit) {
            self.screen.print(&timed_line(&task.name, time, columns));
            if let Some(path) = task_path(task.origin).filter(|_| notice::verbosity() >= 2) {
                self.screen.print(&format!("{:-<columns$}", path + " "));
            }
        }
    }
}

/// `name ------- 1.23s`
pub(crate) fn timed_line(name: &str, time: Duration, columns: usize) -> String {
    format!("{:-<width$}{:->9}", format!("{name} "), format!(" {:.2}s", time.as_secs_f64()), width = columns - 9)
}

fn clock(time: Duration) -> String {
    let seconds = time.as_secs();
    format!("{}:{:02}:{:02}.{:03}", seconds / 3600, seconds / 60 % 60, seconds % 60, time.subsec_millis())
}

impl Reporter for ProfileTasks {
    fn report(&mut self, event: &Event) {
        match event {
            Event::TaskStarted(task) => {
                if !self.summary_only {
                    self.show_times();
                }
                self.times.start(task);
            }
            Event::Recap(_) => self.show_summary(),
            _ => {}
        }
    }
}

pub(crate) struct Timer {
    pub screen: Arc<Screen>,
    pub started: Instant,
}

impl Reporter for Timer {
    fn report(&mut self, event: &Event) {
        if let Event::Recap(_) = event {
            let seconds = self.started.elapsed().as_secs();
            let (days, hours, minutes) = (seconds / 86400, seconds / 3600 % 24, seconds / 60 % 60);
            self.screen.banner("PLAYBOOK RECAP");
            self.screen.print(&format!(
                "Playbook run took {days} days, {hours} hours, {minutes} minutes, {} seconds\n\n",
                seconds % 60
            ));
        }
    }
}
