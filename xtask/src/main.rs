//! The project's chores: `cargo xtask --help` lists them.

mod cases;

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
    Case(cases::Check),
    Record(cases::Record),
}

fn main() -> Result<ExitCode> {
    match Task::parse() {
        Task::Hosts { arguments } => Err(Command::new(HostSet::script()).args(arguments).exec().into()),
        Task::TestHosts(task) => task.run(),
        Task::Case(task) => task.run(),
        Task::Record(task) => task.run(),
    }
}
