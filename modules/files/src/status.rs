//! A file's status, as `stat` and `find` report it.

use std::fs::Metadata;
use std::os::unix::fs::{FileTypeExt, MetadataExt};

use ferrible_sdk::accounts::Names;
use ferrible_sdk::prelude::*;

use crate::text_of;

const PERMISSION_BITS: [(&str, u32); 11] = [
    ("wusr", 0o200),
    ("rusr", 0o400),
    ("xusr", 0o100),
    ("wgrp", 0o020),
    ("rgrp", 0o040),
    ("xgrp", 0o010),
    ("woth", 0o002),
    ("roth", 0o004),
    ("xoth", 0o001),
    ("isuid", 0o4000),
    ("isgid", 0o2000),
];

#[derive(Choices, Clone, Copy)]
pub enum Stamp {
    Atime,
    Ctime,
    Mtime,
}

impl Stamp {
    /// Seconds since 1970.
    pub fn of(self, metadata: &Metadata) -> f64 {
        let (seconds, nanoseconds) = match self {
            Stamp::Atime => (metadata.atime(), metadata.atime_nsec()),
            Stamp::Ctime => (metadata.ctime(), metadata.ctime_nsec()),
            Stamp::Mtime => (metadata.mtime(), metadata.mtime_nsec()),
        };
        seconds as f64 + nanoseconds as f64 * 1e-9
    }
}

/// The fields that both modules give. The owner's and group's names are left out if they have none.
pub fn describe(path: &Path, metadata: &Metadata, names: &mut Names) -> Map {
    let kind = metadata.file_type();
    let mut fields = Map::new();
    let mut set = |name: &str, value: Value| fields.insert(name.into(), value);
    set("path", text_of(path).into());
    set("mode", format!("{:04o}", metadata.mode() & 0o7777).into());
    for (name, value) in [
        ("isdir", kind.is_dir()),
        ("ischr", kind.is_char_device()),
        ("isblk", kind.is_block_device()),
        ("isreg", kind.is_file()),
        ("isfifo", kind.is_fifo()),
        ("islnk", kind.is_symlink()),
        ("issock", kind.is_socket()),
    ] {
        set(name, value.into());
    }
    for (name, value) in [
        ("uid", metadata.uid().into()),
        ("gid", metadata.gid().into()),
        ("size", metadata.len()),
        ("inode", metadata.ino()),
        ("dev", metadata.dev()),
        ("nlink", metadata.nlink()),
        ("blocks", metadata.blocks()),
        ("disk_usage_bytes", metadata.blocks() * 512),
    ] {
        set(name, value.into());
    }
    for stamp in [Stamp::Atime, Stamp::Mtime, Stamp::Ctime] {
        set(stamp.as_str(), stamp.of(metadata).into());
    }
    for (name, bit) in PERMISSION_BITS {
        set(name, (metadata.mode() & bit != 0).into());
    }
    if let Some(name) = names.user(metadata.uid()) {
        set("pw_name", name.into());
    }
    if let Some(name) = names.group(metadata.gid()) {
        set("gr_name", name.into());
    }
    fields
}

/// An error as Python words it, which playbooks match on: `[Errno 13] Permission denied: '/root'`.
pub fn python_error(error: &std::io::Error, path: &Path) -> String {
    format!("{}: '{}'", ferrible_sdk::os_error(error), text_of(path))
}
