//! `with_together: [[a, b], [1]]` gives `[a, 1]` and `[b, none]`.

use ferrible_value::{Result, Value};

use super::nested::{at_least_one, spliced};
use crate::Templar;
use crate::builtin::{Builtin, Items, Rest, builtin};
use crate::filters::lists::zip_longest;

pub(super) const LOOKUP: Builtin = builtin!(together(templar, terms));

fn together(templar: &Templar, lists: Rest<Items>) -> Result<Value> {
    spliced(
        templar,
        zip_longest(at_least_one(lists, "with_together requires at least one element in each list")?, Value::None),
    )
}
