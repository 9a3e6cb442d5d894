//! Keywords, rendered and given their type.

use ferrible_playbook::model::{Frame, Keyword};
use ferrible_template::Templar;
use ferrible_value::{Error, Result, Text, Value};

pub(crate) trait Typed: Sized {
    const NAME: &str;
    fn convert(value: &Value) -> Option<Self>;
}

macro_rules! typed {
    ($($type:ty, $name:literal, $convert:expr;)*) => {$(
        impl Typed for $type {
            const NAME: &str = $name;
            fn convert(value: &Value) -> Option<Self> {
                $convert(value)
            }
        }
    )*};
}

typed! {
    bool, "bool", Value::to_bool;
    i64, "int", Value::to_int;
    f64, "float", Value::to_float;
    Text, "string", |value: &Value| Some(value.to_text());
    Value, "value", |value: &Value| Some(value.clone());
}

/// `None` when the keyword is absent, null or `omit`.
pub(crate) fn own<T: Typed>(templar: &Templar, name: &str, raw: Option<&Value>) -> Result<Option<T>> {
    first(templar, name, raw)
}

/// The nearest value, from the task out to the play.
pub(crate) fn inherited<T: Typed>(templar: &Templar, frame: &Frame, keyword: Keyword) -> Result<Option<T>> {
    first(templar, keyword.name(), frame.nearest(keyword))
}

fn first<'a, T: Typed>(templar: &Templar, name: &str, raws: impl IntoIterator<Item = &'a Value>) -> Result<Option<T>> {
    for raw in raws {
        let blame = |error: Error| {
            error.at(raw.origin()).context(format!("Error processing keyword '{name}'.")).at(raw.origin())
        };
        match templar.render(raw).map_err(blame)? {
            Value::Omit => {}
            Value::None => return Ok(None),
            value => {
                let refusal = || Error::new(format!("The value {value:?} could not be converted to '{}'.", T::NAME));
                return T::convert(&value).map(Some).ok_or_else(|| blame(refusal()));
            }
        }
    }
    Ok(None)
}

/// The first of the conditions that does not hold.
pub(crate) fn first_false<'a>(
    templar: &Templar,
    keyword: &str,
    conditions: impl IntoIterator<Item = &'a Value>,
) -> Result<Option<&'a Value>> {
    let article = if keyword == "until" { "An" } else { "A" };
    for condition in conditions {
        let blame =
            |error: Error| error.context(format!("{article} '{keyword}' expression failed.")).at(condition.origin());
        if !templar.condition(condition).map_err(blame)? {
            return Ok(Some(condition));
        }
    }
    Ok(None)
}
