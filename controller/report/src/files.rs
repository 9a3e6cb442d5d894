//! The files that reporters write. They are private when new, since results may hold what others should not read.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use ferrible_pycompat::text;
use ferrible_value::{Error, Result, notice};

pub(crate) fn create(path: &Path) -> Result<File> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder
        .and_then(|()| File::options().write(true).create(true).truncate(true).mode(0o600).open(path))
        .map_err(|error| failure(path, &error))
}

/// A failure is only a warning, because the run itself did its work.
pub(crate) fn save(path: &Path, content: &str) {
    let written = create(path)
        .and_then(|mut file| file.write_all(&text::to_bytes(content)).map_err(|error| failure(path, &error)));
    written.unwrap_or_else(notice::warn);
}

pub(crate) fn failure(path: &Path, error: &io::Error) -> Error {
    Error::new(format!("Cannot write {}: {error}", path.display()))
}
