//! `lookup('env', 'HOME')` reads the controller's environment.

use ferrible_pycompat::text;
use ferrible_value::{Error, Result, Text, Value};

use crate::builtin::{Builtin, Lazy, Rest, builtin};

pub(super) const LOOKUP: Builtin = builtin!(env(terms, default = ""));

fn env(Rest(names): Rest<Text>, Lazy(default): Lazy) -> Result<Value> {
    let read = |name: &Text| {
        let name = name.split_whitespace().next().unwrap_or_default();
        match (std::env::var_os(text::to_os(name)), &default) {
            (Some(value), _) => Ok(text::from_os(&value).into()),
            (None, Value::Undefined(_)) => {
                Err(Error::undefined(format_args!("The environment variable '{name}' is not set.")))
            }
            (None, default) => Ok(default.clone()),
        }
    };
    names.iter().map(read).collect()
}
