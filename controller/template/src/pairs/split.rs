//! Cuts a task's one-line arguments into words, keeping quoted text and Jinja blocks whole.

/// A quote or a Jinja block was still open at the end of the text.
#[derive(Debug, PartialEq, Eq)]
pub struct Unbalanced;

const DELIMITERS: [(&str, &str); 3] = [("{{", "}}"), ("{%", "%}"), ("{#", "#}")];

/// What is open at some point of the text.
#[derive(Default)]
struct Nesting {
    quote: Option<char>,
    depths: [usize; 3],
}

impl Nesting {
    fn is_open(&self) -> bool {
        self.quote.is_some() || self.depths != [0; 3]
    }

    fn pass(&mut self, piece: &str) {
        let mut escaped = false;
        for c in piece.chars() {
            match self.quote {
                _ if escaped => {}
                None if c == '"' || c == '\'' => self.quote = Some(c),
                Some(quote) if quote == c => self.quote = None,
                _ => {}
            }
            escaped = c == '\\';
        }
        for (depth, (open, close)) in self.depths.iter_mut().zip(DELIMITERS) {
            *depth = (*depth + piece.matches(open).count()).saturating_sub(piece.matches(close).count());
        }
    }
}

/// Line breaks and spare blanks stay at the end of the word before them, so that [`join`] can restore a script's
/// layout. A lone backslash joins its line to the next.
pub fn split(text: &str) -> Result<Vec<String>, Unbalanced> {
    let mut words = Vec::new();
    let mut nesting = Nesting::default();
    for line in text.split_inclusive('\n') {
        let (line, mut ends_line) = line.strip_suffix('\n').map_or((line, false), |line| (line, true));
        for (position, piece) in line.split(' ').enumerate() {
            let blank = if position == 0 { "" } else { " " };
            if piece == "\\" && nesting.quote.is_none() {
                ends_line = false;
            } else if piece.is_empty() || nesting.is_open() {
                extend_last(&mut words, blank);
                extend_last(&mut words, piece);
            } else {
                words.push(piece.to_owned());
            }
            nesting.pass(piece);
        }
        if ends_line {
            extend_last(&mut words, "\n");
        }
    }
    if nesting.is_open() { Err(Unbalanced) } else { Ok(words) }
}

fn extend_last(words: &mut Vec<String>, text: &str) {
    match words.last_mut() {
        Some(last) => last.push_str(text),
        None if text.is_empty() => {}
        None => words.push(text.to_owned()),
    }
}

/// Puts words from [`split`] together again.
pub fn join(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut text = String::new();
    for word in words {
        if !text.is_empty() && !text.ends_with('\n') {
            text.push(' ');
        }
        text.push_str(word.as_ref());
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_quotes_and_jinja_whole() {
        assert_eq!(
            split(r#"a="x y" b={{ c | d('e f') }} {% if g %}h{% endif %} i\"j"#).unwrap(),
            [r#"a="x y""#, "b={{ c | d('e f') }}", "{% if g %}h{% endif %}", r#"i\"j"#]
        );
    }

    #[test]
    fn refuses_what_is_left_open() {
        for text in ["a='b", "{{ a", "{% a }}", "{# a"] {
            assert_eq!(split(text), Err(Unbalanced), "{text}");
        }
    }

    #[test]
    fn restores_a_script() {
        let script = "if a; then\n  echo  'b\n c'\n\nfi\n";
        assert_eq!(join(split(script).unwrap()), script);
        assert_eq!(join(split("a \\\nb").unwrap()), "a b");
    }
}
