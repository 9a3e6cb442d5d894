//! Python's `shlex`. The `shlex` crate differs from it on comments, escapes in double quotes and the style of quoting,
//! all of which show in task results.

use std::borrow::Cow;
use std::fmt;

/// Why a line can't be split.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SplitError {
    UnclosedQuote,
    TrailingBackslash,
}

impl fmt::Display for SplitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UnclosedQuote => "No closing quotation",
            Self::TrailingBackslash => "No escaped character",
        })
    }
}

impl std::error::Error for SplitError {}

/// `shlex.split(line)`.
pub fn split(line: &str) -> Result<Vec<String>, SplitError> {
    split_words(line, false)
}

/// `shlex.split(line, comments=True)`.
pub fn split_with_comments(line: &str) -> Result<Vec<String>, SplitError> {
    split_words(line, true)
}

fn split_words(line: &str, comments: bool) -> Result<Vec<String>, SplitError> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut chars = line.chars();
    while let Some(c) = chars.next() {
        match c {
            ' ' | '\t' | '\r' | '\n' => words.extend(word.take()),
            '#' if comments => {
                words.extend(word.take());
                chars.find(|&c| c == '\n');
            }
            '\\' => word.get_or_insert_default().push(chars.next().ok_or(SplitError::TrailingBackslash)?),
            '\'' | '"' => read_quoted(&mut chars, c, word.get_or_insert_default())?,
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    Ok(words)
}

fn read_quoted(chars: &mut std::str::Chars<'_>, quote: char, word: &mut String) -> Result<(), SplitError> {
    loop {
        match chars.next().ok_or(SplitError::UnclosedQuote)? {
            c if c == quote => return Ok(()),
            '\\' if quote == '"' => match chars.next().ok_or(SplitError::TrailingBackslash)? {
                c @ ('"' | '\\') => word.push(c),
                c => word.extend(['\\', c]),
            },
            c => word.push(c),
        }
    }
}

/// `shlex.quote(word)`: one word for a POSIX shell, whatever it holds.
pub fn quote(word: &str) -> Cow<'_, str> {
    if !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_@%+=:,./-".contains(&byte)) {
        return Cow::Borrowed(word);
    }
    Cow::Owned(format!("'{}'", word.replace('\'', r#"'"'"'"#)))
}

/// `shlex.join(words)`.
pub fn join<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    words.into_iter().map(|word| quote(word.as_ref()).into_owned()).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splitting_follows_python() {
        assert_eq!(split(r#"a "b\$c\"" '' d\ e #f"#).unwrap(), ["a", r#"b\$c""#, "", "d e", "#f"]);
        assert_eq!(split_with_comments("a b#c\nd").unwrap(), ["a", "b", "d"]);
        assert_eq!(split("'a"), Err(SplitError::UnclosedQuote));
    }

    #[test]
    fn joined_words_split_back() {
        let words = ["", "it's", "$(x) \"y\"\n", "a=b"];
        assert_eq!(split(&join(words)).unwrap(), words);
    }
}
