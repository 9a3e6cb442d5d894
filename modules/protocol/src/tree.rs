//! The list of files that `copy` is to install, which the controller makes for a tree of its own and a host for its own.

use std::ffi::OsStr;
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::wire::message;

message! {
    /// A file, folder or link of a tree.
    #[derive(Clone, Debug, Default)]
    pub struct Entry {
        /// Its path below the top of the tree.
        pub name: Vec<u8>,
        pub is_folder: bool,
        /// What it leads to, if it is a link.
        pub link: Option<Vec<u8>>,
        pub mode: u64,
        pub size: u64,
        /// A file's SHA-1 in hexadecimal, where it has been worked out.
        pub checksum: String,
    }
}

impl Entry {
    pub fn new(name: &Path, metadata: &Metadata) -> Entry {
        Entry {
            name: name.as_os_str().as_bytes().into(),
            is_folder: metadata.is_dir(),
            mode: (metadata.mode() & 0o7777).into(),
            size: metadata.len(),
            ..Entry::default()
        }
    }

    pub fn path(&self) -> &Path {
        Path::new(OsStr::from_bytes(&self.name))
    }

    pub fn target(&self) -> Option<&Path> {
        self.link.as_deref().map(|link| Path::new(OsStr::from_bytes(link)))
    }

    pub fn is_file(&self) -> bool {
        !self.is_folder && self.link.is_none()
    }
}

/// Lists the folder `base/top` with names relative to `base`: in each folder its files, then its folders.
/// An empty `top` lists the content of `base` alone.
///
/// With `follow`, a link stands for its target, unless that is missing or is a folder that the link is inside of.
pub fn walk(base: &Path, top: &Path, follow: bool) -> io::Result<Vec<Entry>> {
    let mut walk = Walk { base, follow, lineage: Vec::new(), entries: Vec::new() };
    let metadata = fs::metadata(base.join(top)).map_err(|error| naming(&base.join(top), error))?;
    if !top.as_os_str().is_empty() {
        walk.entries.push(Entry::new(top, &metadata));
    }
    walk.folder(top, &metadata)?;
    Ok(walk.entries)
}

struct Walk<'a> {
    base: &'a Path,
    follow: bool,
    /// The device and inode of each folder from the top down to the current one.
    lineage: Vec<(u64, u64)>,
    entries: Vec<Entry>,
}

impl Walk<'_> {
    fn folder(&mut self, folder: &Path, metadata: &Metadata) -> io::Result<()> {
        let path = self.base.join(folder);
        let listing = fs::read_dir(&path).and_then(|list| list.map(|entry| Ok(entry?.file_name())).collect());
        let mut names: Vec<_> = listing.map_err(|error| naming(&path, error))?;
        names.sort();
        self.lineage.push((metadata.dev(), metadata.ino()));
        let mut folders = Vec::new();
        for name in names.into_iter().map(|name| folder.join(name)) {
            let (entry, metadata) = self.entry(&name).map_err(|error| naming(&self.base.join(&name), error))?;
            if metadata.is_dir() { folders.push((entry, name, metadata)) } else { self.entries.push(entry) }
        }
        for (entry, name, metadata) in folders {
            self.entries.push(entry);
            self.folder(&name, &metadata)?;
        }
        self.lineage.pop();
        Ok(())
    }

    fn entry(&self, name: &Path) -> io::Result<(Entry, Metadata)> {
        let path = self.base.join(name);
        let mut metadata = fs::symlink_metadata(&path)?;
        if metadata.is_symlink() && self.follow {
            let target =
                fs::metadata(&path).ok().filter(|target| !self.lineage.contains(&(target.dev(), target.ino())));
            metadata = target.unwrap_or(metadata);
        }
        let mut entry = Entry::new(name, &metadata);
        if metadata.is_symlink() {
            entry.link = Some(fs::read_link(&path)?.as_os_str().as_bytes().into());
        } else if !metadata.is_dir() && !metadata.is_file() {
            return Err(io::Error::other("it is not a file, folder or link"));
        }
        Ok((entry, metadata))
    }
}

fn naming(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot copy {}: {error}", path.display()))
}
