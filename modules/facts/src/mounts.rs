//! Tables of mounts in the format of fstab(5), and how full each file system is.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::text;

use crate::read;

/// One line of a table.
#[derive(Clone, Debug, PartialEq)]
pub struct Mount {
    pub device: String,
    pub point: String,
    pub fstype: String,
    pub options: String,
    pub dump: i64,
    pub passno: i64,
}

/// Reads the `\040` that stands for a space, and its like.
pub fn unescape(field: &str) -> String {
    let mut pieces = field.split('\\');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok()) {
            Some(byte) => plain.extend([&*text::from_bytes(&[byte]), &piece[3..]]),
            None => plain.extend(["\\", piece]),
        }
    }
    plain
}

impl Mount {
    pub fn parse(line: &str) -> Option<Self> {
        let fields: Vec<_> = line.split_whitespace().take_while(|field| !field.starts_with('#')).collect();
        let [device, point, fstype, options] = fields.first_chunk()?.map(unescape);
        let number = |index: usize| fields.get(index).and_then(|field| field.parse().ok()).unwrap_or(0);
        Some(Self { device, point, fstype, options, dump: number(4), passno: number(5) })
    }

    /// Its fields, under the names that facts give them.
    pub fn describe(&self) -> Map {
        let texts =
            [("mount", &self.point), ("device", &self.device), ("fstype", &self.fstype), ("options", &self.options)];
        let numbers = [("dump", self.dump), ("passno", self.passno)];
        let texts = texts.into_iter().map(|(name, value)| (name.to_owned(), json!(value)));
        texts.chain(numbers.into_iter().map(|(name, value)| (name.to_owned(), json!(value)))).collect()
    }

    /// Starts measuring it. A file system that isn't on a disk may never answer, so it gets a thread of its own.
    pub fn measure(&self) -> Measurement {
        let (sender, receiver) = mpsc::channel();
        let point = self.point.clone();
        let work = move || drop(sender.send(usage(&point)));
        if self.device.starts_with("/dev/") && !self.fstype.starts_with("fuse") {
            work();
        } else {
            // If no thread can be had, the sender is dropped, and the sizes are missing.
            drop(std::thread::Builder::new().spawn(work));
        }
        Measurement { receiver, started: Instant::now() }
    }
}

pub struct Measurement {
    receiver: mpsc::Receiver<Map>,
    started: Instant,
}

impl Measurement {
    /// The `size_*`, `block_*` and `inode_*` values, unless they took longer than `timeout`.
    pub fn finish(self, timeout: Duration) -> Option<Map> {
        self.receiver.recv_timeout(timeout.saturating_sub(self.started.elapsed())).ok()
    }
}

// The fields' widths differ between systems.
#[allow(clippy::useless_conversion)]
fn usage(point: &str) -> Map {
    let Ok(found) = nix::sys::statvfs::statvfs(&*text::to_os(point)) else { return Map::new() };
    let [blocks, free_blocks, inodes, free_inodes] =
        [found.blocks(), found.blocks_available(), found.files(), found.files_available()].map(u64::from);
    let unit = u64::from(found.fragment_size());
    let values = [
        ("size_total", unit.saturating_mul(blocks)),
        ("size_available", unit.saturating_mul(free_blocks)),
        ("block_size", u64::from(found.block_size())),
        ("block_total", blocks),
        ("block_available", free_blocks),
        ("block_used", blocks.saturating_sub(free_blocks)),
        ("inode_total", inodes),
        ("inode_available", free_inodes),
        ("inode_used", inodes.saturating_sub(free_inodes)),
    ];
    values.into_iter().map(|(name, value)| (name.to_owned(), value.into())).collect()
}

/// What is mounted now.
pub fn mounted() -> Vec<Mount> {
    read::file("/proc/self/mounts").unwrap_or_default().lines().filter_map(Mount::parse).collect()
}

/// The mount points that show only a part of their file system, each with that part's path.
pub fn bind_mounts() -> Vec<(String, String)> {
    let bound = |line: &str| {
        let mut fields = line.split(' ').skip(3);
        let root = fields.next().filter(|root| *root != "/")?;
        Some((unescape(fields.next()?), unescape(root)))
    };
    read::file("/proc/self/mountinfo").unwrap_or_default().lines().filter_map(bound).collect()
}

/// The file systems' UUIDs, as udev has published them.
pub struct Uuids(Vec<(PathBuf, String)>);

impl Uuids {
    pub fn read() -> Self {
        let device_of = |uuid: String| Some((std::fs::canonicalize(format!("/dev/disk/by-uuid/{uuid}")).ok()?, uuid));
        Self(read::folder("/dev/disk/by-uuid").into_iter().filter_map(device_of).collect())
    }

    pub fn of(&self, device: &str) -> Option<&str> {
        let device = std::fs::canonicalize(Some(device).filter(|device| device.starts_with("/dev/"))?).ok()?;
        self.0.iter().find(|(known, _)| *known == device).map(|(_, uuid)| uuid.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_comments_are_understood() {
        let mount = Mount::parse(r"//a/b\c /mnt/my\040disk cifs ro 1 # why").unwrap();
        assert_eq!((&*mount.device, &*mount.point, mount.dump, mount.passno), (r"//a/b\c", "/mnt/my disk", 1, 0));
        assert_eq!(Mount::parse("# /dev/a /a ext4 ro"), None);
    }
}
