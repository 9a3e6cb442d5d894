//! The child that runs one call, as its session sees it.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use ferrible_protocol::{Frame, Kind};
use nix::sys::signal::{Signal, kill, killpg};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::Pid;

use super::pipe::Pipe;

/// The time that commands get between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_secs(2);

pub struct Job {
    pub id: u32,
    pub pid: Pid,
    pub pipe: Pipe,
    pub deadline: Option<Instant>,
    pub temp_dir: PathBuf,
    pub litter: Vec<PathBuf>,
}

/// A child that has not been reaped yet.
pub struct Leaving {
    pid: Pid,
    /// A job that was stopped, and when.
    stopped: Option<(Job, Instant)>,
}

impl Job {
    /// A module writes one file at a time, so of a great many only the last few can still be there.
    pub fn note_litter(&mut self, frame: &Frame) {
        if self.litter.len() >= 256 {
            self.litter.retain(|file| file.symlink_metadata().is_ok());
        }
        self.litter.push(OsStr::from_bytes(&frame.body).into());
    }

    /// For a job that has answered. What it left running, such as a daemon, lives on.
    pub fn finish(self) -> Leaving {
        let _ = std::fs::remove_dir_all(&self.temp_dir);
        Leaving::process(self.pid)
    }

    /// Ends the job's whole process group.
    pub fn stop(self) -> Leaving {
        // It may not have made its group yet, and then has the session's signal handlers.
        let _ = killpg(self.pid, Signal::SIGTERM);
        let _ = kill(self.pid, Signal::SIGKILL);
        Leaving { pid: self.pid, stopped: Some((self, Instant::now())) }
    }

    fn clear_away(&mut self) {
        let mut scratch = vec![0; 64 << 10];
        while let Ok(frames) = self.pipe.receive(&mut scratch)
            && !frames.is_empty()
        {
            frames.iter().filter(|frame| frame.kind == Kind::Litter).for_each(|frame| self.note_litter(frame));
        }
        self.litter.iter().for_each(|file| drop(std::fs::remove_file(file)));
        let _ = std::fs::remove_dir_all(&self.temp_dir);
    }

    /// For a job whose socket closed without an answer.
    pub fn crashed(mut self) -> String {
        let _ = killpg(self.pid, Signal::SIGKILL);
        let status = waitpid(self.pid, None);
        self.clear_away();
        describe_crash(status.unwrap_or(WaitStatus::StillAlive))
    }
}

pub fn describe_crash(status: WaitStatus) -> String {
    match status {
        WaitStatus::Signaled(_, signal, _) => format!("The module was killed by {signal}."),
        WaitStatus::Exited(_, code) => format!("The module ended with exit code {code}, and no result."),
        _ => "The module ended with no result.".to_owned(),
    }
}

impl Leaving {
    pub fn process(pid: Pid) -> Leaving {
        Leaving { pid, stopped: None }
    }

    pub fn was_stopped(&self) -> bool {
        self.stopped.is_some()
    }

    pub fn has_gone(&mut self) -> bool {
        let reaped = waitpid(self.pid, Some(WaitPidFlag::WNOHANG)) != Ok(WaitStatus::StillAlive);
        let Some((job, since)) = &mut self.stopped else { return reaped };
        if since.elapsed() < GRACE && (!reaped || killpg(self.pid, None).is_ok()) {
            return false;
        }
        let _ = killpg(self.pid, Signal::SIGKILL);
        job.clear_away();
        self.stopped = None;
        reaped
    }
}
