//! Logs in to a host, and starts the session there.

use std::io::{self, ErrorKind, IsTerminal};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ferrible_protocol::bootstrap::{Bootstrap, Image, KEPT_FOLDER, Refusal, interpreter};
use ferrible_protocol::{Frame, Kind, Setup, Shell, Wire, random_name};
use ferrible_transport::{Launch, Login, Stream};
use ferrible_value::notice;
use nix::errno::Errno;

use crate::connection::Connection;
use crate::pace::Pace;
use crate::{Failure, Payloads, Platform};

/// How often to try again when a server hangs up before its greeting, as sshd does past `MaxStartups`.
const CROWDED_RETRIES: u32 = 4;

pub(crate) struct Dialer<'a> {
    pub login: &'a Login,
    pub pace: &'a Pace,
    pub cancelled: &'a dyn Fn() -> bool,
}

impl Dialer<'_> {
    pub fn session(&self, payloads: &Payloads) -> Result<Arc<Connection>, Failure> {
        self.with_retries(|| {
            let _turn = self.pace.turn(self.login.transport().gateway());
            self.attempt(payloads)
        })
    }

    /// No task has been sent yet, so trying again repeats nothing.
    fn with_retries<T>(&self, attempt: impl Fn() -> Result<T, Failure>) -> Result<T, Failure> {
        let (mut crowded, mut retried) = (0, 0);
        loop {
            let pause = match attempt() {
                Err(Failure::Unreachable(said)) if crowded < CROWDED_RETRIES && was_turned_away(&said) => {
                    self.pace.slow_down();
                    crowded += 1;
                    Duration::from_millis(fastrand::u64(50..150) << crowded)
                }
                Err(Failure::Unreachable(said))
                    if retried < self.login.transport().retries() && !self.spent_password(&said) =>
                {
                    retried += 1;
                    Duration::from_secs(((1 << (retried - 1).min(5)) - 1).min(30))
                }
                outcome => return outcome,
            };
            let until = Instant::now() + pause;
            while Instant::now() < until && !(self.cancelled)() {
                std::thread::sleep(Duration::from_millis(20));
            }
        }
    }

    /// Repeating a wrong password could lock the account.
    fn spent_password(&self, said: &str) -> bool {
        self.login.transport().has_password() && said.contains("Permission denied")
    }

    pub fn start(&self, launch: &Launch) -> Result<Stream, Failure> {
        if (self.cancelled)() {
            return Err(Failure::Interrupted);
        }
        self.login.transport().start(launch).map_err(|error| self.cannot_start(error))
    }

    pub fn cannot_start(&self, error: io::Error) -> Failure {
        let advice = match error.raw_os_error().map(Errno::from_raw) {
            Some(Errno::EMFILE | Errno::ENFILE) => " Raise the limit on open files (ulimit -n), or lower forks.",
            Some(Errno::EAGAIN) => " Raise the limit on processes (ulimit -u), or lower forks.",
            _ => "",
        };
        Failure::Failed(format!("Cannot start the {} connection: {error}.{advice}", self.login.connection))
    }

    pub fn unreachable(&self, said: &str) -> Failure {
        Failure::Unreachable(format!("Failed to connect to the host via {}: {said}", self.login.connection))
    }

    fn attempt(&self, payloads: &Payloads) -> Result<Arc<Connection>, Failure> {
        let login = self.login;
        let user = login.user.as_deref().unwrap_or("None");
        let name = login.connection.to_uppercase();
        notice::verbose(3, format_args!("<{}> ESTABLISH {name} CONNECTION FOR USER: {user}", login.address));
        let marker = random_name().map_err(|error| self.cannot_start(error))?;
        let launch = Launch { script: &interpreter(&marker), shell: Some(&login.shell), terminal: false };
        let Stream { socket, errors, mut process, credentials } = self.start(&launch)?;
        // At a terminal, ssh may be waiting for the operator to accept a host key or touch a token.
        let patience = if io::stdin().is_terminal() { 600 } else { 45 };
        let patience = Duration::from_secs(login.timeout.saturating_add(patience));
        let mut shell =
            Shell::new(socket, errors, patience, self.cancelled).map_err(|error| self.cannot_start(error))?;
        let platform = match self.bootstrap(Bootstrap { shell: &mut shell, marker: &marker }, payloads) {
            Ok(Ok(platform)) => platform,
            Ok(Err(failure)) => return Err(failure),
            Err(error) => {
                // The end of its input lets the shell remove a partial upload.
                let _ = shell.socket.shutdown(std::net::Shutdown::Write);
                let said = shell.complaints();
                let code = process.wait(Duration::from_secs(1));
                return Err(match (error.kind(), code) {
                    _ if (self.cancelled)() => Failure::Interrupted,
                    (ErrorKind::TimedOut, _) => self.unreachable(&format!("no answer for {patience:?}. {said}")),
                    (ErrorKind::UnexpectedEof, Some(code)) if !login.transport().lost(code) => {
                        self.unreachable(&format!("the shell ended with code {code}: {said}"))
                    }
                    (ErrorKind::UnexpectedEof, _) => self.unreachable(&said),
                    _ => self.unreachable(&format!("{error}. {said}")),
                });
            }
        };
        drop(credentials);
        let Shell { socket, mut errors, .. } = shell;
        errors.text.clear();
        let connection = Connection::start(login, platform, socket, errors, process);
        let connection = connection.map_err(|error| self.cannot_start(error))?;
        let keep = login.keep_payload.then(|| platform.core.hash.into());
        let setup = Setup { folders: login.folders.clone(), keep, is_become: false };
        connection.send(Frame::new(Kind::Setup, 0, setup.encode()));
        Ok(connection)
    }

    fn bootstrap(&self, mut host: Bootstrap, payloads: &Payloads) -> io::Result<Result<&'static Platform, Failure>> {
        let login = self.login;
        // With one platform there is nothing to choose, so the upload need not wait for the host to name its own.
        let (platform, pattern) = match payloads.platforms {
            [only] if login.connection == "local" => (only, "*".to_owned()),
            [only] => (only, only.unames().iter().map(|uname| format!("'{uname}'")).collect::<Vec<_>>().join("|")),
            _ => match payloads.platform(&host.platform()?) {
                Ok(platform) => (platform, "*".to_owned()),
                Err(failure) => return Ok(Err(failure)),
            },
        };
        let core = &platform.core;
        if let Some(folder) = login.folders.first().filter(|_| login.keep_payload)
            && host.reuse(&format!("{folder}/{KEPT_FOLDER}/{}", core.hash), true)?
        {
            return Ok(Ok(platform));
        }
        let unpacker = core.unpacker.filter(|_| login.transport().is_remote());
        let content = if unpacker.is_some() { core.packed } else { core.whole()? };
        let image = Image { content, unpacker, platform: &pattern };
        Ok(match host.install(&image, &login.folders, &random_name()?)? {
            Ok(()) => Ok(platform),
            Err(Refusal::Platform(uname)) => payloads.platform(&uname).and(Err(self.unreachable(&uname))),
            Err(Refusal::NoFolder) => Err(Failure::Unreachable(format!(
                "Failed to start the modules in any of {}. Set remote_tmp to a folder that the user owns, with free \
                 space, that is not mounted noexec. {}",
                login.folders.join(", "),
                host.shell.complaints()
            ))),
        })
    }
}

fn was_turned_away(said: &str) -> bool {
    // A jump host that cannot reach the host ends in the same words, after saying why.
    let final_word =
        ["open failed", "Permission denied", "Connection refused", "timed out", "Could not resolve", "Host key"];
    said.contains("_exchange_identification") && !final_word.iter().any(|words| said.contains(words))
}
