//! Rust types as module options.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ferrible_argspec::{Opt, Spec, Type, coerce};
use ferrible_pycompat::{repr, text};

use crate::derived::{dict, mismatch};
use crate::{Map, Result, Value};

/// A module's arguments. Derive it: each field is an option, and doc comments are the documentation.
///
/// A field is required unless it is an `Option` or has a default. `#[arg(..)]` on a field takes:
///
/// | Key | Meaning |
/// |---|---|
/// | `default = 80` | The value when none is given, written as a playbook would write it |
/// | `aliases = ["dest"]`, `choices = ["a", "b"]`, `no_log`, `required`, `apply_defaults` | As in Ansible |
/// | `env = "TOKEN"` | The environment variable, or variables, to fall back on |
/// | `rename = "type"` | The option's name, when it isn't the field's |
/// | `type = "path"`, `elements = "path"` | Ansible's type, when it isn't the one that the Rust type implies |
/// | `flatten` | The field is a struct whose options are this one's too |
/// | `hidden` | Left out of the documentation |
/// | `removed_in_version`, `removed_at_date`, `removed_from_collection` | The option is deprecated |
/// | `deprecated_aliases = [("old", "2.0.0")]` | These aliases go away in that version |
///
/// `#[args(..)]` on the struct takes `supports_check_mode`; `mutually_exclusive`, `required_together` and
/// `required_one_of`, each `= [["a", "b"]]`; `required_if = [("state", "present", ["a"])]`, with a fourth item `true`
/// when any one is enough; and `required_by = [("a", ["b"])]`.
pub trait Args: Sized {
    /// The struct's doc comment.
    const DOCS: &'static str = "";

    fn spec() -> Spec;

    /// Reads parameters that have been validated against [`Args::spec`].
    fn from_params(params: &Map) -> Result<Self>;
}

/// A type that an option can have.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be the type of a module option",
    note = "use String, bool, a number, PathBuf, Map, Value, Bytes, Bits or Json; a type that derives Args or Choices; or an Option or Vec of one"
)]
pub trait Param: Sized {
    /// Sets the option's type, and whatever else follows from the Rust type.
    fn describe(option: &mut Opt);

    /// Reads a validated value.
    fn from_value(value: &Value) -> Result<Self>;
}

/// An option of type `bytes`, such as "10MB".
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

/// An option of type `bits`, such as "10Mb".
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bits(pub u64);

/// An option of type `json`: text, or a list or dictionary written out as JSON.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Json(pub String);

macro_rules! params {
    ($($rust:ty: $kind:ident, |$value:ident| $read:expr;)*) => {$(
        impl Param for $rust {
            fn describe(option: &mut Opt) {
                option.kind = Type::$kind;
            }

            fn from_value($value: &Value) -> Result<Self> {
                $read
            }
        }
    )*};
}

params! {
    String: Str, |value| Ok(repr::display(value));
    PathBuf: Path, |value| Ok(text::to_os(&repr::display(value)).into_owned().into());
    bool: Bool, |value| value.as_bool().ok_or_else(|| mismatch("a boolean", value));
    f64: Float, |value| value.as_f64().ok_or_else(|| mismatch("a number", value));
    f32: Float, |value| f64::from_value(value).map(|number| number as f32);
    Value: Raw, |value| Ok(value.clone());
    Map: Dict, |value| dict(value).cloned();
    Bytes: Bytes, |value| u64::from_value(value).map(Self);
    Bits: Bits, |value| u64::from_value(value).map(Self);
    Json: Json, |value| String::from_value(value).map(Self);
}

macro_rules! integers {
    ($($rust:ty)*) => {
        params! { $($rust: Int, |value| integer(value, <$rust>::MIN as i128, <$rust>::MAX as i128).map(|n| n as $rust);)* }
    };
}

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

fn integer(value: &Value, least: i128, most: i128) -> Result<i128> {
    let number = value.as_number().and_then(|number| number.as_i128()).or_else(|| value.as_bool().map(i128::from));
    number
        .filter(|number| (least..=most).contains(number))
        .ok_or_else(|| mismatch(&format!("between {least} and {most}"), value))
}

impl<T: Param> Param for Option<T> {
    fn describe(option: &mut Opt) {
        T::describe(option);
        option.required = false;
    }

    fn from_value(value: &Value) -> Result<Self> {
        if value.is_null() { Ok(None) } else { T::from_value(value).map(Some) }
    }
}

impl<T: Param> Param for Vec<T> {
    fn describe(option: &mut Opt) {
        T::describe(option);
        option.elements = Some(std::mem::replace(&mut option.kind, Type::List));
    }

    fn from_value(value: &Value) -> Result<Self> {
        let mut items = Self::new();
        for item in value.as_array().ok_or_else(|| mismatch("a list", value))? {
            items.push(T::from_value(item)?);
        }
        Ok(items)
    }
}

impl<T: Param> Param for BTreeMap<String, T> {
    fn describe(option: &mut Opt) {
        option.kind = Type::Dict;
    }

    fn from_value(value: &Value) -> Result<Self> {
        // A spec can't give the type of a dictionary's values, so they are converted here.
        let mut inner = Opt::default();
        T::describe(&mut inner);
        dict(value)?.iter().map(|(key, item)| Ok((key.clone(), T::from_value(&coerce(item, inner.kind)?)?))).collect()
    }
}
