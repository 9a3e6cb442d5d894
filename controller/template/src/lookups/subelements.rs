//! `with_subelements: ["{{ users }}", keys]` pairs each user, less their keys, with each of those keys.

use ferrible_value::{Error, Result, Value};

use crate::builtin::{Builtin, Rest, builtin};
use crate::filters::dictionaries::children_at;
use crate::python::tuple;

pub(super) const LOOKUP: Builtin = builtin!(subelements(terms));

fn subelements(Rest(terms): Rest) -> Result<Vec<Value>> {
    let misuse =
        |detail: &str| Error::new(format_args!("subelements lookup expects a list of two or three items, {detail}"));
    let (data, path, flags) = match terms.as_slice() {
        [data, path] => (data, path, None),
        [data, path, flags] => {
            (data, path, Some(flags.as_map().ok_or_else(|| misuse("the optional third item must be a dict of flags"))?))
        }
        _ => return Err(misuse("and got another number")),
    };
    let records: Vec<&Value> = match (data, path) {
        (Value::Map(result), Value::Str(_)) if result.flag("skipped") => Vec::new(),
        (Value::Map(map), Value::Str(_)) => map.values().collect(),
        (Value::List(list), Value::Str(_)) => list.iter().collect(),
        _ => return Err(misuse("first a dict or a list, second a string pointing to the subkey")),
    };
    let path: Vec<Value> = path.to_text().split('.').map(Value::from).collect();
    let skip_missing = flags.and_then(|flags| flags.get("skip_missing")?.to_bool()).unwrap_or(false);
    let mut pairs = Vec::new();
    for record in records {
        let not_a_dict = || Error::new(format_args!("subelements lookup expects a dictionary, got '{record}'"));
        let mut holders =
            (0..path.len()).map(|depth| path[..depth].iter().try_fold(record, |part, key| part.as_map()?.get(key)));
        let is_missing = holders.any(|holder| holder.and_then(Value::as_map).is_none());
        if record.as_map().ok_or_else(not_a_dict)?.flag("skipped") || (skip_missing && is_missing) {
            continue;
        }
        let parent = without(record, &path);
        pairs.extend(
            children_at(record, &path, skip_missing)?.iter().map(|child| tuple(vec![parent.clone(), child.clone()])),
        );
    }
    Ok(pairs)
}

fn without(record: &Value, path: &[Value]) -> Value {
    let (Value::Map(mut map), [key, deeper @ ..]) = (record.clone(), path) else { return record.clone() };
    match map.get(key).filter(|_| !deeper.is_empty()).map(|inner| without(inner, deeper)) {
        Some(inner) => map.insert(key, inner),
        None => map.remove(key),
    };
    map.into()
}
