//! Following symbolic links, but not ones that another user planted.

use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use nix::unistd::geteuid;

/// As many links in one path as Linux follows.
const MOST_LINKS: usize = 40;
const STICKY_AND_WORLD_WRITABLE: u32 = 0o1002;

/// The absolute path with every link resolved. Parts that don't exist are kept as written.
///
/// A link in a shared folder such as /tmp is refused unless it belongs to this user, root or the folder's owner.
/// That is the kernel's `protected_symlinks` rule, which resolving links outside the kernel would otherwise evade.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let mut resolved = if path.is_absolute() { PathBuf::new() } else { std::env::current_dir()? };
    let mut pending = parts_last_first(path);
    let mut followed = 0;
    while let Some(part) = pending.pop() {
        if part == ".." {
            resolved.pop();
            continue;
        } else if part == "." {
            continue;
        }
        resolved.push(part);
        let Some(link) = fs::symlink_metadata(&resolved).ok().filter(Metadata::is_symlink) else { continue };
        followed += 1;
        if followed > MOST_LINKS {
            return Err(nix::Error::ELOOP.into());
        }
        refuse_planted(&resolved, &link)?;
        pending.extend(parts_last_first(&fs::read_link(&resolved)?));
        resolved.pop();
    }
    Ok(resolved)
}

fn parts_last_first(path: &Path) -> Vec<OsString> {
    path.components().rev().map(|part| part.as_os_str().to_owned()).collect()
}

fn refuse_planted(path: &Path, link: &Metadata) -> io::Result<()> {
    if link.uid() == 0 || link.uid() == geteuid().as_raw() {
        return Ok(());
    }
    let folder = fs::metadata(path.parent().unwrap_or(path))?;
    if folder.mode() & STICKY_AND_WORLD_WRITABLE == STICKY_AND_WORLD_WRITABLE && folder.uid() != link.uid() {
        let reason = format!("refusing to follow {}, another user's link in a shared folder", path.display());
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, reason));
    }
    Ok(())
}
