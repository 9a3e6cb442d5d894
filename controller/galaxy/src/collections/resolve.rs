//! Picks a version of each collection so that every range is met: the preferred one first, backtracking on a conflict.

use ferrible_value::{Error, Result};
use indexmap::IndexMap;

use super::sources::{Candidate, Sources};
use super::{Requirement, constraint};

/// Bounds the search, which is exponential at worst, and its depth.
const MAX_ATTEMPTS: usize = 100_000;
const MAX_COLLECTIONS: usize = 500;

#[derive(Clone)]
struct Demand {
    name: String,
    range: String,
    server: Option<String>,
    /// The very thing, when it came from a repository, address or path.
    exactly: Option<Candidate>,
    /// `None` when the operator asked.
    needed_by: Option<String>,
}

struct Search<'a, 'b> {
    sources: &'a mut Sources<'b>,
    demands: Vec<Demand>,
    chosen: IndexMap<String, Candidate>,
    attempts: usize,
    /// The demands at the first dead end, which is the one among the preferred versions.
    conflict: Option<Vec<Demand>>,
}

pub(super) fn resolve(wanted: &[Requirement], sources: &mut Sources) -> Result<Vec<Candidate>> {
    let mut search = Search { sources, demands: Vec::new(), chosen: IndexMap::new(), attempts: 0, conflict: None };
    wanted.iter().try_for_each(|requirement| search.demand(requirement, None))?;
    if search.solve()? {
        return Ok(search.chosen.into_values().collect());
    }
    let lines = search.conflict.into_iter().flatten().map(|Demand { name, range, needed_by, .. }| match needed_by {
        Some(parent) => format!("\n* {name}:{range} (dependency of {parent})"),
        None => format!("\n* {name}:{range} (direct request)"),
    });
    let headline = "Failed to resolve the requested dependencies map. Could not satisfy the following requirements:";
    Err(Error::new(format_args!("{headline}{}", lines.collect::<String>())))
}

impl Search<'_, '_> {
    fn demand(&mut self, requirement: &Requirement, needed_by: Option<String>) -> Result<()> {
        if let Requirement::Named { name, range, server } = requirement.clone() {
            self.demands.push(Demand { name, range, server, exactly: None, needed_by });
            return Ok(());
        }
        for candidate in self.sources.fetch(requirement)? {
            let (name, range) = (candidate.collection.name.clone(), candidate.collection.version.clone());
            self.demands.push(Demand {
                name,
                range,
                server: None,
                exactly: Some(candidate),
                needed_by: needed_by.clone(),
            });
        }
        Ok(())
    }

    fn demands_on(&self, name: &str) -> Vec<Demand> {
        self.demands.iter().filter(|demand| demand.name == name).cloned().collect()
    }

    /// Whether the choices so far can be completed. If so, they have been.
    fn solve(&mut self) -> Result<bool> {
        // What came from a repository or file goes first, since its dependencies may be others like it.
        let open = self.demands.iter().filter(|demand| !self.chosen.contains_key(&demand.name));
        let Some(name) = open.min_by_key(|demand| demand.exactly.is_none()).map(|demand| demand.name.clone()) else {
            return Ok(true);
        };
        let demands = self.demands_on(&name);
        let fits = |version: &str| demands.iter().all(|demand| constraint::allows(&demand.range, version));
        let (options, installer) = (self.sources.options, self.sources.installer);
        let replaces = installer.replaces(demands.iter().any(|demand| demand.needed_by.is_none()));
        let installed = self.sources.installed(&name).filter(|found| !replaces && fits(&found.collection.version));
        let mut fallback = None;
        if let Some(exactly) = demands.iter().find_map(|demand| demand.exactly.clone()) {
            if fits(&exactly.collection.version) && self.attempt(exactly)? {
                return Ok(true);
            }
        } else {
            match installed {
                Some(installed) if options.upgrade => fallback = Some(installed),
                Some(installed) if self.attempt(installed.clone())? => return Ok(true),
                _ => {}
            }
            let server = demands.iter().find_map(|demand| demand.server.as_deref());
            for offer in self.sources.offers(&name, server)? {
                let is_named = demands.iter().any(|demand| constraint::names(&demand.range, &offer.version));
                if !fits(&offer.version) || (offer.order.is_prerelease() && !options.prereleases && !is_named) {
                    continue;
                }
                let is_no_newer = |installed: &mut Candidate| {
                    let version = &installed.collection.version;
                    version != "*" && constraint::allows(&format!(">={}", offer.version), version)
                };
                if let Some(installed) = fallback.take_if(is_no_newer)
                    && self.attempt(installed)?
                {
                    return Ok(true);
                }
                if let Some(candidate) = self.sources.details(&name, &offer)?
                    && self.attempt(candidate)?
                {
                    return Ok(true);
                }
            }
        }
        if let Some(installed) = fallback
            && self.attempt(installed)?
        {
            return Ok(true);
        }
        self.conflict.get_or_insert(demands);
        Ok(false)
    }

    fn attempt(&mut self, candidate: Candidate) -> Result<bool> {
        self.attempts += 1;
        if self.attempts > MAX_ATTEMPTS || self.chosen.len() >= MAX_COLLECTIONS {
            return Err(Error::new(
                "The collections' dependencies are too many or too tangled to resolve. Pin some versions.",
            ));
        }
        let before = self.demands.len();
        let collection = &candidate.collection;
        for (name, range) in
            collection.dependencies.iter().filter(|_| !self.sources.installer.no_dependencies).collect::<Vec<_>>()
        {
            let added =
                Requirement::dependency(name, range).and_then(|it| self.demand(&it, Some(collection.to_string())));
            added.map_err(|error| error.context(format_args!("A dependency of {collection} can't be had")))?;
        }
        self.chosen.insert(collection.name.clone(), candidate);
        let is_broken = |demand: &&Demand| {
            self.chosen
                .get(&demand.name)
                .is_some_and(|chosen| !constraint::allows(&demand.range, &chosen.collection.version))
        };
        if let Some(broken) = self.demands[before..].iter().find(is_broken) {
            let demands = self.demands_on(&broken.name);
            self.conflict.get_or_insert(demands);
        } else if self.solve()? {
            return Ok(true);
        }
        self.chosen.pop();
        self.demands.truncate(before);
        Ok(false)
    }
}
