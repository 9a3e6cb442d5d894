use std::time::{Duration, Instant};

use ferrible_sdk::Args;
use ferrible_value::{Error, ErrorKind, Result, map, notice};

use crate::{Builtin, Context, News, Reach, Step};

const KEYS_HINT: &str = "(ctrl+C then 'C' = continue early, ctrl+C then 'A' = abort)";

/// Wait for some time, or until the operator answers.
#[derive(Args)]
#[args(supports_check_mode, mutually_exclusive = [["minutes", "seconds"]])]
struct Pause {
    /// How many minutes to wait.
    minutes: Option<ferrible_sdk::Value>,
    /// How many seconds to wait. The least is one.
    seconds: Option<ferrible_sdk::Value>,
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
    let prompt = |text: &str| format!("[{title}]\n{text}{hidden}:");

    let seconds = match (whole("minutes", args.minutes.as_ref())?, whole("seconds", args.seconds.as_ref())?) {
        (Some(minutes), _) => Some(minutes.saturating_mul(60)),
        (None, seconds) => seconds,
    };
    let mut input = String::new();
    if let Some(seconds) = seconds.map(|seconds| seconds.max(1)) {
        let mut notice = format!("Pausing for {seconds} seconds{hidden}");
        if let Some(text) = &args.prompt {
            notice += &format!("\n{KEYS_HINT}\n{}", prompt(text));
        } else if context.services.console.is_interactive() {
            notice += &format!("\n{KEYS_HINT}");
        }
        wait(context, notice, Duration::from_secs(seconds))?;
    } else if context.services.console.is_interactive() {
        let text = args.prompt.as_deref().unwrap_or("Press enter to continue, Ctrl+C to interrupt");
        let answer = match context.services.console.ask(&(prompt(text) + "\n"), args.echo, context.time_left()) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue_or_abort(context).map(|()| None),
            answer => answer,
        }?;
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

/// A count as Python's `int` reads it: a number loses its fraction, and text must have none.
fn whole(option: &str, value: Option<&ferrible_sdk::Value>) -> Result<Option<u64>> {
    let Some(value) = value else { return Ok(None) };
    let count = value.as_f64().or_else(|| Some(ferrible_pycompat::text::parse_int(value.as_str()?)? as f64));
    count
        .map(|count| Some(count as u64))
        .ok_or_else(|| Error::new(format!("argument '{option}' is {value}, which we were unable to convert to int")))
}

/// Sleeps, unless the operator cuts it short.
fn wait(context: &Context, notice: String, length: Duration) -> Result<()> {
    let (console, started) = (&context.services.console, Instant::now());
    if console.is_interactive() {
        let go_on = || started.elapsed() < length && may_go_on(context);
        if console.wait_for_key(&(notice + "\n"), b"\x03", &go_on).is_some() {
            return continue_or_abort(context);
        }
    } else {
        context.engine.report(News::Message(notice));
    }
    context.sleep(length.saturating_sub(started.elapsed()))
}

fn may_go_on(context: &Context) -> bool {
    context.services.check_interrupt().is_ok() && context.time_left().is_none_or(|left| !left.is_zero())
}

/// What follows Ctrl-C. A second Ctrl-C stops the run, as it would anywhere else.
fn continue_or_abort(context: &Context) -> Result<()> {
    let question = "Press 'C' to continue the play or 'A' to abort \n";
    match context.services.console.wait_for_key(question, b"cCaA\x03", &|| may_go_on(context)) {
        Some(b'c' | b'C') => Ok(()),
        Some(b'\x03') => Err(ferrible_payload::Failure::Interrupted.into()),
        _ => Err(Error::new("user requested abort!")),
    }
}
