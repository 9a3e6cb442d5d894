//! What a terminal gets after the recap: the slowest tasks, and the failures grouped by message.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use ferrible_events::{Event, Reporter, Stats, Status, TaskResult};
use ferrible_value::{Text, Value};
use indexmap::IndexMap;

use crate::callbacks::timing::{TaskTimes, timed_line};
use crate::live::fit;
use crate::results::is_loop_summary;
use crate::{Color, Screen, Stream};

const SLOW: Duration = Duration::from_secs(2);
const MAX_TASKS: usize = 5;
const MAX_HOSTS: usize = 8;

pub(crate) struct Digest {
    screen: Arc<Screen>,
    times: TaskTimes,
    /// Each host's latest failure: the task, and what it said.
    failures: IndexMap<Text, (Text, String)>,
}

impl Digest {
    pub fn new(screen: Arc<Screen>) -> Digest {
        Digest { screen, times: TaskTimes::default(), failures: IndexMap::new() }
    }

    fn show_slowest(&mut self) {
        let mut slow = std::mem::take(&mut self.times).finish();
        slow.retain(|(_, time)| *time >= SLOW);
        slow.sort_by_key(|(_, time)| Reverse(*time));
        if !slow.is_empty() {
            self.screen.banner("SLOWEST TASKS");
        }
        let columns = self.screen.columns();
        slow.iter().take(MAX_TASKS).for_each(|(task, time)| {
            self.screen.print(&timed_line(&fit(&task.name, columns - 12), *time, columns + 1))
        });
    }

    fn show_failures(&mut self, stats: &Stats) {
        let mut groups: IndexMap<_, Vec<Text>> = IndexMap::new();
        for (host, failure) in std::mem::take(&mut self.failures) {
            // Otherwise it was rescued.
            if stats.hosts.get(&host).is_some_and(|counts| counts.failed + counts.unreachable > 0) {
                groups.entry(failure).or_default().push(host);
            }
        }
        groups.sort_by(|_, a, _, b| b.len().cmp(&a.len()));
        if !groups.is_empty() {
            self.screen.banner("FAILURES");
        }
        for ((task, message), mut hosts) in groups {
            hosts.sort();
            let named: Vec<_> = hosts.iter().take(MAX_HOSTS).map(Text::as_str).collect();
            let more =
                if hosts.len() > MAX_HOSTS { format!(" and {} more", hosts.len() - MAX_HOSTS) } else { String::new() };
            self.screen.show(
                Stream::Out,
                &format!("{task}: {}", fit(&message, 4 * self.screen.columns())),
                Color::Error,
            );
            self.screen.print(&format!("  on {}{more}", named.join(", ")));
        }
    }
}

/// A command's own last word says more than the message about its exit code.
pub(crate) fn message(result: &TaskResult) -> String {
    let field = |key| result.data.get(key).and_then(Value::as_str).map(str::trim).filter(|text| !text.is_empty());
    let parts = [field("msg").or(field("censored")), field("stderr").and_then(|text| text.lines().last())];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

impl Reporter for Digest {
    fn report(&mut self, event: &Event) {
        match event {
            Event::TaskStarted(task) => self.times.start(task),
            Event::ItemFinished(result) | Event::HostFinished(result)
                if matches!(result.status, Status::Failed | Status::Unreachable)
                    && !result.ignored
                    && !is_loop_summary(result) =>
            {
                self.failures.insert(result.host.clone(), (result.task.name.clone(), message(result)));
            }
            Event::Recap(stats) => {
                self.show_slowest();
                self.show_failures(stats);
            }
            _ => {}
        }
    }
}
