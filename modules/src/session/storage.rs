//! What a session has on disk: its own binary, the programs that were shipped to it, and its calls' temporary folders.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ferrible_protocol::bootstrap::KEPT_FOLDER;
use ferrible_protocol::{Blob, CHUNK, Setup, Store};
use flate2::bufread::GzDecoder;

use crate::folder::{Folder, age, expand, is_mine, is_same, make_private, write_whole};

/// What is kept between runs is dropped at this age, and shipped again if it is still wanted.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub struct Storage {
    pub setup: Setup,
    folder: Option<Folder>,
    /// Takes the programs if a task remounts the first folder noexec, as hardening roles do.
    second: Option<Folder>,
    kept: Option<PathBuf>,
    binary: (PathBuf, File),
    /// The calls that wait for a program. The first to want each one has asked upstream.
    pub needs: Vec<(u32, Blob)>,
}

impl Storage {
    pub fn new(folder: &Path) -> io::Result<Storage> {
        let folder = (!folder.as_os_str().is_empty()).then(|| Folder::adopt(folder.into())).transpose()?;
        folder.iter().for_each(Folder::sweep);
        // As the shell named it, since a chroot may have no /proc to ask.
        let path = std::path::absolute(std::env::args_os().next().unwrap_or_default())?;
        let file = File::open(&path)?;
        Ok(Storage {
            setup: Setup::default(),
            folder,
            second: None,
            kept: None,
            binary: (path, file),
            needs: Vec::new(),
        })
    }

    pub fn set_up(&mut self, setup: Setup) {
        // Keeping only saves time, so a host where it fails is served all the same.
        self.kept =
            setup.keep.as_ref().zip(setup.folders.first()).and_then(|(hash, parent)| self.keep(hash, parent).ok());
        self.setup = setup;
    }

    fn keep(&self, hash: &str, parent: &str) -> io::Result<PathBuf> {
        let (parent, kept) = (expand(parent), expand(parent).join(KEPT_FOLDER));
        let in_use = self.binary.0.starts_with(&parent);
        let is_private = |about: fs::Metadata| about.is_dir() && is_mine(&about) && about.mode() & 0o077 == 0;
        if !in_use || make_private(&kept).and_then(|()| kept.symlink_metadata()).map(is_private).ok() != Some(true) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        for entry in kept.read_dir()?.flatten().filter(|entry| entry.file_name() != hash) {
            if entry.metadata().is_ok_and(|about| age(&about) > KEPT_FOR) {
                let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
            }
        }
        if !is_same(&self.binary.1, &kept.join(hash)) {
            write_whole(&kept.join(hash), &mut self.own_content()?.as_slice(), 0o700, true)?;
        }
        Ok(kept)
    }

    /// The private folder. It is made when first needed, and again if a task has removed it.
    pub fn folder(&mut self) -> io::Result<&Path> {
        let folder = match self.folder.take().filter(Folder::is_intact) {
            Some(folder) => folder,
            None => Folder::create(&self.setup.folders).inspect(Folder::sweep)?,
        };
        Ok(&self.folder.insert(folder).path)
    }

    fn folder_for_programs(&mut self) -> io::Result<&Path> {
        self.folder()?;
        if let Some(folder) = self.folder.as_ref().filter(|folder| folder.allows_programs()) {
            return Ok(&folder.path);
        }
        let second =
            self.second.take().filter(Folder::is_intact).map_or_else(|| Folder::create(&self.setup.folders), Ok)?;
        Ok(&self.second.insert(second).path)
    }

    /// The path of the running binary, while it is certain that no other user can have put something else there.
    pub fn own_path(&self) -> Option<&str> {
        let (path, file) = &self.binary;
        let folder_is_mine = path.parent()?.symlink_metadata().is_ok_and(|about| about.is_dir() && is_mine(&about));
        path.to_str().filter(|_| folder_is_mine && is_same(file, path))
    }

    pub fn own_content(&self) -> io::Result<Vec<u8>> {
        let (mut file, mut content) = (&self.binary.1, Vec::new());
        file.rewind()?;
        file.read_to_end(&mut content).map(|_| content)
    }

    pub fn path_of(&mut self, blob: &Blob) -> io::Result<PathBuf> {
        let parent = match &self.kept {
            Some(kept) if kept.symlink_metadata().is_ok_and(|about| is_mine(&about)) => kept,
            _ => self.folder_for_programs()?,
        };
        Ok(parent.join(&blob.hash).join(&blob.name))
    }

    pub fn store(&mut self, store: &Store) -> io::Result<()> {
        let (path, durable) = (self.path_of(&store.blob)?, self.kept.is_some());
        make_private(path.parent().unwrap_or(&path))?;
        let mut content = store.content.as_slice();
        match store.packed {
            true => write_whole(&path, &mut BufReader::with_capacity(CHUNK, GzDecoder::new(content)), 0o700, durable),
            false => write_whole(&path, &mut content, 0o700, durable),
        }
    }

    pub fn descriptors(&self) -> impl Iterator<Item = RawFd> {
        self.folder.iter().chain(&self.second).map(Folder::descriptor).chain([self.binary.1.as_raw_fd()])
    }

    pub fn remove(&self) {
        self.folder.iter().chain(&self.second).for_each(Folder::remove);
    }
}
