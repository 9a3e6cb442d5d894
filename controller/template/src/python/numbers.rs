//! Reading and writing numbers.

use ferrible_pycompat::text;
use ferrible_value::{Error, Result, Value};
use num_bigint::BigInt;
use num_traits::FromPrimitive;

use super::operators::{as_float, as_integer};
use crate::builtin::{Builtin, builtin};

pub(super) const METHODS: &[Builtin] = &[builtin!(is_integer(number)), builtin!(bit_length(number))];

fn is_integer(number: f64) -> bool {
    number.fract() == 0.0
}

fn bit_length(number: Value) -> Value {
    as_integer(&number).map(|number| number.bits()).into()
}

/// `float(value)`.
pub(crate) fn to_float(value: &Value) -> Option<f64> {
    value.as_str().map_or_else(|| as_float(value), text::parse_float)
}

/// `int(number)`, which drops a fraction.
pub(crate) fn truncate(value: &Value) -> Option<BigInt> {
    if let Value::Float(number) = value { BigInt::from_f64(number.trunc()) } else { as_integer(value) }
}

/// `int(text, base)`.
pub(crate) fn parse_integer(written: &str, base: u32) -> Option<Value> {
    /// Python's own limit, because conversion takes quadratic time.
    const MAX_DIGITS: usize = 4300;
    if let (10, Ok(number)) = (base, written.parse::<i64>()) {
        return Some(number.into());
    }
    let written = text::strip(written).to_ascii_lowercase();
    let unsigned = written.strip_prefix(['-', '+']).unwrap_or(&written);
    let prefixed = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find_map(|(prefix, radix)| {
        let digits = unsigned.strip_prefix(prefix).filter(|_| base == radix || base == 0)?;
        Some((digits.strip_prefix('_').unwrap_or(digits), radix))
    });
    let (digits, radix) = prefixed.unwrap_or((unsigned, if base == 0 { 10 } else { base }));
    let is_run = |run: &str| !run.is_empty() && run.chars().all(|digit| digit.is_digit(radix));
    if !(2..=36).contains(&radix) || digits.len() > MAX_DIGITS || !digits.split('_').all(is_run) {
        return None;
    }
    let number = BigInt::parse_bytes(digits.as_bytes(), radix)?;
    Some(if written.starts_with('-') { -number } else { number }.into())
}

/// The magnitude of an integer, for the format codes `d`, `x`, `X`, `o` and `b`, and the prefix that `#` asks for.
pub(super) fn integer_digits(number: &BigInt, code: char) -> (&'static str, String) {
    let magnitude = number.magnitude();
    match code {
        'x' => ("0x", format!("{magnitude:x}")),
        'X' => ("0X", format!("{magnitude:X}")),
        'o' => ("0o", format!("{magnitude:o}")),
        'b' => ("0b", format!("{magnitude:b}")),
        _ => ("", magnitude.to_string()),
    }
}

/// The magnitude of a float, for the format codes `e`, `f` and `g` in either case.
pub(super) fn float_digits(number: f64, code: char, precision: usize, alternate: bool) -> Result<String> {
    if precision > 10_000 {
        return Err(Error::new("precision too big"));
    }
    let number = number.abs();
    let scientific = |precision: usize| {
        let text = format!("{number:.precision$e}");
        let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        (mantissa.to_owned(), exponent.parse::<i32>().unwrap_or(0))
    };
    let digits = match code.to_ascii_lowercase() {
        _ if !number.is_finite() => ferrible_pycompat::repr::float(number),
        'f' => format!("{number:.precision$}{}", if alternate && precision == 0 { "." } else { "" }),
        'e' => {
            let (mantissa, exponent) = scientific(precision);
            format!("{mantissa}e{exponent:+03}")
        }
        _ => {
            let significant = precision.max(1);
            let (mantissa, exponent) = scientific(significant - 1);
            let tidy = |digits: &str| match digits.contains('.') && !alternate {
                true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
                false => digits.to_owned(),
            };
            match usize::try_from(significant as i32 - 1 - exponent) {
                Ok(decimals) if exponent >= -4 => tidy(&format!("{number:.decimals$}")),
                _ => format!("{}e{exponent:+03}", tidy(&mantissa)),
            }
        }
    };
    Ok(if code.is_ascii_uppercase() { digits.to_uppercase() } else { digits })
}

/// Pads `sign` and `body` to a width. The alignment is one of format()'s: `<`, `>`, `^`, or `=` for between them.
pub(crate) fn pad(sign: &str, body: &str, width: usize, fill: char, alignment: char) -> Result<String> {
    let spare = width.saturating_sub(sign.len() + body.chars().count());
    let filling = |count| super::repeat(fill.encode_utf8(&mut [0; 4]), count);
    Ok(match alignment {
        _ if spare == 0 => [sign, body].concat(),
        '<' => [sign, body, &filling(spare)?].concat(),
        '^' => [&filling(spare / 2)?, sign, body, &filling(spare - spare / 2)?].concat(),
        '=' => [sign, &filling(spare)?, body].concat(),
        _ => [&filling(spare)?, sign, body].concat(),
    })
}

/// Takes the digits that `text` starts with.
pub(super) fn take_number(text: &mut &str) -> Option<usize> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    *text = rest;
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
}

/// Takes the first character of `text`, if it is one of these.
pub(super) fn take_one_of(text: &mut &str, choices: &str) -> Option<char> {
    let first = text.chars().next().filter(|first| choices.contains(*first))?;
    *text = &text[first.len_utf8()..];
    Some(first)
}

/// The character for the format code `c`.
pub(super) fn character(code: &Value) -> Result<String> {
    let found = code.to_int().and_then(|code| char::from_u32(u32::try_from(code).ok()?));
    found.map(String::from).ok_or_else(|| Error::new("%c requires an int or a single character"))
}
