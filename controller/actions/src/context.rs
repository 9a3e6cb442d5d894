//! What an action can see and do.

use std::cell::{Cell, OnceCell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use ferrible_config::Config;
use ferrible_events::Progress;
use ferrible_inventory::Inventory;
use ferrible_payload::{Call, Failure, Program, Sign};
use ferrible_playbook::model::{Action, Task};
use ferrible_sdk::{Args, argspec};
use ferrible_template::{Templar, search};
use ferrible_transport::Target;
use ferrible_value::{Error, Map, Result, Text, Value, notice};

use crate::{Effect, Line, Services, Shown};

/// What only the engine can answer. Each is worked out when asked for, since most actions need little of it.
pub trait Engine {
    /// The host that the task connects to: its own, or its delegate.
    fn remote_name(&self) -> &Text;
    /// A variable of that host, rendered.
    fn remote_variable(&self, name: &str) -> Result<Option<Value>>;
    fn target(&self) -> Result<Target>;
    /// For a delegated task, how its own host would be reached.
    fn target_behind_delegate(&self) -> Result<Option<Target>>;
    fn environment(&self) -> Result<Vec<(String, String)>>;
    /// The task's `module_defaults` for another module, by its full name.
    fn defaults_of(&self, module: &str) -> Result<Map>;
    fn inventory(&self) -> &Inventory;
    fn report(&self, news: News);
}

pub enum News {
    /// Printed as it is.
    Message(String),
    Progress(Progress),
    AsyncPolled(Map),
    AsyncFinished(Map),
}

impl From<Sign> for News {
    fn from(sign: Sign) -> News {
        News::Progress(match sign {
            Sign::Line(text) => Progress::Line(text),
            Sign::Sent { done, total } => Progress::Transfer { done, total },
        })
    }
}

/// The task's keywords that bear on how it runs.
#[derive(Clone, Copy, Default)]
pub struct Modes {
    pub check_mode: bool,
    pub diff: bool,
    pub no_log: bool,
    pub timeout: Option<Duration>,
    pub async_limit: Option<Duration>,
    pub poll: Duration,
}

pub struct Context<'a> {
    pub services: &'a Services,
    pub engine: &'a dyn Engine,
    pub task: &'a Task,
    pub action: &'a Action,
    /// Rendered, but for those that the action's entry in the registry leaves `unrendered`.
    pub args: &'a Map,
    /// `inventory_hostname`.
    pub host: &'a Text,
    pub templar: &'a Templar<'a>,
    pub modes: Modes,
    started: Instant,
    line: OnceCell<Rc<Line>>,
    effects: RefCell<Vec<Effect>>,
    shown: Cell<Shown>,
}

impl<'a> Context<'a> {
    pub fn new(
        services: &'a Services,
        engine: &'a dyn Engine,
        (task, action, args): (&'a Task, &'a Action, &'a Map),
        host: &'a Text,
        templar: &'a Templar<'a>,
        modes: Modes,
    ) -> Context<'a> {
        let (line, effects, shown) = Default::default();
        Context {
            services,
            engine,
            task,
            action,
            args,
            host,
            templar,
            modes,
            started: Instant::now(),
            line,
            effects,
            shown,
        }
    }

    pub fn config(&self) -> &'a Config {
        &self.services.config
    }

    /// The arguments, checked as a module's are. They pass through JSON, so take from `args` whatever has to keep its
    /// trust or its type.
    pub fn parse<A: Args>(&self) -> Result<A> {
        let spec = A::spec();
        let mut params = argspec::Map::new();
        for (key, value) in self.args {
            let name = key.to_string();
            let is_raw = spec.find(&name).is_some_and(|option| option.kind == argspec::Type::Raw);
            let is_costly = is_raw && matches!(value, Value::List(_) | Value::Map(_));
            params.insert(
                name,
                if is_costly { serde_json::json!([]) } else { serde_json::to_value(value).map_err(Error::new)? },
            );
        }
        let validated = argspec::validate(&spec, params)
            .map_err(|errors| Error::options(errors.for_module(&self.action.written)))?;
        validated.warnings.iter().for_each(notice::warn);
        A::from_params(&validated.params).map_err(Error::new)
    }

    /// An argument that was given and is not null, under the first of its names that has one.
    pub fn arg(&self, names: &[&str]) -> Option<&'a Value> {
        names.iter().find_map(|name| self.args.get(*name).filter(|value| !value.is_none()))
    }

    /// A file of the role or playbook, such as `find_file("templates", name)`.
    pub fn find_file(&self, subdir: &str, name: &str) -> Result<PathBuf> {
        search::find_file(&self.templar.search_path(), subdir, name)
    }

    /// A call of a built-in module, under the task's check mode, environment and timeout.
    pub fn call(&self, module: &str, mut args: Map) -> Result<Call> {
        let (config, setting) = (self.config(), &ferrible_config::settings::INJECT_INVOCATION);
        if config.from_variables(setting, &|name| self.templar.variable(name))?.unwrap_or_else(|| config.get(setting)) {
            args.insert("_ansible_inject_invocation", true);
        }
        if self.services.streams_output {
            args.insert("_ansible_stream", true);
        }
        self.call_program(Program::Builtin(module.to_owned()), args)
    }

    pub fn call_program(&self, program: Program, args: Map) -> Result<Call> {
        let Modes { check_mode, diff, no_log, timeout, .. } = self.modes;
        let environment = self.engine.environment()?;
        Ok(Call {
            check_mode,
            diff,
            no_log,
            timeout,
            environment,
            verbosity: notice::verbosity(),
            ..Call::new(program, args)
        })
    }

    /// Makes a call and waits for it. An action that needs just one should return it as a `Step` instead.
    pub fn run(&self, call: Call) -> Result<Map> {
        let session = &self.line()?.session;
        Ok(session.wait(session.send(call), &mut |sign| self.engine.report(sign.into()))?)
    }

    /// Connects, unless the host's connection is open already.
    pub fn line(&self) -> Result<Rc<Line>> {
        self.before_side_effect()?;
        if let Some(line) = self.line.get() {
            return Ok(line.clone());
        }
        let target = self.engine.target()?;
        let session = self.services.sessions.open(self.engine.remote_name(), &target)?;
        Ok(self.line.get_or_init(|| Rc::new(Line { target, session })).clone())
    }

    /// To be called before doing anything that must follow a loop's earlier items, other than through `run` or `line`.
    /// Pass its error on: the item is then begun again later.
    pub fn before_side_effect(&self) -> Result<()> {
        self.templar.scope().before_side_effect()
    }

    /// What is left of the task's `timeout`.
    pub fn time_left(&self) -> Option<Duration> {
        self.modes.timeout.map(|timeout| timeout.saturating_sub(self.started.elapsed()))
    }

    /// Fails on Ctrl-C, and when the task's `timeout` passes.
    pub fn sleep(&self, duration: Duration) -> Result<()> {
        let left = self.time_left().filter(|left| *left < duration);
        self.services.sleep(left.unwrap_or(duration))?;
        if left.is_some() { Err(Failure::TimedOut(self.modes.timeout.unwrap_or_default()).into()) } else { Ok(()) }
    }

    /// It is applied if the task succeeds.
    pub fn effect(&self, effect: Effect) {
        self.effects.borrow_mut().push(effect);
    }

    pub fn show(&self, shown: Shown) {
        self.shown.set(shown);
    }

    pub fn into_notes(self) -> (Vec<Effect>, Shown) {
        (self.effects.into_inner(), self.shown.get())
    }
}
