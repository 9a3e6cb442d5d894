//! The calls that Rust cannot check. Most are sound only because a session, and its child until the module runs, has
//! a single thread.
#![allow(unsafe_code)]

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};
use nix::sys::termios::{LocalFlags, SetArg, tcgetattr, tcsetattr};
use nix::unistd::{ForkResult, Pid};

static ASKED_TO_STOP: AtomicBool = AtomicBool::new(false);

/// Runs `child` in a new process, which leads a session and a process group of its own, and then exits.
pub fn fork(child: impl FnOnce()) -> io::Result<Pid> {
    // SAFETY: with one thread, the child inherits no lock that is held.
    match unsafe { nix::unistd::fork() }? {
        ForkResult::Parent { child } => Ok(child),
        ForkResult::Child => {
            handle_stop_signals(SigHandler::SigDfl);
            let _ = nix::unistd::setsid();
            // A panic must not unwind into the parent's frames, and carry on as a second session.
            let panicked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(child)).is_err();
            // SAFETY: it takes no pointer, and skips only the parent's exit handlers.
            unsafe { libc::_exit(i32::from(panicked)) }
        }
    }
}

/// Turns the signals that would end the session into a request, so that it can clean up first.
pub fn catch_stop_signals() {
    extern "C" fn note(_: libc::c_int) {
        ASKED_TO_STOP.store(true, Ordering::Relaxed);
    }
    handle_stop_signals(SigHandler::Handler(note));
}

pub fn asked_to_stop() -> bool {
    ASKED_TO_STOP.load(Ordering::Relaxed)
}

fn handle_stop_signals(handler: SigHandler) {
    for signal in [Signal::SIGHUP, Signal::SIGINT, Signal::SIGTERM] {
        // SAFETY: the only handler stores to an atomic, and the one that it replaces is not used.
        let _ = unsafe { sigaction(signal, &SigAction::new(handler, SaFlags::empty(), SigSet::empty())) };
    }
}

/// The name must not be empty or hold `=`, and neither may hold a NUL.
pub fn set_variable(name: &OsStr, value: &OsStr) {
    // SAFETY: no other thread exists yet that could be reading the environment.
    unsafe { std::env::set_var(name, value) }
}

/// Gives the command a controlling terminal, and leaves its standard streams alone. Returns the master and the slave.
pub fn attach_terminal(command: &mut Command) -> io::Result<(File, File)> {
    let pair = nix::pty::openpty(None, None)?;
    for end in [&pair.master, &pair.slave] {
        fcntl(end, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC))?;
    }
    // So that a password cannot come back as part of an error message.
    let mut settings = tcgetattr(&pair.slave)?;
    settings.local_flags.remove(LocalFlags::ECHO);
    tcsetattr(&pair.slave, SetArg::TCSANOW, &settings)?;
    let slave = pair.slave.as_fd().as_raw_fd();
    let take_terminal = move || {
        nix::unistd::setsid()?;
        // SAFETY: the request takes no pointer, and the caller holds the slave open until the command has started.
        nix::errno::Errno::result(unsafe { libc::ioctl(slave, libc::TIOCSCTTY as _, 0) })?;
        Ok(())
    };
    // SAFETY: the closure makes two system calls, and neither allocates nor locks.
    unsafe { command.pre_exec(take_terminal) };
    Ok((pair.master.into(), pair.slave.into()))
}
