//! Runs apt-get, aptitude and dpkg, and reads what they did.

use ferrible_sdk::command::{Command, Output, find_bin};
use ferrible_sdk::prelude::*;

use super::policy_rc::Policy;
use super::{Apt, State, Upgrade};
use crate::debian::status::{Database, Package};
use crate::tool;

/// How apt and dpkg say that someone else holds a lock.
const LOCKED: [&str; 2] = ["Could not get lock", "locked by another process"];

/// One of apt's or dpkg's programs, set never to ask a question.
pub fn command(program: &str) -> Result<Command<'static>> {
    Ok(tool::command(program)?.envs([("DEBIAN_FRONTEND", "noninteractive"), ("DEBIAN_PRIORITY", "critical")]))
}

pub fn run_unlocked(command: &Command, timeout: u64) -> Result<Output> {
    tool::run_unlocked(command, timeout, &LOCKED)
}

pub fn failure(command: &Command, output: Output) -> Error {
    output.error(format!("'{}' failed: {}", command.line(), output.stderr))
}

pub struct Tools<'a> {
    module: &'a Module,
    args: &'a Apt,
}

impl<'a> Tools<'a> {
    pub fn new(module: &'a Module, args: &'a Apt) -> Self {
        Self { module, args }
    }

    pub fn install(&self, packages: &[String]) -> Outcome {
        if packages.is_empty() {
            return Ok(Report::new());
        }
        let args = self.args;
        let apt_get = self.installer()?.flag("--only-upgrade", args.only_upgrade);
        let apt_get = apt_get.flag("--fix-broken", args.state == State::Fixed).flag("--auto-remove", args.autoremove);
        let verb = if args.state == State::BuildDep { "build-dep" } else { "install" };
        let output = self.change(apt_get.args([verb, "--"]).args(packages))?;
        Ok(if verb == "install" && !did_something(&output.stdout) { Report::new() } else { self.report(output) })
    }

    /// Installs what a `Depends` field asks for, as dependencies.
    pub fn satisfy(&self, relations: &[&str]) -> Result<Output> {
        let before = Database::read()?;
        let output = self.change(self.installer()?.args(["satisfy", "--"]).args(relations))?;
        let (before, after) = (before.status(), Database::read()?);
        let is_new = |name: &str| !before.get(name).is_some_and(Package::is_unpacked);
        let added = after
            .status()
            .all()
            .filter(|(name, now)| now.is_unpacked() && is_new(name))
            .map(|(name, _)| name)
            .collect::<Vec<_>>();
        self.mark("auto", &added)?;
        Ok(output)
    }

    pub fn install_files(&self, files: &[&Path]) -> Result<Output> {
        let dpkg = command("dpkg")?.args(self.dpkg_options()).flag("--simulate", self.module.check_mode());
        self.change(dpkg.flag("--force-all", self.args.force).args(["-i", "--"]).args(files))
    }

    pub fn remove(&self, packages: &[String]) -> Outcome {
        if packages.is_empty() {
            return Ok(Report::new());
        }
        let apt_get = self.apt_get()?.flag("--purge", self.args.purge).flag("--auto-remove", self.args.autoremove);
        Ok(self.report(self.change(apt_get.args(["remove", "--"]).args(packages))?))
    }

    pub fn upgrade(&self, mode: Upgrade) -> Outcome {
        let args = self.args;
        let upgrade = if mode == Upgrade::Dist || args.force_apt_get || find_bin("aptitude").is_none() {
            let verb: &[_] = match mode {
                Upgrade::Dist | Upgrade::Full => &["dist-upgrade"],
                _ => &["upgrade", "--with-new-pkgs"],
            };
            self.installer()?.flag("--auto-remove", args.autoremove).args(verb)
        } else {
            let aptitude = self.front_end("aptitude")?.option("-t", args.default_release.as_ref());
            let aptitude = aptitude.flag("--allow-untrusted", args.force || args.allow_unauthenticated);
            aptitude.arg(if mode == Upgrade::Full { "full-upgrade" } else { "safe-upgrade" })
        };
        let output = self.change(upgrade)?;
        let said = output.stdout.clone();
        Ok(self.report(output).msg(said))
    }

    /// `autoremove` and `autoclean` on their own.
    pub fn tidy(&self) -> Outcome {
        let mut all = Output::default();
        for (verb, wanted) in [("autoremove", self.args.autoremove), ("autoclean", self.args.autoclean)] {
            if wanted {
                tool::append(&mut all, self.change(self.apt_get()?.flag("--purge", self.args.purge).arg(verb))?);
            }
        }
        Ok(self.report(all))
    }

    pub fn clean(&self) -> Outcome {
        let output =
            if self.module.check_mode() { Output::default() } else { self.run(&command("apt-get")?.arg("clean"))? };
        let said = output.stdout.clone();
        Ok(self.report(output).changed(true).msg(said))
    }

    /// Records whether packages are `manual`ly wanted, or only there as `auto`matic dependencies.
    pub fn mark(&self, mark: &str, packages: &[String]) -> Result<()> {
        if !packages.is_empty() && !self.module.check_mode() {
            self.run(&command("apt-mark")?.args([mark, "--"]).args(packages))?;
        }
        Ok(())
    }

    pub fn report(&self, output: Output) -> Report {
        let mut report = Report::new().changed(did_something(&output.stdout));
        if self.module.diff_mode() {
            report = report.diff(Diff::prepared(summary(&output.stdout)));
        }
        tool::with_output(report, output)
    }

    fn dpkg_options(&self) -> impl Iterator<Item = String> {
        let options = self.args.dpkg_options.split(',').map(str::trim).filter(|option| !option.is_empty());
        options.map(|option| format!("--{option}"))
    }

    fn front_end(&self, program: &str) -> Result<Command<'static>> {
        let settings = self.dpkg_options().map(|option| format!("Dpkg::Options::={option}"));
        let settings = settings.chain([format!("DPkg::Lock::Timeout={}", self.args.lock_timeout)]);
        let front_end = command(program)?.arg("-y").args(settings.flat_map(|setting| ["-o".to_owned(), setting]));
        Ok(front_end.flag("--simulate", self.module.check_mode()))
    }

    fn apt_get(&self) -> Result<Command<'static>> {
        let apt_get = self.front_end("apt-get")?.flag("--force-yes", self.args.force);
        Ok(apt_get.flag("--allow-change-held-packages", self.args.allow_change_held_packages))
    }

    fn installer(&self) -> Result<Command<'static>> {
        let args = self.args;
        Ok(self
            .apt_get()?
            .option("-t", args.default_release.as_ref().filter(|release| !release.is_empty()))
            .option("-o", args.install_recommends.map(|wanted| format!("APT::Install-Recommends={wanted}")))
            .flag("--no-remove", args.fail_on_autoremove)
            .flag("--allow-unauthenticated", args.allow_unauthenticated)
            .flag("--allow-downgrades", args.allow_downgrade))
    }

    /// Runs a command that may run packages' scripts.
    fn change(&self, command: Command) -> Result<Output> {
        let _policy = self.args.policy_rc_d.filter(|_| !self.module.check_mode()).map(Policy::impose).transpose()?;
        self.run(&command)
    }

    fn run(&self, command: &Command) -> Result<Output> {
        let output = run_unlocked(command, self.args.lock_timeout)?;
        if output.success() { Ok(output) } else { Err(failure(command, output)) }
    }
}

/// `1 upgraded, 0 newly installed, 0 to remove and 3 not upgraded.`
fn is_tally(line: &str) -> bool {
    line.starts_with(|first: char| first.is_ascii_digit()) && line.contains(" upgraded, ")
}

fn did_something(stdout: &str) -> bool {
    stdout.lines().any(|line| {
        let counts = line.split(" and ").next().unwrap_or(line);
        (is_tally(line) && counts.split(", ").any(|count| !count.starts_with("0 ")))
            || line.ends_with(" not fully installed or removed.")
            || line.starts_with("Del ")
    })
}

/// The part of the output that lists what is to change.
fn summary(stdout: &str) -> String {
    let lines: Vec<_> = stdout.lines().collect();
    let preamble = ["Reading ", "Building ", "Resolving "];
    let start = lines.iter().take_while(|line| preamble.iter().any(|words| line.starts_with(words))).count();
    let end = lines.iter().position(|line| is_tally(line)).map_or(lines.len(), |tally| tally + 1);
    lines[start..end].join("\n")
}
