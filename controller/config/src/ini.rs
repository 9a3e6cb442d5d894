//! INI files, as Python's configparser reads ansible.cfg.

use ferrible_value::{Error, Result, Source};
use indexmap::IndexMap;

const DEFAULT_SECTION: &str = "DEFAULT";

#[derive(Clone, Default)]
pub struct Ini {
    sections: IndexMap<String, IndexMap<String, String>>,
}

impl Ini {
    pub fn parse(text: &str, source: Source) -> Result<Ini> {
        let mut ini = Ini::default();
        // The key that a line indented further than this would continue.
        let mut open: Option<(String, usize)> = None;
        for (index, raw) in text.strip_prefix('\u{feff}').unwrap_or(text).lines().enumerate() {
            let fail = |problem: String| Err(Error::options(problem).at(source.at(index + 1, 0)));
            let line = without_comment(raw).trim();
            if line.is_empty() {
                continue;
            }
            let indent = raw.len() - raw.trim_start().len();
            let section = ini.sections.last_mut().map(|(_, section)| section);
            match (&open, section) {
                (Some((key, depth)), Some(section)) if indent > *depth => section[key] += &format!("\n{line}"),
                _ if line.starts_with('[') && line.contains(']') => {
                    let name = line[1..].rsplit_once(']').unwrap_or_default().0;
                    if ini.sections.insert(name.into(), IndexMap::new()).is_some() {
                        return fail(format!("section '{name}' already exists"));
                    }
                    open = None;
                }
                (_, None) => return fail("File contains no section headers before this line.".into()),
                (_, Some(section)) => {
                    let Some((key, value)) = line.split_once(['=', ':']) else {
                        return fail("Expected `key = value` or `[section]`.".into());
                    };
                    let key = key.trim().to_lowercase();
                    if section.insert(key.clone(), value.trim().into()).is_some() {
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
        own.or_else(|| self.sections.get(DEFAULT_SECTION)?.get(key)).map(String::as_str)
    }

    /// Each section's name and keys.
    pub fn sections(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = &str>)> {
        let named = self.sections.iter().filter(|(name, _)| *name != DEFAULT_SECTION);
        named.map(|(name, keys)| (name.as_str(), keys.keys().map(String::as_str)))
    }
}

/// `#` starts a comment only at the start of a line; `;` also after a blank.
fn without_comment(line: &str) -> &str {
    if line.trim_start().starts_with(['#', ';']) {
        return "";
    }
    let start = line.match_indices(';').find(|(index, _)| line[..*index].ends_with(char::is_whitespace));
    start.map_or(line, |(index, _)| &line[..index])
}
