//! What a run tells its reporters. The engine prints nothing: it emits these, in order, from one thread.

mod result;
mod stats;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use ferrible_value::{Error, Map, Origin, Text, Value};

pub use result::{Status, TaskResult};
pub use stats::{Counts, Stats};

/// Receives a run's events.
pub trait Reporter: Send {
    fn report(&mut self, event: &Event);

    /// The engine is about to wait, so whatever is buffered should be shown.
    fn flush(&mut self) {}

    /// Whether, without `-v`, it looks at more of a module's successful result than its verdict, diff and warnings.
    fn reads_whole_results(&self) -> bool {
        true
    }

    /// Whether it wants every line of a running command's output, rather than the latest now and then.
    fn reads_every_line(&self) -> bool {
        false
    }
}

#[derive(Clone)]
pub enum Event {
    PlaybookStarted {
        path: Arc<Path>,
    },
    /// Once for each `serial` batch.
    PlayStarted(Arc<PlayInfo>),
    NoHostsMatched,
    NoHostsRemaining,
    /// Once for each task under `linear`. Under `free` and `host_pinned`, once for each task and host.
    TaskStarted(Arc<TaskInfo>),
    HostStarted {
        task: Arc<TaskInfo>,
        host: Text,
    },
    /// A running task's news. Never sent for a `no_log` task.
    Progress {
        task: Arc<TaskInfo>,
        host: Text,
        progress: Progress,
    },
    /// One item of a loop.
    ItemFinished(Arc<TaskResult>),
    /// `until` did not hold yet. The result has `attempts` and `retries`.
    Retrying(Arc<TaskResult>),
    AsyncPolled(Arc<TaskResult>),
    AsyncFinished(Arc<TaskResult>),
    /// What a task or item changed, or would, under `--diff`. It comes before that result.
    Diff(Arc<TaskResult>),
    HostFinished(Arc<TaskResult>),
    /// `name` is the file's path or the role's name. `item` is the loop item's label.
    Included {
        task: Arc<TaskInfo>,
        name: Text,
        hosts: Vec<Text>,
        item: Option<Value>,
    },
    HandlerNotified {
        handler: Text,
        host: Text,
    },
    /// One of a play's three points for handlers has come, whether or not any was notified.
    HandlersDue(Arc<TaskInfo>),
    /// The error that ends a playbook, in place of its recap. The caller gets it too, and is the one to print it.
    Error(Error),
    /// A line from the engine or an action that Ansible prints as it is, such as "Pausing for 5 seconds".
    Message(String),
    /// After each playbook, with the counts so far.
    Recap(Arc<Stats>),
}

#[derive(Clone)]
pub enum Progress {
    Line(String),
    Transfer { done: u64, total: u64 },
}

pub struct PlayInfo {
    pub id: u64,
    /// Rendered; the host pattern when the play has no name.
    pub name: Text,
    pub origin: Option<Origin>,
    pub pattern: Text,
    pub hosts: Vec<Text>,
    pub check_mode: bool,
    /// False under `free` and `host_pinned`, where the results of different tasks interleave.
    pub lockstep: bool,
}

#[derive(Clone)]
pub struct TaskInfo {
    pub id: u64,
    /// As the banner shows it: `role : name`, or the action when the task has no name.
    pub name: Text,
    /// As written.
    pub action: Text,
    /// Such as `ansible.builtin.debug`.
    pub resolved_action: Text,
    /// Not rendered. Empty for a `no_log` task.
    pub args: Map,
    pub role: Option<Text>,
    pub origin: Option<Origin>,
    pub is_handler: bool,
    pub is_loop: bool,
    pub check_mode: bool,
    pub no_log: bool,
}

/// The operator, for the few things that a run has to ask.
pub trait Console: Send + Sync {
    /// Whether there is a terminal to ask on.
    fn is_interactive(&self) -> bool;

    /// Shows the prompt as it is and reads a line. `None` when the time limit passed, or the input has ended.
    fn ask(&self, prompt: &str, echo: bool, limit: Option<Duration>) -> Result<Option<String>, Error>;

    /// Shows the prompt and waits for one of `keys`, of which `\x03` is Ctrl-C. `None` once `go_on` says no, or the
    /// input has ended.
    fn wait_for_key(&self, prompt: &str, keys: &[u8], go_on: &dyn Fn() -> bool) -> Option<u8>;
}
