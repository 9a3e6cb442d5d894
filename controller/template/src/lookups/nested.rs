//! `with_nested: [[a, b], [1]]` gives `[a, 1]` and `[b, 1]`.

use ferrible_value::{Error, Result, Value};

use crate::Templar;
use crate::builtin::{Builtin, Items, Rest, builtin};
use crate::filters::lists::product;

pub(super) const LOOKUP: Builtin = builtin!(["nested", "community.general.cartesian"] => nested(templar, terms));

fn nested(templar: &Templar, lists: Rest<Items>) -> Result<Value> {
    spliced(templar, product(at_least_one(lists, "with_nested requires at least one element in the nested list")?, 1)?)
}

pub(super) fn at_least_one(lists: Rest<Items>, refusal: &str) -> Result<Rest<Items>> {
    if lists.0.is_empty() {
        return Err(Error::new(refusal));
    }
    Ok(lists)
}

/// A list within a row becomes part of the row.
pub(super) fn spliced(templar: &Templar, rows: Vec<Value>) -> Result<Value> {
    rows.iter().map(|row| Ok(super::splice(templar.resolve(row)?.as_items()))).collect()
}
