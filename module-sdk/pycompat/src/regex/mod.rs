//! Python's `re`, over fancy-regex.

mod replacement;
mod translate;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

pub use replacement::Replacement;
use translate::{Dollar, Shape};

/// A pattern that backtracks more often than this on one search fails, where Python's would run for hours.
const BACKTRACK_LIMIT: usize = 100_000_000;

/// A bad pattern or replacement, or a search that was given up.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    fn at(position: usize, problem: impl fmt::Display) -> Self {
        Self(format!("{problem} at position {position}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

impl From<fancy_regex::Error> for Error {
    fn from(error: fancy_regex::Error) -> Self {
        match error {
            // The position is one in the translated pattern, and would mislead.
            fancy_regex::Error::ParseError(_, problem) => Self(problem.to_string()),
            other => Self(other.to_string()),
        }
    }
}

/// `re.I`, `re.M`, `re.S`, `re.X` and `re.A`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Flags {
    pub ignore_case: bool,
    pub multiline: bool,
    pub dot_all: bool,
    pub verbose: bool,
    pub ascii: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Anchor {
    Anywhere,
    Start,
    Whole,
    /// A match of some length at the position of the search, or else an empty one there.
    NotEmpty,
}

/// A compiled pattern.
///
/// Python's `$` and its Unicode classes are costly to express in general, and cheap for most texts. So a pattern is
/// compiled, on demand, for each shape of text that it meets.
#[derive(Debug, Clone)]
pub struct Regex {
    pattern: String,
    flags: Flags,
    names: Vec<(String, usize)>,
    groups: usize,
    has_dollar: bool,
    /// One for each anchor, meaning of `$`, and alphabet.
    compiled: [OnceLock<Box<fancy_regex::Regex>>; 24],
}

impl Regex {
    pub fn new(pattern: &str) -> Result<Self, Error> {
        Self::with_flags(pattern, Flags::default())
    }

    pub fn with_flags(pattern: &str, flags: Flags) -> Result<Self, Error> {
        let translate::Translation { names, groups, has_dollar, .. } =
            translate::translate(pattern, flags, Shape::PLAIN)?;
        let regex =
            Self { pattern: pattern.to_owned(), flags, names, groups, has_dollar, compiled: Default::default() };
        regex.compiled_for("", Anchor::Anywhere)?;
        Ok(regex)
    }

    pub fn as_str(&self) -> &str {
        &self.pattern
    }

    /// The number of capturing groups, without group 0.
    pub fn groups(&self) -> usize {
        self.groups
    }

    /// The named groups, with their numbers.
    pub fn names(&self) -> impl Iterator<Item = (&str, usize)> {
        self.names.iter().map(|(name, number)| (name.as_str(), *number))
    }

    pub fn group_number(&self, name: &str) -> Option<usize> {
        self.names().find_map(|(known, number)| (known == name).then_some(number))
    }

    fn compiled_for(&self, text: &str, anchor: Anchor) -> Result<&fancy_regex::Regex, Error> {
        let dollar = match self.has_dollar.then(|| text.find('\n')).flatten() {
            Some(at) if at + 1 < text.len() && text.ends_with('\n') => Dollar::BeforeLastNewline,
            Some(at) if at + 1 < text.len() => Dollar::TextEnd,
            _ => Dollar::LineEnd,
        };
        let shape = Shape { dollar, ascii_text: text.is_ascii() };
        let slot = &self.compiled[anchor as usize * 6 + dollar as usize * 2 + usize::from(shape.ascii_text)];
        if let Some(compiled) = slot.get() {
            return Ok(compiled);
        }
        let source = translate::translate(&self.pattern, self.flags, shape)?.source;
        let source = match anchor {
            Anchor::Anywhere => source,
            Anchor::Start => format!(r"\A(?:{source})"),
            Anchor::Whole => format!(r"\A(?:{source})\z"),
            Anchor::NotEmpty => format!(r"\G(?:{source})(?!\G)|"),
        };
        let compiled = fancy_regex::RegexBuilder::new(&source).backtrack_limit(BACKTRACK_LIMIT).build()?;
        Ok(slot.get_or_init(|| Box::new(compiled)))
    }

    fn first<'t>(&self, text: &'t str, anchor: Anchor) -> Result<Option<Match<'t>>, Error> {
        Ok(self.compiled_for(text, anchor)?.captures(text)?.map(|captures| Match::new(text, &captures)))
    }

    /// Whether [`Regex::search`] would find something.
    pub fn is_match(&self, text: &str) -> Result<bool, Error> {
        Ok(self.compiled_for(text, Anchor::Anywhere)?.is_match(text)?)
    }

    /// `re.search`.
    pub fn search<'t>(&self, text: &'t str) -> Result<Option<Match<'t>>, Error> {
        self.first(text, Anchor::Anywhere)
    }

    /// `re.match`.
    pub fn match_start<'t>(&self, text: &'t str) -> Result<Option<Match<'t>>, Error> {
        self.first(text, Anchor::Start)
    }

    /// `re.fullmatch`.
    pub fn full_match<'t>(&self, text: &'t str) -> Result<Option<Match<'t>>, Error> {
        self.first(text, Anchor::Whole)
    }

    /// Visits the first `limit` matches, or all when it is 0, and counts them.
    fn each<'t>(&self, text: &'t str, limit: usize, visit: &mut dyn FnMut(Match<'t>)) -> Result<usize, Error> {
        let compiled = self.compiled_for(text, Anchor::Anywhere)?;
        let (mut position, mut count, mut after_empty, mut not_empty) = (0, 0, false, None);
        // Unlike Rust's iterators, Python allows an empty match after another, and a longer one where an empty one was.
        while !(after_empty && position == text.len()) && (limit == 0 || count < limit) {
            let regex = match (after_empty, not_empty) {
                (false, _) => compiled,
                (true, Some(known)) => known,
                (true, None) => not_empty.insert(self.compiled_for(text, Anchor::NotEmpty)?),
            };
            let Some(captures) = regex.captures_from_pos(text, position)? else { break };
            let found = Match::new(text, &captures);
            let is_empty = found.as_str().is_empty();
            if after_empty && is_empty {
                position += text[position..].chars().next().map_or(1, char::len_utf8);
                after_empty = false;
                continue;
            }
            (position, count, after_empty) = (found.end(), count + 1, is_empty);
            visit(found);
        }
        Ok(count)
    }

    /// `re.finditer`.
    pub fn find_all<'t>(&self, text: &'t str) -> Result<Vec<Match<'t>>, Error> {
        let mut matches = Vec::new();
        self.each(text, 0, &mut |found| matches.push(found))?;
        Ok(matches)
    }

    /// `re.sub`. A `count` of 0 replaces every match.
    pub fn sub<'t>(&self, replacement: &str, text: &'t str, count: usize) -> Result<Cow<'t, str>, Error> {
        Ok(self.subn(replacement, text, count)?.0)
    }

    /// `re.subn`: also gives the number of replacements.
    pub fn subn<'t>(&self, replacement: &str, text: &'t str, count: usize) -> Result<(Cow<'t, str>, usize), Error> {
        let replacement = Replacement::parse(self, replacement)?;
        let (mut replaced, mut copied) = (String::new(), 0);
        let count = self.each(text, count, &mut |found| {
            replaced.push_str(&text[copied..found.start()]);
            replacement.append(&found, &mut replaced);
            copied = found.end();
        })?;
        Ok((if count == 0 { Cow::Borrowed(text) } else { Cow::Owned(replaced + &text[copied..]) }, count))
    }

    /// `match.expand(replacement)`.
    pub fn expand(&self, found: &Match<'_>, replacement: &str) -> Result<String, Error> {
        let mut expanded = String::new();
        Replacement::parse(self, replacement)?.append(found, &mut expanded);
        Ok(expanded)
    }

    /// `re.split`: the pieces, with each match's groups between them.
    pub fn split<'t>(&self, text: &'t str, limit: usize) -> Result<Vec<Option<&'t str>>, Error> {
        let (mut pieces, mut copied) = (Vec::new(), 0);
        self.each(text, limit, &mut |found| {
            pieces.push(Some(&text[copied..found.start()]));
            pieces.extend(found.groups());
            copied = found.end();
        })?;
        pieces.push(Some(&text[copied..]));
        Ok(pieces)
    }
}

/// One match. Positions count bytes.
#[derive(Debug, Clone)]
pub struct Match<'t> {
    text: &'t str,
    spans: Vec<Option<Range<usize>>>,
}

impl<'t> Match<'t> {
    fn new(text: &'t str, captures: &fancy_regex::Captures<'_>) -> Self {
        Self { text, spans: captures.iter().map(|group| group.map(|group| group.range())).collect() }
    }

    pub fn start(&self) -> usize {
        self.span(0).map_or(0, |span| span.start)
    }

    pub fn end(&self) -> usize {
        self.span(0).map_or(0, |span| span.end)
    }

    pub fn as_str(&self) -> &'t str {
        self.group(0).unwrap_or_default()
    }

    pub fn span(&self, number: usize) -> Option<Range<usize>> {
        self.spans.get(number)?.clone()
    }

    /// A group's text, if it took part. [`Regex::group_number`] gives a named group's number.
    pub fn group(&self, number: usize) -> Option<&'t str> {
        self.text.get(self.span(number)?)
    }

    /// Groups 1 and up.
    pub fn groups(&self) -> impl Iterator<Item = Option<&'t str>> {
        (1..self.spans.len()).map(|number| self.group(number))
    }
}

/// `re.escape`.
pub fn escape(text: &str) -> String {
    let special = |c| "()[]{}?*+-|^$\\.&~# \t\n\r\x0b\x0c".contains(c);
    text.chars().flat_map(|c| special(c).then_some('\\').into_iter().chain([c])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn substitutions_give_pythons_results() {
        let cases = [
            (r"a$", "X", "a\na\n", "a\nX\n"),
            (r"a$", "X", "a\na", "a\nX"),
            (r"(?m)a$", "X", "a\na\n", "X\nX\n"),
            (r"$", "X", "a\n", "aX\nX"),
            (r"a\Z", "X", "a\n", "a\n"),
            (r"x*", "-", "abxd", "-a-b--d-"),
            (r"(.*)", r"<\1>", "ab", "<ab><>"),
            (r"[[a]", "X", "[a]", "XX]"),
            (r"[a&&b]", "X", "a&c", "XXc"),
            (r"[]-]|[^\W\d]", "X", "]-é1", "XXX1"),
            (r"(?a)\w+\b", "X", "aé", "Xé"),
            (r"(?P<n>a)(?P=n)\1(b)?", r"\g<n>\2\n\&", "aaa", "a\n\\&"),
            (r"a{,2}{x}", "X", "aa{x}", "X"),
            ("(?x) a \\  b # note\n c", "X", "a bc", "X"),
            (r"(?i)(?<=A)\<b(?!c)", "X", "a<B", "aX"),
            (r"(a)?(?(1)b|c)", "X", "ab c", "X X"),
            (r"\101\x42[\0-\t]", r"\101", "AB\t", "A"),
            (r"^*a|(?:)+b", "X", "b", "error"),
            (r"\q", "X", "", "error"),
            (r"(a", "X", "", "error"),
            (r"a", r"\2", "", "error"),
        ];
        for (pattern, replacement, text, expected) in cases {
            let result = Regex::new(pattern).and_then(|regex| regex.sub(replacement, text, 0));
            assert_eq!(result.as_deref().unwrap_or("error"), expected, "{pattern}: {result:?}");
        }
    }

    #[test]
    fn anchored_searches_and_splits() {
        let regex = Regex::new("a|(ab)").unwrap();
        assert!(regex.match_start("ba").unwrap().is_none());
        assert_eq!(regex.full_match("ab").unwrap().unwrap().group(1), Some("ab"));
        assert_eq!(regex.split("1a2", 0).unwrap(), [Some("1"), None, Some("2")]);
    }
}
