//! Tells when a new login would differ from one made earlier: in its groups, limits, environment or permission.

use std::fs::{self, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;

const FILES: [&str; 14] = [
    "/etc/passwd",
    "/etc/group",
    "/etc/nsswitch.conf",
    "/etc/sudoers",
    "/etc/doas.conf",
    "/etc/login.defs",
    "/etc/environment",
    "/etc/default/locale",
    "/etc/security/pam_env.conf",
    "/etc/security/limits.conf",
    "/etc/pam.d",
    "/etc/pam.d/sudo",
    "/etc/pam.d/su",
    "/etc/pam.d/common-session-noninteractive",
];

/// A number that changes when any of the files that shape a login does.
pub fn of_logins() -> u64 {
    let mut state = DefaultHasher::new();
    FILES.iter().for_each(|file| note(fs::metadata(file), &mut state));
    note_folder("/etc/security/limits.d", &mut state);
    of_rules().hash(&mut state);
    state.finish()
}

/// The same for the sudoers files, which on some systems only a root session can look at.
pub fn of_rules() -> u64 {
    let mut state = DefaultHasher::new();
    note_folder("/etc/sudoers.d", &mut state);
    state.finish()
}

fn note_folder(folder: &str, state: &mut DefaultHasher) {
    match fs::read_dir(folder) {
        Ok(entries) => entries.flatten().for_each(|entry| note(entry.metadata(), state)),
        Err(_) => note(fs::metadata(folder), state),
    }
}

fn note(about: std::io::Result<Metadata>, state: &mut DefaultHasher) {
    about.ok().map(|about| (about.ino(), about.size(), about.ctime(), about.ctime_nsec())).hash(state);
}
