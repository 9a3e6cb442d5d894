# For the cases that compile Rust. They share a cache, so that the SDK compiles once.
export FERRIBLE_RUST_CACHE=$CHECKOUT/target/rust-cases
