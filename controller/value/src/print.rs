//! Python's `str()` as `Display`, and `repr()` as `Debug`. Neither decrypts a vault value.

use std::fmt::{self, Debug, Display, Formatter, Write};

use chrono::{Datelike, NaiveDateTime, Timelike};
use ferrible_pycompat::repr;

use crate::{Date, List, Map, Value};

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Value::Str(text) => f.write_str(text),
            Value::Date(date) => f.write_str(&date.iso_format(' ')),
            other => Debug::fmt(other, f),
        }
    }
}

impl Debug for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Value::None => f.write_str("None"),
            Value::Bool(flag) => f.write_str(if *flag { "True" } else { "False" }),
            Value::Int(number) => write!(f, "{number}"),
            Value::BigInt(number) => write!(f, "{number}"),
            Value::Float(number) => f.write_str(&repr::float(*number)),
            Value::Str(text) => f.write_str(&repr::string(text)),
            Value::Bytes(bytes) => write_bytes(bytes, f),
            Value::Date(date) => write_date(date, f),
            Value::List(list) => Debug::fmt(list, f),
            Value::Map(map) => Debug::fmt(map, f),
            Value::Omit => f.write_str("<<Omit>>"),
            Value::Undefined(error) => write!(f, "<< {error} >>"),
            Value::Vault(_) => f.write_str("<<EncryptedString>>"),
            Value::Object(object) => match (object.display(), object.keys()) {
                (Some(text), _) => f.write_str(&text),
                (None, Some(keys)) => {
                    let entries = keys.into_iter().filter_map(|key| object.get(&key).map(|value| (key, value)));
                    Debug::fmt(&entries.collect::<Map>(), f)
                }
                (None, None) => write!(f, "<{} object>", object.type_name()),
            },
        }
    }
}

impl Debug for List {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char(if self.is_tuple() { '(' } else { '[' })?;
        for (index, item) in self.iter().enumerate() {
            write!(f, "{}{item:?}", if index == 0 { "" } else { ", " })?;
        }
        f.write_str(match (self.is_tuple(), self.len()) {
            (false, _) => "]",
            (true, 1) => ",)",
            (true, _) => ")",
        })
    }
}

impl Debug for Map {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('{')?;
        for (index, (key, value)) in self.iter().enumerate() {
            write!(f, "{}{key:?}: {value:?}", if index == 0 { "" } else { ", " })?;
        }
        f.write_char('}')
    }
}

fn write_bytes(bytes: &[u8], f: &mut Formatter<'_>) -> fmt::Result {
    let quote = if bytes.contains(&b'\'') && !bytes.contains(&b'"') { '"' } else { '\'' };
    write!(f, "b{quote}")?;
    for &byte in bytes {
        match byte {
            b'\'' | b'"' if char::from(byte) != quote => f.write_char(char::from(byte))?,
            _ => write!(f, "{}", byte.escape_ascii())?,
        }
    }
    f.write_char(quote)
}

fn write_date(date: &Date, f: &mut Formatter<'_>) -> fmt::Result {
    let (moment, offset) = match date {
        Date::Day(day) => return write!(f, "datetime.date({}, {}, {})", day.year(), day.month(), day.day()),
        Date::Naive(moment) => (*moment, None),
        Date::Aware(moment) => (moment.naive_local(), Some(moment.offset().local_minus_utc())),
    };
    write!(f, "datetime.datetime({}", moment.format("%-Y, %-m, %-d, %-H, %-M"))?;
    match (moment.second(), moment.nanosecond() / 1000) {
        (0, 0) => {}
        (second, 0) => write!(f, ", {second}")?,
        (second, microsecond) => write!(f, ", {second}, {microsecond}")?,
    }
    match offset {
        None => f.write_char(')'),
        Some(0) => f.write_str(", tzinfo=datetime.timezone.utc)"),
        Some(seconds) => write!(f, ", tzinfo=datetime.timezone(datetime.timedelta(seconds={seconds})))"),
    }
}

impl Date {
    /// Python's `isoformat(separator)`.
    pub fn iso_format(&self, separator: char) -> String {
        let naive = |moment: NaiveDateTime| {
            let time = if moment.nanosecond() < 1000 { "%H:%M:%S" } else { "%H:%M:%S%.6f" };
            format!("{}{separator}{}", moment.date(), moment.format(time))
        };
        match self {
            Date::Day(day) => day.to_string(),
            Date::Naive(moment) => naive(*moment),
            Date::Aware(moment) => format!("{}{}", naive(moment.naive_local()), moment.format("%:z")),
        }
    }
}
