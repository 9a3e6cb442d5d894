//! Host patterns: `web:&prod:!db[0]`, wildcards, `~regex`, and `--limit`.

use std::collections::HashSet;
use std::sync::Arc;

use ferrible_pycompat::regex::Regex;
use ferrible_pycompat::{fnmatch, text};
use ferrible_value::{Error, Result, notice};
use indexmap::IndexSet;

use crate::address::parse_with_ranges;
use crate::inventory::Hasher;
use crate::{HostId, Inventory};

impl Inventory {
    /// Narrows every later `select`. A term `@FILE` stands for that file's lines.
    pub fn set_limit(&mut self, pattern: Option<&str>) -> Result<()> {
        self.limit.clear();
        self.derived = Default::default();
        for term in terms(pattern.unwrap_or_default()) {
            let Some(file) = term.strip_prefix('@') else {
                self.limit.push(term.into());
                continue;
            };
            let content = std::fs::read(text::to_os(file))
                .map_err(|error| Error::new(format_args!("Unable to find limit file {file}: {error}")))?;
            let content = text::from_bytes(&content);
            let lines = content.trim_start_matches('\u{feff}').lines().map(str::trim).filter(|line| !line.is_empty());
            self.limit.extend(lines.map(String::from));
        }
        Ok(())
    }

    pub fn select(&self, pattern: &str) -> Result<Vec<HostId>> {
        self.select_any(&[pattern])
    }

    /// For `hosts:` written as a list.
    pub fn select_any(&self, patterns: &[impl AsRef<str>]) -> Result<Vec<HostId>> {
        let mut hosts =
            self.evaluate(&patterns.iter().flat_map(|pattern| terms(pattern.as_ref())).collect::<Vec<_>>())?;
        if !self.limit.is_empty() {
            let limit = self.derived.limit.get_or_init(|| {
                let terms: Vec<_> = self.limit.iter().map(String::as_str).collect();
                Ok(Arc::new(self.evaluate(&terms)?.into_iter().collect()))
            });
            let limit = limit.clone()?;
            hosts.retain(|host| limit.contains(host));
        }
        Ok(hosts)
    }

    pub fn select_unlimited(&self, pattern: &str) -> Result<Vec<HostId>> {
        self.select_all_of([pattern])
    }

    /// Several patterns as one, whatever `--limit` says.
    pub fn select_all_of<'p>(&self, patterns: impl IntoIterator<Item = &'p str>) -> Result<Vec<HostId>> {
        self.evaluate(&patterns.into_iter().flat_map(terms).collect::<Vec<_>>())
    }

    /// Unions come first, then intersections, then exclusions, wherever each was written.
    fn evaluate(&self, terms: &[&str]) -> Result<Vec<HostId>> {
        let mut plain: Vec<_> = terms.iter().copied().filter(|term| !term.starts_with(['&', '!'])).collect();
        if plain.is_empty() {
            plain.push("all");
        }
        let mut hosts = IndexSet::<_, Hasher>::default();
        for term in plain {
            match self.listed.get(term) {
                Some(host) => hosts.extend([*host]),
                None => hosts.extend(self.term(term)?),
            }
        }
        for term in terms.iter().filter_map(|term| term.strip_prefix('&')) {
            let required: HashSet<_, Hasher> = self.term(term)?.into_iter().collect();
            hosts.retain(|host| required.contains(host));
        }
        let mut excluded = HashSet::<_, Hasher>::default();
        for term in terms.iter().filter_map(|term| term.strip_prefix('!')) {
            excluded.extend(self.term(term)?);
        }
        Ok(hosts.into_iter().filter(|host| !excluded.contains(host)).collect())
    }

    fn term(&self, term: &str) -> Result<Vec<HostId>> {
        let Some((name, subscript)) = split_subscript(term) else { return self.matching(term) };
        let hosts = self.matching(name)?;
        let index = match subscript {
            _ if hosts.is_empty() => return Ok(hosts),
            Subscript::Range(first, last) => {
                return Ok(hosts.into_iter().take(last.saturating_add(1)).skip(first).collect());
            }
            Subscript::One(index) => usize::try_from(index).ok().or_else(|| hosts.len().checked_add_signed(index)),
        };
        let host = index.and_then(|index| hosts.get(index));
        Ok(vec![*host.ok_or_else(|| Error::new(format_args!("No hosts matched the subscripted pattern '{term}'")))?])
    }

    fn matching(&self, pattern: &str) -> Result<Vec<HostId>> {
        let (groups, hosts) = if pattern.starts_with('~') || fnmatch::has_magic(pattern) {
            let invalid = |error| Error::new(format_args!("Invalid host list pattern: {pattern}: {error}"));
            let regex = pattern.strip_prefix('~').map(Regex::new).transpose().map_err(invalid)?;
            let matches = |name: &str| match &regex {
                Some(regex) => regex.match_start(name).map(|found| found.is_some()).map_err(invalid),
                None => Ok(fnmatch::matches(name, pattern)),
            };
            let groups = self.group_ids().map(|id| Ok(matches(&self.group(id).name)?.then_some(id)));
            let hosts = self.hosts().map(|id| Ok(matches(&self.host(id).name)?.then_some(id)));
            (
                groups.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?,
                hosts.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?,
            )
        } else {
            let group = self.group_id(pattern);
            let host = self
                .host_id(pattern)
                .filter(|_| group.is_none_or(|group| self.members(group).is_empty()) || pattern.contains('.'));
            (Vec::from_iter(group), Vec::from_iter(host))
        };
        if groups.is_empty() && hosts.is_empty() {
            let message = format!("Could not match supplied host pattern, ignoring: {pattern}");
            match self.on_pattern_mismatch.as_str() {
                "error" => return Err(Error::new(message)),
                "ignore" => {}
                _ => notice::warn(message),
            }
        }
        Ok(groups.into_iter().flat_map(|group| self.members(group)).copied().chain(hosts).collect())
    }
}

/// Commas separate terms. Failing those, colons and blanks do, outside brackets and IPv6 addresses.
fn terms(pattern: &str) -> Vec<&str> {
    let mut in_brackets = false;
    let separates = |next: char| {
        in_brackets = next == '[' || (in_brackets && next != ']');
        !in_brackets && (next == ':' || next.is_whitespace())
    };
    let terms: Vec<_> = if pattern.contains(',') || parse_with_ranges(pattern).is_some() {
        pattern.split(',').collect()
    } else {
        pattern.split(separates).collect()
    };
    terms.into_iter().map(str::trim).filter(|term| !term.is_empty()).collect()
}

enum Subscript {
    One(isize),
    /// Both ends are included.
    Range(usize, usize),
}

fn split_subscript(term: &str) -> Option<(&str, Subscript)> {
    let (name, inside) = term.strip_suffix(']')?.rsplit_once('[')?;
    if name.is_empty() || name.starts_with('~') {
        return None;
    }
    if let Ok(index) = inside.parse() {
        return Some((name, Subscript::One(index)));
    }
    let (first, last) = inside.split_once([':', '-'])?;
    let bound = |text: &str, open: usize| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range = Subscript::Range(bound(first, 0)?, bound(last, usize::MAX)?);
    if inside.contains('-') {
        notice::warn("Use [x:y] inclusive subscripts instead of [x-y] which has been removed");
    }
    Some((name, range))
}
