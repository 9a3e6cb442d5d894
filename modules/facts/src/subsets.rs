//! The groups of facts, and what `gather_subset` selects of them.

use std::collections::BTreeSet;

use ferrible_sdk::prelude::*;

use crate::setup::Gathering;
use crate::{
    distribution, hardware, kernel, local, managers, network, platform, python, security, session, virtualization,
};

pub struct Subset {
    /// Its name, then the facts by which it can also be asked for.
    names: &'static str,
    /// Gives a JSON object, with names that have no prefix yet.
    pub collect: fn(&Gathering) -> Value,
}

const fn subset(names: &'static str, collect: fn(&Gathering) -> Value) -> Subset {
    Subset { names, collect }
}

const MINIMAL: &str = "apparmor caps cmdline date_time distribution dns env fips local lsb pkg_mgr platform python selinux service_mgr ssh_pub_keys user";

/// Subsets that bring others with them.
const COMPANIONS: [(&str, &str); 4] = [
    ("hardware", "platform"),
    ("network", "platform distribution"),
    ("pkg_mgr", "distribution"),
    ("service_mgr", "platform distribution"),
];

static SUBSETS: &[Subset] = &[
    subset("platform architecture kernel kernel_version machine machine_id python_version system", platform::facts),
    subset("distribution distribution_major_version distribution_release distribution_version os_family", |_| {
        distribution::facts()
    }),
    subset("lsb", |_| distribution::lsb()),
    subset("selinux", |_| security::selinux()),
    subset("apparmor", |_| security::apparmor()),
    subset("chroot is_chroot", |_| json!({"is_chroot": kernel::is_chroot()})),
    subset("fips", |_| security::fips()),
    subset("python", python::facts),
    subset("caps system_capabilities system_capabilities_enforced", |_| security::capabilities()),
    subset("pkg_mgr", |_| json!({"pkg_mgr": managers::package_manager()})),
    subset("service_mgr", |_| json!({"service_mgr": managers::service_manager()})),
    subset("cmdline", |_| kernel::command_line()),
    subset("date_time", |_| session::date_time()),
    subset("env", |_| session::environment()),
    subset("loadavg", |_| kernel::load()),
    subset(
        "ssh_pub_keys ssh_host_pub_keys ssh_host_key_dsa_public ssh_host_key_ecdsa_public ssh_host_key_ed25519_public \
         ssh_host_key_rsa_public",
        |_| security::host_keys(),
    ),
    subset(
        "user effective_group_ids effective_user_id real_user_id user_dir user_gecos user_gid user_id user_shell user_uid",
        |_| session::user(),
    ),
    subset("systemd", |_| managers::systemd()),
    subset("hardware devices mounts processor processor_cores processor_count", hardware::facts),
    subset("dns", |_| network::dns()),
    subset("fibre_channel_wwn", |_| hardware::fibre_channel()),
    subset("network all_ipv4_addresses all_ipv6_addresses default_ipv4 default_ipv6 interfaces", |_| network::facts()),
    subset("iscsi", |_| hardware::iscsi()),
    subset("nvme", |_| hardware::nvme()),
    subset(
        "virtual virtualization_role virtualization_tech_guest virtualization_tech_host virtualization_type",
        |_| virtualization::facts(),
    ),
    subset("local", local::facts),
    subset("facter", |_| local::facter()),
    subset("ohai", |_| local::ohai()),
];

impl Subset {
    fn names(&self) -> std::str::Split<'static, char> {
        self.names.split(' ')
    }

    fn name(&self) -> &'static str {
        self.names().next().unwrap_or_default()
    }

    /// What the names of its facts start with.
    pub fn prefix(&self) -> &'static str {
        if matches!(self.name(), "facter" | "ohai") { self.name() } else { "ansible" }
    }
}

/// A name that is asked for outright is gathered, whatever else is left out.
pub fn select(request: &[String]) -> Result<Vec<&'static Subset>> {
    let known: BTreeSet<&str> = SUBSETS.iter().flat_map(Subset::names).collect();
    let minimal: BTreeSet<&str> = MINIMAL.split(' ').collect();
    let mut implied = if request.is_empty() { &known } else { &minimal }.clone();
    let (mut named, mut excluded) = (BTreeSet::new(), BTreeSet::new());
    for word in request {
        match (word.as_str(), word.strip_prefix('!')) {
            ("min", _) => {}
            ("all", _) => implied.extend(&known),
            (_, Some("min")) => excluded.extend(&minimal),
            (_, Some("all")) => excluded.extend(known.difference(&minimal)),
            (_, Some(name)) => {
                excluded.insert(name);
                excluded.extend(
                    SUBSETS
                        .iter()
                        .filter(|subset| subset.name() == name)
                        .flat_map(Subset::names)
                        .map(|name| name as &str),
                );
            }
            (name, _) if known.contains(name) => drop(named.insert(name)),
            (name, _) => {
                let allowed = Vec::from_iter(known).join(", ");
                bail!("Bad subset '{name}' given to Ansible. gather_subset options allowed: all, {allowed}");
            }
        }
    }
    named.extend(implied.difference(&excluded));
    let wanted = |subset: &&Subset| subset.names().any(|name| named.contains(name));
    let chosen: Vec<_> = SUBSETS.iter().filter(wanted).map(Subset::name).collect();
    let brought = COMPANIONS.iter().filter(|(name, _)| chosen.contains(name)).flat_map(|(_, others)| others.split(' '));
    let chosen: BTreeSet<_> = brought.chain(chosen.iter().copied()).collect();
    Ok(SUBSETS.iter().filter(|subset| chosen.contains(subset.name())).collect())
}

#[cfg(test)]
mod tests {
    fn names(request: &str) -> Vec<&'static str> {
        let request: Vec<_> = request.split(' ').map(str::to_owned).collect();
        super::select(&request).unwrap().into_iter().map(super::Subset::name).collect()
    }

    #[test]
    fn a_named_fact_brings_its_subset_and_companions() {
        assert_eq!(names("!all !min default_ipv4"), ["platform", "distribution", "network"]);
    }

    #[test]
    fn leaving_one_out_does_not_ask_for_the_rest() {
        assert_eq!(names("!hardware"), names("min"));
        assert!(names("all !hardware").contains(&"network") && !names("all !hardware").contains(&"hardware"));
    }
}
