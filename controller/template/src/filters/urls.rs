//! URLs.

use ferrible_pycompat::text;
use ferrible_value::{Error, Result, Text, Value, map};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use crate::Templar;
use crate::builtin::{Builtin, Keywords, Lazy, Str, builtin};
use crate::python::container_methods::entries_from;

pub(super) const FILTERS: &[Builtin] =
    &[builtin!(urlencode(templar, value)), builtin!(urldecode(string)), builtin!(urlsplit(value, query = ""))];

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'.').remove(b'-').remove(b'~');
const RESERVED_IN_PATH: &AsciiSet = &RESERVED.remove(b'/');

/// `'a b/c' | urlencode` is `'a%20b/c'`, and `{'q': 'a b'} | urlencode` is `'q=a+b'`.
fn urlencode(templar: &Templar, value: Value) -> Result<String> {
    let encode = |value: &Value, set| percent_encode(&text::to_bytes(&value.to_text()), set).to_string();
    let pair = |key, value| format!("{}={}", encode(key, RESERVED), encode(value, RESERVED)).replace("%20", "+");
    let pairs: Vec<String> = match &value {
        Value::Map(map) => map.iter().map(|(key, value)| pair(key, value)).collect(),
        // One at a time, because a key may be repeated.
        Value::List(list) => {
            let entries =
                |item: &Value| entries_from(templar, Some(Lazy(vec![item.clone()].into())), Keywords(Vec::new()));
            return list
                .iter()
                .map(|item| urlencode(templar, entries(item)?.into()))
                .collect::<Result<Vec<_>>>()
                .map(|pairs| pairs.join("&"));
        }
        other => return Ok(encode(other, RESERVED_IN_PATH)),
    };
    Ok(pairs.join("&"))
}

/// `'a+b%21' | urldecode` is `'a b!'`.
fn urldecode(text: Str) -> Text {
    percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into()
}

/// A URL's parts, as Python's `urlsplit` finds them in any text at all.
pub(crate) struct Url<'t> {
    pub scheme: String,
    pub netloc: &'t str,
    pub path: &'t str,
    query: &'t str,
    fragment: &'t str,
}

impl Url<'_> {
    pub fn split(text: &str) -> Url<'_> {
        let is_scheme = |scheme: &str| {
            scheme.starts_with(|first: char| first.is_ascii_alphabetic())
                && scheme.chars().all(|character| character.is_ascii_alphanumeric() || "+-.".contains(character))
        };
        let text = text.trim_start_matches(|character| character <= ' ');
        let (scheme, rest) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", text));
        let (rest, fragment) = rest.split_once('#').unwrap_or((rest, ""));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (netloc, path) =
            rest.strip_prefix("//").map_or(("", rest), |rest| rest.split_at(rest.find('/').unwrap_or(rest.len())));
        Url { scheme: scheme.to_ascii_lowercase(), netloc, path, query, fragment }
    }
}

/// `'http://a.org:81/b' | urlsplit('port')` is `81`. Without a name, it gives every part.
fn urlsplit(text: Str, part: Text) -> Result<Value> {
    let url = Url::split(&text);
    let (account, address) =
        url.netloc.rsplit_once('@').map_or((None, url.netloc), |(account, address)| (Some(account), address));
    let (host, port) = match address.strip_prefix('[').and_then(|bracketed| bracketed.split_once(']')) {
        Some((host, rest)) => (host, rest.trim_start_matches(':')),
        None => address.split_once(':').unwrap_or((address, "")),
    };
    let port = (!port.is_empty()).then(|| port.parse::<u16>()).transpose();
    let parts = map! {
        "fragment" => url.fragment,
        "hostname" => (!host.is_empty()).then(|| host.to_lowercase()),
        "netloc" => url.netloc,
        "password" => account.and_then(|account| account.split_once(':')).map(|(_, password)| password),
        "path" => url.path,
        "port" => port.map_err(|_| Error::new("Port must be a number from 0 to 65535"))?,
        "query" => url.query,
        "scheme" => url.scheme,
        "username" => account.and_then(|account| account.split(':').next()),
    };
    if part.is_empty() {
        return Ok(parts.into());
    }
    parts.get(&part).cloned().ok_or_else(|| Error::new(format_args!("urlsplit: unknown URL component: {part}")))
}
