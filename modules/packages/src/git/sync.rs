//! Clones or fetches, and checks out.

use ferrible_sdk::command::Command;
use ferrible_sdk::files::real_path;
use ferrible_sdk::prelude::*;

use super::remote::{Kind, Target, is_same_url};
use super::repository::Repository;
use super::{Git, extras};

pub struct Updated {
    pub commit: String,
    /// Whether anything but the commit changed.
    pub changed: bool,
    pub report: Report,
}

pub fn run(module: &Module, args: &Git, repository: &Repository, before: Option<&str>) -> Result<Updated> {
    let (mut report, mut changed) = (Report::new(), false);
    let target = if let Some(before) = before {
        let modified = !args.bare && repository.is_modified()?;
        let complaint = format!("Local modifications exist in the destination: {}", repository.folder.display());
        if modified && !args.force {
            return Err(Error::new(format!("{complaint} (force=no).")).set("before", before));
        }
        let branch = if before == "HEAD" { None } else { repository.branch()? };
        let target = Target::find(repository.git(&[]), &args.repo, &args.version, branch.as_deref())?;
        let url_changed = point_remote(module, args, repository)?;
        changed = modified || url_changed;
        report.insert("remote_url_changed", url_changed);
        if module.check_mode() {
            // An abbreviated commit that is checked out already is no change.
            let commit = if before.starts_with(&target.commit) { before.to_owned() } else { target.commit };
            return Ok(Updated { commit, changed, report });
        }
        fetch(args, repository, &target)?;
        if modified {
            report.insert("msg", complaint);
        }
        target
    } else {
        clone(module, args, repository)?
    };

    let revision = match target.kind {
        Kind::Branch if args.bare => format!("refs/heads/{}", target.name),
        Kind::Branch => format!("refs/remotes/{}/{}", args.remote, target.name),
        _ if target.name == "HEAD" => target.commit.clone(),
        _ => target.name.clone(),
    };
    // A shallow or single-branch clone fetches only the branch that it started with.
    if target.kind == Kind::Branch && !repository.has(&revision)? {
        download(args, repository, args.depth(), &[refspec(args, &target)])?;
    }
    if args.verify_commit {
        extras::verify(args, repository, &revision)?;
    }
    if !args.bare {
        check_out(repository, &target, &revision)?;
        if args.recursive && extras::update_submodules(args, repository)? {
            changed = true;
            report.insert("submodules_changed", true);
        }
    }
    Ok(Updated { commit: repository.head()?, changed, report })
}

fn clone(module: &Module, args: &Git, repository: &Repository) -> Result<Target> {
    let target = Target::find(repository.runner.command(), &args.repo, &args.version, None)?;
    let named = target.kind != Kind::Other;
    let depth = args.depth().filter(|_| named || target.name == "HEAD" || args.refspec.is_some());
    if depth != args.depth() {
        module.warn("Ignoring depth argument. Shallow clones are only available for HEAD, branches, tags or in combination with refspec.");
    }
    let narrow = named && (depth.is_some() || args.single_branch);
    let separate = args.separate_git_dir.as_deref().map(real_path).transpose()?;
    let git = repository.runner.command().arg("clone").flag("--bare", args.bare);
    git.option("--origin", Some(&args.remote).filter(|_| !args.bare))
        .option("--depth", depth)
        .flag("--single-branch", args.single_branch)
        .option("--branch", Some(&target.name).filter(|_| narrow))
        .option("--reference", args.reference.as_ref())
        .args(separate.iter().flat_map(|folder| [Path::new("--separate-git-dir"), folder]))
        .args(["--", &args.repo])
        .arg(&repository.folder)
        .check()?;
    if args.bare && args.remote != "origin" {
        repository.git(&["remote", "add", "--", &args.remote, &args.repo]).check()?;
    }
    if let Some(refspec) = &args.refspec {
        download(args, repository, depth, std::slice::from_ref(refspec))?;
    }
    Ok(target)
}

/// Returns whether the remote had another URL.
fn point_remote(module: &Module, args: &Git, repository: &Repository) -> Result<bool> {
    let url = repository.ask(&["config", "--get", &format!("remote.{}.url", args.remote)])?;
    let differs = !url.as_ref().is_some_and(|url| is_same_url(url, &args.repo));
    if differs && !module.check_mode() {
        let verb = if url.is_some() { "set-url" } else { "add" };
        repository.git(&["remote", verb, "--", &args.remote, &args.repo]).check()?;
    }
    Ok(differs)
}

fn refspec(args: &Git, target: &Target) -> String {
    let name = &target.name;
    match target.kind {
        Kind::Branch if args.bare => format!("+refs/heads/{name}:refs/heads/{name}"),
        Kind::Branch => format!("+refs/heads/{name}:refs/remotes/{}/{name}", args.remote),
        _ => format!("+refs/tags/{name}:refs/tags/{name}"),
    }
}

fn fetch(args: &Git, repository: &Repository, target: &Target) -> Result<()> {
    let mut wanted: Vec<_> = args.refspec.iter().cloned().collect();
    if target.kind == Kind::Branch && !wanted.is_empty() || target.kind != Kind::Other && args.depth().is_some() {
        wanted.push(refspec(args, target));
    }
    if args.depth().is_some() && !wanted.is_empty() {
        return download(args, repository, args.depth(), &wanted);
    }
    if args.bare {
        wanted.extend(["+refs/heads/*:refs/heads/*".into(), "+refs/tags/*:refs/tags/*".into()]);
    }
    download(args, repository, None, &wanted)?;
    let is_stale = |name| {
        Ok::<_, Error>(repository.ask(&["rev-parse", "--quiet", "--verify", name])?.as_ref() != Some(&target.commit))
    };
    if target.kind == Kind::Branch && !args.bare && is_stale(&format!("refs/remotes/{}/{}", args.remote, target.name))?
    {
        download(args, repository, None, &[refspec(args, target)])?;
    }
    Ok(())
}

fn download(args: &Git, repository: &Repository, depth: Option<i64>, refspecs: &[String]) -> Result<()> {
    let git =
        repository.git(&["fetch"]).option("--depth", depth).flag("--tags", depth.is_none()).flag("--force", args.force);
    step(git.args(["--", &args.remote]).args(refspecs), |error| {
        format!("Failed to download remote objects and refs: {error}")
    })
}

fn check_out(repository: &Repository, target: &Target, revision: &str) -> Result<()> {
    let checkout = match target.kind {
        Kind::Branch => repository.git(&["checkout", "--force", "-B", &target.name, revision, "--"]),
        _ => repository.git(&["checkout", "--force", revision, "--"]),
    };
    step(checkout, |_| format!("Failed to checkout {}", target.name))
}

pub fn step(git: Command, message: impl FnOnce(&str) -> String) -> Result<()> {
    let output = git.run()?;
    if output.success() { Ok(()) } else { Err(output.error(message(&output.stderr)).set("cmd", git.line())) }
}
