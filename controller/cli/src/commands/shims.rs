//! `ferrible shims`.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use ferrible_value::{Error, Result};

use super::SHIMS;
use crate::{App, Exit};

#[derive(clap::Args)]
pub struct Args {
    /// Where to make the links; put it on PATH before Ansible's own folder
    folder: PathBuf,
    /// Replace what already has those names
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let failure = |path: &Path, error| Error::new(format!("Cannot make {}: {error}", path.display()));
    let program =
        std::env::current_exe().map_err(|error| Error::new(format!("Cannot tell where this program is: {error}")))?;
    let links: Vec<_> = SHIMS.iter().map(|(name, _)| args.folder.join(name)).collect();

    let is_shim = |link: &Path| fs::read_link(link).is_ok_and(|target| target.file_name() == program.file_name());
    if let Some(taken) = links.iter().find(|link| !args.force && link.symlink_metadata().is_ok() && !is_shim(link)) {
        let error = Error::new(format!("{} exists, and is not a link to ferrible.", taken.display()));
        return Err(error.with_help("Choose another folder, or pass --force to replace it."));
    }
    fs::create_dir_all(&args.folder).map_err(|error| failure(&args.folder, error))?;
    for link in &links {
        let cleared = if link.symlink_metadata().is_ok() { fs::remove_file(link) } else { Ok(()) };
        cleared.and_then(|()| symlink(&program, link)).map_err(|error| failure(link, error))?;
        app.screen.print(&format!("{} -> {}", link.display(), program.display()));
    }
    Ok(Exit::SUCCESS)
}
