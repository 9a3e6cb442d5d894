//! Files of the controller, as attachments for `copy` and the modules like it.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime};

use ferrible_config::settings;
use ferrible_payload::{Attachment, Call};
use ferrible_protocol::Wire;
use ferrible_protocol::tree::Entry;
use ferrible_sdk::files::Algorithm;
use ferrible_value::{Error, ErrorKind, Map, Result, Value, vault};
use parking_lot::Mutex;

use crate::{Context, Step};

/// File systems stamp changes this coarsely at worst. A file changed more recently could change again unnoticed.
const TIMESTAMP_GRAIN: Duration = Duration::from_secs(2);

/// A file's device, inode, size and time of last change.
type Version = (u64, u64, u64, i64, i64);

/// Each file is hashed once for all hosts and tasks; those that want it meanwhile wait on its lock.
static CHECKSUMS: LazyLock<Mutex<HashMap<Version, Arc<Checksum>>>> = LazyLock::new(Mutex::default);

/// Locked while it is worked out, so that other hosts wait rather than repeat the work.
type Checksum = Mutex<Option<String>>;

/// The list of what is offered to a host, and the content of the files in it.
#[derive(Default)]
pub(crate) struct Uploads {
    entries: Vec<Entry>,
    files: Vec<Attachment>,
}

impl Uploads {
    pub fn add_bytes(&mut self, entry: Entry, content: Arc<[u8]>) {
        self.entries.push(Entry { size: content.len() as u64, checksum: Algorithm::Sha1.of_bytes(&content), ..entry });
        self.files.push(Attachment::Bytes(content));
    }

    /// Adds an entry of a tree, which is at `path`.
    pub fn add(&mut self, context: &Context, entry: Entry, path: PathBuf) -> Result<()> {
        if !entry.is_file() {
            self.entries.push(entry);
            return Ok(());
        }
        let mut file = File::open(&path).map_err(|error| unreadable(&path, error))?;
        match decrypted(context, &path, &mut file)? {
            Some(content) => self.add_bytes(entry, content),
            None => {
                self.entries
                    .push(Entry { checksum: checksum(&mut file).map_err(|error| unreadable(&path, error))?, ..entry });
                self.files.push(Attachment::File(path));
            }
        }
        Ok(())
    }

    pub fn call(self, context: &Context, module: &str, mut args: Map) -> Result<Step> {
        if context.modes.diff {
            args.insert("_max_diff_size", context.config().get(&settings::MAX_FILE_SIZE_FOR_DIFF).max(0));
        }
        let mut call = context.call(module, args)?;
        call.attachments = [Attachment::Bytes(self.entries.encode().into())].into_iter().chain(self.files).collect();
        Ok(Step::Call(call))
    }
}

/// A file under the role's or playbook's `files/`.
pub(crate) fn find_source(context: &Context, name: &str) -> Result<PathBuf> {
    // On the controller itself, a loop's earlier items may be what makes this file.
    if context.engine.target()?.is_local() {
        context.before_side_effect()?;
    }
    let hint = "If you are using a module and expect the file to exist on the remote, see the remote_src option.";
    context.find_file("files", name).map_err(|error| error.with_help(hint))
}

/// The entry for a single file, under its own name.
pub(crate) fn entry_of(path: &Path) -> Result<Entry> {
    let metadata = fs::metadata(path).map_err(|error| unreadable(path, error))?;
    if !metadata.is_file() {
        return Err(Error::new(format!("{} is not a file.", path.display())));
    }
    Ok(Entry::new(Path::new(path.file_name().unwrap_or_default()), &metadata))
}

/// One file that the host reads without comparing it first.
pub(crate) fn attachment(context: &Context, path: PathBuf) -> Result<Attachment> {
    entry_of(&path)?;
    let mut file = File::open(&path).map_err(|error| unreadable(&path, error))?;
    Ok(decrypted(context, &path, &mut file)?.map_or(Attachment::File(path), Attachment::Bytes))
}

/// For a call whose file is missing: that is an error, unless the host finds that the task has nothing to do.
pub(crate) fn unless_skipped(call: Call, error: Error) -> Result<Step> {
    if error.kind() != ErrorKind::NotFound {
        return Err(error);
    }
    Ok(Step::CallThen(call, Box::new(|result| if result.flag("skipped") { Ok(result) } else { Err(error) })))
}

/// A boolean argument that the action itself has to know.
pub(crate) fn flag(context: &Context, name: &str, default: bool) -> Result<bool> {
    let read = |value: &Value| {
        value.to_bool().ok_or_else(|| Error::new(format!("'{name}' must be a boolean, not {value:?}.")))
    };
    context.arg(&[name]).map_or(Ok(default), read)
}

/// The plain content of a vault, which is never put on the controller's disk.
fn decrypted(context: &Context, path: &Path, file: &mut File) -> Result<Option<Arc<[u8]>>> {
    let mut start = Vec::with_capacity(64);
    file.take(64).read_to_end(&mut start).and_then(|_| file.rewind()).map_err(|error| unreadable(path, error))?;
    if !vault::is_encrypted(&start) || !flag(context, "decrypt", true)? {
        return Ok(None);
    }
    if context.services.loader.keyring().secrets().is_empty() {
        return Err(Error::new(format!("A vault password or secret must be specified to decrypt {}", path.display())));
    }
    Ok(Some(context.services.loader.read(path)?.into()))
}

fn checksum(file: &mut File) -> io::Result<String> {
    let metadata = file.metadata()?;
    let changed = SystemTime::UNIX_EPOCH + Duration::from_secs(metadata.ctime().unsigned_abs());
    if !changed.elapsed().is_ok_and(|age| age > TIMESTAMP_GRAIN) {
        return Algorithm::Sha1.of_reader(file);
    }
    let version = (metadata.dev(), metadata.ino(), metadata.len(), metadata.ctime(), metadata.ctime_nsec());
    let slot = Arc::clone(CHECKSUMS.lock().entry(version).or_default());
    let mut known = slot.lock();
    match &*known {
        Some(checksum) => Ok(checksum.clone()),
        None => Ok(known.insert(Algorithm::Sha1.of_reader(file)?).clone()),
    }
}

pub(crate) fn unreadable(path: &Path, error: io::Error) -> Error {
    Error::new(format!("Cannot read {}: {error}", path.display()))
}
