//! The replacement syntax of `re.sub`: `\1`, `\g<name>` and character escapes.

use super::translate::{Cursor, Numbered, control_escape};
use super::{Error, Match, Regex};

/// A parsed replacement.
#[derive(Debug, Clone)]
pub struct Replacement {
    /// Each group reference, with the text before it.
    references: Vec<(String, usize)>,
    tail: String,
}

impl Replacement {
    pub fn parse(regex: &Regex, template: &str) -> Result<Self, Error> {
        let (mut references, mut text) = (Vec::new(), String::new());
        let mut cursor = Cursor::new(template);
        while let Some(c) = cursor.next() {
            if c != '\\' {
                text.push(c);
                continue;
            }
            let group = match cursor.escaped()? {
                'g' if cursor.eat("<") => {
                    let name = cursor.name('>')?;
                    let number = name.parse().ok().or_else(|| regex.group_number(name));
                    number.ok_or_else(|| Error(format!("unknown group name '{name}'")))?
                }
                'g' => return Err(cursor.error(0, "missing <")),
                digit @ '0'..='9' => match cursor.numbered(digit)? {
                    Numbered::Group(number) => number,
                    Numbered::Character(c) => {
                        text.push(c);
                        continue;
                    }
                },
                c => {
                    match control_escape(c) {
                        Some(control) => text.push(control),
                        None if c == '\\' => text.push(c),
                        None if c.is_ascii_alphabetic() => return Err(cursor.error(2, format!("bad escape \\{c}"))),
                        None => text.extend(['\\', c]),
                    }
                    continue;
                }
            };
            if group > regex.groups() {
                return Err(cursor.error(group.to_string().len(), format!("invalid group reference {group}")));
            }
            references.push((std::mem::take(&mut text), group));
        }
        Ok(Self { references, tail: text })
    }

    /// Appends the replacement for `found`. A group that took no part gives nothing.
    pub fn append(&self, found: &Match<'_>, out: &mut String) {
        for (text, group) in &self.references {
            out.extend([text, found.group(*group).unwrap_or_default()]);
        }
        out.push_str(&self.tail);
    }
}
