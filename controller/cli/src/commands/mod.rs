//! The commands, one to a file.

use ferrible_value::Result;

use crate::{App, Exit};

/// Each file has `pub struct Args` and `pub fn run(Args, &App) -> Result<Exit>`.
macro_rules! commands {
    ($($(#[$attribute:meta])* $variant:ident => $file:ident,)*) => {
        $(mod $file;)*

        #[derive(clap::Subcommand)]
        pub enum Command {
            $($(#[$attribute])* $variant(Box<$file::Args>),)*
        }

        impl Command {
            pub fn run(self, app: &App) -> Result<Exit> {
                match self {
                    $(Command::$variant(args) => $file::run(*args, app),)*
                }
            }
        }
    };
}

commands! {
    /// Run playbooks
    Playbook => playbook,
    /// Run one task on some hosts
    Adhoc => adhoc,
    /// Find the mistakes in playbooks, and what they need, without contacting a host
    Check => check,
    /// Say where a host's variable gets its value
    Explain => explain,
    /// Show the inventory
    Inventory => inventory,
    /// Encrypt, decrypt and edit secrets
    Vault => vault,
    /// Show and check the settings
    Config => config,
    /// Install roles and collections
    Galaxy => galaxy,
    /// Check a repository out, and run its playbook on this machine
    Pull => pull,
    /// Show a module's documentation
    Doc => doc,
    /// Start, try, test and build a module in Rust
    Module => module,
    /// List or forget the handlers that failed runs still owe
    Handlers => handlers,
    /// Link the names of Ansible's commands to this program
    Shims => shims,
    /// Print completions for a shell
    Completions => completions,
    /// Write a manual page for each command
    Man => man,
}

/// Ansible's name for each command.
pub const SHIMS: &[(&str, &str)] = &[
    ("ansible", "adhoc"),
    ("ansible-doc", "doc"),
    ("ansible-playbook", "playbook"),
    ("ansible-config", "config"),
    ("ansible-galaxy", "galaxy"),
    ("ansible-inventory", "inventory"),
    ("ansible-pull", "pull"),
    ("ansible-vault", "vault"),
];
