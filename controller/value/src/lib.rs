//! The one Value type, with source position and trust; YAML, JSON and vault.

mod convert;
mod equality;
mod error;
pub mod json;
mod list;
pub mod literal;
mod loader;
mod map;
pub mod notice;
mod object;
mod origin;
pub mod paths;
mod plain;
mod print;
mod text;
mod value;
pub mod vault;
mod vaulted;
pub mod yaml;

pub use error::{Error, ErrorKind, Result, nearest};
pub use list::List;
pub use loader::Loader;
pub use map::Map;
pub use object::Object;
pub use origin::{Origin, Source};
pub use text::Text;
pub use value::{Date, Value};
pub use vaulted::{Decrypt, Vaulted};

/// The deepest nesting that is read, so that whatever walks a value has stack enough.
const MAX_DEPTH: usize = 128;
/// The longest integer that is read. Python has the same limit, because conversion takes quadratic time.
const MAX_DIGITS: usize = 4300;
const BOM: &[u8] = "\u{feff}".as_bytes();
