//! `ferrible galaxy`, or `ansible-galaxy`.

mod collection;
mod role;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferrible_config::{Setting, settings};
use ferrible_galaxy::skeleton::{Custom, Skeleton};
use ferrible_galaxy::{Installer, Requirements, ServerFlags};
use ferrible_template::{Environment, FileOptions, Templar};
use ferrible_value::{Error, Result, paths};

use crate::options::ExtraVars;
use crate::{App, Exit};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    subject: Subject,
    /// A Galaxy server's address, or a configured one's name
    #[arg(short, long, global = true, help_heading = "Server")]
    server: Option<String>,
    /// The token for that server
    #[arg(long, alias = "api-key", global = true, help_heading = "Server")]
    token: Option<String>,
    /// Don't verify certificates
    #[arg(short = 'c', long, global = true, help_heading = "Server")]
    ignore_certs: bool,
    /// How long to wait for an answer, in seconds
    #[arg(long, global = true, help_heading = "Server")]
    timeout: Option<u32>,
}

#[derive(clap::Subcommand)]
enum Subject {
    /// Install, list, create and build collections
    #[command(subcommand)]
    Collection(collection::Verb),
    /// Install, list, create and remove roles
    #[command(subcommand)]
    Role(role::Verb),
    #[command(flatten)]
    Either(role::Verb),
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let Args { subject, server, token, ignore_certs, timeout } = args;
    let servers = ServerFlags { server, token, ignore_certs, timeout };
    match subject {
        Subject::Collection(verb) => collection::run(verb, &servers, app),
        Subject::Role(verb) => role::run(verb, false, &servers, app),
        Subject::Either(verb) => role::run(verb, true, &servers, app),
    }?;
    Ok(Exit::SUCCESS)
}

#[derive(clap::Args)]
struct InstallOptions {
    /// What to install: names, git+URLs, addresses or paths
    #[arg(value_name = "NAME", conflicts_with = "requirements_file")]
    names: Vec<String>,
    /// A file that lists what to install
    #[arg(short, long, alias = "role-file", value_name = "FILE")]
    requirements_file: Option<String>,
    /// Install it even if it is installed
    #[arg(short, long)]
    force: bool,
    /// Likewise, and its dependencies too
    #[arg(long, conflicts_with = "no_deps")]
    force_with_deps: bool,
    /// Leave out dependencies
    #[arg(short, long)]
    no_deps: bool,
    /// Go on when one fails
    #[arg(short, long)]
    ignore_errors: bool,
}

impl InstallOptions {
    /// Empty when names were given.
    fn requirements(&self) -> Result<Requirements> {
        match &self.requirements_file {
            Some(file) => Requirements::read(&paths::resolve(file, None)),
            None if self.names.is_empty() => Err(Error::options("You must specify a name or a requirements file.")),
            None => Ok(Requirements::default()),
        }
    }

    fn install(&self, servers: &ServerFlags, app: &App, work: impl FnOnce(&Installer) -> Result<()>) -> Result<()> {
        let say = |line: &str| {
            app.screen.print(line);
            app.screen.flush();
        };
        work(&Installer {
            force: self.force,
            force_dependencies: self.force_with_deps,
            no_dependencies: self.no_deps,
            ignore_errors: self.ignore_errors,
            ..Installer::new(&app.config, servers, &say)?
        })
    }
}

#[derive(clap::Args)]
struct InitOptions {
    name: String,
    /// The folder to create it in
    #[arg(long, default_value = ".", value_name = "FOLDER")]
    init_path: String,
    /// A folder to copy, in place of the usual files
    #[arg(long = "skeleton", aliases = ["role-skeleton", "collection-skeleton"], value_name = "FOLDER")]
    skeleton: Option<String>,
    /// Replace it if it exists
    #[arg(short, long)]
    force: bool,
    /// Has no effect: no server is asked
    #[arg(long)]
    offline: bool,
    #[command(flatten)]
    extra_vars: ExtraVars,
}

/// The settings for a custom skeleton, and for what to leave out of it.
type SkeletonSettings = (&'static Setting<Option<PathBuf>>, &'static Setting<Vec<String>>);

const ROLE_SKELETON: SkeletonSettings = (&settings::GALAXY_ROLE_SKELETON, &settings::GALAXY_ROLE_SKELETON_IGNORE);
const COLLECTION_SKELETON: SkeletonSettings =
    (&settings::GALAXY_COLLECTION_SKELETON, &settings::GALAXY_COLLECTION_SKELETON_IGNORE);

impl InitOptions {
    fn create(
        &self,
        what: &str,
        plan: fn(&str, &Path) -> Result<Skeleton>,
        custom: SkeletonSettings,
        app: &App,
    ) -> Result<()> {
        let skeleton = plan(&self.name, &paths::resolve(&self.init_path, None))?;
        let loader = Arc::new(app.config.loader(Arc::default()));
        let mut variables = skeleton.variables.clone();
        variables.update(&self.extra_vars.load(&app.config, &loader)?);
        let templates = Environment::new(app.config.clone(), loader);
        let render = |path: &Path| Templar::new(&templates, &variables).render_file(path, &FileOptions::default());
        let folder =
            self.skeleton.as_ref().map(|folder| paths::resolve(folder, None)).or_else(|| app.config.get(custom.0));
        let ignore = app.config.get(custom.1);
        skeleton
            .create(folder.as_deref().map(|folder| Custom { folder, ignore: &ignore, render: &render }), self.force)?;
        app.screen.print(&format!("- {what} {} was created successfully", self.name));
        Ok(())
    }
}

/// The folders that flags name, each a list separated by colons.
fn folders(written: &[String]) -> Vec<PathBuf> {
    written
        .iter()
        .flat_map(|list| list.split(':'))
        .filter(|it| !it.is_empty())
        .map(|it| paths::resolve(it, None))
        .collect()
}
