//! Files and folders, with errors that name them.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use ferrible_pycompat::text;
use ferrible_value::{Error, Result, Source, Value, yaml};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

pub(crate) trait At<T> {
    fn at_path(self, path: &Path) -> Result<T>;
}

impl<T, E: std::fmt::Display> At<T> for Result<T, E> {
    fn at_path(self, path: &Path) -> Result<T> {
        self.map_err(|error| Error::new(format_args!("{}: {error}", path.display())))
    }
}

/// YAML or JSON that is only data.
pub(crate) fn read_data(path: &Path) -> Result<Value> {
    let bytes = fs::read(path).at_path(path)?;
    let reader = yaml::Reader { source: Some(Source::file(path, None)), ..Default::default() };
    reader.json_or_yaml(&text::from_bytes(&bytes))
}

/// An entry as text, unless it is absent or empty. A version such as `1.2` is a number to YAML.
pub(crate) fn field(data: &Value, key: &str) -> Option<String> {
    data.get(key).filter(|value| !value.is_none()).map(Value::to_string).filter(|text| !text.is_empty())
}

pub(crate) fn items<'a>(data: &'a Value, key: &str) -> &'a [Value] {
    data.get(key).map_or(&[], Value::as_items)
}

pub(crate) fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, content)).at_path(path)
}

pub(crate) fn sha256(path: &Path) -> Result<String> {
    let mut digest = Sha256::new();
    File::open(path).and_then(|mut file| io::copy(&mut file, &mut digest)).at_path(path)?;
    Ok(hex::encode(digest.finalize()))
}

/// `root` joined with a name that someone else chose, which must not lead out of it.
pub(crate) fn inside(root: &Path, name: impl AsRef<Path>) -> Result<PathBuf> {
    name.as_ref().components().try_fold(root.to_owned(), |path, component| match component {
        Component::Normal(part) => Ok(path.join(part)),
        Component::CurDir => Ok(path),
        _ => Err(Error::new(format_args!("The path '{}' leads outside its destination.", name.as_ref().display()))),
    })
}

/// A hidden folder on the same file system as `destination`.
pub(crate) fn workspace_beside(destination: &Path) -> Result<TempDir> {
    let parent = destination.parent().unwrap_or(destination);
    fs::create_dir_all(parent).and_then(|()| TempDir::with_prefix_in(".installing-", parent)).at_path(parent)
}

/// Puts `new` in the place of `destination`. What was there goes to `workspace`, and is removed with it.
pub(crate) fn swap_in(new: &Path, destination: &Path, workspace: &TempDir) -> Result<()> {
    let old = workspace.path().join("replaced");
    if destination.symlink_metadata().is_ok() {
        fs::rename(destination, &old).at_path(destination)?;
    }
    fs::rename(new, destination).inspect_err(|_| drop(fs::rename(&old, destination))).at_path(destination)
}
