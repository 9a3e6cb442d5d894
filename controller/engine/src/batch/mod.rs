//! The coordinator's walk through a play, for one batch of hosts.
//!
//! The walk follows the play's own nesting, with a list of the hosts that have come that far. `linear` is one walk
//! with every host, so each task is a barrier; `free` is a walk for each host.

mod apply;
mod debts;
mod debugger;
mod dispatch;
mod handlers;
mod includes;
mod meta;
mod roster;
mod task;
mod walk;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use ferrible_config::settings;
use ferrible_inventory::HostId;
use ferrible_playbook::model::{Role, Task};
use ferrible_value::{Result, Value, map};
use ferrible_vars::{Layers, Level, Scope};
use futures_util::stream::{self, TryStreamExt};

use self::debts::Debts;
use self::dispatch::Throttles;
use self::handlers::Handlers;
use self::roster::{Roster, Standing};
use self::walk::Place;
use crate::play::{Plan, Strategy};
use crate::{Run, magic, vars_files};

pub(crate) struct Batch<'a> {
    run: &'a Run,
    plan: &'a Plan,
    hosts: &'a [HostId],
    roster: Roster,
    handlers: Handlers,
    debts: Debts,
    throttles: Throttles,
    /// The play's roles, and those included in public so far.
    roles: RefCell<Vec<Arc<Role>>>,
    /// The play's layers, until the roles or the hosts in play change.
    layers: RefCell<Option<Arc<Layers>>>,
    ending: Cell<Ending>,
    connected_ahead: Cell<bool>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Ending {
    pub(crate) aborted: bool,
    pub(crate) play_ended: bool,
}

impl<'a> Batch<'a> {
    pub(crate) fn new(run: &'a Run, plan: &'a Plan, hosts: &'a [HostId]) -> Batch<'a> {
        let is_lost = |host: &HostId| run.failed.borrow().contains(host) || run.unreachable.borrow().contains(host);
        Batch {
            run,
            plan,
            hosts,
            roster: Roster::new(
                hosts.iter().map(|host| (*host, if is_lost(host) { Standing::Gone } else { Standing::Going })),
            ),
            handlers: Handlers::new(&plan.play.handlers),
            debts: Debts::default(),
            throttles: Throttles::default(),
            roles: RefCell::new(plan.play.roles.clone()),
            layers: RefCell::default(),
            ending: Cell::default(),
            connected_ahead: Cell::new(false),
        }
    }

    pub(crate) async fn run(self) -> Result<Ending> {
        if !self.has_start_task() {
            return Ok(Ending::default());
        }
        let alone = stream::iter(self.hosts.chunks(1).map(Ok));
        match self.plan.strategy {
            Strategy::Linear => self.sections(self.hosts).await?,
            Strategy::Free => alone.try_for_each_concurrent(None, |host| self.sections(host)).await?,
            Strategy::HostPinned => {
                alone.try_for_each_concurrent(self.run.pool.limit(), |host| self.sections(host)).await?
            }
        }
        self.run.failed.borrow_mut().extend(self.roster.with(self.hosts, Standing::Failing));
        // Ctrl-C may have cut the last task's loop short.
        self.run.shared.services.check_interrupt()?;
        Ok(self.ending.get())
    }

    async fn sections(&self, hosts: &[HostId]) -> Result<()> {
        let play = &self.plan.play;
        if let Some(gather) = &play.gather {
            self.task(gather, self.needing_facts(hosts), Place::default()).await?;
        }
        if let Some(validate) = &play.validate {
            self.task(validate, self.roster.with(hosts, Standing::Going), Place::default()).await?;
        }
        for section in [&play.pre_tasks, &play.tasks, &play.post_tasks] {
            let entered = self.roster.with(hosts, Standing::Going);
            self.steps(section, &entered, Place::default()).await?;
            self.announce_handlers(&entered);
            let flush = self.flush_handlers(&entered, Place::default());
            if self.plan.force_handlers { self.even_if_failing(&entered, flush).await? } else { flush.await? }
        }
        Ok(())
    }

    fn needing_facts(&self, hosts: &[HostId]) -> Vec<HostId> {
        let gathering = self.run.shared.services.config.get(&settings::DEFAULT_GATHERING);
        let store = self.run.snapshot();
        let mut hosts = self.roster.with(hosts, Standing::Going);
        hosts.retain(|host| match (gathering.as_str(), self.plan.gather_facts) {
            (_, Some(false)) | ("explicit", None) => false,
            ("smart", _) => !store.has_gathered(*host),
            _ => true,
        });
        hosts
    }

    /// Called when the roles or the hosts in play have changed.
    fn forget_layers(&self) {
        self.layers.take();
    }

    fn play_layers(&self) -> Result<Arc<Layers>> {
        if let Some(layers) = &*self.layers.borrow() {
            return Ok(layers.clone());
        }
        let Plan { play, name, prompted, hosts: all, host_names, .. } = self.plan;
        let mut layers = magic::play_layers(play, name, prompted, &self.roles.borrow());
        let (failed, unreachable) = (self.run.failed.borrow(), self.run.unreachable.borrow());
        let in_play =
            |host: &&HostId| !(self.roster.has_left(**host) || failed.contains(host) || unreachable.contains(host));
        let names = |hosts: &[HostId]| hosts.iter().filter(in_play).map(|host| self.run.name(*host)).collect::<Value>();
        let batch = names(self.hosts);
        // With `serial: 1`, listing the whole play for each batch would take time by the square of the hosts.
        let is_whole = failed.is_empty() && unreachable.is_empty() && batch.as_items().len() == self.hosts.len();
        let hosts = map! {
            "ansible_play_hosts_all" => host_names,
            "ansible_play_hosts" => if is_whole { host_names.clone() } else { names(all) },
            "ansible_play_batch" => &batch,
            "play_hosts" => batch,
        };
        layers.add(Level::Magic, [&hosts]);
        let mut layers = Arc::new(layers);
        if !vars_files::differ_by_host(play) {
            let services = &self.run.shared.services;
            let scope = Scope::of_play(self.run.snapshot(), layers.clone());
            layers = vars_files::with_vars_files(play, &scope, &layers, &services.templates, &services.loader)?;
        }
        Ok(self.layers.borrow_mut().insert(layers).clone())
    }

    fn task_layers(&self, task: &Task) -> Result<Arc<Layers>> {
        Ok(Arc::new(magic::task_layers(Layers::clone(&*self.play_layers()?), &self.plan.play, task)))
    }

    /// What the coordinator renders a task's name, `run_once` and the like with.
    fn scope(&self, layers: &Arc<Layers>, host: Option<HostId>) -> Result<Scope> {
        crate::execute::scope_of(&self.run.shared, &self.plan.play, self.run.snapshot(), layers, host)
    }
}
