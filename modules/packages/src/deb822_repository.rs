use std::fs;

use ferrible_modules_net::http;
use ferrible_sdk::files::{Attributes, Edit, Install, Mode};
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::repr;

use crate::apt_repository::SOURCE_PARTS;
use crate::openpgp;
use crate::tool::{self, Presence};

const KEYRINGS: &str = "/etc/apt/keyrings";
/// The options that are not fields of the file.
const NOT_FIELDS: [&str; 3] = ["install_python_debian", "mode", "state"];

/// Write or remove an apt source in the deb822 form, together with its signing key.
///
/// The options are the fields of sources.list(5). The package lists are not refreshed.
///
/// # Examples
///
/// ```yaml
/// - deb822_repository:
///     name: shop
///     uris: https://example.com/apt
///     suites: stable
///     components: main
///     signed_by: https://example.com/apt.asc
/// ```
///
/// # Returns
///
/// - `repo` (str): The file's content.
/// - `dest` (str): Its path.
/// - `key_filename` (str): The path of the key, if it is in a file.
#[derive(Args)]
#[args(supports_check_mode, mutually_exclusive = [["exclude", "include"]])]
#[allow(dead_code, reason = "most options are written out by name")]
struct Deb822Repository {
    /// The source's name, which also names its files.
    name: String,
    /// Whether the source and its key should exist.
    #[arg(default = "present")]
    state: Presence,
    /// Binary packages, source packages, or both.
    #[arg(default = ["deb"], choices = ["deb", "deb-src"])]
    types: Vec<String>,
    /// The archive's base URLs.
    uris: Option<Vec<String>>,
    /// Release names, or exact paths that end in `/`.
    suites: Option<Vec<String>>,
    /// Sections of the archive, such as `main`.
    components: Option<Vec<String>>,
    /// The key: a URL to download, a file on the host, fingerprints, or the armored key itself.
    signed_by: Option<String>,
    /// Whether apt uses the source.
    enabled: Option<bool>,
    /// The architectures to fetch lists for.
    architectures: Option<Vec<String>>,
    /// The languages to fetch descriptions in.
    languages: Option<Vec<String>>,
    /// The kinds of index to fetch.
    targets: Option<Vec<String>>,
    /// The only packages to take from the source (apt 3.1).
    include: Option<Vec<String>>,
    /// Packages not to take from it (apt 3.1).
    exclude: Option<Vec<String>>,
    /// Use the source even without a valid signature.
    trusted: Option<bool>,
    /// Accept it unsigned, with a warning.
    allow_insecure: Option<bool>,
    /// Accept a signature made with a weak digest.
    allow_weak: Option<bool>,
    /// Accept it unsigned although it used to be signed.
    allow_downgrade_to_insecure: Option<bool>,
    /// Refuse a release file that has expired.
    check_valid_until: Option<bool>,
    /// Compare the release file's dates with the clock at all.
    check_date: Option<bool>,
    /// How many seconds ahead of the clock the release file may be.
    date_max_future: Option<i64>,
    /// Where the `InRelease` file is, relative to its usual place.
    inrelease_path: Option<String>,
    /// Fetch indexes by their checksums.
    by_hash: Option<bool>,
    /// Update indexes with patches.
    pdiffs: Option<bool>,
    /// The file's permissions.
    #[arg(default = "0644")]
    mode: Value,
    /// Has no effect, since the module needs no Python library.
    #[arg(default = false)]
    install_python_debian: bool,
}

pub fn definition() -> Definition {
    Definition::new("deb822_repository", run)
}

fn run(module: &Module, args: Deb822Repository) -> Outcome {
    let stem = file_stem(&args.name)?;
    let dest = format!("{SOURCE_PARTS}/{stem}.sources");
    let key_path = |extension| format!("{KEYRINGS}/{stem}.{extension}");
    let report = Report::new().set("dest", &dest);
    if args.state == Presence::Absent {
        let existing: Vec<_> =
            [dest, key_path("asc"), key_path("gpg")].into_iter().filter(|it| Path::new(it).exists()).collect();
        for path in existing.iter().filter(|_| !module.check_mode()) {
            fs::remove_file(path).with_context(|| format!("cannot remove {path}"))?;
        }
        return Ok(report.changed(!existing.is_empty()).set("repo", Value::Null).set("key_filename", key_path("gpg")));
    }

    let mode = Mode::parse(&args.mode)?;
    let mut fields = module.params().clone();
    fields.retain(|option, value| !value.is_null() && !NOT_FIELDS.contains(&option.as_str()));
    fields.sort_keys();
    let mut key = None;
    if let Some(url) = args.signed_by.as_ref().filter(|key| key.contains("://") && !key.contains(openpgp::ARMOR_START))
    {
        let material = http::fetch(url, true).context("Could not fetch signed_by key")?;
        if openpgp::fingerprints(&material).is_empty() {
            bail!("what signed_by's URL gave is not an OpenPGP public key");
        }
        let path = key_path(if openpgp::is_armored(&material) { "asc" } else { "gpg" });
        fields["signed_by"] = path.as_str().into();
        key = Some((path, material));
    }
    let content = fields.iter().map(|(option, value)| field(option, value)).collect::<Result<String>>()?;

    let install = |mode| Install { attributes: Attributes::default().with_mode(Some(mode)), ..Install::default() };
    let mut changed = false;
    if let Some((path, material)) = &key {
        let is_new_folder = !Path::new(KEYRINGS).exists();
        changed = Edit::open(path.as_ref())?.save(module, material, &install(Mode::exact(0o644)))?.changed();
        if is_new_folder && !module.check_mode() {
            // apt checks signatures as an unprivileged user.
            install(Mode::exact(0o755)).attributes.apply(module, KEYRINGS.as_ref())?;
        }
    }
    changed |= Edit::open(dest.as_ref())?.save_text(module, &content, &install(mode))?.changed();
    let key_file = key.map(|(path, _)| path).or(args.signed_by.filter(|key| Path::new(key).is_file()));
    Ok(report.changed(changed).set("repo", content).set("key_filename", key_file))
}

/// Older releases of Ansible reduced the name further. A file that one of them wrote stays in use.
fn file_stem(name: &str) -> Result<String> {
    if name.is_empty() || name.contains('/') {
        bail!("name must be fit for a file: not empty, and without a slash");
    }
    let words: Vec<_> = name.split(|c: char| c == '_' || c.is_whitespace()).filter(|word| !word.is_empty()).collect();
    let mut older = words.join("-").to_lowercase();
    older.retain(|c| c.is_ascii_alphanumeric() || c == '-');
    let is_in_use = Path::new(SOURCE_PARTS).join(format!("{older}.sources")).exists();
    Ok(if is_in_use { older } else { name.replace(' ', "-") })
}

fn field(option: &str, value: &Value) -> Result<String> {
    let capitalize = |word: &str| word[..1].to_uppercase() + &word[1..];
    let name = match option {
        "name" => "X-Repolib-Name".into(),
        "uris" => "URIs".into(),
        _ => option.split('_').map(capitalize).collect::<Vec<_>>().join("-"),
    };
    let text = match value {
        Value::Bool(yes) => if *yes { "yes" } else { "no" }.into(),
        Value::Array(items) => items.iter().map(repr::display).collect::<Vec<_>>().join(" "),
        Value::String(key) if option == "signed_by" && key.trim().contains('\n') => {
            let lines = key
                .trim()
                .lines()
                .map(|line| format!("    {}\n", if line.trim().is_empty() { "." } else { line.trim() }));
            return Ok(format!("{name}:\n{}", lines.collect::<String>()));
        }
        _ => repr::display(value),
    };
    Ok(format!("{name}: {}\n", tool::one_line(option, &text)?))
}
