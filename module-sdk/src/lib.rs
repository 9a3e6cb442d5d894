//! Write Ansible modules in Rust.
//!
//! ```no_run
//! use ferrible_sdk::prelude::*;
//!
//! /// Count the lines of a file.
//! #[derive(Args)]
//! #[args(supports_check_mode)]
//! struct CountLines {
//!     /// The file to read.
//!     path: PathBuf,
//! }
//!
//! fn run(module: &Module, args: CountLines) -> Outcome {
//!     let text = std::fs::read_to_string(&args.path).context("cannot read the file")?;
//!     module.exit_json().set("lines", text.lines().count())
//! }
//!
//! fn main() {
//!     ferrible_sdk::main(run)
//! }
//! ```

// The derive macros name this crate, also when they are used inside it.
extern crate self as ferrible_sdk;

pub mod accounts;
pub mod clock;
pub mod command;
mod definition;
#[doc(hidden)]
pub mod derived;
mod docs;
mod error;
pub mod files;
pub mod link;
mod module;
mod name_services;
mod one_shot;
mod panics;
mod param;
#[doc(hidden)]
pub mod plugin;
mod report;
mod syslog;
mod testing;

pub use definition::Definition;
pub use error::{Context, Error, Result, os_error};
pub use ferrible_argspec::{self as argspec, Map, Opt, Removal, Spec, Type};
pub use ferrible_pycompat as pycompat;
pub use ferrible_sdk_derive::{Args, Choices, exports};
pub use module::Module;
#[doc(hidden)]
pub use name_services::limit_name_services;
pub use one_shot::{main, one_shot};
pub use param::{Args, Bits, Bytes, Json, Param};
pub use report::{Diff, Fields, Outcome, Report};
pub use serde_json::{Value, json};
pub use testing::{TestCall, TestResult, test};
pub use {nix, serde, serde_json};

/// What nearly every module needs.
pub mod prelude {
    pub use std::path::{Path, PathBuf};

    pub use crate::{
        Args, Bits, Bytes, Choices, Context, Definition, Diff, Error, Fields, Json, Map, Module, Outcome, Report,
        Result, Value, bail, json,
    };
}
