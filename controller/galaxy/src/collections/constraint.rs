//! Version ranges, such as `>=1.0.0,<2.0.0,!=1.2.0`.

use std::cmp::Ordering;

use ferrible_pycompat::version::{Pep440, Semantic};
use ferrible_value::{Error, Result};

type Test = fn(Ordering) -> bool;

const OPERATORS: [(&str, Test); 7] = [
    (">=", Ordering::is_ge),
    ("<=", Ordering::is_le),
    ("==", Ordering::is_eq),
    ("!=", Ordering::is_ne),
    (">", Ordering::is_gt),
    ("<", Ordering::is_lt),
    ("=", Ordering::is_eq),
];

fn clauses(range: &str) -> impl Iterator<Item = (Test, &str)> {
    range.split(',').map(str::trim).filter(|clause| !matches!(*clause, "" | "*")).map(|clause| {
        let split = OPERATORS.iter().find_map(|(operator, test)| Some((*test, clause.strip_prefix(operator)?.trim())));
        split.unwrap_or((Ordering::is_eq, clause))
    })
}

/// A bound may leave out its last numbers, as in `>=2.1`.
fn bound(text: &str) -> Option<Semantic> {
    ["", ".0", ".0.0"].iter().find_map(|padding| Semantic::parse(&format!("{text}{padding}")).ok())
}

pub(super) fn validate(range: &str) -> Result<()> {
    match clauses(range).find(|(_, text)| bound(text).is_none()) {
        Some((_, text)) => {
            Err(Error::new(format_args!("'{text}' in the version range '{range}' is not a semantic version.")))
        }
        None => Ok(()),
    }
}

/// An installed collection that doesn't know its version has `*`, and is taken to do.
pub(super) fn allows(range: &str, version: &str) -> bool {
    let version_is = |(test, text): (Test, &str)| bound(version).zip(bound(text)).is_some_and(|(a, b)| test(a.cmp(&b)));
    version == "*" || clauses(range).all(version_is)
}

/// Whether the range names this very version, which is how a pre-release is asked for.
pub(super) fn names(range: &str, version: &str) -> bool {
    clauses(range).any(|(test, text)| text == version && test(Ordering::Equal))
}

/// For `requires_ansible`, which follows Python's rules. A clause that isn't a plain comparison excludes nothing.
pub(super) fn allows_ansible(range: &str, version: &str) -> bool {
    let parse = |text| Pep440::parse(text).ok();
    clauses(range).all(|(test, text)| parse(version).zip(parse(text)).is_none_or(|(a, b)| test(a.cmp(&b))))
}
