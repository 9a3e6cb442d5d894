//! How the kernel was started, and how it is doing.

use std::os::unix::fs::MetadataExt;

use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::shell;

use crate::{mounts, read};

pub fn command_line() -> Value {
    read::file("/proc/cmdline").map_or(Value::Null, |line| parse_command_line(&line))
}

/// `cmdline` has the last value of an option that is repeated, and `proc_cmdline` all of them.
fn parse_command_line(line: &str) -> Value {
    let (mut last, mut all) = (Map::new(), Map::new());
    for word in shell::split(line).unwrap_or_default() {
        let (name, value) =
            word.split_once('=').map_or((word.as_str(), json!(true)), |(name, value)| (name, json!(value)));
        last.insert(name.to_owned(), value.clone());
        match all.get_mut(name).filter(|_| value.is_string()) {
            Some(Value::Array(values)) => values.push(value),
            Some(first) => *first = json!([first, value]),
            None => drop(all.insert(name.to_owned(), value)),
        }
    }
    json!({"cmdline": last, "proc_cmdline": all})
}

pub fn load() -> Value {
    let load = sysinfo::System::load_average();
    json!({"loadavg": {"1m": load.one, "5m": load.five, "15m": load.fifteen}})
}

/// Whether this process's root folder is not the system's.
pub fn is_chroot() -> bool {
    let identity = |path| std::fs::metadata(path).map(|found| (found.dev(), found.ino()));
    let Ok(own) = identity("/") else { return false };
    if std::env::var_os("debian_chroot").is_some_and(|name| !name.is_empty()) {
        return true;
    }
    if let Ok(first_process) = identity("/proc/1/root/.") {
        return own != first_process;
    }
    // Only root may look there. Others can tell by whether `/` is the top of its file system.
    let top = match mounts::mounted().iter().rfind(|mount| mount.point == "/").map(|mount| mount.fstype.as_str()) {
        Some("btrfs") => 256,
        Some("xfs") => 128,
        _ => 2,
    };
    own.1 != top
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeated_options_are_kept_both_ways() {
        let expected =
            json!({"cmdline": {"ro": true, "console": "b=1"}, "proc_cmdline": {"ro": true, "console": ["a", "b=1"]}});
        assert_eq!(parse_command_line("ro console=a console=b=1"), expected);
    }
}
