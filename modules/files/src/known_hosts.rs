use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use ferrible_sdk::files::{Edit, Install};
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::fnmatch;
use hmac::{Hmac, Mac};

use crate::editing::{State, end_line};

const HASHED: &str = "|1|";

/// Add, replace or remove a host's key in an OpenSSH known_hosts file.
///
/// # Examples
/// ```yaml
/// - known_hosts: {name: git.example.com, key: "git.example.com ssh-ed25519 AAAAC3Nza..."}
/// ```
#[derive(Args)]
#[args(supports_check_mode)]
struct KnownHosts {
    /// The host, as `key` names it: `[host]:port` for a port other than 22.
    #[arg(aliases = ["host"])]
    name: String,
    /// A whole line of the file: hosts, key type and key. Without it, `state: absent` removes all the host's keys.
    key: Option<String>,
    /// The file to change.
    #[arg(default = "~/.ssh/known_hosts")]
    path: PathBuf,
    /// Store the host's name as a hash.
    #[arg(default = false)]
    hash_host: bool,
    /// Whether the key should be there.
    #[arg(default = "present")]
    state: State,
}

pub fn definition() -> Definition {
    Definition::new("known_hosts", run)
}

/// A line that holds a key.
struct Record<'a> {
    /// `@cert-authority` or `@revoked`.
    marker: Option<&'a str>,
    hosts: &'a str,
    kind: &'a str,
    key: &'a str,
}

impl<'a> Record<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let mut words = line.split_whitespace().peekable();
        let marker = words.next_if(|word| word.starts_with('@'));
        let hosts = words.next().filter(|word| !word.starts_with('#'))?;
        Some(Record { marker, hosts, kind: words.next()?, key: words.next()? })
    }

    fn is_hashed(&self) -> bool {
        self.hosts.starts_with(HASHED)
    }

    /// Whether ssh would use this line for `host`.
    fn covers(&self, host: &str) -> bool {
        if let Some((salt, _)) = self.hosts.strip_prefix(HASHED).and_then(|rest| rest.split_once('|')) {
            return BASE64_STANDARD.decode(salt).is_ok_and(|salt| hashed(host, &salt) == self.hosts);
        }
        // Only `*` and `?` are special; brackets go around a host that has a port.
        let matches = |pattern: &str| fnmatch::matches(host, &pattern.to_lowercase().replace('[', "[[]"));
        let patterns = || self.hosts.split(',');
        patterns().any(matches) && !patterns().filter_map(|pattern| pattern.strip_prefix('!')).any(matches)
    }
}

fn hashed(host: &str, salt: &[u8]) -> String {
    let digest = Hmac::<sha1::Sha1>::new_from_slice(salt).map(|mac| mac.chain_update(host).finalize().into_bytes());
    format!("{HASHED}{}|{}", BASE64_STANDARD.encode(salt), BASE64_STANDARD.encode(digest.unwrap_or_default()))
}

fn run(module: &Module, args: KnownHosts) -> Outcome {
    let host = args.name.to_lowercase();
    let key = args.key.as_deref().filter(|key| !key.trim().is_empty());
    if key.is_none() && args.state == State::Present {
        bail!("No key specified when adding a host");
    }
    if key.is_some() && host.contains(',') {
        bail!(
            "Comma separated list of names is not supported. Please pass a single name to lookup in the known_hosts file."
        );
    }
    let edit = Edit::open(&args.path)?;
    let before = edit.text();
    let mut lines: Vec<(&str, Option<Record>)> = before
        .split_inclusive('\n')
        .map(|line| (line, Record::parse(line).filter(|record| record.covers(&host))))
        .collect();

    let mut added = String::new();
    match key {
        None => lines.retain(|(_, record)| record.as_ref().is_none_or(|record| record.marker.is_some())),
        Some(key) => {
            let wanted: Vec<_> = key.lines().filter_map(|line| Some((line, Record::parse(line)?))).collect();
            if !wanted.iter().any(|(_, record)| record.covers(&host)) {
                return module
                    .fail_json("Host parameter does not match hashed host field in supplied key")
                    .set("rc", 1);
            }
            for (line, record) in &wanted {
                added += &args.settle(&host, line, record, &mut lines)?;
            }
        }
    }
    let mut after: String = lines.iter().map(|(line, _)| *line).collect();
    if !added.is_empty() {
        end_line(&mut after);
        after += &added;
    }

    let changed = after != before;
    if changed
        && !module.check_mode()
        && !args.path.parent().is_none_or(|folder| folder == Path::new("") || folder.is_dir())
    {
        bail!("Failed to write to file {}: its folder does not exist", args.path.display());
    } else if changed {
        edit.save_text(module, &after, &Install::default())?;
    }
    let report = Report::new().changed(changed).diff(edit.diff(&after));
    Ok(if module.check_mode() { report } else { report.with(module.params()) })
}

impl KnownHosts {
    /// Takes out the lines that `wanted` supersedes or that are to go, and gives the line to add, if any.
    fn settle(
        &self,
        host: &str,
        line: &str,
        wanted: &Record,
        lines: &mut Vec<(&str, Option<Record>)>,
    ) -> Result<String> {
        let hash = self.hash_host && !wanted.is_hashed();
        let same_key = |old: &Record| (old.marker, old.kind, old.key) == (wanted.marker, wanted.kind, wanted.key);
        let same_hosts =
            |old: &Record| if hash || wanted.is_hashed() { old.is_hashed() } else { old.hosts == wanted.hosts };
        if self.state == State::Absent {
            lines.retain(|(_, old)| !old.as_ref().is_some_and(same_key));
            return Ok(String::new());
        }
        if lines.iter().filter_map(|(_, old)| old.as_ref()).any(|old| same_key(old) && same_hosts(old)) {
            return Ok(String::new());
        }
        let superseded = |old: &Record| old.marker.is_none() && wanted.marker.is_none() && old.kind == wanted.kind;
        if let Some(index) = lines.iter().position(|(_, old)| old.as_ref().is_some_and(superseded)) {
            lines.remove(index);
        }
        if !hash {
            return Ok(format!("{line}\n"));
        }
        let mut salt = [0; 20];
        std::fs::File::open("/dev/urandom")?.read_exact(&mut salt)?;
        Ok(format!("{}\n", line.replacen(wanted.hosts, &hashed(host, &salt), 1)))
    }
}
