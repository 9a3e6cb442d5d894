//! How far a template may go, so that a mistake ends in an error and not in a crash.

use ferrible_value::{Error, Result};

/// Variables within variables, macro calls, includes and levels of data, all counted together.
pub(crate) const DEPTH: u32 = 500;
pub(crate) const EXPRESSION_DEPTH: usize = 1000;
pub(crate) const TOKENS_IN_EXPRESSION: usize = 50_000;
pub(crate) const TEXT_BYTES: usize = 128 << 20;
pub(crate) const ITEMS: usize = 5_000_000;
pub(crate) const INTEGER_BITS: u64 = 1 << 16;

/// Runs one more level of a recursion, on a new stack segment if this one is nearly used up.
#[inline]
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(192 << 10, 2 << 20, work)
}

pub(crate) fn check_text(bytes: usize) -> Result<()> {
    if bytes > TEXT_BYTES {
        return Err(Error::new(format_args!("the text would be longer than the limit of {} MiB", TEXT_BYTES >> 20)));
    }
    Ok(())
}

pub(crate) fn check_items(count: usize) -> Result<()> {
    if count > ITEMS {
        return Err(Error::new(format_args!("the list would be longer than the limit of {ITEMS} items")));
    }
    Ok(())
}
