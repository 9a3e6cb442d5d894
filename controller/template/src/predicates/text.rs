//! Patterns, versions and addresses.

use std::cmp::Ordering;

use ferrible_pycompat::version::{Loose, Pep440, Semantic, Strict};
use ferrible_value::{Error, Result, Text, Value};

use crate::Templar;
use crate::builtin::{Builtin, Str, builtin};
use crate::filters::regex::Matching;
use crate::filters::urls::Url;
use crate::python::{compare, string_methods};

pub(super) const TESTS: &[Builtin] = &[
    builtin!(["match"] => matches(templar, value, pattern = "", matching)),
    builtin!(search(templar, value, pattern = "", matching)),
    builtin!(regex(templar, value, pattern = "", matching, match_type = "search")),
    builtin!(["version", "version_compare"] => version(value, version, operator = "eq", strict, version_type)),
    builtin!(["lower"] => string_methods::islower(value)),
    builtin!(["upper"] => string_methods::isupper(value)),
    builtin!(uri(templar, value, schemes)),
    builtin!(url(templar, value, schemes)),
    builtin!(urn(value)),
];

/// `'web1' is match('web')` is true: the pattern must match at the start.
fn matches(templar: &Templar, text: Text, pattern: Str, matching: Matching) -> Result<bool> {
    regex(templar, text, pattern, matching, "match".into())
}

/// `'web1' is search('\d')` is true: the pattern may match anywhere.
fn search(templar: &Templar, text: Text, pattern: Str, matching: Matching) -> Result<bool> {
    templar.env.regex(&pattern, matching.ignore_case, matching.multiline)?.is_match(&text).map_err(Error::new)
}

/// `'web1' is regex('\w+', match_type='fullmatch')` is true.
fn regex(templar: &Templar, text: Text, pattern: Str, matching: Matching, match_type: Text) -> Result<bool> {
    let regex = templar.env.regex(&pattern, matching.ignore_case, matching.multiline)?;
    let found = match match_type.as_str() {
        "search" => regex.search(&text),
        "match" => regex.match_start(&text),
        "fullmatch" => regex.full_match(&text),
        _ => return Err(Error::new("Invalid match_type specified. Expected one of: search, match, fullmatch.")),
    };
    Ok(found.map_err(Error::new)?.is_some())
}

/// `'1.10' is version('1.9', '>')` is true.
fn version(ours: Value, theirs: Value, operator: Text, strict: Option<bool>, scheme: Option<Text>) -> Result<bool> {
    fn compare<V: Ord>(parse: fn(&str) -> Result<V, String>, a: &str, b: &str) -> Result<Ordering, String> {
        Ok(parse(a)?.cmp(&parse(b)?))
    }
    if strict.is_some() && scheme.is_some() {
        return Err(Error::new("Cannot specify both 'strict' and 'version_type'"));
    }
    if !ours.is_truthy() {
        return Err(Error::new("Input version value cannot be empty"));
    }
    if !theirs.is_truthy() {
        return Err(Error::new("Version parameter to compare against cannot be empty"));
    }
    let accepts = match operator.as_str() {
        "==" | "=" | "eq" => Ordering::is_eq,
        "!=" | "<>" | "ne" => Ordering::is_ne,
        "<" | "lt" => Ordering::is_lt,
        "<=" | "le" => Ordering::is_le,
        ">" | "gt" => Ordering::is_gt,
        ">=" | "ge" => Ordering::is_ge,
        _ => {
            return Err(Error::new(format_args!(
                "Invalid operator type ({operator}). Must be one of ==, !=, <, <=, >, >="
            )));
        }
    };
    let (ours, theirs) = (ours.to_text(), theirs.to_text());
    let ordering = match scheme.as_deref().unwrap_or(if strict == Some(true) { "strict" } else { "loose" }) {
        "loose" => Loose::new(&ours).compare(&Loose::new(&theirs)),
        "strict" => compare(Strict::parse, &ours, &theirs),
        "semver" | "semantic" => compare(Semantic::parse, &ours, &theirs),
        "pep440" => compare(Pep440::parse, &ours, &theirs),
        other => {
            return Err(Error::new(format_args!(
                "Invalid version type ({other}). Must be one of loose, strict, semver, pep440"
            )));
        }
    };
    ordering.map(accepts).map_err(|reason| Error::new(reason).context("Version comparison failed"))
}

/// `'mailto:a@b.org' is uri(['mailto'])` is true. Without schemes, any text is.
fn uri(templar: &Templar, value: Value, schemes: Option<Value>) -> Result<bool> {
    let Some(text) = value.as_str() else { return Ok(false) };
    let schemes = schemes.filter(Value::is_truthy);
    schemes.map_or(Ok(true), |schemes| compare::contains(templar, &schemes, &Url::split(text).scheme.into()))
}

/// `'https://a.org' is url` is true: a URI that names a host or a file.
fn url(templar: &Templar, value: Value, schemes: Option<Value>) -> Result<bool> {
    let has_place = value.as_str().map(Url::split).is_some_and(|url| !url.netloc.is_empty() || url.scheme == "file");
    Ok(has_place && uri(templar, value, schemes)?)
}

/// `'urn:isbn:1' is urn` is true.
fn urn(value: Value) -> bool {
    value.as_str().is_some_and(|text| Url::split(text).scheme == "urn")
}
