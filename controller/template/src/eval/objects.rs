//! The values that exist only while a template runs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use ferrible_value::{Error, List, Map, Object, Result, Text, Value};
use parking_lot::Mutex;

use super::Outer;
use crate::builtin::{Builtin, Lazy, Rest, builtin};
use crate::lazy::{Owner, downcast};
use crate::syntax::tree::{For, Macro};

macro_rules! object {
    ($type:ty, $name:literal) => {
        object!($type, $name, |_this, _key| None);
    };
    ($type:ty, $name:literal, |$this:ident, $key:ident| $attribute:expr) => {
        impl Object for $type {
            fn type_name(&self) -> &'static str {
                $name
            }

            fn get(&self, key: &Value) -> Option<Value> {
                let ($this, $key) = (self, key.as_str()?);
                $attribute
            }
        }
    };
}

/// What `a if b` gives when `b` is false: undefined, but harmless. It reads as an empty string.
pub(crate) struct Nothing;
object!(Nothing, "Undefined");

/// A global function, or a method with its receiver.
pub(crate) struct Function {
    pub builtin: &'static Builtin,
    pub receiver: Option<Value>,
}
object!(Function, "method");

pub(crate) struct Closure {
    pub(super) definition: Arc<Macro>,
    pub(super) outer: Outer,
}
object!(Closure, "Macro", |this, key| match key {
    "name" => Some(this.definition.name.clone().into()),
    "arguments" => Some(this.definition.parameters.iter().map(|(name, _)| name).collect()),
    _ => None,
});

/// An imported template.
pub(super) struct Module {
    pub exported: Map,
    pub output: Value,
}

impl Object for Module {
    fn type_name(&self) -> &'static str {
        "TemplateModule"
    }

    fn get(&self, key: &Value) -> Option<Value> {
        self.exported.get(key).cloned()
    }

    fn display(&self) -> Option<String> {
        Some(if self.output.is_none() { String::new() } else { self.output.to_string() })
    }
}

/// `self`, whose attributes are the template's blocks.
pub(super) struct Blocks;
object!(Blocks, "TemplateReference", |_this, key| Some(Value::Object(Arc::new(BlockReference {
    name: key.into(),
    level: 0
}))));

pub(crate) struct BlockReference {
    pub(super) name: Text,
    pub(super) level: usize,
}
object!(BlockReference, "BlockReference", |this, key| {
    (key == "super").then(|| Value::Object(Arc::new(BlockReference { name: this.name.clone(), level: this.level + 1 })))
});

pub(crate) struct Namespace(pub Mutex<Map>);
object!(Namespace, "Namespace", |this, key| this.0.lock().get(key).cloned());

impl Namespace {
    pub(super) fn adopt_all(&self, owner: Owner) {
        for value in self.0.lock().entries_mut().values_mut() {
            *value = owner.adopt(std::mem::take(value));
        }
    }
}

pub(crate) struct Joiner {
    pub separator: Value,
    pub is_used: AtomicBool,
}
object!(Joiner, "Joiner");

impl Joiner {
    pub(super) fn next(&self) -> Value {
        if self.is_used.swap(true, Relaxed) { self.separator.clone() } else { "".into() }
    }
}

pub(crate) struct Cycler {
    pub items: Vec<Value>,
    pub position: AtomicUsize,
}
object!(Cycler, "Cycler", |this, key| (key == "current")
    .then(|| nth_in_cycle(&this.items, this.position.load(Relaxed)))?);

pub(crate) const CYCLER_METHODS: &[Builtin] = &[builtin!(next(cycler)), builtin!(reset(cycler))];

fn next(Lazy(cycler): Lazy) -> Value {
    let cycler = downcast::<Cycler>(&cycler);
    cycler.and_then(|cycler| nth_in_cycle(&cycler.items, cycler.position.fetch_add(1, Relaxed))).into()
}

fn reset(Lazy(cycler): Lazy) -> Value {
    downcast::<Cycler>(&cycler).inspect(|cycler| cycler.position.store(0, Relaxed));
    Value::None
}

fn nth_in_cycle(items: &[Value], position: usize) -> Option<Value> {
    items.get(position.checked_rem(items.len())?).cloned()
}

/// `loop`.
pub(crate) struct Loop {
    items: List,
    pub(super) index: AtomicUsize,
    pub(super) depth: usize,
    pub(super) recursion: Option<(Arc<For>, Outer)>,
    last_watched: Mutex<Option<Vec<Value>>>,
}

impl Loop {
    pub(super) fn new(items: List, depth: usize, recursion: Option<(Arc<For>, Outer)>) -> Loop {
        Loop { items, index: AtomicUsize::new(0), depth, recursion, last_watched: Mutex::new(None) }
    }

    fn neighbour(&self, index: Option<usize>, which: &str) -> Value {
        let found = index.and_then(|index| self.items.get(index)).cloned();
        found.unwrap_or_else(|| Value::Undefined(Error::undefined(format_args!("there is no {which} item"))))
    }
}

object!(Loop, "LoopContext", |this, key| {
    let (index, length) = (this.index.load(Relaxed), this.items.len());
    Some(match key {
        "index" => (index + 1).into(),
        "index0" => index.into(),
        "first" => (index == 0).into(),
        "last" => (index + 1 == length).into(),
        "length" => length.into(),
        "revindex" => (length - index).into(),
        "revindex0" => (length - index - 1).into(),
        "depth" => (this.depth + 1).into(),
        "depth0" => this.depth.into(),
        "previtem" => this.neighbour(index.checked_sub(1), "previous"),
        "nextitem" => this.neighbour(Some(index + 1), "next"),
        _ => return None,
    })
});

pub(crate) const LOOP_METHODS: &[Builtin] = &[builtin!(cycle(state, items)), builtin!(changed(state, values))];

fn cycle(Lazy(state): Lazy, items: &[Value]) -> Result<Value> {
    let item = downcast::<Loop>(&state).and_then(|state| nth_in_cycle(items, state.index.load(Relaxed)));
    item.ok_or_else(|| Error::new("no items for cycling given"))
}

fn changed(Lazy(state): Lazy, Rest(values): Rest) -> bool {
    downcast::<Loop>(&state).is_some_and(|state| state.last_watched.lock().replace(values.clone()) != Some(values))
}
