//! The `ferrible` binary, which also answers to the names of Ansible's commands.

mod app;
mod callbacks;
mod check;
mod commands;
mod exit;
mod launch;
mod listing;
mod options;
mod precompile;
mod version;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{ArgAction, CommandFactory, FromArgMatches, Parser};
use ferrible_report::Screen;

pub use app::App;
use commands::Command;
pub use exit::Exit;

include!(concat!(env!("OUT_DIR"), "/payloads.rs"));

/// Runs Ansible playbooks unchanged, many times faster
#[derive(Parser)]
#[command(name = "ferrible", version, propagate_version = true, disable_version_flag = true)]
#[command(args_override_self = true, infer_long_args = true, max_term_width = 120)]
struct Cli {
    /// Show more; repeat it for more still
    #[arg(short, long, global = true, action = ArgAction::Count)]
    verbose: u8,
    /// Show the version, the configuration file and the search paths
    #[arg(long, global = true, action = ArgAction::Version)]
    version: Option<bool>,
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    if let Some(code) = ferrible_transport::askpass::answer() {
        return code;
    }
    exit::explain_panics();

    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let called = arguments.first().and_then(|path| Path::new(path).file_name());
    let shim = commands::SHIMS.iter().find(|(name, _)| called.is_some_and(|called| called == *name));
    let mut parser = Cli::command();
    if let Some(&(name, command)) = shim {
        arguments.insert(1, command.into());
        parser = parser.mut_subcommand(command, |command| command.bin_name(name));
    }
    let cli = match parser.try_get_matches_from(arguments).and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => Some(cli),
        Err(error) if error.kind() == ErrorKind::DisplayVersion => None,
        Err(error) => error.exit(),
    };

    let app = match App::start(cli.as_ref().map_or(0, |cli| cli.verbose), shim.map(|(name, _)| *name)) {
        Ok(app) => app,
        Err(error) => return exit::conclude(Err(error), &Screen::default()),
    };
    let outcome = match cli {
        Some(cli) => cli.command.run(&app),
        None => version::show(&app),
    };
    exit::conclude(outcome, &app.screen)
}
