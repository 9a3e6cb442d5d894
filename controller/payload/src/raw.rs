//! `raw`: a command on a host, with nothing shipped.

use std::io::ErrorKind;
use std::time::{Duration, Instant};

use ferrible_protocol::{LARGE_BODY, Shell, random_name};
use ferrible_pycompat::text::from_bytes;
use ferrible_transport::{Launch, Stream, Target};
use ferrible_value::notice;

use crate::Failure;
use crate::connect::Dialer;

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct RawOutput {
    pub rc: i32,
    pub stdout: String,
    pub stderr: String,
}

pub(crate) fn run(
    dialer: &Dialer,
    target: &Target,
    command: &str,
    executable: Option<&str>,
    timeout: Option<Duration>,
) -> Result<RawOutput, Failure> {
    let login = &target.login;
    let token = random_name().map_err(|error| dialer.cannot_start(error))?;
    let shell = executable.unwrap_or(&login.shell);
    let escalation = target.escalation.as_ref().map(|method| method.wrap(shell, command, &token, login.timeout));
    let script = escalation.as_ref().map_or(command, |escalation| &escalation.command);
    if let Some(method) = &target.escalation {
        // Without the command, which may hold a secret.
        notice::verbose(4, format_args!("<{}> BECOME {} {} {}", login.address, method.exe, method.flags, method.user));
    }

    let turn = dialer.pace.turn(login.transport().gateway());
    let Stream { socket, errors, mut process, credentials: _credentials } =
        dialer.start(&Launch { script, shell: executable, terminal: true })?;
    let started = Instant::now();
    let timeout = timeout.filter(|limit| !limit.is_zero());
    // Nothing tells when the login is over, so the turn is given up after the time that one takes.
    let turn = std::cell::Cell::new(Some(turn));
    let stop = || {
        if started.elapsed() > Duration::from_secs(1) {
            turn.take();
        }
        (dialer.cancelled)() || timeout.is_some_and(|limit| started.elapsed() > limit)
    };
    let mut shell = Shell::new(socket, errors, Duration::MAX, &stop).map_err(|error| dialer.cannot_start(error))?;
    shell.kept = LARGE_BODY;
    let mut outcome = Ok(());
    if let Some(escalation) = &escalation {
        shell.patience = Duration::from_secs(login.timeout.saturating_mul(2).saturating_add(2));
        outcome = shell.escalate(escalation);
        shell.patience = Duration::MAX;
    }
    let _ = shell.socket.shutdown(std::net::Shutdown::Write);
    let error = loop {
        if let Err(error) = outcome {
            break error;
        }
        if shell.output.len() + shell.errors.text.len() > LARGE_BODY {
            return Err(Failure::Failed(format!("The output is over the limit of {} MiB.", LARGE_BODY >> 20)));
        }
        outcome = shell.listen();
    };
    let stopped = || timeout.filter(|_| !(dialer.cancelled)()).map_or(Failure::Interrupted, Failure::TimedOut);
    match error.kind() {
        ErrorKind::UnexpectedEof => {}
        ErrorKind::Interrupted => return Err(stopped()),
        ErrorKind::TimedOut => {
            let message = match target.is_local() {
                true => "Timed out waiting for become success or become password prompt.",
                false => "Timed out waiting for privilege escalation prompt.",
            };
            return Err(Failure::Unreachable(message.into()));
        }
        _ => return Err(Failure::failed(error)),
    }
    let rc = loop {
        let said = shell.errors.finish();
        match process.wait(Duration::from_millis(100)) {
            _ if stop() => return Err(stopped()),
            Some(code) if login.transport().lost(code) => return Err(dialer.unreachable(&said)),
            Some(code) => break code,
            None => {}
        }
    };
    let text = |bytes: &[u8]| from_bytes(bytes).into_owned();
    Ok(RawOutput { rc, stdout: text(&shell.output), stderr: text(&shell.errors.text) })
}
