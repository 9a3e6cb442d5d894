use std::sync::Arc;
use std::time::Duration;

use ferrible_value::{Error, Map, Text, Value};

use crate::TaskInfo;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Status {
    Ok,
    Changed,
    Skipped,
    Failed,
    Unreachable,
}

/// What a task, or one item of its loop, gave on one host.
#[derive(Clone)]
pub struct TaskResult {
    pub task: Arc<TaskInfo>,
    pub host: Text,
    /// As the label shows it after `->`: `other`, or `other(10.0.0.2)` when its address differs from its name.
    pub delegate: Option<Text>,
    /// The connection that was used, by its short name.
    pub connection: Option<&'static str>,
    pub status: Status,
    /// A failure that `ignore_errors` or `ignore_unreachable` covers.
    pub ignored: bool,
    /// As `register` would hold it; a loop's has `results`. Under `no_log` it is censored already.
    pub data: Map,
    /// The item's label, for a loop item.
    pub item: Option<Value>,
    /// Why it failed, when the cause arose on the controller. `None` under `no_log`.
    pub error: Option<Error>,
    /// The action wants its result shown at any verbosity, as `debug` does.
    pub always_shown: bool,
    /// The action wants its result hidden at any verbosity.
    pub never_shown: bool,
    pub no_log: bool,
    pub elapsed: Duration,
}
