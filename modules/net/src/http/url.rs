//! URLs, taken apart as far as redirects and credentials need.

use std::fmt;

use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::{path, text};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};

/// What servers put in a `Location` but a request line can't hold.
const UNSENDABLE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');

/// Prints without its credentials.
#[derive(Clone, PartialEq)]
pub struct Url {
    pub scheme: String,
    pub credentials: Option<(String, String)>,
    authority: String,
    /// The path and the query.
    target: String,
}

impl Url {
    pub fn parse(url: &str) -> Result<Self> {
        let Some((scheme, rest)) = split_scheme(url.trim()) else { bail!("unknown url type: '{url}'") };
        let rest = rest.split('#').next().unwrap_or(rest);
        let (authority, target) = match rest.strip_prefix("//") {
            Some(rest) => rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len())),
            None => ("", rest),
        };
        let (credentials, authority) = authority.rsplit_once('@').map_or((None, authority), |(a, b)| (Some(a), b));
        let credentials = credentials.map(|both| both.split_once(':').unwrap_or((both, "")));
        Ok(Self {
            scheme: scheme.to_ascii_lowercase(),
            credentials: credentials.map(|(user, password)| (decode(user), decode(password))),
            authority: authority.to_owned(),
            target: percent_encode(&text::to_bytes(target), UNSENDABLE).to_string(),
        })
    }

    /// Resolves a `Location`.
    pub fn join(&self, reference: &str) -> Result<Self> {
        if split_scheme(reference).is_some() {
            return Self::parse(reference);
        }
        if reference.starts_with("//") {
            return Self::parse(&format!("{}:{reference}", self.scheme));
        }
        let (relative, query) = reference.split_at(reference.find(['?', '#']).unwrap_or(reference.len()));
        let path = match relative {
            "" => self.path().to_owned(),
            _ if relative.starts_with('/') => without_dots(relative),
            _ => without_dots(&format!("{}/{relative}", self.path().rsplit_once('/').unwrap_or_default().0)),
        };
        Self::parse(&format!("{}://{}{path}{query}", self.scheme, self.authority))
    }

    pub fn host(&self) -> &str {
        match self.authority.strip_prefix('[') {
            Some(address) => address.split(']').next(),
            None => self.authority.split(':').next(),
        }
        .unwrap_or_default()
    }

    pub fn port(&self) -> u16 {
        let given = self.authority.rsplit_once(':').and_then(|(_, port)| port.parse().ok());
        given.unwrap_or(if self.is_secure() { 443 } else { 80 })
    }

    pub fn is_secure(&self) -> bool {
        self.scheme == "https"
    }

    pub fn path(&self) -> &str {
        self.target.split('?').next().unwrap_or_default()
    }

    pub fn target(&self) -> &str {
        if self.target.is_empty() { "/" } else { &self.target }
    }

    pub fn file_name(&self) -> &str {
        path::basename(self.path())
    }

    /// Whether secrets meant for this URL may go to `other`: the same server, or its upgrade from port 80 to TLS.
    pub fn shares_secrets_with(&self, other: &Self) -> bool {
        let (from, to) = ((self.is_secure(), self.port()), (other.is_secure(), other.port()));
        self.host().eq_ignore_ascii_case(other.host()) && (from == to || (from, to) == ((false, 80), (true, 443)))
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}://{}{}", self.scheme, self.authority, self.target)
    }
}

/// Undoes percent-encoding.
pub fn decode(encoded: &str) -> String {
    text::from_bytes(&percent_decode_str(encoded).collect::<Vec<_>>()).into_owned()
}

fn split_scheme(url: &str) -> Option<(&str, &str)> {
    let is_scheme = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphabetic())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    url.split_once(':').filter(|(scheme, _)| is_scheme(scheme))
}

fn without_dots(path: &str) -> String {
    let mut kept = Vec::new();
    for segment in path.split('/').skip(1) {
        match segment {
            "." => {}
            ".." => drop(kept.pop()),
            _ => kept.push(segment),
        }
    }
    if path.ends_with("/.") || path.ends_with("/..") {
        kept.push("");
    }
    format!("/{}", kept.join("/"))
}

#[cfg(test)]
mod tests {
    use super::Url;

    #[test]
    fn resolves_references() {
        let base = Url::parse("http://u:p%40@a/b/c/d?q#f").unwrap();
        assert_eq!(base.credentials, Some(("u".into(), "p@".into())));
        for (reference, resolved) in [
            ("g", "http://a/b/c/g"),
            ("../../../g?x:y", "http://a/g?x:y"),
            ("..", "http://a/b/"),
            ("?y", "http://a/b/c/d?y"),
            ("//e:81/é x", "http://e:81/%C3%A9%20x"),
            ("HTTPS://[::1]", "https://[::1]"),
        ] {
            assert_eq!(base.join(reference).unwrap().to_string(), resolved);
        }
    }

    #[test]
    fn keeps_secrets_to_one_server() {
        let shares = |from, to| Url::parse(from).unwrap().shares_secrets_with(&Url::parse(to).unwrap());
        assert!(shares("http://a", "http://A:80/x") && shares("http://a", "https://a"));
        assert!(
            !shares("https://a", "http://a") && !shares("http://a", "http://a:81") && !shares("http://a", "http://a@b")
        );
    }
}
