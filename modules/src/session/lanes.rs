//! The order of calls: one at a time in each lane.

use std::collections::VecDeque;

use ferrible_protocol::Request;

#[derive(Default)]
pub struct Lanes(Vec<Lane>);

struct Lane {
    name: u64,
    running: Option<u32>,
    waiting: VecDeque<(u32, Request)>,
}

impl Lanes {
    pub fn push(&mut self, id: u32, request: Request) {
        match self.0.iter_mut().find(|lane| lane.name == request.lane) {
            Some(lane) => lane.waiting.push_back((id, request)),
            None => self.0.push(Lane { name: request.lane, running: None, waiting: [(id, request)].into() }),
        }
    }

    /// The first call of a free lane that `may_start` allows. It counts as running from now on.
    pub fn next(&mut self, mut may_start: impl FnMut(&Request) -> bool) -> Option<(u32, Request)> {
        self.0.iter_mut().filter(|lane| lane.running.is_none()).find_map(|lane| {
            let (id, request) = lane.waiting.pop_front_if(|(_, request)| may_start(request))?;
            lane.running = Some(id);
            Some((id, request))
        })
    }

    /// Forgets a call, whether it runs or waits.
    pub fn end(&mut self, id: u32) {
        if !self.0.iter_mut().any(|lane| lane.running.take_if(|running| *running == id).is_some()) {
            for lane in &mut self.0 {
                if let Some(index) = lane.waiting.iter().rposition(|(waiting, _)| *waiting == id) {
                    lane.waiting.remove(index);
                }
            }
        }
        self.0.retain(|lane| lane.running.is_some() || !lane.waiting.is_empty());
    }
}
