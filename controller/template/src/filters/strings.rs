//! Changing text.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE};
use ferrible_pycompat::shell;
use ferrible_pycompat::text::is_space;
use ferrible_value::{Error, Result, Text, Value};

use super::selection::Path;
use crate::Templar;
use crate::builtin::{Builtin, Items, Keywords, Rest, Str, builtin};
use crate::eval::output::append;
use crate::python::{codecs, percent, string_methods as methods, tuple};

pub(super) const FILTERS: &[Builtin] = &[
    builtin!(["string", "safe"] => string(value)),
    builtin!(["lower"] => methods::lower(s)),
    builtin!(["upper"] => methods::upper(s)),
    builtin!(["capitalize"] => methods::capitalize(s)),
    builtin!(["trim"] => methods::strip(value, chars)),
    builtin!(["split"] => methods::split(value, sep, maxsplit = -1)),
    builtin!(title(s)),
    builtin!(replace(s, old, new, count)),
    builtin!(join(templar, value, d = "", attribute)),
    builtin!(format(templar, value, values, named)),
    builtin!(quote(a)),
    builtin!(wordcount(s)),
    builtin!(b64encode(string, encoding = "utf-8", urlsafe = false)),
    builtin!(b64decode(string, encoding = "utf-8", urlsafe = false)),
];

/// `[1] | string` is `'[1]'`.
fn string(value: Text) -> Text {
    value
}

/// `"it's well-known" | title` is `"It's Well-Known"`.
fn title(text: Text) -> String {
    methods::recase(&text, |previous, _| {
        previous.is_none_or(|previous| is_space(previous) || "-({[<".contains(previous))
    })
}

/// `'a.b.c' | replace('.', '-', 1)` is `'a-b.c'`.
fn replace(text: Text, old: Text, new: Text, count: Option<i64>) -> Result<String> {
    methods::replace(Str(text), Str(old), Str(new), count.unwrap_or(-1))
}

/// `[1, 2] | join('-')` is `'1-2'`.
fn join(templar: &Templar, Items(items): Items, separator: Text, attribute: Option<Path>) -> Result<String> {
    let (mut text, attribute) = (String::new(), attribute.unwrap_or_default());
    for (index, item) in items.iter().enumerate() {
        text.push_str(if index == 0 { "" } else { &separator });
        append(&mut text, &templar.resolve(&attribute.follow(templar, item)?)?)?;
    }
    Ok(text)
}

/// `'%s:%d' | format('a', 1)` is `'a:1'`.
fn format(templar: &Templar, template: Text, Rest(values): Rest, named: Keywords) -> Result<String> {
    match (values.is_empty(), named.0.is_empty()) {
        (_, true) => percent::format(&template, &tuple(values)),
        (true, false) => percent::format(&template, &named.resolve(templar)?.into()),
        (false, false) => Err(Error::new("can't handle positional and keyword arguments at the same time")),
    }
}

/// `'a b' | quote` is `"'a b'"`: one word for a shell.
fn quote(word: Option<Text>) -> Text {
    shell::quote(&word.unwrap_or_default()).into()
}

/// `'one, two' | wordcount` is `2`.
fn wordcount(text: Text) -> usize {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
        .count()
}

/// Bytes as they are, and anything else as its text in an encoding.
pub(super) fn bytes_of(value: &Value, encoding: &str) -> Result<Vec<u8>> {
    if let Value::Bytes(bytes) = value { Ok(bytes.to_vec()) } else { codecs::encode(&value.to_text(), encoding) }
}

/// `'hi' | b64encode` is `'aGk='`.
fn b64encode(value: Value, encoding: Text, urlsafe: bool) -> Result<String> {
    Ok(if urlsafe { BASE64_URL_SAFE } else { BASE64_STANDARD }.encode(bytes_of(&value, &encoding)?))
}

/// `'aGk=' | b64decode` is `'hi'`. As in Python, line breaks and other strays are skipped.
fn b64decode(value: Value, encoding: Text, urlsafe: bool) -> Result<String> {
    const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let standard = bytes_of(&value, "utf-8")?.into_iter().map(|byte| match byte {
        b'-' if urlsafe => b'+',
        b'_' if urlsafe => b'/',
        other => other,
    });
    let symbols: Vec<u8> = standard.filter(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(byte)).collect();
    let digits: Vec<u8> = symbols.iter().copied().filter(|byte| *byte != b'=').collect();
    let decoded = GeneralPurpose::new(&base64::alphabet::STANDARD, LENIENT).decode(&digits).ok();
    let decoded = decoded.filter(|_| symbols.len() >= digits.len().next_multiple_of(4));
    codecs::decode(&decoded.ok_or_else(|| Error::new("Incorrect padding"))?, &encoding)
}
