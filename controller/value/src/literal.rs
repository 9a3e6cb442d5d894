//! Python's `ast.literal_eval`, which types the values of INI inventories.

use num_bigint::BigInt;

use crate::{MAX_DEPTH, MAX_DIGITS, Map, Value};

/// `None` when the text is not a literal. Tuples and sets become lists; bytes, `...` and imaginary numbers become text.
pub fn parse(text: &str) -> Option<Value> {
    let mut parser = Parser { rest: text };
    let (items, is_tuple) = parser.items(None, 0)?;
    if is_tuple { Some(items.into()) } else { items.into_iter().next() }
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_ascii_start();
        while self.rest.starts_with('#') {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest.trim_ascii_start());
        }
        self.rest.chars().next()
    }

    fn eat(&mut self, token: &str) -> bool {
        self.peek();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn closes(&mut self, close: Option<&str>) -> bool {
        match close {
            Some(close) => self.eat(close),
            None => self.peek().is_none(),
        }
    }

    /// Values up to `close` or the end, and whether there was a comma.
    fn items(&mut self, close: Option<&str>, depth: usize) -> Option<(Vec<Value>, bool)> {
        let (mut items, mut had_comma) = (Vec::new(), false);
        while !self.closes(close) {
            items.push(self.value(depth)?);
            if !self.eat(",") {
                return self.closes(close).then_some((items, had_comma));
            }
            had_comma = true;
        }
        Some((items, had_comma))
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        let first = self.peek().filter(|_| depth <= MAX_DEPTH)?;
        let words = [
            ("None", Value::None),
            ("True", true.into()),
            ("False", false.into()),
            ("...", "...".into()),
            ("set()", Vec::new().into()),
        ];
        if let Some((_, value)) = words.into_iter().find(|(word, _)| self.eat(word)) {
            Some(value)
        } else if self.eat("[") {
            Some(self.items(Some("]"), depth + 1)?.0.into())
        } else if self.eat("(") {
            let (mut items, had_comma) = self.items(Some(")"), depth + 1)?;
            if had_comma || items.is_empty() { Some(items.into()) } else { items.pop() }
        } else if self.eat("{") {
            self.braces(depth + 1)
        } else if matches!(first, '0'..='9' | '.' | '-' | '+') {
            self.number()
        } else {
            let mut text = self.string()?;
            while self.peek().is_some_and(|next| matches!(next, '\'' | '"')) {
                text += &self.string()?;
            }
            Some(text.into())
        }
    }

    /// A dict or a set.
    fn braces(&mut self, depth: usize) -> Option<Value> {
        let (mut entries, mut is_dict) = (Map::new(), None);
        while !self.eat("}") {
            let key = self.value(depth).filter(|key| !matches!(key, Value::Map(_)))?;
            let has_value = self.eat(":");
            if *is_dict.get_or_insert(has_value) != has_value {
                return None;
            }
            entries.insert(key, if has_value { self.value(depth)? } else { Value::None });
            if !self.eat(",") && self.peek() != Some('}') {
                return None;
            }
        }
        Some(if is_dict == Some(false) { entries.keys().collect() } else { entries.into() })
    }

    fn number(&mut self) -> Option<Value> {
        let negative = !self.eat("+") && self.eat("-");
        self.peek().filter(|first| matches!(first, '0'..='9' | '.'))?;
        let mut previous = ' ';
        let ends = |next: char| {
            let signs_exponent = matches!((std::mem::replace(&mut previous, next), next), ('e' | 'E', '+' | '-'));
            !(next.is_ascii_alphanumeric() || matches!(next, '.' | '_') || signs_exponent)
        };
        let (token, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        if token.len() > MAX_DIGITS || token.ends_with('_') || ["__", "._", "_."].iter().any(|bad| token.contains(bad))
        {
            return None;
        }
        let digits = token.replace('_', "").to_ascii_lowercase();
        let sign = if negative { "-" } else { "" };
        let magnitude = match digits.as_bytes() {
            [b'0', b'x', rest @ ..] => BigInt::parse_bytes(rest, 16)?,
            [b'0', b'o', rest @ ..] => BigInt::parse_bytes(rest, 8)?,
            [b'0', b'b', rest @ ..] => BigInt::parse_bytes(rest, 2)?,
            [.., b'j'] => return Some(format!("{sign}{}j", digits[..digits.len() - 1].parse::<f64>().ok()?).into()),
            _ if digits.contains(['.', 'e']) => return format!("{sign}{digits}").parse().ok().map(Value::Float),
            // Python refuses 0644, so a file mode stays text.
            [b'0', rest @ ..] if rest.iter().any(|digit| *digit != b'0') => return None,
            decimal => BigInt::parse_bytes(decimal, 10)?,
        };
        Some(if negative { -magnitude } else { magnitude }.into())
    }

    fn string(&mut self) -> Option<String> {
        let (prefix, rest) = self.rest.split_at(self.rest.bytes().take(3).position(|byte| b"'\"".contains(&byte))?);
        let is_raw = match prefix.to_ascii_lowercase().as_str() {
            "" | "u" | "b" => false,
            "r" | "rb" | "br" => true,
            _ => return None,
        };
        let quote = ["'''", "\"\"\"", "'", "\""].into_iter().find(|quote| rest.starts_with(quote))?;
        self.rest = &rest[quote.len()..];
        let mut text = String::new();
        while !self.rest.starts_with(quote) {
            match self.take()? {
                '\n' if quote.len() == 1 => return None,
                '\\' if is_raw => text.extend(['\\', self.take()?]),
                '\\' => self.escape(&mut text)?,
                character => text.push(character),
            }
        }
        self.rest = &self.rest[quote.len()..];
        Some(text)
    }

    fn take(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn escape(&mut self, text: &mut String) -> Option<()> {
        let octal_digits = self.rest.chars().take(3).take_while(|digit| digit.is_digit(8)).count();
        let (length, radix) = match if octal_digits > 0 { '0' } else { self.take()? } {
            '0' => (octal_digits, 8),
            'x' => (2, 16),
            'u' => (4, 16),
            'U' => (8, 16),
            '\n' => return Some(()),
            other => {
                match "abfnrtv\\'\"".find(other) {
                    Some(index) => text.push(char::from(b"\x07\x08\x0c\n\r\t\x0b\\'\""[index])),
                    None => text.extend(['\\', other]),
                }
                return Some(());
            }
        };
        let (digits, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        text.push(char::from_u32(u32::from_str_radix(digits, radix).ok()?)?);
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn reads_what_python_reads() {
        for (text, expected) in [
            ("1_000", "1000"),
            ("-0x1F", "-31"),
            ("00", "0"),
            ("1e3", "1000.0"),
            ("-.5", "-0.5"),
            ("1, 2", "[1, 2]"),
            ("(1)", "1"),
            ("(1,)", "[1]"),
            ("5 # five", "5"),
            (r#"'a\tb' "\d\101\x41""#, r"'a\tb\\dAA'"),
            (r"r'a\'b'", r#""a\\'b""#),
            ("{'a': [None, True], 2: {3, 3},}", "{'a': [None, True], 2: [3]}"),
            ("[..., 2j, set(), b'x']", "['...', '2j', [], 'x']"),
        ] {
            assert_eq!(format!("{:?}", parse(text).expect(text)), expected);
        }
    }

    #[test]
    fn leaves_the_rest_alone() {
        let deep = "[".repeat(100_000);
        for text in
            ["", "0644", "1.2.3", "true", "None1", "1-2", "--1", "{{ a }}", "{1: 2, 3}", "'a", "[1 2]", "é", &deep]
        {
            assert!(parse(text).is_none(), "{text}");
        }
    }
}
