//! A forked child that waits for its one call. Forking the next one early takes that time out of a task's round trip.

use std::ffi::OsStr;
use std::io;
use std::os::fd::RawFd;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use ferrible_protocol::{Frame, Kind, Request, Wire};
use ferrible_sdk::Definition;
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::Pid;

use super::job::Job;
use super::pipe::Pipe;
use crate::call::{self, Call};
use crate::sys;

pub struct Child {
    pid: Pid,
    pipe: Pipe,
}

impl Child {
    /// `inherited` is every descriptor of the session's.
    pub fn fork(modules: &[Definition], inherited: impl Iterator<Item = RawFd>) -> io::Result<Child> {
        let (ours, theirs) = UnixStream::pair()?;
        let pipe = Pipe::over(ours)?;
        let pid = sys::fork(|| {
            inherited.chain(pipe.descriptors()).for_each(|descriptor| _ = nix::unistd::close(descriptor));
            rehearse(modules);
            // With no call, the session has ended.
            let _ = receive(modules, theirs).map(Call::answer);
        })?;
        Ok(Child { pid, pipe })
    }

    /// A task may have killed it meanwhile.
    pub fn is_alive(&self) -> bool {
        waitpid(self.pid, Some(WaitPidFlag::WNOHANG)) == Ok(WaitStatus::StillAlive)
    }

    pub fn start(mut self, id: u32, request: &Request, temp_dir: PathBuf) -> Job {
        self.pipe.send(Frame::new(Kind::Stored, id, temp_dir.clone().into_os_string().into_vec()));
        self.pipe.send(Frame::new(Kind::Request, id, request.encode()));
        // If it has gone, that is noticed when it is read.
        let _ = self.pipe.flush();
        let deadline = request.timeout.and_then(|seconds| Instant::now().checked_add(Duration::from_secs(seconds)));
        Job { id, pid: self.pid, pipe: self.pipe, deadline, temp_dir, litter: Vec::new() }
    }

    /// Waits until it has gone, since `userdel` refuses a user who has a process.
    pub fn dismiss(self) {
        let _ = kill(self.pid, Signal::SIGKILL).and_then(|()| waitpid(self.pid, None));
    }
}

/// Half of a short call goes on page faults in code that every module shares, and these can be taken while waiting.
/// `ping` reads nothing from the host, so it leaves nothing behind that could go stale.
fn rehearse(modules: &[Definition]) {
    let result =
        call::find(modules, "ping").zip(call::parse_object(br#"{"data": ""}"#)).map(|(ping, args)| ping.run(args));
    std::hint::black_box(serde_json::to_vec(&result).ok());
}

fn receive(modules: &[Definition], socket: UnixStream) -> io::Result<Call<'_>> {
    let temp_dir = OsStr::from_bytes(&Frame::read(&socket)?.body).into();
    let frame = Frame::read(&socket)?;
    Ok(Call { modules, id: frame.id, request: Request::decode(&frame.body)?, socket: Some(socket), temp_dir })
}
