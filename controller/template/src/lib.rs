//! Jinja as Ansible means it: filters, tests and lookups.
//!
//! minijinja parses a template. Its tree is lowered once into one of our own, which is evaluated directly over
//! [`ferrible_value::Value`], so that trust marks survive, variables stay lazy and nothing is converted on the way.

mod analysis;
mod builtin;
mod cache;
mod conditional;
mod environment;
mod eval;
mod file;
mod filters;
mod globals;
mod lazy;
mod limits;
mod lookups;
mod markers;
pub mod pairs;
mod plugins;
mod predicates;
mod python;
mod registry;
mod scope;
pub mod search;
mod syntax;
mod templar;

pub use analysis::{Analysis, PluginUse};
pub use environment::Environment;
pub use file::FileOptions;
pub use filters::dictionaries::merge as combine;
pub use plugins::{PluginKind, Plugins};
pub use scope::{Overlay, Scope, scope_value};
pub use syntax::Syntax;
pub use templar::Templar;
