//! A vault's envelope. No made-up one may pass for genuine.
#![no_main]

use ferrible_value::vault::{Keyring, Secret, label};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let _ = label(data);
    assert!(Keyring::new(vec![Secret::new("id", b"fuzz")]).decrypt(data).is_err());
});
