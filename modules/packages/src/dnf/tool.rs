//! Runs dnf 4 or 5, and finds out what it did.

use std::collections::BTreeSet;

use ferrible_sdk::command::{Command, Output, get_bin_path};
use ferrible_sdk::files::real_path;
use ferrible_sdk::prelude::*;

use super::Dnf;
use super::plan::Step;
use crate::rpm::{self, Package};
use crate::tool;

const LOCKED: [&str; 3] = ["already locked", "Failed to obtain rpm transaction lock", "transaction lock on"];
/// How dnf ends under `--assumeno` when it has something to do.
const DECLINED: &str = "Operation aborted";

pub struct Tool<'a> {
    module: &'a Module,
    args: &'a Dnf,
    program: PathBuf,
    pub is_5: bool,
}

impl<'a> Tool<'a> {
    pub fn new(module: &'a Module, args: &'a Dnf, program: &str) -> Result<Self> {
        let program = get_bin_path(program)?;
        Ok(Self { module, args, is_5: real_path(&program)?.ends_with("dnf5"), program })
    }

    /// Runs a command that changes no package.
    pub fn query(&self, words: &[&str]) -> Result<String> {
        let output = self.run(self.command().args(["-y", "--quiet"]).args(words))?;
        if output.success() { Ok(output.stdout) } else { Err(failure(output)) }
    }

    /// Returns a line for each package that was, or in check mode would be, installed or removed.
    pub fn perform(&self, steps: &[Step], before: Vec<Package>) -> Result<Vec<String>> {
        let (checking, mut foreseen) = (self.module.check_mode(), Vec::new());
        for step in steps {
            let output =
                self.run(self.transaction(step).arg(if checking { "--assumeno" } else { "-y" }).args(specs(step)?))?;
            let said = |words| output.stderr.contains(words) || output.stdout.contains(words);
            let no_such_group = step.verb != "install" && (said("is not installed") || said("No groups marked"));
            if !(output.success() || (checking && said(DECLINED)) || no_such_group) {
                return Err(failure(output));
            }
            foreseen.extend(table(&output.stdout, if self.args.download_only { "Downloaded" } else { "Installed" }));
        }
        if steps.is_empty() || checking || self.args.download_only {
            foreseen.sort();
            foreseen.dedup();
            return Ok(foreseen);
        }
        let (before, after) =
            (BTreeSet::from_iter(before), BTreeSet::from_iter(rpm::installed(&self.args.installroot)?));
        let added = after.difference(&before).map(|package| ("Installed", package));
        let changes = added.chain(before.difference(&after).map(|package| ("Removed", package)));
        let changes = changes.filter(|(_, package)| package.name != "gpg-pubkey");
        Ok(changes.map(|(change, package)| format!("{change}: {}", package.nevra())).collect())
    }

    fn command(&self) -> Command<'static> {
        let args = self.args;
        let each = |option: &str, values: &[String]| {
            values.iter().map(|value| format!("{option}={value}")).collect::<Vec<_>>()
        };
        let excludes = if self.is_5 { "--setopt=disable_excludes" } else { "--disableexcludes" };
        Command::new([&self.program])
            .c_locale()
            .option("--config", args.conf_file.as_ref())
            .option("--installroot", Some(&args.installroot).filter(|root| *root != "/"))
            .option("--releasever", args.releasever.as_ref())
            .args(each("--disablerepo", &args.disablerepo))
            .args(each("--enablerepo", &args.enablerepo))
            .args(each("--disableplugin", &args.disable_plugin))
            .args(each("--enableplugin", &args.enable_plugin))
            .args(each("--exclude", &args.exclude))
            .args(each(excludes, args.disable_excludes.as_slice()))
            .flag("--refresh", args.update_cache)
            .flag("--cacheonly", args.cacheonly)
            .flag("--setopt=sslverify=0", !args.sslverify)
            .flag("--setopt=exit_on_lock=1", !self.is_5)
    }

    fn transaction(&self, step: &Step) -> Command<'static> {
        let args = self.args;
        let best = args.best.or(args.nobest.map(|nobest| !nobest));
        let dnf = self.command().arg(format!("--setopt=clean_requirements_on_remove={}", args.autoremove));
        let dnf = dnf.arg(format!("--setopt=install_weak_deps={}", args.install_weak_deps));
        let dnf = dnf.option("--setopt", best.map(|best| format!("best={best}")));
        let dnf = dnf
            .arg(if args.disable_gpg_check { "--nogpgcheck" } else { "--setopt=localpkg_gpgcheck=1" })
            .arg(step.verb);
        if matches!(step.verb, "remove" | "autoremove") {
            return dnf;
        }
        let lenient: &[_] =
            if self.is_5 { &["--setopt=skip_broken=1", "--skip-unavailable"] } else { &["--setopt=strict=0"] };
        dnf.args(lenient.iter().filter(|_| args.skip_broken))
            .flag("--allowerasing", args.allowerasing)
            .flag("--security", args.security && step.verb == "upgrade")
            .flag("--bugfix", args.bugfix && step.verb == "upgrade")
            .flag("--downloadonly", args.download_only)
            .option(
                "--setopt",
                args.download_dir.as_ref().filter(|_| args.download_only).map(|to| format!("destdir={to}")),
            )
    }

    fn run(&self, command: Command) -> Result<Output> {
        tool::run_unlocked(&command, self.args.lock_timeout, &LOCKED)
    }
}

/// dnf's option parsers disagree about `--`.
fn specs(step: &Step) -> Result<&[String]> {
    match step.specs.iter().find(|spec| spec.starts_with('-')) {
        Some(spec) => bail!("'{spec}' is not a package"),
        None => Ok(&step.specs),
    }
}

fn failure(output: Output) -> Error {
    let lines = output.stdout.lines().chain(output.stderr.lines());
    let unmatched = lines.filter_map(|line| match line.split_once(" for argument: ")? {
        ("No match", spec) => Some(format!("No package {spec} available.")),
        (_, spec) => Some(format!("{spec} {line}")),
    });
    let failures: Vec<_> = unmatched.collect();
    let complaint = output.stderr.trim().trim_start_matches("Error: ");
    let message = match complaint {
        _ if !failures.is_empty() => "Failed to install some of the specified packages".to_owned(),
        _ if complaint.contains("Problem") => format!("Depsolve Error occurred: {complaint}"),
        _ => complaint.to_owned(),
    };
    Error::new(message).set("failures", failures).set("results", json!([])).set("rc", 1)
}

/// The packages in the table that dnf shows before it asks. dnf 4 breaks a long row into several lines.
fn table(stdout: &str, added: &str) -> Vec<String> {
    let mut results = Vec::new();
    let (mut change, mut row) = (None, Vec::new());
    for line in stdout.lines().take_while(|line| !line.starts_with("Transaction Summary")) {
        if !line.starts_with(' ') {
            let is_heading = |verbs: &[&str]| line.ends_with(':') && verbs.iter().any(|verb| line.starts_with(verb));
            change = is_heading(&["Installing", "Upgrading", "Downgrading", "Reinstalling"]).then_some(added);
            change = change.or(is_heading(&["Removing"]).then_some("Removed"));
        }
        if !line.starts_with("  ") {
            row.clear();
        }
        let known = row.len();
        row.extend(line.split_whitespace());
        if let (Some(change), ..3, [name, arch, evr, ..]) = (change, known, &row[..])
            && line.starts_with(' ')
            && evr.starts_with(|c: char| c.is_ascii_digit())
        {
            results.push(format!("{change}: {name}-{}.{arch}", evr.trim_start_matches("0:")));
        }
    }
    results
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_whole_and_broken_rows() {
        let shown = "Upgrading:\n a    noarch 0:2-1 local 6 k\n   replacing a noarch 0:1-1 local 6 k\n a-very-long-name\n      \
            x86_64 1:1-1\n      local 6 k\nSkipping packages with conflicts:\n b noarch 1-1 local 6 k\nRemoving dependent packages:\n \
            c noarch 1-1 @local 0\n\nTransaction Summary\nInstalling:\n d noarch 1-1";
        let expected = ["Installed: a-2-1.noarch", "Installed: a-very-long-name-1:1-1.x86_64", "Removed: c-1-1.noarch"];
        assert_eq!(super::table(shown, "Installed"), expected);
    }
}
