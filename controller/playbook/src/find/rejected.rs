//! The modules that `plugin_filters_cfg` forbids.

use std::path::PathBuf;

use ferrible_config::{Config, settings};
use ferrible_value::{Error, Loader, Result};

const DEFAULT_FILE: &str = "/etc/ansible/plugin_filters.yml";

#[derive(Default)]
pub(super) struct Rejected {
    file: PathBuf,
    names: Vec<String>,
}

impl Rejected {
    /// A file that can't be understood is an error, since passing over it would allow what it forbids.
    pub fn read(config: &Config) -> Result<Rejected> {
        let Some(file) = config
            .get(&settings::PLUGIN_FILTERS_CFG)
            .or(Some(PathBuf::from(DEFAULT_FILE)).filter(|file| file.exists()))
        else {
            return Ok(Rejected::default());
        };
        let filters = Loader::default().load(&file)?;
        if filters.get("filter_version").is_none_or(|version| version.to_text() != "1.0") {
            return Err(Error::new(format!(
                "The plugin filter file {} needs `filter_version: '1.0'`.",
                file.display()
            )));
        }
        let names = filters.get("module_rejectlist").into_iter().flat_map(|names| names.as_items());
        Ok(Rejected { names: names.map(ToString::to_string).collect(), file })
    }

    pub fn refuse(&self, name: &str) -> Result<()> {
        if self.names.iter().any(|rejected| rejected == name) {
            return Err(Error::parse(format!("The module '{name}' is forbidden by {}.", self.file.display())));
        }
        Ok(())
    }
}
