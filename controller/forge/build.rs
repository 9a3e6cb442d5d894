//! Embeds the SDK's source, so that an installed ferrible compiles modules without a checkout.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const CRATES: [&str; 5] =
    ["module-sdk", "module-sdk/argspec", "module-sdk/derive", "module-sdk/pycompat", "modules/protocol"];

fn add_files(path: PathBuf, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if !path.is_dir() {
        files.push(path);
        return Ok(());
    }
    fs::read_dir(path)?.try_for_each(|entry| add_files(entry?.path(), files))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..").canonicalize()?;
    // The crates inherit from the workspace's manifest. Cargo does not miss its other members.
    let mut files = Vec::new();
    let parts = CRATES.iter().flat_map(|folder| ["Cargo.toml", "src"].map(|part| root.join(folder).join(part)));
    for part in parts.chain([root.join("Cargo.toml")]) {
        println!("cargo::rerun-if-changed={}", part.display());
        add_files(part, &mut files)?;
    }
    files.sort();

    let (mut table, mut hasher) = (String::new(), DefaultHasher::new());
    for file in &files {
        let name = file.strip_prefix(&root)?;
        (name, fs::read(file)?).hash(&mut hasher);
        writeln!(table, "({name:?}, include_bytes!({file:?})),")?;
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("sdk_files.rs"), format!("&[{table}]"))?;
    println!("cargo::rustc-env=FERRIBLE_SDK_HASH={:016x}", hasher.finish());
    println!("cargo::rustc-env=FERRIBLE_NATIVE_TARGET={}", env::var("TARGET")?);
    Ok(())
}
