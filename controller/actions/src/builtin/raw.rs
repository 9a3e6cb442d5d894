use ferrible_sdk::Args;
use ferrible_value::{Result, map};

use crate::{Builtin, Context, Reach, Step};

/// Run shell text through the connection alone, with nothing shipped to the host.
///
/// The command is the task's free-form text.
#[derive(Args)]
struct Raw {
    #[arg(rename = "_raw_params", hidden)]
    command: String,
    /// The shell to run it in, rather than the login shell.
    executable: Option<String>,
}

pub(super) fn action() -> Builtin {
    Builtin::with_options::<Raw>("raw", Reach::Host, run)
}

fn run(context: &Context) -> Result<Step> {
    let args: Raw = context.parse()?;
    context.before_side_effect()?;
    if !context.engine.environment().unwrap_or_default().is_empty() {
        ferrible_value::notice::warn("raw module does not support the environment keyword");
    }
    if context.modes.check_mode {
        return Ok(Step::Done(map! { "skipped" => true }));
    }
    let (host, target) = (context.engine.remote_name(), context.engine.target()?);
    let output = context.services.sessions.raw(
        host,
        &target,
        &args.command,
        args.executable.as_deref(),
        context.modes.timeout,
    )?;
    let mut result =
        map! { "changed" => true, "rc" => output.rc, "stdout" => output.stdout, "stderr" => output.stderr };
    if output.rc != 0 {
        result.update(&map! { "failed" => true, "msg" => "non-zero return code" });
    }
    Ok(Step::Done(result))
}
