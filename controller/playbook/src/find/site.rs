//! Where Python's installers put the `ansible` package's collections, found without starting Python.

use std::env;
use std::path::{Path, PathBuf};

use super::folder::entries;

/// Commands whose real place gives away the installation that they belong to, also under pipx and uv.
const COMMANDS: [&str; 2] = ["ansible-community", "ansible-playbook"];

/// The folders of Python packages that hold an `ansible_collections`, most specific first.
pub(super) fn package_folders() -> Vec<PathBuf> {
    let listed = |name| env::var_os(name).map(|list| env::split_paths(&list).collect::<Vec<_>>()).unwrap_or_default();
    let commands = listed("PATH").into_iter().flat_map(|folder| COMMANDS.map(|command| folder.join(command)));
    let installed = commands
        .chain(env::current_exe())
        .filter_map(|command| Some(command.canonicalize().ok()?.ancestors().nth(2)?.to_owned()));
    let prefixes = (env::var_os("VIRTUAL_ENV").map(PathBuf::from).into_iter())
        .chain(env::home_dir().map(|home| home.join(".local")))
        .chain(installed)
        .chain(["/usr/local", "/usr"].map(PathBuf::from));

    let mut folders = Vec::new();
    for folder in listed("PYTHONPATH").into_iter().chain(prefixes.flat_map(|prefix| under(&prefix))) {
        if folder.join("ansible_collections").is_dir() && !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    folders
}

fn under(prefix: &Path) -> Vec<PathBuf> {
    let is_python =
        |path: &PathBuf| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"python3"));
    // Homebrew keeps a formula's environment in `libexec`.
    let pythons = ["lib", "libexec/lib"].into_iter().flat_map(|lib| entries(&prefix.join(lib))).filter(is_python).rev();
    pythons.flat_map(|python| ["site-packages", "dist-packages"].map(|packages| python.join(packages))).collect()
}
