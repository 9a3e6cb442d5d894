//! Basic and Digest authentication, and credentials from a netrc file.

use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use ferrible_sdk::files::Algorithm;
use ferrible_sdk::pycompat::{path, shell, text};

use super::response::parameter;

pub struct Login {
    pub user: String,
    pub password: String,
}

impl Login {
    pub fn from_netrc(host: &str) -> Option<Self> {
        let file = env::var("NETRC").unwrap_or_else(|_| path::expand_user("~/.netrc").into_owned());
        Self::in_netrc(&fs::read_to_string(file).ok()?, host)
    }

    fn in_netrc(netrc: &str, host: &str) -> Option<Self> {
        let lines = netrc.lines().filter(|line| !line.trim_start().starts_with('#'));
        let mut words = lines.flat_map(|line| {
            let quoted = line.contains('"').then(|| shell::split(line).ok()).flatten();
            quoted.unwrap_or_else(|| line.split_whitespace().map(str::to_owned).collect())
        });
        let mut entries: Vec<(Option<String>, Self)> = Vec::new();
        let blank = || Self { user: String::new(), password: String::new() };
        while let Some(word) = words.next() {
            match (word.as_str(), entries.last_mut()) {
                ("machine", _) => entries.push((Some(words.next()?), blank())),
                ("default", _) => entries.push((None, blank())),
                ("login" | "user", Some((_, login))) => login.user = words.next()?,
                ("password", Some((_, login))) => login.password = words.next()?,
                _ => {}
            }
        }
        let position = |machine| entries.iter().position(|entry| entry.0.as_deref() == machine);
        let (_, login) = entries.swap_remove(position(Some(host)).or_else(|| position(None))?);
        (!login.user.is_empty() && !login.password.is_empty()).then_some(login)
    }

    pub fn basic(&self) -> String {
        format!("Basic {}", BASE64_STANDARD.encode(text::to_bytes(&format!("{}:{}", self.user, self.password))))
    }

    /// The `Authorization` that answers the strongest of a 401's challenges.
    pub fn answer(&self, challenges: &[&str], method: &str, target: &str) -> Option<String> {
        let offered = |scheme: &str| {
            challenges.iter().find_map(|challenge| {
                let at =
                    format!(" {challenge} ").to_ascii_lowercase().replace(',', " ").find(&format!(" {scheme} "))?;
                Some(&challenge[at + scheme.len()..])
            })
        };
        let client_nonce = format!("{:016x}", fastrand::u64(..));
        let digest = offered("digest").and_then(|challenge| self.digest(challenge, method, target, &client_nonce));
        digest.or_else(|| offered("basic").map(|_| self.basic()))
    }

    /// RFC 7616.
    fn digest(&self, challenge: &str, method: &str, target: &str, client_nonce: &str) -> Option<String> {
        let field = |name| parameter(challenge, ',', name);
        let (realm, nonce) = (field("realm")?, field("nonce")?);
        let name = field("algorithm").unwrap_or_else(|| "MD5".into());
        let algorithm = match name.to_ascii_uppercase().as_str() {
            "MD5" => Algorithm::Md5,
            "SHA" => Algorithm::Sha1,
            "SHA-256" => Algorithm::Sha256,
            _ => return None,
        };
        let hash = |parts: &[&str]| algorithm.of_bytes(&text::to_bytes(&parts.join(":")));
        let (secret, request) = (hash(&[&self.user, &realm, &self.password]), hash(&[method, target]));
        let (response, protection) = match field("qop") {
            None => (hash(&[&secret, &nonce, &request]), String::new()),
            Some(offered) if offered.split(',').any(|quality| quality.trim() == "auth") => (
                hash(&[&secret, &nonce, "00000001", client_nonce, "auth", &request]),
                format!(", qop=auth, nc=00000001, cnonce=\"{client_nonce}\""),
            ),
            Some(_) => return None,
        };
        let fields =
            [("username", &*self.user), ("realm", &realm), ("nonce", &nonce), ("uri", target), ("response", &response)];
        let opaque = field("opaque");
        let fields = fields.into_iter().chain(opaque.as_deref().map(|opaque| ("opaque", opaque)));
        let quoted: Vec<_> = fields
            .map(|(name, value)| format!("{name}=\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\"")))
            .collect();
        Some(format!("Digest {}, algorithm={name}{protection}", quoted.join(", ")))
    }
}

#[cfg(test)]
mod tests {
    use super::Login;

    #[test]
    fn answers_the_digest_example_of_rfc_2617() {
        let login = Login { user: "Mufasa".into(), password: "Circle Of Life".into() };
        let challenge =
            r#"realm="testrealm@host.com", qop="auth,auth-int", nonce="dcd98b7102dd2f0e8b11d0f600bfb0c093""#;
        let answer = login.digest(challenge, "GET", "/dir/index.html", "0a4f113b").unwrap();
        assert!(answer.contains(r#"response="6629fae49393a05397450978507c4ef1""#), "{answer}");
    }

    #[test]
    fn prefers_a_netrc_machine_to_the_default() {
        let netrc = "# note\ndefault login anyone password x\nmachine a\n  login me\n  password \"two words\"\n";
        let password = |host| Login::in_netrc(netrc, host).map(|login| login.password);
        assert_eq!((password("a").unwrap(), password("b").unwrap()), ("two words".into(), "x".into()));
    }
}
