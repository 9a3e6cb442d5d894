//! Regular expressions, in Python's dialect.

use ferrible_pycompat::regex;
use ferrible_value::{Error, Result, Text, Value};

use crate::Templar;
use crate::builtin::{Builtin, Keywords, Rest, Str, builtin};
use crate::python::{count, tuple};

pub(super) const FILTERS: &[Builtin] = &[
    builtin!(regex_replace(templar, value, pattern = "", replacement = "", matching, count = 0, mandatory_count = 0)),
    builtin!(regex_search(templar, value, regex, groups, options)),
    builtin!(regex_findall(templar, value, regex, multiline = false, ignorecase = false)),
    builtin!(regex_escape(string, re_type = "python")),
];

/// The parameters `ignorecase` and `multiline`, in that order.
pub(crate) struct Matching {
    pub ignore_case: bool,
    pub multiline: bool,
}

impl crate::builtin::Parameter<'_> for Matching {
    fn bind(call: &mut crate::builtin::Call, _: &str) -> Result<Matching> {
        Ok(Matching {
            ignore_case: call.or("ignorecase", || false.into())?,
            multiline: call.or("multiline", || false.into())?,
        })
    }
}

/// `'web01' | regex_replace('(\D+)\d+', '\1')` is `'web'`.
fn regex_replace(
    templar: &Templar,
    text: Text,
    pattern: Str,
    replacement: Str,
    matching: Matching,
    most: i64,
    mandatory_count: i64,
) -> Result<Text> {
    let regex = templar.env.regex(&pattern, matching.ignore_case, matching.multiline)?;
    let (replaced, times) = regex.subn(&replacement, &text, count(most)).map_err(Error::new)?;
    if mandatory_count != 0 && count(mandatory_count) != times {
        let message =
            format!("'{}' should match {mandatory_count} times, but matches {times} times in '{text}'", &*pattern);
        return Err(Error::new(message));
    }
    crate::limits::check_text(replaced.len())?;
    Ok(replaced.into())
}

/// `'a1' | regex_search('\d')` is `'1'`, or `none` without a match. Given `'\1'` or `'\g<name>'`, it lists those groups.
fn regex_search(
    templar: &Templar,
    text: Text,
    pattern: Str,
    Rest(groups): Rest<Text>,
    options: Keywords,
) -> Result<Value> {
    let options = options.resolve(templar)?;
    let regex = templar.env.regex(&pattern, options.flag("ignorecase"), options.flag("multiline"))?;
    let number = |reference: &Text| {
        let number = match reference.strip_prefix("\\g<").and_then(|name| name.strip_suffix('>')) {
            Some(name) => regex.group_number(name),
            None => reference.strip_prefix('\\').ok_or_else(|| Error::new("Unknown argument"))?.parse().ok(),
        };
        number.filter(|number| *number <= regex.groups()).ok_or_else(|| Error::new("no such group"))
    };
    let numbers = groups.iter().map(number).collect::<Result<Vec<_>>>()?;
    Ok(match regex.search(&text).map_err(Error::new)? {
        Some(found) if numbers.is_empty() => found.as_str().into(),
        Some(found) => numbers.into_iter().map(|number| found.group(number)).collect(),
        None => Value::None,
    })
}

/// `'a1b2' | regex_findall('\d')` is `['1', '2']`. With groups, it lists those.
fn regex_findall(templar: &Templar, text: Text, pattern: Str, multiline: bool, ignore_case: bool) -> Result<Value> {
    let regex = templar.env.regex(&pattern, ignore_case, multiline)?;
    let matches = regex.find_all(&text).map_err(Error::new)?.into_iter().map(|found| match regex.groups() {
        only @ (0 | 1) => found.group(only).unwrap_or("").into(),
        _ => tuple(found.groups().map(|group| group.unwrap_or("").into()).collect()),
    });
    Ok(matches.collect::<Value>())
}

/// `'a.b' | regex_escape` is `'a\.b'`.
fn regex_escape(text: Text, dialect: Text) -> Result<String> {
    match dialect.as_str() {
        "python" => Ok(regex::escape(&text)),
        "posix_basic" => {
            let escaped = |character| "[].^$*\\".contains(character).then_some('\\').into_iter().chain([character]);
            Ok(text.chars().flat_map(escaped).collect())
        }
        "posix_extended" => Err(Error::new(format_args!("Regex type ({dialect}) not yet implemented"))),
        _ => Err(Error::new(format_args!("Invalid regex type ({dialect})"))),
    }
}
