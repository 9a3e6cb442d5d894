use std::hash::Hash;
use std::ops::Deref;
use std::sync::Arc;

use indexmap::{Equivalent, IndexMap};

use crate::value::Remembered;
use crate::{Origin, Text, Value};

type Entries = IndexMap<Value, Value, foldhash::fast::RandomState>;

/// A shared mapping in insertion order, copied on write. Keys are any value; `get` also takes a `&str`.
#[derive(Clone, Default)]
pub struct Map(Arc<Inner>);

#[derive(Clone, Default)]
struct Inner {
    entries: Entries,
    origin: Option<Origin>,
    needs_rendering: Remembered,
}

/// Builds a [`Map`]: `map! { "changed" => true, "msg" => text }`.
#[macro_export]
macro_rules! map {
    () => { $crate::Map::new() };
    ($($key:expr => $value:expr),+ $(,)?) => {
        $crate::Map::from_iter([$(($crate::Value::from($key), $crate::Value::from($value))),+])
    };
}

impl Map {
    pub fn new() -> Map {
        Map::default()
    }

    #[must_use]
    pub fn at(mut self, origin: impl Into<Option<Origin>>) -> Map {
        Arc::make_mut(&mut self.0).origin = origin.into();
        self
    }

    pub fn origin(&self) -> Option<Origin> {
        self.0.origin
    }

    pub fn needs_rendering(&self) -> bool {
        self.0.needs_rendering.get(|| self.iter().any(|(key, value)| value.needs_rendering() || key.needs_rendering()))
    }

    pub fn insert(&mut self, key: impl Into<Value>, value: impl Into<Value>) -> Option<Value> {
        self.entries_mut().insert(key.into(), value.into())
    }

    /// Inserts unless the key is there.
    pub fn set_default(&mut self, key: &str, value: impl Into<Value>) {
        if !self.contains_key(key) {
            self.insert(key, value);
        }
    }

    /// Keeps the order of the rest, and copies nothing when the key is absent.
    pub fn remove<K: Hash + Equivalent<Value> + ?Sized>(&mut self, key: &K) -> Option<Value> {
        let index = self.get_index_of(key)?;
        self.entries_mut().shift_remove_index(index).map(|(_, value)| value)
    }

    /// Python's `dict.update`.
    pub fn update(&mut self, other: &Map) {
        if self.is_empty() {
            *self = other.clone();
        } else if !other.is_empty() {
            self.entries_mut().extend(other.iter().map(|(key, value)| (key.clone(), value.clone())));
        }
    }

    /// Like `update`, but maps under the same key are merged in turn: `hash_behaviour = merge`.
    pub fn merge(&mut self, other: &Map) {
        for (key, value) in other {
            match (self.entries_mut().get_mut(key), value) {
                (Some(Value::Map(ours)), Value::Map(theirs)) => ours.merge(theirs),
                _ => drop(self.insert(key.clone(), value.clone())),
            }
        }
    }

    pub fn entries_mut(&mut self) -> &mut Entries {
        let inner = Arc::make_mut(&mut self.0);
        inner.needs_rendering = Remembered::default();
        &mut inner.entries
    }

    /// Whether the key is there with a true value.
    pub fn flag(&self, key: &str) -> bool {
        self.get(key).is_some_and(Value::is_truthy)
    }

    pub fn text(&self, key: &str) -> Option<&Text> {
        self.get(key)?.as_text()
    }

    /// Where the key was written.
    pub fn key_origin(&self, key: &str) -> Option<Origin> {
        self.get_key_value(key)?.0.origin()
    }

    /// Python's `is`.
    pub fn is(&self, other: &Map) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Deref for Map {
    type Target = Entries;
    fn deref(&self) -> &Entries {
        &self.0.entries
    }
}

impl<K: Into<Value>, V: Into<Value>> FromIterator<(K, V)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Map {
        let entries = entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect();
        Map(Arc::new(Inner { entries, origin: None, needs_rendering: Remembered::default() }))
    }
}

impl<'a> IntoIterator for &'a Map {
    type Item = (&'a Value, &'a Value);
    type IntoIter = indexmap::map::Iter<'a, Value, Value>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Map) -> bool {
        self.is(other) || **self == **other
    }
}

impl Equivalent<Value> for str {
    fn equivalent(&self, key: &Value) -> bool {
        key.as_str() == Some(self)
    }
}

impl Equivalent<Value> for Text {
    fn equivalent(&self, key: &Value) -> bool {
        key.as_text() == Some(self)
    }
}
