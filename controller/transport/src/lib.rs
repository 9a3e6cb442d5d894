//! A byte stream to a command on a host, as a given user.

pub mod askpass;
mod enter;
mod escalation;
#[cfg(feature = "ssh2")]
mod in_process;
mod inputs;
mod openssh;
mod ssh;
mod stream;
mod target;

pub use escalation::Become;
pub use inputs::{CommandLine, Keywords, Secret, Variables};
pub use stream::{Launch, Process, Stream, Transport};
pub use target::{Login, Target};
