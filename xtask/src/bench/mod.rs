//! Times ferrible beside other engines on the test hosts, and on its own over a wide range of tasks.

mod measure;
mod wide;
mod workloads;

use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use clap::Args;
use ferrible_tests::checkout;
pub use measure::Measure;

use self::workloads::Workload;

/// Time ferrible, and any peers, on fresh test hosts (needs root)
///
/// Each engine gets its own hosts, 50 forks and an untimed first run (but for site-fresh), and connects anew in each
/// timed run. The figure is the median. All must end on the same recap.
#[derive(Args)]
pub struct Bench {
    /// Any of site, site-far, site-fresh, steps, fleet, logic, files and python [default: all those]; fleet-250; or
    /// PLAYBOOK:HOSTS
    workloads: Vec<String>,
    /// The ferrible to time [default: a new release build]
    #[arg(long)]
    bin: Option<PathBuf>,
    /// Another engine, as in --peer 'ansible=env ANSIBLE_PIPELINING=1 ansible-playbook'
    #[arg(long, value_name = "NAME=COMMAND")]
    peer: Vec<String>,
    /// Timed runs of each
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Seconds allowed for one run
    #[arg(long, default_value_t = 900)]
    limit: u32,
    /// Fail unless ferrible leads each peer by this ratio
    #[arg(long, default_value_t = 0.0)]
    at_least: f64,
    /// Instead time each module, filter family and command, at two sizes. WORKLOADS then picks among them
    #[arg(long, conflicts_with_all = ["peer", "at_least", "runs"])]
    wide: bool,
}

impl Bench {
    pub fn run(self) -> Result<ExitCode> {
        let binary = self.bin.clone().map_or_else(release_build, Ok)?;
        let binary =
            binary.canonicalize().with_context(|| format!("no binary {}", binary.display()))?.display().to_string();
        let holds = if self.wide { wide::run(&binary, &self.workloads, self.limit)? } else { self.compare(binary)? };
        Ok(if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn compare(&self, binary: String) -> Result<bool> {
        let mut engines = vec![("ferrible", vec![binary, "playbook".into()])];
        for peer in &self.peer {
            let (name, command) = peer.split_once('=').context("--peer takes NAME=COMMAND")?;
            engines.push((name, shlex::split(command).context("a peer's command has an unclosed quote")?));
        }
        let mut holds = true;
        for workload in Workload::select(&self.workloads)? {
            let scratch = workload.inputs()?;
            let mut first = None;
            for (name, command) in &engines {
                print!("{:11}{name:9}", workload.name);
                let run = match workload.time(command, scratch.path(), self.runs, self.limit) {
                    Ok(run) => run,
                    Err(error) => {
                        println!(" failed: {error:#}");
                        holds = false;
                        continue;
                    }
                };
                let is_first = first.is_none();
                let (seconds, recap) = first.get_or_insert_with(|| (run.seconds, run.recap.clone()));
                let (ratio, same) = (run.seconds / *seconds, !recap.is_empty() && run.recap == *recap);
                holds &= same && (is_first || ratio >= self.at_least);
                println!(
                    "{:8.2} s{ratio:8.1}x{:7.0} MiB{}",
                    run.seconds,
                    run.peak_mib,
                    if same { "" } else { "  the recap differs" }
                );
            }
        }
        Ok(holds)
    }
}

fn release_build() -> Result<PathBuf> {
    let built =
        Command::new(env!("CARGO")).current_dir(checkout()).args(["build", "--release", "-p", "ferrible"]).status()?;
    ensure!(built.success(), "the release build failed");
    Ok(checkout().join("target/release/ferrible"))
}
