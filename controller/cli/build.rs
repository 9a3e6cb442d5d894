//! Embeds the module binaries, zipped, and the index of their modules, as `PAYLOADS`.
//!
//! They are built here, unless `FERRIBLE_PAYLOADS` names a folder that holds `TARGET/ferrible-core` and
//! `TARGET/ferrible-extra` for each target, and what each prints for `--describe`, as `ferrible-core.json` and
//! `ferrible-extra.json`. `TARGET/ferrible-unpack` is optional.

#[path = "build/modules.rs"]
mod modules;

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::Write as _;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use sha2::{Digest, Sha256};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const BINARIES: [&str; 2] = ["ferrible-core", "ferrible-extra"];
const UNPACKER: &str = "ferrible-unpack";

struct Built {
    /// For each of the binaries, a JSON list of its modules.
    descriptions: Vec<Vec<u8>>,
    /// Each target, with the folder that holds its binaries.
    targets: Vec<(String, PathBuf)>,
}

fn main() -> Result<()> {
    println!("cargo::rerun-if-env-changed=FERRIBLE_PAYLOADS");
    let built = match std::env::var_os("FERRIBLE_PAYLOADS") {
        Some(folder) => prebuilt(folder.as_ref()).with_context(|| format!("cannot use {}", folder.display()))?,
        None => modules::build()?,
    };
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    let platforms = zip_binaries(&built.targets, &out.join("payloads.zip"))?;
    let (count, modules) = (built.targets.len(), index(&built.descriptions)?);
    let source = format!(
        "pub static PAYLOADS: ferrible_payload::Payloads = {{
            use ferrible_payload::{{Binary, Builtin, Payloads, Platform}};
            static ZIP: &[u8] = include_bytes!(concat!(env!(\"OUT_DIR\"), \"/payloads.zip\"));
            static PLATFORMS: [Platform; {count}] = [{platforms}];
            Payloads {{ platforms: &PLATFORMS, modules: &[{modules}] }}
        }};"
    );
    Ok(fs::write(out.join("payloads.rs"), source)?)
}

fn prebuilt(folder: &Path) -> Result<Built> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let descriptions = BINARIES.iter().map(|name| fs::read(folder.join(format!("{name}.json"))));
    let mut targets = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.path().is_dir() {
            targets.push((entry.file_name().to_string_lossy().into_owned(), entry.path()));
        }
    }
    targets.sort();
    Ok(Built { descriptions: descriptions.collect::<Result<_, _>>()?, targets })
}

/// Returns the source of a `Platform` for each target.
fn zip_binaries(targets: &[(String, PathBuf)], archive: &Path) -> Result<String> {
    let level = if std::env::var("PROFILE")? == "release" { 9 } else { 2 };
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    let mut writer = ZipWriter::new(File::options().read(true).write(true).create(true).truncate(true).open(archive)?);
    let mut hashes = Vec::new();
    for (target, folder) in targets {
        for name in BINARIES {
            let content = fs::read(folder.join(name)).with_context(|| format!("cannot read {name} for {target}"))?;
            writer.start_file(format!("{target}/{name}"), options.compression_level(Some(level)))?;
            writer.write_all(&content)?;
            hashes.push(hex::encode(&Sha256::digest(&content)[..16]));
        }
    }
    let mut reader = writer.finish_into_readable()?;
    let mut binary = |index: usize| -> Result<String> {
        let member = reader.by_index_raw(index)?;
        let (start, length) = (member.data_start().context("the member has no data")?, member.compressed_size());
        let (crc32, size, hash) = (member.crc32(), member.size(), &hashes[index]);
        Ok(format!("Binary::new(ZIP.split_at({start}).1.split_at({length}).0, {crc32}, {size}, {hash:?})"))
    };
    let mut source = String::new();
    for (number, (target, folder)) in targets.iter().enumerate() {
        let (core, extra) = (binary(2 * number)?, binary(2 * number + 1)?);
        let unpacker = match folder.join(UNPACKER).canonicalize() {
            Ok(path) => format!("Some(include_bytes!({path:?}))"),
            Err(_) => "None".to_owned(),
        };
        writeln!(source, "Platform {{ target: {target:?}, unpacker: {unpacker}, core: {core}, extra: {extra} }},")?;
    }
    Ok(source)
}

/// Returns the source of a `Builtin` for each module. One that is in both binaries is described by its full twin.
fn index(descriptions: &[Vec<u8>]) -> Result<String> {
    let mut modules = std::collections::BTreeMap::new();
    for (binary, list) in descriptions.iter().enumerate() {
        for module in serde_json::from_slice::<Vec<Value>>(list)? {
            modules.insert(module["name"].to_string(), (module, binary == 1));
        }
    }
    let mut source = String::new();
    for (name, (module, extra)) in modules {
        let (collection, aliases, description) = (&module["collection"], &module["aliases"], module.to_string());
        writeln!(
            source,
            "Builtin {{ name: {name}, collection: {collection}, aliases: &{aliases}, description: {description:?}, extra: {extra} }},"
        )?;
    }
    Ok(source)
}
