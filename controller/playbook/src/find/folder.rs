//! The plugins in one folder.

use std::fs;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::{Code, Kind};

/// What a folder holds, sorted. One that can't be read holds nothing.
pub(super) fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// A configured folder is searched two levels deep, but a Rust crate's folders are its own.
pub(super) fn with_subfolders(folder: PathBuf) -> Vec<PathBuf> {
    let below = |folder: &PathBuf| entries(folder).into_iter().filter(|path| path.is_dir() && !is_crate(path));
    let mut folders: Vec<_> = below(&folder).collect();
    folders.extend(folders.iter().flat_map(below).collect::<Vec<_>>());
    folders.push(folder);
    folders
}

fn is_crate(path: &Path) -> bool {
    path.join("Cargo.toml").is_file()
}

/// Each plugin under its name, and also under its whole file name. Of several with one name, Rust wins, so that a
/// port can stand beside the original that ansible-core still runs; then Python.
pub(super) fn index(folder: &Path, kind: Kind, ignored_endings: &[String]) -> HashMap<String, Code> {
    let mut found = Vec::new();
    for path in entries(folder) {
        let (Some(file), Some(stem)) = (path.file_name(), path.file_stem()) else { continue };
        let names = [stem, file].map(|name| name.to_string_lossy().into_owned());
        if names[0] == "__init__" || ignored_endings.iter().any(|ending| names[1].ends_with(ending)) {
            continue;
        }
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("rs") => found.push((0, names, Code::Rust(path))),
            Some("py") => found.push((1, names, Code::File(path))),
            _ if is_crate(&path) => found.push((0, names, Code::Rust(path))),
            _ if kind == Kind::Module && path.is_file() => found.push((2, names, Code::File(path))),
            _ => {}
        }
    }
    found.sort_by_key(|(rank, ..)| *rank);
    let mut index = HashMap::default();
    for (_, names, code) in found {
        for name in names {
            index.entry(name).or_insert_with(|| code.clone());
        }
    }
    index
}
