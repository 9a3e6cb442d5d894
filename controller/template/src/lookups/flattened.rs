//! `with_flattened: [a, [b, [c]]]` gives `a`, `b` and `c`.

use ferrible_value::Value;

use crate::builtin::{Builtin, Rest, builtin};

pub(super) const LOOKUP: Builtin = builtin!(["community.general.flattened"] => flattened(terms));

fn flattened(Rest(terms): Rest) -> Vec<Value> {
    let mut flat = Vec::new();
    gather(&terms, &mut flat);
    flat
}

/// The words `None` and `null` end the list that they are in.
fn gather(terms: &[Value], flat: &mut Vec<Value>) {
    for term in terms.iter().take_while(|term| !matches!(term.as_str(), Some("None" | "null"))) {
        match term {
            Value::List(inner) => gather(inner, flat),
            other => flat.push(other.clone()),
        }
    }
}
