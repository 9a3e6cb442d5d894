//! The methods of `list` and `dict`.

use ferrible_value::{Error, List, Map, Result, Value};

use super::compare::{equal, sort_by_keys};
use super::{access, tuple};
use crate::builtin::{Builtin, Given, Items, Keywords, Lazy, builtin, expected};
use crate::lazy::{Container, downcast};
use crate::{Templar, limits};

pub(super) const LIST: &[Builtin] = &[
    builtin!(append(list, item)),
    builtin!(extend(list, items)),
    builtin!(insert(list, index, item)),
    builtin!(["pop"] => pop_item(templar, list, index = -1)),
    builtin!(remove(templar, list, item)),
    builtin!(index(templar, list, item)),
    builtin!(count(templar, list, item)),
    builtin!(sort(templar, list, reverse = false)),
    builtin!(reverse(list)),
    builtin!(clear(list)),
    builtin!(copy(templar, list)),
];

pub(super) const DICT: &[Builtin] = &[
    builtin!(get(templar, dict, key, default = Value::None)),
    builtin!(items(templar, dict)),
    builtin!(keys(templar, dict)),
    builtin!(values(templar, dict)),
    builtin!(update(templar, dict, other, keywords)),
    builtin!(["pop"] => pop_entry(templar, dict, key, default)),
    builtin!(popitem(templar, dict)),
    builtin!(setdefault(templar, dict, key, default = Value::None)),
    builtin!(fromkeys(dict, keys, value = Value::None)),
    builtin!(clear(dict)),
    builtin!(copy(templar, dict)),
];

pub(crate) fn is_mutator(method: &str) -> bool {
    const MUTATORS: [&str; 11] =
        ["append", "extend", "insert", "pop", "remove", "sort", "reverse", "clear", "update", "popitem", "setdefault"];
    MUTATORS.contains(&method)
}

/// Changes the receiver in place. One without an identity is a temporary, which nothing will look at again.
fn change<T>(receiver: &Value, edit: impl FnOnce(&mut Value) -> Result<T>) -> Result<T> {
    match downcast::<Container>(receiver).filter(|container| container.owner != crate::lazy::Owner::NOBODY) {
        Some(container) => edit(&mut container.contents.lock()),
        None => edit(&mut downcast::<Container>(receiver).map_or_else(|| receiver.clone(), Container::snapshot)),
    }
}

fn change_list(list: &Value, edit: impl FnOnce(&mut Vec<Value>)) -> Result<Value> {
    change(list, |contents| match contents {
        Value::List(list) if !list.is_tuple() => {
            edit(list.items_mut());
            limits::check_items(list.len()).map(|()| Value::None)
        }
        other => Err(Error::new(format_args!("a {} cannot be changed", super::type_name(other)))),
    })
}

fn change_dict(dict: &Value, edit: impl FnOnce(&mut Map)) -> Result<Value> {
    change(dict, |contents| match contents {
        Value::Map(map) => {
            edit(map);
            Ok(Value::None)
        }
        other => Err(Error::new(format_args!("a {} cannot be changed", other.type_name()))),
    })
}

/// A method that is given something undefined is not called.
fn defined(value: Value) -> Result<Value> {
    if let Value::Undefined(error) = value { Err(error) } else { Ok(value) }
}

fn append(Lazy(list): Lazy, Lazy(item): Lazy) -> Result<Value> {
    let item = defined(item)?;
    change_list(&list, |items| items.push(item))
}

fn extend(Lazy(list): Lazy, Items(more): Items) -> Result<Value> {
    more.iter().cloned().try_for_each(|item| defined(item).map(drop))?;
    change_list(&list, |items| items.extend_from_slice(&more))
}

fn insert(Lazy(list): Lazy, index: i64, Lazy(item): Lazy) -> Result<Value> {
    let item = defined(item)?;
    change_list(&list, |items| {
        let index = if index < 0 { index + items.len() as i64 } else { index };
        items.insert(super::count(index).min(items.len()), item);
    })
}

fn pop_item(templar: &Templar, Lazy(list): Lazy, index: Value) -> Result<Value> {
    let item = access::entry(templar, &list, &index)?.ok_or_else(|| Error::new("pop index out of range"))?;
    change_list(&list, |items| drop(access::position(&index, items.len()).map(|position| items.remove(position))))?;
    Ok(item)
}

fn remove(templar: &Templar, Lazy(list): Lazy, item: Value) -> Result<Value> {
    let position = index(templar, Items(templar.iterate(&list)?), item)?;
    change_list(&list, |items| drop(items.remove(position)))
}

fn index(templar: &Templar, Items(items): Items, wanted: Value) -> Result<usize> {
    for (position, item) in items.iter().enumerate() {
        if equal(templar, item, &wanted)? {
            return Ok(position);
        }
    }
    Err(Error::new(format_args!("{wanted:?} is not in list")))
}

fn count(templar: &Templar, Items(items): Items, wanted: Value) -> Result<usize> {
    items.iter().map(|item| equal(templar, item, &wanted).map(usize::from)).sum()
}

fn sort(templar: &Templar, Lazy(list): Lazy, reverse: bool) -> Result<Value> {
    let keyed =
        templar.iterate(&list)?.iter().map(|item| Ok((templar.resolve(item)?, item.clone()))).collect::<Result<_>>()?;
    let sorted = sort_by_keys(keyed, reverse)?;
    change_list(&list, |items| *items = sorted.into_iter().map(|(_, item)| item).collect())
}

fn reverse(Lazy(list): Lazy) -> Result<Value> {
    change_list(&list, |items| items.reverse())
}

fn clear(Lazy(container): Lazy) -> Result<Value> {
    match container.type_name() {
        "list" => change_list(&container, Vec::clear),
        _ => change_dict(&container, |map| *map = Map::new()),
    }
}

fn copy(templar: &Templar, Lazy(container): Lazy) -> Result<Value> {
    templar.open(&container)
}

/// A mapping with its own entries prepared.
pub(crate) fn open_map(templar: &Templar, dict: &Value) -> Result<Map> {
    match templar.open(dict)? {
        Value::Map(map) => Ok(map),
        other => Err(expected("a mapping", &other)),
    }
}

fn get(templar: &Templar, Lazy(dict): Lazy, key: Value, Lazy(default): Lazy) -> Result<Value> {
    let found = access::entry(templar, &dict, &key)?;
    // `hostvars` answers for a host that it lacks with an undefined value of its own.
    let is_absent = |found: &Value| matches!(found, Value::Undefined(_)) && dict.type_name() == "HostVars";
    Ok(found.filter(|found| !is_absent(found)).unwrap_or(defined(default)?))
}

pub(crate) fn items(templar: &Templar, Lazy(dict): Lazy) -> Result<Value> {
    let pair = |(key, value): (&Value, &Value)| Ok(tuple(vec![key.clone(), value.clone()]));
    open_map(templar, &dict)?.iter().map(pair).collect()
}

fn keys(templar: &Templar, Lazy(dict): Lazy) -> Result<List> {
    templar.iterate(&dict)
}

fn values(templar: &Templar, Lazy(dict): Lazy) -> Result<Value> {
    Ok(open_map(templar, &dict)?.values().collect())
}

/// `dict(source, **keywords)`, where the source is a mapping or a list of pairs.
pub(crate) fn entries_from(templar: &Templar, source: Option<Lazy>, keywords: Keywords) -> Result<Map> {
    let pair = |item: &Value| match &*templar.iterate(item)? {
        [key, value] => Ok((access::key(templar, key)?, value.clone())),
        other => Err(Error::new(format_args!(
            "dictionary update sequence element has length {}; 2 is required",
            other.len()
        ))),
    };
    let mut entries = match source.map(|source| templar.open(&source.0)).transpose()? {
        Some(Value::Map(map)) => map,
        Some(pairs) => templar.iterate(&pairs)?.iter().map(pair).collect::<Result<_>>()?,
        None => Map::new(),
    };
    for (name, value) in keywords.0 {
        entries.insert(name, value);
    }
    Ok(entries)
}

fn update(templar: &Templar, Lazy(dict): Lazy, other: Option<Lazy>, keywords: Keywords) -> Result<Value> {
    let entries = entries_from(templar, other, keywords)?;
    entries.values().cloned().try_for_each(|value| defined(value).map(drop))?;
    change_dict(&dict, |map| map.update(&entries))
}

fn pop_entry(templar: &Templar, Lazy(dict): Lazy, key: Value, Given(default): Given) -> Result<Value> {
    let value = access::entry(templar, &dict, &key)?.or(default).ok_or_else(|| Error::new(format_args!("{key:?}")))?;
    change_dict(&dict, |map| drop(map.remove(&key)))?;
    Ok(value)
}

fn popitem(templar: &Templar, Lazy(dict): Lazy) -> Result<Value> {
    let key = templar.iterate(&dict)?.last().cloned().ok_or_else(|| Error::new("popitem(): dictionary is empty"))?;
    Ok(tuple(vec![key.clone(), pop_entry(templar, Lazy(dict), key, Given(None))?]))
}

fn setdefault(templar: &Templar, Lazy(dict): Lazy, key: Value, Lazy(default): Lazy) -> Result<Value> {
    let (key, default) = (access::key(templar, &key)?, defined(default)?);
    change_dict(&dict, |map| {
        map.entries_mut().entry(key.clone()).or_insert_with(|| default.clone());
    })?;
    Ok(access::entry(templar, &dict, &key)?.unwrap_or(default))
}

fn fromkeys(_: Lazy, keys: List, Lazy(value): Lazy) -> Map {
    keys.iter().map(|key| (key, &value)).collect()
}
