//! Frames: a kind, the id of the call they belong to, and a body of bounded size.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};

const HEADER: usize = 9;

/// The most that a request, a result or a shipped program may hold.
pub const LARGE_BODY: usize = 512 << 20;
/// The most that any other frame may hold.
pub const SMALL_BODY: usize = 1 << 20;

/// "Down" is from the controller towards a module, and "up" is the other way.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    /// Down, first of all: a `Setup`.
    Setup,
    /// Down: a `Request`.
    Request,
    /// Down: stop the call. No answer follows.
    Cancel,
    /// Up, ending the call: the module's JSON object.
    Result,
    /// Up, ending the call: why there is no result.
    Failure,
    /// Up, ending the call: it ran past its timeout, and was killed.
    TimedOut,
    /// Up: a line for the operator.
    Progress,
    /// Up: the numbers of the attachments to stream.
    Want,
    /// Down, part of an attachment; up, part of a download.
    Chunk,
    /// Down: the end of an attachment. A body says why it ended early.
    End,
    /// Up: a `Chunk` or an `End` was read, so another may be sent.
    Credit,
    /// Up, the rest of what was wanted is not needed; down, no more of it follows.
    Enough,
    /// Up: the `Blob` that the call is about to run.
    Need,
    /// Down: a `Store`, in answer to `Need`.
    Store,
    /// From a session to its child: the path of the blob that it needs.
    Stored,
    /// From a child to its session: a file to remove if the child is killed.
    Litter,
    /// From a child to its session: where it panicked.
    Panic,
    /// Up: a become session should be replaced, since a new login would differ from it.
    Retire,
    /// Up: the session has cleaned up, and is leaving.
    Goodbye,
    Heartbeat,
}

impl Kind {
    /// In the order of their numbers on the wire.
    pub const ALL: [Kind; 20] = {
        use Kind::*;
        [
            Setup, Request, Cancel, Result, Failure, TimedOut, Progress, Want, Chunk, End, Credit, Enough, Need, Store,
            Stored, Litter, Panic, Retire, Goodbye, Heartbeat,
        ]
    };

    pub fn limit(self) -> usize {
        match self {
            Kind::Request | Kind::Result | Kind::Store => LARGE_BODY,
            _ => SMALL_BODY,
        }
    }

    pub fn ends_call(self) -> bool {
        matches!(self, Kind::Result | Kind::Failure | Kind::TimedOut)
    }
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Frame {
    pub kind: Kind,
    pub id: u32,
    pub body: Vec<u8>,
}

impl Frame {
    pub fn new(kind: Kind, id: u32, body: impl Into<Vec<u8>>) -> Frame {
        Frame { kind, id, body: body.into() }
    }

    pub fn empty(kind: Kind, id: u32) -> Frame {
        Frame::new(kind, id, Vec::new())
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    /// Reads one frame and not a byte more, from a stream that blocks.
    pub fn read(mut stream: impl Read) -> io::Result<Frame> {
        let mut header = [0; HEADER];
        stream.read_exact(&mut header)?;
        let (mut frame, length) = Frame::from_header(header)?;
        frame.body.resize(length, 0);
        stream.read_exact(&mut frame.body)?;
        Ok(frame)
    }

    /// Writes to a stream that blocks.
    pub fn write(self, mut stream: impl Write) -> io::Result<()> {
        let mut outbox = Outbox::default();
        outbox.push(self);
        outbox.flush(&mut stream)
    }

    fn header(&self) -> [u8; HEADER] {
        let mut header = [self.kind as u8; HEADER];
        header[1..5].copy_from_slice(&self.id.to_le_bytes());
        header[5..].copy_from_slice(&u32::try_from(self.body.len()).unwrap_or(u32::MAX).to_le_bytes());
        header
    }

    fn from_header([kind, a, b, c, d, e, f, g, h]: [u8; HEADER]) -> io::Result<(Frame, usize)> {
        let kind = *Kind::ALL.get(usize::from(kind)).ok_or_else(|| malformed("a frame of an unknown kind"))?;
        let length = u32::from_le_bytes([e, f, g, h]) as usize;
        if length > kind.limit() {
            return Err(malformed("a frame over the size limit"));
        }
        Ok((Frame::empty(kind, u32::from_le_bytes([a, b, c, d])), length))
    }
}

pub(crate) fn malformed(what: &str) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, format!("received {what}"))
}

fn try_later(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

/// Puts frames together from a stream that does not block. It grows with what arrives, not with what a header claims.
#[derive(Default)]
pub struct Inbox {
    header: Vec<u8>,
    partial: Option<(Frame, usize)>,
}

impl Inbox {
    /// Reads once, and returns the frames that are now whole. The end of the stream is an error.
    pub fn receive(&mut self, mut stream: impl Read, scratch: &mut [u8]) -> io::Result<Vec<Frame>> {
        match stream.read(scratch) {
            Ok(0) => Err(ErrorKind::UnexpectedEof.into()),
            Ok(count) => self.accept(&scratch[..count]),
            Err(error) if try_later(&error) => Ok(Vec::new()),
            Err(error) => Err(error),
        }
    }

    fn accept(&mut self, mut bytes: &[u8]) -> io::Result<Vec<Frame>> {
        let mut fill = |buffer: &mut Vec<u8>, length: usize| {
            let (taken, rest) = bytes.split_at(bytes.len().min(length - buffer.len()));
            buffer.extend_from_slice(taken);
            bytes = rest;
            buffer.len() == length
        };
        let mut frames = Vec::new();
        loop {
            let (mut frame, length) = match self.partial.take() {
                Some(partial) => partial,
                None if fill(&mut self.header, HEADER) => {
                    let header = std::array::from_fn(|index| self.header[index]);
                    self.header.clear();
                    Frame::from_header(header)?
                }
                None => return Ok(frames),
            };
            if !fill(&mut frame.body, length) {
                self.partial = Some((frame, length));
                return Ok(frames);
            }
            frames.push(frame);
        }
    }
}

/// Frames that wait for a stream to take them, so that sending never blocks.
#[derive(Default)]
pub struct Outbox {
    pieces: VecDeque<Vec<u8>>,
    /// How much of the first piece has been written.
    written: usize,
    waiting: usize,
}

impl Outbox {
    /// Bodies below this size are copied, to share a write with their neighbours.
    const GATHER: usize = 32 << 10;

    pub fn push(&mut self, frame: Frame) {
        self.gather(&frame.header());
        if frame.body.len() < Outbox::GATHER {
            self.gather(&frame.body);
        } else {
            self.waiting += frame.body.len();
            self.pieces.push_back(frame.body);
        }
    }

    fn gather(&mut self, bytes: &[u8]) {
        self.waiting += bytes.len();
        match self.pieces.back_mut() {
            Some(last) if last.len() < Outbox::GATHER => last.extend_from_slice(bytes),
            _ => self.pieces.push_back(bytes.to_vec()),
        }
    }

    /// The number of bytes not yet written.
    pub fn waiting(&self) -> usize {
        self.waiting
    }

    /// Writes as much as the stream takes.
    pub fn flush(&mut self, mut stream: impl Write) -> io::Result<()> {
        while let Some(piece) = self.pieces.front() {
            match stream.write(&piece[self.written..]) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Ok(count) => {
                    self.written += count;
                    self.waiting -= count;
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) => return Err(error),
            }
            if self.written == piece.len() {
                self.pieces.pop_front();
                self.written = 0;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes a few bytes at a time, and often none.
    struct Narrow(Vec<u8>, fastrand::Rng);

    impl Write for Narrow {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            if self.1.bool() {
                return Err(ErrorKind::WouldBlock.into());
            }
            self.0.write(&bytes[..self.1.usize(1..=bytes.len())])
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn frames_survive_being_cut_anywhere() {
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (mut sent, mut outbox, mut wire) = (Vec::new(), Outbox::default(), Narrow(Vec::new(), random.fork()));
            for _ in 0..random.usize(1..20) {
                let longest = [0, 12, 300, 70_000][random.usize(..4)];
                let mut body = vec![0; random.usize(..=longest)];
                random.fill(&mut body);
                sent.push(Frame::new(Kind::ALL[random.usize(..Kind::ALL.len())], random.u32(..), body));
                outbox.push(sent.last().unwrap().clone());
                outbox.flush(&mut wire).unwrap();
            }
            while outbox.waiting() > 0 {
                outbox.flush(&mut wire).unwrap();
            }
            let (mut inbox, mut received, mut rest) = (Inbox::default(), Vec::new(), &wire.0[..]);
            while !rest.is_empty() {
                let longest = [3, 40, 9000][random.usize(..3)];
                received.extend(inbox.receive(&mut rest, &mut vec![0; random.usize(1..longest)]).unwrap());
            }
            assert_eq!(received, sent, "seed {seed}");
            assert_eq!(Frame::read(&wire.0[..]).unwrap(), sent[0]);
        }
    }

    #[test]
    fn a_header_cannot_make_the_reader_allocate() {
        let header =
            |kind: Kind, length: usize| [&[kind as u8, 0, 0, 0, 0][..], &(length as u32).to_le_bytes()].concat();
        let mut inbox = Inbox::default();
        assert_eq!(inbox.accept(&header(Kind::Result, LARGE_BODY)).unwrap(), []);
        assert_eq!(inbox.partial.unwrap().0.body.capacity(), 0);
        assert!(Inbox::default().accept(&header(Kind::Result, LARGE_BODY + 1)).is_err());
        assert!(Inbox::default().accept(&header(Kind::Progress, SMALL_BODY + 1)).is_err());
        assert!(Inbox::default().accept(b"Welcome to this host").is_err());
    }
}
