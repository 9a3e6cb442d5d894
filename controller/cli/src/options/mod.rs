//! Groups of flags that several commands share. A flag that isn't given takes its setting's value.

mod hosts;
mod output;
mod project;
mod search;

pub use hosts::{BecomeOptions, ConnectionOptions, command_line};
pub use output::OutputOptions;
pub use project::{ExtraVars, InventoryOptions, ModulePath, PlaybookDir, VaultOptions};
pub use search::ModuleSearch;

#[derive(clap::Args, Clone, Default)]
pub struct CheckOptions {
    /// Change nothing, and report what would change
    #[arg(short = 'C', long)]
    pub check: bool,
    /// Show the differences in files that change
    #[arg(short = 'D', long)]
    pub diff: bool,
}

/// The flags of every command that runs tasks.
#[derive(clap::Args, Clone, Default)]
pub struct RunOptions {
    #[command(flatten)]
    pub inventory: InventoryOptions,
    #[command(flatten)]
    pub extra_vars: ExtraVars,
    #[command(flatten)]
    pub check: CheckOptions,
    /// How many tasks may be under way at once
    #[arg(short, long, value_parser = clap::value_parser!(u32).range(1..))]
    pub forks: Option<u32>,
    #[command(flatten)]
    pub module_path: ModulePath,
    #[command(flatten)]
    pub vault: VaultOptions,
    #[command(flatten)]
    pub connection: ConnectionOptions,
    #[command(flatten)]
    pub escalation: BecomeOptions,
    #[command(flatten)]
    pub output: OutputOptions,
}
