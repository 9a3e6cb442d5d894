//! `lookup('env', 'HOME')` reads the controller's environment.

use std::collections::BTreeMap;

use ferrible_pycompat::text;
use ferrible_value::{Error, Result, Source, Text, Value};
use parking_lot::Mutex;

use crate::builtin::{Builtin, Lazy, Rest, builtin};

pub(super) const LOOKUP: Builtin = builtin!(env(terms, default = ""));

fn env(Rest(names): Rest<Text>, Lazy(default): Lazy) -> Result<Value> {
    let read = |name: &Text| {
        let name = name.split_whitespace().next().unwrap_or_default();
        match (std::env::var_os(text::to_os(name)), &default) {
            (Some(value), _) => Ok(Text::from(text::from_os(&value)).at(source_of(name).at(0, 0)).into()),
            (None, Value::Undefined(_)) => {
                Err(Error::undefined(format_args!("The environment variable '{name}' is not set.")))
            }
            (None, default) => Ok(default.clone()),
        }
    };
    names.iter().map(read).collect()
}

/// A source lasts as long as the process, so each variable gets one only.
fn source_of(name: &str) -> Source {
    static SOURCES: Mutex<BTreeMap<String, Source>> = Mutex::new(BTreeMap::new());
    let describe = || Source::described(&format!("<environment variable '{name}'>"));
    *SOURCES.lock().entry(name.to_owned()).or_insert_with(describe)
}
