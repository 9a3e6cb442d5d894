//! Containers whose entries are rendered when first read, and the ways to get at any value's contents.
//!
//! While a template runs, a value that still holds templates is always behind a [`Container`]. Plain lists and maps
//! hold none, though they may hold containers, undefined values and vault values.

use std::any::Any;
use std::sync::Arc;

use ferrible_value::{Error, ErrorKind, List, Map, Object, Result, Text, Value};
use parking_lot::Mutex;

use crate::eval::objects::Nothing;
use crate::python::tuple;
use crate::scope::ScopeView;
use crate::{Scope, Templar};

/// A list or map with an identity, as Python's have: rendered entries are remembered in it, and methods such as
/// `append` change it for every name that refers to it.
pub(crate) struct Container {
    pub contents: Mutex<Value>,
    /// The scope of its templates, when that is another host's.
    scope: Option<Arc<dyn Scope>>,
    pub owner: Owner,
    /// The template made it with `[]` or `{}`. ansible-core copies such a container when it is passed to a call.
    pub is_literal: bool,
}

/// The template run that may change a container. Every other run works on a copy.
#[derive(Clone, Copy, PartialEq, Default)]
pub(crate) struct Owner(pub u64);

impl Owner {
    pub const NOBODY: Owner = Owner(0);

    /// Gives a list or map an identity within this run.
    pub fn adopt(self, value: Value) -> Value {
        self.adopt_as(value, false)
    }

    pub fn adopt_as(self, value: Value, is_literal: bool) -> Value {
        if self == Owner::NOBODY {
            return value;
        }
        let (contents, scope) = match (&value, downcast::<Container>(&value)) {
            (Value::List(list), _) if !list.is_tuple() => (value, None),
            (Value::Map(_), _) => (value, None),
            (_, Some(other)) if other.owner != self => (other.snapshot(), other.scope.clone()),
            _ => return value,
        };
        Value::Object(Arc::new(Container { contents: Mutex::new(contents), scope, owner: self, is_literal }))
    }

    fn is_settled(self, entry: &Value) -> bool {
        match entry {
            Value::Str(text) => !text.is_template(),
            Value::List(_) | Value::Map(_) => self == Owner::NOBODY && !entry.needs_rendering(),
            _ => self == Owner::NOBODY || downcast::<Container>(entry).is_none_or(|inner| inner.owner == self),
        }
    }
}

impl Container {
    pub fn snapshot(&self) -> Value {
        self.contents.lock().clone()
    }

    /// The entry at a position, rendered.
    pub fn entry(&self, templar: &Templar, position: usize) -> Result<Option<Value>> {
        let raw = match &*self.contents.lock() {
            Value::List(list) => list.get(position).cloned(),
            Value::Map(map) => map.get_index(position).map(|(_, value)| value.clone()),
            _ => None,
        };
        let Some(raw) = raw.as_ref().filter(|raw| !self.owner.is_settled(raw)) else { return Ok(raw) };
        let ready = self.owner.adopt(match &self.scope {
            Some(scope) => templar.visiting(scope).prepare(raw)?,
            None => templar.prepare(raw)?,
        });
        let mut contents = self.contents.lock();
        let slot = match &mut *contents {
            Value::List(list) => list.items_mut().get_mut(position),
            Value::Map(map) => map.entries_mut().get_index_mut(position).map(|(_, value)| value),
            _ => None,
        };
        if let Some(slot) = slot {
            *slot = ready.clone();
        }
        Ok(Some(ready))
    }

    fn open(&self, templar: &Templar) -> Result<Value> {
        let is_pending = |(_, entry): &(usize, &Value)| !self.owner.is_settled(entry);
        let pending: Vec<usize> = match &*self.contents.lock() {
            Value::List(list) => list.iter().enumerate().filter(is_pending).map(|(position, _)| position).collect(),
            Value::Map(map) => map.values().enumerate().filter(is_pending).map(|(position, _)| position).collect(),
            _ => Vec::new(),
        };
        for position in pending {
            self.entry(templar, position)?;
        }
        Ok(self.snapshot())
    }
}

impl Object for Container {
    fn type_name(&self) -> &'static str {
        self.contents.lock().type_name()
    }

    /// Rendering needs a templar, so entries are read with [`Container::entry`].
    fn get(&self, _: &Value) -> Option<Value> {
        None
    }
}

pub(crate) fn downcast<T: Object>(value: &Value) -> Option<&T> {
    let Value::Object(object) = value else { return None };
    (&**object as &dyn Any).downcast_ref()
}

/// Turns an error about something undefined into a value, which `default` and `defined` can look at.
pub(crate) fn catch_undefined(result: Result<Value>) -> Result<Value> {
    result.or_else(|error| if error.kind() == ErrorKind::Undefined { Ok(Value::Undefined(error)) } else { Err(error) })
}

/// What a finished value is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// An operand or argument, which is kept as it is.
    Operand,
    /// An operand for a plugin that has lazy values of its own: `hostvars` and what is undefined stay as they are.
    Lenient,
    /// A piece of output: omitted entries go, and tuples become lists.
    Output,
    /// A result, which must also be plain data.
    Result,
    /// A result in which vault values stay encrypted.
    Storage,
    /// Something to show, where a marker stands in for each part that fails.
    Display,
}

impl Templar<'_> {
    /// A variable's value as a template sees it: a string is rendered now, and a container's entries when read.
    pub(crate) fn prepare(&self, raw: &Value) -> Result<Value> {
        match raw {
            Value::Str(text) if text.is_template() => catch_undefined(self.render_text(text, false)),
            Value::List(_) | Value::Map(_) if raw.needs_rendering() => Ok(Value::Object(Arc::new(Container {
                contents: Mutex::new(raw.clone()),
                scope: self.visited.cloned(),
                owner: Owner::NOBODY,
                is_literal: false,
            }))),
            _ => Ok(raw.clone()),
        }
    }

    /// Enough of a value to tell its type, length and keys. A container's entries must not be read from this.
    pub(crate) fn peek(&self, value: &Value) -> Result<Value> {
        match value {
            Value::Undefined(error) => Err(error.clone()),
            Value::Vault(vaulted) => Ok(vaulted.decrypt()?.untrusted().into()),
            Value::Object(object) => Ok(match downcast::<Container>(value) {
                Some(container) => container.snapshot(),
                None if downcast::<Nothing>(value).is_some() => "".into(),
                None => match object.keys() {
                    Some(keys) => keys.into_iter().map(|key| (key, Value::None)).collect::<Map>().into(),
                    None => value.clone(),
                },
            }),
            _ => Ok(value.clone()),
        }
    }

    /// The value with its own entries prepared, but not theirs.
    pub(crate) fn open(&self, value: &Value) -> Result<Value> {
        let Value::Object(object) = value else { return self.peek(value) };
        if let Some(container) = downcast::<Container>(value) {
            return container.open(self);
        }
        let Some(keys) = object.keys() else { return self.peek(value) };
        let visitor = downcast::<ScopeView>(value).map(|view| self.visiting(&view.0));
        let entry = |key: Value| {
            let found = match (&visitor, key.as_str()) {
                (Some(visitor), Some(name)) => visitor.lazy_variable(name).transpose()?,
                _ => Ok(object.get(&key)?),
            };
            Some(found.map(|found| (key, found)))
        };
        keys.into_iter().filter_map(entry).collect::<Result<Map>>().map(Value::Map)
    }

    /// What Python's `for` would give: a list's items, a mapping's keys or a string's characters.
    pub(crate) fn iterate(&self, value: &Value) -> Result<List> {
        match self.peek(value)? {
            Value::List(list) if matches!(value, Value::List(_)) => Ok(list),
            Value::List(list) => {
                drop(list);
                self.iterate(&self.open(value)?)
            }
            Value::Map(map) => Ok(map.keys().collect()),
            Value::Str(text) => {
                crate::limits::check_items(text.len())?;
                Ok(text.chars().map(|character| Value::from(&*character.encode_utf8(&mut [0; 4]))).collect())
            }
            Value::Bytes(bytes) => Ok(bytes.iter().copied().collect()),
            other => Err(Error::new(format_args!("'{}' object is not iterable", other.type_name()))),
        }
    }

    pub(crate) fn is_true(&self, value: &Value) -> Result<bool> {
        match value {
            Value::Undefined(_) | Value::Vault(_) | Value::Object(_) => {
                let value = self.peek(value)?;
                Ok(downcast::<crate::python::dates::Duration>(&value)
                    .map_or_else(|| value.is_truthy(), |span| !span.0.is_zero()))
            }
            _ => Ok(value.is_truthy()),
        }
    }

    /// Python's `str()`.
    pub(crate) fn text(&self, value: &Value) -> Result<Text> {
        match self.resolve(value)? {
            Value::Str(text) => Ok(text),
            other => {
                let mut text = String::new();
                crate::eval::output::append(&mut text, &other)?;
                Ok(text.into())
            }
        }
    }

    /// The value rendered all the way down.
    #[inline]
    pub(crate) fn resolve(&self, value: &Value) -> Result<Value> {
        self.finish(value, Purpose::Operand)
    }

    #[inline]
    pub(crate) fn finish(&self, value: &Value, purpose: Purpose) -> Result<Value> {
        if !value.needs_rendering() {
            return Ok(value.clone());
        }
        let finished = self.nested(|| self.finish_parts(value, purpose));
        match purpose {
            Purpose::Display => finished.or_else(|error| self.mark(error)),
            Purpose::Lenient => catch_undefined(finished),
            _ => finished,
        }
    }

    fn finish_parts(&self, value: &Value, purpose: Purpose) -> Result<Value> {
        let is_operand = matches!(purpose, Purpose::Operand | Purpose::Lenient);
        let is_kept = |entry: &Value| is_operand || !matches!(entry, Value::Omit);
        match value {
            Value::Str(text) => {
                let rendered = self.render_text(text, purpose == Purpose::Display)?;
                self.finish(&rendered, purpose).map_err(|error| error.at(text.origin()))
            }
            Value::List(list) => {
                let mut items = Vec::with_capacity(list.len());
                for item in list {
                    items.extend(Some(self.finish(item, purpose)?).filter(is_kept));
                }
                let stays_tuple = list.is_tuple() && is_operand;
                Ok(if stays_tuple { tuple(items) } else { List::from(items).at(list.origin()).into() })
            }
            Value::Map(map) => {
                let mut finished = Map::new().at(map.origin());
                let entries = finished.entries_mut();
                entries.reserve(map.len());
                for (key, entry) in map {
                    let entry = self.finish(entry, purpose)?;
                    if is_kept(&entry) {
                        entries.insert(key.clone(), entry);
                    }
                }
                Ok(finished.into())
            }
            Value::Vault(_) if purpose == Purpose::Storage => Ok(value.clone()),
            Value::Object(object) if purpose == Purpose::Lenient && object.type_name() == "HostVars" => {
                Ok(value.clone())
            }
            Value::Undefined(_) | Value::Vault(_) | Value::Object(_) => match self.open(value)? {
                Value::Object(object) if matches!(purpose, Purpose::Result | Purpose::Storage | Purpose::Display) => {
                    let name = object.type_name();
                    Err(Error::template(format_args!("Type '{name}' is unsupported for variable storage.")))
                }
                opaque @ Value::Object(_) => Ok(opaque),
                opened if opened.needs_rendering() => self.finish_parts(&opened, purpose),
                opened => Ok(opened),
            },
            _ => Ok(value.clone()),
        }
    }
}
