//! Embeds the module binaries, packed, and the index of their modules, as `PAYLOADS`.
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
use lz4::block::CompressionMode;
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
    let platforms = pack_binaries(&built.targets, &out)?;
    let (count, modules) = (built.targets.len(), index(&built.descriptions)?);
    let source = format!(
        "pub static PAYLOADS: ferrible_payload::Payloads = {{
            use ferrible_payload::{{Builtin, Core, Extra, Payloads, Platform}};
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
fn pack_binaries(targets: &[(String, PathBuf)], out: &Path) -> Result<String> {
    let is_release = std::env::var("PROFILE")? == "release";
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    let archive = File::options().read(true).write(true).create(true).truncate(true).open(out.join("payloads.zip"))?;
    let (mut writer, mut hashes) = (ZipWriter::new(archive), Vec::new());
    for (target, folder) in targets {
        let read = |name| fs::read(folder.join(name)).with_context(|| format!("cannot read {name} for {target}"));
        let (core, extra) = (read(BINARIES[0])?, read(BINARIES[1])?);
        fs::write(out.join(target), pack_core(&core, if is_release { 12 } else { 3 })?)?;
        let level = Some(if is_release { 9 } else { 2 });
        writer.start_file(format!("{target}/{}", BINARIES[1]), options.compression_level(level))?;
        writer.write_all(&extra)?;
        hashes.push([core, extra].map(|content| hex::encode(&Sha256::digest(content)[..16])));
    }
    let (mut reader, mut source) = (writer.finish_into_readable()?, String::new());
    for (index, ((target, folder), [core_hash, hash])) in targets.iter().zip(hashes).enumerate() {
        let member = reader.by_index_raw(index)?;
        let (start, length) = (member.data_start().context("the member has no data")?, member.compressed_size());
        let (crc32, size) = (member.crc32(), member.size());
        let unpacker = match folder.join(UNPACKER).canonicalize() {
            Ok(path) => format!("Some(include_bytes!({path:?}))"),
            Err(_) => "None".to_owned(),
        };
        writeln!(
            source,
            "Platform {{
                target: {target:?},
                core: Core::new(include_bytes!({:?}), {unpacker}, {core_hash:?}),
                extra: Extra::new(ZIP.split_at({start}).1.split_at({length}).0, {crc32}, {size}, {hash:?}),
            }},",
            out.join(target)
        )?;
    }
    Ok(source)
}

fn pack_core(content: &[u8], level: i32) -> Result<Vec<u8>> {
    let mut stream = Vec::new();
    for plain in content.chunks(ferrible_unpack::BLOCK) {
        let packed = lz4::block::compress(plain, Some(CompressionMode::HIGHCOMPRESSION(level)), false)?;
        stream.extend(ferrible_unpack::header(plain, &packed).iter().chain(&packed));
    }
    stream.extend(ferrible_unpack::END);
    Ok(stream)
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
