//! Finding and reading ansible.cfg.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use ferrible_pycompat::text;
use ferrible_value::{Error, Result, Source, paths};

use crate::Ini;

const NAME: &str = "ansible.cfg";

/// The first file that can be read, and a warning if one was passed over as unsafe.
pub(crate) fn find(chosen: Option<&str>, working_folder: &Path) -> (Option<PathBuf>, Option<String>) {
    let chosen = chosen.filter(|path| !path.is_empty()).map(|path| paths::resolve(path, None));
    let chosen = chosen.map(|path| if path.is_dir() { path.join(NAME) } else { path });
    // Anyone could have put a file there, and settings can name programs to run.
    let is_open_to_all = working_folder.metadata().is_ok_and(|metadata| metadata.permissions().mode() & 0o002 != 0);
    let local = working_folder.join(NAME);
    let was_passed_over = is_open_to_all && local.exists();

    let usual = [paths::resolve("~/.ansible.cfg", None), Path::new("/etc/ansible").join(NAME)];
    let mut candidates = chosen.clone().into_iter().chain((!is_open_to_all).then_some(local)).chain(usual);
    let found = candidates.find(|path| std::fs::File::open(path).is_ok());
    let warning = (was_passed_over && (chosen.is_none() || found != chosen)).then(|| {
        format!(
            "Ansible is being run in a world writable directory ({}), ignoring it as an ansible.cfg source. \
             To use that file all the same, name it in ANSIBLE_CONFIG.",
            working_folder.display()
        )
    });
    (found, warning)
}

pub(crate) fn read(path: &Path) -> Result<Ini> {
    let extension = path.extension().unwrap_or_default();
    if extension != "cfg" && extension != "ini" {
        let problem =
            format!("Unsupported configuration file extension for {}: {}", path.display(), extension.display());
        return Err(Error::options(problem).with_help("The name must end in .cfg or .ini."));
    }
    let bytes = std::fs::read(path).map_err(Error::options);
    // The text is not kept for errors to quote, since the file may hold tokens.
    let ini = bytes.and_then(|bytes| Ini::parse(&text::from_bytes(&bytes), Source::file(path, None)));
    ini.map_err(|error| error.context(format_args!("Error reading config file ({})", path.display())))
}
