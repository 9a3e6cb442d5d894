//! A wheel that holds the binary, for `pipx install` and `uv tool install`.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use sha2::{Digest, Sha256};
use zip::write::SimpleFileOptions;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A build for glibc depends on its machine's libraries, and so can't claim to be `manylinux`, as PyPI demands.
fn platforms(target: &str) -> Result<Vec<String>> {
    let machine = target.split('-').next().unwrap_or_default();
    Ok(match target.rsplit('-').next() {
        Some("musl") => vec![format!("manylinux_2_17_{machine}"), format!("musllinux_1_1_{machine}")],
        Some("gnu") => vec![format!("linux_{machine}")],
        Some("darwin") => vec![format!("macosx_11_0_{}", machine.replace("aarch64", "arm64"))],
        _ => bail!("no wheel platform is known for {target}"),
    })
}

/// It has no `ansible-*` commands, which would collide with ansible-core's. `ferrible shims` makes those.
pub fn pack(binary: &Path, target: &str, output: &Path) -> Result<PathBuf> {
    let (name, platforms) = (format!("ferrible-{VERSION}"), platforms(target)?);
    let (info, licence) = (format!("{name}.dist-info"), env!("CARGO_PKG_LICENSE"));
    let tags: String = platforms.iter().map(|platform| format!("Tag: py3-none-{platform}\n")).collect();
    let metadata = format!(
        "Metadata-Version: 2.4\nName: ferrible\nVersion: {VERSION}\nSummary: Runs Ansible playbooks unchanged\n\
         License-Expression: {licence}\nLicense-File: LICENSE-APACHE\nLicense-File: LICENSE-MIT\n"
    );
    let mut members = vec![
        (format!("{name}.data/scripts/ferrible"), fs::read(binary)?),
        (format!("{info}/METADATA"), metadata.into()),
        (
            format!("{info}/WHEEL"),
            format!("Wheel-Version: 1.0\nGenerator: xtask\nRoot-Is-Purelib: false\n{tags}").into(),
        ),
    ];
    for file in ["LICENSE-APACHE", "LICENSE-MIT"] {
        members.push((format!("{info}/licenses/{file}"), fs::read(ferrible_tests::checkout().join(file))?));
    }
    let line = |(path, content): &(String, Vec<u8>)| {
        format!("{path},sha256={},{}\n", BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(content)), content.len())
    };
    let record = members.iter().map(line).collect::<String>() + &format!("{info}/RECORD,,\n");
    members.push((format!("{info}/RECORD"), record.into()));

    let path = output.join(format!("{name}-py3-none-{}.whl", platforms.join(".")));
    let mut wheel = zip::ZipWriter::new(File::create(&path)?);
    for (member, content) in members {
        let mode = if member.contains("/scripts/") { 0o755 } else { 0o644 };
        wheel.start_file(member, SimpleFileOptions::default().unix_permissions(mode))?;
        wheel.write_all(&content)?;
    }
    wheel.finish()?;
    Ok(path)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::process::Command;

    #[test]
    fn pip_installs_the_command() {
        let scratch = tempfile::tempdir().unwrap();
        let [program, environment] = ["program", "environment"].map(|name| scratch.path().join(name));
        std::fs::write(&program, "#!/bin/sh\necho installed\n").unwrap();
        let target = format!("{}-unknown-linux-gnu", std::env::consts::ARCH);
        let wheel = super::pack(&program, &target, scratch.path()).unwrap();

        assert!(Command::new("python3").args(["-m", "venv"]).arg(&environment).status().unwrap().success());
        let mut pip = Command::new(environment.join("bin/pip"));
        assert!(pip.args(["install", "--quiet", "--no-index"]).arg(wheel).status().unwrap().success());
        assert_eq!(Command::new(environment.join("bin/ferrible")).output().unwrap().stdout, b"installed\n");
    }
}
