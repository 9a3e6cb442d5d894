//! The one Value type, with source position and trust; YAML, JSON and vault.

mod convert;
mod equality;
mod error;
mod list;
mod map;
pub mod notice;
mod object;
mod origin;
mod print;
mod text;
mod value;
mod vaulted;

pub use error::{Error, ErrorKind, Result, nearest};
pub use list::List;
pub use map::Map;
pub use object::Object;
pub use origin::{Origin, Source};
pub use text::Text;
pub use value::{Date, Value};
pub use vaulted::{Decrypt, Vaulted};
