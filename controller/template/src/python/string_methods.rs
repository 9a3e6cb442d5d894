//! The methods of `str`.

use ferrible_pycompat::text::{self, is_space};
use ferrible_value::{Error, List, Result, Text, Value};

use super::numbers::pad;
use super::{codecs, format, limit, tuple};
use crate::builtin::{Builtin, Str, builtin, expected};
use crate::limits;

pub(super) const METHODS: &[Builtin] = &[
    builtin!(split(text, sep, maxsplit = -1)),
    builtin!(startswith(text, prefix, start, end)),
    builtin!(endswith(text, suffix, start, end)),
    builtin!(["format"] => format::format(templar, text, values, named)),
    builtin!(find(text, sub, start, end)),
    builtin!(replace(text, old, new, count = -1)),
    builtin!(join(separator, items)),
    builtin!(strip(text, chars)),
    builtin!(lstrip(text, chars)),
    builtin!(rstrip(text, chars)),
    builtin!(["lower", "casefold"] => lower(text)),
    builtin!(upper(text)),
    builtin!(splitlines(text, keepends = false)),
    builtin!(rsplit(text, sep, maxsplit = -1)),
    builtin!(["format_map"] => format::format_map(templar, text, values)),
    builtin!(rfind(text, sub, start, end)),
    builtin!(index(text, sub, start, end)),
    builtin!(rindex(text, sub, start, end)),
    builtin!(count(text, sub, start, end)),
    builtin!(capitalize(text)),
    builtin!(title(text)),
    builtin!(swapcase(text)),
    builtin!(partition(text, sep)),
    builtin!(rpartition(text, sep)),
    builtin!(removeprefix(text, prefix)),
    builtin!(removesuffix(text, suffix)),
    builtin!(ljust(text, width, fillchar = " ")),
    builtin!(rjust(text, width, fillchar = " ")),
    builtin!(center(text, width, fillchar = " ")),
    builtin!(zfill(text, width)),
    builtin!(expandtabs(text, tabsize = 8)),
    builtin!(encode(text, encoding = "utf-8", errors)),
    builtin!(decode(bytes, encoding = "utf-8", errors)),
    builtin!(hex(bytes)),
    builtin!(translate(text, table)),
    builtin!(maketrans(text, from, to, removed = "")),
    builtin!(["isdigit", "isdecimal"] => isdigit(text)),
    builtin!(isnumeric(text)),
    builtin!(isalpha(text)),
    builtin!(isalnum(text)),
    builtin!(isspace(text)),
    builtin!(isascii(text)),
    builtin!(isprintable(text)),
    builtin!(isidentifier(text)),
    builtin!(islower(text)),
    builtin!(isupper(text)),
    builtin!(istitle(text)),
];

fn separator(written: &Str) -> Result<&str> {
    if written.is_empty() { Err(Error::new("empty separator")) } else { Ok(written) }
}

pub(crate) fn split(text: Str, sep: Option<Str>, maxsplit: i64) -> Result<Value> {
    match sep {
        Some(sep) => Ok(text.splitn(limit(maxsplit).saturating_add(1), separator(&sep)?).collect()),
        None => Ok(split_words(&text, limit(maxsplit)).into_iter().collect()),
    }
}

fn split_words(text: &str, maxsplit: usize) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = text.trim_start_matches(is_space);
    while let Some((word, after)) = rest.split_once(is_space).filter(|_| words.len() < maxsplit) {
        words.push(word);
        rest = after.trim_start_matches(is_space);
    }
    words.extend(Some(rest).filter(|rest| !rest.is_empty()));
    words
}

fn rsplit(text: Str, sep: Option<Str>, maxsplit: i64) -> Result<Value> {
    let reversed = |text: &str| text.chars().rev().collect::<String>();
    let pieces: Vec<String> = match sep {
        Some(sep) => text.rsplitn(limit(maxsplit).saturating_add(1), separator(&sep)?).map(String::from).collect(),
        None => split_words(&reversed(&text), limit(maxsplit)).into_iter().map(reversed).collect(),
    };
    Ok(pieces.into_iter().rev().collect())
}

fn splitlines(text: Str, keepends: bool) -> Value {
    if keepends { text::splitlines_keepends(&text).collect() } else { text::splitlines(&text).collect() }
}

/// `text[start:end]`, and how many characters come before it.
fn window(text: &str, start: Option<i64>, end: Option<i64>) -> (usize, &str) {
    let index = |index: i64| super::count(if index < 0 { index + text.chars().count() as i64 } else { index });
    let offset = |index: usize| text.char_indices().nth(index).map_or(text.len(), |(offset, _)| offset);
    let skipped = start.map_or(0, index);
    (skipped, text.get(offset(skipped)..end.map_or(text.len(), |end| offset(index(end)))).unwrap_or(""))
}

fn has_affix(choices: &Value, is_there: impl Fn(&str) -> bool) -> Result<bool> {
    let wrong = || expected("str or a tuple of str", choices);
    let items = if choices.as_list().is_some() { choices.as_items() } else { std::slice::from_ref(choices) };
    items.iter().try_fold(false, |found, choice| Ok(found || is_there(choice.as_str().ok_or_else(wrong)?)))
}

fn startswith(text: Str, prefix: Value, start: Option<i64>, end: Option<i64>) -> Result<bool> {
    has_affix(&prefix, |prefix| window(&text, start, end).1.starts_with(prefix))
}

fn endswith(text: Str, suffix: Value, start: Option<i64>, end: Option<i64>) -> Result<bool> {
    has_affix(&suffix, |suffix| window(&text, start, end).1.ends_with(suffix))
}

fn locate((skipped, text): (usize, &str), search: impl Fn(&str) -> Option<usize>) -> i64 {
    search(text).map_or(-1, |offset| (skipped + text[..offset].chars().count()) as i64)
}

fn find(text: Str, sub: Str, start: Option<i64>, end: Option<i64>) -> i64 {
    locate(window(&text, start, end), |text| text.find(&*sub))
}

fn rfind(text: Str, sub: Str, start: Option<i64>, end: Option<i64>) -> i64 {
    locate(window(&text, start, end), |text| text.rfind(&*sub))
}

fn must_be_found(position: i64) -> Result<i64> {
    if position < 0 { Err(Error::new("substring not found")) } else { Ok(position) }
}

fn index(text: Str, sub: Str, start: Option<i64>, end: Option<i64>) -> Result<i64> {
    must_be_found(find(text, sub, start, end))
}

fn rindex(text: Str, sub: Str, start: Option<i64>, end: Option<i64>) -> Result<i64> {
    must_be_found(rfind(text, sub, start, end))
}

fn count(text: Str, sub: Str, start: Option<i64>, end: Option<i64>) -> usize {
    window(&text, start, end).1.matches(&*sub).count()
}

pub(crate) fn replace(text: Str, old: Str, new: Str, count: i64) -> Result<String> {
    if new.len() > old.len() {
        let growth = text.matches(&*old).take(limit(count)).count().saturating_mul(new.len() - old.len());
        limits::check_text(growth.saturating_add(text.len()))?;
    }
    Ok(text.replacen(&*old, &new, limit(count)))
}

fn join(separator: Str, items: List) -> Result<String> {
    let pieces = items.iter().enumerate().map(|(index, item)| {
        let found = item.type_name();
        item.as_str()
            .ok_or_else(|| Error::new(format_args!("sequence item {index}: expected str instance, {found} found")))
    });
    let pieces = pieces.collect::<Result<Vec<_>>>()?;
    limits::check_text(pieces.iter().map(|piece| piece.len() + separator.len()).sum())?;
    Ok(pieces.join(&separator))
}

fn is_stripped(chars: &Option<Str>) -> impl Fn(char) -> bool {
    move |character| chars.as_ref().map_or_else(|| is_space(character), |chars| chars.contains(character))
}

pub(crate) fn strip(text: Text, chars: Option<Str>) -> Text {
    text.trim_matches(is_stripped(&chars)).into()
}

fn lstrip(text: Str, chars: Option<Str>) -> Text {
    text.trim_start_matches(is_stripped(&chars)).into()
}

fn rstrip(text: Str, chars: Option<Str>) -> Text {
    text.trim_end_matches(is_stripped(&chars)).into()
}

pub(crate) fn lower(text: Text) -> String {
    text.to_lowercase()
}

pub(crate) fn upper(text: Text) -> String {
    text.to_uppercase()
}

/// Upper case where `is_raised(previous, this)`, and lower case elsewhere.
pub(crate) fn recase(text: &str, is_raised: impl Fn(Option<char>, char) -> bool) -> String {
    let mut recased = String::with_capacity(text.len());
    let mut previous = None;
    for character in text.chars() {
        match is_raised(previous.replace(character), character) {
            true => recased.extend(character.to_uppercase()),
            false => recased.extend(character.to_lowercase()),
        }
    }
    recased
}

fn is_cased(character: char) -> bool {
    character.is_lowercase() || character.is_uppercase()
}

pub(crate) fn capitalize(text: Text) -> String {
    recase(&text, |previous, _| previous.is_none())
}

fn title(text: Text) -> String {
    recase(&text, |previous, _| !previous.is_some_and(is_cased))
}

fn swapcase(text: Str) -> String {
    recase(&text, |_, this| this.is_lowercase())
}

fn partition(text: Str, sep: Str) -> Result<Value> {
    let parts = text.split_once(separator(&sep)?).map_or([&*text, "", ""], |(before, after)| [before, &sep, after]);
    Ok(tuple(parts.map(Value::from).into()))
}

fn rpartition(text: Str, sep: Str) -> Result<Value> {
    let parts = text.rsplit_once(separator(&sep)?).map_or(["", "", &*text], |(before, after)| [before, &sep, after]);
    Ok(tuple(parts.map(Value::from).into()))
}

fn removeprefix(text: Str, prefix: Str) -> Text {
    text.strip_prefix(&*prefix).unwrap_or(&text).into()
}

fn removesuffix(text: Str, suffix: Str) -> Text {
    text.strip_suffix(&*suffix).unwrap_or(&text).into()
}

fn justify(text: &str, width: i64, fill: &str, alignment: char) -> Result<String> {
    let fill = fill.parse().map_err(|_| Error::new("The fill character must be exactly one character long"))?;
    pad("", text, super::count(width), fill, alignment)
}

fn ljust(text: Str, width: i64, fill: Str) -> Result<String> {
    justify(&text, width, &fill, '<')
}

fn rjust(text: Str, width: i64, fill: Str) -> Result<String> {
    justify(&text, width, &fill, '>')
}

pub(crate) fn center(text: Text, width: i64, fill: Str) -> Result<String> {
    // Python puts an odd space on the left when the width is odd, where format() always puts it on the right.
    justify(&justify(&text, width & !1, &fill, '^')?, width, &fill, '>')
}

fn zfill(text: Str, width: i64) -> Result<String> {
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    pad(sign, digits, super::count(width), '0', '=')
}

fn expandtabs(text: Str, tabsize: i64) -> Result<String> {
    let (mut expanded, mut column, size) = (String::new(), 0, super::count(tabsize));
    for character in text.chars() {
        if character == '\t' {
            expanded += &super::repeat(" ", size - usize::checked_rem(column, size).unwrap_or(0))?;
            limits::check_text(expanded.len())?;
        } else {
            expanded.push(character);
        }
        column = if matches!(character, '\t' | '\n' | '\r') { 0 } else { column + 1 };
    }
    Ok(expanded)
}

fn encode(text: Text, encoding: Str, errors: Option<Str>) -> Result<Value> {
    let is_ascii = encoding.eq_ignore_ascii_case("ascii");
    let text = match errors.as_deref().filter(|_| is_ascii) {
        Some("ignore") => text.replace(|character: char| !character.is_ascii(), "").into(),
        Some("replace") => text.replace(|character: char| !character.is_ascii(), "?").into(),
        _ => text,
    };
    Ok(Value::Bytes(codecs::encode(&text, if is_ascii && text.is_ascii() { "utf-8" } else { &encoding })?.into()))
}

fn bytes_of(value: &Value) -> Result<&[u8]> {
    if let Value::Bytes(bytes) = value { Ok(bytes) } else { Err(expected("bytes", value)) }
}

fn decode(bytes: Value, encoding: Str, errors: Option<Str>) -> Result<String> {
    let text = codecs::decode(bytes_of(&bytes)?, &encoding)?;
    let is_invalid = |character| text::escaped_byte(character).is_some();
    Ok(match errors.as_deref() {
        Some("ignore") => text.replace(is_invalid, ""),
        Some("replace") => text.replace(is_invalid, "\u{fffd}"),
        _ => text,
    })
}

fn hex(bytes: Value) -> Result<String> {
    bytes_of(&bytes).map(hex::encode)
}

fn translate(text: Str, table: ferrible_value::Map) -> Result<String> {
    let translated = text.chars().map(|character| match table.get(&Value::from(u32::from(character))) {
        None => Ok(character.to_string()),
        Some(Value::None) => Ok(String::new()),
        Some(Value::Str(text)) => Ok(text.to_string()),
        Some(code) => super::numbers::character(code),
    });
    translated.collect()
}

fn maketrans(_: Str, from: Str, to: Str, removed: Str) -> Result<ferrible_value::Map> {
    if from.chars().count() != to.chars().count() {
        return Err(Error::new("the first two maketrans arguments must have equal length"));
    }
    let pairs = from.chars().zip(to.chars().map(Some)).chain(removed.chars().map(|character| (character, None)));
    Ok(pairs.map(|(from, to)| (u32::from(from), to.map(u32::from))).collect())
}

fn is_made_of(text: &str, is_allowed: impl Fn(char) -> bool) -> bool {
    !text.is_empty() && text.chars().all(is_allowed)
}

fn isdigit(text: Str) -> bool {
    is_made_of(&text, |character| character.is_ascii_digit())
}

fn isnumeric(text: Str) -> bool {
    is_made_of(&text, char::is_numeric)
}

fn isalpha(text: Str) -> bool {
    is_made_of(&text, char::is_alphabetic)
}

fn isalnum(text: Str) -> bool {
    is_made_of(&text, char::is_alphanumeric)
}

fn isspace(text: Str) -> bool {
    is_made_of(&text, is_space)
}

fn isascii(text: Str) -> bool {
    text.is_ascii()
}

fn isprintable(text: Str) -> bool {
    !text.contains(|character: char| character.is_control() || (character.is_whitespace() && character != ' '))
}

fn isidentifier(text: Str) -> bool {
    is_made_of(&text, |character| character.is_alphanumeric() || character == '_')
        && !text.starts_with(char::is_numeric)
}

pub(crate) fn islower(text: Text) -> bool {
    text.contains(char::is_lowercase) && !text.contains(char::is_uppercase)
}

pub(crate) fn isupper(text: Text) -> bool {
    text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)
}

fn istitle(text: Text) -> bool {
    text.contains(is_cased) && text == *title(text.clone())
}
