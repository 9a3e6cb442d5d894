//! The `setup` module, and the readers of a host's state that other modules share with it.

mod distribution;
mod hardware;
mod kernel;
mod local;
mod managers;
pub mod mounts;
mod network;
mod platform;
pub mod python;
pub mod read;
mod security;
mod session;
mod setup;
mod subsets;
pub mod systemd_bus;
mod virtualization;

use ferrible_sdk::prelude::*;

pub use distribution::Distribution;
pub use kernel::is_chroot;
pub use managers::{package_manager, service_manager, uses_systemd};
pub use platform::name_facts;

/// The modules that every host is sent.
pub fn modules() -> Vec<Definition> {
    vec![setup::definition()]
}

/// The modules that are sent only when a task needs them.
pub fn extra_modules() -> Vec<Definition> {
    Vec::new()
}
