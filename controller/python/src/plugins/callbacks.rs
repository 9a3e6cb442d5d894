//! Python callback plugins, as reporters. They live in one worker of their own, where they keep their state and print.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferrible_events::{Event, PlayInfo, Reporter, Stats, Status, TaskInfo, TaskResult};
use ferrible_playbook::find::{Code, Kind};
use ferrible_value::{Map, Origin, Result, Value, map, notice, paths};

use super::helper::Helper;
use super::{HOSTED, PythonPlugins, questions, wire};

/// The screen that the callbacks share with ferrible's own output.
pub trait Terminal: Send + Sync {
    fn flush(&self);
    /// Shows a result's warnings, and why it failed.
    fn show_notices(&self, result: &TaskResult);
}

pub struct PythonCallbacks {
    plugins: PythonPlugins,
    terminal: Arc<dyn Terminal>,
    /// What plugins read as `context.CLIARGS`.
    command_line: Map,
    /// These may set a plugin's options.
    extra_vars: Map,
    helper: OnceCell<Result<Arc<Helper>>>,
}

impl PythonCallbacks {
    pub fn new(plugins: PythonPlugins, terminal: Arc<dyn Terminal>, command_line: Map, extra_vars: &Map) -> Self {
        Self { plugins, terminal, command_line, extra_vars: extra_vars.clone(), helper: OnceCell::new() }
    }

    /// A callback that a setting names, for standard output or beside it.
    pub fn named(&self, name: &str, for_stdout: bool) -> Result<Option<Box<dyn Reporter>>> {
        match self.plugins.finder.plugin(Kind::Callback, name, &[])?.map(|plugin| plugin.code) {
            Some(Code::File(_)) => self.load(name, if for_stdout { "stdout" } else { "enabled" }),
            _ => Ok(None),
        }
    }

    /// Those in `callback_plugins/` and the configured folders that work without being named.
    pub fn automatic(&self) -> Result<Vec<Box<dyn Reporter>>> {
        let files = self
            .plugins
            .finder
            .folders(Kind::Callback)
            .into_iter()
            .flat_map(|folder| paths::list(&folder).unwrap_or_default());
        let names =
            files.filter(|file| may_be_automatic(file)).filter_map(|file| Some(file.file_stem()?.to_str()?.to_owned()));
        names.filter_map(|name| self.load(&name, "automatic").transpose()).collect()
    }

    /// A helper that serves nothing else, and so never forks a second worker.
    fn start(&self) -> Result<Arc<Helper>> {
        let listed = |folders: Vec<PathBuf>| folders.iter().map(PathBuf::as_path).collect::<Value>();
        self.plugins.start(map! {
            "flavour" => HOSTED,
            "folders" => map! { "callback" => listed(self.plugins.finder.folders(Kind::Callback)) },
            "collection_roots" => listed(self.plugins.finder.collection_roots()),
            "verbosity" => notice::verbosity(),
        })
    }

    fn load(&self, name: &str, role: &str) -> Result<Option<Box<dyn Reporter>>> {
        let helper = self.helper.get_or_init(|| self.start()).clone();
        let helper =
            helper.map_err(|error| error.context(format_args!("The callback plugin '{name}' is in Python")))?;
        let details = map! { "name" => name, "role" => role, "command_line" => self.command_line.clone() };
        self.terminal.flush();
        let answer = |question: &Map| questions::answer(question, &self.extra_vars, &self.plugins.loader);
        let number = helper.call(map! { "do" => "callback", "load" => details }, &answer);
        let number = number.map_err(|error| error.context(format_args!("Could not load '{name}' callback plugin")))?;
        let (name, terminal) = (name.to_owned(), self.terminal.clone());
        Ok(number.to_int().map(|number| Box::new(Callback { name, number, helper: Some(helper), terminal }) as _))
    }
}

/// False where the text alone shows that the plugin waits to be named, so that Python needn't start.
fn may_be_automatic(file: &Path) -> bool {
    if file.extension().is_none_or(|extension| extension != "py") {
        return false;
    }
    let mut code = String::from_utf8_lossy(&std::fs::read(file).unwrap_or_default()).replace('"', "'");
    code.retain(|c| c != ' ');
    let waits = |line: &str| {
        ["CALLBACK_NEEDS_ENABLED=True", "CALLBACK_TYPE='stdout'"].iter().any(|mark| line.starts_with(mark))
    };
    code.contains("CallbackModule") && !code.lines().any(waits)
}

struct Callback {
    name: String,
    number: i64,
    /// Gone once it has failed. A plugin's own exceptions are caught in Python.
    helper: Option<Arc<Helper>>,
    terminal: Arc<dyn Terminal>,
}

impl Reporter for Callback {
    fn report(&mut self, event: &Event) {
        let (Some(helper), Some((method, details, result))) = (&self.helper, describe(event)) else { return };
        self.terminal.flush();
        let show_notices = |_: &Map| {
            result.inspect(|result| self.terminal.show_notices(result));
            self.terminal.flush();
            Ok(Value::None)
        };
        let request =
            |details| map! { "do" => "callback", "number" => self.number, "method" => method, "details" => details };
        if let Err(error) =
            wire::encode(&details.into()).and_then(|details| helper.call(request(details), &show_notices))
        {
            notice::warn(format_args!("The callback plugin '{}' gets no more events: {error}", self.name));
            self.helper = None;
        }
    }
}

/// The method that an event calls, and what its arguments are made from.
fn describe(event: &Event) -> Option<(&'static str, Map, Option<&TaskResult>)> {
    let (method, result) = match event {
        Event::HostFinished(result) => match result.status {
            Status::Ok | Status::Changed => ("v2_runner_on_ok", result),
            Status::Skipped => ("v2_runner_on_skipped", result),
            Status::Failed => ("v2_runner_on_failed", result),
            Status::Unreachable => ("v2_runner_on_unreachable", result),
        },
        Event::ItemFinished(result) => match result.status {
            Status::Ok | Status::Changed => ("v2_runner_item_on_ok", result),
            Status::Skipped => ("v2_runner_item_on_skipped", result),
            Status::Failed | Status::Unreachable => ("v2_runner_item_on_failed", result),
        },
        Event::AsyncFinished(result) if result.status == Status::Failed => ("v2_runner_on_async_failed", result),
        Event::AsyncFinished(result) => ("v2_runner_on_async_ok", result),
        Event::AsyncPolled(result) => ("v2_runner_on_async_poll", result),
        Event::Retrying(result) => ("v2_runner_retry", result),
        Event::Diff(result) => ("v2_on_file_diff", result),
        _ => return describe_step(event).map(|(method, details)| (method, details, None)),
    };
    Some((method, map! { "result" => describe_result(result) }, Some(result)))
}

/// The details stand in the order of the method's parameters.
fn describe_step(event: &Event) -> Option<(&'static str, Map)> {
    Some(match event {
        Event::PlaybookStarted { path } => ("v2_playbook_on_start", map! { "playbook" => &**path }),
        Event::PlayStarted(play) => ("v2_playbook_on_play_start", map! { "play" => describe_play(play) }),
        Event::NoHostsMatched => ("v2_playbook_on_no_hosts_matched", Map::new()),
        Event::NoHostsRemaining => ("v2_playbook_on_no_hosts_remaining", Map::new()),
        Event::TaskStarted(task) if task.is_handler => {
            ("v2_playbook_on_handler_task_start", map! { "task" => describe_task(task) })
        }
        Event::TaskStarted(task) => ("v2_playbook_on_task_start", map! { "task" => describe_task(task) }),
        Event::HandlersDue(task) => ("v2_playbook_on_task_start", map! { "implicit_task" => describe_task(task) }),
        Event::HostStarted { task, host } => {
            ("v2_runner_on_start", map! { "host" => host, "task" => describe_task(task) })
        }
        Event::HandlerNotified { handler, host } => {
            ("v2_playbook_on_notify", map! { "handler" => handler, "host" => host })
        }
        Event::Included { task, name, hosts, item } => {
            let hosts: Value = hosts.iter().collect();
            let included =
                map! { "task" => describe_task(task), "name" => name, "hosts" => hosts, "label" => item.clone() };
            ("v2_playbook_on_include", map! { "included" => included })
        }
        Event::Recap(stats) => ("v2_playbook_on_stats", map! { "stats" => describe_stats(stats) }),
        _ => return None,
    })
}

fn place(origin: Option<Origin>) -> Option<String> {
    origin.and_then(|origin| Some(format!("{}:{}", origin.source.path()?.display(), origin.line)))
}

fn describe_play(play: &PlayInfo) -> Map {
    map! {
        "id" => play.id, "name" => &play.name, "path" => place(play.origin), "pattern" => &play.pattern,
        "check_mode" => play.check_mode, "strategy" => if play.lockstep { "linear" } else { "free" },
    }
}

fn describe_task(task: &TaskInfo) -> Map {
    map! {
        "id" => task.id, "title" => &task.name, "action" => &task.action, "resolved_action" => &task.resolved_action,
        "args" => task.args.clone(), "role" => task.role.clone(), "path" => place(task.origin),
        "is_handler" => task.is_handler, "is_loop" => task.is_loop, "check_mode" => task.check_mode, "no_log" => task.no_log,
    }
}

fn describe_result(result: &TaskResult) -> Map {
    map! {
        "task" => describe_task(&result.task), "host" => &result.host, "delegate" => result.delegate.clone(),
        "connection" => result.connection, "status" => format!("{:?}", result.status), "ignored" => result.ignored, "data" => result.data.clone(),
        "label" => result.item.iter().collect::<Value>(), "no_log" => result.no_log,
        "always_shown" => result.always_shown, "never_shown" => result.never_shown,
    }
}

fn describe_stats(stats: &Stats) -> Map {
    let hosts = stats.hosts.iter().map(|(host, counts)| {
        let counts = map! {
            "ok" => counts.ok, "changed" => counts.changed, "dark" => counts.unreachable, "failures" => counts.failed,
            "skipped" => counts.skipped, "rescued" => counts.rescued, "ignored" => counts.ignored,
        };
        (host, counts)
    });
    map! { "hosts" => hosts.collect::<Map>(), "custom" => stats.custom.clone().into_iter().collect::<Map>() }
}
