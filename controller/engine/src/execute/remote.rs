//! The host that a task connects to, and how.

use ferrible_actions::{Engine, News};
use ferrible_inventory::Inventory;
use ferrible_playbook::model::{Frame, Keyword};
use ferrible_template::{Overlay, Templar};
use ferrible_transport::{Keywords, Target};
use ferrible_value::{Error, Map, Result, Text, Value, map};
use ferrible_vars::Scope;

use super::arguments::render_entries;
use super::attempt::Prepared;
use super::{Execution, ItemScope};
use crate::keywords;

pub(super) struct Delegate {
    pub(super) name: Text,
    pub(super) scope: Scope,
    /// `None` when a host is delegated to itself.
    pub(super) label: Option<Text>,
}

/// The engine, as one attempt's action sees it.
pub(super) struct Remote<'a> {
    pub(super) execution: &'a Execution<'a>,
    pub(super) prepared: &'a Prepared,
    pub(super) scope: &'a ItemScope<'a>,
    pub(super) templar: &'a Templar<'a>,
}

impl Execution<'_> {
    pub(super) fn delegate(&self, name: Text, scope: &ItemScope) -> Result<Delegate> {
        if name.is_empty() {
            return Err(Error::new("Empty hostname produced from delegate_to.").at(name.origin()));
        }
        let scope = scope.base.of_delegate(&name)?;
        let address =
            self.templar(&scope).variable("ansible_host").ok().flatten().filter(|address| *address != name.as_str());
        let label = address.map_or_else(|| name.clone(), |address| format!("{name}({address})").into());
        Ok(Delegate { label: (name != self.name).then_some(label), name, scope })
    }
}

impl Remote<'_> {
    /// Connection variables are the delegate's own, though `inventory_hostname` in them stays the task's host.
    fn with_variables<T>(&self, work: impl FnOnce(&dyn Fn(&str) -> Result<Option<Value>>) -> Result<T>) -> Result<T> {
        let Some(delegate) = &self.prepared.delegate else {
            return work(&|name| if self.scope.is_set(name) { self.templar.variable(name) } else { Ok(None) });
        };
        let mut own = map! { "inventory_hostname" => &self.execution.name };
        own.update(&self.scope.loop_vars);
        let scope = Overlay { top: &own, base: &delegate.scope };
        let templar = self.execution.templar(&scope);
        work(&|name| templar.variable(name))
    }

    fn keywords(&self) -> Result<Keywords> {
        connection_keywords(self.templar, &self.execution.task.frame)
    }
}

pub(super) fn connection_keywords(templar: &Templar, frame: &Frame) -> Result<Keywords> {
    let text =
        |keyword| Ok::<_, Error>(keywords::inherited::<Text>(templar, frame, keyword)?.map(|text| text.to_string()));
    Ok(Keywords {
        connection: text(Keyword::Connection)?,
        remote_user: text(Keyword::RemoteUser)?,
        port: keywords::inherited(templar, frame, Keyword::Port)?,
        r#become: keywords::inherited(templar, frame, Keyword::Become)?,
        become_user: text(Keyword::BecomeUser)?,
        become_method: text(Keyword::BecomeMethod)?,
        become_flags: text(Keyword::BecomeFlags)?,
        become_exe: text(Keyword::BecomeExe)?,
    })
}

impl Engine for Remote<'_> {
    fn remote_name(&self) -> &Text {
        self.prepared.delegate.as_ref().map_or(&self.execution.name, |delegate| &delegate.name)
    }

    fn remote_variable(&self, name: &str) -> Result<Option<Value>> {
        self.with_variables(|variable| variable(name))
    }

    fn target(&self) -> Result<Target> {
        let (shared, keywords) = (&self.execution.job.shared, self.keywords()?);
        self.with_variables(|variables| {
            shared.services.target(self.remote_name(), &keywords, &shared.options.command_line, variables)
        })
        .inspect(|target| self.execution.connection.set(Some(target.login.connection)))
    }

    fn target_behind_delegate(&self) -> Result<Option<Target>> {
        let (shared, name) = (&self.execution.job.shared, &self.execution.name);
        let variables = |name: &str| self.templar.variable(name);
        let resolve = |_| shared.services.target(name, &self.keywords()?, &shared.options.command_line, &variables);
        self.prepared.delegate.as_ref().map(resolve).transpose()
    }

    fn environment(&self) -> Result<Vec<(String, String)>> {
        let environment = self.execution.environment(&self.prepared.action, self.templar)?;
        Ok(environment.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect())
    }

    fn defaults_of(&self, module: &str) -> Result<Map> {
        render_entries(&self.execution.module_defaults(module, self.templar)?, &[], self.templar)
    }

    fn inventory(&self) -> &Inventory {
        self.scope.base.store().inventory()
    }

    fn report(&self, news: News) {
        self.execution.report(news, self.prepared);
    }
}
