use ferrible_sdk::command::Command;
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::text;

use crate::tool;

/// Check out, update or export a Subversion repository.
///
/// # Examples
///
/// ```yaml
/// - subversion: {repo: "svn+ssh://example.com/shop/trunk", dest: /srv/shop, revision: 1200}
/// ```
///
/// # Returns
///
/// - `before` (list): The working copy's `Revision:` and `URL:` lines, or null if there was none.
/// - `after` (list): The same afterwards.
#[derive(Args)]
#[args(supports_check_mode)]
struct Subversion {
    /// The repository's URL.
    #[arg(aliases = ["name", "repository"])]
    repo: String,
    /// The folder of the working copy. It may be left out only if `checkout`, `update` and `export` are all false.
    #[arg(type = "path")]
    dest: Option<String>,
    /// The revision to have.
    #[arg(default = "HEAD", aliases = ["rev", "version"])]
    revision: String,
    /// Discard local changes, or export over what is there.
    #[arg(default = false)]
    force: bool,
    /// Check out if there is no working copy yet.
    #[arg(default = true)]
    checkout: bool,
    /// Bring an existing working copy up to date.
    #[arg(default = true)]
    update: bool,
    /// Point an existing working copy at `repo` first.
    #[arg(default = true)]
    switch: bool,
    /// Write the files alone, with no working copy.
    #[arg(default = false)]
    export: bool,
    /// Check out over a folder that already exists.
    #[arg(default = false)]
    in_place: bool,
    /// The user name for the repository.
    username: Option<String>,
    /// That user's password. It is passed on standard input, which needs Subversion 1.10.
    #[arg(no_log)]
    password: Option<String>,
    /// Refuse a server certificate from an unknown authority.
    #[arg(default = false)]
    validate_certs: bool,
    /// The svn to run.
    #[arg(type = "path")]
    executable: Option<String>,
}

pub fn definition() -> Definition {
    Definition::new("subversion", run)
}

fn run(module: &Module, args: Subversion) -> Outcome {
    let svn = Svn { program: tool::program(args.executable.as_deref(), "svn")?, args: &args };
    let (repo, revision) = (args.repo.as_str(), args.revision.as_str());
    let Some(dest) = args.dest.as_deref() else {
        if args.checkout || args.update || args.export {
            bail!("the destination directory must be specified unless checkout=no, update=no, and export=no");
        }
        return module.exit_json().set("after", &svn.info(&["--", repo])?[0]);
    };

    let (mut before, mut changed) = (None, true);
    if args.export || !Path::new(dest).exists() {
        if module.check_mode() || !(args.export || args.checkout) {
            return module.exit_json().changed(module.check_mode());
        }
        if args.export {
            svn.command(&["export", "-r", revision]).flag("--force", args.force).args(["--", repo, dest]).check()?;
            return module.exit_json().changed(true);
        }
        svn.say(&["checkout", "-r", revision, "--", repo, dest])?;
    } else if svn.command(&["info", "--", dest]).run()?.success() {
        if !args.update {
            return module.exit_json();
        }
        let current = svn.info(&["--", dest])?;
        if module.check_mode() {
            let wanted = svn.info(&["-r", revision, "--", if args.switch { repo } else { dest }])?;
            return module.exit_json().changed(current != wanted).set("before", &current[0]).set("after", &wanted[0]);
        }
        changed = svn.is_modified(dest)?;
        if changed && !args.force {
            bail!("ERROR: modified files exist in the repository.");
        }
        if changed {
            svn.say(&["revert", "-R", "--", dest])?;
        }
        let moved = if args.switch {
            svn.say(&["switch", "-r", revision, "--", repo, dest])
        } else {
            svn.say(&["update", "-r", revision, "--", dest])
        };
        // Externals can move while the revision stays.
        changed |= moved?
            .lines()
            .any(|line| line.get(..5).is_some_and(|flags| flags.ends_with(' ') && flags.trim().len() == 1));
        before = Some(current);
    } else if !args.in_place {
        bail!("ERROR: {dest} folder already exists, but its not a subversion repository.");
    } else if module.check_mode() {
        return module.exit_json().changed(true);
    } else {
        svn.say(&["checkout", "--force", "-r", revision, "--", repo, dest])?;
        if args.force && svn.is_modified(dest)? {
            svn.say(&["revert", "-R", "--", dest])?;
        }
    }
    let after = Some(svn.info(&["--", dest])?);
    module.exit_json().changed(changed || before != after).set("before", before).set("after", after)
}

struct Svn<'a> {
    program: Vec<String>,
    args: &'a Subversion,
}

impl Svn<'_> {
    fn command(&self, words: &[&str]) -> Command<'static> {
        let password = self.args.password.as_deref();
        Command::new(&self.program)
            .c_locale()
            .args(["--non-interactive", "--no-auth-cache"])
            .flag("--trust-server-cert", !self.args.validate_certs)
            .option("--username", self.args.username.as_ref())
            .flag("--password-from-stdin", password.is_some())
            .stdin(text::to_bytes(password.unwrap_or_default()))
            .args(words)
    }

    fn say(&self, words: &[&str]) -> Result<String> {
        Ok(self.command(words).check()?.stdout)
    }

    fn info(&self, words: &[&str]) -> Result<[String; 2]> {
        let info = self.say(&[&["info"], words].concat())?;
        Ok(["Revision:", "URL:"]
            .map(|label| info.lines().find(|line| line.starts_with(label)).unwrap_or_default().to_owned()))
    }

    fn is_modified(&self, dest: &str) -> Result<bool> {
        let status = self.say(&["status", "--quiet", "--ignore-externals", "--", dest])?;
        Ok(status.lines().any(|line| !line.is_empty() && !line.starts_with(['?', 'X'])))
    }
}
