//! What a module returns.

use serde::Serialize;

use crate::{Error, Map, Value};

/// How a module ends: with `exit_json`, with `fail_json`, or with an error passed up by `?`.
pub type Outcome = Result<Report, Error>;

/// The fields of a result. [`Fields`] adds to it.
#[derive(Debug, Clone, Default)]
pub struct Report {
    fields: Map,
}

impl Report {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.fields.get(key)
    }

    /// [`Fields::set`], in place.
    pub fn insert(&mut self, key: &str, value: impl Serialize) {
        self.store(key, serde_json::to_value(value));
    }

    pub fn fields_mut(&mut self) -> &mut Map {
        &mut self.fields
    }

    pub fn into_map(self) -> Map {
        self.fields
    }

    #[inline(never)]
    fn store(&mut self, key: &str, value: serde_json::Result<Value>) {
        match value {
            Ok(value) => drop(self.fields.insert(key.to_owned(), value)),
            Err(error) => self.spoil(&format!("the return value '{key}' can't be written as JSON: {error}")),
        }
    }

    fn store_all(&mut self, fields: serde_json::Result<Value>) {
        match fields {
            Ok(Value::Object(fields)) => self.fields.extend(fields),
            Ok(Value::Null) => {}
            Ok(_) => self.spoil("with() needs a struct or a map; use set() for a single value"),
            Err(error) => self.spoil(&format!("the return values can't be written as JSON: {error}")),
        }
    }

    fn store_fact(&mut self, name: &str, value: serde_json::Result<Value>) {
        match (self.fields.entry("ansible_facts").or_insert_with(|| Map::new().into()), value) {
            (Value::Object(facts), Ok(value)) => drop(facts.insert(name.to_owned(), value)),
            (_, Ok(_)) => self.spoil("ansible_facts must be a dictionary"),
            (_, Err(error)) => self.spoil(&format!("the fact '{name}' can't be written as JSON: {error}")),
        }
    }

    /// A result with a part missing must not pass for a success.
    fn spoil(&mut self, problem: &str) {
        self.insert("failed", true);
        self.insert("msg", problem);
        self.insert("exception", problem);
    }
}

impl From<Map> for Report {
    fn from(fields: Map) -> Self {
        Self { fields }
    }
}

/// Adds fields to an [`Outcome`], a [`Report`] or an [`Error`].
pub trait Fields: Sized {
    fn report_mut(&mut self) -> &mut Report;

    /// Adds one return value.
    #[must_use]
    fn set(mut self, key: &str, value: impl Serialize) -> Self {
        self.report_mut().insert(key, value);
        self
    }

    /// Adds every field of a struct or a map.
    #[must_use]
    fn with(mut self, fields: impl Serialize) -> Self {
        self.report_mut().store_all(serde_json::to_value(fields));
        self
    }

    /// Adds to `ansible_facts`.
    #[must_use]
    fn fact(mut self, name: &str, value: impl Serialize) -> Self {
        self.report_mut().store_fact(name, serde_json::to_value(value));
        self
    }

    #[must_use]
    fn changed(self, changed: bool) -> Self {
        self.set("changed", changed)
    }

    #[must_use]
    fn msg(self, message: impl Into<String>) -> Self {
        self.set("msg", message.into())
    }

    #[must_use]
    fn skipped(self) -> Self {
        self.set("skipped", true)
    }

    /// Adds what `--diff` shows. A second call makes it a list.
    #[must_use]
    fn diff(mut self, diff: Diff) -> Self {
        diff.add_to(self.report_mut());
        self
    }
}

impl Fields for Report {
    fn report_mut(&mut self) -> &mut Report {
        self
    }
}

impl Fields for Outcome {
    fn report_mut(&mut self) -> &mut Report {
        match self {
            Ok(report) => report,
            Err(error) => error.report_mut(),
        }
    }
}

impl Serialize for Report {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.fields.serialize(serializer)
    }
}

/// A change, as two texts or two dictionaries.
#[derive(Debug, Clone, Default)]
pub struct Diff(Report);

impl Diff {
    pub fn new(before: impl Serialize, after: impl Serialize) -> Self {
        Self(Report::new().set("before", before).set("after", after))
    }

    /// Text that is shown as it is.
    pub fn prepared(text: impl Into<String>) -> Self {
        Self(Report::new().set("prepared", text.into()))
    }

    /// Names the two sides, usually with a file's path.
    #[must_use]
    pub fn headers(self, before: impl Serialize, after: impl Serialize) -> Self {
        self.set("before_header", before).set("after_header", after)
    }

    fn add_to(self, report: &mut Report) {
        let diff = Value::from(self.0.fields);
        match report.fields.entry("diff").or_insert(Value::Null) {
            Value::Array(diffs) => diffs.push(diff),
            slot @ Value::Null => *slot = diff,
            slot => *slot = vec![slot.take(), diff].into(),
        }
    }
}

impl Fields for Diff {
    fn report_mut(&mut self) -> &mut Report {
        &mut self.0
    }
}

impl Serialize for Diff {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}
