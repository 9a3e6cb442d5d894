use std::time::Duration;

use ferrible_config::settings;
use ferrible_playbook::model::Provider;
use ferrible_sdk::Args;
use ferrible_value::{Error, ErrorKind, Map, Result, Value, map, notice};

use crate::{Builtin, Context, Modes, Reach, Sent, Shown, Step, user_module};

/// Gather facts with the modules that the `facts_modules` setting names, by default `setup`.
///
/// Every other option is passed to those modules.
#[derive(Args)]
#[args(supports_check_mode)]
#[expect(dead_code, reason = "any name is an option, so these are declared for the documentation alone")]
struct GatherFacts {
    /// Run the modules at the same time, and hold each to `gather_timeout`.
    parallel: Option<bool>,
}

const SETUP_ONLY: [&str; 3] = ["gather_subset", "gather_timeout", "filter"];

/// The values of `ansible_network_os` that have a module for facts, each with its collection.
const NETWORK_SYSTEMS: [&str; 12] = [
    "arista.eos.eos",
    "cisco.asa.asa",
    "cisco.ios.ios",
    "cisco.iosxr.iosxr",
    "cisco.nxos.nxos",
    "community.network.ironware",
    "extreme.exos.exos",
    "extreme.slxos.slxos",
    "extreme.voss.voss",
    "frr.frr.frr",
    "junipernetworks.junos.junos",
    "vyos.vyos.vyos",
];

pub(super) fn action() -> Builtin {
    Builtin::with_options::<GatherFacts>("gather_facts", Reach::Host, run)
}

fn run(context: &Context) -> Result<Step> {
    context.show(Shown::Never);
    let mut all = map! { "ansible_facts" => Map::new() };
    let mut failures = Map::new();
    let modules = modules(context)?;
    let mut started: Box<dyn Iterator<Item = _>> = Box::new(modules.iter().map(|name| start(context, name)));
    if context.args.flag("parallel") {
        started = Box::new(started.collect::<Vec<_>>().into_iter());
    }
    for (name, wait) in modules.iter().zip(started) {
        let mut result = wait?()?;
        if result.flag("failed") {
            failures.insert(name, result);
        } else if !result.flag("skipped") {
            result.remove("invocation");
            all = ferrible_template::combine(all, &result, true, "append_rp");
        }
    }
    if !failures.is_empty() {
        let names: Vec<_> = failures.keys().map(Value::to_string).collect();
        let message = format!("The following modules failed to execute: {}.", names.join(", "));
        all.update(&map! { "failed" => true, "msg" => message, "failed_modules" => failures });
    }
    all.merge(&map! { "ansible_facts" => map! { "_ansible_facts_gathered" => true } });
    Ok(Step::Done(all))
}

/// The modules to run, with `smart` replaced by the one that suits the host.
fn modules(context: &Context) -> Result<Vec<String>> {
    let mut modules =
        context.config().for_host(&settings::FACTS_MODULES, &|name| context.engine.remote_variable(name))?;
    let Some(position) = modules.iter().position(|name| name == "smart") else { return Ok(modules) };
    modules.remove(position);
    let has_setup = modules.iter().any(|name| is_setup(name));
    let Some(system) = context.engine.remote_variable("ansible_network_os")?.filter(Value::is_truthy) else {
        modules.extend((!has_setup).then(|| "ansible.legacy.setup".into()));
        return Ok(modules);
    };
    let system = system.to_text();
    if NETWORK_SYSTEMS.iter().any(|known| system == *known || known.rsplit('.').next() == Some(&system)) {
        modules.push(format!("{system}_facts"));
    } else if modules.is_empty() {
        let error = Error::new(format!("No fact modules available for the network OS '{system}'."));
        return Err(error.with_help("Name one in the facts_modules setting."));
    }
    if has_setup {
        notice::warn("Detected 'setup' module and a network OS is set: its facts may be the controller's.");
    }
    Ok(modules)
}

fn is_setup(module: &str) -> bool {
    module.rsplit('.').next() == Some("setup")
}

/// Sends a module's call, and gives a function that waits for its result.
fn start<'a>(context: &'a Context, name: &str) -> Result<Box<dyn FnOnce() -> Result<Map> + 'a>> {
    let action = context.services.project.resolve(context.task, &name.into())?;
    let is_setup = is_setup(&action.resolved);
    let mut args = context.engine.defaults_of(&action.resolved)?;
    let is_passed = |key: &Value| *key != "parallel" && (is_setup || !SETUP_ONLY.iter().any(|option| key == option));
    args.update(&context.args.iter().filter(|(key, value)| is_passed(key) && !value.is_none()).collect());

    // setup keeps to `gather_timeout` by itself.
    let limit =
        context.arg(&["gather_timeout"]).and_then(Value::to_int).filter(|_| !is_setup && context.args.flag("parallel"));
    let limit = limit.map(|seconds| Duration::from_secs(seconds.unsigned_abs()));
    let limit = limit.filter(|limit| context.modes.timeout.is_none_or(|timeout| *limit < timeout));
    let modes = Modes { timeout: limit.or(context.modes.timeout), ..context.modes };
    let what = (context.task, &action, &args);
    let inner = Context::new(context.services, context.engine, what, context.host, context.templar, modes);
    let step = match &action.provider {
        Provider::Files { module: Some(path), .. } => user_module::run(&inner, path),
        _ if is_setup => super::setup::call(&inner, args.clone()).map(Step::Call),
        _ => inner.call(&action.resolved, args.clone()).map(Step::Call),
    };
    let started = step.and_then(|step| inner.start(step, None, &|| Ok(())));
    let wait = |sent: Sent| sent.wait(&|news| context.engine.report(news));
    Ok(Box::new(move || match started.and_then(|started| started.map_or_else(Ok, wait)) {
        Err(error) if error.kind() == ErrorKind::TimedOut && limit.is_some() => {
            Ok(map! { "failed" => true, "msg" => "Timeout exceeded" })
        }
        result => result,
    }))
}
