//! `service`, and the modules for each init system that it picks from.

pub mod facts;
mod init_script;
mod systemctl;
pub mod systemd;
pub mod sysvinit;

use ferrible_sdk::prelude::*;

use self::systemctl::Scope;
use self::systemd::Systemd;
use self::sysvinit::Sysvinit;

#[derive(Choices, Clone, Copy, PartialEq)]
pub enum State {
    Reloaded,
    Restarted,
    Started,
    Stopped,
}

impl State {
    /// What to tell a service that is `running`, or isn't.
    fn action(self, running: bool) -> Option<&'static str> {
        match (self, running) {
            (Self::Started, true) | (Self::Stopped, false) => None,
            (Self::Stopped, true) => Some("stop"),
            (Self::Restarted, true) => Some("restart"),
            (Self::Reloaded, true) => Some("reload"),
            (_, false) => Some("start"),
        }
    }

    /// The state that the service is left in.
    fn outcome(self) -> Self {
        if self == Self::Stopped { self } else { Self::Started }
    }
}

/// Start, stop or enable a service, under whichever init system the host has.
///
/// systemd, OpenRC and System V init scripts are supported.
///
/// # Examples
/// ```yaml
/// - service: {name: nginx, state: started, enabled: true}
/// ```
#[derive(Args)]
#[args(supports_check_mode)]
struct Service {
    /// The service.
    #[arg(aliases = ["service", "unit"])]
    name: Option<String>,
    /// What to do with it. `restarted` and `reloaded` always act, and start a service that is not running.
    state: Option<State>,
    /// Whether it starts at boot.
    enabled: Option<bool>,
    /// The seconds between stopping and starting, for `restarted`. Not for systemd.
    sleep: Option<u64>,
    /// For a script with no `status`: the service runs if `ps` shows this text. Not for systemd.
    pattern: Option<String>,
    /// The OpenRC runlevel that `enabled` is about.
    #[arg(default = "default")]
    runlevel: String,
    /// More arguments for the init script. Not for systemd.
    #[arg(default = "", aliases = ["args"])]
    arguments: String,
    /// The init system, such as `systemd`, `openrc` or `sysvinit`.
    #[arg(rename = "use", default = "auto")]
    init_system: String,
    #[arg(flatten)]
    specific: Specific,
}

/// Options of one init system's own module, which `service` passes on.
#[derive(Args)]
struct Specific {
    #[arg(hidden)]
    masked: Option<bool>,
    #[arg(hidden)]
    force: Option<bool>,
    #[arg(hidden, default = false, aliases = ["daemon-reload"])]
    daemon_reload: bool,
    #[arg(hidden, default = false, aliases = ["daemon-reexec"])]
    daemon_reexec: bool,
    #[arg(hidden, default = "system")]
    scope: Scope,
    #[arg(hidden, default = false)]
    no_block: bool,
    #[arg(hidden)]
    runlevels: Option<Vec<String>>,
    #[arg(hidden, default = false)]
    daemonize: bool,
    #[arg(hidden, default = false, rename = "_result_unused")]
    result_unused: bool,
}

fn run(module: &Module, args: Service) -> Outcome {
    let chosen = args.init_system.to_lowercase();
    match chosen.rsplit('.').next().unwrap_or_default() {
        "systemd" | "systemd_service" => with_systemd(module, args),
        "auto" | "service" if ferrible_modules_facts::uses_systemd() => with_systemd(module, args),
        _ => with_init_script(module, args),
    }
}

fn refuse_options(module: &Module, init_system: &str, options: &[&str]) -> Result<()> {
    match options.iter().find(|option| module.supplied(option)) {
        Some(option) => bail!("Unsupported parameters for (service) module under {init_system}: {option}"),
        None => Ok(()),
    }
}

fn with_systemd(module: &Module, args: Service) -> Outcome {
    refuse_options(module, "systemd", &["runlevels", "daemonize"])?;
    for option in ["pattern", "runlevel", "sleep", "arguments"].into_iter().filter(|option| module.supplied(option)) {
        module.warn(format!("Ignoring \"{option}\" as it is not used in \"systemd\""));
    }
    let Service { name, state, enabled, .. } = args;
    let Specific { masked, force, daemon_reload, daemon_reexec, scope, no_block, result_unused, .. } = args.specific;
    let wishes = [("state", state.is_some()), ("enabled", enabled.is_some()), ("masked", masked.is_some())];
    if let Some((option, _)) = wishes.iter().find(|(_, given)| *given && name.is_none()) {
        bail!("missing parameter(s) required by '{option}': name");
    }
    systemd::run(
        module,
        Systemd { name, state, enabled, masked, force, daemon_reload, daemon_reexec, scope, no_block, result_unused },
    )
}

fn with_init_script(module: &Module, args: Service) -> Outcome {
    refuse_options(
        module,
        "init scripts",
        &["masked", "force", "daemon_reload", "daemon_reexec", "scope", "no_block"],
    )?;
    let Service { state, enabled, pattern, .. } = args;
    let name = args.name.context("missing required arguments: name")?;
    if state.is_none() && enabled.is_none() {
        bail!("one of the following is required: state, enabled");
    }
    let runlevels = if init_script::is_openrc() { Some(vec![args.runlevel]) } else { args.specific.runlevels };
    let daemonize = args.specific.daemonize;
    let wish =
        Sysvinit { name, state, enabled, sleep: 0, pattern, arguments: Some(args.arguments), runlevels, daemonize };
    let (changed, _) = sysvinit::converge(module, &wish, args.sleep, false)?;
    let mut report = Report::new().changed(changed).set("name", wish.name);
    if let Some(enabled) = enabled {
        report = report.set("enabled", enabled);
    }
    if let Some(state) = state {
        report = report.set("state", state.outcome());
    }
    Ok(report)
}

pub fn definition() -> Definition {
    Definition::new("service", run)
}
