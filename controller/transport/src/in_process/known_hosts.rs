//! OpenSSH's known_hosts format. libssh2's own reader knows neither patterns nor `@revoked`.

use base64::prelude::{BASE64_STANDARD, Engine};
use ferrible_pycompat::fnmatch;
use hmac::{Hmac, Mac};

#[derive(PartialEq, Eq, Debug)]
pub enum Verdict {
    Known,
    Unknown,
    Changed,
    Revoked,
}

/// The keys on record for one host, each with its kind.
#[derive(Default)]
pub struct KnownKeys {
    trusted: Vec<(String, Vec<u8>)>,
    revoked: Vec<Vec<u8>>,
}

impl KnownKeys {
    pub fn find(file: &str, host: &str, port: u16) -> KnownKeys {
        let name = if port == 22 { host.to_lowercase() } else { format!("[{}]:{port}", host.to_lowercase()) };
        let mut keys = KnownKeys::default();
        for line in file.lines().filter(|line| !line.trim_start().starts_with('#')) {
            let mut fields = line.split_whitespace().peekable();
            let marker = fields.next_if(|field| field.starts_with('@'));
            if let (Some(hosts), Some(kind), Some(key)) = (fields.next(), fields.next(), fields.next())
                && names(hosts, &name)
                && let Ok(key) = BASE64_STANDARD.decode(key)
            {
                match marker {
                    None => keys.trusted.push((kind.to_owned(), key)),
                    Some("@revoked") => keys.revoked.push(key),
                    Some(_) => {}
                }
            }
        }
        keys
    }

    pub fn has_kind(&self, algorithm: &str) -> bool {
        let kind = if algorithm.starts_with("rsa-sha2") { "ssh-rsa" } else { algorithm };
        self.trusted.iter().any(|(known, _)| known == kind)
    }

    pub fn judge(&self, key: &[u8]) -> Verdict {
        if self.revoked.iter().any(|revoked| revoked == key) {
            Verdict::Revoked
        } else if self.trusted.iter().any(|(_, trusted)| trusted == key) {
            Verdict::Known
        } else if self.trusted.is_empty() {
            Verdict::Unknown
        } else {
            Verdict::Changed
        }
    }
}

fn names(hosts: &str, name: &str) -> bool {
    if let Some((salt, hash)) = hosts.strip_prefix("|1|").and_then(|hashed| hashed.split_once('|')) {
        let mac = BASE64_STANDARD.decode(salt).ok().and_then(|salt| Hmac::<sha1::Sha1>::new_from_slice(&salt).ok());
        return mac.is_some_and(|mac| BASE64_STANDARD.encode(mac.chain_update(name).finalize().into_bytes()) == hash);
    }
    // A bracket here encloses a host with a port, and is no set of characters.
    let fits = |pattern: &str| match pattern.contains(['*', '?']) {
        true => fnmatch::matches(name, &pattern.to_lowercase().replace('[', "[[]")),
        false => pattern.eq_ignore_ascii_case(name),
    };
    hosts.split(',').any(fits) && !hosts.split(',').filter_map(|pattern| pattern.strip_prefix('!')).any(fits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_ports_hashes_and_markers_are_read_as_openssh_reads_them() {
        // The hashed line is what `ssh-keygen -H` made of "secret.example".
        let file = "# web1 ssh-ed25519 Yg==\n\
            web*,!web9 ssh-ed25519 YQ== a comment\r\n\
            [db?]:2222 ssh-rsa YQ==\n\
            |1|RbtKPBU+NPfjx7SL4ybZ4iBqP4o=|Jfy2DmByJFOSH3boe4fchz9/D+A= ssh-ed25519 YQ==\n\
            @cert-authority ca ssh-ed25519 YQ==\n\
            @revoked * ssh-ed25519 Yw==\n\
            old ssh-ed25519 Yw==\n";
        for (host, port, key, verdict) in [
            ("WEB1", 22, b"a", Verdict::Known),
            ("web1", 22, b"b", Verdict::Changed),
            ("web1", 2222, b"a", Verdict::Unknown),
            ("web9", 22, b"a", Verdict::Unknown),
            ("db1", 2222, b"a", Verdict::Known),
            ("secret.example", 22, b"a", Verdict::Known),
            ("ca", 22, b"a", Verdict::Unknown),
            ("old", 22, b"c", Verdict::Revoked),
        ] {
            assert_eq!(KnownKeys::find(file, host, port).judge(key), verdict, "{host}:{port}");
        }
    }
}
