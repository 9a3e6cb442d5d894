//! Drives the coordinator. Its walk through a play is a future only so that, under `free`, every host can have a
//! place of its own in the play without a thread of its own.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

/// Output may lag this far behind, so that a burst of results costs one write.
const OUTPUT_LAG: Duration = Duration::from_millis(10);

struct Signal {
    woken: AtomicBool,
    thread: Thread,
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        self.woken.store(true, Ordering::Release);
        self.thread.unpark();
    }
}

pub(crate) fn block_on<T>(future: impl Future<Output = T>, flush: impl Fn()) -> T {
    let signal = Arc::new(Signal { woken: AtomicBool::new(false), thread: thread::current() });
    let waker = Waker::from(signal.clone());
    let mut future = pin!(future);
    let mut flush_at = None;
    loop {
        if let Poll::Ready(value) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
            flush();
            return value;
        }
        flush_at.get_or_insert_with(|| Instant::now() + OUTPUT_LAG);
        loop {
            if flush_at.take_if(|deadline| *deadline <= Instant::now()).is_some() {
                flush();
            }
            if signal.woken.swap(false, Ordering::Acquire) {
                break;
            }
            match flush_at {
                Some(deadline) => thread::park_timeout(deadline.saturating_duration_since(Instant::now())),
                None => thread::park(),
            }
        }
    }
}
