//! The two forms in which facts become variables.

use ferrible_value::{Map, Value, notice};

/// Under `ansible_facts`, names lose their prefix.
pub(crate) fn namespaced(facts: &Map) -> Map {
    let short = |key: &Value| match key.as_str().and_then(|name| name.strip_prefix("ansible_")) {
        Some(name) if name != "local" => name.into(),
        _ => key.clone(),
    };
    facts.iter().map(|(key, value)| (short(key), value.clone())).collect()
}

/// The facts that may stand as variables of their own. A host must not choose how it, or another host, is reached.
pub(crate) fn injectable(facts: &Map) -> Map {
    let mut kept = facts.clone();
    for name in facts.keys().filter_map(Value::as_str).filter(|name| is_restricted(name)) {
        notice::warn(format_args!("Removed restricted key from module data: {name}"));
        kept.remove(name);
    }
    kept
}

fn is_restricted(name: &str) -> bool {
    const EXACT: &[&str] = &[
        "async_dir",
        "become",
        "connection",
        "connection_user",
        "executable",
        "facts",
        "facts_modules",
        "host",
        "module_compression",
        "network_os",
        "password",
        "pipelining",
        "playbook_python",
        "port",
        "private_key",
        "private_key_file",
        "remote_tmp",
        "rsync_path",
        "search_path",
        "system_tmpdirs",
        "timeout",
        "user",
    ];
    const FAMILIES: &[&str] = &[
        "become_",
        "chroot_",
        "doas_",
        "docker_",
        "host_key_",
        "libssh_",
        "local_",
        "paramiko_",
        "podman_",
        "psrp_",
        "scp_",
        "sftp_",
        "shell_",
        "ssh_",
        "ssh2_",
        "su_",
        "sudo_",
        "winrm_",
    ];
    let Some(name) = name.strip_prefix("ansible_") else {
        // Inventories build addresses from a host's name, and choose secrets by its groups.
        let is_identity = matches!(name, "inventory_hostname" | "inventory_hostname_short" | "group_names");
        return is_identity || matches!(name, "add_host" | "add_group") || name.starts_with("ferrible_");
    };
    // Network interfaces are named by the host's owner, and may well be docker_gwbridge.
    let is_ordinary = name.starts_with("ssh_host_key_") && name != "ssh_host_key_checking"
        || name.ends_with("_bridge")
        || name.ends_with("_gwbridge");
    EXACT.contains(&name)
        || name.ends_with("_interpreter")
        || !is_ordinary && FAMILIES.iter().any(|family| name.starts_with(family))
}

#[cfg(test)]
mod tests {
    use ferrible_value::map;

    use super::*;

    #[test]
    fn facts_cannot_steer_a_connection() {
        let ordinary = map! { "ansible_hostname" => 1, "ansible_ssh_host_key_rsa_public" => 1, "ansible_local" => 1 };
        let mut facts = ordinary.clone();
        for name in ["host", "ssh_args", "ssh_host_key_checking", "python_interpreter", "become_exe", "connection"] {
            facts.insert(format!("ansible_{name}"), 1);
        }
        facts.update(&map! { "inventory_hostname" => "other", "group_names" => "db" });
        assert_eq!(injectable(&facts), ordinary);
    }

    #[test]
    fn only_local_keeps_its_prefix() {
        let facts = map! { "ansible_hostname" => 1, "ansible_local" => 2, "packages" => 3 };
        assert_eq!(namespaced(&facts), map! { "hostname" => 1, "ansible_local" => 2, "packages" => 3 });
    }
}
