//! Installing many files, each synced before its rename, without waiting for the disk once for each.

use ferrible_sdk::files::{Attributes, Staged};
use ferrible_sdk::prelude::*;

/// Each file of a batch holds a descriptor, and macOS allows 256 by default.
const SIZE: usize = 128;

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
        self.0.iter().try_for_each(|(staged, _)| staged.sync())?;
        self.0.drain(..).try_for_each(|(staged, attributes)| staged.publish(&attributes))
    }
}
