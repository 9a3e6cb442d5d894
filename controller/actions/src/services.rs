use std::sync::Arc;
use std::time::{Duration, Instant};

use ferrible_config::Config;
use ferrible_events::Console;
use ferrible_payload::{Failure, Sessions};
use ferrible_playbook::Project;
use ferrible_playbook::find::Kind;
use ferrible_playbook::model::Task;
use ferrible_template::Environment;
use ferrible_transport::{CommandLine, Keywords, Target, Variables};
use ferrible_value::{Loader, Result, Value, notice};
use parking_lot::{Condvar, Mutex};

use crate::user_module::UserModules;

/// What lasts for the whole run, and any thread may use.
pub struct Services {
    pub config: Arc<Config>,
    pub loader: Arc<Loader>,
    pub templates: Arc<Environment>,
    pub project: Arc<Project>,
    pub sessions: Arc<Sessions>,
    pub console: Arc<dyn Console>,
    /// A reporter looks at all of every result.
    pub results_are_reported: bool,
    /// A reporter shows every line that a command prints.
    pub streams_output: bool,
    pub(crate) user_modules: UserModules,
    sleepers: (Mutex<()>, Condvar),
}

impl Services {
    pub fn new(
        config: Arc<Config>,
        loader: Arc<Loader>,
        templates: Arc<Environment>,
        project: Arc<Project>,
        sessions: Arc<Sessions>,
        console: Arc<dyn Console>,
    ) -> Services {
        let user_modules = UserModules::new(&config);
        Services {
            user_modules,
            config,
            loader,
            templates,
            project,
            sessions,
            console,
            results_are_reported: true,
            streams_output: false,
            sleepers: Default::default(),
        }
    }

    pub fn interrupt(&self) {
        self.sessions.interrupt();
        let _nobody_is_about_to_sleep = self.sleepers.0.lock();
        self.sleepers.1.notify_all();
    }

    pub fn check_interrupt(&self) -> Result<()> {
        if self.sessions.is_interrupted() { Err(Failure::Interrupted.into()) } else { Ok(()) }
    }

    /// Ctrl-C cuts it short, with an error.
    pub fn sleep(&self, duration: Duration) -> Result<()> {
        if !duration.is_zero() {
            let (lock, woken) = &self.sleepers;
            let is_quiet = |(): &mut ()| !self.sessions.is_interrupted();
            match Instant::now().checked_add(duration) {
                Some(deadline) => drop(woken.wait_while_until(&mut lock.lock(), is_quiet, deadline)),
                None => woken.wait_while(&mut lock.lock(), is_quiet),
            }
        }
        self.check_interrupt()
    }

    /// False when nothing looks further than the status of the task's result, provided that it succeeds.
    pub fn reads_result_of(&self, task: &Task) -> bool {
        let conditions = [&task.changed_when, &task.failed_when, &task.until, &task.loop_control.break_when];
        self.results_are_reported
            || notice::verbosity() > 0
            || task.register.is_some()
            || conditions.iter().any(|conditions| !conditions.is_empty())
            // A loop's item can see the results of those before it.
            || (task.repeat.is_some() && Value::from(task.written.clone()).to_string().contains("_task"))
    }

    /// Where a task runs for this host, and as whom.
    pub fn target(&self, host: &str, keywords: &Keywords, given: &CommandLine, variables: Variables) -> Result<Target> {
        let redirected = |name: &str| self.project.finder().redirected(Kind::Connection, name);
        Target::resolve(&self.config, host, keywords, given, variables, &redirected)
    }
}
