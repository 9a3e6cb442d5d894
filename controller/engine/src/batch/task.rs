//! One task, for the hosts that have come to it.

use std::sync::Arc;

use ferrible_config::settings;
use ferrible_events::{Event, Status, TaskInfo};
use ferrible_inventory::HostId;
use ferrible_playbook::model::{Keyword, Step, Task};
use ferrible_pycompat::fnmatch;
use ferrible_template::Templar;
use ferrible_value::{Error, Map, Result, Text, Value, notice};

use super::{Batch, Ending, Place, Standing};
use crate::execute::{Job, render_name};
use crate::keywords;
use crate::play::Strategy;

/// The keywords that concern all of a task's hosts together. They are rendered for the first.
#[derive(Clone, Copy)]
pub(super) struct Together {
    pub(super) run_once: bool,
    /// `run_once`, or an action such as `pause` that never runs for more than one host.
    pub(super) first_only: bool,
    pub(super) any_errors_fatal: bool,
    pub(super) throttle: Option<usize>,
}

impl Batch<'_> {
    pub(super) async fn task(&self, task: &Arc<Task>, mut hosts: Vec<HostId>, place: Place) -> Result<()> {
        self.run.shared.services.check_interrupt()?;
        let Some(&first) = hosts.first() else { return Ok(()) };
        match self.run.shared.services.config.get(&settings::PLAYBOOK_VARS_ROOT).as_str() {
            "all" => self.run.store_mut().set_vars_roots(&task.search_path),
            "bottom" => self.run.store_mut().set_vars_roots(task.search_path.get(..1).unwrap_or_default()),
            _ => {}
        }
        let layers = self.task_layers(task)?;
        let (info, together) = {
            let scope = self.scope(&layers, Some(first))?;
            let templar = Templar::new(&self.run.shared.services.templates, &scope);
            (self.describe(task, &templar, place), self.together(task, &templar)?)
        };
        if task.builtin() == Some("meta") {
            return self.meta(task, &info, &layers, &hosts, place).await;
        }
        if !self.operator_agrees(&info)? {
            return Ok(());
        }
        if together.first_only {
            hosts.truncate(1);
        }
        self.run.emit(Event::TaskStarted(info.clone()));

        let job =
            Job { shared: self.run.shared.clone(), play: self.plan.play.clone(), task: task.clone(), info, layers };
        let mut inclusions = Vec::new();
        let mut any_lost = false;
        self.dispatch(&job, &hosts, together.throttle, &mut |completed| {
            let mut completed = self.debug(&job, completed)?;
            any_lost |=
                !completed.result.ignored && matches!(completed.result.status, Status::Failed | Status::Unreachable);
            inclusions.extend(completed.inclusions.drain(..).map(|inclusion| (completed.host, inclusion)));
            self.account(&job, &completed, place)?;
            self.apply(task, completed, together, place)
        })
        .await?;
        self.run.ledger.sync();
        self.run.save_facts();

        let included = self.load_inclusions(&job, &hosts, inclusions, place, &mut any_lost)?;
        if self.plan.strategy == Strategy::Linear {
            self.enforce_limits(any_lost && (together.any_errors_fatal || together.first_only), place);
        }
        for (steps, hosts) in included {
            self.steps(&steps, &hosts, place).await?;
        }
        Ok(())
    }

    fn describe(&self, task: &Task, templar: &Templar, place: Place) -> Arc<TaskInfo> {
        let flag = |keyword| keywords::inherited::<bool>(templar, &task.frame, keyword);
        let no_log = flag(Keyword::NoLog)
            .map_or(true, |set| set.unwrap_or(self.run.shared.services.config.get(&settings::DEFAULT_NO_LOG)));
        Arc::new(TaskInfo {
            id: task.id,
            name: task.title(task.name.as_ref().map(|name| render_name(templar, name)).as_ref()),
            action: task.action.written.clone(),
            resolved_action: task.action.resolved.clone(),
            args: if no_log { Map::new() } else { task.args.clone() },
            role: task.role.as_ref().map(|role| role.full_name.clone()),
            origin: task.origin,
            is_handler: place.handler.is_some(),
            is_loop: task.repeat.is_some(),
            check_mode: flag(Keyword::CheckMode).ok().flatten().unwrap_or(self.run.shared.options.check),
            no_log,
        })
    }

    fn together(&self, task: &Task, templar: &Templar) -> Result<Together> {
        let flag = |keyword| keywords::inherited::<bool>(templar, &task.frame, keyword);
        let mut run_once = flag(Keyword::RunOnce)?.unwrap_or_default();
        let mut first_only =
            task.builtin().and_then(ferrible_actions::find).is_some_and(|action| action.first_host_only)
                || ferrible_actions::bypasses_host_loop(task);
        let fatal_by_default = self.run.shared.services.config.get(&settings::ANY_ERRORS_FATAL);
        let any_errors_fatal = flag(Keyword::AnyErrorsFatal)?.unwrap_or(fatal_by_default);
        if self.plan.strategy != Strategy::Linear {
            if first_only {
                let action = &task.action.written;
                let message =
                    format!("The '{action}' module bypasses the host loop, which the free strategy does not support.");
                return Err(Error::new(message).at(task.origin));
            }
            for (keyword, set) in [("run_once", run_once), ("any_errors_fatal", any_errors_fatal)] {
                if set {
                    notice::warn(format_args!(
                        "Using {keyword} with the free strategy is not supported: it has no effect."
                    ));
                }
            }
            run_once = false;
        }
        first_only |= run_once;
        let throttle = throttle(task, templar)
            .map_err(|error| error.context("Failed to convert the throttle value to an integer.").at(task.origin))?;
        let throttle = throttle.and_then(|limit| usize::try_from(limit).ok()).filter(|limit| *limit > 0);
        Ok(Together { run_once, first_only, any_errors_fatal, throttle })
    }

    /// `any_errors_fatal` and `max_fail_percentage`.
    fn enforce_limits(&self, is_fatal: bool, place: Place) {
        if is_fatal {
            self.fail_hosts(self.hosts, place);
        }
        let Some(percentage) = self.plan.max_fail_percentage.filter(|_| !self.ending.get().aborted) else { return };
        let mut failed = self.roster.with(self.hosts, Standing::Failing);
        failed.retain(|host| self.roster.has_left(*host));
        if failed.len() as f64 / self.hosts.len() as f64 > percentage / 100.0 {
            self.fail_hosts(self.hosts, Place::default());
            self.ending.set(Ending { aborted: true, ..self.ending.get() });
            self.run.emit(Event::NoHostsRemaining);
            self.run.emit(Event::NoHostsRemaining);
        }
    }

    pub(super) fn fail_hosts(&self, hosts: &[HostId], place: Place) {
        let going = self.roster.with(hosts, Standing::Going);
        self.roster.set(&going, Standing::Failing);
        self.roster.set_pardoned(&going, false);
        if !place.rescuable {
            self.roster.set_left(&going, true);
            self.forget_layers();
        }
    }

    /// `--step`.
    fn operator_agrees(&self, info: &TaskInfo) -> Result<bool> {
        if !self.run.stepping.get() {
            return Ok(true);
        }
        self.run.flush();
        let kind = if info.is_handler { "HANDLER" } else { "TASK" };
        let question = format!("Perform task: {kind}: {} (N)o/(y)es/(c)ontinue: ", info.name);
        let answer = self.run.shared.services.console.ask(&question, true, None)?.unwrap_or_default().to_lowercase();
        self.run.stepping.set(!matches!(answer.trim(), "c" | "continue"));
        Ok(matches!(answer.trim(), "y" | "yes" | "c" | "continue"))
    }

    /// `--start-at-task`.
    pub(super) fn is_before_start(&self, task: &Task) -> bool {
        let mut start_at = self.run.start_at.borrow_mut();
        start_at.take_if(|pattern| is_named(task, pattern));
        start_at.is_some()
    }

    /// False for a play that lies wholly before `--start-at-task`.
    pub(super) fn has_start_task(&self) -> bool {
        fn holds(steps: &[Step], pattern: &str) -> bool {
            steps.iter().any(|step| match step {
                Step::Task(task) => is_named(task, pattern),
                Step::Block(block) => holds(&block.body, pattern) || holds(&block.always, pattern),
                Step::Role(_, steps) => holds(steps, pattern),
            })
        }
        let play = &self.plan.play;
        let sections = [&play.pre_tasks, &play.tasks, &play.post_tasks];
        self.run.start_at.borrow().as_ref().is_none_or(|pattern| sections.iter().any(|steps| holds(steps, pattern)))
    }
}

fn throttle(task: &Task, templar: &Templar) -> Result<Option<i64>> {
    let rendered = keywords::inherited::<Value>(templar, &task.frame, Keyword::Throttle);
    let rendered = rendered.map_err(|error| error.chain().nth(1).unwrap_or(&error).clone())?;
    let not_a_number = |value: &Value| Error::new(format!("invalid literal for int() with base 10: {value:?}"));
    rendered.map(|value| value.to_int().ok_or_else(|| not_a_number(&value))).transpose()
}

fn is_named(task: &Task, pattern: &str) -> bool {
    let matches = |name: &Text| name == pattern || fnmatch::matches(name, pattern);
    task.name.as_ref().is_some_and(matches) || matches(&task.title(task.name.as_ref()))
}
