//! Security modules, capabilities and host keys.

use ferrible_sdk::command::find_bin;
use ferrible_sdk::prelude::*;

use crate::read;

pub fn apparmor() -> Value {
    json!({"apparmor": {"status": if read::exists("/sys/kernel/security/apparmor") { "enabled" } else { "disabled" }}})
}

pub fn fips() -> Value {
    json!({"fips": read::number("/proc/sys/crypto/fips_enabled") == Some(1)})
}

pub fn selinux() -> Value {
    let folders = ["/lib64".to_owned(), "/usr/lib".to_owned(), format!("/lib/{}-linux-gnu", std::env::consts::ARCH)];
    let has_library = folders.iter().any(|folder| read::exists(format!("{folder}/libselinux.so.1")));
    let configuration = read::assignments("/etc/selinux/config");
    let selinux = match read::number::<u8>("/sys/fs/selinux/enforce") {
        _ if !has_library => json!({"status": "Missing selinux Python library"}),
        Some(enforcing) if !configuration.is_empty() => json!({
            "status": "enabled",
            "policyvers": read::number::<u32>("/sys/fs/selinux/policyvers"),
            "config_mode": configuration.get("SELINUX").map_or("unknown".to_owned(), |mode| mode.to_lowercase()),
            "mode": if enforcing == 1 { "enforcing" } else { "permissive" },
            "type": configuration.get("SELINUXTYPE").map_or("targeted", String::as_str),
        }),
        _ => json!({"status": "disabled"}),
    };
    json!({"selinux": selinux, "selinux_python_present": has_library})
}

/// Ansible cuts up the `Current:` line of `capsh --print`, and playbooks see the pieces.
pub fn capabilities() -> Value {
    let current = find_bin("capsh").and_then(|_| {
        let from_tool = || Some(read::pair(&read::output("capsh", &["--print"])?, "Current")?.to_owned());
        all_or_nothing().map(str::to_owned).or_else(from_tool)
    });
    let (enforced, list) = match current.as_deref() {
        None => ("N/A", json!("N/A")),
        Some("=ep") => ("False", json!([])),
        Some(line) => ("True", line.split('=').nth(1).unwrap_or_default().split(',').map(str::trim).collect()),
    };
    json!({"system_capabilities_enforced": enforced, "system_capabilities": list})
}

/// That line, in the two usual cases, which need no process.
fn all_or_nothing() -> Option<&'static str> {
    let status = read::file("/proc/self/status")?;
    let set = |name| u64::from_str_radix(read::pair(&status, name)?, 16).ok();
    let all = u64::MAX.checked_shr(63u32.checked_sub(read::number("/proc/sys/kernel/cap_last_cap")?)?)?;
    match (set("CapInh")?, set("CapPrm")?) {
        (0, 0) => Some("="),
        (0, permitted) if permitted == all => Some("=ep"),
        _ => None,
    }
}

pub fn host_keys() -> Value {
    let mut facts = Map::new();
    for algorithm in ["dsa", "rsa", "ecdsa", "ed25519"] {
        let in_folder = |folder| read::file(format!("{folder}/ssh_host_{algorithm}_key.pub"));
        let line = ["/etc/ssh", "/etc/openssh", "/etc"].into_iter().find_map(in_folder).unwrap_or_default();
        if let [kind, key, ..] = line.split_whitespace().collect::<Vec<_>>()[..] {
            facts.insert(format!("ssh_host_key_{algorithm}_public"), key.into());
            facts.insert(format!("ssh_host_key_{algorithm}_public_keytype"), kind.into());
        }
    }
    facts.into()
}
