use std::time::{Duration, Instant};

use ferrible_sdk::Args;
use ferrible_value::{Error, Result, map, notice};

use crate::{Builtin, Context, News, Reach, Step};

/// Wait for some time, or until the operator answers.
#[derive(Args)]
#[args(supports_check_mode, mutually_exclusive = [["minutes", "seconds"]])]
struct Pause {
    /// How many minutes to wait.
    minutes: Option<f64>,
    /// How many seconds to wait. The least is one.
    seconds: Option<f64>,
    /// The text to show.
    prompt: Option<String>,
    /// Show what the operator types.
    #[arg(default = true)]
    echo: bool,
}

pub(super) fn action() -> Builtin {
    Builtin::with_options::<Pause>("pause", Reach::Controller, run).first_host_only()
}

fn run(context: &Context) -> Result<Step> {
    let args: Pause = context.parse()?;
    let now = || chrono::Local::now().format("%Y-%m-%d %H:%M:%S%.6f").to_string();
    let (start, started) = (now(), Instant::now());
    let hidden = if args.echo { "" } else { " (output is hidden)" };
    let title = context.task.title(context.task.name.as_ref());
    let say = |text: String| context.engine.report(News::Message(text));

    let mut input = String::new();
    if let Some(seconds) = args.minutes.map(|minutes| minutes.trunc() * 60.0).or(args.seconds) {
        let seconds = (seconds as u64).max(1);
        say(format!("Pausing for {seconds} seconds{hidden}"));
        if let Some(prompt) = &args.prompt {
            say(format!("[{title}]\n{prompt}{hidden}:"));
        }
        context.sleep(Duration::from_secs(seconds))?;
    } else if context.services.console.is_interactive() {
        let prompt = args.prompt.as_deref().unwrap_or("Press enter to continue, Ctrl+C to interrupt");
        let answer =
            context.services.console.ask(&format!("[{title}]\n{prompt}{hidden}:\n"), args.echo, context.time_left())?;
        if answer.is_none() && context.time_left().is_some_and(|left| left.is_zero()) {
            return Err(Error::from(ferrible_payload::Failure::TimedOut(context.modes.timeout.unwrap_or_default())));
        }
        input = answer.unwrap_or_default();
    } else {
        notice::warn("Not waiting for response to prompt as stdin is not interactive");
    }

    let elapsed = started.elapsed();
    let (unit, length) = if args.seconds.is_some() { ("seconds", 1.0) } else { ("minutes", 60.0) };
    let amount = ferrible_pycompat::repr::float((elapsed.as_secs_f64() / length * 100.0).round() / 100.0);
    Ok(Step::Done(map! {
        "rc" => 0, "stderr" => "", "stdout" => format!("Paused for {amount} {unit}"), "start" => start, "stop" => now(),
        "delta" => elapsed.as_secs(), "echo" => args.echo, "user_input" => input,
    }))
}
