//! The program that a case's commands run: ferrible, or the ansible-core on `PATH`.

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use tempfile::TempDir;

const SHIMS: [&str; 8] = [
    "ansible",
    "ansible-config",
    "ansible-doc",
    "ansible-galaxy",
    "ansible-inventory",
    "ansible-playbook",
    "ansible-pull",
    "ansible-vault",
];

pub struct Engine {
    name: String,
    shims: Option<TempDir>,
}

impl Engine {
    /// Takes a copy of `binary`, which an unprivileged user can run and a rebuild can't replace.
    pub fn ferrible(binary: &Path) -> Result<Self> {
        let shims = open_temp_dir()?;
        fs::copy(binary, shims.path().join("ferrible")).with_context(|| format!("can't copy {}", binary.display()))?;
        for shim in SHIMS {
            symlink("ferrible", shims.path().join(shim))?;
        }
        Ok(Self { name: "ferrible".into(), shims: Some(shims) })
    }

    pub fn ansible_core() -> Result<Self> {
        let output = Command::new("ansible-playbook").arg("--version").stdin(Stdio::null()).output();
        let banner = String::from_utf8(output.context("ansible-core's ansible-playbook must be on PATH")?.stdout)?;
        let version = banner
            .strip_prefix("ansible-playbook [core ")
            .and_then(|rest| rest.split_once(']'))
            .filter(|_| !banner.lines().any(|line| line.trim_start().starts_with("ferrible")))
            .context("the ansible-playbook on PATH is not ansible-core's")?;
        Ok(Self { name: format!("ansible-core {}", version.0), shims: None })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// `PATH`, with this engine's commands first.
    pub fn search_path(&self) -> Result<OsString> {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let shims = self.shims.iter().map(|shims| shims.path().to_owned());
        Ok(std::env::join_paths(shims.chain(std::env::split_paths(&inherited)))?)
    }
}

/// A temporary folder that every user can enter.
pub(crate) fn open_temp_dir() -> Result<TempDir> {
    let folder = TempDir::with_prefix("ferrible-case-")?;
    fs::set_permissions(folder.path(), Permissions::from_mode(0o755))?;
    Ok(folder)
}
