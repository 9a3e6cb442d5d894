//! `ferrible check`.

use std::path::PathBuf;

use ferrible_value::Result;

use crate::check::Checker;
use crate::launch::{Purpose, Workspace};
use crate::options::{ExtraVars, InventoryOptions, ModulePath, RunOptions, VaultOptions};
use crate::{App, Exit};

#[derive(clap::Args)]
pub struct Args {
    /// Files, or playbooks in collections as NAMESPACE.COLLECTION.NAME
    #[arg(required = true, value_name = "PLAYBOOK")]
    playbooks: Vec<PathBuf>,
    /// An inventory, for imports and tags that read `groups`; may be repeated
    #[arg(short, long)]
    inventory: Vec<String>,
    #[command(flatten)]
    extra_vars: ExtraVars,
    #[command(flatten)]
    module_path: ModulePath,
    #[command(flatten)]
    vault: VaultOptions,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let Args { playbooks, inventory, extra_vars, module_path, vault } = args;
    // Not the configured inventory, which may be a script that calls out.
    let inventory = if inventory.is_empty() { vec!["localhost,".into()] } else { inventory };
    let inventory = InventoryOptions { inventory, ..InventoryOptions::default() };
    let flags = RunOptions { inventory, extra_vars, module_path, vault, ..RunOptions::default() };
    let workspace = Workspace::open(&flags, Purpose { survey: true, ..Purpose::default() }, app)?;
    let project = &workspace.project;
    let files = playbooks.iter().map(|name| project.find_playbook(name)).collect::<Result<Vec<_>>>()?;

    let mut checker = Checker::new(project, &workspace.templates);
    for file in &files {
        match project.load_playbook(file) {
            Ok(playbook) => checker.playbook(&playbook),
            Err(error) => checker.mistake(error),
        }
    }
    let findings = checker.finish();
    findings.show(&app.screen);
    Ok(if findings.mistakes.is_empty() { Exit::SUCCESS } else { Exit::BAD_FILE })
}
