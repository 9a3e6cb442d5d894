//! Roles: installing, listing and removing them.

mod fetch;
mod requirement;

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};

use ferrible_pycompat::text;
use ferrible_value::{Error, Result, Value, map, notice, paths, yaml};

pub use requirement::Requirement;

use crate::Installer;
use crate::files::{At, field, inside, items, read_data, swap_in, workspace_beside, write};

const INSTALL_INFO: &str = "meta/.galaxy_install_info";

pub struct Installed {
    pub name: String,
    pub path: PathBuf,
    pub version: Option<String>,
}

impl Installed {
    /// A folder counts as a role that Galaxy can manage if it has meta/main.yml.
    pub fn at(path: &Path) -> Option<Installed> {
        meta_file(path, "main")?;
        let version = read_data(&path.join(INSTALL_INFO)).ok().and_then(|info| field(&info, "version"));
        Some(Installed { name: text::from_os(path.file_name()?).into(), path: path.to_owned(), version })
    }

    pub fn find(name: &str, folders: &[PathBuf]) -> Option<Installed> {
        folders.iter().find_map(|folder| Installed::at(&inside(folder, name).ok().filter(|path| path != folder)?))
    }

    pub fn all_in(folder: &Path) -> Result<Vec<Installed>> {
        Ok(paths::list(folder)?.iter().filter_map(|path| Installed::at(path)).collect())
    }

    pub fn remove(&self) -> Result<()> {
        std::fs::remove_dir_all(&self.path).at_path(&self.path)
    }
}

fn meta_file(role: &Path, stem: &str) -> Option<PathBuf> {
    ["yml", "yaml"].iter().map(|extension| role.join(format!("meta/{stem}.{extension}"))).find(|path| path.is_file())
}

pub struct Options {
    /// Roles are installed in the first.
    pub folders: Vec<PathBuf>,
    /// Leave `.git` in a role that was cloned.
    pub keep_git: bool,
}

pub fn install(wanted: &[Requirement], options: &Options, installer: &Installer) -> Result<()> {
    let say = installer.say;
    say("Starting galaxy role install process");
    let mut seen: HashSet<_> = wanted.iter().map(|role| role.name.clone()).collect();
    let mut pending: VecDeque<_> = wanted.iter().map(|role| (role.clone(), true)).collect();
    while let Some((role, was_asked_for)) = pending.pop_front() {
        let path = match install_one(&role, installer.replaces(was_asked_for), options, installer) {
            Ok(path) => path,
            Err(error) if installer.ignore_errors => {
                notice::warn(format_args!("- {} was NOT installed successfully: {error}", role.name));
                continue;
            }
            Err(error) => return Err(error.context(format_args!("- {} was NOT installed successfully", role.name))),
        };
        for dependency in if installer.no_dependencies { Vec::new() } else { dependencies(&path)? } {
            if dependency.is_remote() && seen.insert(dependency.name.clone()) {
                say(&format!("- adding dependency: {dependency}"));
                pending.push_back((dependency, false));
            }
        }
    }
    Ok(())
}

fn install_one(role: &Requirement, replaces: bool, options: &Options, installer: &Installer) -> Result<PathBuf> {
    let (say, name) = (installer.say, &role.name);
    let folder = options.folders.first().ok_or_else(|| Error::options("The roles path is empty."))?;
    let existing = Installed::find(name, &options.folders);
    if let Some(existing) = existing.as_ref().filter(|_| !replaces) {
        let found = Requirement { version: existing.version.clone(), ..role.clone() };
        match &role.version {
            Some(wanted) if role.version != existing.version => {
                notice::warn(format_args!(
                    "- {found} is already installed - use --force to change version to {wanted}"
                ));
            }
            _ => say(&format!("- {found} is already installed, skipping.")),
        }
        return Ok(existing.path.clone());
    }
    let destination = inside(folder, name)?;
    if destination.exists() && Installed::at(&destination).is_none() {
        let path = destination.display();
        return Err(Error::new(format_args!(
            "{path} doesn't appear to contain a role. Remove it to install one there."
        )));
    }

    let workspace = workspace_beside(&destination)?;
    let (content, version) = fetch::fetch(role, workspace.path(), options, installer)?;
    say(&format!("- extracting {name} to {}", destination.display()));
    let date = chrono::Utc::now().format("%c").to_string();
    let info = map! { "install_date" => date, "version" => version.clone().unwrap_or_default() };
    write(&content.join(INSTALL_INFO), yaml::dump(&info.into(), &yaml::Style::block())?)?;
    swap_in(&content, &destination, &workspace)?;
    say(&format!("- {} was installed successfully", Requirement { version, ..role.clone() }));
    Ok(destination)
}

fn dependencies(role: &Path) -> Result<Vec<Requirement>> {
    let read = |stem| meta_file(role, stem).map_or(Ok(Value::None), |path| read_data(&path));
    let (main, requirements) = (read("main")?, read("requirements")?);
    let required =
        if requirements.as_list().is_some() { requirements.as_items() } else { items(&requirements, "roles") };
    items(&main, "dependencies").iter().chain(required).map(Requirement::from_entry).collect()
}
