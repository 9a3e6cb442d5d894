use std::fmt::Write;

use ferrible_pycompat::{repr, text};

use super::{ESCAPED_BYTES, UNSAFE_KEY, VAULT_KEY};
use crate::plain::{self, sorted_entries};
use crate::{Error, Map, Result, Value, map};

/// The options of Python's `json.dumps`, with its defaults.
#[derive(Clone, Copy, Debug)]
pub struct Style<'a> {
    pub indent: Option<usize>,
    pub sort_keys: bool,
    pub ensure_ascii: bool,
    /// What follows an item, and a key.
    pub separators: Option<(&'a str, &'a str)>,
    pub allow_nan: bool,
    /// Write vault values as `{"__ansible_vault": ..}`, undecrypted.
    pub keep_vault: bool,
    /// Write untrusted strings as `{"__ansible_unsafe": ..}`.
    pub mark_unsafe: bool,
}

impl Default for Style<'_> {
    fn default() -> Self {
        Style {
            indent: None,
            sort_keys: false,
            ensure_ascii: true,
            separators: None,
            allow_nan: true,
            keep_vault: false,
            mark_unsafe: false,
        }
    }
}

impl Style<'_> {
    /// How Ansible shows JSON to people.
    pub fn pretty() -> Self {
        Style { indent: Some(4), sort_keys: true, ensure_ascii: false, ..Style::default() }
    }
}

pub fn dump(value: &Value, style: &Style) -> Result<String> {
    let separators = style.separators.unwrap_or((if style.indent.is_some() { "," } else { ", " }, ": "));
    let mut writer = Writer { output: String::new(), style, separators };
    writer.value(value, 0)?;
    Ok(writer.output)
}

struct Writer<'a> {
    output: String,
    style: &'a Style<'a>,
    separators: (&'a str, &'a str),
}

impl Writer<'_> {
    fn value(&mut self, value: &Value, depth: usize) -> Result<()> {
        match value {
            Value::None | Value::Omit => self.output += "null",
            Value::Bool(flag) => self.output += if *flag { "true" } else { "false" },
            Value::Int(_) | Value::BigInt(_) => self.output += &value.to_string(),
            Value::Float(number) if number.is_finite() => self.output += &repr::float(*number),
            Value::Float(_) if !self.style.allow_nan => {
                return Err(Error::new(format_args!("Out of range float values are not JSON compliant: {value}")));
            }
            Value::Float(number) if number.is_nan() => self.output += "NaN",
            Value::Float(number) => self.output += if *number > 0.0 { "Infinity" } else { "-Infinity" },
            Value::Str(text) if self.style.mark_unsafe && !text.is_trusted() => {
                self.object(&map! { UNSAFE_KEY => text.clone().trusted() }, depth)?;
            }
            Value::Str(text) => self.string(text),
            Value::Bytes(bytes) => self.string(&text::from_bytes(bytes)),
            Value::Date(date) => self.string(&date.iso_format('T')),
            Value::Vault(vaulted) if self.style.keep_vault => {
                self.object(&map! { VAULT_KEY => vaulted.ciphertext().clone().trusted() }, depth)?;
            }
            Value::Vault(vaulted) => self.string(&vaulted.decrypt()?),
            Value::Undefined(error) => return Err(error.clone()),
            Value::Object(object) => self.value(&plain::expand(&**object), depth)?,
            Value::List(list) => self.items(['[', ']'], list, depth, |writer, item| writer.value(item, depth + 1))?,
            Value::Map(map) => self.object(map, depth)?,
        }
        Ok(())
    }

    fn object(&mut self, map: &Map, depth: usize) -> Result<()> {
        let entries = self.style.sort_keys.then(|| sorted_entries(map)).flatten();
        let entries = entries.unwrap_or_else(|| map.iter().collect());
        self.items(['{', '}'], &entries, depth, |writer, (key, value)| {
            match key {
                Value::Str(text) => writer.string(text),
                Value::None | Value::Bool(_) | Value::Float(_) => writer.string(&dump(key, &Style::default())?),
                Value::Date(date) => writer.string(&date.iso_format('T')),
                other => writer.string(&other.to_string()),
            }
            writer.output += writer.separators.1;
            writer.value(value, depth + 1)
        })
    }

    fn items<T>(
        &mut self,
        [open, close]: [char; 2],
        items: &[T],
        depth: usize,
        write: impl Fn(&mut Self, &T) -> Result<()>,
    ) -> Result<()> {
        self.output.push(open);
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.output += self.separators.0;
            }
            self.new_line(depth + 1);
            write(self, item)?;
        }
        if !items.is_empty() {
            self.new_line(depth);
        }
        self.output.push(close);
        Ok(())
    }

    fn new_line(&mut self, depth: usize) {
        if let Some(indent) = self.style.indent {
            self.output.push('\n');
            self.output.extend(std::iter::repeat_n(' ', indent * depth));
        }
    }

    fn string(&mut self, text: &str) {
        self.output.push('"');
        for character in text.chars() {
            match character {
                '"' => self.output += "\\\"",
                '\\' => self.output += "\\\\",
                '\n' => self.output += "\\n",
                '\r' => self.output += "\\r",
                '\t' => self.output += "\\t",
                '\u{8}' => self.output += "\\b",
                '\u{c}' => self.output += "\\f",
                ' '..='~' => self.output.push(character),
                '\u{7f}'.. if !self.style.ensure_ascii => self.output.push(character),
                _ if u32::from(character) >= ESCAPED_BYTES + 0x80 => {
                    let _ = write!(self.output, "\\udc{:02x}", u32::from(character) & 0xFF);
                }
                _ => {
                    for unit in character.encode_utf16(&mut [0; 2]) {
                        let _ = write!(self.output, "\\u{unit:04x}");
                    }
                }
            }
        }
        self.output.push('"');
    }
}
