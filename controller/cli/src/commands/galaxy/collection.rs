use std::path::PathBuf;

use ferrible_config::settings;
use ferrible_galaxy::collections::{self, Collection, Options, Requirement};
use ferrible_galaxy::skeleton::Skeleton;
use ferrible_galaxy::{Installer, ServerFlags};
use ferrible_playbook::find::Finder;
use ferrible_value::{Error, Map, Result, Value, json, map, notice, paths, yaml};

use super::{COLLECTION_SKELETON, InitOptions, InstallOptions, folders};
use crate::App;

#[derive(clap::Subcommand)]
pub(super) enum Verb {
    /// Install collections, with their dependencies
    Install {
        #[command(flatten)]
        options: InstallOptions,
        #[command(flatten)]
        placement: Placement,
    },
    /// List the installed collections
    List {
        name: Option<String>,
        /// More folders to look in; may be repeated
        #[arg(short = 'p', long, value_name = "FOLDER")]
        collections_path: Vec<String>,
        #[arg(long, default_value = "human", value_parser = ["human", "json", "yaml"])]
        format: String,
    },
    /// Create a collection's folders and files
    Init(InitOptions),
    /// Pack collections' folders as archives
    Build {
        #[arg(default_value = ".")]
        folders: Vec<String>,
        /// Where the archives go
        #[arg(long, default_value = ".", value_name = "FOLDER")]
        output_path: String,
        /// Replace an archive that exists
        #[arg(short, long)]
        force: bool,
    },
}

#[derive(clap::Args, Default)]
pub(super) struct Placement {
    /// The folder to install in
    #[arg(short = 'p', long, value_name = "FOLDER")]
    collections_path: Option<String>,
    /// Look for newer versions of what is installed
    #[arg(short = 'U', long)]
    upgrade: bool,
    /// Take pre-releases too
    #[arg(long)]
    pre: bool,
    /// Ask no Galaxy server
    #[arg(long)]
    offline: bool,
    /// Install even though a keyring is configured; signatures are not verified
    #[arg(long)]
    disable_gpg_verify: bool,
    /// Has no effect: answers are never cached
    #[arg(long, alias = "clear-response-cache")]
    no_cache: bool,
}

pub(super) fn run(verb: Verb, servers: &ServerFlags, app: &App) -> Result<()> {
    match verb {
        Verb::Install { options, placement } => options.install(servers, app, |installer| {
            let mut wanted = options.requirements()?;
            for name in &options.names {
                wanted.collections.push(Requirement::parse(name)?);
            }
            if !wanted.roles.is_empty() {
                notice::verbose(3, "The requirements file contains roles which will be ignored.");
            }
            placement.install(&wanted.collections, installer, app)
        }),
        Verb::List { name, collections_path, format } => {
            list(name.as_deref(), folders(&collections_path), &format, app)
        }
        Verb::Init(options) => options.create("Collection", Skeleton::collection, COLLECTION_SKELETON, app),
        Verb::Build { folders, output_path, force } => folders.iter().try_for_each(|folder| {
            let (built, path) =
                collections::build(&paths::resolve(folder, None), &paths::resolve(&output_path, None), force)?;
            app.screen.print(&format!("Created collection for {} at {}", built.name, path.display()));
            Ok(())
        }),
    }
}

fn search_path(app: &App) -> Vec<PathBuf> {
    Finder::new(app.config.clone(), []).collection_roots()
}

impl Placement {
    pub(super) fn install(&self, wanted: &[Requirement], installer: &Installer, app: &App) -> Result<()> {
        let config = &app.config;
        let verifies = !self.disable_gpg_verify && !config.get(&settings::GALAXY_DISABLE_GPG_VERIFY);
        if verifies && config.get(&settings::GALAXY_GPG_KEYRING).is_some() {
            return Err(Error::options("A gpg_keyring is configured, and collection signatures are not supported."));
        }
        let configured = config.get(&settings::COLLECTIONS_PATHS);
        let destination =
            self.collections_path.as_ref().map(|path| paths::resolve(path, None)).or(configured.first().cloned());
        let destination = destination.ok_or_else(|| Error::options("The collections path is empty."))?;
        let is_searched =
            configured.iter().any(|path| collections::root_of(path) == collections::root_of(&destination));
        if !is_searched && config.get(&settings::GALAXY_COLLECTIONS_PATH_WARNING) {
            let path = destination.display();
            notice::warn(format_args!(
                "'{path}' is not in the collections path, so only a playbook beside it will find these."
            ));
        }
        let (major, minor, revision) = ferrible_engine::ANSIBLE_VERSION;
        let checks_version = config.get(&settings::COLLECTIONS_ON_ANSIBLE_VERSION_MISMATCH) != "ignore";
        let options = Options {
            destination,
            search_path: if is_searched { search_path(app) } else { Vec::new() },
            upgrade: self.upgrade,
            prereleases: self.pre,
            offline: self.offline,
            ansible_version: checks_version.then(|| format!("{major}.{minor}.{revision}")),
        };
        collections::install(wanted, &options, installer)
    }
}

fn list(name: Option<&str>, given: Vec<PathBuf>, format: &str, app: &App) -> Result<()> {
    let mut found: Vec<(PathBuf, Vec<Collection>)> = Vec::new();
    for root in given.into_iter().chain(search_path(app)).map(|path| collections::root_of(&path)) {
        let mut installed = collections::installed(&root);
        installed.retain(|it| name.is_none_or(|name| it.name == name || it.name.split('.').next() == Some(name)));
        if !installed.is_empty() && !found.iter().any(|(known, _)| *known == root) {
            found.push((root, installed));
        }
    }
    let versions =
        |all: &[Collection]| all.iter().map(|it| (&it.name, map! { "version" => &it.version })).collect::<Map>();
    let data = Value::Map(found.iter().map(|(root, all)| (root.as_path(), versions(all))).collect());
    match format {
        "json" => app.screen.print(&json::dump(&data, &json::Style::default())?),
        "yaml" => app.screen.print(&yaml::dump(&data, &yaml::Style::block())?),
        _ => found.iter().for_each(|(root, all)| app.screen.print(&format!("\n# {}\n{}", root.display(), table(all)))),
    }
    Ok(())
}

fn table(all: &[Collection]) -> String {
    let names = all.iter().map(|it| it.name.len()).fold("Collection".len(), usize::max);
    let versions = all.iter().map(|it| it.version.len()).fold("Version".len(), usize::max);
    let row = |name: &str, version: &str| format!("{name:names$} {version:versions$}\n");
    let rows = all.iter().map(|it| row(&it.name, &it.version));
    [row("Collection", "Version"), row(&"-".repeat(names), &"-".repeat(versions))].into_iter().chain(rows).collect()
}
