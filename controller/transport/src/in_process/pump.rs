//! Carries bytes between a channel and the socket that stands for it.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use ferrible_protocol::{PollFlags, ready};
use nix::sys::socket::{setsockopt, sockopt};
use ssh2::{BlockDirections, Channel, Session};

/// Bytes on their way in one direction.
struct Flow {
    buffer: Vec<u8>,
    pending: std::ops::Range<usize>,
    ended: bool,
}

impl Flow {
    fn new() -> Flow {
        Flow { buffer: vec![0; 32 << 10], pending: 0..0, ended: false }
    }

    /// Returns whether anything moved. A write that would block is repeated with the same bytes, as libssh2 demands.
    fn advance(&mut self, mut from: impl Read, mut to: impl Write) -> io::Result<bool> {
        let mut moved = false;
        if self.pending.is_empty()
            && !self.ended
            && let Some(count) = unless_blocked(from.read(&mut self.buffer))?
        {
            (self.pending, self.ended, moved) = (0..count, count == 0, true);
        }
        if !self.pending.is_empty()
            && let Some(count @ 1..) = unless_blocked(to.write(&self.buffer[self.pending.clone()]))?
        {
            (self.pending.start, moved) = (self.pending.start + count, true);
        }
        Ok(moved)
    }
}

fn unless_blocked<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// Returns the command's exit code.
pub fn run(
    session: &Session,
    mut channel: Channel,
    tcp: &TcpStream,
    socket: &UnixStream,
    errors: &mut impl Write,
) -> io::Result<i32> {
    setsockopt(tcp, sockopt::KeepAlive, &true)?;
    socket.set_nonblocking(true)?;
    session.set_blocking(false);
    let (mut output, mut complaints, mut input) = (Flow::new(), Flow::new(), Flow::new());
    let mut input_closed = false;
    while !(output.ended && complaints.ended) {
        let mut moved = output.advance(&mut channel, socket)? | complaints.advance(channel.stderr(), &mut *errors)?;
        moved |= input.advance(socket, &mut channel)?;
        if input.ended && !input_closed {
            input_closed = unless_blocked(channel.send_eof().map_err(io::Error::from))?.is_some();
        }
        // Any of those calls may have taken packets off the wire that are meant for another.
        let listening = output.pending.is_empty();
        if moved || listening && (channel.read_window().available > 0 || channel.eof()) {
            continue;
        }
        let sending = matches!(session.block_directions(), BlockDirections::Outbound | BlockDirections::Both);
        let flag = |wanted: bool, flag| if wanted { flag } else { PollFlags::empty() };
        let on_wire = flag(listening, PollFlags::POLLIN) | flag(sending, PollFlags::POLLOUT);
        let at_socket =
            flag(input.pending.is_empty() && !input.ended, PollFlags::POLLIN) | flag(!listening, PollFlags::POLLOUT);
        let happened = ready(&[(tcp.as_fd(), on_wire), (socket.as_fd(), at_socket)], Duration::from_secs(1))?;
        if happened[1].contains(PollFlags::POLLHUP) {
            return Err(ErrorKind::BrokenPipe.into());
        }
    }
    let _ = socket.shutdown(Shutdown::Write);
    session.set_blocking(true);
    channel.wait_close()?;
    let killed = channel.exit_signal()?.exit_signal.is_some();
    let code = if killed { super::LOST } else { channel.exit_status()? };
    let _ = session.disconnect(None, "", None);
    Ok(code)
}
