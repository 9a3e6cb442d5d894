//! A session's private folder. It is locked while in use, which is how a later session tells what was left behind.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ferrible_protocol::bootstrap::FOLDER_PREFIX;
use ferrible_protocol::random_name;
use ferrible_sdk::pycompat::{path, text};
use nix::unistd::{AccessFlags, access, geteuid, gethostname};

/// Names the host that holds the lock, since hosts that share a home over NFS may not see each other's locks.
const OWNER_FILE: &str = "host";
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Folder {
    pub path: PathBuf,
    lock: File,
}

impl Folder {
    /// Takes over a folder that this user has just made.
    pub fn adopt(path: PathBuf) -> io::Result<Folder> {
        let path = std::path::absolute(path)?;
        let lock = File::open(&path)?;
        // Only a sweep can hold the lock, and not for long.
        if lock.lock().is_ok() {
            // Without the file, it is swept after a day.
            let _ = write_new(&path.join(OWNER_FILE), gethostname()?.as_encoded_bytes(), 0o700);
        }
        Ok(Folder { path, lock })
    }

    /// Makes one under the first parent where programs may run, or failing that, the first that can be written to.
    pub fn create(parents: &[String]) -> io::Result<Folder> {
        let mut outcome = Err(io::Error::other("there is none to try"));
        for parent in parents.iter().map(|parent| expand(parent)) {
            match Folder::create_under(&parent) {
                Ok(folder) if folder.allows_programs() => {
                    outcome.iter().for_each(Folder::remove);
                    return Ok(folder);
                }
                Ok(folder) if outcome.is_ok() => folder.remove(),
                Err(_) if outcome.is_ok() => {}
                attempt => outcome = attempt,
            }
        }
        let parents = parents.join(", ");
        outcome
            .map_err(|error| io::Error::other(format!("cannot make a temporary folder in any of {parents}: {error}")))
    }

    pub fn create_under(parent: &Path) -> io::Result<Folder> {
        // An unset variable stays as it is written, and must not become a folder's name.
        if parent.as_os_str().as_encoded_bytes().contains(&b'$') {
            return Err(ErrorKind::NotFound.into());
        }
        make_private(parent)?;
        let about = fs::metadata(parent)?;
        if !is_mine(&about) && (about.uid() != 0 || about.mode() & 0o1000 == 0) {
            return Err(io::Error::other(format!("another user could replace what is put in {}", parent.display())));
        }
        loop {
            let path = std::path::absolute(parent.join(format!("{FOLDER_PREFIX}{}{}", random_name()?, host_tag())))?;
            DirBuilder::new().mode(0o700).create(&path)?;
            // Until it is locked, another session may sweep it.
            match Folder::adopt(path) {
                Ok(folder) if folder.is_intact() => return Ok(folder),
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }

    /// A task may clear out the parent, after which anyone could make a folder of the same name.
    pub fn is_intact(&self) -> bool {
        is_same(&self.lock, &self.path)
    }

    pub fn allows_programs(&self) -> bool {
        access(&self.path.join(OWNER_FILE), AccessFlags::X_OK).is_ok()
    }

    pub fn descriptor(&self) -> RawFd {
        self.lock.as_raw_fd()
    }

    pub fn remove(&self) {
        if self.is_intact() {
            let _ = fs::remove_dir_all(&self.path);
        }
    }

    /// Removes the neighbours that a power cut or a `kill -9` left.
    pub fn sweep(&self) {
        let neighbours = self.path.parent().and_then(|parent| parent.read_dir().ok()).into_iter().flatten();
        let tag = host_tag();
        for entry in neighbours.take(10_000).flatten() {
            let (path, name) = (entry.path(), entry.file_name());
            if name.as_encoded_bytes().starts_with(FOLDER_PREFIX.as_bytes())
                && path != self.path
                && let Ok(about) = entry.metadata()
                && about.is_dir()
                && is_mine(&about)
            {
                let is_named_here = |owner| gethostname().is_ok_and(|host| host.as_encoded_bytes() == owner);
                let ours = name.as_encoded_bytes().ends_with(tag.as_bytes())
                    || fs::read(path.join(OWNER_FILE)).is_ok_and(is_named_here);
                if (ours || age(&about) > DAY)
                    && let Ok(folder) = File::open(&path)
                    && folder.try_lock().is_ok()
                {
                    let _ = fs::remove_dir_all(path);
                }
            }
        }
    }
}

/// Ends the name of a folder that a session makes. Unlike the file, it is there from the first moment to the last,
/// whenever the session is killed. A shell's folder has the shell to remove it.
fn host_tag() -> String {
    let mut hasher = DefaultHasher::new();
    gethostname().ok().hash(&mut hasher);
    format!("-{:016x}", hasher.finish())
}

/// With `~` and variables expanded.
pub fn expand(written: &str) -> PathBuf {
    text::to_os(&path::expand(written)).into_owned().into()
}

pub fn is_mine(about: &Metadata) -> bool {
    about.uid() == geteuid().as_raw()
}

pub fn age(about: &Metadata) -> Duration {
    about.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default()
}

/// Whether the path still leads to the file that was opened.
pub fn is_same(open: &File, path: &Path) -> bool {
    let identity = |about: Metadata| (about.dev(), about.ino());
    open.metadata().is_ok_and(|open| fs::symlink_metadata(path).is_ok_and(|now| identity(open) == identity(now)))
}

pub fn make_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

pub fn write_new(path: &Path, content: &[u8], mode: u32) -> io::Result<()> {
    OpenOptions::new().write(true).create_new(true).mode(mode).open(path)?.write_all(content)
}

/// Others see all of the file or none of it. With `durable`, so does whoever looks after a power cut.
pub fn write_whole(path: &Path, content: &mut impl Read, mode: u32, durable: bool) -> io::Result<()> {
    let partial = path.with_file_name(format!(".{}", random_name()?));
    let mut file = OpenOptions::new().write(true).create_new(true).mode(mode).open(&partial)?;
    let written = io::copy(content, &mut file).and_then(|_| if durable { file.sync_all() } else { Ok(()) });
    drop(file);
    written.and_then(|()| fs::rename(&partial, path)).inspect_err(|_| drop(fs::remove_file(&partial)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_removes_only_what_this_host_abandoned() {
        let parent = tempfile::tempdir().unwrap();
        let make = || Folder::create_under(parent.path()).unwrap();
        let (sweeper, in_use, abandoned, half_removed) = (make(), make(), make().path, make().path);
        fs::remove_file(half_removed.join(OWNER_FILE)).unwrap();
        let [of_a_shell, elsewhere] = ["a", "b"].map(|name| {
            let path = parent.path().join(format!("{FOLDER_PREFIX}{name}"));
            fs::create_dir(&path).and_then(|()| Folder::adopt(path)).unwrap().path
        });
        fs::write(elsewhere.join(OWNER_FILE), "another host").unwrap();
        sweeper.sweep();
        let paths = [&sweeper.path, &in_use.path, &abandoned, &half_removed, &of_a_shell, &elsewhere];
        assert_eq!(paths.map(|path| path.exists()), [true, true, false, false, false, true]);
    }

    #[test]
    fn a_replaced_folder_is_neither_trusted_nor_removed() {
        let parent = tempfile::tempdir().unwrap();
        let folder = Folder::create_under(parent.path()).unwrap();
        fs::rename(&folder.path, parent.path().join("moved")).unwrap();
        fs::create_dir(&folder.path).unwrap();
        folder.remove();
        assert!(!folder.is_intact() && folder.path.exists());
    }
}
