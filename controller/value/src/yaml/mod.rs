//! YAML 1.1, read and written as PyYAML does.

mod dump;
mod read;
mod scalar;
#[cfg(test)]
mod tests;

pub use dump::{Style, dump};
pub use read::{Duplicates, Reader};

use crate::{Result, Value};

/// One document of plain data: untrusted, and without origins.
pub fn parse(text: &str) -> Result<Value> {
    Reader::default().one(text)
}

/// Every document of a stream, as [`parse`] reads one.
pub fn parse_all(text: &str) -> Result<Vec<Value>> {
    Reader::default().all(text)
}
