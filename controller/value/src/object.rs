use std::any::Any;

use crate::Value;

/// A value that is worked out on demand, such as `hostvars`. Its entries come back already rendered.
/// Other kinds are told apart by casting to `&dyn Any`.
pub trait Object: Any + Send + Sync {
    /// Python's name for the type.
    fn type_name(&self) -> &'static str;

    /// An entry or attribute. One that is there but can't be had is `Value::Undefined`.
    fn get(&self, key: &Value) -> Option<Value>;

    /// The keys, when this is a mapping.
    fn keys(&self) -> Option<Vec<Value>> {
        None
    }

    /// What Python's `str()` gives, when that is not the mapping's entries.
    fn display(&self) -> Option<String> {
        None
    }
}
