//! `with_list: [a, [b, c]]` gives `a` and `[b, c]`.

use ferrible_value::Value;

use crate::builtin::{Builtin, Rest, builtin};

pub(super) const LOOKUP: Builtin = builtin!(list(terms));

fn list(Rest(terms): Rest) -> Vec<Value> {
    terms
}
