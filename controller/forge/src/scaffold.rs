//! A new module's files.

use std::path::{Path, PathBuf};

use ferrible_value::{Error, Result};

use crate::package::{LOCK, MANIFEST};
use crate::{Forge, files, sdk};

const MODULE: &str = include_str!("../templates/module.rs.in");
const PROJECT: &str = include_str!("../templates/Cargo.toml.in");
const CONFIG: &str = ".cargo/config.toml";
const CONFIG_HEADING: &str = "# Written by `ferrible module setup`, for this machine.\n";

impl Forge {
    /// Writes a module into `library`, as a Cargo project or a single file, and gives its path.
    pub fn scaffold(&self, library: &Path, name: &str, single_file: bool) -> Result<PathBuf> {
        let is_word = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_');
        if !is_word || !name.starts_with(|c: char| c.is_ascii_lowercase()) {
            let rule = "use lower-case letters, digits and underscores, and start with a letter";
            return Err(Error::options(format!("'{name}' can't be a module's name: {rule}.")));
        }
        let (folder, file) = (library.join(name), library.join(name).with_extension("rs"));
        if let Some(taken) = [&folder, &file].into_iter().find(|path| path.symlink_metadata().is_ok()) {
            return Err(Error::new(format!("{} already exists.", taken.display())));
        }
        let fill = |template: &str| template.replace("__name__", name).replace("__version__", sdk::VERSION);
        if single_file {
            return files::write(&file, fill(MODULE)).map(|()| file);
        }
        files::write(&folder.join("src/main.rs"), fill(MODULE))?;
        files::write(&folder.join(MANIFEST), fill(PROJECT))?;
        files::write(&folder.join(LOCK), sdk::LOCK)?;
        files::write(&folder.join(".gitignore"), format!("/target\n/{CONFIG}\n"))?;
        self.set_up(&folder).map(|()| folder)
    }

    /// Points plain cargo, and so rust-analyzer, at this ferrible's SDK.
    pub fn set_up(&self, project: &Path) -> Result<()> {
        if !project.join(MANIFEST).is_file() {
            return Err(Error::new(format!("{} is not a folder with a Cargo.toml.", project.display())));
        }
        let (config, patch) = (project.join(CONFIG), sdk::patch(&sdk::unpack(&self.root)?));
        if config.exists() && !files::read_text(&config)?.starts_with(CONFIG_HEADING) {
            return Err(Error::new(format!(
                "{} is not ferrible's. Put this line at its top:\n{patch}",
                config.display()
            )));
        }
        files::write(&config, format!("{CONFIG_HEADING}{patch}\n"))
    }
}
