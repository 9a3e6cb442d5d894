//! A run's view of the handler journal: what earlier runs owe, and what this one does.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;

use ferrible_config::{Config, settings};
use ferrible_value::{Result, notice};
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use crate::journal::{Debt, Journal};

pub(crate) struct Ledger {
    /// `None` when the journal is turned off.
    journal: Option<Journal>,
    /// What was owed when the run first asked, by cause, until the run takes it on.
    earlier: OnceCell<RefCell<HashMap<String, Vec<Debt>>>>,
    /// What this run has noted or taken on, and not paid.
    unpaid: RefCell<IndexMap<String, Debt>>,
    /// The causes and notifications among those, so that a loop of includes notes each once.
    noted: RefCell<HashSet<(String, String)>>,
    has_written: Cell<bool>,
    needs_sync: Cell<bool>,
}

impl Ledger {
    pub(crate) fn new(config: &Config) -> Ledger {
        let journal = config.get(&settings::HANDLER_JOURNAL).then(|| Journal::new(config));
        let (earlier, unpaid, noted, has_written, needs_sync) = Default::default();
        Ledger { journal, earlier, unpaid, noted, has_written, needs_sync }
    }

    pub(crate) fn is_on(&self) -> bool {
        self.journal.is_some()
    }

    /// A journal that can't be used is no reason to leave a fleet half changed.
    fn with_journal<T: Default>(&self, work: impl FnOnce(&Journal) -> Result<T>) -> T {
        self.journal
            .as_ref()
            .and_then(|journal| work(journal).inspect_err(|error| notice::warn(error)).ok())
            .unwrap_or_default()
    }

    fn earlier(&self) -> &RefCell<HashMap<String, Vec<Debt>>> {
        self.earlier.get_or_init(|| {
            let mut by_cause = HashMap::<_, Vec<_>>::default();
            self.with_journal(Journal::debts)
                .into_iter()
                .for_each(|debt| by_cause.entry(debt.cause.clone()).or_default().push(debt));
            by_cause.into()
        })
    }

    pub(crate) fn has_earlier_debts(&self) -> bool {
        !self.earlier().borrow().is_empty()
    }

    pub(crate) fn take_earlier(&self, cause: &str) -> Vec<Debt> {
        self.earlier().borrow_mut().remove(cause).unwrap_or_default()
    }

    /// Makes an earlier run's debt this one's.
    pub(crate) fn take_on(&self, debt: Debt) {
        self.noted.borrow_mut().insert((debt.cause.clone(), debt.notification.clone()));
        self.unpaid.borrow_mut().insert(debt.id.clone(), debt);
    }

    /// False when the same is owed already.
    pub(crate) fn owe(&self, debt: Debt) -> bool {
        if self.noted.borrow().contains(&(debt.cause.clone(), debt.notification.clone())) {
            return false;
        }
        self.with_journal(|journal| journal.owe(&debt));
        self.has_written.set(true);
        self.needs_sync.set(true);
        self.take_on(debt);
        true
    }

    pub(crate) fn pay(&self, ids: Vec<String>) {
        if ids.is_empty() {
            return;
        }
        for debt in ids.iter().filter_map(|id| self.unpaid.borrow_mut().swap_remove(id)) {
            self.noted.borrow_mut().remove(&(debt.cause, debt.notification));
        }
        self.with_journal(|journal| journal.forget(ids));
        self.has_written.set(true);
    }

    /// After a task, once for all its hosts.
    pub(crate) fn sync(&self) {
        if self.needs_sync.take() {
            self.with_journal(Journal::sync);
        }
    }

    /// After a playbook: names what is left unpaid.
    pub(crate) fn close(&self) {
        if self.has_written.take() {
            self.with_journal(Journal::compact);
        }
        let mut hosts_by_handler = BTreeMap::<_, Vec<_>>::new();
        for debt in self.unpaid.take().into_values() {
            debt.handlers
                .iter()
                .for_each(|handler| hosts_by_handler.entry(handler.clone()).or_default().push(debt.host.clone()));
        }
        self.noted.take();
        for (handler, mut hosts) in hosts_by_handler {
            hosts.sort();
            hosts.dedup();
            notice::warn(format_args!(
                "The handler '{handler}' is still owed on {}. A later run will notify it again; `ferrible handlers` lists what is owed.",
                hosts.join(", ")
            ));
        }
    }
}
