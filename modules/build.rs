//! Leaves the unwind tables out of the binaries that are shipped. Nothing reads them when panics abort, and they are a
//! tenth of the size.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=lean.ld");
    // Only where it is known to link: aarch64's start-up files refer to the tables.
    let is_known = ["HOST", "TARGET"].iter().all(|name| var(name).is_ok_and(|its| its == "x86_64-unknown-linux-gnu"));
    if var("CARGO_CFG_FERRIBLE_LEAN").is_ok() && is_known {
        println!("cargo::rustc-link-arg-bins=-Wl,--no-eh-frame-hdr");
        println!("cargo::rustc-link-arg-bins=-T{}/lean.ld", env!("CARGO_MANIFEST_DIR"));
    }
}
