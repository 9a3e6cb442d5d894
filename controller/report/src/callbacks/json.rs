//! The `json` callback: the whole run as one document, at its end.

use std::sync::Arc;

use ferrible_config::{Config, settings};
use ferrible_events::{Event, Reporter, Stats, Status, TaskResult};
use ferrible_value::{Map, Origin, Text, Value, json, map};

use crate::Screen;
use crate::results::task_path;

pub(crate) struct Json {
    screen: Arc<Screen>,
    indent: Option<usize>,
    shows_custom_stats: bool,
    plays: Vec<(Span, Vec<(Span, Map)>)>,
    is_lockstep: bool,
}

/// A play or a task.
struct Span {
    id: u64,
    name: Text,
    origin: Option<Origin>,
    duration: Map,
}

impl Span {
    fn start(id: u64, name: &Text, origin: Option<Origin>) -> Span {
        Span { id, name: name.clone(), origin, duration: map! { "start" => super::timestamp() } }
    }

    fn describe(&self) -> Map {
        let id = format!("00000000-0000-0000-0000-{:012x}", self.id);
        map! { "name" => &self.name, "id" => id, "path" => task_path(self.origin).unwrap_or_default(), "duration" => self.duration.clone() }
    }
}

impl Json {
    pub fn new(screen: Arc<Screen>, config: &Config) -> Json {
        let indent = usize::try_from(config.get(&settings::JSON_INDENT)).ok().filter(|indent| *indent > 0);
        Json {
            screen,
            indent,
            shows_custom_stats: config.get(&settings::SHOW_CUSTOM_STATS),
            plays: Vec::new(),
            is_lockstep: true,
        }
    }

    fn record(&mut self, result: &TaskResult) {
        let Some((play, tasks)) = self.plays.last_mut() else { return };
        // Out of lockstep, each host has an entry of its own.
        let is_open =
            |(task, hosts): &&mut (Span, Map)| task.id == result.task.id && (self.is_lockstep || hosts.is_empty());
        let Some((task, hosts)) = tasks.iter_mut().rev().find(is_open) else { return };
        let mut data = result.data.clone();
        for (key, status) in [("failed", Status::Failed), ("skipped", Status::Skipped)] {
            if result.status == status {
                data.insert(key, true)
            } else {
                data.remove(key)
            };
        }
        data.insert("action", &result.task.action);
        data.insert("_ansible_no_log", result.no_log);
        hosts.insert(&result.host, data);
        let now = super::timestamp();
        task.duration.insert("end", &now);
        play.duration.insert("end", now);
    }

    fn document(&self, stats: &Stats) -> Value {
        let plays = self.plays.iter().map(|(play, tasks)| {
            let tasks = tasks.iter().map(|(task, hosts)| map! { "task" => task.describe(), "hosts" => hosts.clone() });
            map! { "play" => play.describe(), "tasks" => tasks.collect::<Value>() }
        });
        let counts = stats.hosts.iter().map(|(host, counts)| {
            let counts = super::named_counts(counts)
                .map(|(name, count)| (if name == "failed" { "failures" } else { name }, count));
            (host, counts.into_iter().collect::<Map>())
        });
        let mut custom: Map = stats.custom.clone().into_iter().filter(|_| self.shows_custom_stats).collect();
        let global = custom.remove("_run").unwrap_or_else(|| Map::new().into());
        map! { "plays" => plays.collect::<Value>(), "stats" => counts.collect::<Map>(), "custom_stats" => custom, "global_custom_stats" => global }.into()
    }
}

impl Reporter for Json {
    fn report(&mut self, event: &Event) {
        match event {
            Event::PlayStarted(play) => {
                self.is_lockstep = play.lockstep;
                self.plays.push((Span::start(play.id, &play.name, play.origin), Vec::new()));
            }
            Event::TaskStarted(task) => {
                if let Some((_, tasks)) = self.plays.last_mut() {
                    tasks.push((Span::start(task.id, &task.name, task.origin), Map::new()));
                }
            }
            Event::HostFinished(result) => self.record(result),
            Event::Recap(stats) => {
                let document = self.document(stats);
                let dump = |sort_keys| {
                    json::dump(&document, &json::Style { indent: self.indent, sort_keys, ..json::Style::default() })
                };
                dump(true)
                    .or_else(|_| dump(false))
                    .map_or_else(|error| self.screen.warn(error), |text| self.screen.print(&text));
            }
            _ => {}
        }
    }
}
