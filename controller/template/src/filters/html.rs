//! HTML and XML.

use ferrible_value::{Error, Map, Result, Text, Value, json};

use crate::Templar;
use crate::builtin::{Builtin, builtin};

pub(super) const FILTERS: &[Builtin] = &[
    builtin!(["escape", "e", "forceescape"] => escape(s)),
    builtin!(striptags(templar, value)),
    builtin!(xmlattr(d, autospace = true)),
    builtin!(tojson(value, indent)),
    builtin!(urlize(templar, value, trim_url_limit, nofollow = false, target, rel, extra_schemes)),
];

/// `'<b>' | escape` is `'&lt;b&gt;'`.
fn escape(text: Text) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('\'', "&#39;").replace('"', "&#34;")
}

/// `'<b>a</b>  &amp; b' | striptags` is `'a & b'`.
fn striptags(templar: &Templar, text: Text) -> Result<String> {
    let tags = templar.env.regex(r"(?s)<!--.*?-->|<.*?>", false, false)?;
    let words = tags.sub("", &text, 0).map_err(Error::new)?.split_whitespace().collect::<Vec<_>>().join(" ");
    Ok(html_escape::decode_html_entities(&words).into_owned())
}

/// `{'id': 'a'} | xmlattr` is `' id="a"'`.
fn xmlattr(attributes: Map, autospace: bool) -> Result<String> {
    let mut text = String::new();
    for (name, value) in attributes.iter().filter(|(_, value)| !value.is_none()) {
        if name.to_text().contains(|character: char| character.is_ascii_whitespace() || "/>=".contains(character)) {
            return Err(Error::new(format_args!("Invalid character in attribute name: {name:?}")));
        }
        let space = if autospace || !text.is_empty() { " " } else { "" };
        text += &format!("{space}{}=\"{}\"", escape(name.to_text()), escape(value.to_text()));
    }
    Ok(text)
}

/// `'<' | tojson` is `'"\u003c"'`: JSON that is safe inside HTML.
fn tojson(value: Value, indent: Option<i64>) -> Result<String> {
    let style = json::Style { indent: super::data::indentation(indent)?, sort_keys: true, ..json::Style::default() };
    let text = json::dump(&value, &style)?;
    Ok(text.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026").replace('\'', "\\u0027"))
}

/// `'see https://a.org' | urlize` is `'see <a href="https://a.org" rel="noopener">https://a.org</a>'`.
fn urlize(
    templar: &Templar,
    text: Text,
    shown_length: Option<i64>,
    nofollow: bool,
    target: Option<Text>,
    rel: Option<Text>,
    extra_schemes: Option<ferrible_value::List>,
) -> Result<String> {
    let mut relations: Vec<&str> = rel.as_deref().unwrap_or("").split_whitespace().collect();
    relations.extend(nofollow.then_some("nofollow").into_iter().chain(["noopener"]));
    relations.sort_unstable();
    relations.dedup();
    let target = target.map(|target| format!(" target=\"{}\"", escape(target))).unwrap_or_default();
    let attributes = format!(" rel=\"{}\"{target}", escape(relations.join(" ").into()));
    let is = |pattern: &str, word: &str| templar.env.regex(pattern, true, false)?.is_match(word).map_err(Error::new);
    let link = |word: &str| -> Result<String> {
        let is_web = is(
            r"^((https?://|www\.)[\w%.:\[\]-]+|([\w%-]{2,}\.)+(com|net|int|edu|gov|org|info|mil)(:\d+)?)([/?#]\S*)?$",
            word,
        )?;
        let address = word.strip_prefix("mailto:").unwrap_or(word);
        Ok(if is_web {
            let scheme = if word.starts_with("http://") || word.starts_with("https://") { "" } else { "https://" };
            let cut = shown_length.and_then(|length| word.char_indices().nth(crate::python::count(length)));
            let shown = cut.map_or(word.to_owned(), |(end, _)| format!("{}...", &word[..end]));
            format!("<a href=\"{scheme}{word}\"{attributes}>{shown}</a>")
        } else if is(r"^[^\s:@]+@\w[\w.-]*\.\w+$", address)? {
            format!("<a href=\"mailto:{address}\">{address}</a>")
        } else if extra_schemes
            .iter()
            .flatten()
            .filter_map(Value::as_str)
            .any(|scheme| word != scheme && word.starts_with(scheme))
        {
            format!("<a href=\"{word}\"{attributes}>{word}</a>")
        } else {
            word.to_owned()
        })
    };
    let punctuated = templar.env.regex(r"(?s)^((?:\(|&lt;)*)(.*?)((?:[).,\s]|&gt;)*)$", false, false)?;
    let mut linked = String::new();
    for word in escape(text).split_inclusive(char::is_whitespace) {
        let found = punctuated.search(word).map_err(Error::new)?;
        let part = |number| found.as_ref().and_then(|found| found.group(number)).unwrap_or("");
        linked.extend([part(1), &link(part(2))?, part(3)]);
    }
    Ok(linked)
}
