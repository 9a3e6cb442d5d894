//! Interfaces, addresses, the default routes and the resolver.

mod interface;
mod netlink;

use std::collections::{BTreeSet, HashMap};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ferrible_sdk::command::find_bin;
use ferrible_sdk::prelude::*;

use self::netlink::Address;
use crate::read;

/// The default address is the one that would be used to reach these. They are Ansible's choice, and are never contacted.
const FAR_AWAY: [IpAddr; 2] =
    [IpAddr::V4(Ipv4Addr::new(8, 8, 8, 8)), IpAddr::V6(Ipv6Addr::new(0x2404, 0x6800, 0x400a, 0x800, 0, 0, 0, 0x1012))];

pub fn facts() -> Value {
    let has_ethtool = find_bin("ethtool").is_some();
    let (mut interfaces, mut names) = (Map::new(), HashMap::new());
    for name in read::folder("/sys/class/net").into_iter().filter(|name| name != "bonding_masters") {
        let mut facts = interface::describe(&name);
        if has_ethtool {
            interface::add_ethtool_facts(&name, &mut facts);
        }
        if let Ok(index) = nix::net::if_::if_nametoindex(name.as_str()) {
            names.insert(index, name.clone());
        }
        interfaces.insert(name, facts);
    }
    let mut addresses = netlink::addresses();
    addresses.retain(|address| names.contains_key(&address.interface));
    addresses.sort_by_key(|address| (address.interface, address.secondary));
    for address in &addresses {
        attach(address, &names[&address.interface], &mut interfaces);
    }
    let all = |ipv6: bool| -> Value {
        let outward = addresses.iter().map(|address| address.ip).filter(|ip| ip.is_ipv6() == ipv6 && !ip.is_loopback());
        outward.map(|ip| ip.to_string()).collect()
    };
    let [default_ipv4, default_ipv6] =
        FAR_AWAY.map(|far| default_address(far, &addresses, &names, &interfaces).unwrap_or_else(|| json!({})));
    let mut facts = json!({
        "interfaces": interfaces.keys().map(|name| name.replace(':', "_")).collect::<Value>(),
        "default_ipv4": default_ipv4,
        "default_ipv6": default_ipv6,
        "all_ipv4_addresses": all(false),
        "all_ipv6_addresses": all(true),
        "locally_reachable_ips": {"ipv4": locally_reachable(false), "ipv6": locally_reachable(true)},
    });
    for (name, interface) in interfaces {
        facts[name.replace(':', "_")] = interface;
    }
    facts
}

fn describe(address: &Address) -> Value {
    let (ip, prefix) = (address.ip.to_string(), address.prefix.to_string());
    let IpAddr::V4(ipv4) = address.ip else {
        let scopes = [(0, "global"), (200, "site"), (253, "link"), (254, "host")];
        let scope = scopes.into_iter().find(|(number, _)| *number == address.scope).map_or("nowhere", |(_, name)| name);
        return json!({"address": ip, "prefix": prefix, "scope": scope});
    };
    let mask = Ipv4Addr::from(!u32::MAX.checked_shr(address.prefix.into()).unwrap_or(0));
    let broadcast = address.broadcast.map(|ip| ip.to_string()).unwrap_or_default();
    json!({"address": ip, "broadcast": broadcast, "netmask": mask.to_string(), "network": (ipv4 & mask).to_string(), "prefix": prefix})
}

fn push(facts: &mut Value, list: &str, item: Value) {
    match &mut facts[list] {
        Value::Array(items) => items.push(item),
        absent => *absent = json!([item]),
    }
}

/// Files an address under its interface. An alias such as `eth0:1` counts as an interface of its own.
fn attach(address: &Address, device: &str, interfaces: &mut Map) {
    let owner = address.label.as_deref().unwrap_or(device);
    let facts = interfaces.entry(owner).or_insert_with(|| json!({}));
    if address.ip.is_ipv6() {
        push(facts, "ipv6", describe(address));
    } else if address.secondary || facts.get("ipv4").is_some() {
        push(facts, "ipv4_secondaries", describe(address));
    } else {
        facts["ipv4"] = describe(address);
    }
    if address.secondary && owner != device {
        push(&mut interfaces[device], "ipv4_secondaries", describe(address));
    }
}

fn default_address(
    far: IpAddr,
    addresses: &[Address],
    names: &HashMap<u32, String>,
    interfaces: &Map,
) -> Option<Value> {
    let route = netlink::route_to(far)?;
    let mut facts = json!({});
    if let Some(address) = addresses.iter().find(|address| Some(address.ip) == route.source) {
        facts = describe(address);
        let holder = &interfaces[&names[&address.interface]];
        facts["macaddress"] = holder.get("macaddress").cloned().unwrap_or_else(|| json!(""));
        facts["mtu"] = holder["mtu"].clone();
        facts["type"] = holder["type"].clone();
        if let Some(alias) = &address.label {
            facts["alias"] = json!(alias);
        }
    }
    facts["interface"] = json!(names.get(&route.interface)?);
    if let Some(gateway) = route.gateway {
        facts["gateway"] = json!(gateway.to_string());
    }
    Some(facts)
}

fn locally_reachable(ipv6: bool) -> Vec<String> {
    let single = if ipv6 { 128 } else { 32 };
    let written = |(ip, prefix): (IpAddr, u8)| if prefix == single { ip.to_string() } else { format!("{ip}/{prefix}") };
    let mut seen = BTreeSet::new();
    netlink::local_networks(ipv6).into_iter().filter(|network| seen.insert(*network)).map(written).collect()
}

pub fn dns() -> Value {
    json!({"dns": parse_resolver(&read::file("/etc/resolv.conf").unwrap_or_default())})
}

fn parse_resolver(configuration: &str) -> Value {
    let mut dns = json!({});
    for line in configuration.lines() {
        let mut words = line.split_whitespace();
        match words.next() {
            Some("nameserver") => words.for_each(|server| push(&mut dns, "nameservers", server.into())),
            Some("domain") => dns["domain"] = json!(words.next()),
            Some(list @ ("search" | "sortlist")) => dns[list] = words.collect(),
            Some("options") => {
                dns["options"] = words
                    .map(|option| {
                        option.split_once(':').map_or((option, json!(true)), |(name, value)| (name, json!(value)))
                    })
                    .collect();
            }
            _ => {}
        }
    }
    dns
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_resolver_is_read() {
        let dns = parse_resolver("# note\nnameserver 10.0.0.1\nnameserver ::1\nsearch a b\noptions ndots:2 rotate\n");
        assert_eq!(
            dns,
            json!({"nameservers": ["10.0.0.1", "::1"], "search": ["a", "b"], "options": {"ndots": "2", "rotate": true}})
        );
    }
}
