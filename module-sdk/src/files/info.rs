//! What is at a path, and the facts about it that Ansible adds to results.

use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::selinux;
use crate::pycompat::text;
use crate::{Map, accounts};

/// What is at a path, as the `state` of results names it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Absent,
    Directory,
    /// A file, device, socket or pipe with one name.
    File,
    /// The same with several names.
    Hard,
    Link,
}

impl Kind {
    /// Looks at the path itself, not at what a link there leads to.
    pub fn at(path: &Path) -> Kind {
        fs::symlink_metadata(path).map_or(Kind::Absent, |metadata| Kind::of(&metadata))
    }

    pub fn of(metadata: &Metadata) -> Kind {
        match metadata.file_type() {
            kind if kind.is_symlink() => Kind::Link,
            kind if kind.is_dir() => Kind::Directory,
            _ if metadata.nlink() > 1 => Kind::Hard,
            _ => Kind::File,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Kind::Absent => "absent",
            Kind::Directory => "directory",
            Kind::File => "file",
            Kind::Hard => "hard",
            Kind::Link => "link",
        }
    }
}

/// Permission bits as results show them: `0644`, `02755`.
pub fn octal(mode: u32) -> String {
    format!("0{:03o}", mode & 0o7777)
}

/// A result with this key gets nothing from [`add_path_info`], which removes the key.
pub const NO_PATH_INFO: &str = "_no_path_info";

/// If a result's `path`, or else its `dest`, names something that exists, adds its owner, mode, state and size.
pub fn add_path_info(result: &mut Map) {
    if result.shift_remove(NO_PATH_INFO).is_some() {
        return;
    }
    let Some(path) = result.get("path").or_else(|| result.get("dest")).and_then(|path| path.as_str()) else { return };
    let path = std::path::PathBuf::from(&text::to_os(path));
    let Ok(metadata) = fs::symlink_metadata(&path) else { return };
    if metadata.is_symlink() && !path.exists() {
        return;
    }
    let (uid, gid) = (metadata.uid(), metadata.gid());
    result.insert("uid".into(), uid.into());
    result.insert("gid".into(), gid.into());
    result.insert("owner".into(), accounts::user_name(uid).unwrap_or_else(|| uid.to_string()).into());
    result.insert("group".into(), accounts::group_name(gid).unwrap_or_else(|| gid.to_string()).into());
    result.insert("mode".into(), octal(metadata.mode()).into());
    result.insert("state".into(), Kind::of(&metadata).as_str().into());
    if let Some(label) = selinux::enabled().then(|| selinux::label(&path)).flatten() {
        result.insert("secontext".into(), label.join(":").into());
    }
    result.insert("size".into(), metadata.len().into());
}
