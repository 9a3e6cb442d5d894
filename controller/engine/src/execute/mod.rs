//! One task for one host, on a worker thread. Nothing here changes the run: it says what should change.

mod ahead;
mod arguments;
mod attempt;
mod item;
mod item_scope;
mod loops;
mod register;
mod remote;
mod verdict;

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use ferrible_actions::{Effect, Reach};
use ferrible_events::{Event, TaskInfo, TaskResult};
use ferrible_inventory::HostId;
use ferrible_playbook::model::{Play, Task};
use ferrible_template::Templar;
use ferrible_value::{Error, Map, Result, Text, Value};
use ferrible_vars::{Layers, Scope, Store};

use self::item::Item;
use self::item_scope::ItemScope;
use self::register::Progress;
use crate::setup::Shared;
use crate::vars_files;

/// A task, with all that is the same for each of its hosts.
#[derive(Clone)]
pub(crate) struct Job {
    pub(crate) shared: Arc<Shared>,
    pub(crate) play: Arc<Play>,
    pub(crate) task: Arc<Task>,
    pub(crate) info: Arc<TaskInfo>,
    pub(crate) layers: Arc<Layers>,
}

pub(crate) struct Completed {
    pub(crate) host: HostId,
    pub(crate) result: TaskResult,
    /// The result's data, never censored.
    pub(crate) data: Map,
    pub(crate) registered: Map,
    /// Each with the host that `delegate_facts` sends it to.
    pub(crate) effects: Vec<(Option<HostId>, Effect)>,
    pub(crate) notify: Vec<Text>,
    pub(crate) inclusions: Vec<Inclusion>,
}

/// What an include asks for.
pub(crate) struct Inclusion {
    /// `None` for a role.
    pub(crate) file: Option<PathBuf>,
    pub(crate) args: Map,
    /// The loop's variables.
    pub(crate) vars: Map,
    pub(crate) label: Option<Value>,
}

/// A job under way for one host.
struct Execution<'a> {
    job: &'a Job,
    task: &'a Task,
    host: HostId,
    name: Text,
    emit: &'a dyn Fn(Event),
    started: Instant,
    connection: Cell<Option<&'static str>>,
}

impl Job {
    /// An error here stops the whole run. Whatever is the task's own fault is a failed result instead.
    pub(crate) fn execute(&self, store: Arc<Store>, host: HostId, emit: &dyn Fn(Event)) -> Result<Completed> {
        let services = &self.shared.services;
        services.check_interrupt()?;
        let name = store.inventory().host(host).name.clone();
        emit(Event::HostStarted { task: self.info.clone(), host: name.clone() });
        let scope = scope_of(&self.shared, &self.play, store, &self.layers, Some(host))?;
        let execution = Execution {
            job: self,
            task: &self.task,
            host,
            name,
            emit,
            started: Instant::now(),
            connection: Cell::default(),
        };
        let completed = catch_unwind(AssertUnwindSafe(|| execution.run(&scope))).unwrap_or_else(|_| {
            let item = execution.failed(&ItemScope::new(self, scope), Error::new("ferrible met an internal error."));
            execution.complete(item, Map::new())
        });
        // A command that Ctrl-C stopped has not failed.
        if !matches!(completed.result.status, ferrible_events::Status::Ok | ferrible_events::Status::Changed) {
            services.check_interrupt()?;
        }
        Ok(completed)
    }

    /// Whether the task is done on the controller, without sleeping.
    pub(crate) fn never_waits(&self) -> bool {
        let task = &self.task;
        let is_local = is_include(task)
            || task.builtin().and_then(ferrible_actions::find).is_some_and(|action| action.reach == Reach::Controller);
        is_local && !retries(task) && task.loop_control.pause.is_none()
    }
}

impl Execution<'_> {
    fn run(&self, scope: &Scope) -> Completed {
        let scope = ItemScope::new(self.job, scope.clone());
        let (mut item, last, progress) = match &self.task.repeat {
            Some(repeat) => self.run_loop(repeat, scope),
            None => {
                let item = self.run_item(&scope, &Progress::default());
                let progress = Progress::single(item.data.clone());
                (item, scope, progress)
            }
        };
        let registered = self.registered(&last, &progress, &item.data).unwrap_or_else(|error| {
            item.fail(error.context("Task failed.").at(self.task.origin));
            Map::new()
        });
        self.complete(item, registered)
    }

    fn complete(&self, item: Item, registered: Map) -> Completed {
        let result = self.result(&item);
        if self.task.repeat.is_none() {
            self.show_diff(&item, &result);
        }
        let Item { data, effects, notify, inclusions, .. } = item;
        Completed { host: self.host, result, data, registered, effects, notify, inclusions }
    }

    fn templar<'s>(&'s self, scope: &'s dyn ferrible_template::Scope) -> Templar<'s> {
        Templar::new(&self.job.shared.services.templates, scope)
    }
}

pub(crate) fn is_include(task: &Task) -> bool {
    matches!(task.builtin(), Some("include_tasks" | "include_role"))
}

fn retries(task: &Task) -> bool {
    !task.until.is_empty() || task.retries.is_some()
}

pub(crate) fn scope_of(
    shared: &Shared,
    play: &Play,
    store: Arc<Store>,
    layers: &Arc<Layers>,
    host: Option<HostId>,
) -> Result<Scope> {
    let scope = match host {
        Some(host) => Scope::of_host(store, host, Some(layers.clone()))?,
        None => Scope::of_play(store, layers.clone()),
    };
    if !vars_files::differ_by_host(play) {
        return Ok(scope);
    }
    Ok(scope.with_layers(vars_files::with_vars_files(
        play,
        &scope,
        layers,
        &shared.services.templates,
        &shared.services.loader,
    )?))
}

/// A name that does not render is no reason to fail.
pub(crate) fn render_name(templar: &Templar, name: &Text) -> Text {
    match templar.render_marking(&name.into()) {
        Ok(Value::Omit | Value::None) => Text::default(),
        Ok(rendered) => rendered.to_text(),
        Err(_) => name.clone(),
    }
}
