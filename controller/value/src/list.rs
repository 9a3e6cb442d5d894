use std::ops::Deref;
use std::sync::Arc;

use crate::value::Remembered;
use crate::{Origin, Value};

/// A shared list, copied on write.
#[derive(Clone, Default)]
pub struct List(Arc<Inner>);

#[derive(Clone, Default)]
struct Inner {
    items: Vec<Value>,
    origin: Option<Origin>,
    is_tuple: bool,
    needs_rendering: Remembered,
}

impl List {
    pub fn new() -> List {
        List::default()
    }

    /// Python's tuple. Only a running template has these: rendering turns them into lists.
    pub fn tuple(items: Vec<Value>) -> List {
        List(Arc::new(Inner { items, is_tuple: true, ..Inner::default() }))
    }

    pub fn is_tuple(&self) -> bool {
        self.0.is_tuple
    }

    #[must_use]
    pub fn at(mut self, origin: impl Into<Option<Origin>>) -> List {
        Arc::make_mut(&mut self.0).origin = origin.into();
        self
    }

    pub fn origin(&self) -> Option<Origin> {
        self.0.origin
    }

    pub fn needs_rendering(&self) -> bool {
        self.is_tuple() || self.0.needs_rendering.get(|| self.iter().any(Value::needs_rendering))
    }

    pub fn push(&mut self, item: impl Into<Value>) {
        self.items_mut().push(item.into());
    }

    pub fn items_mut(&mut self) -> &mut Vec<Value> {
        let inner = Arc::make_mut(&mut self.0);
        inner.needs_rendering = Remembered::default();
        &mut inner.items
    }

    pub fn into_vec(self) -> Vec<Value> {
        Arc::unwrap_or_clone(self.0).items
    }

    /// Python's `is`.
    pub fn is(&self, other: &List) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Deref for List {
    type Target = [Value];
    fn deref(&self) -> &[Value] {
        &self.0.items
    }
}

impl From<Vec<Value>> for List {
    fn from(items: Vec<Value>) -> List {
        List(Arc::new(Inner { items, ..Inner::default() }))
    }
}

impl<T: Into<Value>> FromIterator<T> for List {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> List {
        items.into_iter().map(Into::into).collect::<Vec<_>>().into()
    }
}

impl<'a> IntoIterator for &'a List {
    type Item = &'a Value;
    type IntoIter = std::slice::Iter<'a, Value>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl PartialEq for List {
    fn eq(&self, other: &List) -> bool {
        self.is(other) || (self.is_tuple() == other.is_tuple() && **self == **other)
    }
}
