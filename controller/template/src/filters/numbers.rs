//! Converting, rounding and measuring numbers.

use ferrible_pycompat::size;
use ferrible_value::{Error, Result, Text, Value};
use num_bigint::BigInt;
use num_integer::Integer;

use crate::builtin::{Builtin, Lazy, builtin, expected};
use crate::python::numbers::{parse_integer, to_float, truncate};
use crate::python::operators::{as_float, as_integer, negate};

pub(super) const FILTERS: &[Builtin] = &[
    builtin!(int(value, default = 0, base = 10)),
    builtin!(float(value, default = 0.0)),
    builtin!(abs(x)),
    builtin!(round(value, precision = 0, method = "common")),
    builtin!(log(x, base = std::f64::consts::E)),
    builtin!(pow(x, y)),
    builtin!(root(x, base = 2)),
    builtin!(human_readable(size, isbits = false, unit)),
    builtin!(human_to_bytes(size, default_unit, isbits = false)),
    builtin!(filesizeformat(value, binary = false)),
];

/// `'42.9' | int` is `42`, and `'x' | int` is `0`.
fn int(value: Value, Lazy(default): Lazy, base: i64) -> Value {
    let exact = match &value {
        Value::Int(_) => return value,
        Value::Str(text) => parse_integer(text, u32::try_from(base).unwrap_or(1)),
        other => truncate(other).map(Value::from),
    };
    exact.or_else(|| truncate(&to_float(&value)?.into()).map(Value::from)).unwrap_or(default)
}

/// `'1.5' | float` is `1.5`.
fn float(value: Value, Lazy(default): Lazy) -> Value {
    to_float(&value).map_or(default, Value::Float)
}

/// `-1 | abs` is `1`.
fn abs(value: Value) -> Result<Value> {
    let number = as_float(&value).ok_or_else(|| expected("a number", &value))?;
    if number.is_sign_negative() { negate(&value) } else { negate(&negate(&value)?) }
}

/// `2.567 | round(1)` is `2.6`. A tie goes to the even digit, unless `method` is `ceil` or `floor`.
fn round(value: Value, precision: i64, method: Text) -> Result<Value> {
    let number = as_float(&value).ok_or_else(|| expected("a number", &value))?;
    let precision = precision.clamp(-308, 308) as i32;
    let scale = 10f64.powi(precision);
    Ok(match (method.as_str(), as_integer(&value), usize::try_from(precision)) {
        ("ceil", ..) => ((number * scale).ceil() / scale + 0.0).into(),
        ("floor", ..) => ((number * scale).floor() / scale + 0.0).into(),
        ("common", Some(whole), Ok(_)) => whole.into(),
        ("common", Some(whole), Err(_)) => {
            let unit = BigInt::from(10).pow(precision.unsigned_abs());
            let (units, rest) = whole.div_mod_floor(&unit);
            let goes_up = (rest * 2, units.is_odd()) > (unit.clone(), false);
            ((units + u8::from(goes_up)) * unit).into()
        }
        // Printing rounds the exact binary value, as Python does.
        ("common", None, Ok(decimals)) => format!("{number:.decimals$}").parse().unwrap_or(number).into(),
        ("common", None, Err(_)) => {
            ((number / 10f64.powi(-precision)).round_ties_even() * 10f64.powi(-precision)).into()
        }
        _ => return Err(Error::new("method must be common, ceil or floor")),
    })
}

fn calculate(name: &str, operands: [&Value; 2], function: fn(f64, f64) -> f64) -> Result<f64> {
    let [Some(a), Some(b)] = operands.map(as_float) else {
        return Err(Error::new(format_args!("{name}() can only be used on numbers")));
    };
    Some(function(a, b)).filter(|result| result.is_finite()).ok_or_else(|| Error::new("math domain error"))
}

/// `8 | log(2)` is `3.0`.
fn log(number: Value, base: Value) -> Result<f64> {
    calculate(
        "log",
        [&number, &base],
        |number, base| if base == 10.0 { number.log10() } else { number.ln() / base.ln() },
    )
}

/// `2 | pow(3)` is `8.0`.
fn pow(number: Value, exponent: Value) -> Result<f64> {
    calculate("pow", [&number, &exponent], f64::powf)
}

/// `9 | root` is `3.0`.
fn root(number: Value, degree: Value) -> Result<f64> {
    calculate(
        "root",
        [&number, &degree],
        |number, degree| if degree == 2.0 { number.sqrt() } else { number.powf(1.0 / degree) },
    )
}

/// `1536 | human_readable` is `'1.50 KB'`.
fn human_readable(amount: Value, bits: bool, unit: Option<Text>) -> Result<String> {
    let amount = as_float(&amount)
        .ok_or_else(|| expected("a number", &amount).context("human_readable() failed on bad input"))?;
    Ok(size::bytes_to_human(amount, bits, unit.as_deref()))
}

/// `'1.5 KB' | human_to_bytes` is `1536`.
fn human_to_bytes(amount: Text, default_unit: Option<Text>, bits: bool) -> Result<u128> {
    size::human_to_bytes(&amount, default_unit.as_deref(), bits)
        .map_err(|reason| Error::new(reason).context("human_to_bytes() can't interpret the input"))
}

/// `1500 | filesizeformat` is `'1.5 kB'`.
fn filesizeformat(value: Value, binary: bool) -> Result<String> {
    let bytes = to_float(&value).ok_or_else(|| expected("a number", &value))?;
    let base: f64 = if binary { 1024.0 } else { 1000.0 };
    let power = (0..8).find(|power| bytes < base.powi(power + 1)).unwrap_or(8);
    let unit = if binary { " KMGTPEZY" } else { " kMGTPEZY" }.as_bytes()[power as usize];
    Ok(match power {
        0 if bytes == 1.0 => "1 Byte".to_owned(),
        0 => format!("{} Bytes", bytes as i64),
        _ => format!("{:.1} {}{}B", bytes / base.powi(power), char::from(unit), if binary { "i" } else { "" }),
    })
}
