//! Laying text out in lines and columns.

use ferrible_pycompat::text::splitlines;
use ferrible_value::{Error, Result, Text, Value};

use crate::builtin::{Builtin, Str, builtin, expected};
use crate::limits;

use crate::python::{count, repeat, string_methods};

pub(super) const FILTERS: &[Builtin] = &[
    builtin!(indent(s, width = 4, first = false, blank = false)),
    builtin!(center(value, width = 80)),
    builtin!(truncate(s, length = 255, killwords = false, end = "...", leeway)),
    builtin!(wordwrap(s, width = 79, break_long_words = true, wrapstring, break_on_hyphens = true)),
    builtin!(pprint(value)),
];

/// `"a\nb" | indent(2)` is `"a\n  b"`.
fn indent(text: Str, width: Value, first: bool, blank: bool) -> Result<String> {
    let margin = match (width.as_str(), width.to_int()) {
        (Some(margin), _) => margin.to_owned(),
        (_, Some(width)) => repeat(" ", count(width))?,
        _ => return Err(expected("a width or a string", &width)),
    };
    let mut indented = String::with_capacity(text.len() + 32);
    for (index, line) in splitlines(&format!("{}\n", &*text)).enumerate() {
        let is_indented = if index == 0 { first } else { blank || !line.is_empty() };
        indented.extend([if index == 0 { "" } else { "\n" }, if is_indented { &margin } else { "" }, line]);
        limits::check_text(indented.len())?;
    }
    Ok(indented)
}

/// `'a' | center(3)` is `' a '`.
fn center(text: Text, width: i64) -> Result<String> {
    string_methods::center(text, width, Str(" ".into()))
}

/// `'one two three four' | truncate(11)` is `'one two...'`.
fn truncate(text: Str, length: i64, killwords: bool, end: Text, leeway: Option<i64>) -> Result<Text> {
    let too_short = || Error::new(format_args!("expected length >= {}, got {length}", end.chars().count()));
    let room = count(length).checked_sub(end.chars().count()).ok_or_else(too_short)?;
    if text.chars().count() <= count(length).saturating_add(count(leeway.unwrap_or(5))) {
        return Ok(text.0);
    }
    let kept: String = text.chars().take(room).collect();
    let kept = kept.rsplit_once(' ').filter(|_| !killwords).map_or(kept.as_str(), |(words, _)| words);
    Ok([kept, &end].concat().into())
}

/// `'one two three' | wordwrap(7)` is `"one two\nthree"`.
fn wordwrap(text: Str, width: i64, break_long_words: bool, newline: Option<Text>, at_hyphens: bool) -> Result<String> {
    if width <= 0 {
        return Err(Error::new(format_args!("invalid width {width} (must be > 0)")));
    }
    let newline = newline.as_deref().unwrap_or("\n");
    let wrapping = Wrapping { width: count(width), break_long_words, at_hyphens };
    let lines: Vec<String> =
        splitlines(&text).flat_map(|line| wrapping.lines(&line.chars().collect::<Vec<_>>())).collect();
    limits::check_text(lines.len().saturating_mul(newline.len()))?;
    Ok(lines.join(newline))
}

struct Wrapping {
    width: usize,
    break_long_words: bool,
    at_hyphens: bool,
}

impl Wrapping {
    fn lines(&self, paragraph: &[char]) -> Vec<String> {
        let is_blank = |at: usize| paragraph[at].is_ascii_whitespace();
        let mut ends = (1..=paragraph.len()).filter(|at| self.may_break(paragraph, *at)).peekable();
        let (mut lines, mut start) = (Vec::new(), 0);
        while start < paragraph.len() {
            if !lines.is_empty() && is_blank(start) {
                start = ends.next().unwrap_or(paragraph.len());
            }
            let limit = start.saturating_add(self.width);
            let mut end = std::iter::from_fn(|| ends.next_if(|end| *end <= limit)).last().unwrap_or(start);
            let is_next_too_long = ends.peek().is_some_and(|next| next - end > self.width);
            if is_next_too_long && self.break_long_words {
                let hyphen = paragraph[end..limit].iter().rposition(|character| *character == '-');
                end = hyphen.filter(|at| self.at_hyphens && *at > 0).map_or(limit, |at| end + at + 1);
            } else if is_next_too_long && end == start {
                end = ends.next().unwrap_or(paragraph.len());
            }
            let line = paragraph[start..end].iter().collect::<String>();
            lines.extend(Some(line.trim_ascii_end().to_owned()).filter(|line| !line.is_empty()));
            start = end;
        }
        if lines.is_empty() { vec![String::new()] } else { lines }
    }

    /// Between a word and a space, or after a hyphen that has two letters on each side.
    fn may_break(&self, text: &[char], at: usize) -> bool {
        let is_letter = |at: Option<usize>| at.and_then(|at| text.get(at)).is_some_and(|letter| letter.is_alphabetic());
        let follows_hyphen =
            || text[at - 1] == '-' && [-3, -2, 0, 1].into_iter().all(|step| is_letter(at.checked_add_signed(step)));
        at == text.len()
            || text[at - 1].is_ascii_whitespace() != text[at].is_ascii_whitespace()
            || (self.at_hyphens && follows_hyphen())
    }
}

/// `['a'] | pprint` is `"['a']"`. As in ansible-core, it is Python's `repr`, on one line.
fn pprint(value: Value) -> String {
    format!("{value:?}")
}
