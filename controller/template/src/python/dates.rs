//! `datetime`, `date` and `timedelta`.

use std::fmt::Write;
use std::sync::Arc;

use chrono::format::{Parsed, StrftimeItems};
use chrono::{
    DateTime, Datelike, FixedOffset, Local, NaiveDate, NaiveDateTime, NaiveTime, SubsecRound, TimeDelta, Timelike, Utc,
};
use ferrible_value::{Date, Error, Object, Result, Text, Value};

use super::operators::{Operator, as_float};
use crate::Templar;
use crate::builtin::{Builtin, Keywords, Lazy, builtin};
use crate::lazy::downcast;

pub(super) const METHODS: &[Builtin] = &[
    builtin!(strftime(date, format)),
    builtin!(isoformat(date, sep = "T", timespec = "auto")),
    builtin!(timestamp(date)),
    builtin!(date(date)),
    builtin!(time(date)),
    builtin!(weekday(date)),
    builtin!(isoweekday(date)),
    builtin!(isocalendar(date)),
    builtin!(toordinal(date)),
    builtin!(astimezone(date)),
    builtin!(replace(templar, date, fields)),
    builtin!(fromtimestamp(date, timestamp)),
    builtin!(utcfromtimestamp(date, timestamp)),
    builtin!(strptime(date, text, format)),
];

pub(super) const DURATION_METHODS: &[Builtin] = &[builtin!(total_seconds(duration))];

/// Python's `timedelta`.
pub(crate) struct Duration(pub TimeDelta);

impl Duration {
    /// Days, which alone may be negative, then seconds and microseconds.
    fn parts(&self) -> (i64, i64, i64) {
        let microseconds = i64::from(self.0.subsec_nanos() / 1000);
        let seconds = self.0.num_seconds() + microseconds.div_euclid(1_000_000);
        (seconds.div_euclid(86_400), seconds.rem_euclid(86_400), microseconds.rem_euclid(1_000_000))
    }
}

impl Object for Duration {
    fn type_name(&self) -> &'static str {
        "timedelta"
    }

    fn get(&self, key: &Value) -> Option<Value> {
        let (days, seconds, microseconds) = self.parts();
        let fields = [("days", days), ("seconds", seconds), ("microseconds", microseconds)];
        fields.into_iter().find(|(name, _)| key == name).map(|(_, value)| value.into())
    }

    fn display(&self) -> Option<String> {
        let (days, seconds, microseconds) = self.parts();
        let days =
            if days == 0 { String::new() } else { format!("{days} day{}, ", if days.abs() == 1 { "" } else { "s" }) };
        let fraction = if microseconds == 0 { String::new() } else { format!(".{microseconds:06}") };
        Some(format!("{days}{}:{:02}:{:02}{fraction}", seconds / 3600, seconds / 60 % 60, seconds % 60))
    }
}

fn total_seconds(Lazy(duration): Lazy) -> Value {
    downcast::<Duration>(&duration).map(|duration| duration.0.as_seconds_f64()).into()
}

fn out_of_range() -> Error {
    Error::new("date value out of range")
}

fn wall_clock(date: &Date) -> NaiveDateTime {
    match date {
        Date::Day(day) => day.and_time(NaiveTime::MIN),
        Date::Naive(moment) => *moment,
        Date::Aware(moment) => moment.naive_local(),
    }
}

/// A date of the same kind and zone, showing another time.
fn with_wall_clock(date: &Date, clock: Option<NaiveDateTime>) -> Result<Date> {
    let clock = clock.ok_or_else(out_of_range)?;
    Ok(match date {
        Date::Day(_) => Date::Day(clock.date()),
        Date::Naive(_) => Date::Naive(clock),
        Date::Aware(moment) => {
            Date::Aware(clock.and_local_timezone(*moment.offset()).single().ok_or_else(out_of_range)?)
        }
    })
}

/// The instant that a date means, taking one without a zone as local time.
fn instant(date: &Date) -> DateTime<FixedOffset> {
    match date {
        Date::Aware(moment) => *moment,
        _ => {
            let clock = wall_clock(date);
            clock
                .and_local_timezone(Local)
                .earliest()
                .map_or_else(|| clock.and_utc().fixed_offset(), |local| local.fixed_offset())
        }
    }
}

pub(crate) fn now(utc: bool) -> Date {
    Date::Naive(if utc { Utc::now().naive_utc() } else { Local::now().naive_local() }.trunc_subsecs(6))
}

pub(crate) fn from_seconds(seconds: f64) -> Result<DateTime<Utc>> {
    DateTime::from_timestamp_micros((seconds * 1e6).round() as i64)
        .filter(|_| seconds.is_finite())
        .ok_or_else(out_of_range)
}

pub(super) fn attribute(date: &Date, name: &str) -> Option<Value> {
    let clock = wall_clock(date);
    Some(match name {
        "year" => clock.year().into(),
        "month" => clock.month().into(),
        "day" => clock.day().into(),
        _ if matches!(date, Date::Day(_)) => return None,
        "hour" => clock.hour().into(),
        "minute" => clock.minute().into(),
        "second" => clock.second().into(),
        "microsecond" => (clock.nanosecond() / 1000).into(),
        _ => return None,
    })
}

pub(super) fn arithmetic(operator: Operator, left: &Value, right: &Value) -> Option<Result<Value>> {
    let span = |value| downcast::<Duration>(value).map(|duration| duration.0);
    let duration =
        |span: Option<TimeDelta>| span.map(|span| Value::Object(Arc::new(Duration(span)))).ok_or_else(out_of_range);
    let moved = |date, span| with_wall_clock(date, wall_clock(date).checked_add_signed(span)).map(Value::Date);
    let seconds = |seconds: f64| duration(from_seconds(seconds).ok().map(|end| end - DateTime::UNIX_EPOCH));
    Some(match (operator, left, right) {
        (Operator::Subtract, Value::Date(Date::Aware(a)), Value::Date(Date::Aware(b))) => duration(Some(*a - *b)),
        (Operator::Subtract, Value::Date(a), Value::Date(b)) => {
            if std::mem::discriminant(a) != std::mem::discriminant(b) {
                return Some(Err(Error::new(
                    "can't subtract dates of different kinds, or with and without a time zone",
                )));
            }
            duration(Some(wall_clock(a) - wall_clock(b)))
        }
        (Operator::Subtract, Value::Date(date), other) => moved(date, -span(other)?),
        (Operator::Add, Value::Date(date), other) | (Operator::Add, other, Value::Date(date)) => {
            moved(date, span(other)?)
        }
        (Operator::Add, ..) => duration(span(left)?.checked_add(&span(right)?)),
        (Operator::Subtract, ..) => duration(span(left)?.checked_sub(&span(right)?)),
        (Operator::Multiply, ..) => {
            seconds(span(left).or(span(right))?.as_seconds_f64() * as_float(left).or(as_float(right))?)
        }
        (Operator::Divide, ..) => match span(right) {
            Some(divisor) => Ok((span(left)?.as_seconds_f64() / divisor.as_seconds_f64()).into()),
            None => seconds(span(left)?.as_seconds_f64() / as_float(right)?),
        },
        _ => return None,
    })
}

/// Rewrites the directives on which chrono and Python differ. `change` gets what follows a `%`.
fn respell(format: &str, change: impl Fn(char) -> Option<&'static str>) -> String {
    let mut respelt = String::with_capacity(format.len());
    let mut characters = format.chars();
    while let Some(character) = characters.next() {
        match (character == '%').then(|| characters.next()).flatten() {
            Some(directive) => respelt += &change(directive).map_or_else(|| format!("%{directive}"), String::from),
            None => respelt.push(character),
        }
    }
    respelt
}

pub(crate) fn strftime(date: Date, format: Text) -> Result<String> {
    let (moment, is_aware) = (instant(&date), matches!(date, Date::Aware(_)));
    let format = respell(&format, |directive| match directive {
        'f' => Some("%6f"),
        'z' | 'Z' if !is_aware => Some(""),
        'Z' if moment.offset().local_minus_utc() == 0 => Some("UTC"),
        _ => None,
    });
    let mut text = String::new();
    write!(text, "{}", moment.format_with_items(StrftimeItems::new_lenient(&format)))
        .map_err(|_| Error::new("Invalid format string"))?;
    Ok(text)
}

/// `datetime.strptime`: what the format leaves out is as on the first of January 1900.
pub(crate) fn parse(text: &str, format: &str) -> Result<Date> {
    let respelt = respell(&format.replace(".%f", "%.f"), |directive| match directive {
        'f' => Some("%6f"),
        'z' => Some("%#z"),
        _ => None,
    });
    let read = || {
        let mut parsed = Parsed::new();
        chrono::format::parse(&mut parsed, text, StrftimeItems::new(&respelt)).ok()?;
        let century = |year| year + if year < 69 { 2000 } else { 1900 };
        let year = parsed.year().or(parsed.year_mod_100().map(century)).unwrap_or(1900);
        let day = match parsed.ordinal() {
            Some(ordinal) => NaiveDate::from_yo_opt(year, ordinal)?,
            None => NaiveDate::from_ymd_opt(year, parsed.month().unwrap_or(1), parsed.day().unwrap_or(1))?,
        };
        let hour = parsed.hour_div_12().unwrap_or(0) * 12 + parsed.hour_mod_12().unwrap_or(0);
        let (minute, second) = (parsed.minute().unwrap_or(0), parsed.second().unwrap_or(0));
        let clock = day.and_hms_micro_opt(hour, minute, second, parsed.nanosecond().unwrap_or(0) / 1000)?;
        match parsed.offset() {
            Some(offset) => clock.and_local_timezone(FixedOffset::east_opt(offset)?).single().map(Date::Aware),
            None => Some(Date::Naive(clock)),
        }
    };
    read().ok_or_else(|| Error::new(format_args!("time data '{text}' does not match format '{format}'")))
}

fn strptime(_: Date, text: Text, format: Text) -> Result<Date> {
    parse(&text, &format)
}

fn isoformat(date: Date, separator: Text, timespec: Text) -> Result<String> {
    let separator = separator.parse::<char>().map_err(|_| Error::new("the separator must be one character"))?;
    let time = match timespec.as_str() {
        "auto" => return Ok(date.iso_format(separator)),
        "hours" => "%H",
        "minutes" => "%H:%M",
        "seconds" => "%H:%M:%S",
        "milliseconds" => "%H:%M:%S%.3f",
        "microseconds" => "%H:%M:%S%.6f",
        _ => return Err(Error::new("Unknown timespec value")),
    };
    let (clock, zone) =
        (wall_clock(&date), if let Date::Aware(moment) = date { moment.offset().to_string() } else { String::new() });
    Ok(format!("{}{separator}{}{zone}", clock.date(), clock.format(time)))
}

fn timestamp(date: Date) -> f64 {
    instant(&date).timestamp_micros() as f64 / 1e6
}

fn date(date: Date) -> Date {
    Date::Day(wall_clock(&date).date())
}

/// There is no type for a time of day, so this is the text that Python's prints as.
fn time(date: Date) -> String {
    Date::Naive(wall_clock(&date)).iso_format(' ').split_once(' ').unwrap_or_default().1.into()
}

fn weekday(date: Date) -> i64 {
    wall_clock(&date).weekday().num_days_from_monday().into()
}

fn isoweekday(date: Date) -> i64 {
    weekday(date) + 1
}

fn isocalendar(date: Date) -> Value {
    let week = wall_clock(&date).iso_week();
    super::tuple(vec![week.year().into(), week.week().into(), isoweekday(date).into()])
}

fn toordinal(date: Date) -> i64 {
    wall_clock(&date).num_days_from_ce().into()
}

fn astimezone(date: Date) -> Date {
    Date::Aware(instant(&date).with_timezone(&Local).fixed_offset())
}

fn fromtimestamp(_: Date, seconds: f64) -> Result<Date> {
    Ok(Date::Naive(from_seconds(seconds)?.with_timezone(&Local).naive_local()))
}

fn utcfromtimestamp(_: Date, seconds: f64) -> Result<Date> {
    Ok(Date::Naive(from_seconds(seconds)?.naive_utc()))
}

fn replace(templar: &Templar, date: Date, fields: Keywords) -> Result<Date> {
    let mut fields = fields.resolve(templar)?;
    let date = match fields.remove("tzinfo") {
        Some(Value::None) => Date::Naive(wall_clock(&date)),
        Some(_) => return Err(Error::new("tzinfo can only be replaced with none")),
        None => date,
    };
    let parts = ["year", "month", "day", "hour", "minute", "second", "microsecond"].map(|name| {
        let value = fields.remove(name).or_else(|| attribute(&date, name)).unwrap_or(Value::Int(0));
        value.to_int().and_then(|number| u32::try_from(number).ok()).unwrap_or(u32::MAX / 2)
    });
    if let Some(name) = fields.keys().next() {
        return Err(Error::new(format_args!("replace() got an unexpected keyword argument {name:?}")));
    }
    let [year, month, day, hour, minute, second, microsecond] = parts;
    let day = NaiveDate::from_ymd_opt(year as i32, month, day);
    with_wall_clock(&date, day.and_then(|day| day.and_hms_micro_opt(hour, minute, second, microsecond)))
}
