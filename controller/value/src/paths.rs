//! Paths as the operator writes them.

use std::path::{Component, Path, PathBuf};

use ferrible_pycompat::{path, text};

/// Python's `os.path.abspath`: links are not followed.
pub fn absolute(path: &Path) -> PathBuf {
    let whole =
        if path.is_absolute() { path.to_owned() } else { std::env::current_dir().unwrap_or_default().join(path) };
    let mut normal = PathBuf::new();
    for component in whole.components() {
        match component {
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// Expands `~` and `$NAME`, and makes the path absolute from `base`, or else from the working folder.
pub fn resolve(written: &str, base: Option<&Path>) -> PathBuf {
    absolute(&base.unwrap_or(Path::new("")).join(text::to_os(&path::expand(written))))
}

/// Whether this is a file that someone may run.
pub fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}

/// What a folder holds, by name.
pub fn list(folder: &Path) -> crate::Result<Vec<PathBuf>> {
    let entries = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = entries.map_err(|error| {
        crate::Error::new(format_args!("Unable to list the folder '{}': {error}", folder.display()))
    })?;
    paths.sort();
    Ok(paths)
}
