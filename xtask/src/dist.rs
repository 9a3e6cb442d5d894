//! Release archives.

#[path = "../../controller/forge/src/linker.rs"]
mod linker;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

/// The Linux hosts that every released controller can manage.
const MACHINES: [&str; 2] = ["x86_64", "aarch64"];
const DOCUMENTS: [&str; 3] = ["README.md", "LICENSE-APACHE", "LICENSE-MIT"];

/// Build release archives and wheels, whose controller carries the modules for x86_64 and aarch64 hosts
///
/// Both machines need a Rust target (`rustup target add aarch64-unknown-linux-gnu`) and a C compiler (on Debian,
/// gcc-aarch64-linux-gnu).
#[derive(clap::Args)]
pub struct Dist {
    /// The controller's Rust target, this machine's by default; may be repeated
    #[arg(long)]
    target: Vec<String>,
    /// Pack this ferrible, built for this machine, as it is
    #[arg(long, conflicts_with = "target")]
    bin: Option<PathBuf>,
    /// The folder for the archives
    #[arg(long, default_value = "target/dist")]
    output: PathBuf,
}

impl Dist {
    pub fn run(mut self) -> Result<ExitCode> {
        let host = rustc("host-tuple")?;
        if self.target.is_empty() {
            self.target.push(host.clone());
        }
        fs::create_dir_all(&self.output)?;
        for target in &self.target {
            let binary = self.bin.clone().map_or_else(|| build(target, &host), Ok)?;
            for package in [pack(&binary, target, &self.output)?, crate::wheel::pack(&binary, target, &self.output)?] {
                // For `sha256sum --check`.
                let digest = hex::encode(Sha256::digest(fs::read(&package)?));
                let name = package.file_name().unwrap_or_default().display();
                fs::write(package.with_added_extension("sha256"), format!("{digest}  {name}\n"))?;
                println!("{}", package.display());
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn linux_targets(machine: &str) -> [String; 2] {
    ["musl", "gnu"].map(|library| format!("{machine}-unknown-linux-{library}"))
}

fn rustc(question: &str) -> Result<String> {
    let output = Command::new("rustc").args(["--print", question]).output().context("cannot run rustc")?;
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

fn build(target: &str, host: &str) -> Result<PathBuf> {
    let libraries = Path::new(&rustc("sysroot")?).join("lib/rustlib");
    for machine in MACHINES {
        let installed = linux_targets(machine).iter().any(|target| libraries.join(target).exists());
        ensure!(installed, "no Rust target for {machine} hosts: run `rustup target add {machine}-unknown-linux-gnu`");
    }
    let folder = ferrible_tests::checkout().join("target");
    let mut cargo = Command::new("cargo");
    cargo
        .args(["build", "--release", "--locked", "--package", "ferrible", "--target", target, "--target-dir"])
        .arg(&folder);
    // It needs OpenSSL for the target, which only a native build can count on.
    cargo.args((target == host).then_some("--features=ssh2"));
    cargo.current_dir(ferrible_tests::checkout()).envs(linker::for_cross_build(target, host));
    ensure!(cargo.status()?.success(), "ferrible did not build for {target}");

    // A build leaves out, with only a warning, a machine that it can't link for. Its zip archive names what is in.
    let binary = folder.join(target).join("release/ferrible");
    let content = fs::read(&binary)?;
    let text = String::from_utf8_lossy(&content);
    for machine in MACHINES {
        let carried = linux_targets(machine).iter().any(|target| text.contains(&format!("{target}/ferrible-extra")));
        ensure!(
            carried,
            "the build has no modules for {machine}: install its C compiler, and `cargo clean --release -p ferrible --target {target}`"
        );
    }
    Ok(binary)
}

fn pack(binary: &Path, target: &str, output: &Path) -> Result<PathBuf> {
    let name = format!("ferrible-{}-{target}", env!("CARGO_PKG_VERSION"));
    let path = output.join(format!("{name}.tar.gz"));
    let mut archive = tar::Builder::new(GzEncoder::new(File::create(&path)?, Compression::default()));
    archive.mode(tar::HeaderMode::Deterministic);
    archive.append_path_with_name(binary, format!("{name}/ferrible"))?;
    for document in DOCUMENTS {
        let source = ferrible_tests::checkout().join(document);
        archive
            .append_path_with_name(source, format!("{name}/{document}"))
            .with_context(|| format!("cannot add {document}"))?;
    }
    archive.into_inner()?.finish()?;
    Ok(path)
}
