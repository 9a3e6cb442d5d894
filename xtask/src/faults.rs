//! The fault drills and the soak, which are under xtask/faults.

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};
use ferrible_tests::checkout;

/// Run the fault drills, or the soak (needs root, python3, and OpenSSL's headers)
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Faults {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

impl Faults {
    pub fn run(self) -> Result<ExitCode> {
        let mut drills = Command::new("python3");
        drills.arg("-B").arg(checkout().join("xtask/faults/main.py")).args(&self.arguments);
        if !self.arguments.iter().any(|argument| argument.starts_with("--engine") || argument == "--help") {
            let mut cargo = Command::new(env!("CARGO"));
            cargo.args(["build", "--workspace", "--bin", "ferrible", "--features", "ferrible/ssh2"]);
            ensure!(cargo.current_dir(checkout()).status()?.success(), "ferrible did not build");
            let binary = std::env::current_exe()?.with_file_name("ferrible");
            drills.arg(format!("--engine='{}' playbook", binary.display()));
        }
        Err(drills.exec().into())
    }
}
