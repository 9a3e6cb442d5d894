//! Linux inode flags, under the letters that chattr and lsattr give them.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use nix::fcntl::OFlag;

use crate::{Result, bail};

/// In lsattr's order: the bit, its letter, and its name in `stat`'s result.
const FLAGS: [(u32, char, Option<&str>); 21] = [
    (0x1, 's', Some("zero")),
    (0x2, 'u', Some("undelete")),
    (0x8, 'S', Some("synchronous")),
    (0x1_0000, 'D', Some("dirsync")),
    (0x10, 'i', Some("immutable")),
    (0x20, 'a', Some("append")),
    (0x40, 'd', Some("nodump")),
    (0x80, 'A', Some("noatime")),
    (0x4, 'c', Some("compressed")),
    (0x800, 'E', Some("encrypted")),
    (0x4000, 'j', Some("journaled")),
    (0x1000, 'I', Some("indexed")),
    (0x8000, 't', Some("notail")),
    (0x2_0000, 'T', Some("blockroot")),
    (0x8_0000, 'e', Some("extents")),
    (0x80_0000, 'C', Some("nocow")),
    (0x200_0000, 'x', None),
    (0x4000_0000, 'F', None),
    (0x1000_0000, 'N', Some("inline")),
    (0x2000_0000, 'P', None),
    (0x400, 'm', None),
];
/// Flags that describe how the file system stores a file. `=` leaves them alone.
const STORAGE: u32 = 0x800 | 0x1000 | 0x8_0000 | 0x10_0000 | 0x1000_0000;

/// A file's flags.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flags(u32);

/// A parsed `attributes` option: flags to add, to remove, or to have exactly.
#[derive(Clone, Debug)]
pub struct FlagChange {
    set: u32,
    clear: u32,
}

impl Flags {
    /// The flags of a file or folder. Other things, and some file systems, have none and give an error.
    pub fn of(path: &Path) -> io::Result<Flags> {
        ioctl::flags(&open(path)?).map(Flags)
    }

    pub fn write_to(self, path: &Path) -> io::Result<()> {
        ioctl::set_flags(&open(path)?, self.0)
    }

    pub fn letters(self) -> String {
        FLAGS.iter().filter(|flag| self.0 & flag.0 != 0).map(|flag| flag.1).collect()
    }

    pub fn names(self) -> Vec<&'static str> {
        FLAGS.iter().filter(|flag| self.0 & flag.0 != 0).filter_map(|flag| flag.2).collect()
    }
}

/// The inode's generation number, which `lsattr -v` calls its version.
pub fn version(path: &Path) -> io::Result<u32> {
    ioctl::version(&open(path)?)
}

impl FlagChange {
    pub fn parse(text: &str) -> Result<FlagChange> {
        let mut bits = 0;
        for letter in text.strip_prefix(['+', '-', '=']).unwrap_or(text).chars() {
            match FLAGS.iter().find(|flag| flag.1 == letter) {
                Some(flag) => bits |= flag.0,
                None => bail!("attributes: '{letter}' in '{text}' is not one of chattr's flags"),
            }
        }
        Ok(match text.chars().next() {
            Some('+') => FlagChange { set: bits, clear: 0 },
            Some('-') => FlagChange { set: 0, clear: bits },
            _ => FlagChange { set: bits, clear: !STORAGE },
        })
    }

    pub fn applied_to(&self, current: Flags) -> Flags {
        Flags(current.0 & !self.clear | self.set)
    }
}

fn open(path: &Path) -> io::Result<File> {
    // Opening a device can have effects of its own, and its driver would get the ioctl.
    let kind = fs::symlink_metadata(path)?.file_type();
    if !kind.is_file() && !kind.is_dir() {
        return Err(io::ErrorKind::Unsupported.into());
    }
    File::options().read(true).custom_flags((OFlag::O_NOFOLLOW | OFlag::O_NONBLOCK).bits()).open(path)
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod ioctl {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;

    use nix::libc;

    fn exchange(file: &File, request: libc::Ioctl, value: u32) -> io::Result<u32> {
        // The requests are declared with a long, but file systems use an int: there is room for either.
        let mut buffer = [value, 0];
        // SAFETY: the descriptor is open, and each request used here reads or writes at most these 8 bytes.
        nix::Error::result(unsafe { libc::ioctl(file.as_raw_fd(), request, buffer.as_mut_ptr()) })?;
        Ok(buffer[0])
    }

    pub fn flags(file: &File) -> io::Result<u32> {
        exchange(file, libc::FS_IOC_GETFLAGS, 0)
    }

    pub fn set_flags(file: &File, flags: u32) -> io::Result<()> {
        exchange(file, libc::FS_IOC_SETFLAGS, flags).map(drop)
    }

    pub fn version(file: &File) -> io::Result<u32> {
        exchange(file, libc::FS_IOC_GETVERSION, 0)
    }
}

#[cfg(not(target_os = "linux"))]
mod ioctl {
    use std::fs::File;
    use std::io;

    pub fn flags(_: &File) -> io::Result<u32> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn set_flags(file: &File, _: u32) -> io::Result<()> {
        flags(file).map(drop)
    }

    pub use flags as version;
}
