//! Standard input and output, for the builds that have a standard library.

use std::io::{self, Read, Write};

pub fn read(buffer: &mut [u8]) -> Option<usize> {
    io::stdin().read(buffer).ok()
}

pub fn write(bytes: &[u8]) -> Option<usize> {
    let mut output = io::stdout();
    output.write_all(bytes).and_then(|()| output.flush()).ok().map(|()| bytes.len())
}
