//! Running and recording the end-to-end cases.

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Args;
use ferrible_tests::{Arguments, Case, Engine, HostSet, checkout};

/// The oldest and the newest whose plugins ferrible hosts.
const ANSIBLE_CORE_RELEASES: [&str; 2] = ["2.19", "2.21"];

/// Run the cases under tests/hosts (needs root)
#[derive(Args)]
pub struct TestHosts {
    /// Run only the cases whose name holds this
    filter: Option<String>,
}

impl TestHosts {
    pub fn run(self) -> Result<ExitCode> {
        ensure!(Command::new(HostSet::script()).arg("build").status()?.success(), "can't build the hosts' image");
        Err(suite("hosts", self.filter.as_deref()).exec().into())
    }
}

/// Run the cases under tests/python and tests/hosts/python, on each supported ansible-core (needs root)
#[derive(Args)]
pub struct TestPython {
    /// Run only the cases whose name holds this
    filter: Option<String>,
}

impl TestPython {
    pub fn run(self) -> Result<ExitCode> {
        for release in ANSIBLE_CORE_RELEASES {
            println!("ansible-core {release}");
            let made =
                Command::new(checkout().join("xtask/python-env.sh")).arg(release).stderr(Stdio::inherit()).output()?;
            ensure!(made.status.success(), "can't install ansible-core {release}");
            let python = String::from_utf8(made.stdout)?;
            if !suite("python", self.filter.as_deref()).env("FERRIBLE_PYTHON", python.trim_end()).status()?.success() {
                return Ok(ExitCode::FAILURE);
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn suite(name: &str, filter: Option<&str>) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    // With --workspace, features resolve as for the other tests, and nothing is built twice.
    cargo.current_dir(checkout()).args(["test", "--workspace", "--test", "cases", "--"]).args(filter);
    cargo.env("FERRIBLE_SUITE", name);
    cargo
}

/// Run cases on a binary that is already built
#[derive(Args)]
pub struct Check {
    /// The ferrible to test [default: $FERRIBLE_BIN]
    #[arg(long)]
    bin: Option<PathBuf>,
    /// Cases, or folders of them
    #[arg(required = true)]
    folders: Vec<PathBuf>,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let binary = self.bin.or_else(|| std::env::var_os("FERRIBLE_BIN").map(PathBuf::from));
        let binary = binary.context("name the binary with --bin or $FERRIBLE_BIN")?;
        let arguments = Arguments { include_ignored: true, ..Arguments::default() };
        ferrible_tests::test(&arguments, &binary, Case::under(&self.folders)?)
    }
}

/// Write the transcripts that cases must give, from the ansible-core on PATH
#[derive(Args)]
pub struct Record {
    /// Record from this ferrible instead, for a feature that ansible-core lacks
    #[arg(long, value_name = "BINARY")]
    ours: Option<PathBuf>,
    /// Cases, or folders of them
    #[arg(required = true)]
    folders: Vec<PathBuf>,
}

impl Record {
    pub fn run(self) -> Result<ExitCode> {
        let engine = self.ours.map_or_else(Engine::ansible_core, |binary| Engine::ferrible(&binary))?;
        for case in Case::under(&self.folders)? {
            println!("{}: {}", case.name(), case.record(&engine).with_context(|| case.name().to_owned())?);
        }
        Ok(ExitCode::SUCCESS)
    }
}
