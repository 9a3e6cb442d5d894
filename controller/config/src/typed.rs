//! From what was written to a value of the setting's type.

use std::path::{Path, PathBuf};

use ferrible_pycompat::text;
use ferrible_value::{Value, paths};

use crate::Kind;

/// A Rust type that a setting can have.
pub trait Typed {
    const KIND: Kind;

    /// `value` has been made to fit `KIND`, or is `None`.
    fn from_value(value: &Value) -> Self;
}

macro_rules! typed {
    ($($type:ty, $kind:ident, $convert:expr;)*) => {$(
        impl Typed for $type {
            const KIND: Kind = Kind::$kind;

            fn from_value(value: &Value) -> Self {
                let convert: fn(&Value) -> Self = $convert;
                convert(value)
            }
        }
    )*};
}

typed! {
    bool, Boolean, Value::is_truthy;
    i64, Integer, |value| value.to_int().unwrap_or_default();
    f64, Float, |value| value.to_float().unwrap_or_default();
    String, String, |value| value.as_str().unwrap_or_default().to_owned();
    PathBuf, Path, |value| text::to_os(value.as_str().unwrap_or_default()).into_owned().into();
    Vec<String>, List, |value| value.as_items().iter().map(Value::to_string).collect();
    Vec<PathBuf>, PathSpec, |value| value.as_items().iter().map(PathBuf::from_value).collect();
}

impl<T: Typed> Typed for Option<T> {
    const KIND: Kind = T::KIND;

    fn from_value(value: &Value) -> Self {
        (!value.is_none()).then(|| T::from_value(value))
    }
}

pub(crate) fn unquote(text: &str) -> &str {
    let inside = |quote: char| text.strip_prefix(quote)?.strip_suffix(quote).filter(|inside| !inside.ends_with('\\'));
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}

impl Kind {
    /// `None` when the value can't be of this kind. Relative paths start from `base`, or else the working folder.
    pub fn fit(self, value: &Value, base: Option<&Path>) -> Option<Value> {
        let path = |written: &str| match written.strip_prefix("{{CWD}}") {
            Some(rest) => Value::from(paths::resolve(&format!(".{rest}"), None).as_path()),
            None => Value::from(paths::resolve(written, base).as_path()),
        };
        let split = |separator: char, item: &dyn Fn(&str) -> Value| match value {
            Value::Str(text) => {
                Some(text.split(separator).map(str::trim).filter(|part| !part.is_empty()).map(item).collect())
            }
            Value::List(list) => Some(list.iter().map(|part| item(&part.to_text())).collect()),
            _ => None,
        };
        match (self, value) {
            (_, Value::None) => Some(Value::None),
            (Kind::Boolean, _) => Some(value.to_bool().unwrap_or(false).into()),
            (Kind::Integer, _) => value.to_int().or_else(|| Value::from(value.to_float()?).to_int()).map(Value::Int),
            (Kind::Float, _) => value.to_float().map(Value::Float),
            (Kind::String, Value::List(_) | Value::Map(_)) => None,
            (Kind::String, _) => Some(value.to_text().into()),
            (Kind::List, _) => split(',', &|item| unquote(item).into()),
            (Kind::Path, _) => {
                value.as_str().map(|written| if written.is_empty() { Value::None } else { path(written) })
            }
            (Kind::PathSpec, _) => split(':', &path),
            (Kind::PathList, _) => split(',', &path),
        }
    }
}
