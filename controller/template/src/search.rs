//! Finding a role's or playbook's files on the controller.

use std::path::{Path, PathBuf};

use ferrible_pycompat::{glob, text};
use ferrible_value::{Error, ErrorKind, Result, Value, paths};

use crate::Templar;

impl Templar<'_> {
    /// The folders in `ansible_search_path`, then the playbook's.
    pub fn search_path(&self) -> Vec<PathBuf> {
        let listed = self.scope.get("ansible_search_path").unwrap_or_default();
        let mut folders: Vec<_> = listed.as_items().iter().filter_map(Value::as_str).map(path_of).collect();
        let base = self.playbook_dir();
        if folders.last() != Some(&base) {
            folders.push(base);
        }
        folders
    }

    /// The `playbook_dir` variable, or else the working folder.
    pub fn playbook_dir(&self) -> PathBuf {
        let folder = self.scope.get("playbook_dir");
        folder.as_ref().and_then(Value::as_str).map_or_else(|| paths::absolute(Path::new("")), path_of)
    }
}

pub(crate) fn path_of(text: &str) -> PathBuf {
    text::to_os(text).into_owned().into()
}

/// The first of `FOLDER/subdir/name` and `FOLDER/name` that exists, for each folder in turn. The error, of the kind
/// `NotFound`, lists the places.
pub fn find_file(search_path: &[PathBuf], subdir: &str, name: &str) -> Result<PathBuf> {
    let places = match name.starts_with(['/', '~']) {
        true => vec![paths::resolve(name, None)],
        false => {
            let subdirs = [subdir, ""].into_iter().skip(usize::from(name.split('/').next() == Some(subdir)));
            let within = |folder: &PathBuf| {
                subdirs.clone().map(|subdir| folder.join(subdir).join(path_of(name))).collect::<Vec<_>>()
            };
            search_path.iter().flat_map(within).collect()
        }
    };
    places.iter().find(|place| !name.is_empty() && place.exists()).cloned().ok_or_else(|| {
        let searched: String = places.iter().map(|place| format!("\n\t{}", place.display())).collect();
        let message = format!("Could not find or access '{name}'\nSearched in:{searched} on the Ansible Controller.");
        Error::of(ErrorKind::NotFound, message)
    })
}

/// The files, and not the folders, that a pattern matches.
pub(crate) fn glob_files(pattern: &str) -> Vec<String> {
    glob::glob(pattern).into_iter().filter(|path| path_of(path).is_file()).collect()
}
