//! Setting when a file was last read and changed.

use std::fs;

use ferrible_sdk::clock::Time as Clock;
use ferrible_sdk::files::Changes;
use ferrible_sdk::prelude::*;
use nix::fcntl::AT_FDCWD;
use nix::sys::stat::{UtimensatFlags, utimensat};
use nix::sys::time::TimeSpec;

use crate::status::Stamp;

#[derive(Args)]
pub struct TimeArgs {
    /// When the file was last changed: a local time, `now`, or `preserve`. For `touch` it is `now` by default.
    modification_time: Option<String>,
    /// How `modification_time` is written, in strptime's notation.
    #[arg(default = "%Y%m%d%H%M.%S")]
    modification_time_format: String,
    /// When the file was last read, given in the same way.
    access_time: Option<String>,
    /// How `access_time` is written.
    #[arg(default = "%Y%m%d%H%M.%S")]
    access_time_format: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Time {
    Preserve,
    Now,
    At(i64),
}

pub struct Times {
    accessed: Time,
    modified: Time,
}

impl TimeArgs {
    pub fn parse(&self, touching: bool) -> Result<Times> {
        let parse = |given: &Option<String>, format: &str| match given.as_deref() {
            None if touching => Ok(Time::Now),
            None | Some("preserve") => Ok(Time::Preserve),
            Some("now") => Ok(Time::Now),
            Some(text) => Clock::parse(text, format)
                .map(|time| Time::At(time.epoch))
                .with_context(|| format!("Error while obtaining timestamp for time {text} using format {format}")),
        };
        Ok(Times {
            accessed: parse(&self.access_time, &self.access_time_format)?,
            modified: parse(&self.modification_time, &self.modification_time_format)?,
        })
    }
}

impl Times {
    pub fn apply(&self, module: &Module, path: &Path) -> Result<Changes> {
        let mut changes = Changes::default();
        if self.accessed == Time::Preserve && self.modified == Time::Preserve {
            return Ok(changes);
        }
        let failed = || format!("Error while updating modification or access time of {}", path.display());
        let metadata = match fs::symlink_metadata(path) {
            Err(_) if module.check_mode() => return Ok(changes),
            found => found.with_context(failed)?,
        };
        let now = Clock::now().seconds();
        let [accessed, modified] =
            [(Stamp::Atime, self.accessed), (Stamp::Mtime, self.modified)].map(|(stamp, time)| {
                // Anyone who may write to a file may set both times to "now"; naming a time takes its owner.
                let (seconds, spec) = match time {
                    Time::Preserve => return TimeSpec::UTIME_OMIT,
                    Time::Now => (now, TimeSpec::UTIME_NOW),
                    Time::At(seconds) => (seconds as f64, TimeSpec::new(seconds as _, 0)),
                };
                if seconds != stamp.of(&metadata) {
                    changes.record(stamp.as_str(), stamp.of(&metadata), seconds);
                }
                spec
            });
        if changes.any() && !module.check_mode() {
            utimensat(AT_FDCWD, path, &accessed, &modified, UtimensatFlags::NoFollowSymlink).with_context(failed)?;
        }
        Ok(changes)
    }
}
