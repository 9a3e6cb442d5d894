use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use num_bigint::BigInt;

use crate::{Error, List, Map, Object, Origin, Text, Vaulted};

/// Anything that a playbook can hold. Cloning never copies the contents. It prints as Python's `str()` does, and
/// debug-prints as `repr()`.
#[derive(Clone, Default)]
pub enum Value {
    #[default]
    None,
    Bool(bool),
    Int(i64),
    /// Only for what does not fit `Int`; `Value::from(BigInt)` sees to that.
    BigInt(Arc<BigInt>),
    Float(f64),
    /// Bytes that aren't UTF-8 are carried as `ferrible_pycompat::text` escapes them.
    Str(Text),
    Bytes(Arc<[u8]>),
    Date(Date),
    List(List),
    Map(Map),
    /// Removes the argument, key or item that holds it.
    Omit,
    /// A value that could not be had. It can be passed along and tested; using it raises the error.
    Undefined(Error),
    Vault(Arc<Vaulted>),
    Object(Arc<dyn Object>),
}

/// Python's `date` and `datetime`, which YAML timestamps and some filters give.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Date {
    Day(chrono::NaiveDate),
    Naive(chrono::NaiveDateTime),
    Aware(chrono::DateTime<chrono::FixedOffset>),
}

impl Value {
    /// Python's truth.
    pub fn is_truthy(&self) -> bool {
        match self {
            Value::None | Value::Undefined(_) => false,
            Value::Bool(flag) => *flag,
            Value::Int(number) => *number != 0,
            Value::Float(number) => *number != 0.0,
            Value::Str(text) => !text.is_empty(),
            Value::Bytes(bytes) => !bytes.is_empty(),
            Value::List(list) => !list.is_empty(),
            Value::Map(map) => !map.is_empty(),
            Value::Vault(vaulted) => vaulted.decrypt().map_or(true, |text| !text.is_empty()),
            Value::Object(object) => object.keys().is_none_or(|keys| !keys.is_empty()),
            Value::BigInt(_) | Value::Date(_) | Value::Omit => true,
        }
    }

    /// Ansible's booleans: also "yes", "off", 1 and their kin.
    pub fn to_bool(&self) -> Option<bool> {
        match self {
            Value::Bool(flag) => Some(*flag),
            Value::Int(number @ (0 | 1)) => Some(*number == 1),
            Value::Float(number) if *number == 0.0 || *number == 1.0 => Some(*number == 1.0),
            Value::Str(text) => ferrible_pycompat::boolean::parse(text),
            _ => None,
        }
    }

    /// An integer, or text that spells one.
    pub fn to_int(&self) -> Option<i64> {
        match self {
            Value::Int(number) => Some(*number),
            Value::Bool(flag) => Some(i64::from(*flag)),
            Value::Float(number) if number.fract() == 0.0 => Some(*number as i64),
            Value::Str(text) => text.trim().parse().ok(),
            _ => None,
        }
    }

    /// A number, or text that spells one.
    pub fn to_float(&self) -> Option<f64> {
        match self {
            Value::Float(number) => Some(*number),
            Value::Str(text) => text.trim().parse().ok(),
            other => other.to_int().map(|number| number as f64),
        }
    }

    /// A string as it is, marks included; anything else as Python prints it.
    pub fn to_text(&self) -> Text {
        match self {
            Value::Str(text) => text.clone(),
            other => other.to_string().into(),
        }
    }

    pub fn is_none(&self) -> bool {
        matches!(self, Value::None)
    }

    pub fn as_text(&self) -> Option<&Text> {
        if let Value::Str(text) = self { Some(text) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        self.as_text().map(Text::as_str)
    }

    pub fn as_list(&self) -> Option<&List> {
        if let Value::List(list) = self { Some(list) } else { None }
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Value::Map(map) = self { Some(map) } else { None }
    }

    /// A list's items, nothing for `None`, and anything else as the only item.
    pub fn as_items(&self) -> &[Value] {
        match self {
            Value::List(list) => list,
            Value::None => &[],
            other => std::slice::from_ref(other),
        }
    }

    /// A map's entry.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.as_map()?.get(key)
    }

    /// Strings and containers have one. For other scalars, ask the key that holds them.
    pub fn origin(&self) -> Option<Origin> {
        match self {
            Value::Str(text) => text.origin(),
            Value::List(list) => list.origin(),
            Value::Map(map) => map.origin(),
            Value::Vault(vaulted) => vaulted.ciphertext().origin(),
            _ => None,
        }
    }

    /// False when this is plain data all the way down, so that rendering would give it back unchanged.
    /// Containers remember the answer.
    pub fn needs_rendering(&self) -> bool {
        match self {
            Value::Str(text) => text.is_template(),
            Value::List(list) => list.needs_rendering(),
            Value::Map(map) => map.needs_rendering(),
            Value::Omit | Value::Undefined(_) | Value::Vault(_) | Value::Object(_) => true,
            _ => false,
        }
    }

    /// The same data, with `change` applied to each string in it, keys included.
    pub fn map_text(&self, change: &impl Fn(&Text) -> Text) -> Value {
        match self {
            Value::Str(text) => Value::Str(change(text)),
            Value::List(list) => {
                list.iter().map(|item| item.map_text(change)).collect::<List>().at(list.origin()).into()
            }
            Value::Map(map) => {
                let entries = map.iter().map(|(key, value)| (key.map_text(change), value.map_text(change)));
                entries.collect::<Map>().at(map.origin()).into()
            }
            other => other.clone(),
        }
    }

    /// Python's name for the type.
    pub fn type_name(&self) -> &'static str {
        match self {
            Value::None => "NoneType",
            Value::Bool(_) => "bool",
            Value::Int(_) | Value::BigInt(_) => "int",
            Value::Float(_) => "float",
            Value::Str(_) => "str",
            Value::Bytes(_) => "bytes",
            Value::Date(Date::Day(_)) => "date",
            Value::Date(_) => "datetime",
            Value::List(_) => "list",
            Value::Map(_) => "dict",
            Value::Omit => "_OmitType",
            Value::Undefined(_) => "UndefinedMarker",
            Value::Vault(_) => "EncryptedString",
            Value::Object(object) => object.type_name(),
        }
    }
}

/// A container's remembered answer to `needs_rendering`. A clone forgets it, since a clone is made to be changed.
#[derive(Default)]
pub(crate) struct Remembered(AtomicU8);

impl Remembered {
    pub(crate) fn get(&self, find: impl FnOnce() -> bool) -> bool {
        match self.0.load(Relaxed) {
            0 => {
                let answer = find();
                self.0.store(1 + u8::from(answer), Relaxed);
                answer
            }
            known => known == 2,
        }
    }
}

impl Clone for Remembered {
    fn clone(&self) -> Remembered {
        Remembered::default()
    }
}
