//! `with_together: [[a, b], [1]]` gives `[a, 1]` and `[b, none]`.

use ferrible_value::{Result, Value};

use crate::builtin::{Builtin, Rest, builtin};
use crate::filters::lists::zip_longest;

pub(super) const LOOKUP: Builtin = builtin!(together(terms));

fn together(terms: Rest) -> Result<Value> {
    let rows = zip_longest(super::nested::columns("with_together", terms)?, Value::None);
    Ok(rows.iter().map(|row| super::splice(row.as_items())).collect())
}
