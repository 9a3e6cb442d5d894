//! Where a connection's reader leaves what has arrived for one lane of calls. Whatever a host sends, it stays bounded.

use std::collections::{HashMap, VecDeque};

use ferrible_protocol::Frame;
use parking_lot::{Condvar, Mutex};

use crate::Failure;

#[derive(Default)]
pub(crate) struct Mailbox {
    pub mail: Mutex<Mail>,
    pub changed: Condvar,
}

#[derive(Default)]
pub(crate) struct Mail {
    /// The frame that ended each call.
    pub outcomes: HashMap<u32, Result<Frame, Failure>>,
    pub progress: VecDeque<String>,
    pub demand: Demand,
}

/// What the running module has said about attachments since the last look.
#[derive(Default)]
pub(crate) struct Demand {
    pub call: u32,
    pub wanted: Vec<usize>,
    pub credits: usize,
    pub enough: bool,
}

impl Mailbox {
    pub fn post<T>(&self, change: impl FnOnce(&mut Mail) -> T) -> T {
        let outcome = change(&mut self.mail.lock());
        self.changed.notify_all();
        outcome
    }
}

impl Mail {
    /// Lines are dropped when they come faster than they are shown.
    pub fn add_progress(&mut self, mut line: String) {
        if self.progress.len() < 10_000 {
            line.truncate(line.floor_char_boundary(4096));
            line.shrink_to_fit();
            self.progress.push_back(line);
        }
    }

    pub fn demand_of(&mut self, call: u32) -> &mut Demand {
        if self.demand.call != call {
            self.demand = Demand { call, ..Demand::default() };
        }
        &mut self.demand
    }
}

impl Demand {
    pub fn is_empty(&self) -> bool {
        self.wanted.is_empty() && self.credits == 0 && !self.enough
    }
}
