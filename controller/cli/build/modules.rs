//! Builds the module binaries with a nested cargo.

#[path = "../../forge/src/linker.rs"]
mod linker;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::{BINARIES, Built, UNPACKER};

pub fn build() -> Result<Built> {
    let workspace = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../..");
    for source in ["modules", "module-sdk", "Cargo.toml"] {
        println!("cargo::rerun-if-changed={}", workspace.join(source).display());
    }
    let cargo = Cargo { workspace, target_dir: target_dir()? };
    let host = env::var("HOST")?;
    // The quick build is the one with the docs in it, so the index always comes from there.
    let quick = cargo.build(&host, false)?;
    let descriptions = BINARIES.map(|name| describe(&quick.join(name)));
    let descriptions = descriptions.into_iter().collect::<Result<_>>()?;
    if env::var("PROFILE")? != "release" {
        cargo.add_unpacker(&host, &quick)?;
        return Ok(Built { descriptions, targets: vec![(host, quick)] });
    }
    let mut targets = Vec::new();
    for target in wanted_targets()? {
        match cargo.build(&target, true).and_then(|folder| cargo.add_unpacker(&target, &folder).map(|()| folder)) {
            Ok(folder) => targets.push((target, folder)),
            // Its standard library is installed, but perhaps no linker or C compiler for it.
            Err(error) if target != env::var("TARGET")? => println!("cargo::warning=no modules for {target}: {error}"),
            Err(error) => return Err(error),
        }
    }
    // The controller takes the first that fits a host, and musl's are smaller.
    targets.sort_by_key(|(target, _)| !target.contains("musl"));
    let mut machines = Vec::new();
    targets.retain(|(target, _)| {
        let machine = (target.split('-').next().map(str::to_owned), target.contains("linux"));
        !machines.contains(&machine) && {
            machines.push(machine);
            true
        }
    });
    Ok(Built { descriptions, targets })
}

/// The controller's own target, and every Linux target that is installed.
fn wanted_targets() -> Result<Vec<String>> {
    let sysroot = Command::new(env::var("RUSTC")?).args(["--print", "sysroot"]).output()?.stdout;
    let installed = Path::new(String::from_utf8(sysroot)?.trim()).join("lib/rustlib");
    let mut targets = vec![env::var("TARGET")?];
    for entry in fs::read_dir(installed)? {
        let (folder, name) = entry.map(|entry| (entry.path(), entry.file_name().to_string_lossy().into_owned()))?;
        if name.contains("-unknown-linux-") && folder.join("lib").is_dir() && !targets.contains(&name) {
            targets.push(name);
        }
    }
    Ok(targets)
}

/// One folder beside the profiles' own, so that check, test and release builds share it.
fn target_dir() -> Result<PathBuf> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let build = out.ancestors().find(|folder| folder.ends_with("build"));
    Ok(build.and_then(|build| build.ancestors().nth(2)).unwrap_or(&out).join("modules"))
}

struct Cargo {
    workspace: PathBuf,
    target_dir: PathBuf,
}

impl Cargo {
    /// Returns the folder with the binaries.
    fn build(&self, target: &str, optimised: bool) -> Result<PathBuf> {
        let mut flags = vec!["-Cstrip=symbols"];
        if target.contains("linux") {
            flags.extend(linker::STATIC);
        }
        if optimised {
            flags.push("--cfg=ferrible_lean");
            // Nothing unwinds in this profile, and macOS insists on the tables all the same.
            flags.extend(target.contains("linux").then_some("-Cforce-unwind-tables=no"));
        }
        self.run("ferrible-modules", target, optimised, &flags, &self.target_dir)
    }

    /// Puts the unpacker beside the binaries, on the machines that it is written for.
    fn add_unpacker(&self, target: &str, folder: &Path) -> Result<()> {
        if !(target.contains("linux") && ["x86_64-", "aarch64-"].iter().any(|machine| target.starts_with(machine))) {
            return Ok(());
        }
        let mut flags = [&linker::STATIC[..], &["--cfg=ferrible_bare", "-Clink-arg=-nostdlib"]].concat();
        flags.extend(target.contains("musl").then_some("-Clink-self-contained=no"));
        // A folder of its own, or its flags would make cargo build the shared libraries again each time.
        let built = self.run(UNPACKER, target, true, &flags, &self.target_dir.join("bare"))?;
        fs::copy(built.join(UNPACKER), folder.join(UNPACKER))?;
        Ok(())
    }

    fn run(&self, package: &str, target: &str, optimised: bool, flags: &[&str], target_dir: &Path) -> Result<PathBuf> {
        let (profile, folder) = if optimised { ("payload", "payload") } else { ("dev", "debug") };
        let mut command = Command::new(env::var("CARGO")?);
        command.current_dir(&self.workspace).args(["build", "--locked", "--package", package, "--bins"]);
        command.args(["--profile", profile, "--target", target, "--target-dir"]).arg(target_dir);
        // The outer build's flags would win over RUSTFLAGS, and clippy's wrapper would lint instead of build.
        command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        command.env_remove("RUSTC_WORKSPACE_WRAPPER").env_remove("CLIPPY_ARGS").env_remove("CARGO_BUILD_BUILD_DIR");
        command.envs(linker::for_cross_build(target, &env::var("HOST")?));
        let status = command.status().context("cannot run cargo")?;
        ensure!(status.success(), "{package} did not build");
        Ok(target_dir.join(target).join(folder))
    }
}

fn describe(binary: &Path) -> Result<Vec<u8>> {
    let output = Command::new(binary).arg("--describe").output()?;
    ensure!(output.status.success(), "{} failed: {}", binary.display(), String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}
