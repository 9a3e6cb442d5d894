//! Inventory sources, groups and host patterns.

mod address;
mod formats;
mod groups;
mod inventory;
mod pattern;
mod plugins;
mod sources;
#[cfg(test)]
mod tests;
mod vars_folders;

pub use address::parse_address;
pub use formats::toml::dump as to_toml;
pub use groups::{Group, GroupId};
pub use inventory::{Host, HostId, Inventory};
pub use plugins::Plugins;
pub use sources::Context;
pub use vars_folders::{Entity, VarsFolders};
