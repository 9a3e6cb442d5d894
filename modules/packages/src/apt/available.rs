//! What the repositories offer, as `apt-cache` tells it.

use std::collections::BTreeMap;

use ferrible_sdk::prelude::*;

use super::tool::{command, failure};

#[derive(Default)]
pub struct Offer {
    /// The version that apt would choose.
    pub candidate: Option<String>,
    /// Newest first. A virtual package has none.
    pub versions: Vec<String>,
    /// The first index that lists the installed version.
    installed_from: Option<String>,
}

fn ask(release: Option<&str>, question: &str, names: &[&str]) -> Result<String> {
    // Without Pattern-Only, an unknown name is taken for a regular expression.
    let cache = command("apt-cache")?.args(["-o", "APT::Cmd::Pattern-Only=true"]).option("-t", release);
    let cache = cache.args([question, "--"]).args(names);
    let output = cache.run()?;
    if output.success() { Ok(output.stdout) } else { Err(failure(&cache, output)) }
}

/// By name, for those of `names` that apt has heard of.
pub fn offers(release: Option<&str>, names: &[&str]) -> Result<BTreeMap<String, Offer>> {
    Ok(if names.is_empty() { BTreeMap::new() } else { parse_policy(&ask(release, "policy", names)?) })
}

/// By name, the `Origin` of the repository that has the installed version.
pub fn origins(names: &[&str]) -> Result<BTreeMap<String, String>> {
    let overview = ask(None, "policy", &[])?;
    let origin = |index: &str| {
        let mut from_index = overview.lines().skip_while(|line| without_priority(line) != index);
        let release = from_index.nth(1)?.trim_start().strip_prefix("release ")?;
        release.split(',').find_map(|field| field.strip_prefix("o=")).map(str::to_owned)
    };
    let offers = offers(None, names)?.into_iter();
    Ok(offers.filter_map(|(name, offer)| Some((name, origin(&offer.installed_from?)?))).collect())
}

fn without_priority(index_row: &str) -> &str {
    index_row.trim().split_once(' ').unwrap_or_default().1
}

pub fn names() -> Result<Vec<String>> {
    Ok(ask(None, "pkgnames", &[])?.lines().map(str::to_owned).collect())
}

pub fn has_provider(name: &str) -> Result<bool> {
    let shown = ask(None, "showpkg", &[name])?;
    Ok(shown.split_once("Reverse Provides:").is_some_and(|(_, providers)| !providers.trim().is_empty()))
}

fn parse_policy(text: &str) -> BTreeMap<String, Offer> {
    let mut offers: Vec<(String, Offer)> = Vec::new();
    for (line, next) in text.lines().zip(text.lines().skip(1).chain([""])) {
        if let Some(name) = line.strip_suffix(':').filter(|name| !name.starts_with(' ')) {
            offers.push((name.to_owned(), Offer::default()));
        }
        let Some((_, offer)) = offers.last_mut() else { continue };
        if line.starts_with(" *** ") {
            offer.installed_from = Some(without_priority(next).to_owned());
        }
        if let Some(candidate) = line.strip_prefix("  Candidate: ") {
            offer.candidate = (candidate != "(none)").then(|| candidate.to_owned());
        } else if let Some(row) = line.strip_prefix("     ").or(line.strip_prefix(" *** ")) {
            // The rows that say where a version comes from are indented further.
            offer.versions.extend(row.split(' ').next().filter(|version| !version.is_empty()).map(str::to_owned));
        }
    }
    offers.into_iter().collect()
}
