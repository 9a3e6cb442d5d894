use ferrible_playbook::{validate_variable_name, warn_if_reserved};
use ferrible_sdk::Args;
use ferrible_value::{Error, Result, map};

use crate::{Builtin, Context, Effect, Reach, Step};

/// Set variables for the host, for the rest of the run.
///
/// Every option but `cacheable` names a variable.
#[derive(Args)]
#[args(supports_check_mode)]
#[expect(dead_code, reason = "any name is an option, so these are declared for the documentation alone")]
struct SetFact {
    /// Also keep the variables as facts, in the fact cache.
    #[arg(default = false)]
    cacheable: bool,
}

pub(super) fn action() -> Builtin {
    Builtin::with_options::<SetFact>("set_fact", Reach::Controller, run)
}

fn run(context: &Context) -> Result<Step> {
    let mut vars = context.args.clone();
    let cacheable = match vars.remove("cacheable") {
        Some(flag) => flag
            .to_bool()
            .ok_or_else(|| Error::new(format!("The value {flag:?} of 'cacheable' is not a valid boolean.")))?,
        None => false,
    };
    if vars.is_empty() {
        return Ok(Step::failed("No key/value pairs provided, at least one is required for this action to succeed"));
    }
    vars.keys().try_for_each(validate_variable_name)?;
    warn_if_reserved(&vars);
    if cacheable {
        context.effect(Effect::Facts(vars.clone()));
    }
    context.effect(Effect::Assign(vars.clone()));
    Ok(Step::Done(map! { "ansible_facts" => vars }))
}
