//! `--version`.

use std::path::PathBuf;

use ferrible_config::settings;
use ferrible_engine::ANSIBLE_VERSION;
use ferrible_value::{Result, Value};

use crate::{App, Exit};

pub fn show(app: &App) -> Result<Exit> {
    app.screen.print(&describe(app));
    Ok(Exit::SUCCESS)
}

/// Under one of Ansible's names, the first line is Ansible's, because Molecule and other tools parse it.
pub fn describe(app: &App) -> String {
    let (major, minor, patch) = ANSIBLE_VERSION;
    let matched = format!("{major}.{minor}.{patch}");
    let own = env!("CARGO_PKG_VERSION");
    let heading = match app.shim {
        Some(name) => format!("{name} [core {}]\n  ferrible version = {own}", library_version(app).unwrap_or(&matched)),
        None => format!("ferrible {own}\n  matches = ansible-core {matched}"),
    };
    let texts = |paths: Vec<PathBuf>| paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>();
    let modules: Value = texts(app.config.get(&settings::DEFAULT_MODULE_PATH)).into_iter().collect();
    let targets: Vec<_> = crate::PAYLOADS.platforms.iter().map(|platform| platform.target).collect();
    let lines = [
        ("config file", Value::from(app.config.file()).to_string()),
        ("configured module search path", modules.to_string()),
        ("ansible collection location", texts(app.config.get(&settings::COLLECTIONS_PATHS)).join(":")),
        ("executable location", std::env::current_exe().unwrap_or_default().display().to_string()),
        ("modules built for", targets.join(", ")),
    ];
    lines.iter().fold(heading, |text, (name, value)| format!("{text}\n  {name} = {value}"))
}

/// That of the ansible-core which a setting names. Molecule refuses any other than the one that it has imported.
fn library_version(app: &App) -> Option<&'static str> {
    app.config.get(&settings::PYTHON)?;
    Some(&ferrible_python::Installation::find(&app.config).ok()?.version)
}
