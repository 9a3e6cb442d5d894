//! One end of a stream of frames, which never blocks.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;

use ferrible_protocol::{Frame, Inbox, Outbox, PollFlags};
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::sys::socket::{Shutdown, shutdown};

pub struct Pipe {
    input: File,
    /// Nothing when `input` goes both ways.
    output: Option<File>,
    inbox: Inbox,
    outbox: Outbox,
}

impl Pipe {
    pub fn new(input: File, output: Option<File>) -> io::Result<Pipe> {
        for file in output.iter().chain([&input]) {
            fcntl(file, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        }
        Ok(Pipe { input, output, inbox: Inbox::default(), outbox: Outbox::default() })
    }

    pub fn over(socket: UnixStream) -> io::Result<Pipe> {
        Pipe::new(OwnedFd::from(socket).into(), None)
    }

    pub fn send(&mut self, frame: Frame) {
        self.outbox.push(frame);
    }

    pub fn unsent(&self) -> usize {
        self.outbox.waiting()
    }

    pub fn flush(&mut self) -> io::Result<()> {
        let flushed = self.outbox.flush(self.output.as_ref().unwrap_or(&self.input));
        flushed.inspect_err(|_| self.outbox = Outbox::default())
    }

    /// The end of the stream is an error.
    pub fn receive(&mut self, scratch: &mut [u8]) -> io::Result<Vec<Frame>> {
        self.inbox.receive(&self.input, scratch)
    }

    /// What to wait for: first for reading, then for writing.
    pub fn interests(&self, reading: bool) -> [Option<(BorrowedFd<'_>, PollFlags)>; 2] {
        let output = self.output.as_ref().unwrap_or(&self.input);
        [
            reading.then(|| (self.input.as_fd(), PollFlags::POLLIN)),
            (self.unsent() > 0).then(|| (output.as_fd(), PollFlags::POLLOUT)),
        ]
    }

    /// For when much is about to arrive. What does not fit in the pipe waits in sshd, which copies its whole buffer for
    /// every packet that it adds. Only Linux has the call, and only for a pipe.
    pub fn widen(&self) {
        #[cfg(target_os = "linux")]
        let _ = fcntl(&self.input, FcntlArg::F_SETPIPE_SZ(1 << 20));
    }

    /// Ends the other side's input.
    pub fn hang_up(&self) {
        let _ = shutdown(self.input.as_raw_fd(), Shutdown::Write);
    }

    pub fn descriptors(&self) -> impl Iterator<Item = RawFd> {
        self.output.iter().chain([&self.input]).map(File::as_raw_fd)
    }
}
