//! `with_items: [a, [b, c]]` gives `a`, `b` and `c`.

use ferrible_value::Value;

use crate::builtin::{Builtin, Rest, builtin};

pub(super) const LOOKUP: Builtin = builtin!(items(terms));

fn items(Rest(terms): Rest) -> Vec<Value> {
    super::splice(&terms)
}
