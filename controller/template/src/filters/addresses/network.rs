//! An IPv4 or IPv6 address with a prefix length.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ferrible_value::Value;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Network {
    /// 32 or 128.
    pub bits: u32,
    pub address: u128,
    pub prefix: u32,
    /// It was written with a prefix or mask.
    pub has_prefix: bool,
}

impl Network {
    /// An address or its number, then perhaps `/` and a prefix length, netmask or hostmask.
    pub fn parse(text: &str) -> Option<Network> {
        let (address, mask) = text.split_once('/').map_or((text, None), |(address, mask)| (address, Some(mask)));
        let number = |text: &str| text.parse::<u128>().ok().filter(|_| !text.starts_with('+'));
        let (bits, address) = match (address.parse().ok(), number(address)) {
            (Some(IpAddr::V4(address)), _) => (32, u32::from(address).into()),
            (Some(IpAddr::V6(address)), _) => (128, address.into()),
            (None, whole) => (if whole? >> 32 == 0 && mask.and_then(number) <= Some(32) { 32 } else { 128 }, whole?),
        };
        let host = Network { bits, address, prefix: bits, has_prefix: mask.is_some() };
        let Some(mask) = mask else { return Some(host) };
        let mut candidates = (0..=bits).map(|prefix| Network { prefix, ..host });
        match number(mask) {
            Some(length) => candidates.find(|network| u128::from(network.prefix) == length),
            None => {
                let mask = Network::parse(mask).filter(|mask| mask.bits == bits && !mask.has_prefix)?.address;
                candidates
                    .clone()
                    .find(|network| network.netmask() == mask)
                    .or_else(|| candidates.find(|network| network.hostmask() == mask))
            }
        }
    }

    pub fn of(value: &Value) -> Option<Network> {
        matches!(value.type_name(), "str" | "int")
            .then(|| Network::parse(&value.to_text()))
            .flatten()
            .filter(|_| value.is_truthy())
    }

    pub fn hostmask(self) -> u128 {
        u128::MAX.checked_shr(128 - (self.bits - self.prefix)).unwrap_or(0)
    }

    pub fn netmask(self) -> u128 {
        Network { prefix: 0, ..self }.hostmask() & !self.hostmask()
    }

    pub fn first(self) -> u128 {
        self.address & !self.hostmask()
    }

    pub fn last(self) -> u128 {
        self.address | self.hostmask()
    }

    /// The network itself, without the host's part.
    pub fn subnet(self) -> Network {
        self.at(self.first())
    }

    pub fn at(self, address: u128) -> Network {
        Network { address, ..self }
    }

    /// The widest or narrowest network with this prefix length around the address.
    pub fn resized(self, prefix: u32) -> Network {
        Network { prefix, ..self }.subnet()
    }

    /// The first and last addresses that hosts can have. In a pair, both can.
    pub fn usable(self) -> Option<(u128, u128)> {
        match self.hostmask() {
            0 => None,
            1 => Some((self.first(), self.last())),
            _ => Some((self.first() + 1, self.last() - 1)),
        }
    }

    pub fn is_usable(self, address: u128) -> bool {
        self.usable().is_some_and(|(first, last)| (first..=last).contains(&address))
    }

    pub fn contains(self, other: Network) -> bool {
        self.bits == other.bits && self.first() <= other.first() && other.last() <= self.last()
    }

    /// Whether the address is in one of these networks.
    pub fn is_within(self, networks: &[&str]) -> bool {
        let host = Network { prefix: self.bits, ..self };
        networks.iter().filter_map(|network| Network::parse(network)).any(|network| network.contains(host))
    }

    /// The address at a position in the network, counting from the end if it is negative.
    pub fn nth(self, index: i128) -> Option<u128> {
        let address =
            if index < 0 { self.last().checked_add_signed(index + 1) } else { self.first().checked_add_signed(index) };
        address.filter(|address| (self.first()..=self.last()).contains(address))
    }

    /// An address of this family, as text.
    pub fn show(self, address: u128) -> String {
        if self.bits == 32 { Ipv4Addr::from(address as u32).to_string() } else { Ipv6Addr::from(address).to_string() }
    }

    pub fn ip(self) -> String {
        self.show(self.address)
    }
}

impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.ip(), self.prefix)
    }
}

impl From<Network> for Value {
    fn from(network: Network) -> Value {
        network.to_string().into()
    }
}
