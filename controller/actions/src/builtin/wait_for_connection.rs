use std::time::{Duration, Instant};

use ferrible_payload::{Call, Failure};
use ferrible_sdk::Args;
use ferrible_value::{Map, Result, map};

use crate::{Builtin, Context, Reach, Step};

/// Wait until a host can be logged in to, and can run a module.
///
/// # Returns
///
/// - `elapsed` (int): The seconds that it took.
#[derive(Args)]
struct WaitForConnection {
    /// Seconds to give each attempt to connect.
    #[arg(default = 5)]
    connect_timeout: u64,
    /// Seconds to wait before the first attempt.
    #[arg(default = 0)]
    delay: u64,
    /// Seconds to wait between attempts.
    #[arg(default = 1)]
    sleep: u64,
    /// Seconds after which to give up.
    #[arg(default = 600)]
    timeout: u64,
}

pub(super) fn action() -> Builtin {
    Builtin::with_options::<WaitForConnection>("wait_for_connection", Reach::Host, run)
}

fn run(context: &Context) -> Result<Step> {
    let spec = WaitForConnection::spec();
    let unknown: Vec<_> =
        context.args.keys().map(ToString::to_string).filter(|name| spec.find(name).is_none()).collect();
    if !unknown.is_empty() {
        return Ok(Step::failed(format!("Invalid options for {}: {}", context.action.written, unknown.join(","))));
    }
    let args: WaitForConnection = context.parse()?;
    if context.modes.check_mode {
        return Ok(Step::Done(map! { "skipped" => true }));
    }
    context.before_side_effect()?;
    let (sessions, host) = (&context.services.sessions, context.engine.remote_name());
    let target = context.engine.target()?.with_connect_timeout(args.connect_timeout);
    let started = Instant::now();
    context.sleep(Duration::from_secs(args.delay))?;
    let trying = Instant::now();
    let failure = loop {
        // An open connection says nothing about whether a new login would work.
        sessions.reset(host);
        match sessions.open(host, &target).and_then(|session| session.run(Call::builtin("ping", Map::new()))) {
            Ok(_) => break None,
            Err(Failure::Interrupted) => return Err(Failure::Interrupted.into()),
            Err(failure) if trying.elapsed().as_secs().saturating_add(args.sleep) >= args.timeout => {
                break Some(failure);
            }
            Err(_) => context.sleep(Duration::from_secs(args.sleep))?,
        }
    };
    let mut result = map! { "elapsed" => started.elapsed().as_secs().cast_signed() };
    if let Some(failure) = failure {
        result
            .update(&map! { "failed" => true, "msg" => format!("timed out waiting for ping module test: {failure}") });
    }
    Ok(Step::Done(result))
}
