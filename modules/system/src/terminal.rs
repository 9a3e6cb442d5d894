//! Running a program on a pseudo-terminal, for those that will only talk to one.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

use ferrible_sdk::pycompat::text;
use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use nix::libc;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::pty::{Winsize, openpty};
use nix::sys::termios::{LocalFlags, SetArg, tcgetattr, tcsetattr};

/// Programs discard what was typed before they turned echo off, so an answer waits this long after its prompt.
const TYPING_DELAY: Duration = Duration::from_millis(50);

pub struct Terminal {
    keyboard: File,
    child: Child,
}

impl Terminal {
    /// Starts `command` in a session of its own, whose controlling terminal is a new one.
    pub fn start(mut command: Command, echo: bool) -> io::Result<Self> {
        let pty = openpty(&Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 }, None)?;
        for end in [&pty.master, &pty.slave] {
            fcntl(end, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC))?;
        }
        let mut settings = tcgetattr(&pty.slave)?;
        settings.local_flags.set(LocalFlags::ECHO, echo);
        tcsetattr(&pty.slave, SetArg::TCSANOW, &settings)?;
        command.stdin(pty.slave.try_clone()?).stdout(pty.slave.try_clone()?).stderr(pty.slave);
        #[allow(unsafe_code)]
        // SAFETY: between fork and exec, the closure makes two plain system calls and allocates nothing.
        unsafe {
            command.pre_exec(|| match libc::setsid() < 0 || libc::ioctl(0, libc::TIOCSCTTY as _, 0) < 0 {
                true => Err(io::Error::last_os_error()),
                false => Ok(()),
            });
        }
        Ok(Self { keyboard: pty.master.into(), child: command.spawn()? })
    }

    /// Adds what the program prints next to `printed`. False when it has closed the terminal; `TimedOut` if it is silent.
    pub fn read(&mut self, printed: &mut Vec<u8>, patience: Option<Duration>) -> io::Result<bool> {
        let timeout = patience.map_or(PollTimeout::NONE, |time| time.try_into().unwrap_or(PollTimeout::MAX));
        if poll(&mut [PollFd::new(self.keyboard.as_fd(), PollFlags::POLLIN)], timeout)? == 0 {
            return Err(ErrorKind::TimedOut.into());
        }
        let mut buffer = [0; 8192];
        let count = match self.keyboard.read(&mut buffer) {
            // Linux's way to say that the other end is closed.
            Err(error) if error.raw_os_error() == Some(libc::EIO) => 0,
            other => other?,
        };
        printed.extend_from_slice(&buffer[..count]);
        Ok(count > 0)
    }

    pub fn send_line(&mut self, line: &str) -> io::Result<()> {
        std::thread::sleep(TYPING_DELAY);
        self.keyboard.write_all(&[&text::to_bytes(line), &b"\n"[..]].concat())
    }

    /// Waits for the program to end. Its exit code, unless a signal ended it.
    pub fn finish(mut self) -> io::Result<Option<i32>> {
        Ok(self.child.wait()?.code())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // Both fail harmlessly once the program has been waited for.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
