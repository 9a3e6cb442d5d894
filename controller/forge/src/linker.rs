//! How programs for hosts are linked. ferrible's own build script includes this file too.

/// rustc's flags for a Linux program that needs no library. At a fixed address it has no relocations, which would be a
/// tenth of its size, and would dirty pages that every fork then has to copy.
#[allow(dead_code, reason = "xtask links only controllers")]
pub const STATIC: [&str; 2] = ["-Ctarget-feature=+crt-static", "-Crelocation-model=static"];

/// The variable that tells cargo how to link for the Linux `target`, unless that needs no telling or is told already.
pub fn for_cross_build(target: &str, host: &str) -> Option<(String, String)> {
    let variable = format!("CARGO_TARGET_{}_LINKER", target.to_uppercase().replace('-', "_"));
    let is_foreign = target.contains("-linux-") && target.split("-linux-").next() != host.split("-linux-").next();
    // Rust's musl targets bring all that linking needs; glibc comes with a cross-compiler.
    let linker = if target.contains("-musl") { "rust-lld".into() } else { target.replace("-unknown", "") + "-gcc" };
    (is_foreign && std::env::var_os(&variable).is_none()).then_some((variable, linker))
}
