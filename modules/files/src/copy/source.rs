//! A file to be copied, whether it is on the controller or on the host.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, ErrorKind};

use ferrible_protocol::tree::Entry;
use ferrible_sdk::files::{Algorithm, Mode, real_path};
use ferrible_sdk::link::{self, Pull};
use ferrible_sdk::prelude::*;

/// Files of /proc and /sys claim a size of 0 or this, whatever they hold.
const PSEUDO_FILE_SIZE: u64 = 4096;

pub struct Source {
    pub entry: Entry,
    origin: Origin,
}

enum Origin {
    Attachment(usize),
    Host(PathBuf),
}

impl Source {
    /// Pairs the controller's list with the attachments that follow it.
    pub fn attached(entries: Vec<Entry>) -> Vec<Source> {
        let mut number = 0;
        let source = |entry: Entry| {
            number += usize::from(entry.is_file());
            Source { entry, origin: Origin::Attachment(number) }
        };
        entries.into_iter().map(source).collect()
    }

    pub fn below(base: &Path, entry: Entry) -> Source {
        Source { origin: Origin::Host(base.join(entry.path())), entry }
    }

    pub fn at(path: &Path) -> Result<Source> {
        let name = Path::new(path.file_name().unwrap_or_default());
        let path = real_path(path)?;
        Ok(Source { entry: Entry::new(name, &fs::metadata(&path)?), origin: Origin::Host(path) })
    }

    /// The same, with the entry's checksum filled in.
    pub fn hashed(mut self) -> Result<Source> {
        self.entry.checksum = self.checksum()?;
        Ok(self)
    }

    fn checksum(&self) -> Result<String> {
        match &self.origin {
            Origin::Host(path) if self.entry.checksum.is_empty() => Ok(Algorithm::Sha1.of_file(path)?),
            _ => Ok(self.entry.checksum.clone()),
        }
    }

    pub fn mode(&self) -> Mode {
        Mode::exact(self.entry.mode as u32)
    }

    /// Whether `dest` is a file with this content. Its size usually settles that it is not.
    pub fn is_at(&self, dest: &Path) -> Result<bool> {
        let metadata = match fs::symlink_metadata(dest) {
            Ok(metadata) if metadata.is_symlink() => return Ok(false),
            Ok(metadata) if metadata.is_file() => metadata,
            Ok(_) => bail!("Destination {} exists and is not a regular file", dest.display()),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(false),
            Err(error) => {
                return Err(error).with_context(|| format!("Destination {} is not accessible", dest.display()));
            }
        };
        let sizes = [metadata.len(), self.entry.size];
        if sizes[0] != sizes[1] && !sizes.iter().any(|size| matches!(*size, 0 | PSEUDO_FILE_SIZE)) {
            return Ok(false);
        }
        let found =
            Algorithm::Sha1.of_file(dest).with_context(|| format!("Destination {} not readable", dest.display()))?;
        Ok(found == self.checksum()?)
    }
}

/// The content of several sources, in order. The controller's are all asked for at once.
pub struct Contents {
    pull: Pull<'static>,
    open: Option<BufReader<File>>,
}

impl Contents {
    pub fn of(sources: &[&Source]) -> Result<Contents> {
        let number =
            |source: &&Source| if let Origin::Attachment(number) = source.origin { Some(number) } else { None };
        Ok(Contents { pull: link::current().pull(&sources.iter().filter_map(number).collect::<Vec<_>>())?, open: None })
    }

    /// The content of `source`, which must be the next in order.
    pub fn next(&mut self, source: &Source) -> Result<&mut dyn BufRead> {
        match &source.origin {
            Origin::Attachment(_) => Ok(self.pull.next_file()?),
            Origin::Host(path) => {
                let file = File::open(path).with_context(|| format!("Source {} not readable", path.display()))?;
                Ok(self.open.insert(BufReader::with_capacity(ferrible_protocol::CHUNK, file)))
            }
        }
    }
}
