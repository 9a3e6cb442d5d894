//! YAML 1.1's implicit types: what an unquoted scalar means.

use chrono::{FixedOffset, NaiveDate, NaiveTime};
use num_bigint::BigInt;

use crate::{Date, Value};

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Kind {
    Null,
    Bool,
    Int,
    Float,
    Timestamp,
    Merge,
    /// A lone `=`, which has a type in YAML 1.1 and no meaning in PyYAML.
    Equals,
    Str,
}

pub(super) fn classify(text: &str) -> Kind {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Kind::Null,
        "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Kind::Bool,
        "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => Kind::Bool,
        "<<" => Kind::Merge,
        "=" => Kind::Equals,
        _ if !matches!(text.as_bytes()[0], b'0'..=b'9' | b'-' | b'+' | b'.') => Kind::Str,
        _ if is_int(text) => Kind::Int,
        _ if is_float(text) => Kind::Float,
        _ if Timestamp::split(text).is_some_and(|parts| parts.clock.is_some() || text.len() == 10) => Kind::Timestamp,
        _ => Kind::Str,
    }
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['-', '+']).unwrap_or(text)
}

fn only_digits(text: &str, radix: u32) -> bool {
    text.chars().all(|digit| digit == '_' || digit.is_digit(radix))
}

/// A digit, then digits and underscores, then any number of `:59`s.
fn is_base_60(text: &str) -> bool {
    let mut parts = text.split(':');
    let first = parts.next().unwrap_or_default();
    first.starts_with(|digit: char| digit.is_ascii_digit())
        && only_digits(first, 10)
        && parts.all(|part| matches!(part.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']))
}

fn is_int(text: &str) -> bool {
    let text = unsigned(text);
    match text.as_bytes() {
        [b'0', b'b', _, ..] => only_digits(&text[2..], 2),
        [b'0', b'x', _, ..] => only_digits(&text[2..], 16),
        [b'0', ..] => only_digits(text, 8),
        _ => is_base_60(text),
    }
}

fn is_float(text: &str) -> bool {
    if matches!(unsigned(text), ".inf" | ".Inf" | ".INF") || matches!(text, ".nan" | ".NaN" | ".NAN") {
        return true;
    }
    let Some((whole, rest)) = text.split_once('.') else { return false };
    let fraction = match rest.split_once(['e', 'E']) {
        Some((fraction, exponent)) => {
            let power = exponent.strip_prefix(['-', '+']).unwrap_or_default();
            if whole.contains(':') || power.is_empty() || !power.bytes().all(|digit| digit.is_ascii_digit()) {
                return false;
            }
            fraction
        }
        None => rest,
    };
    only_digits(fraction, 10)
        && match whole {
            "" => fraction.starts_with(|digit: char| digit.is_ascii_digit()),
            _ => is_base_60(unsigned(whole)),
        }
}

pub(super) fn boolean(text: &str) -> Option<Value> {
    match text.to_ascii_lowercase().as_str() {
        "yes" | "true" | "on" => Some(true.into()),
        "no" | "false" | "off" => Some(false.into()),
        _ => None,
    }
}

pub(super) fn int(text: &str) -> Option<Value> {
    let digits = unsigned(text);
    if !digits.starts_with('0')
        && let Ok(number) = text.parse::<i64>()
    {
        return Some(number.into());
    }
    if text.len() > crate::MAX_DIGITS {
        return None;
    }
    let digits = digits.replace('_', "");
    let magnitude = match digits.as_bytes() {
        [b'0', b'b', rest @ ..] => BigInt::parse_bytes(rest, 2)?,
        [b'0', b'x', rest @ ..] => BigInt::parse_bytes(rest, 16)?,
        all @ [b'0', ..] => BigInt::parse_bytes(all, 8)?,
        _ => digits.split(':').try_fold(BigInt::ZERO, |sum, part| Some(sum * 60 + part.parse::<BigInt>().ok()?))?,
    };
    Some(if text.starts_with('-') { -magnitude } else { magnitude }.into())
}

pub(super) fn float(text: &str) -> Option<Value> {
    let magnitude = match unsigned(text).replace('_', "").to_ascii_lowercase().as_str() {
        ".inf" => f64::INFINITY,
        ".nan" => f64::NAN,
        digits => digits.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?))?,
    };
    Some(if text.starts_with('-') { -magnitude } else { magnitude }.into())
}

pub(super) fn timestamp(text: &str) -> Option<Value> {
    let Timestamp { day: [year, month, day], clock, offset } = Timestamp::split(text)?;
    let day = NaiveDate::from_ymd_opt(i32::try_from(year).ok().filter(|year| *year > 0)?, month, day)?;
    let Some([hour, minute, second, microsecond]) = clock else { return Some(Date::Day(day).into()) };
    let moment = day.and_time(NaiveTime::from_hms_micro_opt(hour, minute, second, microsecond)?);
    Some(match offset {
        None => Date::Naive(moment).into(),
        Some(seconds) => Date::Aware(moment.and_local_timezone(FixedOffset::east_opt(seconds)?).single()?).into(),
    })
}

/// The numbers of something shaped like a timestamp, which may still be no real day.
struct Timestamp {
    day: [u32; 3],
    clock: Option<[u32; 4]>,
    offset: Option<i32>,
}

impl Timestamp {
    fn split(mut text: &str) -> Option<Timestamp> {
        const BLANKS: [char; 2] = [' ', '\t'];
        let rest = &mut text;
        let day = [number(rest, "", 4, 4)?, number(rest, "-", 1, 2)?, number(rest, "-", 1, 2)?];
        if rest.is_empty() {
            return Some(Timestamp { day, clock: None, offset: None });
        }
        *rest =
            rest.strip_prefix(['T', 't']).or_else(|| Some(rest.strip_prefix(BLANKS)?.trim_start_matches(BLANKS)))?;
        let mut clock = [number(rest, "", 1, 2)?, number(rest, ":", 2, 2)?, number(rest, ":", 2, 2)?, 0];
        if let Some(fraction) = rest.strip_prefix('.') {
            *rest = fraction.trim_start_matches(|digit: char| digit.is_ascii_digit());
            clock[3] = format!("{:0<6.6}", &fraction[..fraction.len() - rest.len()]).parse().ok()?;
        }
        let offset = match rest.trim_start_matches(BLANKS) {
            _ if rest.is_empty() => None,
            "Z" => Some(0),
            zone => {
                let rest = &mut zone.strip_prefix(['-', '+'])?;
                let hours = number(rest, "", 1, 2)?;
                let minutes = if rest.is_empty() { 0 } else { number(rest, ":", 2, 2)? };
                let seconds = i32::try_from(hours * 3600 + minutes * 60).ok().filter(|_| rest.is_empty())?;
                Some(if zone.starts_with('-') { -seconds } else { seconds })
            }
        };
        Some(Timestamp { day, clock: Some(clock), offset })
    }
}

/// Takes `prefix` and a number of so many digits off the front of `rest`.
fn number(rest: &mut &str, prefix: &str, fewest: usize, most: usize) -> Option<u32> {
    let text = rest.strip_prefix(prefix)?;
    let length = text.bytes().take(most).take_while(u8::is_ascii_digit).count();
    *rest = &text[length..];
    text[..length].parse().ok().filter(|_| length >= fewest)
}
