//! What every command starts with.

use std::os::unix::fs::DirBuilderExt;
use std::sync::Arc;

use ferrible_config::{Config, settings};
use ferrible_report::Screen;
use ferrible_value::{Error, Result, notice};

use crate::version;

pub struct App {
    pub config: Arc<Config>,
    /// Warnings from anywhere already reach it.
    pub screen: Arc<Screen>,
    /// The name of Ansible's command, when the binary was called by it.
    pub shim: Option<&'static str>,
}

impl App {
    pub fn start(verbose_flags: u8, shim: Option<&'static str>) -> Result<App> {
        let config = Arc::new(Config::load()?);
        let screen = Arc::new(Screen::new(&config)?);
        let configured = config.get(&settings::DEFAULT_VERBOSITY).clamp(0, u8::MAX.into()) as u8;
        notice::set_verbosity(configured.saturating_add(verbose_flags));
        let sink = screen.clone();
        notice::set_sink(move |notice| sink.notice(&notice));
        config.warning().into_iter().for_each(notice::warn);
        // As in Ansible, a folder that can't be made is an error now, not when something first needs it.
        if let Some(folder) = config.explicit(&settings::DEFAULT_LOCAL_TMP) {
            let made = std::fs::DirBuilder::new().recursive(true).mode(0o700).create(&folder);
            made.map_err(|error| Error::options(format!("Cannot create local_tmp, {}: {error}", folder.display())))?;
        }
        Ok(App { config, screen, shim })
    }

    /// Says, under `-v`, what is running and with which settings.
    pub fn introduce(&self) {
        if notice::verbosity() >= 2 {
            notice::verbose(2, version::describe(self));
        }
        match self.config.file() {
            Some(file) => notice::verbose(1, format_args!("Using {} as config file", file.display())),
            None => notice::verbose(1, "No config file found; using defaults"),
        }
    }
}
