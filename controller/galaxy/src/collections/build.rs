//! From a collection's folder to its archive.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use ferrible_pycompat::{fnmatch, text};
use ferrible_value::{Error, Map, Result, Value, json, map, notice, paths};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};
use tar::{Builder, EntryType, Header};
use walkdir::{DirEntry, WalkDir};

use super::manifest::{Collection, FILES, GALAXY_YML, MANIFEST, metadata};
use crate::files::{At, items, sha256};

const IGNORED: [&str; 8] = [MANIFEST, FILES, GALAXY_YML, "galaxy.yaml", ".git", "*.pyc", "*.retry", "tests/output"];
const IGNORED_FOLDERS: [&str; 7] = ["CVS", ".bzr", ".hg", ".git", ".svn", "__pycache__", ".tox"];
const SCALARS: [&str; 10] = [
    "namespace",
    "name",
    "version",
    "readme",
    "description",
    "license_file",
    "repository",
    "documentation",
    "homepage",
    "issues",
];

/// Writes `NAMESPACE-NAME-VERSION.tar.gz` in `output`.
pub fn build(folder: &Path, output: &Path, overwrite: bool) -> Result<(Collection, PathBuf)> {
    let folder = &folder.canonicalize().at_path(folder)?;
    let metadata = metadata(folder)?;
    let collection = Collection::described_by(&metadata)?;
    if metadata.get("manifest").is_some_and(|directives| !directives.is_none()) {
        return Err(Error::new("The key 'manifest' of galaxy.yml is not supported; use 'build_ignore'."));
    }
    super::constraint::validate(&collection.version)?;
    let stem = collection.name.replace('.', "-");
    let path = output.join(format!("{stem}-{}.tar.gz", collection.version));
    if path.exists() && !overwrite {
        return Err(Error::new(format_args!(
            "The file '{}' already exists. Use --force to replace it.",
            path.display()
        )));
    }

    let mut ignored: Vec<String> = items(&metadata, "build_ignore").iter().map(Value::to_string).collect();
    ignored.extend(IGNORED.map(String::from).into_iter().chain([format!("{stem}-*.tar.gz")]));
    let members = members(folder, &ignored)?;
    let listed = members.iter().map(|member| {
        let checksum = member.path.is_file().then(|| sha256(&member.path)).transpose()?;
        Ok(file_entry(&member.name, checksum))
    });
    let listed = std::iter::once(Ok(file_entry(".", None))).chain(listed).collect::<Result<Value>>()?;
    let to_json = |map: Map| json::dump(&map.into(), &json::Style { indent: Some(1), ..Default::default() });
    let files = to_json(map! { "files" => listed, "format" => 1 })?;
    let listing = file_entry(FILES, Some(hex::encode(Sha256::digest(&files))));
    let manifest =
        to_json(map! { "collection_info" => info(&metadata), "file_manifest_file" => listing, "format" => 1 })?;

    let write = || {
        std::fs::create_dir_all(output)?;
        let mut archive = Builder::new(GzEncoder::new(File::create(&path)?, Compression::default()));
        for (name, text) in [(MANIFEST, &manifest), (FILES, &files)] {
            archive.append_data(&mut header(EntryType::Regular, text.len() as u64, 0o644), name, text.as_bytes())?;
        }
        members.iter().try_for_each(|member| member.append_to(&mut archive))?;
        archive.into_inner()?.finish().map(drop)
    };
    write().at_path(&path)?;
    Ok((collection, path))
}

fn info(metadata: &Value) -> Map {
    let mut info: Map = SCALARS.into_iter().map(|key| (key, metadata.get(key))).collect();
    for key in ["authors", "tags", "license"] {
        info.insert(key, items(metadata, key).to_vec());
    }
    info.insert("dependencies", super::manifest::dependencies(metadata).into_iter().collect::<Map>());
    info
}

/// Only a file has a checksum.
fn file_entry(name: &str, checksum: Option<String>) -> Map {
    let (kind, algorithm) = if checksum.is_some() { ("file", Some("sha256")) } else { ("dir", None) };
    map! { "name" => name, "ftype" => kind, "chksum_type" => algorithm, "chksum_sha256" => checksum, "format" => 1 }
}

fn header(kind: EntryType, size: u64, mode: u32) -> Header {
    let mut header = Header::new_gnu();
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_mode(mode);
    header.set_uid(0);
    header.set_gid(0);
    header.set_mtime(chrono::Utc::now().timestamp().unsigned_abs());
    header
}

struct Member {
    name: String,
    path: PathBuf,
    link: Option<PathBuf>,
}

impl Member {
    fn append_to(&self, archive: &mut Builder<impl io::Write>) -> io::Result<()> {
        let name = text::to_os(&self.name);
        if let Some(target) = &self.link {
            archive.append_link(&mut header(EntryType::Symlink, 0, 0o777), name, target)
        } else if self.path.is_dir() {
            archive.append_data(&mut header(EntryType::Directory, 0, 0o755), name, io::empty())
        } else {
            let (file, mode) = (File::open(&self.path)?, if paths::is_executable(&self.path) { 0o755 } else { 0o644 });
            archive.append_data(&mut header(EntryType::Regular, file.metadata()?.len(), mode), name, file)
        }
    }
}

fn members(folder: &Path, ignored: &[String]) -> Result<Vec<Member>> {
    let name = |entry: &DirEntry| text::from_os(entry.path().strip_prefix(folder).unwrap_or(entry.path())).into_owned();
    let is_kept = |entry: &DirEntry| {
        let is_tooling = entry.file_type().is_dir() && IGNORED_FOLDERS.iter().any(|name| entry.file_name() == *name);
        !is_tooling && !ignored.iter().any(|pattern| fnmatch::matches(&name(entry), pattern))
    };
    let mut members = Vec::new();
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_kept) {
        let entry = entry.at_path(folder)?;
        let real = entry.path().canonicalize().unwrap_or_default();
        // A link out of the collection could bring any of the controller's files into it.
        let Some(within) = real.strip_prefix(folder).ok().filter(|_| real.is_file() || real.is_dir()) else {
            notice::warn(format_args!(
                "Skipping '{}': it is not a file or folder inside the collection.",
                entry.path().display()
            ));
            continue;
        };
        let link = entry
            .path_is_symlink()
            .then(|| Path::new(&"../".repeat(entry.depth() - 1)).join(within).components().collect::<PathBuf>());
        let link = link.map(|target| if target.as_os_str().is_empty() { ".".into() } else { target });
        members.push(Member { name: name(&entry), path: entry.into_path(), link });
    }
    Ok(members)
}
