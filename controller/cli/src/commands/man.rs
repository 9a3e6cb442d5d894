//! `ferrible man`.

use std::path::PathBuf;

use clap::CommandFactory;
use ferrible_value::{Error, Result};

use crate::{App, Cli, Exit};

#[derive(clap::Args)]
pub struct Args {
    /// Where to write them, such as ~/.local/share/man/man1
    folder: PathBuf,
}

pub fn run(args: Args, _: &App) -> Result<Exit> {
    let written =
        std::fs::create_dir_all(&args.folder).and_then(|()| clap_mangen::generate_to(Cli::command(), &args.folder));
    written.map_err(|error| Error::new(format!("Cannot write to {}: {error}", args.folder.display())))?;
    Ok(Exit::SUCCESS)
}
