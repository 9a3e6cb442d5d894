//! `meta` tasks, which act on the run rather than on a host.

use std::sync::Arc;

use ferrible_events::{Event, Status, TaskInfo};
use ferrible_inventory::{Context, HostId};
use ferrible_playbook::model::{Keyword, Task};
use ferrible_template::Templar;
use ferrible_value::{Error, Result, Text, map, notice};
use ferrible_vars::Layers;

use super::{Batch, Ending, Place, Standing};
use crate::keywords;

const FOR_EACH_HOST: [&str; 5] = ["end_host", "end_role", "flush_handlers", "noop", "reset_connection"];
const FOR_ALL_HOSTS: [&str; 5] = ["clear_facts", "clear_host_errors", "end_batch", "end_play", "refresh_inventory"];

impl Batch<'_> {
    pub(super) async fn meta(
        &self,
        task: &Task,
        info: &Arc<TaskInfo>,
        layers: &Arc<Layers>,
        hosts: &[HostId],
        place: Place,
    ) -> Result<()> {
        let (action, chosen) = self.choose_hosts(task, info, layers, hosts)?;
        if chosen.is_empty() {
            return Ok(());
        }
        match action.as_str() {
            "flush_handlers" if place.handler.is_some() => {
                return Err(Error::new("flush_handlers cannot be used as a handler").at(task.origin));
            }
            "flush_handlers" => self.flush_handlers(&chosen, place).await?,
            "end_host" => self.end(&chosen),
            "end_role" => self.end_role(task, &chosen)?,
            "reset_connection" => {
                chosen.iter().for_each(|host| self.run.shared.services.sessions.reset(&self.run.name(*host)))
            }
            "clear_facts" => self.hosts.iter().for_each(|host| self.run.clear_facts(*host)),
            "clear_host_errors" => self.clear_errors(),
            "end_batch" | "end_play" => {
                self.end(&self.roster.with(self.hosts, Standing::Going));
                self.ending.set(Ending { play_ended: action == "end_play", ..self.ending.get() });
            }
            "refresh_inventory" => self.refresh_inventory()?,
            _ => {}
        }
        Ok(())
    }

    /// The action, and the hosts whose `when` holds.
    fn choose_hosts(
        &self,
        task: &Task,
        info: &Arc<TaskInfo>,
        layers: &Arc<Layers>,
        hosts: &[HostId],
    ) -> Result<(Text, Vec<HostId>)> {
        let (mut action, mut chosen) = (Text::default(), Vec::new());
        for &host in hosts {
            let scope = self.scope(layers, Some(host))?;
            let templar = Templar::new(&self.run.shared.services.templates, &scope);
            action = keywords::own(&templar, "meta", task.args.get("_raw_params"))?.unwrap_or_default();
            let is_for_all = FOR_ALL_HOSTS.contains(&action.as_str());
            if !is_for_all && !FOR_EACH_HOST.contains(&action.as_str()) {
                let error = Error::new(format!("invalid meta action requested: {action}")).at(task.origin);
                return Err(error.suggest(&action, FOR_ALL_HOSTS.iter().chain(&FOR_EACH_HOST)));
            }
            self.run.emit(Event::TaskStarted(info.clone()));
            let mut conditions = task.frame.gathered(Keyword::When);
            if matches!(action.as_str(), "noop" | "refresh_inventory") && !std::mem::take(&mut conditions).is_empty() {
                notice::warn(format_args!("{action} task does not support when conditional"));
            }
            let name = self.run.name(host);
            if keywords::first_false(&templar, "when", conditions)?.is_none() {
                self.say_meta(2, &doing(&action, &name));
                chosen.push(host);
            } else {
                let reason = skip_reason(&action, &name);
                let message = if action == "end_host" { reason.replace("False", "false") } else { action.to_string() };
                let data = map! { "changed" => false, "skipped" => true, "msg" => message, "skip_reason" => &reason };
                self.say_meta(2, &reason);
                self.run.emit(Event::HostFinished(Arc::new(self.result(info, host, Status::Skipped, data))));
            }
            if is_for_all {
                break;
            }
        }
        Ok((action, chosen))
    }

    pub(super) fn say_meta(&self, verbosity: u8, text: &str) {
        if notice::verbosity() >= verbosity {
            self.run.emit(Event::Message(format!("META: {text}")));
        }
    }

    fn end(&self, hosts: &[HostId]) {
        // A host that ends inside an `always` has failed all the same.
        self.run.failed.borrow_mut().extend(hosts.iter().filter(|host| self.roster.has_left(**host)));
        self.roster.set(hosts, Standing::Gone);
        self.roster.set_left(hosts, true);
        self.forget_layers();
    }

    fn end_role(&self, task: &Task, hosts: &[HostId]) -> Result<()> {
        let role = task
            .role
            .as_ref()
            .ok_or_else(|| Error::parse("Cannot execute 'end_role' from outside of a role").at(task.origin))?;
        hosts.iter().for_each(|host| self.roster.note_role_ran(*host, role.identity));
        self.roster.set(hosts, Standing::LeavingRole);
        Ok(())
    }

    /// The hosts take part in later plays. Those that had already dropped out of this one stay out of it.
    fn clear_errors(&self) {
        self.roster.set(&self.roster.with(self.hosts, Standing::Failing), Standing::Gone);
        self.roster.set_left(&self.roster.with(self.hosts, Standing::Going), false);
        self.roster.set_pardoned(self.hosts, true);
        for host in self.hosts {
            self.run.failed.borrow_mut().remove(host);
            self.run.unreachable.borrow_mut().remove(host);
        }
        self.forget_layers();
    }

    fn refresh_inventory(&self) -> Result<()> {
        let (services, folder) = (&self.run.shared.services, &self.plan.play.folder);
        let extra_vars = &self.run.shared.options.extra_vars;
        let mut store = self.run.store_mut();
        store.inventory_mut().reload(&Context {
            config: &services.config,
            loader: &services.loader,
            extra_vars,
            playbook_dir: Some(folder),
        })?;
        store.reread_folders(folder);
        Ok(())
    }
}

pub(super) fn doing(action: &str, host: &str) -> String {
    match action {
        "flush_handlers" => format!("triggered running handlers for {host}"),
        "end_host" => format!("ending play for {host}"),
        "end_role" => format!("ending role for {host}"),
        "end_batch" => "ending batch".to_owned(),
        "end_play" => "ending play".to_owned(),
        "clear_facts" => "facts cleared".to_owned(),
        "clear_host_errors" => "cleared host errors".to_owned(),
        other => other.replace('_', " "),
    }
}

fn skip_reason(action: &str, host: &str) -> String {
    let consequence = match action {
        "flush_handlers" => format!(", not running handlers for {host}"),
        "clear_facts" => format!(", not clearing facts and fact cache for {host}"),
        "clear_host_errors" => format!(", not clearing host error state for {host}"),
        "end_batch" => ", continuing current batch".to_owned(),
        "end_play" => ", continuing play".to_owned(),
        "end_host" | "end_role" => format!(", continuing execution for {host}"),
        _ => String::new(),
    };
    format!("{action} conditional evaluated to False{consequence}")
}
