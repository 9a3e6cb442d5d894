//! IP and MAC addresses: the `ipaddr` family of ansible.utils.

mod network;
mod query;

use ferrible_value::{Error, List, Result, Text, Value};
use itertools::Itertools;
use num_bigint::BigInt;

use self::network::Network;
use crate::builtin::{Builtin, builtin, expected};

pub(super) const FILTERS: &[Builtin] = &[
    builtin!(["ansible.utils.ipaddr"] => ipaddr(value, query = "", version)),
    builtin!(["ansible.utils.ipv4"] => ipv4(value, query = "")),
    builtin!(["ansible.utils.ipv6"] => ipv6(value, query = "")),
    builtin!(["ansible.utils.ipwrap"] => ipwrap(value, query = "")),
    builtin!(["ansible.utils.ipmath"] => ipmath(value, amount)),
    builtin!(["ansible.utils.ipsubnet"] => ipsubnet(value, query = "", index)),
    builtin!(["ansible.utils.nthhost"] => nthhost(value, query)),
    builtin!(["ansible.utils.next_nth_usable"] => next_nth_usable(value, offset)),
    builtin!(["ansible.utils.previous_nth_usable"] => previous_nth_usable(value, offset)),
    builtin!(["ansible.utils.network_in_network"] => network_in_network(value, test)),
    builtin!(["ansible.utils.network_in_usable"] => network_in_usable(value, test)),
    builtin!(["ansible.utils.reduce_on_network"] => reduce_on_network(value, network)),
    builtin!(["ansible.utils.cidr_merge"] => cidr_merge(value, action = "merge")),
    builtin!(["ansible.utils.ip4_hex"] => ip4_hex(arg, delimiter = "")),
    builtin!(["ansible.utils.slaac"] => slaac(value, query)),
    builtin!(["ansible.utils.hwaddr", "ansible.utils.macaddr"] => hwaddr(value, query = "")),
];

fn or_false(answer: Option<impl Into<Value>>) -> Value {
    answer.map_or(Value::Bool(false), Into::into)
}

fn required(value: &Value) -> Result<Network> {
    Network::of(value).ok_or_else(|| Error::new(format_args!("You must pass a valid IP address; {value} is invalid")))
}

fn whole_number(value: &Value) -> Result<i128> {
    value.to_text().trim().parse().map_err(|_| expected("an integer", value))
}

/// `'10.1.2.3/24' | ipaddr('network')` is `'10.1.2.0'`. What is no address gives false, and is dropped from a list.
fn ipaddr(value: Value, query: Text, version: Option<i64>) -> Result<Value> {
    let answer = |item: &Value| {
        let is_wanted =
            |network: &Network| version.is_none_or(|version| version == 0 || (version == 4) == (network.bits == 32));
        Network::of(item).filter(is_wanted).map_or(Ok(false.into()), |network| query::answer(network, item, &query))
    };
    match &value {
        Value::List(items) => items.iter().map(answer).filter_ok(Value::is_truthy).collect(),
        Value::None | Value::Map(_) | Value::Float(_) => Err(expected("an address or a list of them", &value)),
        single => answer(single),
    }
}

/// `addresses | ipv4` keeps the IPv4 addresses.
fn ipv4(value: Value, query: Text) -> Result<Value> {
    ipaddr(value, query, Some(4))
}

/// `addresses | ipv6` keeps the IPv6 addresses.
fn ipv6(value: Value, query: Text) -> Result<Value> {
    ipaddr(value, query, Some(6))
}

/// `'::1' | ipwrap` is `'[::1]'`. Anything else is left alone.
fn ipwrap(value: Value, query: Text) -> Result<Value> {
    if let Value::List(items) = &value {
        return items.iter().map(|item| ipwrap(item.clone(), query.clone())).collect();
    }
    let answer = Network::of(&value).map(|network| query::answer(network, &value, &query)).transpose()?;
    match answer.as_ref().and_then(|answer| Some((Network::of(answer)?, answer))) {
        Some((network, answer)) => query::answer(network, answer, "wrap"),
        None => Ok(value),
    }
}

/// `'10.0.0.5' | ipmath(1)` is `'10.0.0.6'`.
fn ipmath(value: Value, amount: Value) -> Result<String> {
    let network = required(&value)?;
    let address = network.address.checked_add_signed(whole_number(&amount)?);
    let address = address.filter(|address| *address <= network.resized(0).last());
    address.map(|address| network.show(address)).ok_or_else(|| Error::new("the result is outside the address space"))
}

/// `'10.0.0.0/16' | ipsubnet(20, 1)` is `'10.0.16.0/20'`, and without an index it counts them. For an address, it
/// gives the networks around it; given a network, the position within that.
fn ipsubnet(value: Value, query: Text, index: Option<Value>) -> Result<Value> {
    let Some(network) = Network::of(&value) else { return Ok(false.into()) };
    if query.is_empty() {
        return Ok(network.subnet().into());
    }
    let Ok(prefix) = query.parse::<u32>() else {
        let outer = required(&query.clone().into())?;
        if !outer.contains(network) {
            return Err(Error::new(format_args!("{value} is not in the subnet {query}")));
        }
        let position = (network.first() - outer.first()).checked_shr(network.bits - network.prefix).unwrap_or(0);
        return Ok((BigInt::from(position) + 1u8).to_string().into());
    };
    let index = index.as_ref().map(whole_number).transpose()?;
    if prefix > network.bits {
        return Ok(false.into());
    }
    if network.hostmask() == 0 || network.address != network.first() {
        let lengths: Vec<u32> = (prefix..network.prefix).collect();
        let position = crate::python::access::position(&index.unwrap_or(0).into(), lengths.len());
        return Ok(or_false(position.map(|position| network.resized(lengths[position]))));
    }
    let extra_bits =
        prefix.checked_sub(network.prefix).ok_or_else(|| Error::new("Requested subnet size is invalid"))?;
    let Some(index) = index else { return Ok((BigInt::from(1) << extra_bits).to_string().into()) };
    let positions = Network { bits: 128, address: 0, prefix: 128 - extra_bits, ..network };
    let offset = positions.nth(index).map(|position| position.checked_shl(network.bits - prefix).unwrap_or(0));
    Ok(or_false(offset.map(|offset| network.at(network.first() + offset).resized(prefix))))
}

/// `'10.0.0.0/24' | nthhost(5)` is `'10.0.0.5'`.
fn nthhost(value: Value, index: Value) -> Result<Value> {
    let index = whole_number(&index)?;
    Ok(or_false(Network::of(&value).and_then(|network| Some(network.show(network.nth(index)?)))))
}

/// `'10.0.0.5/24' | next_nth_usable(2)` is `'10.0.0.7'`.
fn next_nth_usable(value: Value, offset: i64) -> Value {
    let Some(network) = Network::of(&value) else { return false.into() };
    let address = network.address.checked_add_signed(offset.into()).filter(|address| network.is_usable(*address));
    address.map(|address| network.show(address)).into()
}

/// `'10.0.0.5/24' | previous_nth_usable(2)` is `'10.0.0.3'`.
fn previous_nth_usable(value: Value, offset: i64) -> Value {
    next_nth_usable(value, offset.saturating_neg())
}

/// `'10.0.0.0/24' | network_in_network('10.0.0.0/25')` is true.
fn network_in_network(outer: Value, inner: Value) -> Result<bool> {
    Ok(required(&outer)?.contains(required(&inner)?))
}

/// Like `network_in_network`, but the network's own address and its broadcast address don't count.
fn network_in_usable(outer: Value, inner: Value) -> Result<bool> {
    let (outer, inner) = (required(&outer)?, required(&inner)?);
    Ok(outer.contains(inner)
        && (outer.hostmask() == 0 || (outer.is_usable(inner.first()) && outer.is_usable(inner.last()))))
}

/// `addresses | reduce_on_network('10.0.0.0/24')` keeps those inside it.
fn reduce_on_network(addresses: List, network: Value) -> Result<Value> {
    let outer = required(&network)?;
    Ok(addresses.iter().filter(|address| Network::of(address).is_some_and(|inner| outer.contains(inner))).collect())
}

/// `['10.0.0.0/25', '10.0.0.128/25'] | cidr_merge` is `['10.0.0.0/24']`. `'span'` gives one network around them all.
fn cidr_merge(values: List, action: Text) -> Result<Value> {
    let networks = values.iter().map(|value| required(value).map(Network::subnet)).collect::<Result<Vec<_>>>()?;
    match (action.as_str(), networks.first()) {
        ("merge", _) => Ok(merge(networks).into_iter().collect()),
        ("span", None) => Ok(Value::None),
        ("span", Some(first)) => {
            let mut around = (0..=first.prefix).rev().map(|prefix| first.resized(prefix));
            let span = around.find(|span| networks.iter().all(|network| span.contains(*network)));
            span.map(Value::from).ok_or_else(|| Error::new("cidr_merge: cannot span IPv4 and IPv6"))
        }
        _ => Err(Error::new(format_args!("cidr_merge: invalid action '{action}'"))),
    }
}

fn merge(networks: Vec<Network>) -> Vec<Network> {
    let mut merged: Vec<Network> = Vec::new();
    for mut network in networks.into_iter().sorted() {
        if merged.last().is_some_and(|last| last.contains(network)) {
            continue;
        }
        let is_other_half = |half: &Network, of: Network| {
            half.prefix == of.prefix && of.resized(of.prefix.saturating_sub(1)).contains(*half)
        };
        while merged.pop_if(|last| is_other_half(last, network)).is_some() {
            network = network.resized(network.prefix.saturating_sub(1));
        }
        merged.push(network);
    }
    merged
}

/// `'10.0.0.1' | ip4_hex(':')` is `'0a:00:00:01'`.
fn ip4_hex(value: Value, delimiter: Text) -> Result<String> {
    let network = Some(required(&value)?)
        .filter(|network| network.bits == 32)
        .ok_or_else(|| Error::new("not an IPv4 address"))?;
    Ok((network.address as u32).to_be_bytes().map(|byte| format!("{byte:02x}")).join(&delimiter))
}

fn parse_mac(text: &str) -> Option<[u8; 6]> {
    let groups: Vec<&str> = text.split([':', '-', '.']).collect();
    let width = 12 / groups.len();
    let digits: String = groups.iter().map(|group| format!("{group:0>width$}")).collect();
    let is_whole = groups.iter().all(|group| (1..=width).contains(&group.len())) && text.len() > 10;
    hex::decode(digits).ok().filter(|_| is_whole)?.try_into().ok()
}

/// `'fd00::/64' | slaac('00:50:b6:aa:99:e2')` is `'fd00::250:b6ff:feaa:99e2'`.
fn slaac(value: Value, mac: Text) -> Value {
    let network = Network::of(&value).filter(|network| network.bits == 128);
    or_false(network.zip(parse_mac(&mac)).map(|(network, [a, b, c, d, e, f])| {
        network.show(network.first().wrapping_add(u64::from_be_bytes([a ^ 2, b, c, 0xff, 0xfe, d, e, f]).into()))
    }))
}

/// `'1a:2b:3c:4d:5e:6f' | hwaddr('cisco')` is `'1a2b.3c4d.5e6f'`.
fn hwaddr(text: Text, style: Text) -> Result<Value> {
    let Some(bytes) = parse_mac(&text) else {
        let refusal = || Error::new(format_args!("hwaddr: not a hardware address: {text}"));
        return if matches!(style.as_str(), "" | "bool") { Ok(Value::None) } else { Err(refusal()) };
    };
    let grouped = |size, separator| bytes.chunks(size).map(hex::encode).join(separator);
    Ok(match style.as_str() {
        "" => text.into(),
        "bool" => true.into(),
        "bare" => hex::encode_upper(bytes).into(),
        "int" => bytes.iter().fold(0, |number, byte| number << 8 | i64::from(*byte)).into(),
        "cisco" => grouped(2, ".").into(),
        "eui48" | "win" => grouped(1, "-").to_uppercase().into(),
        "linux" => grouped(1, ":").into(),
        "pgsql" | "postgresql" | "psql" => grouped(3, ":").into(),
        "unix" => bytes.map(|byte| format!("{byte:x}")).join(":").into(),
        _ => return Err(Error::new(format_args!("hwaddr: unknown filter type: {style}"))),
    })
}
