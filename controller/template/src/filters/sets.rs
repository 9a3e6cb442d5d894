//! Lists as sets. Results are in the order of the input, where ansible-core's are in no fixed order.

use std::collections::HashSet;

use ferrible_value::{List, Value};

use crate::builtin::{Builtin, builtin};

pub(super) const FILTERS: &[Builtin] = &[
    builtin!(union(a, b)),
    builtin!(intersect(a, b)),
    builtin!(difference(a, b)),
    builtin!(symmetric_difference(a, b)),
];

// What is mutable in a value is only remembered answers, which its hash doesn't depend on.
#[allow(clippy::mutable_key_type)]
pub(crate) fn membership(items: &List) -> impl Fn(&Value) -> bool {
    let members: HashSet<&Value, foldhash::fast::RandomState> = items.iter().collect();
    move |item| members.contains(item)
}

/// Python lists a set of small whole numbers in ascending order, and playbooks have come to rely on that.
fn distinct<'v>(items: impl Iterator<Item = &'v Value>) -> Value {
    let mut items: Vec<&Value> = itertools::Itertools::unique(items).collect();
    if items.iter().all(|item| matches!(item, Value::Int(0..8))) {
        items.sort_by_key(|item| item.to_int());
    }
    items.into_iter().collect()
}

/// `[1, 2] | union([2, 3])` is `[1, 2, 3]`.
fn union(a: List, b: List) -> Value {
    distinct(a.iter().chain(&b))
}

/// `[1, 2] | intersect([2, 3])` is `[2]`.
fn intersect(a: List, b: List) -> Value {
    let is_in_b = membership(&b);
    distinct(a.iter().filter(|item| is_in_b(item)))
}

/// `[1, 2] | difference([2, 3])` is `[1]`.
fn difference(a: List, b: List) -> Value {
    let is_in_b = membership(&b);
    distinct(a.iter().filter(|item| !is_in_b(item)))
}

/// `[1, 2] | symmetric_difference([2, 3])` is `[1, 3]`.
fn symmetric_difference(a: List, b: List) -> Value {
    let (is_in_a, is_in_b) = (membership(&a), membership(&b));
    distinct(a.iter().chain(&b).filter(|item| is_in_a(item) != is_in_b(item)))
}
