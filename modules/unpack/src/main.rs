//! Unpacks standard input to standard output.
//!
//! This program is sent as it is, so what is shipped is built with `--cfg ferrible_bare`, without a C library, which
//! alone would be a hundred times its size.
#![cfg_attr(ferrible_bare, no_std, no_main)]

#[cfg_attr(ferrible_bare, path = "bare.rs")]
#[cfg_attr(not(ferrible_bare), path = "hosted.rs")]
mod system;

/// After a failed write it still reads to the stream's end, or the shell would be left to read the rest.
fn unpack(room: &mut [u8]) -> bool {
    let mut is_written = true;
    let write = |block: &[u8]| is_written = is_written && system::write_all(block).is_some();
    ferrible_unpack::unpack(room, system::read_exact, write).is_some() && is_written
}

#[cfg(not(ferrible_bare))]
fn main() -> std::process::ExitCode {
    u8::from(!unpack(&mut vec![0; ferrible_unpack::ROOM])).into()
}
