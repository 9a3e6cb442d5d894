//! Merging and reshaping dictionaries.

use ferrible_value::{Error, List, Map, Result, Text, Value, map};

use super::lists::flatten_into;
use super::selection::fold_case;
use crate::Templar;
use crate::builtin::{Builtin, Keywords, Lazy, Rest, builtin};
use crate::python::compare::sort_by_keys;
use crate::python::container_methods::{self, open_map};
use crate::python::{access, tuple};

pub(super) const FILTERS: &[Builtin] = &[
    builtin!(combine(templar, terms, recursive = false, list_merge = "replace", unknown)),
    builtin!(dict2items(templar, mydict, key_name = "key", value_name = "value")),
    builtin!(items2dict(templar, mylist, key_name = "key", value_name = "value")),
    builtin!(["items"] => container_methods::items(templar, value)),
    builtin!(dictsort(templar, value, case_sensitive = false, by = "key", reverse = false)),
    builtin!(rekey_on_member(data, key, duplicates = "error")),
    builtin!(subelements(obj, subelements, skip_missing = false)),
];

/// `{'a': 1} | combine({'b': 2})` is `{'a': 1, 'b': 2}`.
fn combine(
    templar: &Templar,
    Rest(terms): Rest,
    recursive: bool,
    list_merge: Text,
    unknown: Keywords,
) -> Result<Value> {
    const LIST_MERGES: [&str; 6] = ["replace", "keep", "append", "prepend", "append_rp", "prepend_rp"];
    if !unknown.0.is_empty() {
        return Err(Error::new("'recursive' and 'list_merge' are the only valid keyword arguments"));
    }
    if !LIST_MERGES.contains(&list_merge.as_str()) {
        return Err(Error::new(format_args!("'list_merge' must be one of {}", LIST_MERGES.join(", "))));
    }
    let mut layers = Vec::with_capacity(terms.len());
    flatten_into(templar, &terms, 1, true, &mut layers)?;
    // From the top down, which decides the order of keys and of merged lists.
    let mut layers = layers.into_iter().rev();
    let top = layers.next().unwrap_or_else(|| Map::new().into());
    layers.try_fold(top, |upper, lower| match (lower, &upper) {
        (Value::Map(lower), Value::Map(upper)) => Ok(merge(lower, upper, recursive, &list_merge).into()),
        (lower, upper) => Err(Error::new(format_args!(
            "failed to combine variables, expected dicts but got a '{}' and a '{}'.",
            lower.type_name(),
            upper.type_name()
        ))),
    })
}

/// `lower | combine(upper, recursive=.., list_merge=..)`.
pub fn merge(mut lower: Map, upper: &Map, recursive: bool, list_merge: &str) -> Map {
    if lower.is_empty() || lower == *upper {
        return upper.clone();
    }
    for (key, above) in upper {
        let merged = match (lower.get(key), above) {
            (Some(Value::Map(below)), Value::Map(above)) if recursive => {
                merge(below.clone(), above, true, list_merge).into()
            }
            (Some(Value::List(below)), Value::List(above)) if list_merge != "replace" => {
                merge_lists(below, above, list_merge)
            }
            _ => above.clone(),
        };
        lower.insert(key.clone(), merged);
    }
    lower
}

fn merge_lists(below: &List, above: &List, list_merge: &str) -> Value {
    let kept = below.iter().filter(|item| !list_merge.ends_with("_rp") || !above.contains(item));
    match list_merge {
        "append" | "append_rp" => kept.chain(above).collect(),
        "prepend" | "prepend_rp" => above.iter().chain(kept).collect(),
        _ => below.clone().into(),
    }
}

/// `{'a': 1} | dict2items` is `[{'key': 'a', 'value': 1}]`.
pub(crate) fn dict2items(templar: &Templar, Lazy(dict): Lazy, key_name: Value, value_name: Value) -> Result<List> {
    match templar.open(&dict)? {
        Value::Map(map) => Ok(map.iter().map(|(key, value)| map! { &key_name => key, &value_name => value }).collect()),
        other => Err(Error::new(format_args!("dict2items requires a dictionary, got {} instead.", other.type_name()))),
    }
}

/// `[{'key': 'a', 'value': 1}] | items2dict` is `{'a': 1}`.
fn items2dict(templar: &Templar, Lazy(list): Lazy, key_name: Value, value_name: Value) -> Result<Map> {
    let refuse = |wanted: &str, got: &Value| {
        Error::new(format_args!("items2dict requires {wanted}, got {} instead.", got.type_name()))
    };
    let entry = |item: &Value| {
        if templar.peek(item)?.as_map().is_none() {
            return Err(refuse("a list of dictionaries", item));
        }
        match (access::entry(templar, item, &key_name)?, access::entry(templar, item, &value_name)?) {
            (Some(key), Some(value)) => Ok((access::key(templar, &key)?, value)),
            _ => Err(Error::new(format_args!(
                "items2dict requires each dictionary in the list to contain the keys '{key_name}' and '{value_name}'."
            ))),
        }
    };
    templar.open(&list)?.as_list().ok_or_else(|| refuse("a list", &list))?.iter().map(entry).collect()
}

/// `{'b': 1, 'a': 2} | dictsort` is `[('a', 2), ('b', 1)]`.
fn dictsort(templar: &Templar, Lazy(dict): Lazy, case_sensitive: bool, by: Text, reverse: bool) -> Result<Value> {
    if by != "key" && by != "value" {
        return Err(Error::new("You can only sort by either \"key\" or \"value\""));
    }
    let keyed = |(key, value): (&Value, &Value)| {
        let compared = templar.resolve(if by == "key" { key } else { value })?;
        Ok((fold_case(compared, case_sensitive), tuple(vec![key.clone(), value.clone()])))
    };
    let keyed = open_map(templar, &dict)?.iter().map(keyed).collect::<Result<_>>()?;
    Ok(sort_by_keys(keyed, reverse)?.into_iter().map(|(_, pair)| pair).collect())
}

/// A list's items, or a dictionary's values.
fn records(data: &Value) -> Option<Vec<&Value>> {
    data.as_list().map(|list| list.iter().collect()).or_else(|| data.as_map().map(|map| map.values().collect()))
}

/// `[{'id': 'a'}] | rekey_on_member('id')` is `{'a': {'id': 'a'}}`.
fn rekey_on_member(data: Value, member: Value, duplicates: Text) -> Result<Map> {
    if duplicates != "error" && duplicates != "overwrite" {
        return Err(Error::new(format_args!(
            "duplicates parameter to rekey_on_member has unknown value '{duplicates}'"
        )));
    }
    let mut rekeyed = Map::new();
    for record in records(&data).ok_or_else(|| Error::new("Type is not a valid list, set, or dict"))? {
        let fields = record.as_map().ok_or_else(|| Error::new("List item is not a valid dict"))?;
        let key = fields.get(&member).ok_or_else(|| Error::new(format_args!("Key {member:?} was not found.")))?;
        if rekeyed.insert(key, record).is_some() && duplicates == "error" {
            return Err(Error::new(format_args!("Key {key:?} is not unique, cannot convert to dict.")));
        }
    }
    Ok(rekeyed)
}

/// `users | subelements('keys')` pairs each user with each of their keys.
fn subelements(data: Value, path: Value, skip_missing: bool) -> Result<Vec<Value>> {
    let records = records(&data).ok_or_else(|| Error::new("obj must be a list of dicts or a nested dict"))?;
    let path: List = match path {
        Value::Str(dotted) => dotted.split('.').collect(),
        Value::List(steps) => steps,
        _ => return Err(Error::new("subelements must be a list or a string")),
    };
    let mut pairs = Vec::new();
    for record in records {
        let children = children_at(record, &path, skip_missing)?;
        pairs.extend(children.iter().map(|child| tuple(vec![record.clone(), child.clone()])));
    }
    Ok(pairs)
}

/// The list that a path of keys leads to.
pub(crate) fn children_at<'v>(record: &'v Value, path: &[Value], skip_missing: bool) -> Result<&'v [Value]> {
    let mut part = record;
    for step in path {
        let not_a_dict = || Error::new(format_args!("the key {step} should point to a dictionary, got {part:?}"));
        match part.as_map().ok_or_else(not_a_dict)?.get(step) {
            Some(inner) => part = inner,
            None if skip_missing => return Ok(&[]),
            None => return Err(Error::new(format_args!("could not find {step:?} key in iterated item {part:?}"))),
        }
    }
    let last = path.last().unwrap_or(&Value::None);
    part.as_list()
        .map(|list| &**list)
        .ok_or_else(|| Error::new(format_args!("the key {last:?} should point to a list, got {part:?}")))
}
