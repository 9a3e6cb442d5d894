//! Installing many files, each synced before its rename, without waiting for the disk once for each.

use std::thread;

use ferrible_sdk::files::{Attributes, Staged};
use ferrible_sdk::prelude::*;

/// Each file of a batch holds a descriptor, and macOS allows 256 by default.
const SIZE: usize = 128;
/// How many files one thread syncs. The kernel merges the cache flushes that threads ask for at the same time.
const SHARE: usize = 16;

#[derive(Default)]
pub struct Batch(Vec<(Staged, Attributes)>);

impl Batch {
    pub fn add(&mut self, mut staged: Staged, attributes: Attributes) -> Result<()> {
        staged.prepare(&attributes)?;
        self.0.push((staged, attributes));
        if self.0.len() < SIZE { Ok(()) } else { self.flush() }
    }

    /// Puts every file that was added in its place.
    pub fn flush(&mut self) -> Result<()> {
        self.sync()?;
        self.0.drain(..).try_for_each(|(staged, attributes)| staged.publish(&attributes))
    }

    fn sync(&self) -> Result<()> {
        let sync = |share: &[(Staged, Attributes)]| share.iter().try_for_each(|(staged, _)| staged.sync());
        thread::scope(|scope| {
            let mut threads = Vec::new();
            for share in self.0.chunks(SHARE).skip(1) {
                match thread::Builder::new().spawn_scoped(scope, move || sync(share)) {
                    Ok(thread) => threads.push(thread),
                    // The host is at its limit of processes.
                    Err(_) => sync(share)?,
                }
            }
            self.0.chunks(SHARE).take(1).try_for_each(sync)?;
            threads
                .into_iter()
                .try_for_each(|thread| thread.join().unwrap_or_else(|_| Err("cannot sync a file".into())))
        })
    }
}
