use ferrible_sdk::command::Output;
use ferrible_sdk::prelude::*;

use super::State;
use super::init_script::InitScript;

/// Start, stop or enable a service through its System V init script.
///
/// # Examples
/// ```yaml
/// - sysvinit: {name: apache2, state: started, enabled: true, runlevels: [3, 5]}
/// ```
///
/// # Returns
/// - `status` (dict): For `enabled` and for the state asked for: whether it changed, and what the tool printed.
#[derive(Args)]
#[args(supports_check_mode, required_one_of = [["state", "enabled"]])]
pub struct Sysvinit {
    /// The script's name in `/etc/init.d`.
    #[arg(aliases = ["service"])]
    pub name: String,
    /// What to do with the service. `restarted` and `reloaded` always act.
    pub state: Option<State>,
    /// Whether it starts at boot.
    pub enabled: Option<bool>,
    /// The seconds between stopping and starting, for `restarted`.
    #[arg(default = 1)]
    pub sleep: u64,
    /// For a script with no `status`: the service runs if `ps` shows this text.
    pub pattern: Option<String>,
    /// More arguments for the script.
    #[arg(aliases = ["args"])]
    pub arguments: Option<String>,
    /// The runlevels that `enabled` is about. By default, those that the script names.
    pub runlevels: Option<Vec<String>>,
    /// Run the script in a session of its own, for a service that doesn't detach itself.
    #[arg(default = false)]
    pub daemonize: bool,
}

fn step(changed: bool, output: Option<Output>) -> Value {
    let (rc, stdout, stderr) =
        output.map(|output| (Some(output.rc), Some(output.stdout), Some(output.stderr))).unwrap_or_default();
    json!({"changed": changed, "rc": rc, "stdout": stdout, "stderr": stderr})
}

/// Brings the service to the state asked for. Returns whether anything changed, and an account of each step.
pub fn converge(module: &Module, args: &Sysvinit, pause: Option<u64>, direct: bool) -> Result<(bool, Map)> {
    let name = &args.name;
    let mut script =
        InitScript::find(name).with_context(|| format!("Could not find the requested service {name}: "))?;
    (script.detached, script.direct) = (args.daemonize, direct);
    let mut steps = Map::from_iter([("enabled".to_owned(), step(false, None))]);
    if let Some(wanted) = args.enabled {
        let runlevels = args.runlevels.as_deref().unwrap_or_default();
        let changed = match runlevels {
            [] => script.is_enabled(None) != wanted,
            _ => runlevels.iter().any(|level| script.is_enabled(Some(level)) != wanted),
        };
        let output = (changed && !module.check_mode()).then(|| script.set_enabled(wanted, runlevels)).transpose()?;
        let mut account = step(changed, output);
        if !runlevels.is_empty() {
            account["runlevels"] = json!(runlevels);
        }
        steps.insert("enabled".to_owned(), account);
    }
    if let Some(state) = args.state {
        let arguments = args.arguments.as_deref().unwrap_or_default();
        let running = state == State::Restarted || script.is_running(args.pattern.as_deref(), arguments)?;
        let verb = state.action(running);
        let acting = verb.filter(|_| !module.check_mode());
        let output = acting.map(|verb| script.control(verb, arguments, pause)).transpose()?;
        if let Some((verb, output)) = acting.zip(output.as_ref()).filter(|(_, output)| !output.success()) {
            return Err(output.error(format!("Failed to {verb} service: {name}")));
        }
        steps.insert(state.to_string(), step(verb.is_some(), output));
    }
    Ok((steps.values().any(|step| step["changed"] == true), steps))
}

fn run(module: &Module, args: Sysvinit) -> Outcome {
    let (changed, steps) = converge(module, &args, Some(args.sleep), true)?;
    module.exit_json().changed(changed).set("name", args.name).set("status", steps)
}

pub fn definition() -> Definition {
    Definition::new("sysvinit", run)
}
