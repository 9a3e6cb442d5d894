//! Works out which of the requested packages apt-get must be asked about.

use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::fnmatch;

use super::available::{self, Offer};
use super::{Apt, State};
use crate::debian::status::{Package, Status};
use crate::debian::version;

pub struct Request<'a> {
    name: String,
    version: Wanted<'a>,
}

#[derive(Clone, Copy, PartialEq)]
enum Wanted<'a> {
    Any,
    Matching(&'a str),
    AtLeast(&'a str),
}

impl<'a> Request<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let (name, version) = match text.split_once('=') {
            None => (text, Wanted::Any),
            Some((_, version)) if version.contains('=') => bail!("invalid package spec: {text}"),
            Some((name, version)) => match name.strip_suffix('>') {
                Some(name) => (name, Wanted::AtLeast(version.trim())),
                None => (name, Wanted::Matching(version.trim())),
            },
        };
        Ok(Self { name: name.trim().to_owned(), version })
    }

    fn accepts(&self, offered: &str) -> bool {
        match self.version {
            Wanted::Any => true,
            Wanted::Matching(pattern) => fnmatch::matches(offered, pattern),
            Wanted::AtLeast(least) => version::compare(offered, least).is_ge(),
        }
    }

    /// The version to have. Naming one overrides apt's own choice.
    fn choose<'o>(&self, offer: &'o Offer) -> Option<&'o String> {
        match self.version {
            Wanted::Matching(_) => offer.versions.iter().find(|version| self.accepts(version)),
            _ => offer.candidate.iter().find(|version| self.accepts(version)),
        }
    }

    fn no_candidate(&self) -> Error {
        let (operator, version) = match self.version {
            Wanted::Any => ("", ""),
            Wanted::Matching(version) => ("=", version),
            Wanted::AtLeast(version) => (">=", version),
        };
        Error::new(format!("no available installation candidate for {}{operator}{version}", self.name))
    }
}

pub struct Plan {
    /// Arguments for apt-get, or why a package that exists can't be had.
    pub install: Result<Vec<String>>,
    /// Asking for a package by name protects it from `autoremove`, even if it is installed already.
    pub mark_manual: Vec<String>,
}

pub fn installs(status: &Status, args: &Apt, requests: Vec<Request>) -> Result<Plan> {
    let requests = expand(status, requests, Vec::new())?;
    if args.state == State::BuildDep {
        let source = |request: Request| match request.version {
            Wanted::Matching(version) => format!("{}={version}", request.name),
            _ => request.name,
        };
        return Ok(Plan { install: Ok(requests.into_iter().map(source).collect()), mark_manual: Vec::new() });
    }
    let installed = |request: &Request| status.get(&request.name).filter(|it| it.is_installed()).map(Package::version);
    let satisfied = |request: &Request| installed(request).is_some_and(|version| request.accepts(version));
    let open: Vec<_> = requests.iter().filter(|request| args.state == State::Latest || !satisfied(request)).collect();
    let names: Vec<_> = open.iter().map(|request| request.name.as_str()).collect();
    let offers = available::offers(args.default_release.as_deref(), &names)?;

    let mut install = Vec::new();
    for request in open {
        let name = &request.name;
        let offer = offers.get(name).filter(|offer| !offer.versions.is_empty());
        if offer.is_none() && !(offers.contains_key(name) && available::has_provider(name)?) {
            bail!("No package matching '{name}' is available");
        }
        if args.only_upgrade && installed(request).is_none() {
            continue;
        }
        let Some(offer) = offer else {
            if args.state == State::Latest || !status.satisfies(name) {
                install.push(name.clone());
            }
            continue;
        };
        match request.choose(offer) {
            Some(version) if installed(request) == Some(version) => {}
            Some(version) => install.push(format!("{name}={version}")),
            None if satisfied(request) => {}
            None => return Ok(Plan { install: Err(request.no_candidate()), mark_manual: Vec::new() }),
        }
    }
    let mut mark_manual = status.automatic();
    mark_manual.retain(|name| requests.iter().any(|request| request.name == *name && installed(request).is_some()));
    Ok(Plan { install: Ok(install), mark_manual })
}

pub fn removals(status: &Status, args: &Apt, requests: Vec<Request>) -> Result<Vec<String>> {
    let known = if requests.iter().any(is_pattern) { status.all().map(|(name, _)| name).collect() } else { Vec::new() };
    let removable = |request: &Request| {
        status.get(&request.name).is_some_and(|package| {
            request.accepts(package.version()) && (package.is_unpacked() || (args.purge && package.has_files()))
        })
    };
    Ok(expand(status, requests, known)?.into_iter().filter(removable).map(|request| request.name).collect())
}

fn is_pattern(request: &Request) -> bool {
    fnmatch::has_magic(&request.name)
}

/// Replaces each pattern by the names that it matches among `known`, or else among all that apt knows.
fn expand<'a>(status: &Status, requests: Vec<Request<'a>>, known: Vec<String>) -> Result<Vec<Request<'a>>> {
    let mut offered = None;
    let mut expanded = Vec::new();
    for request in requests {
        let name = status.canonical(&request.name);
        if !is_pattern(&request) {
            expanded.push(Request { name, ..request });
            continue;
        }
        let matching = |names: &[String], pattern: &str| -> Vec<String> {
            let matches =
                |name: &&String| name.contains(':') == pattern.contains(':') && fnmatch::matches(name, pattern);
            names.iter().filter(matches).cloned().collect()
        };
        let mut names = matching(&known, &name);
        if names.is_empty() {
            let offered: &Vec<String> = match &mut offered {
                Some(offered) => offered,
                None => offered.insert(available::names()?),
            };
            // apt-cache lists names without their architectures.
            let (pattern, architecture) = name.split_at(name.find(':').unwrap_or(name.len()));
            names = matching(offered, pattern).into_iter().map(|name| name + architecture).collect();
            names.sort();
        }
        if names.is_empty() {
            bail!("No package(s) matching '{}' available", request.name);
        }
        expanded.extend(names.into_iter().map(|name| Request { name, version: request.version }));
    }
    Ok(expanded)
}
