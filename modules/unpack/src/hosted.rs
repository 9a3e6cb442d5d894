//! Standard input and output, for the builds that have a standard library.

use std::io::{self, Read, Write};

pub fn read_exact(buffer: &mut [u8]) -> Option<()> {
    io::stdin().read_exact(buffer).ok()
}

pub fn write_all(bytes: &[u8]) -> Option<()> {
    io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()).ok()
}
