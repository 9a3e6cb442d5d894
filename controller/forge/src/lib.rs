//! Compiles, caches and hosts users' Rust modules, filters and tests.
//!
//! A source is a single `NAME.rs` or a folder with a `Cargo.toml`. Everything lives under one folder:
//!
//! | Folder | Holds |
//! |---|---|
//! | `sdk/` | The SDK's source, as each version of ferrible unpacked it |
//! | `packages/` | The Cargo packages that are generated around single files |
//! | `target/` | Cargo's work, shared so that dependencies compile once |
//! | `programs/` | Finished programs, by a hash of their source. Using one starts no process |

mod cache;
mod cargo;
mod files;
mod forge;
mod front_matter;
mod helper;
mod linker;
mod local;
mod package;
mod plugins;
mod scaffold;
mod sdk;
mod toolchain;

pub use cache::Program;
pub use forge::Forge;
pub use package::is_rust_source;
pub use plugins::RustPlugins;
pub use toolchain::NATIVE_TARGET;
