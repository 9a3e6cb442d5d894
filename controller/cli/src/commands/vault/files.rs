//! Reads and replaces the files that hold secrets.

use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::Path;

use ferrible_value::{Error, Result, paths};
use tempfile::NamedTempFile;

use crate::App;

pub const STANDARD_STREAM: &str = "-";

/// Who may read a file once it is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Private,
    Unchanged,
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut data = Vec::new();
    let read = if path == Path::new(STANDARD_STREAM) {
        io::stdin().read_to_end(&mut data)
    } else {
        std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut data))
    };
    read.map(|_| data)
        .map_err(|error| Error::new(format_args!("Unable to read source file ({}): {error}", path.display())))
}

pub fn write(path: &Path, data: &[u8], access: Access, app: &App) -> Result<()> {
    if path == Path::new(STANDARD_STREAM) {
        app.screen.write(data);
        return Ok(());
    }
    replace(path, data, access)
        .map_err(|error| Error::new(format_args!("The destination {} is not writable: {error}", path.display())))
}

/// All at once, so that a full disk can't cost the only copy. A link stays, and what it points to is replaced.
fn replace(path: &Path, data: &[u8], access: Access) -> io::Result<()> {
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return std::fs::write(path, data);
    }
    let path = path.canonicalize().unwrap_or_else(|_| paths::absolute(path));
    let mut new = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    new.write_all(data)?;
    if let Some(old) = old {
        // Only root may give a file away, and anyone may keep a group that they are in.
        let _ = fchown(&new, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(&new, None, Some(old.gid())));
        if access == Access::Unchanged {
            new.as_file().set_permissions(old.permissions())?;
        }
    }
    new.as_file().sync_all()?;
    new.persist(&path).map(drop).map_err(|error| error.error)
}
