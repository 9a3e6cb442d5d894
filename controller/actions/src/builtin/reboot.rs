use std::time::{Duration, Instant};

use ferrible_payload::{Failure, RawOutput};
use ferrible_sdk::Args;
use ferrible_sdk::pycompat::shell::quote;
use ferrible_transport::Target;
use ferrible_value::{Error, Result, map};

use crate::{Builtin, Context, Reach, Step};

/// Reboot a host, and wait until it is back and runs commands.
///
/// # Returns
///
/// - `rebooted` (bool): Whether the reboot command was accepted.
/// - `elapsed` (int): The seconds that it took.
#[derive(Args)]
struct Reboot {
    /// Seconds that `shutdown` waits first, rounded down to minutes.
    #[arg(default = 0, aliases = ["pre_reboot_delay_sec"])]
    pre_reboot_delay: i64,
    /// Seconds to wait after the reboot command, before looking whether the host is back.
    #[arg(default = 0, aliases = ["post_reboot_delay_sec"])]
    post_reboot_delay: i64,
    /// Seconds to wait for the new boot, and as many again for `test_command` to succeed.
    #[arg(default = 600, aliases = ["reboot_timeout_sec"])]
    reboot_timeout: u64,
    /// Seconds to give each attempt to connect.
    #[arg(aliases = ["connect_timeout_sec"])]
    connect_timeout: Option<u64>,
    /// A command that succeeds once the host is ready.
    #[arg(default = "whoami")]
    test_command: String,
    /// What users who are logged in are told.
    #[arg(default = "Reboot initiated by Ansible")]
    msg: String,
    /// The only folders in which the reboot command is looked for.
    #[arg(default = ["/sbin", "/bin", "/usr/sbin", "/usr/bin", "/usr/local/sbin"])]
    search_paths: Vec<String>,
    /// A command whose output differs from one boot to the next, and only then.
    #[arg(default = "cat /proc/sys/kernel/random/boot_id")]
    boot_time_command: String,
    /// The command that reboots, with its arguments. `pre_reboot_delay` and `msg` then have no effect.
    reboot_command: Option<String>,
}

pub(super) fn action() -> Builtin {
    Builtin::with_options::<Reboot>("reboot", Reach::Host, run)
}

struct Host<'a> {
    context: &'a Context<'a>,
    target: Target,
}

fn run(context: &Context) -> Result<Step> {
    let args: Reboot = context.parse()?;
    let target = context.engine.target()?;
    let refuse = |message: String| {
        let result = map! { "changed" => false, "elapsed" => 0, "rebooted" => false, "failed" => true, "msg" => message };
        Ok(Step::Done(result))
    };
    if target.is_local() {
        return refuse("Running reboot with local connection would reboot the control node.".into());
    }
    if context.modes.check_mode {
        return Ok(Step::Done(map! { "changed" => true, "elapsed" => 0, "rebooted" => true }));
    }
    context.before_side_effect()?;
    let timeout = args.connect_timeout.unwrap_or(target.login.timeout);
    let host = Host { context, target: target.with_connect_timeout(timeout) };
    let boot = host.run(&args.boot_time_command, None)?;
    if boot.rc != 0 {
        return refuse(format!("reboot: failed to get host boot time info, {}", describe(&boot)));
    }
    let command = reboot_command(&host, &args)?;
    let started = Instant::now();
    match host.run(&command, None) {
        Ok(output) if output.rc != 0 => return refuse(format!("Reboot command failed. Error was: {}", describe(&output))),
        // The host may go down before the command has answered.
        Ok(_) | Err(Failure::Unreachable(_)) => {}
        Err(failure) => return Err(failure.into()),
    }
    context.sleep(Duration::from_secs(args.post_reboot_delay.max(0).unsigned_abs()))?;

    let is_new_boot = |now: &RawOutput| !now.stdout.trim().is_empty() && now.stdout.trim() != boot.stdout.trim();
    let late = match host.wait_for(&args.boot_time_command, args.reboot_timeout, &is_new_boot)? {
        true => (!host.wait_for(&args.test_command, args.reboot_timeout, &|_| true)?).then_some("post-reboot test command"),
        false => Some("last boot time check"),
    };
    let mut result = map! { "rebooted" => true, "elapsed" => started.elapsed().as_secs().cast_signed() };
    result.update(&match late {
        Some(check) => {
            map! { "failed" => true, "msg" => format!("Timed out waiting for {check} (timeout={})", args.reboot_timeout) }
        }
        None => map! { "changed" => true },
    });
    Ok(Step::Done(result))
}

fn reboot_command(host: &Host, args: &Reboot) -> Result<String> {
    let given = args.reboot_command.as_deref().map(|command| command.split_once(' ').unwrap_or((command, "")));
    if let Some((program, arguments)) = given.filter(|(program, _)| program.starts_with('/')) {
        return Ok(format!("{program} {arguments}"));
    }
    let timed = format!("-r {} {}", args.pre_reboot_delay.max(0) / 60, quote(&args.msg));
    // BusyBox systems have no `shutdown`.
    let choices = given.map_or_else(|| vec![("shutdown", timed.as_str()), ("reboot", "")], |given| vec![given]);
    for (program, arguments) in &choices {
        let paths: Vec<_> = args.search_paths.iter().map(|folder| format!("{folder}/{program}")).collect();
        let tests = paths.iter().enumerate().map(|(index, path)| format!("[ -x {} ] && exit {}", quote(path), index + 10));
        let found = host.run(&tests.collect::<Vec<_>>().join("; "), None)?.rc;
        if let Some(path) = usize::try_from(found - 10).ok().and_then(|index| paths.get(index)) {
            return Ok(format!("{} {arguments}", quote(path)));
        }
    }
    Err(Error::new(format!("Unable to find command \"{}\" in search paths: {:?}", choices[0].0, args.search_paths)))
}

impl Host<'_> {
    /// On a new login each time, since the old one may have died without a word.
    fn run(&self, command: &str, limit: Option<Duration>) -> Result<RawOutput, Failure> {
        let (sessions, name) = (&self.context.services.sessions, self.context.engine.remote_name());
        sessions.reset(name);
        sessions.raw(name, &self.target, command, Some(&self.target.login.shell), limit.or(self.context.time_left()))
    }

    /// Whether the command succeeded in time, with output that is accepted.
    fn wait_for(&self, command: &str, seconds: u64, accept: &dyn Fn(&RawOutput) -> bool) -> Result<bool> {
        let (started, mut pause) = (Instant::now(), Duration::from_millis(500));
        while let Some(left) = Duration::from_secs(seconds).checked_sub(started.elapsed()) {
            if self.run(command, Some(left)).is_ok_and(|output| output.rc == 0 && accept(&output)) {
                return Ok(true);
            }
            self.context.sleep(pause.min(left))?;
            pause = (pause * 2).min(Duration::from_secs(4));
        }
        Ok(false)
    }
}

fn describe(output: &RawOutput) -> String {
    format!("rc: {}, stdout: {}, stderr: {}", output.rc, output.stdout.trim(), output.stderr.trim())
}
