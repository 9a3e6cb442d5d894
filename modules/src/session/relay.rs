//! A become session, as the login session that started it sees it.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::process::Command;
use std::time::{Duration, Instant};

use ferrible_protocol::bootstrap::{Bootstrap, Image};
use ferrible_protocol::{Aside, Escalation, Frame, Kind, Request, Setup, Shell, Wire, random_name};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::freshness;
use super::pipe::Pipe;
use super::storage::Storage;
use crate::sys;

/// How long one may take to stop its commands and clean up.
const FAREWELL: Duration = Duration::from_secs(4);

pub struct Relay {
    pub escalation: Escalation,
    pub pid: Pid,
    pub pipe: Pipe,
    pub calls: Vec<u32>,
    /// Whether it takes no more calls, and closes after its last.
    pub retired: bool,
    /// The state of the files that shape a login, just before this one.
    pub logins: u64,
    closed: Option<Instant>,
    /// Its standard error and its terminal, which have to stay open.
    held: Vec<File>,
}

pub struct Refused {
    pub message: String,
    pub wants_terminal: bool,
    pub process: Option<Pid>,
}

impl From<io::Error> for Refused {
    fn from(error: io::Error) -> Refused {
        Refused { message: format!("Cannot start the become command: {error}"), wants_terminal: false, process: None }
    }
}

impl Relay {
    /// This waits, for as long as the escalation's timeout at most.
    pub fn start(escalation: &Escalation, terminal: bool, storage: &Storage) -> Result<Relay, Refused> {
        let logins = freshness::of_logins();
        let (socket, theirs) = UnixStream::pair()?;
        let (errors, their_errors) = io::pipe()?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", &escalation.command]).stderr(their_errors);
        command.stdin(OwnedFd::from(theirs.try_clone()?)).stdout(OwnedFd::from(theirs));
        let (master, slave) = terminal.then(|| sys::attach_terminal(&mut command)).transpose()?.unzip();
        let pid = Pid::from_raw(command.spawn()?.id().cast_signed());
        drop(command);

        let patience = Duration::from_secs(escalation.timeout.saturating_add(2));
        let mut shell = Shell::new(socket, OwnedFd::from(errors).into(), patience, &sys::asked_to_stop)?;
        shell.terminal = Aside::new(master);
        // Another user's home is no place for the files of this run, if anywhere else will do.
        let mut folders = storage.setup.folders.clone();
        folders.rotate_left(storage.setup.folders.len().min(1));
        if let Err(error) = shell.escalate(escalation).and_then(|()| launch(&mut shell, escalation, &folders, storage))
        {
            let _ = shell.socket.shutdown(std::net::Shutdown::Write);
            let _ = kill(pid, Signal::SIGTERM);
            return Err(explain(&error, &shell.complaints(), escalation, pid));
        }
        let Shell { socket, errors, terminal, .. } = shell;
        let mut pipe = Pipe::over(socket)?;
        pipe.send(Frame::new(Kind::Setup, 0, Setup { folders, keep: None, is_become: true }.encode()));
        let held = [errors.source, terminal.source, slave].into_iter().flatten().collect();
        let (escalation, calls) = (escalation.clone(), Vec::new());
        Ok(Relay { escalation, pid, pipe, calls, retired: false, logins, closed: None, held })
    }

    /// Whether the request may change or remove this session's user, which `usermod` and `userdel` refuse to do while
    /// the user has a process.
    pub fn is_in_the_way_of(&self, request: &Request) -> bool {
        let user = self.escalation.user.as_bytes();
        let same_user = request.escalation.as_ref().is_some_and(|other| other.user == self.escalation.user);
        if same_user || user == b"root" {
            return false;
        }
        let names_user = || request.args.windows(user.len()).any(|window| window == user);
        request.shipped.is_some()
            || request.module == "user"
            || ["command", "shell"].contains(&&*request.module) && names_user()
    }

    pub fn close(&mut self) {
        self.retired = true;
        self.closed.get_or_insert_with(Instant::now);
        self.pipe.hang_up();
    }

    /// When to stop waiting for one that was closed.
    pub fn deadline(&self) -> Option<Instant> {
        self.closed.map(|closed| closed + FAREWELL)
    }

    pub fn has_cleaned_up(&mut self, scratch: &mut [u8]) -> bool {
        let said_goodbye = |frames: Vec<Frame>| frames.iter().any(|frame| frame.kind == Kind::Goodbye);
        self.pipe.receive(scratch).map_or(true, said_goodbye)
            || self.deadline().is_some_and(|time| time <= Instant::now())
    }

    pub fn descriptors(&self) -> impl Iterator<Item = RawFd> {
        self.pipe.descriptors().chain(self.held.iter().map(File::as_raw_fd))
    }
}

/// root runs this session's own binary. A user who cannot read that gets a copy, through the pipe.
fn launch(shell: &mut Shell, escalation: &Escalation, folders: &[String], storage: &Storage) -> io::Result<()> {
    let mut host = Bootstrap { shell, marker: escalation.marker.rsplit('-').next().unwrap_or_default() };
    if let Some(path) = storage.own_path()
        && host.reuse(path, false)?
    {
        return Ok(());
    }
    let image = Image { content: &storage.own_content()?, unpacker: None, platform: "*" };
    host.install(&image, folders, &random_name()?)?.map_err(|_| {
        io::Error::other(format!("the user cannot write and run a program in any of {}", folders.join(", ")))
    })
}

fn explain(error: &io::Error, said: &str, escalation: &Escalation, pid: Pid) -> Refused {
    let Escalation { method, user, timeout, .. } = escalation;
    let message = match error.kind() {
        ErrorKind::PermissionDenied => error.to_string(),
        ErrorKind::TimedOut => format!("Timeout ({}s) waiting for privilege escalation prompt: {said}", timeout + 2),
        ErrorKind::UnexpectedEof => format!("Cannot become {user} with {method}: {said}"),
        _ => format!("Cannot become {user} with {method}: {error}. {said}"),
    };
    let wants_terminal = said.contains("tty") || said.contains("terminal");
    Refused { message, wants_terminal, process: Some(pid) }
}
