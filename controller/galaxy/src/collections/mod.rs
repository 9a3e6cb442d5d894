//! Collections: finding a consistent set of versions, and installing it.

mod build;
mod constraint;
pub(crate) mod manifest;
mod requirement;
mod resolve;
mod sources;

use std::path::{Path, PathBuf};

use ferrible_value::{Error, Result, notice, paths};

pub use build::build;
pub use manifest::Collection;
pub use requirement::Requirement;
use sources::{Candidate, Content, Sources};

use crate::Installer;
use crate::archive::unpack;
use crate::files::{swap_in, workspace_beside};

const ROOT: &str = "ansible_collections";

#[derive(Default)]
pub struct Options {
    pub destination: PathBuf,
    /// Where else a collection counts as installed.
    pub search_path: Vec<PathBuf>,
    pub upgrade: bool,
    pub prereleases: bool,
    /// Ask no server.
    pub offline: bool,
    /// Pass over the versions on servers whose `requires_ansible` excludes this.
    pub ansible_version: Option<String>,
}

/// The `ansible_collections` folder of an entry in the search path.
pub fn root_of(path: &Path) -> PathBuf {
    if path.ends_with(ROOT) { path.to_owned() } else { path.join(ROOT) }
}

/// The collections under an entry in the search path, by name.
pub fn installed(path: &Path) -> Vec<Collection> {
    let folders = |parent: &Path| paths::list(parent).unwrap_or_default().into_iter().filter(|path| path.is_dir());
    folders(&root_of(path))
        .flat_map(|namespace| folders(&namespace))
        .filter_map(|it| Collection::installed(&it))
        .collect()
}

pub fn install(wanted: &[Requirement], options: &Options, installer: &Installer) -> Result<()> {
    let say = installer.say;
    say("Starting galaxy collection install process");
    let mut sources = Sources::new(options, installer)?;
    let chosen = resolve::resolve(wanted, &mut sources)?;
    if chosen.iter().all(|candidate| matches!(candidate.content, Content::Installed)) {
        say(
            "Nothing to do. All requested collections are already installed. If you want to reinstall them, consider using `--force`.",
        );
        return Ok(());
    }
    say("Process install dependency map");
    say("Starting collection install process");
    for candidate in &chosen {
        let collection = &candidate.collection;
        match install_one(candidate, options, installer) {
            Err(error) if installer.ignore_errors => {
                notice::warn(format_args!("Failed to install {collection}: {error}"))
            }
            other => other.map_err(|error| error.context(format_args!("Failed to install {collection}")))?,
        }
    }
    Ok(())
}

fn install_one(candidate: &Candidate, options: &Options, installer: &Installer) -> Result<()> {
    let collection = &candidate.collection;
    if matches!(candidate.content, Content::Installed) {
        (installer.say)(&format!("'{collection}' is already installed, skipping."));
        return Ok(());
    }
    let destination = root_of(&options.destination).join(collection.name.replace('.', "/"));
    let workspace = workspace_beside(&destination)?;
    let archive = candidate.archive(workspace.path(), installer)?;
    (installer.say)(&format!("Installing '{collection}' to '{}'", destination.display()));
    let unpacked = workspace.path().join("unpacked");
    unpack(&archive, &unpacked)?;
    let found = manifest::verify(&unpacked)?;
    if (&found.name, &found.version) != (&collection.name, &collection.version) {
        return Err(Error::new(format_args!("The archive holds {found} instead.")));
    }
    swap_in(&unpacked, &destination, &workspace)?;
    (installer.say)(&format!("{collection} was installed successfully"));
    Ok(())
}
