//! What rpm has installed, and how dnf's package specs name it.

mod version;

use std::cmp::Ordering;

use ferrible_sdk::command::Command;
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::fnmatch;

use crate::tool;

const FORMAT: &str = "%{NAME}|%|EPOCH?{%{EPOCH}}||%{VERSION}|%{RELEASE}|%|ARCH?{%{ARCH}}|\n";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Package {
    pub name: String,
    /// Empty if there is none.
    pub epoch: String,
    pub version: String,
    pub release: String,
    pub arch: String,
}

pub fn command(root: &str) -> Result<Command<'static>> {
    Ok(tool::command("rpm")?.option("--root", Some(root).filter(|root| *root != "/")))
}

pub fn installed(root: &str) -> Result<Vec<Package>> {
    if !Path::new(root).exists() {
        return Ok(Vec::new());
    }
    Ok(parse(&command(root)?.args(["-qa", "--qf", FORMAT]).check()?.stdout))
}

/// The installed packages that provide a capability, or hold a file.
pub fn providers(root: &str, capability: &str) -> Result<Vec<Package>> {
    Ok(parse(&command(root)?.args(["-q", "--qf", FORMAT, "--whatprovides", "--", capability]).run()?.stdout))
}

pub fn in_file(file: &str) -> Result<Package> {
    let output = command("/")?.args(["-qp", "--nosignature", "--nomanifest", "--qf", FORMAT, "--", file]).check()?;
    parse(&output.stdout).pop().with_context(|| format!("{file} is not an RPM package"))
}

/// Lines of `name|epoch|version|release|arch`.
pub fn parse(listing: &str) -> Vec<Package> {
    let packages = listing.lines().filter_map(|line| {
        let mut fields = line.split('|').map(str::to_owned);
        let mut next = || fields.next();
        Some(Package { name: next()?, epoch: next()?, version: next()?, release: next()?, arch: next()? })
    });
    packages.collect()
}

impl Package {
    /// `[epoch:]version-release`.
    pub fn evr(&self) -> String {
        let colon = if self.epoch.is_empty() { "" } else { ":" };
        format!("{}{colon}{}-{}", self.epoch, self.version, self.release)
    }

    pub fn nevra(&self) -> String {
        format!("{}-{}.{}", self.name, self.evr(), self.arch)
    }

    /// Whether a spec such as `name`, `name.arch`, `name-1.0*` or `name >= 1.0` names this package.
    pub fn matches(&self, spec: &str) -> bool {
        if let [name, operator, evr] = spec.split_whitespace().collect::<Vec<_>>()[..] {
            let sign = match self.compare(evr) {
                Ordering::Less => '<',
                Ordering::Equal => '=',
                Ordering::Greater => '>',
            };
            return name == self.name && operator.contains(sign);
        }
        let Self { name, version, release, arch, .. } = self;
        let epoch = if self.epoch.is_empty() { "0" } else { &self.epoch };
        let endings = [version.clone(), format!("{version}-{release}"), format!("{version}-{release}.{arch}")];
        let versioned =
            endings.iter().flat_map(|ending| [format!("{name}-{ending}"), format!("{name}-{epoch}:{ending}")]);
        [name.clone(), format!("{name}.{arch}")].into_iter().chain(versioned).any(|form| fnmatch::matches(&form, spec))
    }

    /// How this package's version compares, if `spec` is its name with a version.
    pub fn compare_spec(&self, spec: &str) -> Option<Ordering> {
        let evr = spec.strip_prefix(&self.name).and_then(|rest| rest.strip_prefix('-'));
        let evr = evr.filter(|evr| evr.starts_with(|c: char| c.is_ascii_digit()) && !fnmatch::has_magic(evr));
        evr.map(|evr| self.compare(evr.trim_end_matches(&format!(".{}", self.arch))))
    }

    /// Compares with `[epoch:]version[-release]`, on the parts that it has.
    pub fn compare(&self, evr: &str) -> Ordering {
        let (epoch, rest) = evr.split_once(':').unwrap_or((&self.epoch, evr));
        let (version, release) = rest.split_once('-').unwrap_or((rest, &self.release));
        version::compare(&format!("0{}", self.epoch), &format!("0{epoch}"))
            .then_with(|| version::compare(&self.version, version))
            .then_with(|| version::compare(&self.release, release))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn knows_the_forms_of_a_spec() {
        let package = super::parse("a-b|1|2.0|3.el9|noarch").remove(0);
        for spec in ["a-b", "a-b.noarch", "a-b-2.0", "a-b-1:2.0-3.el9", "a-b-2*", "a-b >= 1.9", "a-b < 2:1"] {
            assert!(package.matches(spec), "{spec}");
        }
        for spec in ["a", "a-b.i686", "a-b-2", "a-b > 2.0"] {
            assert!(!package.matches(spec), "{spec}");
        }
        assert_eq!(
            ["a-b-1.9", "a-b-2.0-1.noarch", "a-b-2.1", "a-b-doc"]
                .map(|spec| package.compare_spec(spec).map(|order| order as i8)),
            [Some(1), Some(1), Some(-1), None]
        );
    }
}
