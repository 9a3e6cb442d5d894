//! How one value stands to another.

use ferrible_value::{List, Result, Value};

use crate::Templar;
use crate::builtin::{Builtin, Lazy, builtin};
use crate::python::compare::Comparison;
use crate::python::operators::Operator;

/// A test that is an operator by another name: `1 is lt 2` is `1 < 2`.
macro_rules! comparison {
    ($names:tt => $comparison:ident) => {{
        fn holds(templar: &Templar, Lazy(left): Lazy, Lazy(right): Lazy) -> Result<bool> {
            Comparison::$comparison.holds(templar, &left, &right)
        }
        builtin!($names => holds(templar, value, other))
    }};
}

pub(super) const TESTS: &[Builtin] = &[
    comparison!(["eq", "equalto", "=="] => Equal),
    comparison!(["ne", "!="] => NotEqual),
    comparison!(["lt", "lessthan", "<"] => Less),
    comparison!(["le", "<="] => LessOrEqual),
    comparison!(["gt", "greaterthan", ">"] => Greater),
    comparison!(["ge", ">="] => GreaterOrEqual),
    comparison!(["in"] => In),
    builtin!(contains(templar, seq, value)),
    builtin!(sameas(value, other)),
    builtin!(["subset", "issubset"] => subset(a, b)),
    builtin!(["superset", "issuperset"] => superset(a, b)),
    builtin!(divisibleby(templar, value, num)),
    builtin!(even(templar, value)),
    builtin!(odd(templar, value)),
];

/// `[1, 2] is contains(1)` is true.
fn contains(templar: &Templar, Lazy(haystack): Lazy, Lazy(needle): Lazy) -> Result<bool> {
    Comparison::In.holds(templar, &needle, &haystack)
}

/// `1 is sameas true` is false, though they are equal.
fn sameas(value: Value, other: Value) -> bool {
    match (&value, &other) {
        (Value::List(a), Value::List(b)) => a.is(b),
        (Value::Map(a), Value::Map(b)) => a.is(b),
        _ => value.type_name() == other.type_name() && value == other,
    }
}

/// `[1] is subset([1, 2])` is true.
fn subset(part: List, whole: List) -> bool {
    part.iter().all(crate::filters::sets::membership(&whole))
}

/// `[1, 2] is superset([1])` is true.
fn superset(whole: List, part: List) -> bool {
    subset(part, whole)
}

/// `6 is divisibleby 3` is true.
fn divisibleby(templar: &Templar, number: Value, divisor: Value) -> Result<bool> {
    Ok(Operator::Remainder.apply(templar, &number, &divisor)? == Value::Int(0))
}

fn even(templar: &Templar, number: Value) -> Result<bool> {
    divisibleby(templar, number, 2.into())
}

fn odd(templar: &Templar, number: Value) -> Result<bool> {
    Ok(Operator::Remainder.apply(templar, &number, &2.into())? == Value::Int(1))
}
