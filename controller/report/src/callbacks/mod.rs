//! Ansible's callbacks, under their names.

mod default;
mod json;
mod junit;
mod minimal;
pub(crate) mod timing;
mod tree;

use std::sync::Arc;
use std::time::Instant;

use ferrible_config::{Config, settings};
use ferrible_events::{Counts, Reporter, TaskInfo};
use ferrible_value::Result;

pub(crate) use tree::Tree;

use crate::Screen;
use crate::results::Format;

/// A callback's name without the collection, if that is one of those whose callbacks are built in.
pub(crate) fn short_name(name: &str) -> &str {
    let collections = ["ansible.builtin.", "ansible.legacy.", "ansible.posix.", "community.general."];
    collections.iter().find_map(|collection| name.strip_prefix(collection)).unwrap_or(name)
}

/// One that is chosen by `stdout_callback`.
pub(crate) fn for_stdout(
    name: &str,
    screen: &Arc<Screen>,
    config: &Config,
    wishes: &crate::Wishes,
) -> Option<Box<dyn Reporter>> {
    let (mut format, screen) = (Format::new(config, screen), screen.clone());
    Some(match short_name(name) {
        name @ ("default" | "yaml") => {
            format.is_yaml |= name == "yaml";
            Box::new(default::Standard::new(screen, config, format, wishes))
        }
        "minimal" => Box::new(minimal::Minimal { screen, format, diff_context: diff_context(config) }),
        "oneline" => Box::new(minimal::OneLine(screen)),
        "json" => Box::new(json::Json::new(screen, config)),
        _ => return None,
    })
}

/// One that is added by `callbacks_enabled`.
pub(crate) fn additional(name: &str, screen: &Arc<Screen>, config: &Arc<Config>) -> Result<Option<Box<dyn Reporter>>> {
    Ok(Some(match short_name(name) {
        "profile_tasks" => Box::new(timing::ProfileTasks::new(screen.clone(), config)?),
        "timer" => Box::new(timing::Timer { screen: screen.clone(), started: Instant::now() }),
        "junit" => Box::new(junit::JUnit::new(config.clone())),
        "tree" => Box::new(Tree(config.get(&settings::TREE_DIRECTORY))),
        _ => return Ok(None),
    }))
}

pub(crate) fn diff_context(config: &Config) -> usize {
    config.get(&settings::DIFF_CONTEXT).clamp(0, i32::MAX.into()) as usize
}

/// In the recap's order.
pub(crate) fn named_counts(counts: &Counts) -> [(&'static str, u32); 7] {
    let Counts { ok, changed, unreachable, failed, skipped, rescued, ignored } = *counts;
    [
        ("ok", ok),
        ("changed", changed),
        ("unreachable", unreachable),
        ("failed", failed),
        ("skipped", skipped),
        ("rescued", rescued),
        ("ignored", ignored),
    ]
}

fn listed_args(task: &TaskInfo) -> String {
    task.args.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(", ")
}

pub(crate) fn timestamp() -> String {
    chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Micros, true)
}
