//! Submodules, signatures and archives.

use ferrible_sdk::files::{Algorithm, Attributes, atomic_move};
use ferrible_sdk::prelude::*;

use super::Git;
use super::repository::Repository;
use super::sync::step;

/// Returns whether any moved.
pub fn update_submodules(args: &Git, repository: &Repository) -> Result<bool> {
    if !repository.folder.join(".gitmodules").exists() {
        return Ok(false);
    }
    let status = || repository.git(&["submodule", "status", "--recursive"]).check().map(|output| output.stdout);
    let before = status()?;
    // A line starts with a space when the submodule is at the commit that the project records.
    if !args.track_submodules && before.lines().all(|line| line.starts_with(' ')) {
        return Ok(false);
    }
    repository.git(&["submodule", "sync", "--recursive"]).check()?;
    let update = repository.git(&["submodule", "update", "--init", "--recursive"]);
    let update = update.flag("--remote", args.track_submodules).flag("--force", args.force);
    step(update, |error| format!("Failed to init/update submodules: {error}"))?;
    let commits =
        |status: &str| status.lines().map(|line| line.split(" (").next().map(str::to_owned)).collect::<Vec<_>>();
    Ok(commits(&before) != commits(&status()?))
}

pub fn verify(args: &Git, repository: &Repository, revision: &str) -> Result<()> {
    let is_tag = repository.ask(&["cat-file", "-t", revision])?.is_some_and(|kind| kind == "tag");
    let output = repository.git(&[if is_tag { "verify-tag" } else { "verify-commit" }, "--raw", revision]).run()?;
    if !output.success() {
        return Err(output.error(format!("Failed to verify GPG signature of commit/tag \"{}\"", args.version)));
    }
    // The status line ends with the primary key's fingerprint, also when a subkey signed.
    let valid = output.stderr.lines().find(|line| line.starts_with("[GNUPG:] VALIDSIG "));
    let signer = valid.and_then(|line| line.rsplit(' ').next()).unwrap_or_default().to_owned();
    let allowed = |fingerprint: &String| !signer.is_empty() && fingerprint.eq_ignore_ascii_case(&signer);
    if !args.gpg_allowlist.is_empty() && !args.gpg_allowlist.iter().any(allowed) {
        return Err(
            output.error(format!("The gpg_allowlist does not include the public key \"{signer}\" for this commit"))
        );
    }
    Ok(())
}

pub struct Archive<'a> {
    args: &'a Git,
    path: &'a Path,
    format: &'a str,
}

impl<'a> Archive<'a> {
    pub fn of(args: &'a Git) -> Result<Option<Self>> {
        let Some(path) = args.archive.as_deref() else { return Ok(None) };
        let format = match path.extension().and_then(|extension| extension.to_str()) {
            Some("gz") => "tar.gz",
            Some(format @ ("zip" | "tar" | "tgz")) => format,
            _ => bail!("Unable to get file extension from archive file name : {}", path.display()),
        };
        Ok(Some(Self { args, path, format }))
    }

    /// Returns whether the file changed.
    pub fn write(&self, module: &Module, repository: &Repository) -> Result<bool> {
        let fresh = module.tmpdir()?.join("archive");
        let git =
            repository.git(&["archive", "--format", self.format]).option("--prefix", self.args.archive_prefix.as_ref());
        step(git.arg("--output").arg(&fresh).arg(&self.args.version), |_| {
            "Failed to perform archive operation".into()
        })?;
        let differs = Algorithm::Sha256.of_file(self.path).ok() != Some(Algorithm::Sha256.of_file(&fresh)?);
        if differs {
            atomic_move(&fresh, self.path, &Attributes::default())?;
        }
        Ok(differs)
    }
}
