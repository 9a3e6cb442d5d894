//! The connections to a port, from Linux's tables.

use std::fs;
use std::net::{IpAddr, ToSocketAddrs};

use ferrible_sdk::prelude::*;

use super::WaitFor;

/// In the kernel's order, which numbers them from 1.
const STATES: [&str; 11] = [
    "ESTABLISHED",
    "SYN_SENT",
    "SYN_RECV",
    "FIN_WAIT1",
    "FIN_WAIT2",
    "TIME_WAIT",
    "CLOSE",
    "CLOSE_WAIT",
    "LAST_ACK",
    "LISTEN",
    "CLOSING",
];

pub struct Watch {
    local: Vec<IpAddr>,
    port: u16,
    states: Vec<usize>,
    excluded: Vec<IpAddr>,
}

impl Watch {
    pub fn new(args: &WaitFor, port: u16) -> Result<Self> {
        let number = |name: &String| {
            let position = STATES.iter().position(|state| state == name);
            position
                .map(|position| position + 1)
                .with_context(|| format!("unknown active_connection_state ({name}) defined"))
        };
        let excluded = args.exclude_hosts.iter().flatten().map(|host| addresses(host));
        Ok(Self {
            states: args.active_connection_states.iter().map(number).collect::<Result<_>>()?,
            local: addresses(&args.host)?,
            port,
            excluded: excluded.collect::<Result<Vec<_>>>()?.concat(),
        })
    }

    pub fn any(&self) -> Result<bool> {
        let ipv4 = fs::read_to_string("/proc/net/tcp").context("state=drained needs Linux's /proc/net/tcp")?;
        let ipv6 = fs::read_to_string("/proc/net/tcp6").unwrap_or_default();
        Ok(ipv4.lines().chain(ipv6.lines()).any(|row| self.counts(row) == Some(true)))
    }

    fn counts(&self, row: &str) -> Option<bool> {
        let mut columns = row.split_whitespace().skip(1);
        let ((local, port), (remote, _)) = (endpoint(columns.next()?)?, endpoint(columns.next()?)?);
        let state = usize::from_str_radix(columns.next()?, 16).ok()?;
        let watched = self.local.iter().any(|address| *address == local || address.is_unspecified());
        Some(watched && port == self.port && self.states.contains(&state) && !self.excluded.contains(&remote))
    }
}

fn addresses(host: &str) -> Result<Vec<IpAddr>> {
    let resolved = (host, 0).to_socket_addrs().with_context(|| format!("cannot resolve {host}"))?;
    Ok(resolved.map(|address| address.ip().to_canonical()).collect())
}

/// `0100007F:1F90`: the address in 32-bit words of the machine's own byte order, then the port.
fn endpoint(column: &str) -> Option<(IpAddr, u16)> {
    let (address, port) = column.split_once(':')?;
    let mut bytes = Vec::new();
    for start in (0..address.len()).step_by(8) {
        bytes.extend(u32::from_str_radix(address.get(start..start + 8)?, 16).ok()?.to_ne_bytes());
    }
    let address = <[u8; 4]>::try_from(&*bytes).map(IpAddr::from).or(<[u8; 16]>::try_from(&*bytes).map(IpAddr::from));
    Some((address.ok()?.to_canonical(), u16::from_str_radix(port, 16).ok()?))
}
