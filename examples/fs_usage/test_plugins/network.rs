use std::net::Ipv4Addr;

/// `"10.0.0.1" is private_ip`.
pub fn private_ip(address: &str) -> bool {
    address.parse().is_ok_and(|address: Ipv4Addr| address.is_private())
}
