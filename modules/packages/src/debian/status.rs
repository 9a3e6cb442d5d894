//! What dpkg has installed, read from its database without starting a process.

use std::collections::BTreeMap;
use std::fs;

use ferrible_sdk::prelude::*;

use super::control::{Stanza, stanzas};
use super::relation::Relation;

const STATUS: &str = "/var/lib/dpkg/status";
const JOURNAL: &str = "/var/lib/dpkg/updates";
const EXTENDED_STATES: &str = "/var/lib/apt/extended_states";

/// The text of dpkg's database.
pub struct Database(String);

impl Database {
    pub fn read() -> Result<Self> {
        let mut bytes = fs::read(STATUS).with_context(|| format!("cannot read {STATUS}"))?;
        // A dpkg that is running, or was interrupted, has newer stanzas in numbered files.
        let mut journal: Vec<_> =
            fs::read_dir(JOURNAL).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        journal.retain(|path| path.extension().is_none());
        journal.sort();
        for entry in journal.iter().filter_map(|path| fs::read(path).ok()) {
            bytes.extend_from_slice(b"\n\n");
            bytes.extend(entry);
        }
        Ok(Self(
            String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
        ))
    }

    pub fn status(&self) -> Status<'_> {
        let dpkg = stanzas(&self.0).find(|stanza| stanza.get("Package") == "dpkg");
        let mut status = Status { native: dpkg.map_or("", |dpkg| dpkg.get("Architecture")), packages: BTreeMap::new() };
        for stanza in stanzas(&self.0) {
            status.packages.insert((stanza.get("Package"), status.fold(stanza.get("Architecture"))), Package(stanza));
        }
        status
    }
}

pub struct Status<'a> {
    native: &'a str,
    /// By name and architecture.
    packages: BTreeMap<(&'a str, &'a str), Package<'a>>,
}

impl<'a> Status<'a> {
    /// The package called `name` or `name:architecture`.
    pub fn get(&self, name: &str) -> Option<Package<'a>> {
        let (name, architecture) = name.split_once(':').unwrap_or((name, ""));
        let packages: &BTreeMap<(&str, &str), Package<'a>> = &self.packages;
        packages.get(&(name, self.fold(architecture))).copied()
    }

    /// Every package, with its name as apt prints it.
    pub fn all(&self) -> impl Iterator<Item = (String, Package<'a>)> {
        self.packages.iter().map(|(&(name, architecture), &package)| (self.spell(name, architecture), package))
    }

    /// `name` as apt prints it: with an architecture only if that is a foreign one.
    pub fn canonical(&self, name: &str) -> String {
        name.split_once(':').map_or_else(|| name.to_owned(), |(name, architecture)| self.spell(name, architecture))
    }

    /// Whether an installed package is, or provides, one of the alternatives in `a (>= 1) | b`.
    pub fn satisfies(&self, alternatives: &str) -> bool {
        alternatives.split('|').map(Relation::parse).any(|wanted| {
            self.packages.iter().filter(|(_, package)| package.is_installed()).any(|((name, _), package)| {
                let mut provided = package.field("Provides").split(',').map(Relation::parse);
                wanted.accepts(name, package.version()) || provided.any(|it| wanted.accepts(it.name, it.version))
            })
        })
    }

    /// The packages that apt installed only as dependencies.
    pub fn automatic(&self) -> Vec<String> {
        let text = fs::read_to_string(EXTENDED_STATES).unwrap_or_default();
        let marked = stanzas(&text).filter(|stanza| stanza.get("Auto-Installed") == "1");
        marked.map(|stanza| self.spell(stanza.get("Package"), stanza.get("Architecture"))).collect()
    }

    fn spell(&self, name: &str, architecture: &str) -> String {
        if self.fold(architecture) == self.native { name.to_owned() } else { format!("{name}:{architecture}") }
    }

    fn fold<'b>(&self, architecture: &'b str) -> &'b str
    where
        'a: 'b,
    {
        if matches!(architecture, "" | "all" | "any" | "native") { self.native } else { architecture }
    }
}

#[derive(Clone, Copy)]
pub struct Package<'a>(Stanza<'a>);

impl<'a> Package<'a> {
    pub fn field(self, name: &str) -> &'a str {
        self.0.get(name)
    }

    pub fn version(self) -> &'a str {
        self.field("Version")
    }

    /// What the administrator wants of it: install, hold, deinstall or purge.
    pub fn selection(self) -> &'a str {
        self.field("Status").split(' ').next().unwrap_or_default()
    }

    /// Unpacked and configured.
    pub fn is_installed(self) -> bool {
        self.state() == "installed"
    }

    /// Installed, or left part of the way there.
    pub fn is_unpacked(self) -> bool {
        self.has_files() && self.state() != "config-files"
    }

    /// Whether purging would remove anything.
    pub fn has_files(self) -> bool {
        self.state() != "not-installed"
    }

    fn state(self) -> &'a str {
        self.field("Status").rsplit(' ').next().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::Database;

    #[test]
    fn tells_architectures_states_and_provided_names_apart() {
        let stanza = |name, state, architecture, more| {
            format!("Package: {name}\nStatus: hold ok {state}\nArchitecture: {architecture}\nVersion: 2\n{more}\n\n")
        };
        let database = Database(
            stanza("a", "unpacked", "all", "")
                + &stanza("dpkg", "installed", "arm64", "")
                + &stanza("b", "config-files", "armhf", "Provides: gone")
                + &stanza("a", "installed", "all", "Provides: plain, exact (= 3)"),
        );
        let status = database.status();
        assert!(status.get("a:arm64").is_some_and(|a| a.is_installed() && a.selection() == "hold"));
        assert!(status.get("b").is_none());
        assert!(status.get("b:armhf").is_some_and(|b| b.has_files() && !b.is_unpacked()));
        for met in ["a:any (>= 2)", "gone | plain", "exact (<< 4)"] {
            assert!(status.satisfies(met), "{met}");
        }
        for unmet in ["a (>> 2)", "gone", "plain (>= 1)"] {
            assert!(!status.satisfies(unmet), "{unmet}");
        }
    }
}
