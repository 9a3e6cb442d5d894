//! The project's chores: `cargo xtask --help` lists them.

mod bench;
mod cases;
mod chart;
mod dist;
mod docs;
mod faults;
mod options;
mod parity;
mod settings;
mod wheel;

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use anyhow::Result;
use clap::Parser;
use ferrible_tests::HostSet;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Start, use and stop throw-away Debian hosts
    #[command(disable_help_flag = true)]
    Hosts {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    TestHosts(cases::TestHosts),
    TestPython(cases::TestPython),
    Case(cases::Check),
    Record(cases::Record),
    Docs(docs::Docs),
    Dist(dist::Dist),
    Parity(parity::Parity),
    Faults(faults::Faults),
    Options(options::Options),
    Bench(bench::Bench),
    #[command(hide = true)]
    Measure(bench::Measure),
}

fn main() -> Result<ExitCode> {
    match Task::parse() {
        Task::Hosts { arguments } => Err(Command::new(HostSet::script()).args(arguments).exec().into()),
        Task::TestHosts(task) => task.run(),
        Task::TestPython(task) => task.run(),
        Task::Case(task) => task.run(),
        Task::Record(task) => task.run(),
        Task::Docs(task) => task.run(),
        Task::Dist(task) => task.run(),
        Task::Parity(task) => task.run(),
        Task::Faults(task) => task.run(),
        Task::Options(task) => task.run(),
        Task::Bench(task) => task.run(),
        Task::Measure(task) => task.run(),
    }
}
