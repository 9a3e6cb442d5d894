mod extras;
mod remote;
mod repository;
mod sync;

use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::{path, text};

use self::remote::Target;
use self::repository::{Repository, Runner};

/// Clone a git repository, or bring a checkout to a branch, tag or commit.
///
/// # Examples
///
/// ```yaml
/// - git: {repo: "https://example.com/shop.git", dest: /srv/shop, version: v2.4.1, depth: 1}
/// ```
///
/// # Returns
///
/// - `before` (str): The commit that was checked out, or null if there was no checkout.
/// - `after` (str): The commit that is checked out now.
/// - `remote_url_changed` (bool): Whether the remote had another URL.
/// - `submodules_changed` (bool): Present when a submodule moved.
/// - `git_dir_before` (str): Where the repository's data was, if `separate_git_dir` moved it.
/// - `git_dir_now` (str): Where it is now.
#[derive(Args)]
#[args(
    supports_check_mode,
    mutually_exclusive = [["separate_git_dir", "bare"], ["accept_hostkey", "accept_newhostkey"]],
    required_by = [("archive_prefix", ["archive"])]
)]
struct Git {
    /// The repository's URL or path. A password in a URL ends up in the checkout's configuration.
    #[arg(aliases = ["name"])]
    repo: String,
    /// The folder of the checkout. It may be left out only with `clone: false`.
    dest: Option<PathBuf>,
    /// A branch, tag or commit. `HEAD` is the default branch for a new clone, and then the branch checked out.
    #[arg(default = "HEAD")]
    version: String,
    /// What the checkout calls the repository.
    #[arg(default = "origin")]
    remote: String,
    /// Something more to fetch, for a commit that no branch or tag leads to.
    refspec: Option<String>,
    /// A local repository to borrow objects from when cloning.
    reference: Option<String>,
    /// Discard changes to tracked files, and follow tags that have moved.
    #[arg(default = false)]
    force: bool,
    /// Fetch only this many commits of history. It does not apply to a commit without a `refspec`.
    depth: Option<i64>,
    /// Clone if there is no checkout yet. Otherwise only report the remote's commit.
    #[arg(default = true)]
    clone: bool,
    /// Bring an existing checkout up to date.
    #[arg(default = true)]
    update: bool,
    /// Make a repository without a working tree.
    #[arg(default = false)]
    bare: bool,
    /// Clone only the history of `version`.
    #[arg(default = false)]
    single_branch: bool,
    /// Keep the repository's data here, and not in the checkout's `.git`.
    separate_git_dir: Option<PathBuf>,
    /// Check out submodules too.
    #[arg(default = true)]
    recursive: bool,
    /// Move submodules to the tips of their branches, not to the commits that the project records.
    #[arg(default = false)]
    track_submodules: bool,
    /// Fail unless the commit or tag has a good GPG signature.
    #[arg(default = false)]
    verify_commit: bool,
    /// The fingerprints of the only keys that `verify_commit` accepts.
    #[arg(default = [])]
    gpg_allowlist: Vec<String>,
    /// Also write the files to this `.zip`, `.tar`, `.tar.gz` or `.tgz`.
    archive: Option<PathBuf>,
    /// What each path in the archive starts with.
    archive_prefix: Option<String>,
    /// The private key, on the host, for an SSH URL.
    key_file: Option<PathBuf>,
    /// More options for `ssh`.
    ssh_opts: Option<String>,
    /// Accept any SSH host key, even one that has changed.
    #[arg(default = false)]
    accept_hostkey: bool,
    /// Accept an SSH host key that has not been seen before.
    #[arg(default = false)]
    accept_newhostkey: bool,
    /// The umask for what git creates, as quoted octal.
    umask: Option<Value>,
    /// The git to run.
    #[arg(type = "path")]
    executable: Option<String>,
}

impl Git {
    fn depth(&self) -> Option<i64> {
        self.depth.filter(|depth| *depth > 0)
    }
}

pub fn definition() -> Definition {
    Definition::new("git", run)
}

fn run(module: &Module, mut args: Git) -> Outcome {
    for (option, value) in [("version", &args.version), ("remote", &args.remote)] {
        if value.starts_with('-') || value.is_empty() {
            bail!("{option} must be a name, not '{value}'");
        }
    }
    args.refspec.take_if(|refspec| refspec.is_empty());
    // git takes shortcuts with a plain path, and ignores `depth`.
    if path::expand_user(&args.repo).starts_with('/') {
        args.repo = format!("file://{}", path::expand_user(&args.repo));
    }
    remote::password(&args.repo).inspect(|password| module.hide(password));
    let archive = extras::Archive::of(&args)?;
    let runner = Runner::new(&args)?;
    let mut report = Report::new().set("before", Value::Null);

    let Some(dest) = &args.dest else {
        if args.clone {
            bail!("the destination directory must be specified unless clone=no");
        }
        return foresee_clone(module, &args, &runner);
    };
    let mut repository = Repository::at(&runner, dest, args.bare)?;
    let mut changed = false;
    if let Some(wanted) = &args.separate_git_dir
        && let Some((before, now)) = repository.relocate(module, wanted)?
    {
        changed = true;
        if !module.check_mode() {
            report = report.set("git_dir_before", text::from_os(&before)).set("git_dir_now", text::from_os(&now));
        }
    }

    let before = repository.exists().then(|| repository.head()).transpose()?;
    let after = match &before {
        None if module.check_mode() || !args.clone => return foresee_clone(module, &args, &runner),
        Some(before) if !args.update => before.clone(),
        _ => {
            let updated = sync::run(module, &args, &repository, before.as_deref())?;
            changed |= updated.changed;
            report = report.with(updated.report);
            updated.commit
        }
    };
    changed |= before.as_ref() != Some(&after);
    if module.diff_mode() && before.as_ref() != Some(&after) {
        report = report.diff(repository.diff(&args, before.as_deref(), &after)?);
    }
    if let Some(archive) = archive {
        changed |= module.check_mode() || archive.write(module, &repository)?;
    }
    Ok(report.changed(changed).set("before", before).set("after", after))
}

fn foresee_clone(module: &Module, args: &Git, runner: &Runner) -> Outcome {
    let commit = Target::find(runner.command(), &args.repo, &args.version, None)?.commit;
    let report = Report::new().changed(true).set("before", Value::Null).set("after", &commit);
    Ok(if module.diff_mode() { report.diff(repository::first_diff(&commit)) } else { report })
}
