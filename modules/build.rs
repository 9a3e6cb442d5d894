//! Leaves the unwind tables out of the binaries that are shipped. Nothing reads them when panics abort, and they are a
//! tenth of the size.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=lean.ld");
    if var("CARGO_CFG_FERRIBLE_LEAN").is_ok() && var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-link-arg-bins=-Wl,--no-eh-frame-hdr");
        println!("cargo::rustc-link-arg-bins=-T{}/lean.ld", env!("CARGO_MANIFEST_DIR"));
    }
}
