//! INI files, as Python's configparser reads ansible.cfg.

use ferrible_pycompat::text;
use ferrible_value::{Error, Result, Source};
use indexmap::IndexMap;

const DEFAULT_SECTION: &str = "DEFAULT";

#[derive(Clone, Default)]
pub struct Ini {
    sections: IndexMap<String, IndexMap<String, Option<String>>>,
}

/// The options of Python's configparser.
#[derive(Clone, Copy, Default)]
pub struct Dialect {
    /// `;` after a blank starts a comment.
    pub inline_comments: bool,
    pub case_sensitive: bool,
    /// A key may stand alone on its line.
    pub allow_no_value: bool,
}

impl Dialect {
    /// A key as it is stored.
    pub fn key(self, written: &str) -> String {
        if self.case_sensitive { written.to_owned() } else { written.to_lowercase() }
    }
}

impl Ini {
    pub fn parse(text: &str, source: Source) -> Result<Ini> {
        Ini::parse_as(text, source, Dialect { inline_comments: true, ..Dialect::default() })
    }

    pub fn parse_as(text: &str, source: Source, dialect: Dialect) -> Result<Ini> {
        let mut ini = Ini::default();
        // The key that a line indented further than this would continue.
        let mut open: Option<(String, usize)> = None;
        for (index, raw) in text::splitlines(text.strip_prefix('\u{feff}').unwrap_or(text)).enumerate() {
            let fail = |problem: String| Err(Error::options(problem).at(source.at(index + 1, 0)));
            let line = without_comment(raw, dialect).trim();
            if line.is_empty() {
                continue;
            }
            let indent = raw.len() - raw.trim_start().len();
            let section = ini.sections.last_mut().map(|(_, section)| section);
            match (&open, section) {
                (Some((key, depth)), Some(section)) if indent > *depth => {
                    *section[key].get_or_insert_default() += &format!("\n{line}");
                }
                _ if line.starts_with('[') && line.contains(']') => {
                    let name = line[1..].rsplit_once(']').unwrap_or_default().0;
                    if ini.sections.insert(name.into(), IndexMap::new()).is_some() {
                        return fail(format!("section '{name}' already exists"));
                    }
                    open = None;
                }
                (_, None) => return fail("File contains no section headers before this line.".into()),
                (_, Some(section)) => {
                    let (key, value) = match line.split_once(['=', ':']) {
                        Some((key, value)) => (dialect.key(key.trim()), Some(value.trim().into())),
                        None if dialect.allow_no_value => (dialect.key(line), None),
                        None => return fail("Expected `key = value` or `[section]`.".into()),
                    };
                    if section.insert(key.clone(), value).is_some() {
                        return fail(format!("option '{key}' already exists in this section"));
                    }
                    open = Some((key, indent));
                }
            }
        }
        Ok(ini)
    }

    pub fn get(&self, section: &str, key: &str) -> Option<&str> {
        let own = self.sections.get(section)?.get(key);
        own.or_else(|| self.sections.get(DEFAULT_SECTION)?.get(key))?.as_deref()
    }

    /// A section's keys and values, over those of `[DEFAULT]`.
    pub fn entries(&self, section: &str) -> Option<IndexMap<&str, Option<&str>>> {
        let entries = self.sections.get(DEFAULT_SECTION).into_iter().flatten().chain(self.sections.get(section)?);
        Some(entries.map(|(key, value)| (key.as_str(), value.as_deref())).collect())
    }

    /// Each section's name and keys.
    pub fn sections(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = &str>)> {
        let named = self.sections.iter().filter(|(name, _)| *name != DEFAULT_SECTION);
        named.map(|(name, keys)| (name.as_str(), keys.keys().map(String::as_str)))
    }
}

/// `#` starts a comment only at the start of a line; `;` also after a blank.
fn without_comment(line: &str, dialect: Dialect) -> &str {
    if line.trim_start().starts_with(['#', ';']) {
        return "";
    }
    let start = line.match_indices(';').find(|(index, _)| line[..*index].ends_with(char::is_whitespace));
    start.filter(|_| dialect.inline_comments).map_or(line, |(index, _)| &line[..index])
}
