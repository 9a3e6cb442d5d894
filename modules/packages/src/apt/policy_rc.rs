//! A temporary `policy-rc.d`, which decides whether packages may start their services.

use std::fs::{self, OpenOptions, Permissions};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;

use ferrible_sdk::prelude::*;

const POLICY: &str = "/usr/sbin/policy-rc.d";
/// Beside the original, where an administrator will find it if the run is cut short.
const SET_ASIDE: &str = "/usr/sbin/policy-rc.d.ferrible-saved";
const MARK: &str = "# Temporary, while ferrible changes packages.";

/// Puts the host's own policy back when dropped.
pub struct Policy(());

impl Policy {
    pub fn impose(exit_code: i64) -> Result<Self> {
        let left_behind = fs::read_to_string(POLICY).is_ok_and(|script| script.contains(MARK));
        let cleared = if left_behind { fs::remove_file(POLICY) } else { fs::rename(POLICY, SET_ASIDE) };
        if let Some(error) = cleared.err().filter(|error| error.kind() != ErrorKind::NotFound) {
            bail!("cannot set {POLICY} aside: {error}");
        }
        let policy = Self(());
        let written = OpenOptions::new().write(true).create_new(true).open(POLICY).and_then(|mut file| {
            file.write_all(format!("#!/bin/sh\n{MARK}\nexit {exit_code}\n").as_bytes())?;
            file.set_permissions(Permissions::from_mode(0o755))
        });
        written.with_context(|| format!("cannot write {POLICY}"))?;
        Ok(policy)
    }
}

impl Drop for Policy {
    fn drop(&mut self) {
        if fs::rename(SET_ASIDE, POLICY).is_err() {
            let _ = fs::remove_file(POLICY);
        }
    }
}
