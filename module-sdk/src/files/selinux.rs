//! SELinux labels, read and written as the extended attribute that holds them.

use std::io;
use std::path::Path;

use crate::command::{Command, find_bin};

const ATTRIBUTE: &str = "security.selinux";
/// Asks for the part that the policy gives this path.
const DEFAULT: &str = "_default";

/// A label's user, role, type and level; `None` leaves that part as it is.
pub type Wanted = [Option<String>; 4];

pub fn enabled() -> bool {
    Path::new("/sys/fs/selinux/enforce").exists()
}

/// The parts of a path's label, if it has one. A link's own label is read.
pub fn label(path: &Path) -> Option<Vec<String>> {
    xattr::get(path, ATTRIBUTE).ok().flatten().map(|bytes| split(&bytes))
}

/// Labels a path. A file system that has one label for the whole mount (NFS, vfat) is left as it is.
pub(super) fn set_label(path: &Path, parts: &[String]) -> io::Result<bool> {
    match xattr::set(path, ATTRIBUTE, format!("{}\0", parts.join(":")).as_bytes()) {
        Err(error) if error.raw_os_error() == Some(nix::libc::EOPNOTSUPP) => Ok(false),
        other => other.map(|()| true),
    }
}

/// The label that the policy's file contexts give a path.
pub(super) fn default_label(path: &Path) -> Option<Vec<String>> {
    let output = Command::new([find_bin("matchpathcon")?]).args(["-n", "--"]).arg(path).check().ok()?;
    Some(split(output.stdout.as_bytes())).filter(|parts| parts.len() >= 3)
}

/// `current` with the wanted parts put in.
pub(super) fn merge(current: &[String], wanted: &Wanted, default: impl FnOnce() -> Option<Vec<String>>) -> Vec<String> {
    let default = wanted.iter().flatten().any(|part| part == DEFAULT).then(default).flatten().unwrap_or_default();
    let parts = current.iter().zip(wanted).enumerate().map(|(index, (current, wanted))| match wanted {
        Some(part) if part == DEFAULT => default.get(index).unwrap_or(current),
        Some(part) => part,
        None => current,
    });
    parts.cloned().collect()
}

fn split(label: &[u8]) -> Vec<String> {
    // The level may hold colons of its own, as in s0:c1.
    String::from_utf8_lossy(label).trim_end_matches(['\0', '\n']).splitn(4, ':').map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merges_given_default_and_current_parts() {
        let current = split(b"user_u:object_r:tmp_t:s0:c1\0");
        let wanted = [Some(DEFAULT.into()), None, Some("etc_t".into()), None];
        let merged = merge(&current, &wanted, || Some(split(b"system_u:other_r:var_t:s0\n")));
        assert_eq!(merged, ["system_u", "object_r", "etc_t", "s0:c1"]);
    }
}
