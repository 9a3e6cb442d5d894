//! `with_nested: [[a, b], [1]]` gives `[a, 1]` and `[b, 1]`.

use ferrible_value::{Error, Result, Value};

use crate::builtin::{Builtin, Items, Rest, builtin};
use crate::filters::lists::product;

pub(super) const LOOKUP: Builtin = builtin!(["nested", "community.general.cartesian"] => nested(terms));

fn nested(terms: Rest) -> Result<Value> {
    Ok(product(columns("with_nested", terms)?, 1)?.iter().map(|row| super::splice(row.as_items())).collect())
}

/// Each term as a list, where one that isn't a list is its only item.
pub(super) fn columns(keyword: &str, Rest(terms): Rest) -> Result<Rest<Items>> {
    if terms.is_empty() {
        return Err(Error::new(format_args!("{keyword} requires at least one element in the nested list")));
    }
    let column = |term: &Value| match term {
        Value::Map(map) => map.keys().collect(),
        other => super::splice(std::slice::from_ref(other)).into(),
    };
    Ok(Rest(terms.iter().map(column).map(Items).collect()))
}
