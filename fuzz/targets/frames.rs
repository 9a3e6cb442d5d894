//! What a host sends, which the controller can't trust.
#![no_main]

use ferrible_protocol::tree::Entry;
use ferrible_protocol::{Frame, Request, Setup, Wire};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut stream = data;
    while Frame::read(&mut stream).is_ok() {}
    let _ = (Request::take(&mut { data }), Setup::take(&mut { data }), Vec::<Entry>::take(&mut { data }));
});
