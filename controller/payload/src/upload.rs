//! Streams the attachments that a module asks for, never more than a window ahead of it.

use std::collections::VecDeque;
use std::io::Read;

use ferrible_protocol::{CHUNK, Frame, Kind, WINDOW};

use crate::mailbox::Demand;
use crate::{Attachment, Sign};

#[derive(Default)]
pub(crate) struct Upload {
    call: u32,
    wanted: VecDeque<Attachment>,
    /// The first of the wanted attachments, once it is open.
    reader: Option<Box<dyn Read + Send>>,
    /// The cost of each frame that the module has not read yet, and their sum.
    unread: VecDeque<usize>,
    in_flight: usize,
    stopping: bool,
    /// In bytes: what was asked for, what has been sent, and how much of that was last told of.
    total: u64,
    sent: u64,
    told: u64,
}

impl Upload {
    pub fn note(&mut self, demand: Demand, attachments: &[Attachment]) {
        if self.call != demand.call {
            *self = Upload { call: demand.call, ..Upload::default() };
        }
        self.in_flight -= self.unread.drain(..demand.credits.min(self.unread.len())).sum::<usize>();
        let room = attachments.len().saturating_mul(2).saturating_sub(self.wanted.len());
        for attachment in demand.wanted.iter().filter_map(|&number| attachments.get(number)).take(room) {
            self.total += attachment.describe(0).map_or(0, |described| described.size);
            self.wanted.push_back(attachment.clone());
        }
        if demand.enough {
            (self.wanted, self.reader, self.stopping) = (VecDeque::new(), None, true);
        }
    }

    /// How far it has come, after each further hundredth, or megabyte if that is more.
    pub fn news(&mut self) -> Option<Sign> {
        let done = self.sent.saturating_sub(self.in_flight as u64);
        (done >= self.told + (self.total / 100).max(1 << 20)).then(|| {
            self.told = done;
            Sign::Sent { done, total: self.total }
        })
    }

    /// The next frame, if there is one and the window has room.
    pub fn next_frame(&mut self) -> Option<Frame> {
        if std::mem::take(&mut self.stopping) {
            return Some(Frame::empty(Kind::Enough, self.call));
        }
        let attachment = self.wanted.front().filter(|_| self.in_flight < WINDOW)?;
        let mut chunk = Vec::with_capacity(CHUNK);
        let read = self.reader.take().map_or_else(|| attachment.open(), Ok).and_then(|mut reader| {
            reader.by_ref().take(CHUNK as u64).read_to_end(&mut chunk).map_err(|error| attachment.explain(error))?;
            Ok(reader)
        });
        let frame = match read {
            Ok(reader) if !chunk.is_empty() => {
                self.reader = Some(reader);
                self.sent += chunk.len() as u64;
                Frame::new(Kind::Chunk, self.call, chunk)
            }
            ended => {
                self.wanted.pop_front();
                Frame::new(Kind::End, self.call, ended.err().map(|error| error.to_string()).unwrap_or_default())
            }
        };
        let cost = frame.body.len() + 64;
        self.unread.push_back(cost);
        self.in_flight += cost;
        Some(frame)
    }
}
