//! Bytes as text and back without loss, and Python's string methods where Rust's differ.
//!
//! Python carries a byte that isn't UTF-8 as a lone surrogate, which a `str` can't hold. Here it is the private-use
//! character U+10FF00 + byte.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};

const ESCAPE_BASE: u32 = 0x10FF00;
/// The first byte of every escape's own UTF-8 form.
const ESCAPE_LEAD: u8 = 0xF4;

/// The byte that `c` stands for, if it is an escape.
pub fn escaped_byte(c: char) -> Option<u8> {
    u32::from(c).checked_sub(ESCAPE_BASE).and_then(|byte| u8::try_from(byte).ok()).filter(|byte| !byte.is_ascii())
}

fn escape(byte: u8) -> char {
    char::from_u32(ESCAPE_BASE + u32::from(byte)).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// Whether `text` carries bytes that aren't UTF-8.
pub fn has_escapes(text: &str) -> bool {
    text.as_bytes().contains(&ESCAPE_LEAD) && text.chars().any(|c| escaped_byte(c).is_some())
}

/// Decodes any bytes, such that [`to_bytes`] gives them back.
pub fn from_bytes(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes)
        && !has_escapes(text)
    {
        return Cow::Borrowed(text);
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            // A real character from the escape range must itself be escaped, or it would come back as one byte.
            match escaped_byte(c) {
                Some(_) => text.extend(c.encode_utf8(&mut [0; 4]).bytes().map(escape)),
                None => text.push(c),
            }
        }
        text.extend(chunk.invalid().iter().copied().map(escape));
    }
    Cow::Owned(text)
}

/// The bytes that `text` stands for.
pub fn to_bytes(text: &str) -> Cow<'_, [u8]> {
    if !has_escapes(text) {
        return Cow::Borrowed(text.as_bytes());
    }
    let mut bytes = Vec::with_capacity(text.len());
    for c in text.chars() {
        match escaped_byte(c) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    Cow::Owned(bytes)
}

/// A path or an environment value as text.
pub fn from_os<S: AsRef<OsStr> + ?Sized>(value: &S) -> Cow<'_, str> {
    from_bytes(value.as_ref().as_bytes())
}

/// Text as a path or an environment value.
pub fn to_os(text: &str) -> Cow<'_, OsStr> {
    match to_bytes(text) {
        Cow::Borrowed(bytes) => Cow::Borrowed(OsStr::from_bytes(bytes)),
        Cow::Owned(bytes) => Cow::Owned(OsString::from_vec(bytes)),
    }
}

/// `str.isspace()`, which also counts the four ASCII separators.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}

/// `str.strip()`.
pub fn strip(text: &str) -> &str {
    text.trim_matches(is_space)
}

fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\x0b' | '\x0c' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// `str.splitlines()`.
pub fn splitlines(text: &str) -> impl Iterator<Item = &str> {
    splitlines_keepends(text).map(|line| line.trim_end_matches(is_line_break))
}

/// `str.splitlines(keepends=True)`.
pub fn splitlines_keepends(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = match text.char_indices().find(|&(_, c)| is_line_break(c)) {
            Some((at, _)) if text[at..].starts_with("\r\n") => at + 2,
            Some((at, c)) => at + c.len_utf8(),
            None if text.is_empty() => return None,
            None => text.len(),
        };
        let (line, rest) = text.split_at(end);
        text = rest;
        Some(line)
    })
}

/// `float(text)`.
pub fn parse_float(text: &str) -> Option<f64> {
    without_digit_separators(strip(text))?.parse().ok()
}

/// `int(text)`, in base 10.
pub fn parse_int(text: &str) -> Option<i128> {
    without_digit_separators(strip(text))?.parse().ok()
}

fn without_digit_separators(text: &str) -> Option<String> {
    let is_digit = |at: Option<usize>| at.and_then(|at| text.as_bytes().get(at)).is_some_and(u8::is_ascii_digit);
    let well_placed = text.match_indices('_').all(|(at, _)| is_digit(at.checked_sub(1)) && is_digit(Some(at + 1)));
    well_placed.then(|| text.replace('_', ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_survive_the_round_trip() {
        for bytes in [&b"plain"[..], b"caf\xe9", b"\xff\xfe\0", "\u{10FF80}é".as_bytes(), b"\xf4\x8f\xbe"] {
            assert_eq!(&*to_bytes(&from_bytes(bytes)), bytes);
        }
    }

    #[test]
    fn lines_split_where_python_splits_them() {
        assert_eq!(splitlines("a\r\nb\rc\x0c\n\nd").collect::<Vec<_>>(), ["a", "b", "c", "", "", "d"]);
        assert_eq!(splitlines_keepends("a\r\nb\n").collect::<Vec<_>>(), ["a\r\n", "b\n"]);
    }

    #[test]
    fn numbers_allow_separators_between_digits_only() {
        assert_eq!((parse_int(" +1_000 "), parse_int("_1"), parse_int("1.0")), (Some(1000), None, None));
        assert_eq!(parse_float("1_0.5e1"), Some(105.0));
    }
}
