//! What a collection says of itself: MANIFEST.json and FILES.json once built, galaxy.yml before.

use std::collections::HashSet;
use std::fmt;
use std::path::Path;

use ferrible_value::{Error, Result, Value, notice};
use walkdir::WalkDir;

use crate::files::{At, field, inside, items, read_data, sha256};

pub(super) const MANIFEST: &str = "MANIFEST.json";
pub(super) const FILES: &str = "FILES.json";
pub(super) const GALAXY_YML: &str = "galaxy.yml";

#[derive(Clone)]
pub struct Collection {
    pub name: String,
    /// `*` when it is not known.
    pub version: String,
    /// Each one's name and range of versions.
    pub(super) dependencies: Vec<(String, String)>,
}

impl fmt::Display for Collection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.name, self.version)
    }
}

/// `namespace.name`. Such a name is safe in a path and in an address.
pub(crate) fn is_name(text: &str) -> bool {
    let is_word = |word: &str| {
        word.starts_with(|first: char| !first.is_ascii_digit())
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    text.split_once('.').is_some_and(|(namespace, name)| is_word(namespace) && is_word(name))
}

pub(super) fn is_collection(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file() || folder.join(GALAXY_YML).is_file()
}

/// The keys that galaxy.yml has.
pub(super) fn metadata(folder: &Path) -> Result<Value> {
    if folder.join(MANIFEST).is_file() {
        Ok(read_data(&folder.join(MANIFEST))?.get("collection_info").cloned().unwrap_or_default())
    } else {
        read_data(&folder.join(GALAXY_YML))
    }
}

pub(super) fn dependencies(metadata: &Value) -> Vec<(String, String)> {
    let entries = metadata.get("dependencies").and_then(Value::as_map).into_iter().flatten();
    entries
        .map(|(name, range)| (name.to_string(), if range.is_none() { "*".into() } else { range.to_string() }))
        .collect()
}

impl Collection {
    pub(super) fn described_by(metadata: &Value) -> Result<Collection> {
        let part = |key| field(metadata, key).unwrap_or_default();
        let name = format!("{}.{}", part("namespace"), part("name"));
        if !is_name(&name) {
            return Err(Error::new(format_args!("Invalid collection name '{name}'.")).at(metadata.origin()));
        }
        let version = field(metadata, "version").unwrap_or_else(|| "*".into());
        Ok(Collection { name, version, dependencies: dependencies(metadata) })
    }

    /// Runs find a collection by its folder, so that gives the name.
    pub(super) fn installed(folder: &Path) -> Option<Collection> {
        let name = format!("{}.{}", folder.parent()?.file_name()?.to_str()?, folder.file_name()?.to_str()?);
        if !is_name(&name) || name.contains("__pycache__") || !folder.is_dir() {
            return None;
        }
        match metadata(folder).and_then(|metadata| Collection::described_by(&metadata)) {
            Ok(described) => Some(Collection { name, ..described }),
            Err(error) => {
                notice::warn(format_args!("The collection at '{}' has no usable version: {error}", folder.display()));
                Some(Collection { name, version: "*".into(), dependencies: Vec::new() })
            }
        }
    }
}

/// Checks an unpacked archive against its checksums, and removes the files that they don't cover.
pub(super) fn verify(root: &Path) -> Result<Collection> {
    if !root.join(MANIFEST).is_file() {
        return Err(Error::new(format_args!("The archive does not contain the required file {MANIFEST}.")));
    }
    let manifest = read_data(&root.join(MANIFEST))?;
    let listing =
        manifest.get("file_manifest_file").ok_or_else(|| Error::new(format_args!("{MANIFEST} names no {FILES}.")))?;
    let check = |entry: &Value| {
        let name = field(entry, "name").unwrap_or_default();
        let path = inside(root, &name)?;
        let needs_checksum = field(entry, "ftype").as_deref() != Some("dir") && !path.is_symlink();
        if needs_checksum && (!path.is_file() || field(entry, "chksum_sha256") != Some(sha256(&path)?)) {
            return Err(Error::new(format_args!("Checksum mismatch for '{name}' inside the collection.")));
        }
        Ok(path)
    };
    let listing = check(listing)?;
    let mut listed = items(&read_data(&listing)?, "files").iter().map(check).collect::<Result<HashSet<_>>>()?;
    listed.extend([listing, root.join(MANIFEST)]);
    for entry in WalkDir::new(root) {
        let entry = entry.at_path(root)?;
        if !entry.file_type().is_dir() && !listed.contains(entry.path()) {
            std::fs::remove_file(entry.path()).at_path(entry.path())?;
        }
    }
    Collection::described_by(&metadata(root)?)
}
