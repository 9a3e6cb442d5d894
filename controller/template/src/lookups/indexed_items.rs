//! `with_indexed_items: [a, b]` gives `(0, a)` and `(1, b)`.

use ferrible_value::Value;

use crate::builtin::{Builtin, Rest, builtin};
use crate::python::tuple;

pub(super) const LOOKUP: Builtin = builtin!(indexed_items(terms));

fn indexed_items(Rest(terms): Rest) -> Value {
    super::splice(&terms).into_iter().enumerate().map(|(index, item)| tuple(vec![index.into(), item])).collect()
}
