//! Keeps text from acting on the terminal that shows it.

use std::borrow::Cow;
use std::fmt::Write;

use ferrible_pycompat::text::escaped_byte;

/// Spells out every control character but tab and line feed, in the form that JSON has for it, so that JSON stays
/// JSON. This holds for pipes and logs too, since they end up on terminals.
pub fn printable(text: &str) -> Cow<'_, str> {
    // The first bytes of the C0 and C1 controls, and of the characters that stand for bytes which aren't UTF-8.
    let is_suspect = |byte: u8| matches!(byte, 0..=8 | 11..=31 | 127 | 0xc2 | 0xf4);
    if !text.bytes().any(is_suspect) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 16);
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\r' if chars.peek() == Some(&'\n') => {}
            '\r' => shown.push_str("\\r"),
            '\t' | '\n' => shown.push(c),
            _ if c.is_control() => {
                let _ = write!(shown, "\\u{:04x}", u32::from(c));
            }
            _ if escaped_byte(c).is_some() => shown.push('?'),
            _ => shown.push(c),
        }
    }
    Cow::Owned(shown)
}

#[cfg(test)]
mod tests {
    #[test]
    fn spells_out_controls() {
        assert_eq!(super::printable("a\x1b[2J\u{9b}\rb\r\n\t£\u{10ffff}"), "a\\u001b[2J\\u009b\\rb\n\t£?");
    }
}
