//! `'%s' % value`.

use ferrible_value::{Error, Result, Value};
use num_traits::Signed;

use super::numbers::{self, pad, take_number, take_one_of};
use super::operators::{as_float, as_integer};
use super::type_name;
use crate::limits;

struct Conversion {
    flags: String,
    width: usize,
    precision: Option<usize>,
    code: char,
}

/// `values` has been rendered. A tuple gives several values, and a mapping gives them by name.
pub(crate) fn format(template: &str, values: &Value) -> Result<String> {
    let mut remaining = match values {
        Value::List(list) if list.is_tuple() => list.iter(),
        single => std::slice::from_ref(single).iter(),
    };
    let mut next = || remaining.next().ok_or_else(|| Error::new("not enough arguments for format string"));
    let mut text = String::with_capacity(template.len() + 16);
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('%') {
        text.push_str(before);
        rest = after;
        if take_one_of(&mut rest, "%").is_some() {
            text.push('%');
            continue;
        }
        let mut named = None;
        if let Some((name, after)) = rest.strip_prefix('(').and_then(|inner| inner.split_once(')')) {
            let map = values.as_map().ok_or_else(|| Error::new("format requires a mapping"))?;
            named = Some(map.get(name).ok_or_else(|| Error::new(format_args!("'{name}'")))?);
            rest = after;
        }
        let conversion = Conversion::read(&mut rest, &mut next)?;
        text += &conversion.apply(named.map_or_else(&mut next, Ok)?)?;
        limits::check_text(text.len())?;
    }
    if remaining.next().is_some() && !matches!(type_name(values), "dict" | "list") {
        return Err(Error::new("not all arguments converted during string formatting"));
    }
    Ok(text + rest)
}

impl Conversion {
    fn read<'v>(rest: &mut &str, next: &mut impl FnMut() -> Result<&'v Value>) -> Result<Conversion> {
        let mut flags: String = std::iter::from_fn(|| take_one_of(rest, "-+ #0")).collect();
        let mut number = |rest: &mut &str| match take_one_of(rest, "*") {
            Some(_) => next()?.to_int().ok_or_else(|| Error::new("* wants int")),
            None => Ok(take_number(rest).map_or(0, |number| i64::try_from(number).unwrap_or(i64::MAX))),
        };
        let width = number(rest)?;
        if width < 0 {
            flags.push('-');
        }
        let precision = take_one_of(rest, ".").map(|_| number(rest).map(super::count)).transpose()?;
        take_one_of(rest, "hlL");
        let code = rest.chars().next().ok_or_else(|| Error::new("incomplete format"))?;
        *rest = &rest[code.len_utf8()..];
        Ok(Conversion { flags, width: width.unsigned_abs() as usize, precision, code })
    }

    fn apply(&self, value: &Value) -> Result<String> {
        let Conversion { code, precision, .. } = *self;
        let wrong =
            |wanted: &str| Error::new(format_args!("%{code} format: {wanted} is required, not {}", type_name(value)));
        let alternate = self.flags.contains('#');
        let (is_negative, prefix, digits) = match code {
            's' => return self.text(&value.to_text()),
            'r' | 'a' => return self.text(&format!("{value:?}")),
            'c' => {
                return self.text(&value.as_str().map_or_else(|| numbers::character(value), |text| Ok(text.into()))?);
            }
            'd' | 'i' | 'u' | 'x' | 'X' | 'o' => {
                let number = match code {
                    'x' | 'X' | 'o' => as_integer(value).ok_or_else(|| wrong("an integer"))?,
                    _ => numbers::truncate(value).ok_or_else(|| wrong("a real number"))?,
                };
                let (prefix, digits) = numbers::integer_digits(&number, code);
                (
                    number.is_negative(),
                    if alternate { prefix } else { "" },
                    pad("", &digits, precision.unwrap_or(0), '0', '>')?,
                )
            }
            'e' | 'E' | 'f' | 'F' | 'g' | 'G' => {
                let number = as_float(value).ok_or_else(|| wrong("a real number"))?;
                (number.is_sign_negative(), "", numbers::float_digits(number, code, precision.unwrap_or(6), alternate)?)
            }
            _ => return Err(Error::new(format_args!("unsupported format character '{code}'"))),
        };
        let sign =
            if is_negative { "-" } else { ["+", " "].into_iter().find(|sign| self.flags.contains(sign)).unwrap_or("") };
        let (fill, alignment) = match (self.flags.contains('-'), self.flags.contains('0')) {
            (true, _) => (' ', '<'),
            (_, true) => ('0', '='),
            _ => (' ', '>'),
        };
        pad(&[sign, prefix].concat(), &digits, self.width, fill, alignment)
    }

    fn text(&self, text: &str) -> Result<String> {
        let end = self.precision.and_then(|length| text.char_indices().nth(length)).map_or(text.len(), |(end, _)| end);
        pad("", &text[..end], self.width, ' ', if self.flags.contains('-') { '<' } else { '>' })
    }
}
