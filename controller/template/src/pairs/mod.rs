//! The `key=value` form of a task's arguments, and of some lookups' terms.

mod split;

use std::borrow::Cow;

use self::split::join;
pub use self::split::{Unbalanced, split};

/// The only keys that are options on a command's line; any other `a=b` belongs to the command.
const COMMAND_OPTIONS: [&str; 8] =
    ["creates", "removes", "chdir", "executable", "warn", "stdin", "stdin_add_newline", "strip_empty_ends"];

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Pairs {
    pub options: Vec<(String, String)>,
    /// The words that are not options.
    pub rest: Option<String>,
}

impl Pairs {
    pub fn parse(text: &str, is_command: bool) -> Result<Self, Unbalanced> {
        let mut options = Vec::new();
        let mut rest = Vec::new();
        for word in split(text)? {
            let decoded = unescape(&word);
            match cut(&decoded) {
                Some((key, value)) if !is_command || COMMAND_OPTIONS.contains(&key) => {
                    options.push((key.trim().to_owned(), unquote(value.trim()).to_owned()));
                }
                None if decoded.contains('=') => rest.push(decoded.replace("\\=", "=")),
                _ => rest.push(word),
            }
        }
        Ok(Self { options, rest: (!rest.is_empty()).then(|| join(rest)) })
    }
}

/// Cuts at the first `=` that has a key before it and is not escaped.
fn cut(word: &str) -> Option<(&str, &str)> {
    word.match_indices('=')
        .map(|(at, _)| (&word[..at], &word[at + 1..]))
        .find(|(key, _)| !key.is_empty() && !key.ends_with('\\'))
}

fn unquote(value: &str) -> &str {
    ['"', '\'']
        .into_iter()
        .find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote))
        .filter(|inner| !inner.ends_with('\\'))
        .unwrap_or(value)
}

/// Decodes Python's backslash escapes, and leaves any other backslash alone.
fn unescape(word: &str) -> Cow<'_, str> {
    if !word.contains('\\') {
        return Cow::Borrowed(word);
    }
    let mut decoded = String::with_capacity(word.len());
    let mut rest = word;
    while let Some((before, after)) = rest.split_once('\\') {
        let (c, length) = escape(after).unwrap_or(('\\', 0));
        decoded.push_str(before);
        decoded.push(c);
        rest = &after[length..];
    }
    decoded.push_str(rest);
    Cow::Owned(decoded)
}

/// The character that the text after a backslash stands for, and how many bytes spell it.
fn escape(text: &str) -> Option<(char, usize)> {
    let hex = |digits: usize| {
        let code = text.get(1..=digits).filter(|code| code.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
        Some((char::from_u32(u32::from_str_radix(code, 16).ok()?)?, digits + 1))
    };
    let c = match text.chars().next()? {
        'x' => return hex(2),
        'u' => return hex(4),
        'U' => return hex(8),
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        c @ ('\\' | '\'' | '"') => c,
        _ => return None,
    };
    Some((c, 1))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn pairs(options: &[(&str, &str)], rest: Option<&str>) -> Pairs {
        Pairs { options: options.iter().map(|&(k, v)| (k.into(), v.into())).collect(), rest: rest.map(Into::into) }
    }

    #[test]
    fn a_command_keeps_its_own_assignments() {
        assert_eq!(
            Pairs::parse(r"A=1 printf 'a\n' chdir=/tmp", true),
            Ok(pairs(&[("chdir", "/tmp")], Some(r"A=1 printf 'a\n'")))
        );
    }

    #[test]
    fn decodes_escapes_in_values() {
        assert_eq!(
            Pairs::parse(r#"a="x\ty\u00e9\d" b= c\=d =e"#, false),
            Ok(pairs(&[("a", "x\tyé\\d"), ("b", "")], Some("c=d =e")))
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

        #[test]
        fn quoted_values_come_back(options in prop::collection::vec(("[a-z_]{1,6}", "[a-zé=' \n]{0,12}"), 0..5)) {
            let line = join(options.iter().map(|(key, value)| format!("{key}=\"{value}\"")));
            prop_assert_eq!(Pairs::parse(&line, false), Ok(Pairs { options, rest: None }));
        }

        #[test]
        fn a_command_loses_only_blanks(line in r#"[aé'"{}%# \n]{0,30}"#) {
            if let Ok(parsed) = Pairs::parse(&line, true) {
                prop_assert_eq!(parsed.rest.unwrap_or_default().replace(' ', ""), line.replace(' ', ""));
            }
        }

        #[test]
        fn never_makes_text_longer(line in r#"[axu0é='"{}\\ \n]{0,30}"#) {
            if let Ok(parsed) = Pairs::parse(&line, false) {
                let options: usize = parsed.options.iter().map(|(key, value)| key.len() + value.len()).sum();
                prop_assert!(options + parsed.rest.map_or(0, |rest| rest.len()) <= line.len());
            }
        }
    }
}
