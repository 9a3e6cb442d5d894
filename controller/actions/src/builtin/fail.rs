use ferrible_sdk::Args;
use ferrible_value::{Result, map};

use crate::{Builtin, Context, Reach, Step};

/// Fail with a message.
#[derive(Args)]
#[args(supports_check_mode)]
struct Fail {
    /// The message.
    #[arg(default = "Failed as requested from task")]
    msg: ferrible_sdk::Value,
}

pub(super) fn action() -> Builtin {
    Builtin::with_options::<Fail>("fail", Reach::Controller, run)
}

fn run(context: &Context) -> Result<Step> {
    let args: Fail = context.parse()?;
    let message = context.arg(&["msg"]).cloned().unwrap_or_else(|| (&args.msg).into());
    Ok(Step::Done(map! { "failed" => true, "msg" => message }))
}
