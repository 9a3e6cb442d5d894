//! Finished programs, by their source's content.
//!
//! A key covers what is known before compiling: the main file, the SDK and the target. Its entry lists every file that
//! the compiler went on to read, with its hash, and holds only while those are unchanged.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use ferrible_value::{Result, paths};
use serde::{Deserialize, Serialize};

use crate::cargo::Built;
use crate::files::{self, cannot};
use crate::package::LOCK;

/// Every edit leaves a program behind. One that is dropped and still wanted takes a moment to link again.
const KEEP_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// A compiled module or helper.
#[derive(Debug, Clone, PartialEq)]
pub struct Program {
    pub path: PathBuf,
}

impl Program {
    /// Of its content, after which its file is named.
    pub fn hash(&self) -> &[u8] {
        self.path.file_name().unwrap_or_default().as_encoded_bytes()
    }

    /// Its content in gzip's format. Packing it anew would be most of what a module adds to a run.
    pub fn packed(&self) -> Result<Vec<u8>> {
        files::read(&self.packed_path())
    }

    fn packed_path(&self) -> PathBuf {
        self.path.with_extension("gz")
    }
}

#[derive(Serialize, Deserialize)]
struct Entry {
    program: String,
    /// Relative to the source's folder where they are inside it, so that a copy of the project finds the entry too.
    inputs: Vec<(PathBuf, String)>,
    /// Set when an input is outside that folder, since a copy elsewhere may mean another file by the same words.
    only_in: Option<PathBuf>,
}

pub(crate) struct Slot<'a> {
    pub folder: PathBuf,
    pub key: String,
    pub base: &'a Path,
}

/// A build script may depend on a whole folder.
fn content_hash(path: &Path) -> Result<String> {
    if !path.is_dir() {
        return Ok(files::hash([&files::read(path)?[..]]));
    }
    let describe = |entry: &PathBuf| Ok(format!("{:?} {}", entry.file_name(), content_hash(entry)?));
    let entries = paths::list(path)?.iter().map(describe).collect::<Result<Vec<_>>>()?;
    Ok(files::hash(entries.iter().map(String::as_bytes)))
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

impl Slot<'_> {
    fn entry_path(&self) -> PathBuf {
        self.folder.join(&self.key).with_extension("json")
    }

    pub fn find(&self) -> Option<Program> {
        let entry: Entry = serde_json::from_slice(&fs::read(self.entry_path()).ok()?).ok()?;
        let unchanged =
            |(path, hash): &(PathBuf, String)| content_hash(&self.base.join(path)).is_ok_and(|now| now == *hash);
        let program = Program { path: self.folder.join(&entry.program) };
        let holds = entry.only_in.is_none_or(|base| base == self.base) && entry.inputs.iter().all(unchanged);
        (holds && program.path.exists() && program.packed_path().exists()).then_some(program)
    }

    /// Keeps what a build that began at `started` made.
    pub fn store(&self, built: &Built, started: SystemTime) -> Result<Program> {
        files::make_private_folder(&self.folder)?;
        self.drop_old();
        let content = files::read(&built.executable)?;
        let name = files::hash([&content[..]]);
        let program = Program { path: self.folder.join(&name) };
        let mut packed = Vec::new();
        let mut encoder = flate2::bufread::GzEncoder::new(&content[..], flate2::Compression::default());
        encoder.read_to_end(&mut packed).map_err(cannot("pack", &built.executable))?;
        files::publish(&program.path, &content, 0o700)?;
        files::publish(&program.packed_path(), &packed, 0o600)?;

        let describe =
            |path: &PathBuf| Ok((path.strip_prefix(self.base).unwrap_or(path).to_owned(), content_hash(path)?));
        let inputs: Vec<(PathBuf, String)> = built.inputs.iter().map(describe).collect::<Result<_>>()?;
        let only_in = inputs.iter().any(|(path, _)| path.is_absolute()).then(|| self.base.to_owned());
        // Of a file saved during the build, nobody knows which version was compiled. The lock file is cargo's own work.
        let during_build = started..=SystemTime::now();
        let edited =
            |path: &PathBuf| !path.ends_with(LOCK) && modified(path).is_some_and(|time| during_build.contains(&time));
        if !built.inputs.iter().any(edited)
            && let Ok(entry) = serde_json::to_vec(&Entry { program: name, inputs, only_in })
        {
            files::publish(&self.entry_path(), &entry, 0o600)?;
        }
        Ok(program)
    }

    fn drop_old(&self) {
        for path in paths::list(&self.folder).unwrap_or_default() {
            if modified(&path).and_then(|time| time.elapsed().ok()).is_some_and(|age| age > KEEP_FOR) {
                let _ = fs::remove_file(path);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_follows_the_content_of_every_input() {
        let scratch = tempfile::tempdir().unwrap();
        let [here, copy, outside, executable] =
            ["here", "copy", "outside.rs", "built"].map(|name| scratch.path().join(name));
        for path in [here.join("part.rs"), copy.join("part.rs"), outside.clone(), executable.clone()] {
            files::write(&path, "one").unwrap();
        }
        let slot = |base| Slot { folder: scratch.path().join("programs"), key: "key".into(), base };
        let store =
            |inputs, started| slot(&here).store(&Built { executable: executable.clone(), inputs }, started).unwrap();

        store(vec![here.join("part.rs")], SystemTime::UNIX_EPOCH);
        assert_eq!(slot(&here).find(), None, "saved while it was being compiled");

        let program = store(vec![here.join("part.rs")], SystemTime::now());
        assert_eq!(slot(&copy).find(), Some(program));
        files::write(&copy.join("part.rs"), "two").unwrap();
        assert_eq!(slot(&copy).find(), None);

        let program = store(vec![outside], SystemTime::now());
        assert_eq!((slot(&here).find(), slot(&copy).find()), (Some(program), None));
    }
}
