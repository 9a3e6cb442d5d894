//! Asking the kernel for addresses and routes, as `ip` does. See rtnetlink(7). Nothing here sends a packet.

use std::io::{self, Read, Write};
use std::net::IpAddr;

const GET_ADDRESS: u16 = 22;
const GET_ROUTE: u16 = 26;
const REQUEST: u16 = 1;
const DUMP: u16 = 0x300;
const LAST_CONTROL_TYPE: u16 = 15;
const HEADER_SIZE: usize = 16;
const ADDRESS_HEADER_SIZE: usize = 8;
const ROUTE_HEADER_SIZE: usize = 12;
const INET: u8 = 2;
const INET6: u8 = 10;
const LOCAL_TABLE: u8 = 255;
const LOCAL_ROUTE: u8 = 2;

pub struct Address {
    pub interface: u32,
    pub ip: IpAddr,
    pub prefix: u8,
    pub broadcast: Option<IpAddr>,
    /// The alias, as in `eth0:1`, or else the interface's name. Only IPv4 has it.
    pub label: Option<String>,
    pub secondary: bool,
    pub scope: u8,
}

pub struct Route {
    pub interface: u32,
    pub source: Option<IpAddr>,
    pub gateway: Option<IpAddr>,
}

#[cfg(target_os = "linux")]
fn open() -> io::Result<std::fs::File> {
    use nix::sys::socket::{AddressFamily, SockFlag, SockProtocol, SockType, setsockopt, socket};
    use nix::{getsockopt_impl, libc, setsockopt_impl, sockopt_impl};
    sockopt_impl!(StrictCheck, Both, libc::SOL_NETLINK, libc::NETLINK_GET_STRICT_CHK, bool);
    let socket = socket(AddressFamily::Netlink, SockType::Raw, SockFlag::SOCK_CLOEXEC, SockProtocol::NetlinkRoute)?;
    // This has the kernel leave out other tables, which on a router are huge. Old kernels refuse, and send them all.
    let _ = setsockopt(&socket, StrictCheck, &true);
    Ok(socket.into())
}

#[cfg(not(target_os = "linux"))]
fn open() -> io::Result<std::fs::File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Sends one request, and gives `visit` the body of each answer.
fn ask(kind: u16, flags: u16, body: &[u8], visit: &mut dyn FnMut(&[u8])) -> io::Result<()> {
    let mut socket = open()?;
    let length = (HEADER_SIZE + body.len()) as u32;
    socket.write_all(
        &[&length.to_ne_bytes()[..], &kind.to_ne_bytes(), &(REQUEST | flags).to_ne_bytes(), &[0; 8], body].concat(),
    )?;
    let mut buffer = vec![0; 32 * 1024];
    loop {
        let count = socket.read(&mut buffer)?;
        let mut rest = &buffer[..count];
        while let Some(&[a, b, c, d, e, f]) = rest.first_chunk() {
            let length = u32::from_ne_bytes([a, b, c, d]) as usize;
            // The end of a dump and an error, such as "no route", are both control messages.
            let Some(body) = rest.get(HEADER_SIZE..length).filter(|_| u16::from_ne_bytes([e, f]) > LAST_CONTROL_TYPE)
            else {
                return Ok(());
            };
            visit(body);
            rest = rest.get(length.next_multiple_of(4)..).unwrap_or_default();
        }
        if flags != DUMP || count == 0 {
            return Ok(());
        }
    }
}

/// The value of the attribute numbered `wanted`, among those that follow a message's fixed part.
fn attribute(mut attributes: &[u8], wanted: u16) -> Option<&[u8]> {
    loop {
        let &[a, b, c, d] = attributes.first_chunk()?;
        let length = usize::from(u16::from_ne_bytes([a, b]));
        let value = attributes.get(4..length)?;
        if u16::from_ne_bytes([c, d]) == wanted {
            return Some(value);
        }
        attributes = attributes.get(length.next_multiple_of(4)..)?;
    }
}

fn ip(bytes: &[u8]) -> Option<IpAddr> {
    <[u8; 4]>::try_from(bytes).map(IpAddr::from).or_else(|_| <[u8; 16]>::try_from(bytes).map(IpAddr::from)).ok()
}

pub fn addresses() -> Vec<Address> {
    let parse = |body: &[u8]| {
        let (&[_, prefix, flags, scope, a, b, c, d], attributes) = body.split_first_chunk::<ADDRESS_HEADER_SIZE>()?;
        // 1 is the address, or on a point-to-point link the peer's, in which case 2 is ours.
        let [address, local, label, broadcast] = [1, 2, 3, 4].map(|number| attribute(attributes, number));
        let has_peer = local.is_some() && local != address;
        let ip_address = ip(local.or(address)?)?;
        Some(Address {
            interface: u32::from_ne_bytes([a, b, c, d]),
            ip: ip_address,
            prefix: if has_peer && ip_address.is_ipv4() { 32 } else { prefix },
            broadcast: broadcast.and_then(ip),
            label: label.map(|label| String::from_utf8_lossy(label).trim_end_matches('\0').to_owned()),
            secondary: flags & 1 != 0,
            scope,
        })
    };
    let mut found = Vec::new();
    let _ = ask(GET_ADDRESS, DUMP, &[0; ADDRESS_HEADER_SIZE], &mut |body| found.extend(parse(body)));
    found
}

/// The way that a packet for `destination` would take.
pub fn route_to(destination: IpAddr) -> Option<Route> {
    let (family, octets) = match destination {
        IpAddr::V4(address) => (INET, address.octets().to_vec()),
        IpAddr::V6(address) => (INET6, address.octets().to_vec()),
    };
    let mut request = vec![0; ROUTE_HEADER_SIZE];
    request[..2].copy_from_slice(&[family, octets.len() as u8 * 8]);
    request.extend([4 + octets.len() as u16, 1].into_iter().flat_map(u16::to_ne_bytes).chain(octets));
    let parse = |body: &[u8]| {
        let attributes = body.get(ROUTE_HEADER_SIZE..)?;
        let [interface, gateway, source] = [4, 5, 7].map(|number| attribute(attributes, number));
        Some(Route {
            interface: u32::from_ne_bytes(*interface?.first_chunk()?),
            source: source.and_then(ip),
            gateway: gateway.and_then(ip),
        })
    };
    let mut found = None;
    ask(GET_ROUTE, 0, &request, &mut |body| found = parse(body)).ok()?;
    found
}

/// The networks, as address and prefix, whose packets are delivered to this host itself.
pub fn local_networks(ipv6: bool) -> Vec<(IpAddr, u8)> {
    let mut request = [0; ROUTE_HEADER_SIZE];
    (request[0], request[4]) = (if ipv6 { INET6 } else { INET }, LOCAL_TABLE);
    let parse = |body: &[u8]| {
        let (header, attributes) = body.split_first_chunk::<ROUTE_HEADER_SIZE>()?;
        let wanted = header[0] == request[0] && header[4] == LOCAL_TABLE && header[7] == LOCAL_ROUTE;
        Some((ip(attribute(attributes, 1).filter(|_| wanted)?)?, header[1]))
    };
    let mut found = Vec::new();
    let _ = ask(GET_ROUTE, DUMP, &request, &mut |body| found.extend(parse(body)));
    found
}
