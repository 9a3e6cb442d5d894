use std::path::PathBuf;

use ferrible_config::settings;
use ferrible_galaxy::ServerFlags;
use ferrible_galaxy::roles::{self, Installed, Options, Requirement};
use ferrible_galaxy::skeleton::Skeleton;
use ferrible_value::{Result, notice};

use super::{InitOptions, InstallOptions, ROLE_SKELETON, collection, folders};
use crate::App;

#[derive(clap::Subcommand)]
pub(super) enum Verb {
    /// Install roles; without `role`, also a requirements file's collections
    Install {
        #[command(flatten)]
        options: InstallOptions,
        #[command(flatten)]
        path: RolesPath,
        /// Leave .git in a role that was cloned
        #[arg(short = 'g', long)]
        keep_scm_meta: bool,
    },
    /// List the installed roles
    List {
        name: Option<String>,
        #[command(flatten)]
        path: RolesPath,
    },
    /// Remove installed roles
    Remove {
        #[arg(required = true)]
        names: Vec<String>,
        #[command(flatten)]
        path: RolesPath,
    },
    /// Create a role's folders and files
    Init(InitOptions),
}

#[derive(clap::Args)]
pub(super) struct RolesPath {
    /// The folder of roles; may be repeated
    #[arg(short = 'p', long, value_name = "FOLDER")]
    roles_path: Vec<String>,
}

impl RolesPath {
    fn with_configured(&self, app: &App) -> Vec<PathBuf> {
        let mut all = folders(&self.roles_path);
        for folder in app.config.get(&settings::DEFAULT_ROLES_PATH) {
            if !all.contains(&folder) {
                all.push(folder);
            }
        }
        all
    }

    fn or_configured(&self, app: &App) -> Vec<PathBuf> {
        if self.roles_path.is_empty() { self.with_configured(app) } else { folders(&self.roles_path) }
    }
}

pub(super) fn run(verb: Verb, with_collections: bool, servers: &ServerFlags, app: &App) -> Result<()> {
    match verb {
        Verb::Install { options, path, keep_scm_meta } => options.install(servers, app, |installer| {
            let mut wanted = options.requirements()?;
            for name in &options.names {
                wanted.roles.push(Requirement::parse(name)?);
            }
            if wanted.roles.is_empty() && wanted.collections.is_empty() {
                app.screen.print("Skipping install, no requirements found");
            } else if !wanted.roles.is_empty() {
                roles::install(
                    &wanted.roles,
                    &Options { folders: path.or_configured(app), keep_git: keep_scm_meta },
                    installer,
                )?;
            }
            if wanted.collections.is_empty() {
                return Ok(());
            }
            if with_collections && path.roles_path.is_empty() {
                return collection::Placement::default().install(&wanted.collections, installer, app);
            }
            notice::warn(
                "The requirements file contains collections which will be ignored. Use `collection install` for them.",
            );
            Ok(())
        }),
        Verb::List { name, path } => list(name.as_deref(), &path.with_configured(app), app),
        Verb::Remove { names, path } => names.iter().try_for_each(|name| {
            match Installed::find(name, &path.or_configured(app)) {
                Some(role) => role.remove().map(|()| app.screen.print(&format!("- successfully removed {name}")))?,
                None => app.screen.print(&format!("- {name} is not installed, skipping.")),
            }
            Ok(())
        }),
        Verb::Init(options) => options.create("Role", Skeleton::role, ROLE_SKELETON, app),
    }
}

fn list(name: Option<&str>, folders: &[PathBuf], app: &App) -> Result<()> {
    let mut was_found = false;
    for folder in folders.iter().filter(|folder| folder.is_dir()) {
        let mut roles = Installed::all_in(folder)?;
        roles.retain(|role| name.is_none_or(|name| role.name == name));
        was_found |= !roles.is_empty();
        if name.is_none() || !roles.is_empty() {
            app.screen.print(&format!("# {}", folder.display()));
        }
        for role in roles {
            app.screen.print(&format!("- {}, {}", role.name, role.version.as_deref().unwrap_or("(unknown version)")));
        }
    }
    if let Some(name) = name.filter(|_| !was_found) {
        notice::warn(format_args!("- the role {name} was not found"));
    }
    Ok(())
}
