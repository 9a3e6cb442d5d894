use std::path::Path;
use std::process::{Command, Stdio};

use ferrible_value::{Error, Result};

use crate::http::without_credentials;

/// Clones into `folder`, at a branch, tag or commit.
pub(crate) fn clone(url: &str, version: Option<&str>, folder: &Path) -> Result<()> {
    let version = version.filter(|version| !matches!(*version, "HEAD" | "*"));
    let shallow: &[&str] = if version.is_none() { &["--depth=1"] } else { &[] };
    let cloned = run(Command::new("git").args(["clone", "--quiet"]).args(shallow).args(["--", url]).arg(folder));
    let checked_out = cloned.and_then(|()| match version {
        None => Ok(()),
        Some(version) if version.starts_with('-') => Err(format!("'{version}' is not a branch, tag or commit")),
        Some(version) => run(Command::new("git").current_dir(folder).args(["checkout", "--quiet", version, "--"])),
    });
    let shown = without_credentials(url);
    checked_out.map_err(|problem| Error::new(format_args!("Failed to clone {shown}: {}", problem.replace(url, &shown))))
}

fn run(command: &mut Command) -> Result<(), String> {
    // Under a git hook, these would aim the command at the caller's own repository.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    let output = command.stdin(Stdio::inherit()).output().map_err(|error| format!("could not run git: {error}"))?;
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()) }
}
