//! apt's package lists: their age, and refreshing them.

use std::os::unix::fs::MetadataExt;
use std::time::{Duration, UNIX_EPOCH};
use std::{fs, thread};

use ferrible_sdk::prelude::*;

use super::tool::{command, run_unlocked};

const SUCCESS_STAMP: &str = "/var/lib/apt/periodic/update-success-stamp";
const LISTS: &str = "/var/lib/apt/lists";

pub struct Patience {
    pub tries: u32,
    pub longest_pause: u64,
    pub lock_timeout: u64,
}

/// In seconds since the epoch.
pub fn changed_at() -> u64 {
    let stamp = fs::metadata(SUCCESS_STAMP).or_else(|_| fs::metadata(LISTS));
    stamp.map_or(0, |stamp| stamp.mtime().unsigned_abs())
}

pub fn age() -> u64 {
    UNIX_EPOCH.elapsed().map_or(0, |now| now.as_secs()).saturating_sub(changed_at())
}

pub fn update(module: &Module, patience: &Patience) -> Result<()> {
    let mut tries = 0;
    loop {
        let output = run_unlocked(&command("apt-get")?.args(["-q", "update"]), patience.lock_timeout)?;
        // apt-get only warns when a mirror can't be reached.
        if output.success() && !output.stderr.contains("Some index files failed to download") {
            return Ok(());
        }
        let reason = output.stderr.trim_end();
        if reason.contains("Could not open lock file") || reason.contains("Could not get lock") {
            bail!("Failed to lock apt for exclusive operation: {reason}");
        }
        tries += 1;
        // A source list that can't be read will be no better on the next try.
        if tries >= patience.tries || reason.contains("list of sources could not be read") {
            bail!("Failed to update apt cache after {tries} retries: {reason}");
        }
        let pause = 2u64.saturating_pow(tries - 1).min(patience.longest_pause);
        module.warn(format!("Failed to update the package lists; trying again in {pause} s: {reason}"));
        // The jitter keeps a fleet from coming back to the mirror all at once.
        thread::sleep(Duration::from_secs(pause) + Duration::from_millis(fastrand::u64(..1000)));
    }
}
