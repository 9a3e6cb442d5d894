//! Services that are scripts in `/etc/init.d`: System V's and OpenRC's.

use std::time::Duration;

use ferrible_sdk::command::{Command, Output, find_bin, find_bin_in, get_bin_path};
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::{glob, shell};

use crate::tool::tool;

pub struct InitScript {
    name: String,
    path: PathBuf,
    /// Run it in a session of its own, where the end of the task can't reach what it started.
    pub detached: bool,
    /// Run the file itself, even where `service` would hand the request to another init system.
    pub direct: bool,
}

impl InitScript {
    pub fn find(name: &str) -> Option<Self> {
        let path = Path::new("/etc/init.d").join(name);
        path.is_file().then(|| Self { name: name.to_owned(), path, detached: false, direct: false })
    }

    /// `service` and `rc-service` give the script the clean environment that it has at boot.
    fn command(&self) -> Result<Command<'static>> {
        let command = Command::new(self.detached.then(|| get_bin_path("setsid")).transpose()?);
        Ok(match find_bin("rc-service").or_else(|| find_bin("service")).filter(|_| !self.direct) {
            Some(runner) => command.arg(runner).arg(&self.name),
            None => command.arg(&self.path),
        })
    }

    /// Runs `start`, `stop` or the like. A restart with a `pause` is a stop and a start.
    pub fn control(&self, verb: &str, arguments: &str, pause: Option<u64>) -> Result<Output> {
        if let Some(seconds) = pause.filter(|_| verb == "restart") {
            // A service that wasn't running may refuse to stop, which is no reason not to start it.
            self.control("stop", arguments, None)?;
            std::thread::sleep(Duration::from_secs(seconds));
            return self.control("start", arguments, None);
        }
        let mut words = vec![verb.to_owned()];
        words.extend(shell::split(arguments)?);
        self.command()?.args(words).cwd("/").run()
    }

    /// Whether the service runs: by a process that matches `pattern` if there is one, else by the script's word.
    pub fn is_running(&self, pattern: Option<&str>, arguments: &str) -> Result<bool> {
        if let Some(pattern) = pattern.filter(|pattern| !pattern.is_empty()) {
            return Ok(tool("ps")?.arg("auxww").check()?.stdout.lines().any(|line| line.contains(pattern)));
        }
        let status = self.control("status", arguments, None)?;
        says_running(&status, &self.name)
            .with_context(|| format!("Unable to determine the status of the service {}", self.name))
    }

    /// Whether it starts in `runlevel`, or in any.
    pub fn is_enabled(&self, runlevel: Option<&str>) -> bool {
        if is_openrc() {
            return Path::new("/etc/runlevels").join(runlevel.unwrap_or("default")).join(&self.name).exists();
        }
        let links = |base| glob::glob(&format!("{base}/rc{}.d/S??{}", runlevel.unwrap_or("?"), self.name));
        ["/etc", "/etc/init.d"].into_iter().any(|base| !links(base).is_empty())
    }

    /// Makes it start, or not, in `runlevels`; in the script's own choice of them if there are none.
    pub fn set_enabled(&self, enabled: bool, runlevels: &[String]) -> Result<Output> {
        let name = self.name.as_str();
        let command = if is_openrc() {
            tool("rc-update")?.args([if enabled { "add" } else { "delete" }, name]).args(runlevels)
        } else if let Some(update) = find_bin("update-rc.d") {
            // A script that has no links yet can't be switched on or off.
            if glob::glob(&format!("/etc/rc?.d/[SK]??{name}")).is_empty() {
                Command::new([&update]).args([name, "defaults"]).check()?;
            }
            Command::new([update]).args([name, if enabled { "enable" } else { "disable" }]).args(runlevels)
        } else if let Some(chkconfig) = find_bin("chkconfig") {
            let levels = Some(runlevels.concat()).filter(|levels| !levels.is_empty());
            Command::new([chkconfig]).option("--level", levels).args([name, if enabled { "on" } else { "off" }])
        } else {
            let insserv = find_bin_in("insserv", &["/usr/lib/insserv"])
                .context("Found no tool that enables services: update-rc.d, chkconfig or insserv")?;
            Command::new([insserv]).flag("-r", !enabled).arg(name)
        };
        command.check()
    }
}

pub fn is_openrc() -> bool {
    Path::new("/etc/runlevels").is_dir() && find_bin("rc-update").is_some()
}

/// Reads a script's answer to `status`. The LSB gives exit codes a meaning, but many scripts exit with 0 whatever
/// they say, so a short answer's words come first.
fn says_running(status: &Output, name: &str) -> Option<bool> {
    const DOWN: [&str; 7] = ["not run", "stop", "dead", "is down", "could not access pid file", "inactive", "crashed"];
    if matches!(status.rc, 1..=4 | 69) {
        return Some(false);
    }
    let answer = status.stdout.to_lowercase().replace(&name.to_lowercase(), "");
    if answer.lines().count() <= 1 && DOWN.iter().any(|words| answer.contains(words)) {
        return Some(false);
    }
    status.success().then_some(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_outrank_a_careless_exit_code() {
        let says =
            |rc, stdout: &str| says_running(&Output { rc, stdout: stdout.into(), stderr: String::new() }, "stopwatch");
        assert_eq!(says(0, "stopwatch is running\n"), Some(true));
        assert_eq!(says(0, "stopwatch is not running\n"), Some(false));
        assert_eq!((says(3, ""), says(150, "")), (Some(false), None));
    }
}
