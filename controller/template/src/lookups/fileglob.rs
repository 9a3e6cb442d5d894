//! `with_fileglob: conf.d/*.conf` gives those files, from the first folder in the search path that has any.

use std::path::PathBuf;

use ferrible_pycompat::path::{basename, dirname};
use ferrible_value::{Text, Value, notice};

use crate::Templar;
use crate::builtin::{Builtin, Rest, builtin};
use crate::search::{glob_files, path_of};

pub(super) const LOOKUP: Builtin = builtin!(fileglob(templar, terms));

fn fileglob(templar: &Templar, Rest(patterns): Rest<Text>) -> Value {
    let matches = |pattern: &Text| {
        let folders: Vec<PathBuf> = match dirname(pattern) {
            "" => templar.search_path().into_iter().flat_map(|folder| [folder.join("files"), folder]).collect(),
            folder => {
                let warn = |_: &_| notice::warn(format_args!("Unable to find '{folder}' in expected paths"));
                templar.find_for_lookup("files", folder).inspect_err(warn).into_iter().collect()
            }
        };
        let within = |folder: PathBuf| glob_files(&Text::from(folder.join(path_of(basename(pattern))).as_path()));
        folders.into_iter().map(within).find(|files| !files.is_empty()).unwrap_or_default()
    };
    patterns.iter().flat_map(matches).collect()
}
