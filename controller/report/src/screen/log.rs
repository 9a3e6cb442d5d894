//! The file of the `log_path` setting.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use nix::unistd::{User, getuid};

use super::Color;

pub(super) struct Log {
    file: File,
    process: String,
}

impl Log {
    /// A new log is private, since results may hold what others should not read.
    pub fn open(path: &Path) -> io::Result<Log> {
        let file = OpenOptions::new().create(true).append(true).mode(0o600).open(path)?;
        let user =
            User::from_uid(getuid()).ok().flatten().map_or_else(|| format!("uid={}", getuid()), |user| user.name);
        Ok(Log { file, process: format!("p={} u={user} n=ansible", std::process::id()) })
    }

    pub fn record(&self, text: &str, color: Option<Color>) {
        let level = match color {
            Some(Color::Error | Color::Unreachable) => "ERROR",
            Some(Color::Warn | Color::Deprecate) => "WARNING",
            _ => "INFO",
        };
        let time = chrono::Local::now().format("%Y-%m-%d %H:%M:%S,%3f");
        let record = format!("{time} {} {level}| {}\n", self.process, text.trim_start_matches('\n'));
        // One write, so that runs which share the file don't mix their lines. A full disk must not stop a run.
        let _ = (&self.file).write_all(record.as_bytes());
    }
}
