//! Handlers are never lost: a notification is a debt until its handlers have run, in this run or a later one.

use std::cell::RefCell;
use std::collections::BTreeSet;

use ferrible_events::Status;
use ferrible_inventory::HostId;
use ferrible_playbook::model::{Keyword, Task};
use ferrible_template::Templar;
use ferrible_value::{Result, Text, notice};
use foldhash::HashMap;
use sha2::{Digest, Sha256};

use super::{Batch, Place};
use crate::execute::{Completed, Job};
use crate::journal::Debt;

/// The debts of this batch's hosts.
#[derive(Default)]
pub(super) struct Debts(RefCell<HashMap<HostId, Vec<Open>>>);

struct Open {
    id: String,
    notification: Text,
    /// The handlers that have yet to run, known once a flush has begun.
    waiting: Option<BTreeSet<usize>>,
}

impl Debts {
    fn open(&self, host: HostId, id: String, notification: &Text) {
        self.0.borrow_mut().entry(host).or_default().push(Open {
            id,
            notification: notification.clone(),
            waiting: None,
        });
    }

    fn change(&self, host: HostId, change: impl FnMut(&mut Open)) {
        self.0.borrow_mut().get_mut(&host).into_iter().flatten().for_each(change);
    }

    /// A flush has found the handlers that answer to a notification.
    pub(super) fn resolve(&self, host: HostId, notification: &Text, handlers: &[usize]) {
        self.change(host, |open| {
            if open.notification == *notification {
                open.waiting.get_or_insert_default().extend(handlers);
            }
        });
    }

    /// Whatever waits for a handler waits also for the later ones that it notifies.
    pub(super) fn chain(&self, host: HostId, running: usize, notified: &[usize]) {
        self.change(host, |open| {
            if let Some(waiting) = open.waiting.as_mut().filter(|waiting| waiting.contains(&running)) {
                waiting.extend(notified.iter().filter(|handler| **handler > running));
            }
        });
    }

    /// The ids of the debts that are paid, now that the handler has run on the hosts.
    pub(super) fn paid_by(&self, handler: usize, hosts: &[HostId]) -> Vec<String> {
        let mut debts = self.0.borrow_mut();
        let is_paid = |open: &mut Open| {
            open.waiting.as_mut().is_some_and(|waiting| waiting.remove(&handler) && waiting.is_empty())
        };
        let mut paid = Vec::new();
        for host in hosts {
            paid.extend(
                debts.get_mut(host).into_iter().flat_map(|open| open.extract_if(.., is_paid)).map(|open| open.id),
            );
        }
        paid
    }
}

impl Batch<'_> {
    /// Takes on what earlier runs owe for this task and host, and notes what it owes now.
    pub(super) fn account(&self, job: &Job, completed: &Completed, place: Place) -> Result<()> {
        let (ledger, Completed { host, result, .. }) = (&self.run.ledger, completed);
        if !ledger.is_on() || !job.task.frame.has(Keyword::Notify) || place.handler.is_some() {
            return Ok(());
        }
        let has_passed = result.ignored || !matches!(result.status, Status::Failed | Status::Unreachable);
        // A loop that failed part of the way has made its changes all the same.
        let owes =
            completed.data.flag("changed") && !result.ignored && !job.info.check_mode && !completed.notify.is_empty();
        if !owes && !ledger.has_earlier_debts() {
            return Ok(());
        }
        let cause = self.cause(job, *host)?;
        if has_passed {
            ledger.take_earlier(&cause).into_iter().try_for_each(|debt| self.notify_again(*host, debt))?;
        }
        for notification in completed.notify.iter().filter(|_| owes) {
            let debt = Debt {
                id: format!("{:016x}", fastrand::u64(..)),
                project: self.plan.play.folder.display().to_string(),
                host: result.host.to_string(),
                task: job.task.title(job.task.name.as_ref()).to_string(),
                handlers: self.written_names(notification)?,
                since: chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Secs, true),
                cause: cause.clone(),
                notification: digest([notification.as_str()]),
            };
            let id = debt.id.clone();
            if !debt.handlers.is_empty() && ledger.owe(debt) {
                self.debts.open(*host, id, notification);
            }
        }
        Ok(())
    }

    fn notify_again(&self, host: HostId, debt: Debt) -> Result<()> {
        let Debt { host: name, task, since, .. } = &debt;
        let handlers = debt.handlers.join("', '");
        let why = format!("'{task}' changed {name} at {since}, and that run did not get to '{handlers}'");
        match self.notification_with(&|name| digest([name]) == debt.notification)? {
            _ if self.run.shared.options.check => notice::warn(format_args!("{why}. A real run will notify it again.")),
            Some(notification) => {
                notice::warn(format_args!("{why}: notifying it again."));
                self.notify(host, std::slice::from_ref(&notification), Place::default())?;
                self.debts.open(host, debt.id.clone(), &notification);
                self.run.ledger.take_on(debt);
            }
            None => notice::warn(format_args!(
                "{why}. No handler answers to that now; `ferrible handlers forget` drops the debt."
            )),
        }
        Ok(())
    }

    /// What tells one debt's origin from another's. Lines move as files are edited, so they are no part of it; and
    /// two inventories may use one name for different machines, so the address is.
    fn cause(&self, job: &Job, host: HostId) -> Result<String> {
        let scope = self.scope(&job.layers, Some(host))?;
        let address = Templar::new(&self.run.shared.services.templates, &scope).variable("ansible_host").ok().flatten();
        let Task { name, action, args, origin, .. } = &*job.task;
        Ok(digest([
            &self.plan.play.folder.display().to_string(),
            self.run.name(host).as_str(),
            &address.unwrap_or_default().to_string(),
            &origin.map(|origin| origin.source.to_string()).unwrap_or_default(),
            &name.as_ref().map_or_else(|| format!("{} {args:?}", action.resolved), Text::to_string),
        ]))
    }
}

fn digest<const N: usize>(parts: [&str; N]) -> String {
    hex::encode(&Sha256::digest(parts.join("\0"))[..16])
}
