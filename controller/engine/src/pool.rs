//! The worker threads. Their number is `forks`, and they start only as work arrives.

use std::collections::VecDeque;
use std::sync::Arc;

use ferrible_value::{Error, Result};
use parking_lot::{Condvar, Mutex};

/// Room for the deepest template and include nesting that the limits allow. Only what is touched is ever resident.
pub(crate) const STACK_BYTES: usize = 16 << 20;

type Job = Box<dyn FnOnce() + Send>;

pub(crate) struct Pool {
    queue: Arc<Queue>,
    limit: usize,
}

#[derive(Default)]
struct Queue {
    state: Mutex<State>,
    arrived: Condvar,
}

#[derive(Default)]
struct State {
    jobs: VecDeque<Job>,
    threads: usize,
    idle: usize,
    closed: bool,
}

impl Pool {
    pub(crate) fn new(limit: usize) -> Pool {
        Pool { queue: Arc::default(), limit: limit.max(1) }
    }

    pub(crate) fn limit(&self) -> usize {
        self.limit
    }

    pub(crate) fn submit(&self, job: impl FnOnce() + Send + 'static) -> Result<()> {
        let mut state = self.queue.state.lock();
        state.jobs.push_back(Box::new(job));
        self.queue.arrived.notify_one();
        if state.jobs.len() <= state.idle || state.threads == self.limit {
            return Ok(());
        }
        let queue = self.queue.clone();
        match std::thread::Builder::new().name("worker".into()).stack_size(STACK_BYTES).spawn(move || queue.serve()) {
            Ok(_) => state.threads += 1,
            // With fewer threads than were asked for, the run is only slower.
            Err(_) if state.threads > 0 => {}
            Err(error) => {
                let error = Error::new(format!("Cannot start a worker thread: {error}"));
                return Err(error.with_help("Raise the limit on processes (ulimit -u) or on memory (ulimit -v)."));
            }
        }
        Ok(())
    }
}

impl Queue {
    fn serve(&self) {
        let mut state = self.state.lock();
        while !state.closed {
            if let Some(job) = state.jobs.pop_front() {
                parking_lot::MutexGuard::unlocked(&mut state, job);
            } else {
                state.idle += 1;
                self.arrived.wait(&mut state);
                state.idle -= 1;
            }
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.queue.state.lock().closed = true;
        self.queue.arrived.notify_all();
    }
}
