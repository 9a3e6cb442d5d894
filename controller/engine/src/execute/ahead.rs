//! Connects to hosts while they wait for a fork.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use ferrible_actions::Reach;
use ferrible_inventory::HostId;
use ferrible_playbook::model::Keyword;
use ferrible_template::Templar;
use ferrible_transport::Target;
use ferrible_value::Result;
use ferrible_vars::Store;

use super::{ItemScope, Job, is_include, remote, scope_of};

/// Each takes a thread until it is connected.
const MOST_AHEAD: usize = 256;

impl Job {
    /// Whether the task is certain to want a session on each of its hosts.
    pub(crate) fn always_connects(&self) -> bool {
        let (task, frame) = (&self.task, &self.task.frame);
        let needs_session = task.builtin().is_some_and(|name| {
            !matches!(name, "raw" | "reboot" | "wait_for_connection")
                && ferrible_actions::find(name).is_none_or(|action| action.reach == Reach::Host)
        });
        let is_plain = task.repeat.is_none() && !is_include(task) && frame.gathered(Keyword::When).is_empty();
        needs_session && is_plain && frame.nearest(Keyword::DelegateTo).next().is_none()
    }

    pub(crate) fn connect_ahead(&self, store: &Arc<Store>, hosts: &[HostId]) {
        for &host in hosts.iter().take(MOST_AHEAD) {
            let name = &store.inventory().host(host).name;
            // The task itself reports what is wrong with the settings.
            if let Ok(target) = self.target_of(store, host, name) {
                self.shared.services.sessions.preconnect(name, &target);
            }
        }
    }

    fn target_of(&self, store: &Arc<Store>, host: HostId, name: &str) -> Result<Target> {
        let (shared, services) = (&self.shared, &self.shared.services);
        let mut scope = ItemScope::new(self, scope_of(shared, &self.play, store.clone(), &self.layers, Some(host))?);
        // A lookup must not run an extra time, so one that is met makes this fail.
        scope.needs_earlier = Some(AtomicBool::new(false));
        let templar = Templar::new(&services.templates, &scope);
        let keywords = remote::connection_keywords(&templar, &self.task.frame)?;
        let variables = |name: &str| if scope.is_set(name) { templar.variable(name) } else { Ok(None) };
        let target = services.target(name, &keywords, &shared.options.command_line, &variables)?;
        if scope.was_premature() { scope.require_earlier().map(|()| target) } else { Ok(target) }
    }
}
