//! Measuring, cutting and combining lists.

use ferrible_value::{Error, List, Result, Value};
use itertools::Itertools;

use super::selection::Path;
use crate::builtin::{Builtin, Items, Lazy, Rest, builtin};
use crate::python::operators::Operator;
use crate::python::{access, count, tuple};
use crate::{Templar, limits};

pub(super) const FILTERS: &[Builtin] = &[
    builtin!(["length", "count"] => length(templar, value)),
    builtin!(list(value)),
    builtin!(first(templar, seq)),
    builtin!(last(templar, seq)),
    builtin!(reverse(templar, value)),
    builtin!(sum(templar, iterable, attribute, start = 0)),
    builtin!(flatten(templar, mylist, levels, skip_nulls = true)),
    builtin!(batch(value, linecount, fill_with)),
    builtin!(slice(value, slices, fill_with)),
    builtin!(zip(lists, strict = false)),
    builtin!(zip_longest(lists, fillvalue = Value::None)),
    builtin!(product(lists, repeat = 1)),
    builtin!(permutations(iterable, r)),
    builtin!(combinations(iterable, r)),
];

/// `'abc' | length` is `3`.
fn length(templar: &Templar, Lazy(value): Lazy) -> Result<usize> {
    match templar.peek(&value)? {
        Value::Str(text) => Ok(text.chars().count()),
        Value::List(list) => Ok(list.len()),
        Value::Map(map) => Ok(map.len()),
        Value::Bytes(bytes) => Ok(bytes.len()),
        other => Err(Error::new(format_args!("object of type '{}' has no len()", other.type_name()))),
    }
}

/// `'ab' | list` is `['a', 'b']`.
fn list(Items(items): Items) -> Result<List> {
    match items.needs_rendering().then(|| items.iter().find(|item| matches!(item, Value::Undefined(_)))).flatten() {
        Some(Value::Undefined(error)) => Err(error.clone()),
        _ => Ok(if items.is_tuple() { items.iter().collect() } else { items }),
    }
}

fn end_item(templar: &Templar, value: Value, index: i64, which: &str) -> Result<Value> {
    let items = if matches!(value.type_name(), "list" | "str") { value } else { templar.iterate(&value)?.into() };
    access::entry(templar, &items, &index.into())?
        .ok_or_else(|| Error::undefined(format_args!("No {which} item, sequence was empty.")))
}

/// `[1, 2] | first` is `1`.
fn first(templar: &Templar, Lazy(value): Lazy) -> Result<Value> {
    end_item(templar, value, 0, "first")
}

/// `[1, 2] | last` is `2`.
fn last(templar: &Templar, Lazy(value): Lazy) -> Result<Value> {
    end_item(templar, value, -1, "last")
}

/// `[1, 2] | reverse` is `[2, 1]`, and `'ab' | reverse` is `'ba'`.
fn reverse(templar: &Templar, Lazy(value): Lazy) -> Result<Value> {
    match templar.peek(&value)? {
        Value::Str(text) => Ok(text.chars().rev().collect::<String>().into()),
        _ => Ok(templar.iterate(&value)?.iter().rev().collect()),
    }
}

/// `[1, 2] | sum` is `3`, and `[[1], [2]] | sum(start=[])` is `[1, 2]`.
fn sum(templar: &Templar, Items(items): Items, attribute: Option<Path>, start: Value) -> Result<Value> {
    let path = attribute.unwrap_or_default();
    items.iter().try_fold(start, |total, item| match (total, templar.open(&path.follow(templar, item)?)?) {
        // In place, so that joining many lists isn't quadratic.
        (Value::List(mut total), Value::List(more)) => {
            total.items_mut().extend_from_slice(&more);
            limits::check_items(total.len()).map(|()| total.into())
        }
        (total, part) => Operator::Add.apply(templar, &total, &part),
    })
}

/// `[1, [2, [3]], none] | flatten` is `[1, 2, 3]`.
fn flatten(templar: &Templar, Items(items): Items, levels: Option<i64>, skip_nulls: bool) -> Result<Vec<Value>> {
    let mut flat = Vec::with_capacity(items.len());
    flatten_into(templar, &items, levels.unwrap_or(i64::MAX), skip_nulls, &mut flat)?;
    Ok(flat)
}

pub(crate) fn flatten_into(
    templar: &Templar,
    items: &[Value],
    levels: i64,
    skip_nulls: bool,
    flat: &mut Vec<Value>,
) -> Result<()> {
    for item in items {
        match item {
            Value::Undefined(error) => return Err(error.clone()),
            _ if skip_nulls && (item.is_none() || matches!(item.as_str(), Some("None" | "null"))) => {}
            _ if levels > 0 && item.type_name() == "list" => {
                templar.nested(|| flatten_into(templar, &templar.iterate(item)?, levels - 1, skip_nulls, flat))?;
            }
            _ => flat.push(item.clone()),
        }
    }
    limits::check_items(flat.len())
}

fn positive(number: i64) -> Result<usize> {
    limits::check_items(count(number))?;
    if number > 0 { Ok(count(number)) } else { Err(Error::new("the size must be at least 1")) }
}

fn filled(items: &[Value], length: usize, filler: &Option<Value>) -> Value {
    items.iter().chain(filler.iter().cycle()).take(length).collect()
}

/// `[1, 2, 3] | batch(2)` is `[[1, 2], [3]]`.
fn batch(Items(items): Items, size: i64, filler: Option<Value>) -> Result<Value> {
    let size = positive(size)?;
    Ok(items.chunks(size).map(|chunk| filled(chunk, size, &filler)).collect())
}

/// `[1, 2, 3] | slice(2)` is `[[1, 2], [3]]`: that many columns.
fn slice(Items(items): Items, columns: i64, filler: Option<Value>) -> Result<Value> {
    let columns = positive(columns)?;
    let (shortest, longer) = (items.len() / columns, items.len() % columns);
    let start = |column: usize| column * shortest + column.min(longer);
    Ok((0..columns).map(|column| filled(&items[start(column)..start(column + 1)], shortest + 1, &filler)).collect())
}

fn rows(lists: &[Items], length: usize, filler: &Value) -> Vec<Value> {
    (0..length)
        .map(|index| tuple(lists.iter().map(|list| list.0.get(index).unwrap_or(filler).clone()).collect()))
        .collect()
}

/// `[1, 2] | zip('ab')` is `[(1, 'a'), (2, 'b')]`.
fn zip(Rest(lists): Rest<Items>, strict: bool) -> Result<Vec<Value>> {
    let lengths = lists.iter().map(|list| list.0.len());
    if strict && !lengths.clone().all_equal() {
        return Err(Error::new("zip() was given lists of different lengths"));
    }
    Ok(rows(&lists, lengths.min().unwrap_or(0), &Value::None))
}

/// `[1, 2] | zip_longest('a')` is `[(1, 'a'), (2, none)]`.
pub(crate) fn zip_longest(Rest(lists): Rest<Items>, filler: Value) -> Vec<Value> {
    rows(&lists, lists.iter().map(|list| list.0.len()).max().unwrap_or(0), &filler)
}

/// Refuses at once when `rows` rows of `width` items would be too many.
fn table<'v>(count: f64, width: usize, rows: impl Iterator<Item = Vec<&'v Value>>) -> Result<Vec<Value>> {
    limits::check_items((count * width.max(1) as f64) as usize)?;
    Ok(rows.map(|row| tuple(row.into_iter().cloned().collect())).collect())
}

/// `[1, 2] | product('a')` is `[(1, 'a'), (2, 'a')]`.
pub(crate) fn product(Rest(lists): Rest<Items>, repeat: i64) -> Result<Vec<Value>> {
    let width = lists.len().saturating_mul(count(repeat));
    limits::check_items(width)?;
    let factors = lists.iter().cycle().take(width).map(|list| list.0.iter());
    table(factors.clone().map(|factor| factor.len() as f64).product(), width, factors.multi_cartesian_product())
}

/// `[1, 2] | permutations` is `[(1, 2), (2, 1)]`.
fn permutations(Items(items): Items, length: Option<i64>) -> Result<Vec<Value>> {
    let length = length.map_or(items.len(), count).min(items.len() + 1);
    table((0..length).map(|taken| (items.len() - taken) as f64).product(), length, items.iter().permutations(length))
}

/// `[1, 2, 3] | combinations(2)` is `[(1, 2), (1, 3), (2, 3)]`.
fn combinations(Items(items): Items, length: i64) -> Result<Vec<Value>> {
    let length = count(length).min(items.len() + 1);
    let ways = (0..length).map(|taken| (items.len() - taken) as f64 / (taken + 1) as f64).product();
    table(ways, length, items.iter().combinations(length))
}
