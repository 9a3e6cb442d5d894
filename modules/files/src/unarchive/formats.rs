//! Reading the members of a zip or tar archive, whatever its compression.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::os::unix::ffi::OsStrExt;

use ferrible_sdk::clock::Time;
use ferrible_sdk::files::umask;
use ferrible_sdk::nix::sys::stat::SFlag;
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::text;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use tar::EntryType;

const LONGEST_LINK: u64 = 4096;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Zip,
    Tar,
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

#[derive(Clone, PartialEq)]
pub enum Shape {
    File,
    Folder,
    Symlink(PathBuf),
    /// Another name for an earlier member.
    HardLink(String),
    /// A pipe or a device, with its number.
    Special(SFlag, u64),
}

pub struct Member {
    pub name: String,
    pub shape: Shape,
    pub mode: u32,
    pub size: u64,
    pub modified: i64,
    /// The user and the group, each by name and by number. A zip has neither.
    pub owners: Option<[(String, u32); 2]>,
}

type Visitor<'a> = &'a mut dyn FnMut(Member, &mut dyn Read) -> Result<()>;

impl Format {
    /// Goes by the content; the file's name has no say.
    pub fn of(path: &Path) -> Result<Option<Format>> {
        let mut file = File::open(path)?;
        let mut start = Vec::new();
        file.by_ref().take(512).read_to_end(&mut start)?;
        file.rewind()?;
        Ok(Some(match start[..] {
            _ if is_tar_header(&start) => Format::Tar,
            [0x1f, 0x8b, ..] => Format::Gzip,
            [b'B', b'Z', b'h', ..] => Format::Bzip2,
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Format::Xz,
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Format::Zstd,
            // A zip is read from its end, and may have a program or script before it.
            _ if zip::ZipArchive::new(BufReader::new(file)).is_ok() => Format::Zip,
            _ => return Ok(None),
        }))
    }

    /// The name that ansible-core reports.
    pub fn handler(self) -> &'static str {
        match self {
            Format::Zip => "ZipArchive",
            Format::Gzip => "TgzArchive",
            _ => "TarArchive",
        }
    }

    /// Calls `visit` with each member and its content, in the archive's order.
    pub fn read(self, path: &Path, visit: Visitor) -> Result<()> {
        let file = BufReader::with_capacity(128 << 10, File::open(path)?);
        match self {
            Format::Zip => read_zip(file, visit),
            Format::Tar => read_tar(&mut { file }, visit),
            Format::Gzip => read_tar(&mut Gzip(Some(flate2::bufread::GzDecoder::new(file))), visit),
            Format::Bzip2 => read_tar(&mut bzip2::bufread::MultiBzDecoder::new(file), visit),
            Format::Xz => read_tar(&mut lzma_rust2::XzReader::new(file, true), visit),
            Format::Zstd => read_tar(&mut Zstd { file, decoder: FrameDecoder::new(), in_frame: false }, visit),
        }
    }
}

fn is_tar_header(block: &[u8]) -> bool {
    if block.len() != 512 {
        return false;
    }
    let mut header = tar::Header::from_byte_slice(block).clone();
    let stated = header.cksum().ok();
    header.set_cksum();
    stated == header.cksum().ok()
}

fn read_tar(stream: &mut dyn Read, visit: Visitor) -> Result<()> {
    for entry in tar::Archive::new(&mut *stream).entries()? {
        let mut entry = entry?;
        let name = text::from_bytes(&entry.path_bytes()).into_owned();
        let is_pax_sparse = |extension: io::Result<tar::PaxExtension>| {
            extension.is_ok_and(|extension| extension.key_bytes().starts_with(b"GNU.sparse."))
        };
        if entry.header().entry_type().is_file()
            && entry.pax_extensions()?.is_some_and(|mut all| all.any(is_pax_sparse))
        {
            bail!("{name} is a sparse file in the pax format, which is not supported");
        }
        let header = entry.header();
        let link = entry.link_name_bytes().unwrap_or_default();
        let device = || -> io::Result<u64> {
            let [major, minor] = [header.device_major()?, header.device_minor()?].map(|part| part.unwrap_or(0));
            #[allow(clippy::unnecessary_cast, reason = "dev_t is narrower on macOS")]
            Ok(nix::libc::makedev(major as _, minor as _) as u64)
        };
        let shape = match header.entry_type() {
            EntryType::XGlobalHeader => continue,
            kind if kind.as_byte() == b'V' => continue,
            EntryType::Symlink => Shape::Symlink(OsStr::from_bytes(&link).into()),
            EntryType::Link => Shape::HardLink(text::from_bytes(&link).into_owned()),
            EntryType::Fifo => Shape::Special(SFlag::S_IFIFO, 0),
            EntryType::Char => Shape::Special(SFlag::S_IFCHR, device()?),
            EntryType::Block => Shape::Special(SFlag::S_IFBLK, device()?),
            kind if kind.is_dir() || name.ends_with('/') => Shape::Folder,
            _ => Shape::File,
        };
        let owners = [(header.username_bytes(), header.uid()), (header.groupname_bytes(), header.gid())]
            .map(|(name, id)| (text::from_bytes(name.unwrap_or_default()).into_owned(), id.unwrap_or(0) as u32));
        let (mode, modified) = (header.mode()? & 0o7777, header.mtime().unwrap_or(0) as i64);
        visit(Member { name, shape, mode, size: entry.size(), modified, owners: Some(owners) }, &mut entry)?;
    }
    // The compression's own checksum comes after the last member.
    io::copy(stream, &mut io::sink())?;
    Ok(())
}

fn read_zip(file: BufReader<File>, visit: Visitor) -> Result<()> {
    let mut archive = zip::ZipArchive::new(file)?;
    let mask = umask();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let made_on_unix = entry.system() == zip::System::Unix;
        let mut name = text::from_bytes(entry.name_raw()).into_owned();
        if !made_on_unix {
            name = entry.name()?.replace('\\', "/");
        }
        let mut shape = if name.ends_with('/') { Shape::Folder } else { Shape::File };
        if entry.is_symlink() {
            let mut target = Vec::new();
            entry.by_ref().take(LONGEST_LINK).read_to_end(&mut target)?;
            shape = Shape::Symlink(OsStr::from_bytes(&target).into());
        }
        // As unzip does, drop the setuid, setgid and sticky bits.
        let stated = entry.unix_mode().map(|mode| mode & 0o777).filter(|mode| made_on_unix && *mode != 0);
        let mode = stated.unwrap_or(if shape == Shape::Folder { 0o777 } else { 0o666 } & !mask);
        let exact = entry.extra_data_fields().find_map(|field| match field {
            zip::ExtraField::ExtendedTimestamp(times) => times.mod_time().map(i64::from),
            _ => None,
        });
        let local = || {
            let at = entry.last_modified()?;
            let text =
                format!("{} {} {} {} {} {}", at.year(), at.month(), at.day(), at.hour(), at.minute(), at.second());
            Some(Time::parse(&text, "%Y %m %d %H %M %S")?.epoch)
        };
        let modified = exact.or_else(local).unwrap_or(0);
        visit(Member { name, shape, mode, size: entry.size(), modified, owners: None }, &mut entry)?;
    }
    Ok(())
}

/// Joined gzip streams. Like gzip itself, it passes over the padding that some tools put after the last.
struct Gzip(Option<flate2::bufread::GzDecoder<BufReader<File>>>);

impl Read for Gzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.0 {
            let count = decoder.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let more = decoder.get_mut().fill_buf()?.first() == Some(&0x1f);
            self.0 = self.0.take().filter(|_| more).map(|done| flate2::bufread::GzDecoder::new(done.into_inner()));
        }
        Ok(0)
    }
}

/// Joined zstd frames, which the library reads only one at a time.
struct Zstd {
    file: BufReader<File>,
    decoder: FrameDecoder,
    in_frame: bool,
}

impl Read for Zstd {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if !self.in_frame {
                if self.file.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                match self.decoder.reset(&mut self.file) {
                    Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                        length, ..
                    })) => {
                        self.file.seek_relative(length.into())?;
                    }
                    started => self.in_frame = started.map(|()| true).map_err(io::Error::other)?,
                }
            } else if self.decoder.can_collect() > 0 {
                return self.decoder.read(buffer);
            } else if !self.decoder.is_finished() {
                let strategy = BlockDecodingStrategy::UptoBlocks(1);
                self.decoder.decode_blocks(&mut self.file, strategy).map_err(io::Error::other)?;
            } else if self
                .decoder
                .get_checksum_from_data()
                .is_some_and(|sum| Some(sum) != self.decoder.get_calculated_checksum())
            {
                return Err(io::Error::other("the zstd checksum is wrong"));
            } else {
                self.in_frame = false;
            }
        }
    }
}
