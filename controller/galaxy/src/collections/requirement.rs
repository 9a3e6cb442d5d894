use std::path::{Path, PathBuf};

use ferrible_value::{Error, Result, Value, paths};

use super::manifest::is_name;
use crate::files::field;
use crate::http::is_url;

/// A collection that was asked for, and where to get it.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Requirement {
    Named {
        name: String,
        range: String,
        server: Option<String>,
    },
    /// The address may end in `#folder`.
    Git {
        url: String,
        version: Option<String>,
    },
    Url(String),
    /// An archive, a collection's folder, or a folder of such folders.
    Local(PathBuf),
}

impl Requirement {
    /// `NAME[:RANGE]`, `git+URL[,VERSION]`, an address or a path.
    pub fn parse(text: &str) -> Result<Requirement> {
        Requirement::new(text, None, None, None)
    }

    /// A key and value of a collection's `dependencies`.
    pub(super) fn dependency(name: &str, range: &str) -> Result<Requirement> {
        Requirement::new(name, Some(range.into()), None, is_name(name).then_some("galaxy"))
    }

    pub(crate) fn from_entry(entry: &Value) -> Result<Requirement> {
        let Value::Map(keys) = entry else { return Requirement::parse(&entry.to_text()) };
        if keys.flag("signatures") {
            return Err(Error::new("Collection signatures are not supported."));
        }
        let (kind, source) = (field(entry, "type"), field(entry, "source"));
        let (text, server) = match (field(entry, "name"), source) {
            (name, Some(source)) if name.is_none() || kind.as_ref().is_some_and(|kind| kind != "galaxy") => {
                (source, None)
            }
            (Some(name), server) => (name, server),
            (None, _) => return Err(Error::new("Collections requirement entry should contain the key name.")),
        };
        Requirement::new(&text, field(entry, "version"), server, kind.as_deref())
    }

    fn new(text: &str, version: Option<String>, server: Option<String>, kind: Option<&str>) -> Result<Requirement> {
        let split = |text: &str, separator| match text.split_once(separator) {
            Some((first, version)) => (first.to_owned(), Some(version.to_owned())),
            None => (text.to_owned(), version.clone()),
        };
        let name_length = text.find([':', '=', '<', '>', '!']).unwrap_or(text.len());
        let (name, range) = (text[..name_length].trim(), text[name_length..].trim_start_matches(':'));
        match kind {
            Some("git") | None if kind.is_some() || text.starts_with("git+") || text.starts_with("git@") => {
                let (url, version) = split(text.strip_prefix("git+").unwrap_or(text), ',');
                Ok(Requirement::Git { url, version })
            }
            Some("url") | None if is_url(text) => Ok(Requirement::Url(text.into())),
            Some("galaxy") | None if is_name(name) && (kind.is_some() || !Path::new(text).is_file()) => {
                let range =
                    Some(range.to_owned()).filter(|range| !range.is_empty()).or(version).unwrap_or_else(|| "*".into());
                super::constraint::validate(&range)?;
                Ok(Requirement::Named { name: name.into(), range, server })
            }
            Some("file" | "dir" | "subdirs") | None if paths::resolve(text, None).exists() => {
                Ok(Requirement::Local(paths::resolve(text, None)))
            }
            _ => Err(Error::new(format_args!(
                "'{}' is not {}.",
                crate::http::without_credentials(text),
                kind.map_or(
                    "a collection's name (NAMESPACE.NAME), a git repository, an address or a path that exists".into(),
                    |kind| { format!("a valid requirement of the type '{kind}'") }
                )
            ))),
        }
    }
}
