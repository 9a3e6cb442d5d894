//! Which Rust target to build for, and what to install when it is missing.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use ferrible_pycompat::text;
use ferrible_value::{Error, ErrorKind, Result};

/// The target of the controller itself.
pub const NATIVE_TARGET: &str = env!("FERRIBLE_NATIVE_TARGET");

/// A static binary runs whichever C library the host has, so this one name stands for both kinds of Linux target.
pub(crate) fn preferred(target: &str) -> String {
    target.replace("-linux-gnu", "-linux-musl")
}

/// The installed target that suits hosts of the kind `target`. A `rust-toolchain.toml` in `folder` is honoured.
pub(crate) fn choose(target: &str, folder: &Path) -> Result<String> {
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    let output = rustc.args(["--print", "sysroot"]).current_dir(folder).stdin(Stdio::null()).output();
    let output = output.map_err(|error| cannot_start("rustc", &error))?;
    if !output.status.success() {
        return Err(Error::new(format!("rustc does not work: {}", text::from_bytes(&output.stderr).trim())));
    }
    let libraries = Path::new(&text::to_os(text::from_bytes(&output.stdout).trim())).join("lib/rustlib");
    let musl = preferred(target);
    let candidates = [musl.clone(), musl.replace("-linux-musl", "-linux-gnu")];
    candidates.into_iter().find(|candidate| libraries.join(candidate).join("lib").is_dir()).ok_or_else(|| {
        Error::of(
            ErrorKind::NotFound,
            format!("Rust has no standard library for {musl}. Install it with: rustup target add {musl}"),
        )
    })
}

/// Has cargo link a static binary for `target`, also from another kind of machine.
pub(crate) fn configure(cargo: &mut Command, target: &str) {
    let is_linux = target.contains("-linux-");
    cargo.args(["--target", target]);
    cargo.env("CARGO_ENCODED_RUSTFLAGS", if is_linux { crate::linker::STATIC.join("\x1f") } else { String::new() });
    cargo.envs(crate::linker::for_cross_build(target, NATIVE_TARGET));
}

pub(crate) fn cannot_start(program: &str, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::new(format!(
            "{program} is not on PATH, and the controller needs Rust to compile this. Install it with: \
             curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh"
        )),
        _ => Error::new(format!("Cannot run {program}: {error}")),
    }
}
