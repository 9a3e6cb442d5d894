//! Settings, each declared once: ansible.cfg, the environment, variables, and their precedence.

mod config;
mod file;
mod ini;
mod setting;
pub mod settings;
#[cfg(test)]
mod tests;
mod typed;

pub use config::{Config, Provenance, Variables};
pub use ini::{Dialect, Ini};
pub use setting::{Info, Kind, Plugin, Setting};
pub use typed::Typed;
