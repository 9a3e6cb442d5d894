use ferrible_playbook::validate_variable_name;
use ferrible_sdk::Args;
use ferrible_value::{Result, Value, map};

use crate::{Builtin, Context, Effect, Reach, Step};

/// Keep figures of your own, to be shown with the recap.
#[derive(Args)]
#[args(supports_check_mode)]
struct SetStats {
    /// The figures, by name.
    data: ferrible_sdk::Map,
    /// Keep them for each host, rather than for the whole run.
    #[arg(default = false)]
    per_host: bool,
    /// Add to an earlier value of the same name, rather than replace it.
    #[arg(default = true)]
    aggregate: bool,
}

pub(super) fn action() -> Builtin {
    Builtin::with_options::<SetStats>("set_stats", Reach::Controller, run)
}

fn run(context: &Context) -> Result<Step> {
    let SetStats { data, per_host, aggregate } = context.parse()?;
    let data = Value::from(&ferrible_sdk::Value::Object(data)).as_map().cloned().unwrap_or_default();
    data.keys().try_for_each(validate_variable_name)?;
    context.effect(Effect::Stats { data: data.clone(), per_host, aggregate });
    Ok(Step::Done(
        map! { "ansible_stats" => map! { "data" => data, "per_host" => per_host, "aggregate" => aggregate } },
    ))
}
