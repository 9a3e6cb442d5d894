//! The time and memory of one run.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use clap::Args;
use ferrible_tests::{HostSet, transcript};
use nix::sys::resource::{UsageWho, getrusage};
use tempfile::NamedTempFile;

pub struct Run {
    pub seconds: f64,
    /// Of the largest single process.
    pub peak_mib: f64,
    pub recap: String,
}

/// Run a command, and print its seconds and peak KiB. As a process of its own, this sees no other child's memory,
/// and starts the clock inside the hosts' network.
#[derive(Args)]
pub struct Measure {
    log: PathBuf,
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

impl Measure {
    pub fn run(self) -> Result<ExitCode> {
        let log = File::create(self.log)?;
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        let started = Instant::now();
        let status = command.status()?;
        println!("{} {}", started.elapsed().as_secs_f64(), getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss());
        Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// Runs `words` as the hosts' controller, over the link `exec` or `far`, with no connection left from before.
pub fn once(hosts: &HostSet, link: &str, words: &[String], limit: u32) -> Result<Run> {
    hosts.disconnect()?;
    let log = NamedTempFile::new()?;
    let mut command = hosts.command();
    command.args([link, "timeout", &limit.to_string()]).arg(std::env::current_exe()?).arg("measure").arg(log.path());
    let measured = command.args(words).output()?;
    let output = String::from_utf8_lossy(&fs::read(log.path())?).into_owned();
    match measured.status.code() {
        Some(0) => {}
        Some(124) => bail!("over {limit} s"),
        _ => {
            let complaints = output + &String::from_utf8_lossy(&measured.stderr);
            let cause =
                complaints.lines().find(|line| ["fatal", "ERROR", "failed:"].iter().any(|word| line.contains(word)));
            bail!("{:.200}", cause.unwrap_or(&complaints));
        }
    }
    let figures = String::from_utf8(measured.stdout)?;
    let (seconds, kib) = figures.trim().split_once(' ').context("no figures")?;
    let recap =
        output.rfind("PLAY RECAP").map(|start| transcript::of_playbook(&output[start..], None)).unwrap_or_default();
    Ok(Run { seconds: seconds.parse()?, peak_mib: kib.parse::<f64>()? / 1024.0, recap })
}
