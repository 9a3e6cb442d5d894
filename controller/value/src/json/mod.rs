//! JSON, read and written as Python's `json` module does. serde_json differs from it on `NaN`, big integers,
//! lone surrogates and the spelling of floats, and knows nothing of origins.

mod dump;
mod read;
#[cfg(test)]
mod tests;

pub use dump::{Style, dump};
pub(crate) use read::read;

use crate::{Map, Result, Value};

const UNSAFE_KEY: &str = "__ansible_unsafe";
const VAULT_KEY: &str = "__ansible_vault";
/// Python carries the byte `b` that isn't UTF-8 as the surrogate 0xDC00 + b, where we add this to it.
const ESCAPED_BYTES: u32 = 0x10_FF00;

/// ansible-core wraps each value that carries tags, in fact caches and in modules' results. The tags are dropped, so the
/// text is never a template.
pub fn untag(value: &Value) -> Value {
    match value {
        Value::Map(map) => match map.get("__ansible_type").and(map.get("value").or(map.get("iso8601"))) {
            Some(wrapped) => untag(wrapped),
            None => map.iter().map(|(key, value)| (key, untag(value))).collect::<Map>().into(),
        },
        Value::List(list) => list.iter().map(untag).collect(),
        other => other.clone(),
    }
}

/// Plain, untrusted data. For files of the project, see [`crate::yaml::Reader`].
pub fn parse(text: &str) -> Result<Value> {
    read(text, None)
}
