use ferrible_sdk::prelude::*;

use super::State;
use super::init_script::InitScript;
use super::systemctl::{Scope, Systemctl, Unit, is_offline};

/// The answers of `is-enabled` for which `systemctl enable` has nothing to add.
const ENABLED_STATES: [&str; 4] = ["enabled", "static", "generated", "transient"];

/// Start, stop, enable or mask a systemd unit.
///
/// The steps run in this order: reload the manager, mask, enable, then start or stop.
///
/// # Examples
/// ```yaml
/// - systemd_service: {name: nginx, state: restarted, enabled: true, daemon_reload: true}
/// ```
///
/// # Returns
/// - `status` (dict): The unit's properties before any change, as `systemctl show` prints them.
#[derive(Args, Default)]
#[args(
    supports_check_mode,
    required_one_of = [["state", "enabled", "masked", "daemon_reload", "daemon_reexec"]],
    required_by = [("state", ["name"]), ("enabled", ["name"]), ("masked", ["name"])]
)]
pub struct Systemd {
    /// The unit. Without a suffix it is a service.
    #[arg(aliases = ["service", "unit"])]
    pub name: Option<String>,
    /// What to do with it. `restarted` and `reloaded` always act, and start a unit that is not running.
    pub state: Option<State>,
    /// Whether it starts at boot.
    pub enabled: Option<bool>,
    /// Whether it is impossible to start.
    pub masked: Option<bool>,
    /// Replace links that are in the way.
    pub force: Option<bool>,
    /// Have systemd read its unit files again first.
    #[arg(default = false, aliases = ["daemon-reload"])]
    pub daemon_reload: bool,
    /// Have systemd execute itself again first.
    #[arg(default = false, aliases = ["daemon-reexec"])]
    pub daemon_reexec: bool,
    /// Whose units: the system's, the current user's, or those of all users.
    #[arg(default = "system")]
    pub scope: Scope,
    /// Queue the job, and don't wait for it.
    #[arg(default = false)]
    pub no_block: bool,
    /// Set by the controller when nothing will read `status`.
    #[arg(rename = "_result_unused", default = false, hidden)]
    pub result_unused: bool,
}

/// One unit, being brought to the state asked for. Each step returns whether it changed anything.
struct Manager<'a> {
    module: &'a Module,
    systemctl: Systemctl,
    name: &'a str,
    unit: Unit,
    script: Option<InitScript>,
}

impl Manager<'_> {
    fn require_found(&self) -> Result<()> {
        if !self.unit.found && self.script.is_none() {
            bail!("Could not find the requested service {}: host", self.name);
        }
        Ok(())
    }

    /// What `systemctl` printed, if it failed.
    fn attempt(&self, verb: &str) -> Result<Option<String>> {
        if self.module.check_mode() {
            return Ok(None);
        }
        let output = self.systemctl.run(verb, self.name)?;
        Ok((!output.success()).then(|| output.stdout + &output.stderr))
    }

    fn apply(&self, verb: &str) -> Result<bool> {
        match self.attempt(verb)? {
            Some(complaint) => bail!("Unable to {verb} service {}: {complaint}", self.name),
            None => Ok(true),
        }
    }

    fn set_masked(&mut self, wanted: bool) -> Result<bool> {
        if (self.systemctl.file_state(self.name, &self.unit)? == "masked") == wanted {
            return Ok(false);
        }
        self.unit.file_state = None;
        let verb = if wanted { "mask" } else { "unmask" };
        if let Some(complaint) = self.attempt(verb)? {
            self.require_found()?;
            bail!("Failed to {verb} the service ({}): {}", self.name, complaint.trim());
        }
        Ok(true)
    }

    fn set_enabled(&self, wanted: bool) -> Result<bool> {
        self.require_found()?;
        let state = self.systemctl.file_state(self.name, &self.unit)?;
        let script_decides = self.systemctl.scope == Scope::System && state.is_empty();
        let enabled = ENABLED_STATES.contains(&state.as_str())
            || (script_decides && self.script.as_ref().is_some_and(|script| script.is_enabled(None)));
        if enabled == wanted { Ok(false) } else { self.apply(if wanted { "enable" } else { "disable" }) }
    }

    fn set_state(&self, wanted: State) -> Result<bool> {
        self.require_found()?;
        let Some(active) = self.unit.property("ActiveState") else {
            if !is_offline() {
                return Err(Error::new("Service is in unknown state").set("status", &self.unit.status));
            }
            self.module.warn("Target is a chroot or systemd is offline. This can lead to false positives or prevent the init system tools from working.");
            return Ok(false);
        };
        // A unit that is reloading is up, and one that is stopping may still be waited for.
        let running = matches!(active, "active" | "activating" | "reloading" | "refreshing");
        let running = running || (wanted == State::Stopped && active == "deactivating");
        wanted.action(running).map_or(Ok(false), |verb| self.apply(verb))
    }
}

pub fn run(module: &Module, args: Systemd) -> Outcome {
    let name = args.name.as_deref().unwrap_or_default();
    if let Some(wildcard) = name.chars().find(|letter| "*?[".contains(*letter)) {
        bail!("This module does not currently support using glob patterns, found '{wildcard}' in service name: {name}");
    }
    let systemctl = Systemctl { scope: args.scope, no_block: args.no_block, force: args.force == Some(true) };
    for (verb, wanted) in [("daemon-reload", args.daemon_reload), ("daemon-reexec", args.daemon_reexec)] {
        if !wanted || module.check_mode() {
            continue;
        }
        let output = systemctl.tell_manager(verb)?;
        match output.rc {
            0 => {}
            rc if is_offline() => module.warn(format!(
                "{verb} failed, but target is a chroot or systemd is offline. Continuing. Error was: {rc} / {}",
                output.stderr
            )),
            rc => bail!("failure {rc} during {verb}: {}", output.stderr),
        }
    }
    let mut report = Report::new().set("name", &args.name);
    if name.is_empty() {
        return Ok(report.set("status", Map::new()));
    }
    let unit = systemctl.inspect(name, args.result_unused)?;
    let mut manager = Manager { module, systemctl, name, unit, script: InitScript::find(name) };
    if !manager.unit.found && manager.script.is_some() {
        module.warn(format!("The service ({name}) is actually an init script but the system is managed by systemd"));
    }
    let mut changed = false;
    if let Some(masked) = args.masked {
        changed |= manager.set_masked(masked)?;
    }
    if let Some(enabled) = args.enabled {
        changed |= manager.set_enabled(enabled)?;
        report = report.set("enabled", enabled);
    }
    if let Some(state) = args.state {
        changed |= manager.set_state(state)?;
        report = report.set("state", state.outcome());
    }
    Ok(report.changed(changed).set("status", manager.unit.status))
}

pub fn definition() -> Definition {
    Definition::new("systemd_service", run).aliases(&["systemd"])
}
