//! Replacing a file in one step: readers, and the disk after a crash, have all of the old or all of the new.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, BufRead, ErrorKind, Seek, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use nix::libc;
use xattr::FileExt;

use super::{Attributes, real_path, selinux, umask};
use crate::{Context, Error, Result};

/// Replaces `path` with `content`, keeping its owner, mode and extended attributes. A link there is replaced too.
pub fn write_atomic(path: &Path, content: &[u8]) -> Result<()> {
    let attributes = Attributes::default();
    Staged::with_content(path, content, &attributes)?.commit(&attributes)
}

/// Replaces `dest` with the content of `src`, as [`write_atomic`] does, gives it `attributes` and removes `src`.
pub fn atomic_move(src: &Path, dest: &Path, attributes: &Attributes) -> Result<()> {
    let mut staged = Staged::new(dest, attributes)?;
    staged.copy_from(src)?;
    staged.commit(attributes)?;
    fs::remove_file(src).with_context(|| format!("cannot remove {}", src.display()))
}

/// The next version of a file, written beside it. Dropping it leaves no trace.
///
/// Where the file system allows, it has no name until it is complete, so not even SIGKILL leaves litter.
pub struct Staged {
    file: File,
    dest: PathBuf,
    place: Place,
    prepared: bool,
}

enum Place {
    /// In the destination's folder, without a name.
    Unnamed,
    /// In the destination's folder, under a hidden name.
    Named(PathBuf),
    /// Elsewhere, because the folder can't be written to and `unsafe_writes` is set.
    Elsewhere,
}

impl Staged {
    pub fn new(dest: &Path, attributes: &Attributes) -> Result<Staged> {
        let failed = |error| write_failed(dest, error);
        let name = dest.file_name().ok_or_else(|| failed(ErrorKind::IsADirectory.into()))?;
        let folder = real_path(dest.parent().unwrap_or(dest)).map_err(failed)?;
        let (file, place) = match create_in(&folder) {
            Err(error) if attributes.unsafe_writes && cannot_replace(&error) => {
                let (file, name) = create_named(&std::env::temp_dir()).map_err(failed)?;
                fs::remove_file(name).map_err(failed)?;
                (file, Place::Elsewhere)
            }
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                return Err(Error::new(format!("Destination {} not writable: {error}", folder.display())));
            }
            other => other.map_err(failed)?,
        };
        Ok(Staged { file, dest: folder.join(name), place, prepared: false })
    }

    pub fn with_content(dest: &Path, content: &[u8], attributes: &Attributes) -> Result<Staged> {
        let mut staged = Staged::new(dest, attributes)?;
        staged.write_all(content).map_err(|error| write_failed(dest, error))?;
        Ok(staged)
    }

    /// Appends the content of another file.
    pub fn copy_from(&mut self, src: &Path) -> Result<()> {
        File::open(src)
            .and_then(|mut source| io::copy(&mut source, &mut self.file))
            .map(drop)
            .with_context(|| format!("failed to copy {} to {}", src.display(), self.dest.display()))
    }

    /// Appends a stream. The disk works on the earlier parts while the later ones arrive.
    pub fn receive(&mut self, source: &mut dyn BufRead, inspect: &mut dyn FnMut(&[u8])) -> Result<u64> {
        const STRIDE: u64 = 8 << 20;
        let mut total = 0;
        loop {
            let chunk =
                source.fill_buf().with_context(|| format!("cannot read the content for {}", self.dest.display()))?;
            if chunk.is_empty() {
                return Ok(total);
            }
            inspect(chunk);
            self.file.write_all(chunk).map_err(|error| write_failed(&self.dest, error))?;
            let length = chunk.len();
            source.consume(length);
            if total % STRIDE + length as u64 >= STRIDE {
                self.start_writeback();
            }
            total += length as u64;
        }
    }

    pub fn dest(&self) -> &Path {
        &self.dest
    }

    /// The open file, to read back or to set times on.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Gives the finished content its owner and mode, and starts it on its way to the disk.
    ///
    /// [`commit`](Self::commit) does this if need be. Preparing many files before committing any lets them share
    /// one flush of the file system's journal.
    pub fn prepare(&mut self, attributes: &Attributes) -> Result<()> {
        if !self.prepared && !matches!(self.place, Place::Elsewhere) {
            self.inherit().map_err(|error| write_failed(&self.dest, error))?;
            attributes.dress(&self.file)?;
            self.start_writeback();
        }
        self.prepared = true;
        Ok(())
    }

    /// Asks the kernel to begin writing what is there so far, which shortens the wait at the end.
    fn start_writeback(&self) {
        #[cfg(target_os = "linux")]
        #[allow(unsafe_code)]
        // SAFETY: the call takes only an open descriptor and integers. It is a hint: errors surface at the sync.
        unsafe {
            libc::sync_file_range(std::os::fd::AsRawFd::as_raw_fd(&self.file), 0, 0, libc::SYNC_FILE_RANGE_WRITE);
        }
    }

    /// Waits until the content is on the disk.
    pub fn sync(&self) -> Result<()> {
        self.file.sync_all().map_err(|error| write_failed(&self.dest, error))
    }

    /// Syncs the file and puts it in the destination's place.
    pub fn commit(mut self, attributes: &Attributes) -> Result<()> {
        self.prepare(attributes)?;
        self.sync()?;
        self.publish(attributes)
    }

    /// Puts a file that was prepared and synced in the destination's place.
    pub fn publish(mut self, attributes: &Attributes) -> Result<()> {
        let is_new = selinux::enabled() && !self.dest.exists();
        match self.rename() {
            Ok(()) => {}
            Err(error) if attributes.unsafe_writes && cannot_replace(&error) => {
                self.overwrite().map_err(|error| write_failed(&self.dest, error))?;
                return attributes.converge(&real_path(&self.dest)?, false).map(drop);
            }
            Err(error) => {
                let hint = if error.kind() == ErrorKind::ResourceBusy {
                    "; unsafe_writes allows writing in place"
                } else {
                    ""
                };
                return Err(Error::new(format!("Unable to replace {}: {error}{hint}", self.dest.display())));
            }
        }
        if let Some(label) = is_new.then(|| selinux::default_label(&self.dest)).flatten() {
            selinux::set_label(&self.dest, &label).with_context(|| format!("cannot label {}", self.dest.display()))?;
        }
        attributes.remainder().map_or(Ok(()), |rest| rest.converge(&self.dest, false).map(drop))
    }

    /// Takes over the owner, mode and extended attributes of the file that is being replaced.
    fn inherit(&self) -> io::Result<()> {
        match (fs::symlink_metadata(&self.dest), &self.place) {
            (Ok(old), _) if old.is_file() => copy_metadata(&self.dest, &old, &self.file),
            (_, Place::Named(_)) => self.file.set_permissions(Permissions::from_mode(0o666 & !umask())),
            _ => Ok(()),
        }
    }

    fn rename(&mut self) -> io::Result<()> {
        if let Place::Unnamed = self.place {
            match link_unnamed(&self.file, &self.dest) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                linked => return linked,
            }
            let name = hidden_name(self.dest.parent().unwrap_or(&self.dest));
            link_unnamed(&self.file, &name)?;
            self.place = Place::Named(name);
        }
        let Place::Named(name) = &self.place else { return Err(ErrorKind::CrossesDevices.into()) };
        fs::rename(name, &self.dest)?;
        self.place = Place::Unnamed;
        Ok(())
    }

    fn overwrite(&mut self) -> io::Result<()> {
        let mut dest = File::create(real_path(&self.dest)?)?;
        self.file.rewind()?;
        io::copy(&mut self.file, &mut dest)?;
        // Files of /proc and /sys, a common reason to write in place, can't be synced.
        dest.sync_all().or_else(|error| if error.kind() == ErrorKind::InvalidInput { Ok(()) } else { Err(error) })
    }
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        if let Place::Named(name) = &self.place {
            let _ = fs::remove_file(name);
        }
    }
}

/// Gives `file` the owner, mode and extended attributes (so ACL and label too) of `source`, as far as is permitted.
pub(super) fn copy_metadata(source: &Path, metadata: &Metadata, file: &File) -> io::Result<()> {
    // Only root can give a file away, but its group may be one of ours.
    if fchown(file, Some(metadata.uid()), Some(metadata.gid())).is_err() {
        let _ = fchown(file, None, Some(metadata.gid()));
    }
    // An ACL inherited from the folder would open the file to users that the old one kept out.
    let _ = file.remove_xattr("system.posix_acl_access");
    // The integrity attributes vouch for the old content.
    for name in
        xattr::list(source).into_iter().flatten().filter(|name| name != "security.ima" && name != "security.evm")
    {
        if let Ok(Some(value)) = xattr::get(source, &name) {
            file.set_xattr(&name, &value).or_else(unless_unsupported)?;
        }
    }
    file.set_permissions(metadata.permissions()).or_else(unless_unsupported)
}

fn unless_unsupported(error: io::Error) -> io::Result<()> {
    match error.raw_os_error() {
        Some(libc::EPERM | libc::EACCES | libc::EOPNOTSUPP | libc::EINVAL) => Ok(()),
        _ => Err(error),
    }
}

fn cannot_replace(error: &io::Error) -> bool {
    use ErrorKind::*;
    matches!(
        error.kind(),
        PermissionDenied | ReadOnlyFilesystem | ResourceBusy | CrossesDevices | ExecutableFileBusy | NotFound
    )
}

fn write_failed(dest: &Path, error: io::Error) -> Error {
    Error::new(format!("cannot write {}: {error}", dest.display()))
}

/// A fresh temporary name in `folder`. If the task is killed, the session removes what has this name.
pub fn hidden_name(folder: &Path) -> PathBuf {
    // Seeded by the operating system for each process, so that forked tasks differ and other users can't predict it.
    let random = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), std::process::id());
    let name = folder.join(format!(".ansible_tmp{random:016x}"));
    crate::link::current().remove_if_killed(&name);
    name
}

fn create_named(folder: &Path) -> io::Result<(File, PathBuf)> {
    let name = hidden_name(folder);
    Ok((File::options().read(true).write(true).create_new(true).mode(0o600).open(&name)?, name))
}

fn create_in(folder: &Path) -> io::Result<(File, Place)> {
    // NFS and some other file systems have no unnamed files, and naming one takes /proc.
    #[cfg(target_os = "linux")]
    if Path::new("/proc/self/fd").exists()
        && let Ok(file) = File::options().read(true).write(true).custom_flags(libc::O_TMPFILE).open(folder)
    {
        return Ok((file, Place::Unnamed));
    }
    create_named(folder).map(|(file, name)| (file, Place::Named(name)))
}

fn link_unnamed(file: &File, name: &Path) -> io::Result<()> {
    use nix::fcntl::{AT_FDCWD, AtFlags};
    let handle = PathBuf::from(format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file)));
    Ok(nix::unistd::linkat(AT_FDCWD, handle.as_path(), AT_FDCWD, name, AtFlags::AT_SYMLINK_FOLLOW)?)
}
