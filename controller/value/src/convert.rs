//! Values from Rust's types, and to and from serde. Whatever is deserialised is untrusted.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Date, List, Map, Text, Value};

macro_rules! value_from {
    ($variant:ident: $($source:ty),*) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Value {
                Value::$variant(source.into())
            }
        }
    )*};
}
value_from!(Bool: bool);
value_from!(Int: i64, i32, u32, u16, u8);
value_from!(Float: f64);
value_from!(Str: Text, &Text, &str, String, &String, Cow<'_, str>, &Path);
value_from!(Date: Date);
value_from!(List: List, Vec<Value>);
value_from!(Map: Map);

impl From<BigInt> for Value {
    fn from(number: BigInt) -> Value {
        number.to_i64().map_or_else(|| Value::BigInt(Arc::new(number)), Value::Int)
    }
}

macro_rules! value_from_wide {
    ($($source:ty),*) => {$(
        impl From<$source> for Value {
            fn from(number: $source) -> Value {
                i64::try_from(number).map_or_else(|_| BigInt::from(number).into(), Value::Int)
            }
        }
    )*};
}
value_from_wide!(u64, usize, i128, u128);

impl From<&Value> for Value {
    fn from(value: &Value) -> Value {
        value.clone()
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Value {
        option.map_or(Value::None, Into::into)
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Value {
        Value::List(items.into_iter().collect())
    }
}

impl From<&serde_json::Value> for Value {
    fn from(json: &serde_json::Value) -> Value {
        // The visitor accepts everything that JSON can hold.
        Value::deserialize(json).unwrap_or_default()
    }
}

/// For data that leaves the controller: vault values are decrypted, and an undefined value is an error.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::None | Value::Omit => serializer.serialize_unit(),
            Value::Bool(flag) => serializer.serialize_bool(*flag),
            Value::Int(number) => serializer.serialize_i64(*number),
            Value::BigInt(number) => match (number.to_u64(), number.to_i128()) {
                (Some(number), _) => serializer.serialize_u64(number),
                (_, Some(number)) => serializer.serialize_i128(number),
                _ => serializer.collect_str(number),
            },
            Value::Float(number) => serializer.serialize_f64(*number),
            Value::Str(text) => serializer.serialize_str(text),
            Value::Bytes(bytes) => serializer.serialize_str(&ferrible_pycompat::text::from_bytes(bytes)),
            Value::Date(date) => serializer.serialize_str(&date.iso_format('T')),
            Value::List(list) => serializer.collect_seq(list),
            Value::Map(map) => map.serialize(serializer),
            Value::Undefined(error) => Err(S::Error::custom(error)),
            Value::Vault(vaulted) => serializer.serialize_str(&vaulted.decrypt().map_err(S::Error::custom)?),
            Value::Object(object) => match (object.display(), object.keys()) {
                (None, Some(keys)) => {
                    serializer.collect_map(keys.iter().filter_map(|key| Some((json_key(key), object.get(key)?))))
                }
                _ => serializer.collect_str(self),
            },
        }
    }
}

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(key, value)| (json_key(key), value)))
    }
}

fn json_key(key: &Value) -> Cow<'_, str> {
    match key {
        Value::Str(text) => text.as_str().into(),
        Value::None => "null".into(),
        Value::Bool(flag) => flag.to_string().into(),
        other => other.to_string().into(),
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

impl<'de> Deserialize<'de> for Map {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Map, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::Map(map) => Ok(map),
            other => Err(serde::de::Error::custom(format!("expected a dict, not a {}", other.type_name()))),
        }
    }
}

struct AnyValue;

macro_rules! visit {
    ($($method:ident: $source:ty),*) => {$(
        fn $method<E>(self, source: $source) -> Result<Value, E> {
            Ok(source.into())
        }
    )*};
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    visit!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128);
    visit!(visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::None)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| access.next_element::<Value>().transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let entries = std::iter::from_fn(|| access.next_entry::<Value, Value>().transpose());
        entries.collect::<Result<Map, _>>().map(Value::Map)
    }
}
