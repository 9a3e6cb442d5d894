//! `ferrible completions`.

use clap::CommandFactory;
use clap_complete::Shell;
use ferrible_value::Result;

use crate::{App, Cli, Exit};

#[derive(clap::Args)]
pub struct Args {
    /// The shell that will read them
    shell: Shell,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "ferrible", &mut script);
    app.screen.write(&script);
    Ok(Exit::SUCCESS)
}
