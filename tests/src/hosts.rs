//! A set of test hosts that lasts as long as its value.

use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, ensure};

pub struct HostSet {
    name: String,
}

impl HostSet {
    /// The script behind `cargo xtask hosts`.
    pub fn script() -> PathBuf {
        crate::checkout().join("xtask/hosts/hosts.sh")
    }

    /// Starts `count` fresh hosts; `light` ones have sshd but no systemd.
    pub fn up(count: usize, light: bool) -> Result<Self> {
        static SERIAL: AtomicUsize = AtomicUsize::new(0);
        let set = Self { name: format!("{}-{}", std::process::id(), SERIAL.fetch_add(1, Ordering::Relaxed)) };
        set.ask(&["up", &count.to_string(), if light { "light" } else { "full" }])?;
        Ok(set)
    }

    /// The script, aimed at this set: add `exec` or `far`, and what to run as the controller.
    pub fn command(&self) -> Command {
        let mut command = Command::new(Self::script());
        command.args(["--set", &self.name]);
        command
    }

    /// Holds `hosts.ini`, each host's files under `hN/root`, and the untouched ones under `image`.
    pub fn folder(&self) -> Result<PathBuf> {
        Ok(self.ask(&["folder"])?.trim_end().into())
    }

    /// Ends what the controller left running, so that the next run connects anew.
    pub fn disconnect(&self) -> Result<()> {
        self.ask(&["disconnect"]).map(drop)
    }

    fn ask(&self, arguments: &[&str]) -> Result<String> {
        let output = self.command().args(arguments).output()?;
        ensure!(output.status.success(), "hosts {}: {}", arguments[0], String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?)
    }
}

impl Drop for HostSet {
    fn drop(&mut self) {
        if let Err(error) = self.ask(&["down"]) {
            eprintln!("{error}");
        }
    }
}
