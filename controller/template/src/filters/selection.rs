//! Picking from a list's items, by attribute, filter or test.

use ferrible_value::{Error, List, Map, Result, Text, Value};

use crate::builtin::{Builtin, FromValue, Items, Keywords, Lazy, builtin};
use crate::predicates::is_defined;
use crate::python::compare::{is_less, sort_by_keys};
use crate::python::{access, tuple};
use crate::{PluginKind, Templar};

pub(super) const FILTERS: &[Builtin] = &[
    builtin!(map(templar, value, arguments, keywords)),
    builtin!(select(templar, value, arguments, keywords)),
    builtin!(reject(templar, value, arguments, keywords)),
    builtin!(selectattr(templar, value, attribute, arguments, keywords)),
    builtin!(rejectattr(templar, value, attribute, arguments, keywords)),
    builtin!(extract(templar, item, container, morekeys)),
    builtin!(sort(templar, value, reverse = false, case_sensitive = false, attribute)),
    builtin!(unique(templar, value, case_sensitive, attribute)),
    builtin!(min(templar, value, case_sensitive = false, attribute)),
    builtin!(max(templar, value, case_sensitive = false, attribute)),
    builtin!(groupby(templar, value, attribute, default, case_sensitive = false)),
];

/// The way from an item to one of its parts, written as `'address.0.city'`.
#[derive(Default)]
pub(crate) struct Path(Vec<Value>);

impl FromValue for Path {
    fn from_value(templar: &Templar, value: &Value) -> Result<Path> {
        let step = |step: &str| step.parse::<u32>().map_or_else(|_| step.into(), Value::from);
        Ok(Path(match templar.resolve(value)? {
            Value::Str(dotted) => dotted.split('.').map(step).collect(),
            key => vec![key],
        }))
    }
}

impl Path {
    pub fn follow(&self, templar: &Templar, item: &Value) -> Result<Value> {
        self.follow_or(templar, item, None)
    }

    fn follow_or(&self, templar: &Templar, item: &Value, default: Option<&Value>) -> Result<Value> {
        self.0.iter().try_fold(item.clone(), |holder, step| {
            let part = access::item(templar, &holder, step)?;
            Ok(default.filter(|_| !is_defined(&part)).cloned().unwrap_or(part))
        })
    }

    /// The part, rendered, as it is compared when sorting.
    fn key(&self, templar: &Templar, item: &Value, case_sensitive: bool) -> Result<Value> {
        Ok(fold_case(templar.resolve(&self.follow(templar, item)?)?, case_sensitive))
    }
}

pub(super) fn fold_case(key: Value, case_sensitive: bool) -> Value {
    match &key {
        Value::Str(text) if !case_sensitive && text.contains(char::is_uppercase) => text.to_lowercase().into(),
        _ => key,
    }
}

/// As in Jinja, something false, such as `none`, has no items.
fn items_of(templar: &Templar, Lazy(value): Lazy) -> Result<List> {
    if templar.is_true(&value)? { templar.iterate(&value) } else { Ok(List::new()) }
}

/// The filter or test that `arguments` starts with the name of, as a function of its subject.
fn applying<'a>(
    templar: &'a Templar,
    kind: PluginKind,
    arguments: &[Value],
    keywords: &'a Keywords,
) -> Result<impl FnMut(Value) -> Result<Value> + use<'a>> {
    let name = arguments.first().ok_or_else(|| Error::new(format_args!("the name of a {kind} is required")))?;
    let callee = templar.env.callee(kind, &templar.text(name)?);
    let mut arguments = arguments.to_vec();
    Ok(move |subject| {
        arguments[0] = subject;
        callee.call(templar, &arguments, &keywords.0)
    })
}

/// `users | map(attribute='name')` lists the names, and `['a'] | map('upper')` is `['A']`.
fn map(templar: &Templar, value: Lazy, arguments: &[Value], keywords: Keywords) -> Result<Value> {
    let items = items_of(templar, value)?;
    let keyword = |name: &str| keywords.0.iter().find(|(key, _)| key == name).map(|(_, value)| value);
    let Some(attribute) = keyword("attribute").filter(|_| arguments.is_empty()) else {
        return items.iter().cloned().map(applying(templar, PluginKind::Filter, arguments, &keywords)?).collect();
    };
    if let Some((name, _)) = keywords.0.iter().find(|(name, _)| name != "attribute" && name != "default") {
        return Err(Error::new(format_args!("Unexpected keyword argument '{name}'")));
    }
    let (path, default) =
        (Path::from_value(templar, attribute)?, keyword("default").filter(|default| !default.is_none()));
    items.iter().map(|item| path.follow_or(templar, item, default)).collect()
}

fn keep(
    templar: &Templar,
    value: Lazy,
    path: Path,
    arguments: &[Value],
    keywords: Keywords,
    wanted: bool,
) -> Result<Value> {
    let mut test =
        (!arguments.is_empty()).then(|| applying(templar, PluginKind::Test, arguments, &keywords)).transpose()?;
    let mut kept = Vec::new();
    for item in &items_of(templar, value)? {
        let subject = path.follow(templar, item)?;
        let verdict = match &mut test {
            Some(test) => test(subject)?,
            None => subject,
        };
        if templar.is_true(&verdict)? == wanted {
            kept.push(item.clone());
        }
    }
    Ok(kept.into())
}

/// `[1, 2, 3] | select('odd')` is `[1, 3]`.
fn select(templar: &Templar, value: Lazy, arguments: &[Value], keywords: Keywords) -> Result<Value> {
    keep(templar, value, Path::default(), arguments, keywords, true)
}

/// `[1, 2, 3] | reject('odd')` is `[2]`.
fn reject(templar: &Templar, value: Lazy, arguments: &[Value], keywords: Keywords) -> Result<Value> {
    keep(templar, value, Path::default(), arguments, keywords, false)
}

/// `users | selectattr('uid', 'ge', 1000)` keeps the ordinary users.
fn selectattr(templar: &Templar, value: Lazy, path: Path, arguments: &[Value], keywords: Keywords) -> Result<Value> {
    keep(templar, value, path, arguments, keywords, true)
}

/// `users | rejectattr('locked')` drops the locked users.
fn rejectattr(templar: &Templar, value: Lazy, path: Path, arguments: &[Value], keywords: Keywords) -> Result<Value> {
    keep(templar, value, path, arguments, keywords, false)
}

/// `'web1' | extract(hostvars, ['limits', 'files'])` is `hostvars.web1.limits.files`.
fn extract(templar: &Templar, key: Value, Lazy(container): Lazy, more_keys: Option<Value>) -> Result<Value> {
    let mut keys = [&key].into_iter().chain(more_keys.iter().flat_map(Value::as_items));
    keys.try_fold(container, |holder, key| access::item(templar, &holder, key))
}

/// `['b', 'A'] | sort` is `['A', 'b']`. `attribute='age,name'` sorts by one and then the other.
fn sort(
    templar: &Templar,
    Items(items): Items,
    reverse: bool,
    case_sensitive: bool,
    attribute: Option<Text>,
) -> Result<Value> {
    let paths = attribute
        .as_deref()
        .map(|names| names.split(',').map(|name| Path::from_value(templar, &name.into())).collect());
    let paths: Vec<Path> = paths.unwrap_or_else(|| Ok(vec![Path::default()]))?;
    let key = |item| match paths.as_slice() {
        [only] if attribute.is_none() => only.key(templar, item, case_sensitive),
        several => several.iter().map(|path| path.key(templar, item, case_sensitive)).collect(),
    };
    let keyed = items.iter().map(|item| Ok((key(item)?, item.clone()))).collect::<Result<_>>()?;
    Ok(sort_by_keys(keyed, reverse)?.into_iter().map(|(_, item)| item).collect())
}

/// `['a', 'A', 'b'] | unique` is `['a', 'b']`.
fn unique(
    templar: &Templar,
    Items(items): Items,
    case_sensitive: Option<bool>,
    attribute: Option<Path>,
) -> Result<Value> {
    let path = attribute.unwrap_or_default();
    let keys = |is_exact| items.iter().map(|item| path.key(templar, item, is_exact)).collect::<Result<Vec<_>>>();
    let mut found = keys(case_sensitive.unwrap_or(false))?;
    // Jinja can't compare lists and dicts. Ansible then does so itself, and minds the case.
    if found.iter().any(|key| access::key(templar, key).is_err()) {
        if case_sensitive == Some(false) || !path.0.is_empty() {
            return Err(Error::new(
                "lists and dictionaries can't be compared by attribute or without case: cannot fall back",
            ));
        }
        found = keys(true)?;
    }
    let mut seen = Map::new();
    for (key, item) in found.into_iter().zip(&items) {
        seen.entries_mut().entry(key).or_insert_with(|| item.clone());
    }
    Ok(seen.values().collect())
}

fn extreme(templar: &Templar, items: &List, case_sensitive: bool, path: Path, is_max: bool) -> Result<Value> {
    let mut best: Option<(Value, &Value)> = None;
    for item in items {
        let key = path.key(templar, item, case_sensitive)?;
        if best.as_ref().map_or(Ok(true), |(best, _)| if is_max { is_less(best, &key) } else { is_less(&key, best) })? {
            best = Some((key, item));
        }
    }
    best.map(|(_, item)| item.clone()).ok_or_else(|| Error::undefined("No aggregated item, sequence was empty."))
}

/// `[2, 1] | min` is `1`.
fn min(templar: &Templar, Items(items): Items, case_sensitive: bool, attribute: Option<Path>) -> Result<Value> {
    extreme(templar, &items, case_sensitive, attribute.unwrap_or_default(), false)
}

/// `[2, 1] | max` is `2`.
fn max(templar: &Templar, Items(items): Items, case_sensitive: bool, attribute: Option<Path>) -> Result<Value> {
    extreme(templar, &items, case_sensitive, attribute.unwrap_or_default(), true)
}

/// `users | groupby('team')` gives pairs of a team and its users, sorted by team.
fn groupby(
    templar: &Templar,
    Items(items): Items,
    path: Path,
    default: Option<Value>,
    case_sensitive: bool,
) -> Result<Value> {
    let label = |item: &Value| templar.resolve(&path.follow_or(templar, item, default.as_ref())?);
    let keyed =
        items.iter().map(|item| Ok((fold_case(label(item)?, case_sensitive), item.clone()))).collect::<Result<_>>()?;
    let sorted = sort_by_keys(keyed, false)?;
    let group =
        |group: &[(Value, Value)]| Ok(tuple(vec![label(&group[0].1)?, group.iter().map(|(_, item)| item).collect()]));
    sorted.chunk_by(|a, b| a.0 == b.0).map(group).collect()
}
