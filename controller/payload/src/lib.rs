//! Ship and start module binaries, and call them.

mod call;
mod connect;
mod connection;
mod failure;
mod mailbox;
mod pace;
mod payloads;
mod raw;
mod session;
mod sessions;
mod upload;

pub use call::{Artifact, Attachment, Call, Input, Program, Shipped};
pub use failure::Failure;
pub use pace::default_forks;
pub use payloads::{Builtin, Core, Extra, Payloads, Platform};
pub use raw::RawOutput;
pub use session::{Session, Sign, Ticket};
pub use sessions::Sessions;
