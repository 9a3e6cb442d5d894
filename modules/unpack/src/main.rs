//! Inflates one gzip stream from standard input to standard output, and fails unless its checksum holds.
//!
//! A host's own gzip takes four times as long, and may be missing. This program is sent as it is, so what is shipped
//! is built with `--cfg ferrible_bare`, without a C library, which alone would be twenty times its size.
#![cfg_attr(ferrible_bare, no_std, no_main)]

#[cfg_attr(ferrible_bare, path = "bare.rs")]
#[cfg_attr(not(ferrible_bare), path = "hosted.rs")]
mod system;

use zlib_rs::{Inflate, InflateFlush, Status};

/// zlib's way to ask for gzip's header, and the largest window.
const GZIP: u8 = 16 + 15;

/// After a failed write it still reads to the stream's end, or the shell would be left to read the rest.
fn unpack() -> bool {
    let (mut packed, mut plain) = ([0; 64 << 10], [0; 256 << 10]);
    let (mut inflate, mut is_written) = (Inflate::new(true, GZIP), true);
    while let Some(count @ 1..) = system::read(&mut packed) {
        let mut unread = &packed[..count];
        loop {
            let (taken, given) = (inflate.total_in(), inflate.total_out());
            let Ok(status) = inflate.decompress(unread, &mut plain, InflateFlush::NoFlush) else { return false };
            unread = &unread[(inflate.total_in() - taken) as usize..];
            let made = &plain[..(inflate.total_out() - given) as usize];
            is_written = is_written && write_all(made);
            if status == Status::StreamEnd {
                return is_written;
            }
            if unread.is_empty() && made.len() < plain.len() {
                break;
            }
        }
    }
    false
}

fn write_all(mut bytes: &[u8]) -> bool {
    while !bytes.is_empty() {
        let Some(count @ 1..) = system::write(bytes) else { return false };
        bytes = &bytes[count..];
    }
    true
}

#[cfg(not(ferrible_bare))]
fn main() -> std::process::ExitCode {
    u8::from(!unpack()).into()
}
