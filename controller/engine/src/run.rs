//! A run: the state that outlives a play.

use std::cell::{Cell, RefCell, RefMut};
use std::sync::Arc;

use ferrible_actions::Services;
use ferrible_events::{Counts, Event, Reporter, Stats};
use ferrible_inventory::HostId;
use ferrible_playbook::model::Playbook;
use ferrible_value::{Error, ErrorKind, Map, Result, Text};
use ferrible_vars::{FactCache, Store};
use foldhash::{HashMap, HashSet};

use crate::ledger::Ledger;
use crate::play::Next;
use crate::pool::{Pool, STACK_BYTES};
use crate::setup::Shared;
use crate::{Setup, globals, wait};

pub struct Run {
    pub(crate) shared: Arc<Shared>,
    pub(crate) pool: Pool,
    pub(crate) ledger: Ledger,
    reporter: RefCell<Box<dyn Reporter>>,
    store: RefCell<Arc<Store>>,
    fact_cache: Option<FactCache>,
    /// Hosts whose facts have changed since the cache was written.
    unsaved: RefCell<HashSet<HostId>>,
    counts: RefCell<HashMap<HostId, Counts>>,
    pub(crate) custom_stats: RefCell<std::collections::BTreeMap<Text, Map>>,
    pub(crate) failed: RefCell<HashSet<HostId>>,
    pub(crate) unreachable: RefCell<HashSet<HostId>>,
    /// `--start-at-task`, until that task is met.
    pub(crate) start_at: RefCell<Option<String>>,
    pub(crate) stepping: Cell<bool>,
}

/// How a playbook ended.
#[derive(Default)]
pub struct Outcome {
    pub failed: Vec<Text>,
    pub unreachable: Vec<Text>,
    /// `max_fail_percentage` stopped it.
    aborted: bool,
}

impl Outcome {
    pub fn exit_code(&self) -> u8 {
        match self {
            Outcome { aborted: true, .. } => 2,
            Outcome { unreachable, .. } if !unreachable.is_empty() => 4,
            Outcome { failed, .. } if !failed.is_empty() => 2,
            _ => 0,
        }
    }
}

impl Run {
    pub fn new(setup: Setup) -> Result<Run> {
        let Setup { config, loader, templates, project, inventory, sessions, options, reporter, console } = setup;
        let globals = globals(&config, &options);
        let mut store = Store::new(config.clone(), loader.clone(), inventory, options.extra_vars.clone(), globals);
        let fact_cache = FactCache::open(&config)?;
        if let Some(cache) = &fact_cache {
            let inventory = store.inventory();
            let hosts: HashSet<_> = inventory.hosts().chain(inventory.host_id("localhost")).collect();
            for host in hosts {
                let name = &store.inventory().host(host).name;
                if options.flush_cache {
                    cache.forget(name);
                } else if let Some(facts) = cache.read(name) {
                    store.add_facts(host, &facts);
                }
            }
        }
        let mut services = Services::new(config.clone(), loader, templates, project, sessions, console);
        services.streams_output = reporter.reads_every_line();
        services.results_are_reported = reporter.reads_whole_results();
        Ok(Run {
            ledger: Ledger::new(&config),
            pool: Pool::new(options.forks),
            reporter: RefCell::new(reporter),
            store: RefCell::new(Arc::new(store)),
            fact_cache,
            unsaved: RefCell::default(),
            counts: RefCell::default(),
            custom_stats: RefCell::default(),
            failed: RefCell::default(),
            unreachable: RefCell::default(),
            start_at: RefCell::new(options.start_at_task.clone()),
            stepping: Cell::new(options.step),
            shared: Arc::new(Shared { services, options }),
        })
    }

    /// What to call on Ctrl-C, from any thread. The playbook then stops its commands, gives its recap, and returns an
    /// error of the kind `Interrupted`.
    pub fn interrupter(&self) -> impl Fn() + Send + Sync + 'static {
        let shared = self.shared.clone();
        move || shared.services.interrupt()
    }

    pub fn playbook(&mut self, playbook: &Playbook) -> Result<Outcome> {
        // Nested includes are nested calls, and the main thread's stack is only as large as the user's limit.
        std::thread::scope(|threads| {
            let builder = std::thread::Builder::new().name("coordinator".into()).stack_size(4 * STACK_BYTES);
            let thread = builder.spawn_scoped(threads, move || self.coordinate(playbook));
            let thread = thread.map_err(|error| Error::new(format!("Cannot start a thread: {error}")))?;
            thread.join().unwrap_or_else(|_| Err(Error::new("ferrible met an internal error, and stopped.")))
        })
    }

    fn coordinate(&mut self, playbook: &Playbook) -> Result<Outcome> {
        self.emit(Event::PlaybookStarted { path: playbook.path.clone() });
        let plays = async {
            for play in &playbook.plays {
                match self.play(play).await? {
                    Next::Play => {}
                    stop => return Ok(stop),
                }
            }
            Ok(Next::Play)
        };
        let ended: Result<Next> = wait::block_on(plays, || self.flush());
        self.save_facts();
        match &ended {
            Err(error) if error.kind() != ErrorKind::Interrupted => self.emit(Event::Error(error.clone())),
            _ => self.emit(Event::Recap(Arc::new(self.stats()))),
        }
        self.flush();
        self.ledger.close();
        let names = |hosts: &RefCell<HashSet<HostId>>| hosts.borrow().iter().map(|host| self.name(*host)).collect();
        Ok(Outcome {
            aborted: ended? == Next::Abort,
            failed: names(&self.failed),
            unreachable: names(&self.unreachable),
        })
    }

    /// Whether `--start-at-task` named a task that no playbook has had so far.
    pub fn is_seeking_start(&self) -> bool {
        self.start_at.borrow().is_some()
    }

    pub(crate) fn emit(&self, event: Event) {
        self.reporter.borrow_mut().report(&event);
    }

    pub(crate) fn flush(&self) {
        self.reporter.borrow_mut().flush();
    }

    pub(crate) fn snapshot(&self) -> Arc<Store> {
        self.store.borrow().clone()
    }

    pub(crate) fn store_mut(&self) -> RefMut<'_, Store> {
        RefMut::map(self.store.borrow_mut(), Arc::make_mut)
    }

    pub(crate) fn name(&self, host: HostId) -> Text {
        self.store.borrow().inventory().host(host).name.clone()
    }

    pub(crate) fn count(&self, host: HostId, change: impl FnOnce(&mut Counts)) {
        change(self.counts.borrow_mut().entry(host).or_default());
    }

    fn stats(&self) -> Stats {
        let hosts = self.counts.borrow().iter().map(|(host, counts)| (self.name(*host), *counts)).collect();
        Stats { hosts, custom: self.custom_stats.borrow().clone() }
    }

    pub(crate) fn note_new_facts(&self, host: HostId) {
        if self.fact_cache.is_some() {
            self.unsaved.borrow_mut().insert(host);
        }
    }

    pub(crate) fn clear_facts(&self, host: HostId) {
        self.store_mut().clear_facts(host);
        self.unsaved.borrow_mut().remove(&host);
        if let Some(cache) = &self.fact_cache {
            cache.forget(&self.name(host));
        }
    }

    pub(crate) fn save_facts(&self) {
        let Some(cache) = &self.fact_cache else { return };
        for host in self.unsaved.take() {
            if let Err(error) = cache.write(&self.name(host), self.snapshot().host(host).facts()) {
                ferrible_value::notice::warn(error);
            }
        }
    }
}
