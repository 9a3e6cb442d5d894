use std::fs;

use ferrible_modules_net::http;
use ferrible_sdk::command::Command;
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::text;

use crate::tool::Presence;
use crate::{apt, openpgp};

/// Add a key to those that apt trusts for every repository, or remove one.
///
/// This needs `apt-key`, which Debian 13 no longer has. `deb822_repository` ties a key to one repository instead.
///
/// # Examples
///
/// ```yaml
/// - apt_key: {url: "https://example.com/apt.asc", id: 9FED2BCBDCD29CDF762678CBAED4B06F473041FA}
/// ```
///
/// # Returns
///
/// - `before` (list): The ids of the keys that were trusted.
/// - `after` (list): Those that are now, if anything changed.
/// - `id` (str): The `id` that was given, or else the one in the key.
/// - `key_id` (str): The same in upper case, without `0x`.
/// - `fp` (str): Its last 16 digits.
/// - `short_id` (str): Its last 8.
#[derive(Args)]
#[args(supports_check_mode, mutually_exclusive = [["data", "file", "keyserver", "url"]])]
struct AptKey {
    /// The key's id or fingerprint. With it, a key that is trusted already is not fetched again.
    id: Option<String>,
    /// Where to download the key.
    url: Option<String>,
    /// The key itself, armored.
    data: Option<String>,
    /// A file on the host that holds the key.
    file: Option<PathBuf>,
    /// The key server to ask for `id`.
    keyserver: Option<String>,
    /// The keyring to change, in place of `/etc/apt/trusted.gpg`.
    keyring: Option<PathBuf>,
    /// Whether apt should trust the key.
    #[arg(default = "present")]
    state: Presence,
    /// Check the certificate of the server at `url`.
    #[arg(default = true)]
    validate_certs: bool,
}

pub fn definition() -> Definition {
    Definition::new("apt_key", run)
}

fn run(module: &Module, args: AptKey) -> Outcome {
    let mut material = None;
    let id = match args.id.clone().filter(|id| !id.is_empty()) {
        Some(id) => id,
        None if args.keyserver.is_some() => bail!("Missing key_id, required with keyserver."),
        None => {
            let fingerprint = openpgp::fingerprints(material.insert(read(&args)?)).into_iter().next();
            tail(&fingerprint.context("Unable to extract key from the data: it is not an OpenPGP public key")?, 16)
                .to_owned()
        }
    };
    let key_id = openpgp::identifier(&id).ok_or_else(|| Error::new("Invalid key_id").set("id", &id))?;
    let long_id = tail(&key_id, 16);
    let before = trusted(&args, long_id.len())?;
    let wanted = args.state == Presence::Present;
    let changed = before.iter().any(|key| key == long_id) != wanted;
    let report = Report::new().changed(changed).with(json!({
        "id": id, "key_id": key_id, "fp": long_id, "short_id": tail(&key_id, 8), "before": before,
    }));
    if !changed || module.check_mode() {
        return Ok(report);
    }

    let (change, material) = match &args.keyserver {
        _ if !wanted => (apt_key(&args)?.args(["del", &key_id]), Vec::new()),
        Some(server) => {
            let proxy = std::env::var("http_proxy").ok().map(|_| "honor-http-proxy");
            let gpg =
                apt_key(&args)?.args(["adv", "--no-tty", "--keyserver", server]).option("--keyserver-options", proxy);
            (gpg.args(["--recv", &key_id]), Vec::new())
        }
        None => (apt_key(&args)?.args(["add", "-"]), material.map_or_else(|| read_checked(&args, &key_id), Ok)?),
    };
    change.stdin(material).check()?;
    let after = trusted(&args, long_id.len())?;
    if after.iter().any(|key| key == long_id) != wanted {
        bail!(
            "apt-key succeeded, but the key {key_id} is {}: is that the id of a primary key?",
            if wanted { "missing" } else { "still there" }
        );
    }
    Ok(report.set("after", after))
}

fn tail(hex: &str, digits: usize) -> &str {
    &hex[hex.len().saturating_sub(digits)..]
}

fn read(args: &AptKey) -> Result<Vec<u8>> {
    match (&args.url, &args.file, &args.data) {
        (Some(url), ..) => http::fetch(url, args.validate_certs),
        (_, Some(file), _) => fs::read(file).with_context(|| format!("cannot read {}", file.display())),
        (.., Some(data)) => Ok(text::to_bytes(data).into_owned()),
        _ => bail!("No key to add: give url, file, data or keyserver"),
    }
}

/// A key other than the one that was named must not come to be trusted.
fn read_checked(args: &AptKey, key_id: &str) -> Result<Vec<u8>> {
    let material = read(args)?;
    let found = openpgp::all_fingerprints(&material);
    if !found.iter().any(|fingerprint| openpgp::identifies(key_id, fingerprint)) {
        bail!("the key is not {key_id}; its fingerprints are [{}]", found.join(", "));
    }
    Ok(material)
}

fn apt_key(args: &AptKey) -> Result<Command<'static>> {
    let keyring = args.keyring.iter().flat_map(|keyring| [Path::new("--keyring"), keyring]);
    Ok(apt::command("apt-key")?.env("APT_KEY_DONT_WARN_ON_DANGEROUS_USAGE", "1").args(keyring))
}

/// The ids of the keys and subkeys that have not expired.
fn trusted(args: &AptKey, digits: usize) -> Result<Vec<String>> {
    if args.keyring.as_ref().is_some_and(|keyring| !keyring.exists()) {
        return Ok(Vec::new());
    }
    let output = apt_key(args)?.args(["adv", "--list-public-keys", "--with-colons"]).run()?;
    if !output.success() {
        return Err(output.error("Unable to list public keys"));
    }
    let ids = output.stdout.lines().filter_map(|row| match row.split(':').collect::<Vec<_>>()[..] {
        ["pub" | "sub", validity, _, _, id, ..] if validity != "e" && id.is_ascii() => {
            Some(tail(id, digits).to_owned())
        }
        _ => None,
    });
    Ok(ids.collect())
}
