//! `with_random_choice: [a, b]` gives one of them.

use ferrible_value::{Result, Value};

use crate::Templar;
use crate::builtin::{Builtin, Rest, builtin};
use crate::python::random::Random;

pub(super) const LOOKUP: Builtin = builtin!(random_choice(templar, terms));

fn random_choice(templar: &Templar, Rest(mut terms): Rest) -> Result<Vec<Value>> {
    if terms.is_empty() {
        return Ok(terms);
    }
    Ok(vec![terms.swap_remove(Random::new(templar, None)?.index(terms.len())?)])
}
