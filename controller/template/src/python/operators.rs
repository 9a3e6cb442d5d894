//! Arithmetic, and what the same signs do to strings, lists and dates.

use ferrible_value::{Error, Result, Value};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{count, dates, percent, repeat, tuple, type_name};
use crate::{Templar, limits};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
}

impl Operator {
    pub fn apply(self, templar: &Templar, left: &Value, right: &Value) -> Result<Value> {
        if let (Value::Int(a), Value::Int(b)) = (left, right)
            && let Some(result) = self.on_small_integers(*a, *b)
        {
            return Ok(result.into());
        }
        let (left, right) = (&templar.open(left)?, &templar.open(right)?);
        let same_kind =
            |like: &ferrible_value::List, items| if like.is_tuple() { tuple(items) } else { Value::from(items) };
        match (self, left, right) {
            (Operator::Add, Value::Str(a), Value::Str(b)) => {
                limits::check_text(a.len() + b.len())?;
                Ok([a.as_str(), b].concat().into())
            }
            (Operator::Add, Value::Bytes(a), Value::Bytes(b)) => {
                limits::check_text(a.len() + b.len())?;
                Ok(Value::Bytes([&**a, b].concat().into()))
            }
            (Operator::Add, Value::List(a), Value::List(b)) if a.is_tuple() == b.is_tuple() => {
                limits::check_items(a.len() + b.len())?;
                Ok(same_kind(a, [&**a, b].concat()))
            }
            (Operator::Add, Value::Str(_) | Value::List(_), _) => {
                let (left, right) = (type_name(left), type_name(right));
                Err(Error::new(format_args!("can only concatenate {left} (not \"{right}\") to {left}")))
            }
            (Operator::Multiply, Value::Bool(flag), other) | (Operator::Multiply, other, Value::Bool(flag)) => {
                self.apply(templar, other, &i64::from(*flag).into())
            }
            (Operator::Multiply, Value::Str(text), Value::Int(times))
            | (Operator::Multiply, Value::Int(times), Value::Str(text)) => repeat(text, count(*times)).map(Value::from),
            (Operator::Multiply, Value::List(list), Value::Int(times))
            | (Operator::Multiply, Value::Int(times), Value::List(list)) => {
                let length = list.len().saturating_mul(count(*times));
                limits::check_items(length)?;
                Ok(same_kind(list, list.iter().cycle().take(length).cloned().collect()))
            }
            (Operator::Remainder, Value::Str(format), _) => {
                percent::format(format, &templar.resolve(right)?).map(Value::from)
            }
            _ => self.on_numbers(left, right),
        }
    }

    fn on_small_integers(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Operator::Add => a.checked_add(b),
            Operator::Subtract => a.checked_sub(b),
            Operator::Multiply => a.checked_mul(b),
            Operator::FloorDivide if b > 0 => Some(a.div_euclid(b)),
            Operator::Remainder if b > 0 => Some(a.rem_euclid(b)),
            _ => None,
        }
    }

    fn on_numbers(self, left: &Value, right: &Value) -> Result<Value> {
        if let (Some(a), Some(b)) = (as_integer(left), as_integer(right))
            && self != Operator::Divide
            && !(self == Operator::Power && b.is_negative())
        {
            return self.on_integers(a, b);
        }
        if let (Some(a), Some(b)) = (as_float(left), as_float(right)) {
            return self.on_floats(a, b).map(Value::Float);
        }
        dates::arithmetic(self, left, right).unwrap_or_else(|| {
            let symbol = ["+", "-", "*", "/", "//", "%", "**"][self as usize];
            let (left, right) = (type_name(left), type_name(right));
            Err(Error::new(format_args!("unsupported operand type(s) for {symbol}: '{left}' and '{right}'")))
        })
    }

    fn on_integers(self, a: BigInt, b: BigInt) -> Result<Value> {
        let too_large = || Error::new(format_args!("the integer would have more than {} bits", limits::INTEGER_BITS));
        let result = match self {
            Operator::Add => a + b,
            Operator::Subtract => a - b,
            Operator::Multiply => a * b,
            Operator::Power => {
                let fits = |exponent: &u32| a.bits().saturating_sub(1) * u64::from(*exponent) <= limits::INTEGER_BITS;
                a.pow(b.to_u32().filter(fits).ok_or_else(too_large)?)
            }
            _ if b.is_zero() => return Err(Error::new("integer division or modulo by zero")),
            Operator::Remainder => a.mod_floor(&b),
            Operator::Divide | Operator::FloorDivide => a.div_floor(&b),
        };
        if result.bits() > limits::INTEGER_BITS { Err(too_large()) } else { Ok(result.into()) }
    }

    fn on_floats(self, a: f64, b: f64) -> Result<f64> {
        let remainder = || match a % b {
            0.0 => 0.0f64.copysign(b),
            rest if (rest < 0.0) != (b < 0.0) => rest + b,
            rest => rest,
        };
        Ok(match self {
            Operator::Add => a + b,
            Operator::Subtract => a - b,
            Operator::Multiply => a * b,
            Operator::Power => match a.powf(b) {
                power if power.is_finite() || !a.is_finite() || !b.is_finite() => power,
                _ => return Err(Error::new("the power is not a real number within range")),
            },
            _ if b == 0.0 => return Err(Error::new("division by zero")),
            Operator::Divide => a / b,
            Operator::FloorDivide => ((a - remainder()) / b).round(),
            Operator::Remainder => remainder(),
        })
    }
}

pub(crate) fn negate(value: &Value) -> Result<Value> {
    match value {
        Value::Float(number) => Ok((-number).into()),
        Value::Int(number) => Ok((-i128::from(*number)).into()),
        other => as_integer(other)
            .map(|number| (-number).into())
            .ok_or_else(|| Error::new(format_args!("bad operand type for unary -: '{}'", type_name(other)))),
    }
}

pub(crate) fn as_integer(value: &Value) -> Option<BigInt> {
    match value {
        Value::Int(number) => Some((*number).into()),
        Value::Bool(flag) => Some((*flag).into()),
        Value::BigInt(number) => Some(BigInt::clone(number)),
        _ => None,
    }
}

/// Any number, but not text that spells one.
pub(crate) fn as_float(value: &Value) -> Option<f64> {
    match value {
        Value::Float(number) => Some(*number),
        Value::Int(number) => Some(*number as f64),
        Value::Bool(flag) => Some(f64::from(*flag)),
        Value::BigInt(number) => number.to_f64(),
        _ => None,
    }
}
