//! The kernel's account of the machine, and the host's names.

use ferrible_sdk::prelude::*;

use crate::read;
use crate::setup::Gathering;

pub fn facts(gathering: &Gathering) -> Value {
    let Ok(system) = nix::sys::utsname::uname() else { return Value::Null };
    let machine = system.machine().to_string_lossy();
    let is_x86_32 = matches!(&*machine, "i386" | "i486" | "i586" | "i686" | "i86pc");
    let bits = userspace_bits();
    let mut facts = name_facts(&system.nodename().to_string_lossy());
    facts["system"] = json!(system.sysname().to_string_lossy());
    facts["kernel"] = json!(system.release().to_string_lossy());
    facts["kernel_version"] = json!(system.version().to_string_lossy());
    facts["machine"] = json!(machine);
    facts["architecture"] = json!(if is_x86_32 { "i386" } else { &machine });
    facts["userspace_bits"] = json!(bits);
    if is_x86_32 || machine == "x86_64" {
        facts["userspace_architecture"] = json!(if bits == "64" { "x86_64" } else { "i386" });
    }
    if let Some(id) = read::file("/var/lib/dbus/machine-id").or_else(|| read::file("/etc/machine-id")) {
        facts["machine_id"] = json!(id.lines().next());
    }
    if let Some(python) = &*gathering.python {
        facts["python_version"] = json!(python.version);
    }
    facts
}

/// A 64-bit kernel may run a 32-bit system, so ask one of the system's own programs.
fn userspace_bits() -> &'static str {
    let mut header = [0; 5];
    let read = std::fs::File::open("/bin/sh").and_then(|mut file| std::io::Read::read_exact(&mut file, &mut header));
    if read.is_ok() && header == *b"\x7fELF\x01" { "32" } else { "64" }
}

/// `nodename`, `hostname`, `fqdn` and `domain`, for a host that calls itself `nodename`.
pub fn name_facts(nodename: &str) -> Value {
    let fqdn = fully_qualified(nodename);
    let domain = fqdn.split_once('.').map_or("", |(_, domain)| domain);
    json!({"fqdn": fqdn, "hostname": nodename.split('.').next(), "nodename": nodename, "domain": domain})
}

/// The first dotted name of the address that `name` resolves to, as Python's `socket.getfqdn` finds it.
fn fully_qualified(name: &str) -> String {
    let from_resolver = || {
        let addresses = read::output("getent", &["ahosts", name])?;
        let entry = read::output("getent", &["hosts", addresses.split_whitespace().next()?])?;
        best_name(&entry.lines().next()?.split_whitespace().collect::<Vec<_>>())
    };
    from_hosts_file(&read::file("/etc/hosts").unwrap_or_default(), name)
        .or_else(from_resolver)
        .unwrap_or_else(|| name.to_owned())
}

fn from_hosts_file(hosts: &str, name: &str) -> Option<String> {
    let entries =
        || hosts.lines().map(|line| line.split('#').next().unwrap_or_default().split_whitespace().collect::<Vec<_>>());
    let own = entries().find(|entry| entry.iter().skip(1).any(|known| known.eq_ignore_ascii_case(name)))?;
    best_name(&entries().find(|entry| entry.first() == own.first())?)
}

fn best_name(entry: &[&str]) -> Option<String> {
    let names = entry.get(1..)?;
    names.iter().find(|name| name.contains('.')).or(names.first()).map(|name| (*name).to_owned())
}

#[cfg(test)]
mod tests {
    use super::from_hosts_file;

    #[test]
    fn the_first_line_of_the_address_names_the_host() {
        let hosts =
            "# web\n127.0.0.1 localhost\n10.0.0.1 db db.example.org\n10.0.0.1 web\n127.0.0.1 odd.example.org odd\n";
        assert_eq!(from_hosts_file(hosts, "web").as_deref(), Some("db.example.org"));
        assert_eq!(from_hosts_file(hosts, "odd").as_deref(), Some("localhost"));
        assert_eq!(from_hosts_file(hosts, "other"), None);
    }
}
