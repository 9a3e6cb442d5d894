//! Running git, and reading a checkout's state.

use std::{env, fs};

use ferrible_sdk::command::{Command, Output};
use ferrible_sdk::files::{real_path, write_atomic};
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::{shell, text};

use super::Git;
use crate::tool;

/// Makes git commands that carry the task's SSH settings and umask.
pub struct Runner {
    program: Vec<String>,
    ssh: String,
    umask: Option<u32>,
}

impl Runner {
    pub fn new(args: &Git) -> Result<Self> {
        let umask = match &args.umask {
            None => None,
            Some(Value::String(octal)) => Some(tool::umask(octal)?),
            Some(_) => bail!("umask must be defined as a quoted octal integer"),
        };
        let wrapper = || env::var("GIT_SSH").map(|program| shell::quote(&program).into_owned());
        let mut ssh = vec![env::var("GIT_SSH_COMMAND").or_else(|_| wrapper()).unwrap_or_else(|_| "ssh".into())];
        // ssh keeps the first value that it is given for a setting, so the user's own come first.
        ssh.extend(args.ssh_opts.clone());
        ssh.extend(args.accept_hostkey.then(|| "-o StrictHostKeyChecking=no".into()));
        ssh.extend(args.accept_newhostkey.then(|| "-o StrictHostKeyChecking=accept-new".into()));
        ssh.extend(
            args.key_file.as_ref().map(|key| shell::join(["-i", &text::from_os(key), "-o", "IdentitiesOnly=yes"])),
        );
        ssh.push("-o BatchMode=yes".into());
        Ok(Self { program: tool::program(args.executable.as_deref(), "git")?, ssh: ssh.join(" "), umask })
    }

    pub fn command(&self) -> Command<'static> {
        let git =
            Command::new(&self.program).c_locale().env("GIT_SSH_COMMAND", &self.ssh).env("GIT_TERMINAL_PROMPT", "0");
        self.umask.into_iter().fold(git, Command::umask)
    }
}

pub struct Repository<'a> {
    pub runner: &'a Runner,
    pub folder: PathBuf,
    git_dir: PathBuf,
}

impl<'a> Repository<'a> {
    pub fn at(runner: &'a Runner, dest: &Path, bare: bool) -> Result<Self> {
        let folder = std::path::absolute(dest).context("dest")?;
        let mut git_dir = if bare { folder.clone() } else { folder.join(".git") };
        if git_dir.is_file() {
            let pointer = fs::read(&git_dir)?;
            let target =
                text::from_bytes(&pointer).trim_end().strip_prefix("gitdir: ").map(|to| folder.join(text::to_os(to)));
            git_dir = target.filter(|target| target.is_dir()).context(
                "Current repo does not have a valid reference to a separate Git dir or it refers to the invalid path",
            )?;
        }
        Ok(Self { runner, folder, git_dir })
    }

    pub fn exists(&self) -> bool {
        self.git_dir.join("config").exists()
    }

    pub fn git(&self, arguments: &[&str]) -> Command<'static> {
        self.runner.command().cwd(&self.folder).args(arguments)
    }

    /// What a command prints, if it succeeds.
    pub fn ask(&self, arguments: &[&str]) -> Result<Option<String>> {
        let output = self.git(arguments).run()?;
        Ok(output.success().then(|| output.stdout.trim_end().to_owned()))
    }

    pub fn has(&self, reference: &str) -> Result<bool> {
        Ok(self.ask(&["rev-parse", "--quiet", "--verify", &format!("{reference}^{{commit}}")])?.is_some())
    }

    /// Reads `HEAD` where nothing is checked out yet.
    pub fn head(&self) -> Result<String> {
        let output = self.git(&["rev-parse", "HEAD"]).run()?;
        match output.stdout.trim_end() {
            "" => Err(output.error(output.stderr.trim_end().to_owned())),
            commit => Ok(commit.to_owned()),
        }
    }

    pub fn branch(&self) -> Result<Option<String>> {
        let head = self.ask(&["symbolic-ref", "--quiet", "HEAD"])?;
        Ok(head.and_then(|head| head.strip_prefix("refs/heads/").map(str::to_owned)))
    }

    pub fn is_modified(&self) -> Result<bool> {
        Ok(!self.git(&["status", "--porcelain", "--untracked-files=no"]).check()?.stdout.is_empty())
    }

    /// Moves the repository's data, and gives its old and new place if they differ.
    pub fn relocate(&mut self, module: &Module, wanted: &Path) -> Result<Option<(PathBuf, PathBuf)>> {
        let (before, now) = (real_path(&self.git_dir)?, real_path(wanted)?);
        if !self.exists() || before == now {
            return Ok(None);
        }
        if !module.check_mode() {
            if now.exists() {
                bail!("Separate-git-dir path {} already exists.", now.display());
            }
            // mv also crosses file systems.
            tool::command("mv")?.arg("--").args([&before, &now]).check()?;
            write_atomic(&self.folder.join(".git"), &text::to_bytes(&format!("gitdir: {}", text::from_os(&now))))?;
            self.git_dir.clone_from(&now);
        }
        Ok(Some((before, now)))
    }

    pub fn diff(&self, args: &Git, before: Option<&str>, after: &str) -> Result<Diff> {
        let Some(before) = before else { return Ok(first_diff(after)) };
        if !self.has(after)? {
            // Check mode: this brings the objects and moves no ref.
            self.git(&["fetch", "--quiet", "--no-tags"])
                .option("--depth", args.depth())
                .args(["--", &args.repo, after])
                .run()?;
        }
        Ok(Diff::prepared(match self.git(&["diff", "--no-ext-diff", "--no-color", before, after, "--"]).run()? {
            Output { rc: 0, stdout, .. } if !stdout.is_empty() => stdout,
            Output { rc: 0, .. } => format!(">> No differences between {before} and {after}"),
            Output { stderr, .. } => format!(">> Failed to get proper diff between {before} and {after}:\n>> {stderr}"),
        }))
    }
}

pub fn first_diff(commit: &str) -> Diff {
    Diff::prepared(format!(">> Newly checked out {commit}"))
}
