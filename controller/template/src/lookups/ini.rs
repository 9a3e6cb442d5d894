//! `lookup('ini', 'user section=db file=app.ini')` reads an INI or Java properties file.

use ferrible_config::{Dialect, Ini};
use ferrible_value::{Error, Result, Source, Text, Value};

use super::options::Options;
use crate::builtin::{Builtin, Rest, builtin};
use crate::{Templar, limits};

pub(super) const LOOKUP: Builtin = builtin!(ini(templar, terms, options));

const OPTIONS: [&str; 10] = [
    "type",
    "file",
    "section",
    "re",
    "encoding",
    "default",
    "case_sensitive",
    "allow_no_value",
    "allow_none",
    "interpolation",
];

fn ini(templar: &Templar, Rest(terms): Rest<Text>, options: Options) -> Result<Vec<Value>> {
    let mut found = Vec::new();
    for term in &terms {
        let (key, options) = read_term(term, &options)?;
        found.extend(values(templar, &key, &options)?);
    }
    Ok(found)
}

/// The key comes first, and may be a pattern, so it is taken as written. An option's value runs up to the next option.
fn read_term(term: &str, options: &Options) -> Result<(String, Options)> {
    let mut phrases: Vec<String> = Vec::new();
    for word in term.split_whitespace() {
        match phrases.last_mut().filter(|_| !word.split_once('=').is_some_and(|(name, _)| OPTIONS.contains(&name))) {
            Some(phrase) => *phrase += &format!(" {word}"),
            None => phrases.push(word.to_owned()),
        }
    }
    let (mut key, mut options) = (None, options.clone());
    for phrase in &phrases {
        match phrase.split_once('=') {
            Some((name, value)) if OPTIONS.contains(&name) => drop(options.0.insert(name, value)),
            Some((name, _)) => return Err(Error::new(format_args!("'{name}' is not a valid option."))),
            None => key = Some(phrase.clone()),
        }
    }
    let no_key = || {
        Error::new(format_args!("No key to look up was provided as first term within string inline options: {term}"))
    };
    Ok((key.ok_or_else(no_key)?, options))
}

fn values(templar: &Templar, key: &str, options: &Options) -> Result<Vec<Value>> {
    let (file, mut section) = (options.text("file", "ansible.ini"), options.text("section", "global"));
    let mut text = super::file::read_encoded(templar, &file, &options.text("encoding", "utf-8"))?;
    if options.text("type", "ini") == "properties" {
        section = "java_properties".into();
        text.insert_str(0, "[java_properties]\n");
    }
    let dialect = Dialect {
        inline_comments: false,
        case_sensitive: options.flag("case_sensitive", false)?,
        allow_no_value: options.flag("allow_no_value", options.flag("allow_none", false)?)?,
    };
    let ini = Ini::parse_as(&text, Source::described(&file), dialect).map_err(|error| {
        let problem = if error.message().starts_with("option ") { "Duplicate option in" } else { "Unable to read" };
        error.context(format_args!("{problem} '{file}'"))
    })?;
    let entries =
        ini.entries(&section).ok_or_else(|| Error::new(format_args!("No section '{section}' in '{file}'.")))?;
    let find = |key: &str| entries.get(dialect.key(key).as_str()).copied();
    let expand =
        |value| if options.flag("interpolation", true)? { interpolate(value, &find, 10) } else { Ok(value.to_owned()) };
    if !options.flag("re", false)? {
        return match find(key) {
            Some(value) => value.into_iter().map(|value| expand(value).map(Value::from)).collect(),
            None => Ok(vec![options.get("default").cloned().unwrap_or_else(|| "".into())]),
        };
    }
    let (pattern, mut found) = (templar.env.regex(key, false, false)?, Vec::new());
    for (name, value) in &entries {
        if pattern.match_start(name).map_err(Error::new)?.is_some() {
            found.push(value.map(expand).transpose()?.into());
        }
    }
    Ok(found)
}

/// Replaces `%(key)s` with that key's value, and `%%` with `%`.
fn interpolate<'v>(mut rest: &str, find: &impl Fn(&str) -> Option<Option<&'v str>>, depth: u32) -> Result<String> {
    let mut text = String::new();
    while let Some((before, after)) = rest.split_once('%') {
        text.push_str(before);
        if let Some(after) = after.strip_prefix('%') {
            text.push('%');
            rest = after;
            continue;
        }
        let reference = after.strip_prefix('(').and_then(|inner| inner.split_once(")s"));
        let (name, after) =
            reference.ok_or_else(|| Error::new("'%' must be followed by '%' or '(name)s', or interpolation be off"))?;
        let value = find(name).flatten().filter(|_| depth > 0);
        text += &interpolate(
            value.ok_or_else(|| Error::new(format_args!("'%({name})s' is missing, or refers to itself")))?,
            find,
            depth - 1,
        )?;
        limits::check_text(text.len())?;
        rest = after;
    }
    Ok(text + rest)
}
