//! Dates and times.

use chrono::{Local, Utc};
use ferrible_value::{Date, Error, Result, Text, Value};

use crate::Templar;
use crate::builtin::{Builtin, Str, builtin};
use crate::python::{dates, numbers};

pub(super) const FILTERS: &[Builtin] = &[
    builtin!(to_datetime(string, format = "%Y-%m-%d %H:%M:%S")),
    builtin!(strftime(templar, string_format, second, utc = false)),
];

/// `'2020-01-02' | to_datetime('%Y-%m-%d')` is a date and time that can be compared and subtracted.
fn to_datetime(text: Str, format: Str) -> Result<Date> {
    dates::parse(&text, &format)
}

/// `'%Y' | strftime(0, utc=true)` is `'1970'`. Without a time, it is now.
fn strftime(templar: &Templar, format: Text, seconds: Option<Value>, utc: bool) -> Result<String> {
    let moment = match seconds {
        Some(seconds) => {
            let invalid = || Error::new(format_args!("Invalid value for epoch value ({seconds})"));
            dates::from_seconds(numbers::to_float(&seconds).ok_or_else(invalid)?)?
        }
        None => {
            templar.note_volatile();
            Utc::now()
        }
    };
    dates::strftime(
        if utc { Date::Aware(moment.fixed_offset()) } else { Date::Naive(moment.with_timezone(&Local).naive_local()) },
        format,
    )
}
