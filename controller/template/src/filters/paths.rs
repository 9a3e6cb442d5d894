//! File names, as Python's `os.path` and `ntpath` treat them.

use std::path::{Path, PathBuf};

use ferrible_pycompat::path;
use ferrible_value::{Error, Result, Text, Value, paths};

use crate::Templar;
use crate::builtin::{Builtin, Str, builtin, expected};
use crate::python::tuple;
use crate::search::{glob_files, path_of};

pub(super) const FILTERS: &[Builtin] = &[
    builtin!(basename(p)),
    builtin!(dirname(p)),
    builtin!(splitext(p)),
    builtin!(normpath(path)),
    builtin!(expanduser(path)),
    builtin!(expandvars(path)),
    builtin!(path_join(paths)),
    builtin!(commonpath(paths)),
    builtin!(relpath(path, start = ".")),
    builtin!(realpath(templar, path)),
    builtin!(fileglob(templar, pathname)),
    builtin!(win_basename(p)),
    builtin!(win_dirname(p)),
    builtin!(win_splitdrive(p)),
];

/// `'/etc/hosts' | basename` is `'hosts'`.
fn basename(name: Str) -> Text {
    path::basename(&name).into()
}

/// `'/etc/hosts' | dirname` is `'/etc'`.
fn dirname(name: Str) -> Text {
    path::dirname(&name).into()
}

fn pair((first, second): (&str, &str)) -> Value {
    tuple(vec![first.into(), second.into()])
}

/// `'a.tar.gz' | splitext` is `('a.tar', '.gz')`.
fn splitext(name: Str) -> Value {
    pair(path::splitext(&name))
}

/// `'a//b/../c' | normpath` is `'a/c'`.
fn normpath(name: Str) -> String {
    path::normalize(&name)
}

/// `'~root' | expanduser` is `'/root'`, by the controller's accounts.
fn expanduser(name: Str) -> Text {
    path::expand_user(&name).into()
}

/// `'$HOME/a' | expandvars` uses the controller's environment.
fn expandvars(name: Str) -> Text {
    path::expand_vars(&name).into()
}

fn texts(list: &[Value]) -> Result<Vec<&str>> {
    list.iter().map(|item| item.as_str().ok_or_else(|| expected("str", item))).collect()
}

/// `['/etc', 'hosts'] | path_join` is `'/etc/hosts'`.
fn path_join(pieces: Value) -> Result<Value> {
    match &pieces {
        Value::Str(_) => Ok(pieces),
        Value::List(list) => Ok(texts(list)?.into_iter().collect::<PathBuf>().as_path().into()),
        other => {
            Err(Error::new(format_args!("|path_join expects string or sequence, got {} instead.", other.type_name())))
        }
    }
}

fn components(name: &str) -> Vec<&str> {
    name.split('/').filter(|piece| !matches!(*piece, "" | ".")).collect()
}

fn shared_length(a: &[&str], b: &[&str]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// `['/a/b', '/a/c'] | commonpath` is `'/a'`.
fn commonpath(names: Value) -> Result<String> {
    let refusal = || Error::new(format_args!("|commonpath expects sequence, got {} instead.", names.type_name()));
    let names = texts(names.as_list().ok_or_else(refusal)?)?;
    let first = names.first().ok_or_else(|| Error::new("commonpath() arg is an empty sequence"))?;
    if names.iter().any(|name| name.starts_with('/') != first.starts_with('/')) {
        return Err(Error::new("Can't mix absolute and relative paths"));
    }
    let mut common = components(first);
    names.iter().for_each(|name| common.truncate(shared_length(&common, &components(name))));
    Ok([if first.starts_with('/') { "/" } else { "" }, &common.join("/")].concat())
}

/// `'/a/b' | relpath('/a/c')` is `'../b'`.
fn relpath(name: Str, start: Str) -> Result<String> {
    if name.is_empty() {
        return Err(Error::new("no path specified"));
    }
    let [name, start] = [name, start].map(|name| Text::from(paths::absolute(&path_of(&name)).as_path()));
    let (name, start) = (components(&name), components(&start));
    let shared = shared_length(&name, &start);
    let steps = [&vec![".."; start.len() - shared], &name[shared..]].concat();
    Ok(if steps.is_empty() { ".".to_owned() } else { steps.join("/") })
}

/// `'/bin' | realpath` follows the controller's links. The part that doesn't exist is kept as written.
fn realpath(templar: &Templar, name: Str) -> Result<Text> {
    templar.side_effect()?;
    let whole = paths::absolute(Path::new("")).join(path_of(&name));
    let real =
        whole.ancestors().find_map(|known| Some(known.canonicalize().ok()?.join(whole.strip_prefix(known).ok()?)));
    Ok(paths::absolute(&real.unwrap_or(whole)).as_path().into())
}

/// `'/etc/*.conf' | fileglob` lists those files on the controller.
fn fileglob(templar: &Templar, pattern: Str) -> Result<Value> {
    templar.side_effect()?;
    Ok(glob_files(&pattern).into_iter().collect())
}

const WINDOWS_SEPARATORS: [char; 2] = ['\\', '/'];

/// A drive is `C:` or `\\server\share`.
fn split_drive(name: &str) -> (&str, &str) {
    let length = if name.chars().take(2).filter(|character| WINDOWS_SEPARATORS.contains(character)).count() == 2 {
        name.match_indices(WINDOWS_SEPARATORS).nth(3).map_or(name.len(), |(end, _)| end)
    } else {
        name.char_indices().nth(1).filter(|(_, second)| *second == ':').map_or(0, |(colon, _)| colon + 1)
    };
    name.split_at(length)
}

/// `'C:\a\b' | win_splitdrive` is `('C:', '\a\b')`.
fn win_splitdrive(name: Str) -> Value {
    pair(split_drive(&name))
}

/// `'C:\a\b' | win_basename` is `'b'`.
fn win_basename(name: Str) -> Text {
    split_drive(&name).1.rsplit(WINDOWS_SEPARATORS).next().unwrap_or_default().into()
}

/// `'C:\a\b' | win_dirname` is `'C:\a'`.
fn win_dirname(name: Str) -> String {
    let (drive, rest) = split_drive(&name);
    let folder = &rest[..rest.rfind(WINDOWS_SEPARATORS).map_or(0, |separator| separator + 1)];
    let trimmed = folder.trim_end_matches(WINDOWS_SEPARATORS);
    [drive, if trimmed.is_empty() { folder } else { trimmed }].concat()
}
