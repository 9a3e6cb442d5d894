//! Python's `==` and `hash`: 1, 1.0 and true are the same key.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::FromPrimitive;

use crate::Value;

fn whole(number: f64) -> Option<Value> {
    (number.fract() == 0.0).then(|| BigInt::from_f64(number)).flatten().map(Value::from)
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        use Value::*;
        match (self, other) {
            (Str(a), Str(b)) => a == b,
            (Int(a), Int(b)) => a == b,
            (Bool(a), Bool(b)) => a == b,
            (Float(a), Float(b)) => a == b,
            (BigInt(a), BigInt(b)) => a == b,
            (Bool(flag), number @ (Int(_) | Float(_))) | (number @ (Int(_) | Float(_)), Bool(flag)) => {
                Int(i64::from(*flag)) == *number
            }
            (Float(float), int @ (Int(_) | BigInt(_))) | (int @ (Int(_) | BigInt(_)), Float(float)) => {
                whole(*float).is_some_and(|whole| whole == *int)
            }
            (None, None) | (Omit, Omit) => true,
            (Bytes(a), Bytes(b)) => a == b,
            (Date(a), Date(b)) => a == b,
            (List(a), List(b)) => a == b,
            (Map(a), Map(b)) => a == b,
            (Vault(a), Vault(b)) => a.ciphertext() == b.ciphertext(),
            (Object(a), Object(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            // Exactly as `str` does, so that a map can be asked with one.
            Value::Str(text) => text.hash(state),
            Value::Int(number) => number.hash(state),
            Value::Bool(flag) => i64::from(*flag).hash(state),
            Value::BigInt(number) => number.hash(state),
            Value::Float(number) => match whole(*number) {
                Some(int) => int.hash(state),
                None => number.to_bits().hash(state),
            },
            Value::Bytes(bytes) => bytes.hash(state),
            Value::Date(date) => date.hash(state),
            Value::List(list) => list.iter().for_each(|item| item.hash(state)),
            // Equal maps may differ in order, so their entries are summed.
            Value::Map(map) => {
                let hasher = foldhash::fast::FixedState::default();
                let hashes = map.iter().map(|entry| std::hash::BuildHasher::hash_one(&hasher, entry));
                hashes.fold(0, u64::wrapping_add).hash(state);
            }
            Value::Vault(vaulted) => vaulted.ciphertext().hash(state),
            Value::None | Value::Omit | Value::Undefined(_) | Value::Object(_) => {}
        }
    }
}

impl PartialEq<str> for Value {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == Some(other)
    }
}

impl PartialEq<&str> for Value {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == Some(*other)
    }
}
