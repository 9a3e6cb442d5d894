use std::fmt;

use ferrible_value::{Error, Result, Value};

use crate::files::field;
use crate::http::is_url;

/// A role that was asked for, and where to get it.
#[derive(Clone, Debug)]
pub struct Requirement {
    /// The folder that it gets.
    pub name: String,
    /// `owner.name` on Galaxy, a repository, or an archive's address or path.
    pub source: String,
    pub is_git: bool,
    pub version: Option<String>,
}

impl Requirement {
    /// `SOURCE[,VERSION[,NAME]]`
    pub fn parse(text: &str) -> Result<Requirement> {
        let mut parts =
            text.trim().splitn(3, ',').map(|part| Some(part.trim().to_owned()).filter(|part| !part.is_empty()));
        let mut next = || parts.next().flatten();
        let (source, version, name) = (next().unwrap_or_default(), next(), next());
        Requirement::new(&source, version, name, None)
    }

    pub(crate) fn from_entry(entry: &Value) -> Result<Requirement> {
        if entry.as_map().is_none() {
            return Requirement::parse(&entry.to_text());
        }
        let name = field(entry, "name").or_else(|| field(entry, "role"));
        let source = field(entry, "src").or(name.clone());
        let source = source.ok_or_else(|| Error::new("Must specify name or src for role"))?;
        let mut role = Requirement::parse(&source)?;
        // GitHub's address for a repository needs no `git+`.
        let is_github = source.starts_with("https://github.com/") && !role.source.ends_with(".tar.gz");
        let scm = field(entry, "scm").or_else(|| (role.is_git || is_github).then(|| "git".into()));
        role.name = name.filter(|name| *name != source).unwrap_or(role.name);
        Requirement::new(&role.source, field(entry, "version").or(role.version), Some(role.name), scm.as_deref())
    }

    fn new(source: &str, version: Option<String>, name: Option<String>, scm: Option<&str>) -> Result<Requirement> {
        let prefixed = source.split_once('+').filter(|(prefix, _)| matches!(*prefix, "git" | "hg"));
        let (scm, source) = prefixed.map_or((scm, source), |(prefix, rest)| (Some(prefix), rest));
        if let Some(other) = scm.filter(|scm| *scm != "git") {
            return Err(Error::new(format_args!("The scm '{other}' is not supported; only git is.")));
        }
        let last = source.trim_end_matches('/').rsplit(['/', ':']).next().unwrap_or(source);
        let name = name.unwrap_or_else(|| last.trim_end_matches(".git").trim_end_matches(".tar.gz").into());
        if name.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return Err(Error::new(format_args!("'{name}' can't be the name of a role.")));
        }
        Ok(Requirement { name, source: source.into(), is_git: scm.is_some() || source.starts_with("git@"), version })
    }

    /// A dependency such as `common` or `namespace.collection.role` is expected to be there already.
    pub(super) fn is_remote(&self) -> bool {
        self.is_git || is_url(&self.source) || self.on_galaxy().is_some()
    }

    /// Its owner and name.
    pub(super) fn on_galaxy(&self) -> Option<(&str, &str)> {
        let is_word = |word: &str| {
            !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
        };
        self.source.split_once('.').filter(|(owner, name)| is_word(owner) && is_word(name))
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.version {
            Some(version) => write!(f, "{} ({version})", self.name),
            None => f.write_str(&self.name),
        }
    }
}
