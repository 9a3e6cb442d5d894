//! The variables of one item: the host's, under those of the loop and of `register`.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ferrible_actions::Effect;
use ferrible_config::settings;
use ferrible_inventory::HostId;
use ferrible_playbook::model::{Keyword, Register};
use ferrible_template::{Overlay, Templar};
use ferrible_value::{Error, Map, Result, Text, Value, notice};
use ferrible_vars::Scope;

use super::Job;
use crate::{effects, keywords};

pub(super) struct ItemScope<'a> {
    job: &'a Job,
    pub(super) base: Scope,
    /// `item` and its kin.
    pub(super) loop_vars: Map,
    /// `_task`, and what `register` names.
    pub(super) results: Map,
    /// Set while earlier items of the loop are still on their way. It is raised if this one turns out to need them.
    pub(super) needs_earlier: Option<AtomicBool>,
}

impl<'a> ItemScope<'a> {
    pub(super) fn new(job: &'a Job, base: Scope) -> ItemScope<'a> {
        ItemScope { job, base, loop_vars: Map::new(), results: Map::new(), needs_earlier: None }
    }

    /// The same variables, with what the task's own conditions see of its results.
    pub(super) fn with_results(&self, results: Map) -> ItemScope<'a> {
        ItemScope {
            job: self.job,
            base: self.base.clone(),
            loop_vars: self.loop_vars.clone(),
            results,
            needs_earlier: None,
        }
    }

    /// Takes in an item's facts and new hosts.
    pub(super) fn take_in(&mut self, effects: &[(Option<HostId>, Effect)]) -> Result<()> {
        let Some(host) = self.base.host() else { return Ok(()) };
        effects
            .iter()
            .try_for_each(|(delegate, effect)| effects::apply(self.base.store_mut(), delegate.unwrap_or(host), effect))
    }

    /// Fails if earlier items have yet to finish. The item is then begun anew, once they have.
    pub(super) fn require_earlier(&self) -> Result<()> {
        let Some(flag) = &self.needs_earlier else { return Ok(()) };
        flag.store(true, Relaxed);
        Err(Error::new("This item depends on the ones before it."))
    }

    pub(super) fn was_premature(&self) -> bool {
        self.needs_earlier.as_ref().is_some_and(|flag| flag.load(Relaxed))
    }

    /// Whether a variable is defined, rather than one of the connection's defaults.
    pub(super) fn is_set(&self, name: &str) -> bool {
        self.loop_vars.contains_key(name) || ferrible_template::Scope::get(&self.base, name).is_some()
    }

    fn names_a_result(&self, name: &str) -> bool {
        matches!(name, "_task" | "vars")
            || match &self.job.task.register {
                Some(Register::Name(registered)) => registered == name,
                Some(Register::Projections(projections)) => {
                    projections.iter().any(|(registered, _)| registered == name)
                }
                None => false,
            }
    }

    /// The variables of the host that the task is delegated to, under that host's name.
    fn delegated_variables(&self) -> Option<Value> {
        let scope = Overlay { top: &self.loop_vars, base: &self.base };
        let templar = Templar::new(&self.job.shared.services.templates, &scope);
        let name: Text = keywords::inherited(&templar, &self.job.task.frame, Keyword::DelegateTo).ok()??;
        let variables = ferrible_template::scope_value(std::sync::Arc::new(self.base.of_delegate(&name).ok()?));
        Some(Map::from_iter([(name, variables)]).into())
    }

    /// Connection variables that nobody set still read as what the connection will use.
    fn connection_default(&self, name: &str) -> Option<Value> {
        let Job { task, shared, .. } = self.job;
        let (config, command_line) = (&shared.services.config, &shared.options.command_line);
        let keyword = |keyword| task.frame.nearest(keyword).next().cloned();
        let variable = |name| ferrible_template::Scope::get(&self.base, name);
        match name.strip_prefix("ansible_")? {
            "host" | "ssh_host" => variable("ansible_host")
                .or_else(|| variable("ansible_ssh_host"))
                .or_else(|| variable("inventory_hostname")),
            "connection" => keyword(Keyword::Connection).or_else(|| {
                Some(command_line.connection.clone().unwrap_or_else(|| config.get(&settings::DEFAULT_TRANSPORT)).into())
            }),
            "user" | "ssh_user" => (variable("ansible_user")
                .or_else(|| variable("ansible_ssh_user"))
                .or_else(|| keyword(Keyword::RemoteUser)))
            .or_else(|| {
                command_line.remote_user.clone().or_else(|| config.get(&settings::DEFAULT_REMOTE_USER)).map(Value::from)
            }),
            "port" | "ssh_port" => {
                (variable("ansible_port").or_else(|| variable("ansible_ssh_port")).or_else(|| keyword(Keyword::Port)))
                    .or_else(|| config.get(&settings::DEFAULT_REMOTE_PORT).map(Value::from))
            }
            "timeout" | "ssh_timeout" => Some(config.get(&settings::DEFAULT_TIMEOUT).into()),
            "delegated_vars" => self.delegated_variables(),
            "shell_executable" => Some(config.get(&settings::DEFAULT_EXECUTABLE).into()),
            _ => None,
        }
    }
}

impl ferrible_template::Scope for ItemScope<'_> {
    fn get(&self, name: &str) -> Option<Value> {
        if self.needs_earlier.is_some() && self.names_a_result(name) {
            self.require_earlier().ok()?;
        }
        if name == "vars" {
            let message = "The internal \"vars\" dictionary is deprecated: use the `vars` and `varnames` lookups.";
            notice::deprecate(message, "2.24", self.job.task.origin);
            let mut layers = ferrible_vars::Layers::clone(self.base.layers()?);
            layers.add(ferrible_vars::Level::Magic, [&self.loop_vars, &self.results]);
            return Some(ferrible_template::scope_value(std::sync::Arc::new(self.base.with_layers(layers.into()))));
        }
        let own = self.loop_vars.get(name).or_else(|| self.results.get(name));
        own.or_else(|| self.base.get(name)).or_else(|| self.connection_default(name))
    }

    fn names(&self) -> Vec<Text> {
        let mut names = self.base.names();
        let own = self.loop_vars.keys().chain(self.results.keys()).filter_map(Value::as_text);
        names.extend(own.filter(|name| self.base.get(name).is_none() && *name != "_task").cloned());
        names
    }

    fn action(&self) -> Option<Text> {
        Some(self.job.task.action.written.clone())
    }

    fn select_hosts(&self, patterns: &[Text]) -> Result<Vec<Text>> {
        self.base.select_hosts(patterns)
    }

    fn before_side_effect(&self) -> Result<()> {
        self.require_earlier()
    }
}
