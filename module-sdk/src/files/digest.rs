//! Checksums of bytes, streams and files.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use sha2::digest::DynDigest;

use crate::Choices;

/// A checksum algorithm, under the name that options use for it.
#[derive(Choices, Clone, Copy, Debug, PartialEq)]
pub enum Algorithm {
    #[choice(rename = "md5")]
    Md5,
    #[choice(rename = "sha1")]
    Sha1,
    #[choice(rename = "sha224")]
    Sha224,
    #[choice(rename = "sha256")]
    Sha256,
    #[choice(rename = "sha384")]
    Sha384,
    #[choice(rename = "sha512")]
    Sha512,
}

/// A checksum under way. Write to it, then [`finish`](Hasher::finish).
pub struct Hasher(Box<dyn DynDigest>);

impl Algorithm {
    /// The algorithm with this name, such as `sha256`.
    pub fn named(name: &str) -> Option<Algorithm> {
        use Algorithm::*;
        [Md5, Sha1, Sha224, Sha256, Sha384, Sha512].into_iter().find(|algorithm| algorithm.as_str() == name)
    }

    pub fn hasher(self) -> Hasher {
        Hasher(match self {
            Algorithm::Md5 => Box::new(md5::Md5::default()),
            Algorithm::Sha1 => Box::new(sha1::Sha1::default()),
            Algorithm::Sha224 => Box::new(sha2::Sha224::default()),
            Algorithm::Sha256 => Box::new(sha2::Sha256::default()),
            Algorithm::Sha384 => Box::new(sha2::Sha384::default()),
            Algorithm::Sha512 => Box::new(sha2::Sha512::default()),
        })
    }

    /// The checksum of `bytes`, in lower-case hexadecimal.
    pub fn of_bytes(self, bytes: &[u8]) -> String {
        let mut hasher = self.hasher();
        hasher.update(bytes);
        hasher.finish()
    }

    /// The checksum of a stream, in constant memory.
    pub fn of_reader(self, reader: &mut dyn Read) -> io::Result<String> {
        let mut hasher = self.hasher();
        io::copy(&mut BufReader::with_capacity(64 << 10, reader), &mut hasher)?;
        Ok(hasher.finish())
    }

    pub fn of_file(self, path: &Path) -> io::Result<String> {
        self.of_reader(&mut File::open(path)?)
    }
}

impl Hasher {
    pub fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// The checksum, in lower-case hexadecimal.
    pub fn finish(self) -> String {
        hex::encode(self.0.finalize())
    }
}

impl Write for Hasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
