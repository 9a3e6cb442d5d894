use ferrible_sdk::Args;
use ferrible_value::{Error, Result, Value, map};

use crate::{Builtin, Context, Reach, Shown, Step};

/// Fail unless some conditions hold.
#[derive(Args)]
#[args(supports_check_mode)]
#[expect(dead_code, reason = "the raw options are read from the context, with their trust")]
struct Assert {
    /// The conditions, each written as for `when`.
    that: ferrible_sdk::Value,
    /// The message when one does not hold.
    #[arg(aliases = ["msg"])]
    fail_msg: Option<ferrible_sdk::Value>,
    /// The message when all hold.
    success_msg: Option<ferrible_sdk::Value>,
    /// Print the result only as other tasks' results are printed.
    #[arg(default = false)]
    quiet: bool,
}

pub(super) fn action() -> Builtin {
    Builtin::with_options::<Assert>("assert", Reach::Controller, run).unrendered(&["that"])
}

fn run(context: &Context) -> Result<Step> {
    if !context.parse::<Assert>()?.quiet {
        context.show(Shown::Always);
    }
    let failure = message(context, &["fail_msg", "msg"], "Assertion failed")?;
    let success = message(context, &["success_msg"], "All assertions passed")?;
    let that = context.arg(&["that"]).cloned().unwrap_or_default();
    // One template may stand for the whole list.
    let is_wrapped =
        that.as_text().is_some_and(|text| text.is_template() && text.starts_with("{{") && text.ends_with("}}"));
    let listed =
        if is_wrapped { context.templar.render(&that).ok().filter(|list| list.as_list().is_some()) } else { None };
    for condition in listed.unwrap_or(that).as_items() {
        if !context.templar.condition(condition)? {
            let assertion = condition.map_text(&|text| text.clone().untrusted());
            return Ok(Step::Done(
                map! { "failed" => true, "msg" => failure, "evaluated_to" => false, "assertion" => assertion },
            ));
        }
    }
    Ok(Step::Done(map! { "msg" => success }))
}

fn message(context: &Context, names: &[&str], default: &str) -> Result<Value> {
    match context.arg(names) {
        None => Ok(default.into()),
        Some(message) if message.as_items().iter().all(|line| line.as_str().is_some()) => Ok(message.clone()),
        Some(other) => Err(Error::options(format!(
            "argument '{}' is of type {} and we were unable to convert to str_or_list_of_str: a string or list of strings is required",
            names[0],
            other.type_name()
        ))),
    }
}
