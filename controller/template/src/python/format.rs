//! `'{}'.format(value)`.

use ferrible_value::{Error, Result, Text, Value};
use num_traits::Signed;

use super::numbers::{self, pad, take_number, take_one_of};
use super::operators::{as_float, as_integer};
use super::{access, dates, type_name};
use crate::builtin::Keywords;
use crate::{Templar, limits};

pub(super) fn format(templar: &Templar, template: Text, positional: &[Value], keywords: Keywords) -> Result<String> {
    Fields { templar, positional, keywords: &keywords.0, next: 0 }.fill(&template, true)
}

pub(super) fn format_map(templar: &Templar, template: Text, values: ferrible_value::Map) -> Result<String> {
    format(templar, template, &[], Keywords(values.iter().map(|(key, value)| (key.to_text(), value.clone())).collect()))
}

struct Fields<'a> {
    templar: &'a Templar<'a>,
    positional: &'a [Value],
    keywords: &'a [(Text, Value)],
    next: usize,
}

impl Fields<'_> {
    fn fill(&mut self, mut rest: &str, may_nest: bool) -> Result<String> {
        let mut text = String::with_capacity(rest.len() + 16);
        while let Some(start) = rest.find(['{', '}']) {
            let (before, brace, after) = (&rest[..start], &rest[start..=start], &rest[start + 1..]);
            text.push_str(before);
            if let Some(after) = after.strip_prefix(brace) {
                text.push_str(brace);
                rest = after;
                continue;
            }
            let mut depth = 1;
            let end = after.find(|character| {
                depth += i32::from(character == '{') - i32::from(character == '}');
                depth == 0
            });
            let end = end.filter(|_| brace == "{");
            let end = end.ok_or_else(|| Error::new(format_args!("Single '{brace}' encountered in format string")))?;
            text += &self.field(&after[..end], may_nest)?;
            limits::check_text(text.len())?;
            rest = &after[end + 1..];
        }
        Ok(text + rest)
    }

    fn field(&mut self, field: &str, may_nest: bool) -> Result<String> {
        let (path, spec) = field.split_once(':').unwrap_or((field, ""));
        let (path, conversion) = path.split_once('!').unwrap_or((path, ""));
        let value = self.templar.resolve(&self.find(path)?)?;
        let value = match conversion {
            "" => value,
            "s" => value.to_text().into(),
            "r" | "a" => format!("{value:?}").into(),
            _ => return Err(Error::new(format_args!("Unknown conversion specifier {conversion}"))),
        };
        let spec = if may_nest { self.fill(spec, false)? } else { spec.to_owned() };
        format_value(&value, &spec)
    }

    fn find(&mut self, path: &str) -> Result<Value> {
        let (name, mut rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
        let index = if name.is_empty() { Some(self.next) } else { name.parse().ok() };
        self.next += usize::from(name.is_empty());
        let mut value = match index {
            Some(index) => self.positional.get(index).cloned().ok_or_else(|| {
                Error::new(format_args!("Replacement index {index} out of range for positional args tuple"))
            })?,
            None => {
                let found = self.keywords.iter().find(|(keyword, _)| keyword == name);
                found.ok_or_else(|| Error::new(format_args!("'{name}'")))?.1.clone()
            }
        };
        while let Some(kind) = take_one_of(&mut rest, ".[") {
            let end = if kind == '.' { rest.find(['.', '[']) } else { rest.find(']') }.unwrap_or(rest.len());
            let key = rest[..end].parse::<i64>().map_or_else(|_| rest[..end].into(), Value::Int);
            value = access::item(self.templar, &value, &key)?;
            rest = rest[end..].strip_prefix(']').unwrap_or(&rest[end..]);
        }
        Ok(value)
    }
}

/// `format(value, spec)`, where a spec is `[[fill]align][sign][#][0][width][,][.precision][code]`.
fn format_value(value: &Value, spec: &str) -> Result<String> {
    match value {
        _ if spec.is_empty() => return Ok(value.to_string()),
        Value::Date(date) => return dates::strftime(*date, spec.into()),
        _ => {}
    }
    let mut rest = spec;
    let mut characters = spec.chars();
    let mut fill = characters.next().filter(|_| characters.as_str().starts_with(['<', '>', '^', '=']));
    if fill.is_some() {
        rest = characters.as_str();
    }
    let mut alignment = take_one_of(&mut rest, "<>^=");
    let sign = take_one_of(&mut rest, "+- ");
    let alternate = take_one_of(&mut rest, "#").is_some();
    if take_one_of(&mut rest, "0").is_some() {
        fill = fill.or(Some('0'));
        alignment = alignment.or(value.as_str().is_none().then_some('='));
    }
    let width = take_number(&mut rest).unwrap_or(0);
    let separator = take_one_of(&mut rest, ",_");
    let precision = take_one_of(&mut rest, ".").and_then(|_| take_number(&mut rest));
    let fill = fill.unwrap_or(' ');
    let unknown = || Error::new(format_args!("Unknown format code '{rest}' for object of type '{}'", type_name(value)));
    let (is_negative, prefix, digits) = match (rest, value.as_str(), as_integer(value)) {
        ("" | "s", Some(text), _) => {
            let text: String = text.chars().take(precision.unwrap_or(usize::MAX)).collect();
            return pad("", &text, width, fill, alignment.unwrap_or('<'));
        }
        ("c", _, Some(_)) => (false, "", numbers::character(value)?),
        ("" | "d" | "n" | "x" | "X" | "o" | "b", _, Some(number)) => {
            let (prefix, digits) = numbers::integer_digits(&number, rest.chars().next().unwrap_or('d'));
            (number.is_negative(), if alternate { prefix } else { "" }, digits)
        }
        _ => {
            let number = as_float(value).ok_or_else(unknown)?;
            (number.is_sign_negative(), "", float_digits(number, rest, precision, alternate).ok_or_else(unknown)??)
        }
    };
    let digits = match separator {
        Some(separator) => group(&digits, separator, if matches!(rest, "x" | "X" | "o" | "b") { 4 } else { 3 }),
        None => digits,
    };
    let sign = if is_negative { Some('-') } else { sign.filter(|sign| *sign != '-') };
    pad(&(String::from_iter(sign) + prefix), &digits, width, fill, alignment.unwrap_or('>'))
}

fn float_digits(number: f64, code: &str, precision: Option<usize>, alternate: bool) -> Option<Result<String>> {
    let digits = |number, code| numbers::float_digits(number, code, precision.unwrap_or(6), alternate);
    Some(match code {
        "" if precision.is_none() => Ok(ferrible_pycompat::repr::float(number.abs())),
        "" => digits(number, 'g')
            .map(|text| if text.bytes().all(|byte| byte.is_ascii_digit()) { text + ".0" } else { text }),
        "%" => digits(number * 100.0, 'f').map(|text| text + "%"),
        "n" => digits(number, 'g'),
        "e" | "E" | "f" | "F" | "g" | "G" => digits(number, code.chars().next()?),
        _ => return None,
    })
}

fn group(digits: &str, separator: char, size: usize) -> String {
    let is_digit = |digit: &u8| if size == 4 { digit.is_ascii_hexdigit() } else { digit.is_ascii_digit() };
    let whole = digits.bytes().take_while(is_digit).count();
    let mut grouped = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && index < whole && (whole - index) % size == 0 {
            grouped.push(separator);
        }
        grouped.push(digit);
    }
    grouped
}
