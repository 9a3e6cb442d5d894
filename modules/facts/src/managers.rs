//! Which programs manage the host's packages and services.

use ferrible_sdk::command::find_bin;
use ferrible_sdk::prelude::*;

use crate::systemd_bus::Bus;
use crate::{Distribution, read};

/// Outside the families that have a rule of their own, the first of these that is installed.
const PACKAGE_MANAGERS: [(&str, &str); 14] = [
    ("/usr/bin/swupd", "swupd"),
    ("/usr/local/sbin/pkg", "pkgng"),
    ("/usr/bin/xbps-install", "xbps"),
    ("/usr/bin/emerge", "portage"),
    ("/sbin/apk", "apk"),
    ("/opt/homebrew/bin/brew", "homebrew"),
    ("/usr/local/bin/brew", "homebrew"),
    ("/opt/local/bin/port", "macports"),
    ("/bin/opkg", "opkg"),
    ("/usr/bin/pacman", "pacman"),
    ("/usr/bin/zypper", "zypper"),
    ("/usr/bin/apt-get", "apt"),
    ("/usr/bin/dnf", "dnf"),
    ("/usr/bin/yum", "dnf"),
];

/// The `pkg_mgr` fact.
pub fn package_manager() -> &'static str {
    match Distribution::detect().family.as_str() {
        "Debian" => "apt",
        "RedHat" if read::exists("/run/ostree-booted") => "atomic_container",
        "RedHat" => {
            let real =
                ["/usr/bin/dnf", "/usr/bin/microdnf"].into_iter().find_map(|path| std::fs::canonicalize(path).ok());
            match real {
                Some(real) if real.ends_with("dnf5") => "dnf5",
                Some(_) => "dnf",
                None if read::exists("/usr/bin/yum") => "yum",
                None => "unknown",
            }
        }
        _ => PACKAGE_MANAGERS.iter().find(|(path, _)| read::exists(path)).map_or("unknown", |(_, name)| name),
    }
}

fn booted_with_systemd() -> bool {
    read::exists("/run/systemd/system") && find_bin("systemctl").is_some()
}

/// Whether services are systemd's, even if it isn't running, as in a chroot.
pub fn uses_systemd() -> bool {
    booted_with_systemd() || service_manager() == "systemd"
}

/// The `service_mgr` fact: the name of process 1 if that tells, else a guess from what is installed.
pub fn service_manager() -> String {
    let first_process = read::file("/proc/1/comm").filter(|name| name != "init" && !name.ends_with("sh"));
    let name = match first_process.as_deref() {
        Some("procd") => "openwrt_init",
        Some("runit-init") => "runit",
        Some("svscan") => "svc",
        Some("openrc-init") => "openrc",
        Some(name) => name,
        None if cfg!(target_os = "macos") => "launchd",
        None if booted_with_systemd() => "systemd",
        None if read::exists("/etc/init") && find_bin("initctl").is_some() => "upstart",
        None if read::exists("/sbin/openrc") => "openrc",
        None if read::link_name("/sbin/init").is_some_and(|name| name == "systemd") => "systemd",
        None if read::exists("/etc/init.d") => "sysvinit",
        None if read::exists("/etc/dinit.d") => "dinit",
        None => "service",
    };
    name.to_owned()
}

pub fn systemd() -> Value {
    let from_bus = || {
        let mut bus = Bus::connect()?;
        Some((bus.manager_property("Version")?, bus.manager_property("Features")?))
    };
    let from_tool = || {
        let report = read::output("systemctl", &["--version"])?;
        Some((report.split(' ').nth(1)?.to_owned(), report.lines().nth(1)?.to_owned()))
    };
    let Some((version, features)) = booted_with_systemd().then(|| from_bus().or_else(from_tool)).flatten() else {
        return Value::Null;
    };
    let number = version.split(|letter: char| !letter.is_ascii_digit()).find_map(|digits| digits.parse::<u32>().ok());
    json!({"systemd": {"features": features, "version": number}})
}
