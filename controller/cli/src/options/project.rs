//! The flags that say where hosts, variables, secrets and modules come from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferrible_config::{Config, settings};
use ferrible_inventory::{Context, Inventory};
use ferrible_playbook::{split_args, warn_if_reserved};
use ferrible_python::PythonPlugins;
use ferrible_value::vault::{Keyring, Sources};
use ferrible_value::{Error, Loader, Map, Result, Source, Text, Value, paths};

use crate::App;

#[derive(clap::Args, Clone, Default)]
pub struct InventoryOptions {
    /// An inventory file or folder, or hosts separated by commas; may be repeated
    #[arg(short, long, alias = "inventory-file")]
    pub inventory: Vec<String>,
    /// Keep only the hosts that also match this pattern
    #[arg(short, long, value_name = "SUBSET")]
    pub limit: Option<String>,
    /// List the hosts that match, and do nothing else
    #[arg(long)]
    pub list_hosts: bool,
    /// Forget the cached facts of every host in the inventory
    #[arg(long)]
    pub flush_cache: bool,
}

impl InventoryOptions {
    /// The limit is not applied yet.
    pub fn load(&self, context: &Context) -> Result<Inventory> {
        Inventory::load_with(&self.inventory, context, Some(PythonPlugins::for_inventory(context, self.flush_cache)))
    }
}

#[derive(clap::Args, Clone, Default)]
pub struct ExtraVars {
    /// Variables that beat all others: key=value, YAML, JSON or @FILE; may be repeated
    #[arg(short, long)]
    pub extra_vars: Vec<String>,
}

impl ExtraVars {
    pub fn load(&self, config: &Config, loader: &Loader) -> Result<Map> {
        let source = Source::described("<CLI option '-e'>");
        let mut variables = Map::new();
        for written in self.extra_vars.iter().filter(|written| !written.is_empty()) {
            let given = match written.as_bytes()[0] {
                b'@' => loader.load(&paths::resolve(&written[1..], None))?,
                b'/' | b'.' => {
                    return Err(Error::options(format!("Please prepend extra_vars filename '{written}' with '@'")));
                }
                b'[' | b'{' => loader.load_text(written, source)?,
                _ => split_args(&Text::from(written).trusted().at(source.at(0, 0)), false)?.into(),
            };
            match given {
                Value::Map(given) if config.merges_hashes() => variables.merge(&given),
                Value::Map(given) => variables.update(&given),
                _ => {
                    return Err(Error::options(format!(
                        "Invalid extra vars data supplied. '{written}' could not be made into a dictionary"
                    )));
                }
            }
        }
        warn_if_reserved(&variables);
        Ok(variables)
    }
}

#[derive(clap::Args, Clone, Default)]
pub struct VaultOptions {
    /// A vault password's source, as [LABEL@]FILE or [LABEL@]prompt; may be repeated
    #[arg(long = "vault-id", value_name = "VAULT_ID", help_heading = "Vault")]
    pub vault_ids: Vec<String>,
    /// A file that holds a vault password, or a script that prints one; may be repeated
    #[arg(long = "vault-password-file", alias = "vault-pass-file", value_name = "FILE", help_heading = "Vault")]
    pub vault_password_files: Vec<String>,
    /// Ask for the vault password
    #[arg(
        short = 'J',
        long,
        alias = "ask-vault-pass",
        conflicts_with = "vault_password_files",
        help_heading = "Vault"
    )]
    pub ask_vault_password: bool,
}

impl VaultOptions {
    pub fn sources(&self, config: &Config) -> Sources {
        let files = self.vault_password_files.iter().map(|file| paths::resolve(file, None)).collect();
        config.vault_sources(self.vault_ids.clone(), files, self.ask_vault_password)
    }

    pub fn keyring(&self, app: &App) -> Result<Keyring> {
        self.sources(&app.config).unlock(&|prompt| app.screen.ask_secret(prompt))
    }

    pub fn loader(&self, app: &App) -> Result<Arc<Loader>> {
        Ok(Arc::new(app.config.loader(Arc::new(self.keyring(app)?))))
    }
}

#[derive(clap::Args, Clone, Default)]
pub struct ModulePath {
    /// More folders of modules, separated by colons; may be repeated
    #[arg(short = 'M', long)]
    pub module_path: Vec<String>,
}

impl ModulePath {
    /// In the order of search, which is the last flag first.
    pub fn folders(&self) -> Vec<PathBuf> {
        let written =
            self.module_path.iter().rev().flat_map(|list| list.split(':')).filter(|folder| !folder.is_empty());
        written.map(|folder| paths::resolve(folder, None)).collect()
    }
}

#[derive(clap::Args, Clone, Default)]
pub struct PlaybookDir {
    /// The folder that stands for a playbook's, for roles/, group_vars/ and the like
    #[arg(long, value_name = "BASEDIR")]
    pub playbook_dir: Option<String>,
}

impl PlaybookDir {
    pub fn given(&self, config: &Config) -> Option<PathBuf> {
        self.playbook_dir
            .as_ref()
            .map(|folder| paths::resolve(folder, None))
            .or_else(|| config.get(&settings::PLAYBOOK_DIR))
    }

    pub fn or_current(&self, config: &Config) -> PathBuf {
        self.given(config).unwrap_or_else(|| paths::absolute(Path::new(".")))
    }
}
