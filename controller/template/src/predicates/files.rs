//! Paths on the controller.

use std::fs::{File, Metadata};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use ferrible_value::{Error, Result, Value, vault};

use crate::Templar;
use crate::builtin::{Builtin, FromValue, Str, builtin};
use crate::search::path_of;

pub(super) const TESTS: &[Builtin] = &[
    builtin!(["directory", "is_dir"] => directory(path)),
    builtin!(["file", "is_file"] => file(path)),
    builtin!(["link", "is_link"] => link(path)),
    builtin!(exists(path)),
    builtin!(link_exists(path)),
    builtin!(["abs", "is_abs"] => abs(path)),
    builtin!(["same_file", "is_same_file"] => same_file(f1, f2)),
    builtin!(["mount", "is_mount"] => mount(path)),
    builtin!(vaulted_file(path)),
];

/// A path that is about to be looked at.
struct Probed(PathBuf);

impl FromValue for Probed {
    fn from_value(templar: &Templar, value: &Value) -> Result<Probed> {
        templar.side_effect()?;
        Ok(Probed(path_of(&Str::from_value(templar, value)?)))
    }
}

impl Probed {
    fn unreadable(&self, error: std::io::Error) -> Error {
        Error::new(format_args!("Cannot read '{}': {error}", self.0.display()))
    }
}

fn directory(Probed(path): Probed) -> bool {
    path.is_dir()
}

fn file(Probed(path): Probed) -> bool {
    path.is_file()
}

fn link(Probed(path): Probed) -> bool {
    path.is_symlink()
}

fn exists(Probed(path): Probed) -> bool {
    path.exists()
}

/// Like `exists`, but a broken link counts.
fn link_exists(Probed(path): Probed) -> bool {
    path.symlink_metadata().is_ok()
}

fn abs(path: Str) -> bool {
    path.starts_with('/')
}

fn identity(metadata: Metadata) -> (u64, u64) {
    (metadata.dev(), metadata.ino())
}

/// `'/bin/sh' is same_file('/usr/bin/sh')` is true when they are links to one file.
fn same_file(a: Probed, b: Probed) -> Result<bool> {
    let identify = |path: Probed| path.0.metadata().map(identity).map_err(|error| path.unreadable(error));
    Ok(identify(a)? == identify(b)?)
}

/// `'/' is mount` is true.
fn mount(Probed(path): Probed) -> bool {
    match (path.symlink_metadata().map(identity), path.join("..").metadata().map(identity)) {
        (Ok(own), Ok(parent)) => !path.is_symlink() && (own.0 != parent.0 || own == parent),
        _ => false,
    }
}

/// Whether the file is encrypted with vault.
fn vaulted_file(path: Probed) -> Result<bool> {
    let mut start = Vec::new();
    File::open(&path.0)
        .and_then(|file| file.take(64).read_to_end(&mut start))
        .map_err(|error| path.unreadable(error))?;
    Ok(vault::is_encrypted(&start))
}
