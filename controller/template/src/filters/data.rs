//! JSON, YAML and vault text, in and out.

use std::sync::Arc;

use ferrible_pycompat::text;
use ferrible_value::vault::{self, Keyring, Secret};
use ferrible_value::{Error, List, Map, Result, Text, Value, Vaulted, json, notice, yaml};

use crate::Templar;
use crate::builtin::{Builtin, Keywords, Lazy, Str, builtin, expected};
use crate::python::count;

pub(super) const FILTERS: &[Builtin] = &[
    builtin!(to_json(templar, a, profile, options)),
    builtin!(to_nice_json(templar, a, indent = 4, sort_keys = true, options)),
    builtin!(from_json(templar, a, profile)),
    builtin!(to_yaml(templar, a, ignored, options)),
    builtin!(to_nice_yaml(templar, a, indent = 4, ignored, options)),
    builtin!(from_yaml(templar, data)),
    builtin!(from_yaml_all(templar, data)),
    builtin!(["vault"] => encrypt(templar, data, secret, salt, vault_id = "filter_default", wrap_object = false)),
    builtin!(["unvault"] => decrypt(templar, vault, secret, vault_id = "filter_default")),
];

pub(super) fn indentation(width: Option<i64>) -> Result<Option<usize>> {
    if width > Some(1000) { Err(Error::new("the indent must be at most 1000")) } else { Ok(width.map(count)) }
}

fn unexpected(name: &Value) -> Error {
    Error::new(format_args!("got an unexpected keyword argument {name:?}"))
}

/// The value rendered, but with vault values replaced as `replace` says, and not decrypted.
fn with_vaults(templar: &Templar, value: &Value, replace: &impl Fn(&Value) -> Result<Value>) -> Result<Value> {
    let inner = |part: &Value| templar.nested(|| with_vaults(templar, part, replace));
    match value {
        Value::Vault(_) => replace(value),
        _ => match templar.open(value)? {
            Value::List(list) => list.iter().map(inner).collect(),
            Value::Map(map) => {
                map.iter().map(|(key, part)| Ok((key, inner(part)?))).collect::<Result<Map>>().map(Value::Map)
            }
            other => Ok(other),
        },
    }
}

fn dump_json(templar: &Templar, value: &Value, options: &Map, style: json::Style) -> Result<String> {
    let mut style: json::Style = style;
    for (name, option) in options {
        match name.as_str().unwrap_or_default() {
            "indent" => style.indent = indentation(option.to_int())?,
            "sort_keys" => style.sort_keys = option.is_truthy(),
            "ensure_ascii" => style.ensure_ascii = option.is_truthy(),
            "allow_nan" => style.allow_nan = option.is_truthy(),
            "vault_to_text" => style.keep_vault = !option.is_truthy(),
            "separators" => match option.as_items() {
                [Value::Str(item), Value::Str(key)] => style.separators = Some((item, key)),
                [] => {}
                _ => return Err(expected("two separators", option)),
            },
            "check_circular" | "skipkeys" | "preprocess_unsafe" | "profile" => {}
            _ => return Err(unexpected(name)),
        }
    }
    let value =
        if style.keep_vault { with_vaults(templar, value, &|vault| Ok(vault.clone())) } else { templar.resolve(value) };
    json::dump(&value?, &style)
}

/// `{'a': [1]} | to_json` is `'{"a": [1]}'`.
fn to_json(templar: &Templar, Lazy(value): Lazy, profile: Option<Text>, options: Keywords) -> Result<String> {
    let keep_vault = profile.is_some_and(|profile| profile.contains("legacy"));
    dump_json(templar, &value, &options.resolve(templar)?, json::Style { keep_vault, ..json::Style::default() })
}

/// `{'a': 1} | to_nice_json` is `'{\n    "a": 1\n}'`.
fn to_nice_json(
    templar: &Templar,
    Lazy(value): Lazy,
    indent: Value,
    sort_keys: bool,
    options: Keywords,
) -> Result<String> {
    let mut options = options.resolve(templar)?;
    options.remove("separators");
    let (indent, separators) = (indentation(indent.to_int())?, Some((",", ": ")));
    dump_json(templar, &value, &options, json::Style { indent, sort_keys, separators, ..json::Style::default() })
}

/// `'{"a": 1}' | from_json` is `{'a': 1}`.
fn from_json(templar: &Templar, text: Value, profile: Option<Text>) -> Result<Value> {
    // An inventory's JSON marks what is unsafe, so the rest is as trusted as the text that it came in.
    let keeps_trust = profile.is_some_and(|profile| profile == "inventory_legacy");
    match &text {
        Value::Str(text) => yaml::Reader { trusted: keeps_trust && text.is_trusted(), ..reader(templar) }.json(text),
        Value::Bytes(bytes) => reader(templar).json(&text::from_bytes(bytes)),
        other => {
            Err(Error::new(format_args!("the JSON object must be str, bytes or bytearray, not {}", other.type_name())))
        }
    }
}

fn dump_yaml(templar: &Templar, value: &Value, options: Keywords, mut style: yaml::Style) -> Result<String> {
    let mut vault_behavior = Value::None;
    for (name, option) in &options.resolve(templar)? {
        match name.as_str().unwrap_or_default() {
            "indent" => style.indent = indentation(option.to_int())?.unwrap_or(2),
            "width" => style.width = option.to_float().map_or(80, |width| width.min(1e9) as i64),
            "default_flow_style" => style.flow = (!option.is_none()).then(|| option.is_truthy()),
            "default_style" => style.default_style = option.as_str().and_then(|quote| quote.chars().next()),
            "sort_keys" => style.sort_keys = option.is_truthy(),
            "allow_unicode" => style.allow_unicode = option.is_truthy(),
            "explicit_start" => style.explicit_start = option.is_truthy(),
            "explicit_end" => style.explicit_end = option.is_truthy(),
            "canonical" => style.canonical = option.is_truthy(),
            "vault_behavior" => vault_behavior = option.clone(),
            "encoding" => {}
            _ => return Err(unexpected(name)),
        }
    }
    style.keep_marks = vault_behavior == "keep_encrypted";
    let value = match vault_behavior.as_str() {
        None | Some("decrypt") => templar.resolve(value),
        Some("keep_encrypted") => with_vaults(templar, value, &|vault| Ok(vault.clone())),
        Some("redact") => with_vaults(templar, value, &|_| Ok("<redacted>".into())),
        Some("fail") => with_vaults(templar, value, &|_| Err(Error::new("Attempted to dump a vaulted value."))),
        Some(other) => Err(Error::new(format_args!(
            "The vault parameter must be one of decrypt, keep_encrypted, redact and fail, not '{other}'."
        ))),
    };
    yaml::dump(&value?, &style)
}

/// `{'a': [1]} | to_yaml` is `"a: [1]\n"`.
fn to_yaml(templar: &Templar, Lazy(value): Lazy, _: &[Value], options: Keywords) -> Result<String> {
    dump_yaml(templar, &value, options, yaml::Style::default())
}

/// `{'a': [1]} | to_nice_yaml` is `"a:\n- 1\n"`.
fn to_nice_yaml(templar: &Templar, Lazy(value): Lazy, indent: Value, _: &[Value], options: Keywords) -> Result<String> {
    dump_yaml(
        templar,
        &value,
        options,
        yaml::Style { indent: indentation(indent.to_int())?.unwrap_or(2), ..yaml::Style::block() },
    )
}

fn reader(templar: &Templar) -> yaml::Reader {
    yaml::Reader { keys: Some(templar.env.loader.keyring().clone()), ..yaml::Reader::default() }
}

fn not_text(filter: &str, data: Value) -> Value {
    let message = format!("The {filter} filter ignored non-string input of type '{}'.", data.type_name());
    notice::deprecate(message, "2.23", data.origin());
    data
}

/// `'a: 1' | from_yaml` is `{'a': 1}`.
fn from_yaml(templar: &Templar, data: Value) -> Result<Value> {
    match &data {
        Value::Str(text) => reader(templar).one(text),
        Value::None => Ok(data),
        _ => Ok(not_text("from_yaml", data)),
    }
}

/// `"1\n---\n2" | from_yaml_all` is `[1, 2]`.
fn from_yaml_all(templar: &Templar, data: Value) -> Result<Value> {
    match &data {
        Value::Str(text) => reader(templar).all(text).map(Value::from),
        Value::None => Ok(List::new().into()),
        _ => Ok(not_text("from_yaml_all", data)),
    }
}

/// `'plain' | vault('password')` is vault text.
fn encrypt(templar: &Templar, data: Str, password: Str, salt: Option<Text>, id: Text, wrap: bool) -> Result<Value> {
    templar.note_volatile();
    let secret = Secret::new(id.as_str(), &text::to_bytes(&password));
    let ciphertext = vault::encrypt(&text::to_bytes(&data), &secret, salt.as_deref().map(str::as_bytes))?;
    if !wrap {
        return Ok(ciphertext.into());
    }
    Ok(Value::Vault(Arc::new(Vaulted::new(ciphertext.into(), Arc::new(Keyring::new(vec![secret]))))))
}

/// `ciphertext | unvault('password')` is the plain text. Text that isn't encrypted is given back.
fn decrypt(templar: &Templar, Lazy(data): Lazy, password: Str, id: Text) -> Result<Text> {
    let ciphertext = match &data {
        Value::Vault(vaulted) => vaulted.ciphertext().clone(),
        other => templar.resolve(other)?.as_text().cloned().ok_or_else(|| expected("vault text", other))?,
    };
    if !vault::is_encrypted(ciphertext.as_bytes()) {
        return Ok(ciphertext);
    }
    let keyring = Keyring::new(vec![Secret::new(id.as_str(), &text::to_bytes(&password))]);
    Ok(text::from_bytes(&keyring.decrypt(ciphertext.as_bytes()).map_err(|error| error.context("Unable to decrypt"))?)
        .into())
}
