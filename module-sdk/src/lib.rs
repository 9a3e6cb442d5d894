//! Write Ansible modules in Rust.
