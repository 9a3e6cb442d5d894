//! What `ipaddr` can be asked about an address.

use ferrible_value::{Error, Result, Value};
use num_bigint::BigInt;

use super::network::Network;

const NO: Value = Value::Bool(false);
const MAPPED: u128 = 0xffff << 32;
const LOOPBACK: &[&str] = &["127.0.0.0/8", "::1"];
const LINK_LOCAL: &[&str] = &["169.254.0.0/16", "fe80::/10"];
const MULTICAST: &[&str] = &["224.0.0.0/4", "ff00::/8"];
/// What IANA's special-purpose registries mark as not globally reachable, besides loopback and link-local.
const PRIVATE: &[&str] = &[
    "0.0.0.0/8",
    "10.0.0.0/8",
    "100.64.0.0/10",
    "172.16.0.0/12",
    "192.0.0.0/24",
    "192.0.2.0/24",
    "192.168.0.0/16",
    "198.18.0.0/15",
    "198.51.100.0/24",
    "203.0.113.0/24",
    "240.0.0.0/4",
    "::",
    "::ffff:0:0/96",
    "64:ff9b:1::/48",
    "100::/64",
    "2001::/23",
    "2001:db8::/32",
    "fc00::/7",
];

/// The answer is none or false when the question doesn't apply. `written` is the address as it was given.
pub(super) fn answer(network: Network, written: &Value, query: &str) -> Result<Value> {
    let is_single = network.hostmask() == 0;
    let is_first = network.address == network.first();
    // In a pair, the first address is a host's too.
    let is_host = !is_first || network.hostmask() <= 1;
    let show = |address| network.show(address);
    let itself = |is_so: bool| is_so.then(|| written.clone()).into();
    let plain = if network.has_prefix { network.into() } else { Value::from(network.ip()) };
    let is_private = || [PRIVATE, LOOPBACK, LINK_LOCAL].iter().any(|networks| network.is_within(networks));
    Ok(match query {
        "" => plain,
        "bool" => true.into(),
        "address" | "ip" => (is_host || network.bits == 128).then(|| network.ip()).into(),
        "host" => is_host.then_some(network).into(),
        "address/prefix" | "host/prefix" | "gateway" | "gw" | "hostnet" | "router" => {
            if is_single || network.is_usable(network.address) { network.into() } else { NO }
        }
        "ip/prefix" => (is_host && !is_single).then_some(network).into(),
        "ip_netmask" => (is_host && !is_single).then(|| format!("{} {}", network.ip(), show(network.netmask()))).into(),
        "net" => (is_first && !is_single).then_some(network).into(),
        "cidr" => network.into(),
        "subnet" | "network/prefix" => network.subnet().into(),
        "network" | "network_id" => show(network.first()).into(),
        "netmask" => show(network.netmask()).into(),
        "hostmask" | "wildcard" => show(network.hostmask()).into(),
        "network_netmask" => format!("{} {}", show(network.first()), show(network.netmask())).into(),
        "network_wildcard" => format!("{} {}", show(network.first()), show(network.hostmask())).into(),
        "broadcast" => (network.hostmask() > 1).then(|| show(network.last())).into(),
        "prefix" => network.prefix.into(),
        "size" => (BigInt::from(network.hostmask()) + 1u8).into(),
        "size_usable" => network.usable().map_or(0, |(first, last)| last - first + 1).into(),
        "first_usable" | "last_usable" | "next_usable" | "previous_usable" | "range_usable" | "peer" => {
            usable(network, query)?
        }
        "int" if network.has_prefix => format!("{}/{}", network.address, network.prefix).into(),
        "int" => network.address.into(),
        "version" => (if network.bits == 32 { 4 } else { 6 }).into(),
        "type" => (if is_first && !is_single { "network" } else { "address" }).into(),
        "private" => itself(is_private()),
        "public" => itself(!is_private() && !network.is_within(MULTICAST) && !is_mask(network)),
        "loopback" | "lo" => itself(network.is_within(LOOPBACK)),
        "link-local" => itself(network.is_within(LINK_LOCAL)),
        "multicast" => itself(network.is_within(MULTICAST)),
        "unicast" => itself(!network.is_within(MULTICAST)),
        "revdns" => reverse_name(network).into(),
        "wrap" if network.bits == 32 => written.clone(),
        "wrap" if network.has_prefix => format!("[{}]/{}", network.ip(), network.prefix).into(),
        "wrap" => format!("[{}]", network.ip()).into(),
        "ipv4" if network.bits == 32 => written.clone(),
        "ipv4" if matches!(network.address >> 32, 0 | 0xffff) && network.prefix >= 96 => {
            Network { bits: 32, address: network.address & !MAPPED, prefix: network.prefix - 96, ..network }.into()
        }
        "ipv4" => NO,
        "ipv6" if network.bits == 128 => written.clone(),
        "ipv6" => {
            Network { bits: 128, address: network.address | MAPPED, prefix: network.prefix + 96, ..network }.into()
        }
        "6to4" if network.bits == 32 && (is_single || !is_first) && !network.is_within(MULTICAST) => {
            format!("2002:{:04x}:{:04x}::1/48", network.address >> 16, network.address & 0xffff).into()
        }
        "6to4" if network.is_within(&["2002::/16"]) && (is_single || !is_first) => written.clone(),
        "6to4" => NO,
        _ => match (query.parse::<i128>(), Network::parse(query)) {
            (Ok(_), _) if is_single => plain,
            (Ok(index), _) => network.nth(index).map_or(NO, |address| network.at(address).into()),
            (_, Some(range)) => itself(range.contains(network)),
            _ => return Err(Error::new(format_args!("ipaddr: unknown filter type: {query}"))),
        },
    })
}

fn usable(network: Network, query: &str) -> Result<Value> {
    if !network.has_prefix {
        return Err(Error::new("Not a network address"));
    }
    let Some((first, last)) = network.usable() else { return Ok(Value::None) };
    let address = match query {
        "first_usable" => first,
        "last_usable" => last,
        "next_usable" => network.address.wrapping_add(1),
        "previous_usable" => network.address.wrapping_sub(1),
        "range_usable" => return Ok(format!("{}-{}", network.show(first), network.show(last)).into()),
        _ if last - first == 1 && network.is_usable(network.address) => first + (last - network.address),
        _ => return Err(Error::new("Not a host of a point-to-point network")),
    };
    Ok(network.is_usable(address).then(|| network.show(address)).into())
}

fn is_mask(network: Network) -> bool {
    (0..=network.bits)
        .map(|prefix| Network { prefix, ..network })
        .any(|mask| [mask.netmask(), mask.hostmask()].contains(&network.address))
}

fn reverse_name(network: Network) -> String {
    if network.bits == 32 {
        return (0..4).map(|byte| format!("{}.", network.address >> (8 * byte) & 0xff)).collect::<String>()
            + "in-addr.arpa.";
    }
    (0..32).map(|nibble| format!("{:x}.", network.address >> (4 * nibble) & 0xf)).collect::<String>() + "ip6.arpa."
}
