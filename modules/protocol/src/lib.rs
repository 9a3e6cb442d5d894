//! The messages between the controller and a host's session, and how a session is started.
//!
//! The controller has one pipe to each host, to a session that runs as the login user. That session forks a child for
//! each call, or relays the call to a become session that it started. The same frames travel on every one of these hops.

pub mod bootstrap;
mod frame;
mod messages;
mod shell;
pub mod tree;
mod wire;

use std::io::Read;
use std::time::Duration;

pub use frame::{Frame, Inbox, Kind, LARGE_BODY, Outbox, SMALL_BODY};
pub use messages::{Attachment, Blob, Detached, Escalation, Request, Setup, Shipped, Store};
pub use nix::poll::PollFlags;
pub use shell::{Aside, Shell, ready};
pub use wire::Wire;

/// How often each end shows that it is alive.
pub const HEARTBEAT: Duration = Duration::from_secs(5);
/// The size of the pieces in which files are streamed.
pub const CHUNK: usize = 128 << 10;
/// How many bytes of attachments may be on their way. It bounds a session's memory, and fills 1 Gbit/s at 60 ms.
pub const WINDOW: usize = 8 << 20;

/// What a request names as its module, to have a Python module run.
pub const PYTHON: &str = "<python>";

/// Sixteen hexadecimal digits that nobody can guess.
pub fn random_name() -> std::io::Result<String> {
    let mut bytes = [0; 8];
    std::fs::File::open("/dev/urandom")?.read_exact(&mut bytes)?;
    Ok(format!("{:016x}", u64::from_le_bytes(bytes)))
}
