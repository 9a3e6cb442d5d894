use num_bigint::BigInt;

use super::{ESCAPED_BYTES, UNSAFE_KEY, VAULT_KEY};
use crate::yaml::Reader;
use crate::{Error, List, MAX_DEPTH, MAX_DIGITS, Map, Origin, Result, Text, Value};

/// With a reader, strings get its origin and trust, and Ansible's marked values are understood.
pub(crate) fn read(text: &str, reader: Option<&Reader>) -> Result<Value> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut parser = Parser { text, reader, position: 0, line: 1, line_start: 0 };
    let value = parser.value(0)?;
    match parser.peek() {
        None => Ok(value),
        Some(_) => Err(parser.error("Extra data")),
    }
}

struct Parser<'a> {
    text: &'a str,
    reader: Option<&'a Reader>,
    position: usize,
    line: usize,
    line_start: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    fn origin(&self) -> Option<Origin> {
        Some(self.reader?.source?.at(self.line, self.position - self.line_start + 1))
    }

    fn error(&self, problem: &str) -> Error {
        let count = |from: usize| self.text[from..self.position].chars().count();
        let (line, column, offset) = (self.line, count(self.line_start) + 1, count(0));
        Error::parse(format_args!("{problem}: line {line} column {column} (char {offset})")).at(self.origin())
    }

    /// The next byte that isn't white space.
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.position)? {
                b' ' | b'\t' | b'\r' => {}
                b'\n' => (self.line, self.line_start) = (self.line + 1, self.position + 1),
                byte => return Some(byte),
            }
            self.position += 1;
        }
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.position += usize::from(found);
        found
    }

    fn value(&mut self, depth: usize) -> Result<Value> {
        match self.peek() {
            _ if depth > MAX_DEPTH => Err(self.error(&format!("Values are nested more than {MAX_DEPTH} deep"))),
            Some(b'"') => self.text().map(Value::Str),
            Some(b'[') => {
                let (origin, mut items) = (self.origin(), Vec::new());
                self.items(b']', |parser| parser.value(depth + 1).map(|item| items.push(item)))?;
                Ok(List::from(items).at(origin).into())
            }
            Some(b'{') => self.object(depth),
            _ => self.word().map_or_else(|| self.number(), Ok),
        }
    }

    fn items(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.position += 1;
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if self.eat(close) {
                return Ok(());
            }
            if !self.eat(b',') {
                return Err(self.error("Expecting ',' delimiter"));
            }
        }
    }

    fn object(&mut self, depth: usize) -> Result<Value> {
        let (origin, mut entries) = (self.origin(), Vec::new());
        self.items(b'}', |parser| {
            if parser.peek() != Some(b'"') {
                return Err(parser.error("Expecting property name enclosed in double quotes"));
            }
            let key = parser.text()?;
            if !parser.eat(b':') {
                return Err(parser.error("Expecting ':' delimiter"));
            }
            entries.push((key, parser.value(depth + 1)?));
            Ok(())
        })?;
        Ok(match (self.reader, entries.as_slice()) {
            (Some(_), [(key, Value::Str(text))]) if *key == UNSAFE_KEY => text.clone().untrusted().into(),
            (Some(reader), [(key, Value::Str(text))]) if *key == VAULT_KEY => reader.vaulted(text.clone()),
            _ => Map::from_iter(entries).at(origin).into(),
        })
    }

    fn word(&mut self) -> Option<Value> {
        let (word, value) = match self.rest().as_bytes() {
            [b'n', ..] => ("null", Value::None),
            [b't', ..] => ("true", Value::Bool(true)),
            [b'f', ..] => ("false", Value::Bool(false)),
            [b'N', ..] => ("NaN", Value::Float(f64::NAN)),
            [b'I', ..] => ("Infinity", Value::Float(f64::INFINITY)),
            [b'-', b'I', ..] => ("-Infinity", Value::Float(f64::NEG_INFINITY)),
            _ => return None,
        };
        self.rest().starts_with(word).then(|| self.position += word.len()).map(|()| value)
    }

    fn number(&mut self) -> Result<Value> {
        let rest = self.rest();
        let bytes = rest.as_bytes();
        let after_digits = |from: usize| from + bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let first = usize::from(rest.starts_with('-'));
        let whole = match bytes.get(first) {
            Some(b'0') => first + 1,
            Some(b'1'..=b'9') => after_digits(first),
            _ => return Err(self.error("Expecting value")),
        };
        let mut end = whole;
        if let [b'.', b'0'..=b'9', ..] = bytes[end..] {
            end = after_digits(end + 1);
        }
        if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = bytes[end..] {
            end = after_digits(end + 2);
        }
        let text = &rest[..end];
        let number = if end > whole {
            text.parse().ok().map(Value::Float)
        } else {
            let big = || (end <= MAX_DIGITS).then(|| text.parse::<BigInt>().ok()).flatten().map(Value::from);
            text.parse().ok().map(Value::Int).or_else(big)
        };
        let number = number.ok_or_else(|| self.error(&format!("An integer has more than {MAX_DIGITS} digits")))?;
        self.position += end;
        Ok(number)
    }

    fn text(&mut self) -> Result<Text> {
        let (origin, start) = (self.origin(), self.position);
        self.position += 1;
        let mut unescaped = String::new();
        let text = loop {
            let rest = self.rest();
            let Some(length) = rest.bytes().position(|byte| matches!(byte, b'"' | b'\\' | ..b' ')) else {
                self.position = start;
                return Err(self.error("Unterminated string starting at"));
            };
            self.position += length;
            match rest.as_bytes()[length] {
                b'"' if unescaped.is_empty() => break Text::from(&rest[..length]),
                b'"' => break Text::from(unescaped + &rest[..length]),
                b'\\' => {
                    unescaped += &rest[..length];
                    unescaped.push(self.escape()?);
                }
                _ => return Err(self.error("Invalid control character at")),
            }
        };
        self.position += 1;
        Ok(if self.reader.is_some_and(|reader| reader.trusted) { text.trusted() } else { text }.at(origin))
    }

    fn escape(&mut self) -> Result<char> {
        let character = match self.rest().as_bytes().get(1) {
            Some(same @ (b'"' | b'\\' | b'/')) => char::from(*same),
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(b'u') => return self.unicode_escape(),
            _ => return Err(self.error("Invalid \\escape")),
        };
        self.position += 2;
        Ok(character)
    }

    fn unicode_escape(&mut self) -> Result<char> {
        let unit = |text: &str| {
            let digits = text.strip_prefix("\\u")?.get(..4).filter(|digits| !digits.starts_with('+'))?;
            u32::from_str_radix(digits, 16).ok()
        };
        let first = unit(self.rest()).ok_or_else(|| self.error("Invalid \\uXXXX escape"))?;
        self.position += 6;
        let code = match (first, unit(self.rest())) {
            (0xD800..=0xDBFF, Some(second @ 0xDC00..=0xDFFF)) => {
                self.position += 6;
                0x1_0000 + ((first - 0xD800) << 10) + (second - 0xDC00)
            }
            (0xDC80..=0xDCFF, _) => ESCAPED_BYTES + (first & 0xFF),
            _ => first,
        };
        Ok(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
    }
}
