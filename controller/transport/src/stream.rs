//! What every kind of connection offers: a stream to a command.

use std::any::Any;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

/// A command to start on a host.
pub struct Launch<'a> {
    pub script: &'a str,
    /// The shell that reads it, if not the one that the connection has anyway.
    pub shell: Option<&'a str>,
    /// Whether it may have a terminal, which changes line ends and merges standard error into the output.
    pub terminal: bool,
}

impl Launch<'_> {
    /// As the one line that an SSH server gives to the login shell.
    pub(crate) fn for_login_shell(&self) -> String {
        match self.shell {
            Some(shell) => format!("{shell} -c {}", ferrible_pycompat::shell::quote(self.script)),
            None => self.script.to_owned(),
        }
    }
}

pub trait Transport {
    fn start(&self, launch: &Launch) -> io::Result<Stream>;

    /// Whether bytes cross a network, and so are worth compressing.
    fn is_remote(&self) -> bool {
        false
    }

    /// Whether this exit code says that the command could not be reached, rather than that it failed.
    fn lost(&self, _code: i32) -> bool {
        false
    }

    /// The server that limits how many of these connections may be logging in at once, if others share it.
    fn gateway(&self) -> Option<String> {
        None
    }

    /// How many more times to try a connection that could not be made.
    fn retries(&self) -> u32 {
        0
    }

    fn has_password(&self) -> bool {
        false
    }

    /// Makes the next connection a new login.
    fn reset(&self) {}
}

pub struct Stream {
    /// The command's standard input and output.
    pub socket: UnixStream,
    pub errors: File,
    pub process: Box<dyn Process>,
    /// What is needed only until the login has succeeded, such as the helper that holds a password.
    pub credentials: Vec<Box<dyn Any + Send>>,
}

/// Whatever carries a stream on the controller. Dropping it ends it.
pub trait Process: Send {
    /// The exit code, once there is one.
    fn code(&mut self) -> Option<i32>;

    fn wait(&mut self, limit: Duration) -> Option<i32> {
        let (started, mut pause) = (Instant::now(), Duration::from_micros(100));
        while self.code().is_none() && started.elapsed() < limit {
            std::thread::sleep(pause);
            pause = (pause * 2).min(Duration::from_millis(20));
        }
        self.code()
    }
}

struct Spawned(Child);

impl Process for Spawned {
    fn code(&mut self) -> Option<i32> {
        let status = self.0.try_wait().ok()??;
        status.code().or(status.signal().map(|signal| -signal))
    }
}

impl Drop for Spawned {
    fn drop(&mut self) {
        // A local shell leads a group, which holds its commands. Those of one that has ended may be daemons.
        if self.code().is_none() {
            let _ = killpg(Pid::from_raw(self.0.id().cast_signed()), Signal::SIGTERM);
        }
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) fn spawn(mut command: Command) -> io::Result<Stream> {
    let (socket, theirs) = UnixStream::pair()?;
    let (errors, their_errors) = io::pipe()?;
    command.stdin(Stdio::from(OwnedFd::from(theirs.try_clone()?))).stdout(OwnedFd::from(theirs)).stderr(their_errors);
    let child = command.spawn().map_err(|error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::PermissionDenied => {
            io::Error::new(error.kind(), format!("cannot run {}: {error}", command.get_program().display()))
        }
        _ => error,
    })?;
    let errors = OwnedFd::from(errors).into();
    Ok(Stream { socket, errors, process: Box::new(Spawned(child)), credentials: Vec::new() })
}
