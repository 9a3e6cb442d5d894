use ferrible_config::settings;
use ferrible_playbook::model::Provider;
use ferrible_sdk::Args;
use ferrible_value::{Map, Result, Value, map};

use crate::{Builtin, Context, Reach, Shown, Step, user_module};

/// Gather facts with the modules that the `facts_modules` setting names, by default `setup`.
///
/// Every other option is passed to those modules.
#[derive(Args)]
#[args(supports_check_mode)]
#[expect(dead_code, reason = "any name is an option, so these are declared for the documentation alone")]
struct GatherFacts {
    /// Accepted for compatibility. The modules run one after another.
    parallel: Option<bool>,
}

const SETUP_ONLY: [&str; 3] = ["gather_subset", "gather_timeout", "filter"];

pub(super) fn action() -> Builtin {
    Builtin::with_options::<GatherFacts>("gather_facts", Reach::Host, run)
}

fn run(context: &Context) -> Result<Step> {
    context.show(Shown::Never);
    let modules = context.config().for_host(&settings::FACTS_MODULES, &|name| context.engine.remote_variable(name))?;
    let mut all = map! { "ansible_facts" => Map::new() };
    let mut failures = Map::new();
    for name in &modules {
        let name = if name == "smart" { "ansible.legacy.setup" } else { name };
        let mut result = gather(context, name)?;
        if result.flag("failed") {
            failures.insert(name, result);
        } else if !result.flag("skipped") {
            result.remove("invocation");
            all.merge(&result);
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

fn gather(context: &Context, name: &str) -> Result<Map> {
    let action = context.services.project.resolve(context.task, &name.into())?;
    let is_setup = action.resolved.rsplit('.').next() == Some("setup");
    let mut args = context.engine.defaults_of(&action.resolved)?;
    let is_passed = |key: &Value| *key != "parallel" && (is_setup || !SETUP_ONLY.iter().any(|option| key == option));
    args.update(&context.args.iter().filter(|(key, value)| is_passed(key) && !value.is_none()).collect());
    let step = match &action.provider {
        Provider::Files { module: Some(path), .. } => user_module::run(
            &Context::new(
                context.services,
                context.engine,
                (context.task, &action, &args),
                context.host,
                context.templar,
                context.modes,
            ),
            path,
        )?,
        _ if is_setup => Step::Call(super::setup::call(context, args)?),
        _ => Step::Call(context.call(&action.resolved, args)?),
    };
    context.finish(step)
}
