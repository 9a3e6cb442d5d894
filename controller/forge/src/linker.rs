//! The linker for another kind of machine. ferrible's own build script includes this file too.

/// The variable that tells cargo how to link for the Linux `target`, unless that needs no telling or is told already.
pub fn for_cross_build(target: &str, host: &str) -> Option<(String, String)> {
    let variable = format!("CARGO_TARGET_{}_LINKER", target.to_uppercase().replace('-', "_"));
    let is_foreign = target.contains("-linux-") && target.split("-linux-").next() != host.split("-linux-").next();
    // Rust's musl targets bring all that linking needs; glibc comes with a cross-compiler.
    let linker = if target.contains("-musl") { "rust-lld".into() } else { target.replace("-unknown", "") + "-gcc" };
    (is_foreign && std::env::var_os(&variable).is_none()).then_some((variable, linker))
}
