//! Keeping a dated copy of a file before changing it.

use std::fs::{self, File, FileTimes};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use super::real_path;
use super::staged::copy_metadata;
use crate::clock::Time;
use crate::{Context, Result};

/// Copies a file to `PATH.PID.DATE@TIME~` with its owner, mode and times. Gives `None` if there is no such file.
pub fn backup_local(path: &Path) -> Result<Option<PathBuf>> {
    if !path.exists() {
        return Ok(None);
    }
    let stamp = Time::now().format("%Y-%m-%d@%H:%M:%S");
    let mut number = std::process::id();
    loop {
        let mut backup = path.as_os_str().to_owned();
        backup.push(format!(".{number}.{stamp}~"));
        let backup = PathBuf::from(backup);
        match copy_to_new(path, &backup) {
            // An earlier backup in the same second, or something that another user put there.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            copied => {
                copied
                    .with_context(|| format!("Could not make backup of {} to {}", path.display(), backup.display()))?;
                return Ok(Some(backup));
            }
        }
    }
}

fn copy_to_new(path: &Path, backup: &Path) -> io::Result<()> {
    let path = real_path(path)?;
    let mut source = File::open(&path)?;
    let metadata = source.metadata()?;
    let times = FileTimes::new().set_accessed(metadata.accessed()?).set_modified(metadata.modified()?);
    let mut copy = File::options().write(true).create_new(true).mode(0o600).open(backup)?;
    io::copy(&mut source, &mut copy)
        .and_then(|_| copy_metadata(&path, &metadata, &copy))
        .and_then(|()| copy.set_times(times))
        .and_then(|()| copy.sync_all())
        .inspect_err(|_| drop(fs::remove_file(backup)))
}
