//! Notifying handlers, and running those that were notified.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use ferrible_config::settings;
use ferrible_events::{Event, TaskInfo};
use ferrible_inventory::HostId;
use ferrible_playbook::model::Handler;
use ferrible_template::Templar;
use ferrible_value::{Error, Result, Text, map, notice};
use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::{Batch, Place, Standing};

pub(super) struct Handlers {
    /// In the order of their definition. Included roles add to the end.
    list: RefCell<Vec<Handler>>,
    /// Found when first needed, and again after the list has grown.
    directory: RefCell<Option<Rc<Directory>>>,
    /// What each host's tasks have notified. Names become handlers only at a flush, since a role that is included
    /// meanwhile may bring a later handler of the same name.
    notified: RefCell<HashMap<HostId, IndexSet<Text>>>,
    /// The handlers that each host is yet to run.
    due: RefCell<HashMap<HostId, BTreeSet<usize>>>,
}

/// For each name and topic, the handlers that answer to it.
#[derive(Default)]
struct Directory {
    named: HashMap<Text, usize>,
    listening: HashMap<Text, Vec<usize>>,
}

impl Directory {
    fn answering(&self, notification: &Text) -> impl Iterator<Item = usize> {
        self.named.get(notification).into_iter().chain(self.listening.get(notification).into_iter().flatten()).copied()
    }
}

impl Handlers {
    pub(super) fn new(list: &[Handler]) -> Handlers {
        Handlers {
            list: RefCell::new(list.to_vec()),
            directory: RefCell::default(),
            notified: RefCell::default(),
            due: RefCell::default(),
        }
    }

    pub(super) fn add(&self, handlers: Vec<Handler>) {
        if !handlers.is_empty() {
            self.list.borrow_mut().extend(handlers);
            self.directory.take();
        }
    }
}

impl Batch<'_> {
    pub(super) fn notify(&self, host: HostId, notifications: &[Text], place: Place) -> Result<()> {
        for notification in notifications {
            let directory = self.directory()?;
            if directory.answering(notification).next().is_none() {
                let message = format!(
                    "The requested handler '{notification}' was not found in either the main handlers list nor in the listening handlers list"
                );
                if self.run.shared.services.config.get(&settings::ERROR_ON_MISSING_HANDLER) {
                    let known = directory.named.keys().chain(directory.listening.keys());
                    return Err(Error::new(message).at(notification.origin()).suggest(notification, known));
                }
                notice::warn(message);
            } else if let Some(running) = place.handler {
                self.debts.chain(host, running, &self.make_due(host, notification, &directory));
            } else {
                self.handlers.notified.borrow_mut().entry(host).or_default().insert(notification.clone());
            }
        }
        Ok(())
    }

    fn make_due(&self, host: HostId, notification: &Text, directory: &Directory) -> Vec<usize> {
        let answering: Vec<_> = directory.answering(notification).collect();
        for &index in &answering {
            if self.handlers.due.borrow_mut().entry(host).or_default().insert(index) {
                let task = self.handlers.list.borrow()[index].task.clone();
                self.run.emit(Event::HandlerNotified {
                    handler: task.title(task.name.as_ref()),
                    host: self.run.name(host),
                });
            }
        }
        answering
    }

    /// The handlers that answer to a notification, by their names as written.
    pub(super) fn written_names(&self, notification: &Text) -> Result<Vec<String>> {
        let (directory, list) = (self.directory()?, self.handlers.list.borrow());
        let tasks = directory.answering(notification).map(|index| &list[index].task);
        Ok(tasks.map(|task| task.title(task.name.as_ref()).to_string()).collect())
    }

    pub(super) fn notification_with(&self, test: &dyn Fn(&str) -> bool) -> Result<Option<Text>> {
        let directory = self.directory()?;
        Ok(directory.named.keys().chain(directory.listening.keys()).find(|name| test(name)).cloned())
    }

    /// In Ansible this is a `meta` task that nobody wrote, and callback plugins can ask to see it.
    pub(super) fn announce_handlers(&self, hosts: &[HostId]) {
        if !hosts.is_empty() {
            self.run.emit(Event::HandlersDue(Arc::new(TaskInfo {
                id: self.plan.play.id,
                name: "meta".into(),
                action: "meta".into(),
                resolved_action: "ansible.builtin.meta".into(),
                args: map! { "_raw_params" => "flush_handlers" },
                role: None,
                origin: self.plan.play.origin,
                is_handler: false,
                is_loop: false,
                check_mode: self.run.shared.options.check,
                no_log: false,
            })));
        }
    }

    /// Each handler runs once, in the order of definition. One that is notified after its turn waits for the next flush.
    pub(super) async fn flush_handlers(&self, hosts: &[HostId], place: Place) -> Result<()> {
        let hosts = self.roster.with(hosts, Standing::Going);
        for &host in &hosts {
            let notified = self.handlers.notified.borrow_mut().remove(&host);
            if notified.is_some() && self.run.shared.services.config.get(&settings::DEFAULT_DEBUG) {
                self.say_meta(0, &super::meta::doing("flush_handlers", &self.run.name(host)));
            }
            for notification in notified.into_iter().flatten() {
                self.debts.resolve(host, &notification, &self.make_due(host, &notification, &*self.directory()?));
            }
        }
        let mut turn = 0;
        while let Some((index, hosts)) = self.next_due(&hosts, turn) {
            let task = self.handlers.list.borrow()[index].task.clone();
            Box::pin(self.task(&task, hosts.clone(), Place { handler: Some(index), ..place })).await?;
            self.run.ledger.pay(self.debts.paid_by(index, &self.roster.with(&hosts, Standing::Going)));
            turn = index + 1;
        }
        Ok(())
    }

    /// The first handler from `turn` on that any of the hosts is to run, with those hosts, which then owe it no more.
    fn next_due(&self, hosts: &[HostId], turn: usize) -> Option<(usize, Vec<HostId>)> {
        let mut due = self.handlers.due.borrow_mut();
        let mut hosts = self.roster.with(hosts, Standing::Going);
        let index = *hosts.iter().filter_map(|host| due.get(host)?.range(turn..).next()).min()?;
        hosts.retain(|host| due.get_mut(host).is_some_and(|due| due.remove(&index)));
        Some((index, hosts))
    }

    fn directory(&self) -> Result<Rc<Directory>> {
        if let Some(directory) = &*self.handlers.directory.borrow() {
            return Ok(directory.clone());
        }
        let list = self.handlers.list.borrow();
        let indexed: Vec<_> = list.iter().enumerate().collect();
        let last_section_first = indexed.chunk_by(|a, b| a.1.section == b.1.section).rev().flatten();
        let mut directory = Directory::default();
        let mut heard = HashSet::default();
        for &(index, handler) in last_section_first {
            let name = self.handler_name(handler)?;
            if let Some(name) = &name {
                let roles = handler.task.role.iter().flat_map(|role| [&role.name, &role.full_name]);
                for name in roles.map(|role| format!("{role} : {name}").into()).chain([name.clone()]) {
                    directory.named.entry(name).or_insert(index);
                }
            }
            // Of several listeners with one name, as when a role is used twice, one is enough.
            for topic in handler
                .listen
                .iter()
                .filter(|topic| name.as_ref().is_none_or(|name| heard.insert(((*topic).clone(), name.clone()))))
            {
                directory.listening.entry(topic.clone()).or_default().push(index);
            }
        }
        Ok(self.handlers.directory.borrow_mut().insert(Rc::new(directory)).clone())
    }

    /// A handler's name is rendered once, for no host.
    fn handler_name(&self, handler: &Handler) -> Result<Option<Text>> {
        let Some(name) = handler.task.name.as_ref().filter(|name| name.is_template()) else {
            return Ok(handler.task.name.clone());
        };
        let scope = self.scope(&self.task_layers(&handler.task)?, None)?;
        match Templar::new(&self.run.shared.services.templates, &scope).render(&name.into()) {
            Ok(rendered) => Ok(Some(rendered.to_text())),
            Err(error) => {
                if handler.listen.is_empty() {
                    let message = format!(
                        "Handler '{name}' is unusable because it has no listen topics and the name could not be templated"
                    );
                    notice::warn_at(
                        format_args!("{message} (host-specific variables are not supported in handler names): {error}"),
                        name.origin(),
                    );
                }
                Ok(None)
            }
        }
    }
}
