//! File operations whose errors name the file.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::Path;

use ferrible_value::{Error, Result};
use sha2::{Digest, Sha256};

pub(crate) fn cannot(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::new(format!("Cannot {verb} {}: {error}", path.display()))
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(cannot("read", path))
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    let text = fs::read_to_string(path).map_err(cannot("read", path))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// What is kept here runs as root on hosts, so nobody else may write to it.
pub(crate) fn make_private_folder(path: &Path) -> Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(path).map_err(cannot("create", path))
}

pub(crate) fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let create = || path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, content));
    create().map_err(cannot("write", path))
}

/// Another run sees the whole file or none of it.
pub(crate) fn publish(path: &Path, content: &[u8], mode: u32) -> Result<()> {
    let replace = || {
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        file.write_all(content)?;
        file.as_file().set_permissions(fs::Permissions::from_mode(mode))?;
        file.as_file().sync_data()?;
        file.into_temp_path().persist(path).map_err(|error| error.error)
    };
    replace().map_err(cannot("write", path))
}

pub(crate) fn hash<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part.len().to_le_bytes());
        hasher.update(part);
    }
    hex::encode(&hasher.finalize()[..16])
}
