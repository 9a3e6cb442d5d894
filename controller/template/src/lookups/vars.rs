//! `lookup('vars', 'port_' ~ name)` reads a variable whose name is worked out.

use ferrible_value::{Error, Result, Value};

use crate::Templar;
use crate::builtin::{Builtin, Given, Rest, builtin};

pub(super) const LOOKUP: Builtin = builtin!(vars(templar, terms, default));

fn vars(templar: &Templar, Rest(names): Rest, Given(default): Given) -> Result<Value> {
    let default = default.filter(|default| !default.is_none());
    let read = |name: &Value| {
        let not_text = || Error::new(format_args!("Variable name must be 'str' not '{}'.", name.type_name()));
        let found = templar.lazy_variable(name.as_str().ok_or_else(not_text)?)?.or_else(|| default.clone());
        Ok(found.unwrap_or_else(|| {
            Value::Undefined(Error::undefined(format_args!("No variable named {name:?} was found.")))
        }))
    };
    names.iter().map(read).collect()
}
