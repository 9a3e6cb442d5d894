//! Unpacks tar archives that nobody vouches for.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::Path;

use ferrible_value::{Error, Result, paths};
use flate2::bufread::MultiGzDecoder;
use tar::{Archive, EntryType};
use walkdir::WalkDir;

use crate::files::{At, inside};

/// The most that is downloaded, or unpacked from one archive.
pub(crate) const MAX_BYTES: u64 = 2 << 30;
const MAX_ENTRIES: usize = 500_000;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// `root` must not exist yet. Links are made last, so nothing is ever written through one.
pub(crate) fn unpack(archive: &Path, root: &Path) -> Result<()> {
    let invalid = |error: io::Error| Error::new(format_args!("Could not unpack the archive: {error}"));
    let mut file = BufReader::new(File::open(archive).at_path(archive)?);
    let is_compressed = file.fill_buf().at_path(archive)?.starts_with(&GZIP_MAGIC);
    let content: Box<dyn Read> = if is_compressed { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    fs::create_dir(root).at_path(root)?;

    let (mut links, mut bytes) = (Vec::new(), 0u64);
    for (index, entry) in Archive::new(content.take(2 * MAX_BYTES)).entries().map_err(invalid)?.enumerate() {
        let mut entry = entry.map_err(invalid)?;
        let name = entry.path().map_err(invalid)?.into_owned();
        let path = inside(root, &name)?;
        let target = entry.link_name().map_err(invalid)?.unwrap_or_default().into_owned();
        let kind = entry.header().entry_type();
        let copied = (kind == EntryType::Link).then(|| inside(root, &target)).transpose()?;
        let size = copied.as_ref().map_or(Ok(entry.size()), |original| original.metadata().map(|it| it.len()));
        bytes = bytes.saturating_add(size.map_err(invalid)?);
        if bytes > MAX_BYTES || index >= MAX_ENTRIES {
            return Err(Error::new(format_args!(
                "The archive holds more than {MAX_BYTES} bytes or {MAX_ENTRIES} files."
            )));
        }
        fs::create_dir_all(path.parent().filter(|_| kind != EntryType::Directory).unwrap_or(&path)).at_path(&path)?;
        match (kind, copied) {
            (_, Some(original)) => drop(fs::copy(original, &path).at_path(&path)?),
            (EntryType::Directory | EntryType::XGlobalHeader, _) => {}
            (EntryType::Symlink, _) => links.push((path, target)),
            (EntryType::Regular | EntryType::Continuous, _) => {
                let mode = if entry.header().mode().map_err(invalid)? & 0o100 == 0 { 0o644 } else { 0o755 };
                let mut file =
                    File::options().write(true).create(true).truncate(true).mode(mode).open(&path).at_path(&path)?;
                io::copy(&mut entry, &mut file).map_err(invalid)?;
            }
            _ => return Err(Error::new(format_args!("'{}' is not a file, folder or link.", name.display()))),
        }
    }
    links.iter().try_for_each(|(path, target)| symlink(target, path).at_path(path))?;
    refuse_escaping_links(root)
}

pub(crate) fn refuse_escaping_links(root: &Path) -> Result<()> {
    let root = root.canonicalize().at_path(root)?;
    for entry in WalkDir::new(&root) {
        let entry = entry.at_path(&root)?;
        let Ok(target) = entry.path().read_link() else { continue };
        let spelled = paths::absolute(&entry.path().with_file_name(&target));
        // One link can lead through another, so where it really ends counts as well.
        let real = entry.path().canonicalize().unwrap_or_else(|_| spelled.clone());
        if !spelled.starts_with(&root) || !real.starts_with(&root) {
            let (name, target) = (entry.path().strip_prefix(&root).unwrap_or(entry.path()).display(), target.display());
            return Err(Error::new(format_args!("The link '{name}' to '{target}' leads outside its destination.")));
        }
    }
    Ok(())
}
