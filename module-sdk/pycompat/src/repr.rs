//! Values as Python prints them.

use std::fmt::Write;

use serde_json::Value;

use crate::text;

/// `repr(text)`.
pub fn string(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let mut out = String::with_capacity(text.len() + 2);
    out.push(quote);
    for c in text.chars() {
        match c {
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if c == quote || c == '\\' => out.extend(['\\', c]),
            _ if is_printable(c) => out.push(c),
            _ => {
                let _ = match code_point(c) {
                    code @ ..=0xff => write!(out, "\\x{code:02x}"),
                    code @ ..=0xffff => write!(out, "\\u{code:04x}"),
                    code => write!(out, "\\U{code:08x}"),
                };
            }
        }
    }
    out.push(quote);
    out
}

/// The number that Python has for `c`: a surrogate, for a byte that isn't UTF-8.
fn code_point(c: char) -> u32 {
    text::escaped_byte(c).map_or(c.into(), |byte| 0xdc00 + u32::from(byte))
}

fn is_printable(c: char) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    // Rust escapes the same classes as Python, and also a combining mark at the start of a string.
    String::from_iter(['a', c]).escape_debug().nth(1) == Some(c)
}

/// `repr(number)`.
pub fn float(number: f64) -> String {
    if !number.is_finite() {
        return number.to_string().to_lowercase();
    }
    // Rust's debug form changes to an exponent at the same sizes, but neither signs nor pads it.
    let shortest = format!("{number:?}");
    match shortest.split_once('e') {
        Some((digits, exponent)) => match exponent.strip_prefix('-') {
            Some(exponent) => format!("{digits}e-{exponent:0>2}"),
            None => format!("{digits}e+{exponent:0>2}"),
        },
        None => shortest,
    }
}

/// `str(value)`.
pub fn display(value: &Value) -> String {
    value.as_str().map_or_else(|| self::value(value), str::to_owned)
}

/// `repr(value)`.
pub fn value(value: &Value) -> String {
    render(value, ["None", "True", "False"], string)
}

/// `json.dumps(value)`.
pub fn json(value: &Value) -> String {
    render(value, ["null", "true", "false"], json_string)
}

fn render(value: &Value, words: [&str; 3], quote: fn(&str) -> String) -> String {
    match value {
        Value::Null => words[0].to_owned(),
        Value::Bool(true) => words[1].to_owned(),
        Value::Bool(false) => words[2].to_owned(),
        Value::Number(number) => number.as_f64().filter(|_| number.is_f64()).map_or_else(|| number.to_string(), float),
        Value::String(text) => quote(text),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(|item| render(item, words, quote)).collect::<Vec<_>>().join(", "))
        }
        Value::Object(map) => {
            let pairs = map.iter().map(|(key, item)| format!("{}: {}", quote(key), render(item, words, quote)));
            format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
        }
    }
}

fn json_string(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    for c in Value::from(text).to_string().chars() {
        if c < '\x7f' {
            out.push(c);
        } else if text::escaped_byte(c).is_some() {
            let _ = write!(out, "\\u{:04x}", code_point(c));
        } else {
            for unit in c.encode_utf16(&mut [0; 2]) {
                let _ = write!(out, "\\u{unit:04x}");
            }
        }
    }
    out
}

/// `type(value).__name__`.
pub fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "NoneType",
        Value::Bool(_) => "bool",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "int",
        Value::String(_) => "str",
        Value::Array(_) => "list",
        Value::Object(_) => "dict",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_print_as_in_python() {
        assert_eq!(string("it's\u{a0}e\u{301}\x7f"), "\"it's\\xa0e\u{301}\\x7f\"");
        assert_eq!(
            [1e16, 1e15, 1e-5, 0.0001, f64::NAN].map(float),
            ["1e+16", "1000000000000000.0", "1e-05", "0.0001", "nan"]
        );
        let data = serde_json::json!({"é": [null, true, 1.0]});
        assert_eq!(value(&data), "{'é': [None, True, 1.0]}");
        assert_eq!(json(&data), r#"{"\u00e9": [null, true, 1.0]}"#);
    }
}
