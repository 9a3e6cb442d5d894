use std::fs;

use ferrible_modules_net::http;
use ferrible_sdk::prelude::*;

use crate::tool::Presence;
use crate::{openpgp, rpm};

/// Import a signing key into rpm's database, or remove one.
///
/// # Examples
///
/// ```yaml
/// - rpm_key:
///     key: https://example.com/RPM-GPG-KEY
///     fingerprint: EBC6 E12C 62B1 C734 026B 2122 A20E 5214 6B8D 79E6
/// ```
#[derive(Args)]
#[args(supports_check_mode)]
struct RpmKey {
    /// A URL or a file on the host with the armored key; or the id or fingerprint of a key that rpm has.
    key: String,
    /// Whether rpm should trust the key.
    #[arg(default = "present")]
    state: Presence,
    /// Refuse the key unless it has one of these fingerprints.
    fingerprint: Option<Vec<String>>,
    /// Check the certificate of the server that the key comes from.
    #[arg(default = true)]
    validate_certs: bool,
}

pub fn definition() -> Definition {
    Definition::new("rpm_key", run)
}

fn run(module: &Module, args: RpmKey) -> Outcome {
    let (material, keys) = match openpgp::identifier(&args.key) {
        Some(id) => (None, vec![id]),
        None => {
            let material = read(&args)?;
            let keys = openpgp::fingerprints(&material);
            (Some(material), keys)
        }
    };
    if keys.is_empty() {
        bail!("Not a public key: {}", args.key);
    }
    let installed = installed()?;
    let packages_of = |key: &String| -> Vec<&str> {
        let holding = installed.iter().filter(|(_, held)| held.iter().any(|held| openpgp::identifies(key, held)));
        holding.map(|(package, _)| package.as_str()).collect()
    };

    if args.state == Presence::Absent {
        let packages: Vec<_> = keys.iter().flat_map(packages_of).collect();
        if !packages.is_empty() && !module.check_mode() {
            rpm::command("/")?.args(["--erase", "--allmatches"]).args(&packages).check()?;
        }
        return module.exit_json().changed(!packages.is_empty());
    }
    if keys.iter().all(|key| !packages_of(key).is_empty()) {
        return module.exit_json();
    }
    let material = material.context("When importing a key, a valid file must be given")?;
    let expected = args.fingerprint.unwrap_or_default();
    let found = openpgp::all_fingerprints(&material);
    if !expected.is_empty() && !expected.iter().filter_map(|it| openpgp::identifier(it)).any(|it| found.contains(&it)) {
        bail!(
            "The specified fingerprint, '{}', does not match any key fingerprints in '{}'",
            expected.join(", "),
            found.join(", ")
        );
    }
    if !module.check_mode() {
        // rpm gets the very bytes that were checked.
        let file = module.tmpdir()?.join("key.asc");
        fs::write(&file, material)?;
        rpm::command("/")?.arg("--import").arg(file).check()?;
    }
    module.exit_json().changed(true)
}

fn read(args: &RpmKey) -> Result<Vec<u8>> {
    if args.key.contains("://") {
        return http::fetch(&args.key, args.validate_certs);
    }
    fs::read(&args.key).with_context(|| format!("Not a valid key {}", args.key))
}

/// rpm keeps each key as a package, whose description is the armored key.
fn installed() -> Result<Vec<(String, Vec<String>)>> {
    let query =
        rpm::command("/")?.args(["-qa", "gpg-pubkey", "--qf", "\x1e%{NAME}-%{VERSION}-%{RELEASE}\n%{DESCRIPTION}"]);
    let listed = query.check()?.stdout;
    let packages = listed.split('\x1e').filter_map(|package| package.split_once('\n'));
    Ok(packages.map(|(name, key)| (name.to_owned(), openpgp::fingerprints(key.as_bytes()))).collect())
}
