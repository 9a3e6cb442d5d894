//! From values to libyaml's emitter, with PyYAML's choices of style.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use ferrible_pycompat::repr;
use libyaml_safer::{Emitter, Encoding, Event, MappingStyle, ScalarStyle, SequenceStyle};

use super::scalar::{Kind, classify};
use crate::plain::{self, sorted_entries};
use crate::{Error, Map, Result, Text, Value};

/// PyYAML's options. The default is what the `to_yaml` filter uses.
#[derive(Clone, Debug)]
pub struct Style {
    /// `default_flow_style`. `None` puts only collections of scalars in brackets.
    pub flow: Option<bool>,
    pub indent: usize,
    /// Negative for no limit.
    pub width: i64,
    pub sort_keys: bool,
    pub allow_unicode: bool,
    pub explicit_start: bool,
    pub explicit_end: bool,
    pub canonical: bool,
    /// One of `'`, `"`, `|` and `>`.
    pub default_style: Option<char>,
    /// Write a collection that occurs twice as an anchor and an alias. Values here share more than Ansible's do.
    pub aliases: bool,
    /// Write text of several lines as a block, where YAML allows it.
    pub readable: bool,
    /// Write vault values as `!vault`, undecrypted, and untrusted text that looks like a template as `!unsafe`.
    pub keep_marks: bool,
}

impl Default for Style {
    fn default() -> Style {
        Style {
            flow: None,
            indent: 2,
            width: 80,
            sort_keys: true,
            allow_unicode: true,
            explicit_start: false,
            explicit_end: false,
            canonical: false,
            default_style: None,
            aliases: false,
            readable: false,
            keep_marks: false,
        }
    }
}

impl Style {
    /// No brackets.
    pub fn block() -> Style {
        Style { flow: Some(false), ..Style::default() }
    }
}

/// libyaml escapes characters past U+FFFF, and its port does not. This stands in for each until the text is written:
/// it is as long as they are, both raw and escaped, so lines break in the same places.
const STAND_IN: &str = "\u{fffe}\u{1}";
const STAND_IN_ESCAPED: &str = r"\uFFFE\x01";

pub fn dump(value: &Value, style: &Style) -> Result<String> {
    let mut output = Vec::new();
    let mut emitter = Emitter::new();
    emitter.set_output_string(&mut output);
    emitter.set_canonical(style.canonical);
    emitter.set_indent(i32::try_from(style.indent).unwrap_or(0));
    emitter.set_width(i32::try_from(style.width).unwrap_or(-1));
    emitter.set_unicode(style.allow_unicode);
    let mut writer = Writer { emitter, style, shared: HashMap::new(), anchors: 0, stood_in: Vec::new() };
    if style.aliases {
        writer.find_shared(value);
    }
    writer.emit(Event::stream_start(Encoding::Utf8))?;
    writer.emit(Event::document_start(None, &[], !style.explicit_start))?;
    writer.value(value)?;
    writer.emit(Event::document_end(!style.explicit_end))?;
    writer.emit(Event::stream_end())?;
    let mut stood_in = std::mem::take(&mut writer.stood_in).into_iter();
    drop(writer);

    let text = String::from_utf8_lossy(&output);
    let mut pieces = text.split(STAND_IN_ESCAPED);
    let mut restored = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match stood_in.next() {
            Some(wide) => restored += &format!("\\U{:08X}", u32::from(wide)),
            None => restored += STAND_IN_ESCAPED,
        }
        restored += piece;
    }
    Ok(restored)
}

struct Writer<'a> {
    emitter: Emitter<'a>,
    style: &'a Style,
    /// Each collection, by address.
    shared: HashMap<usize, Sharing>,
    anchors: usize,
    stood_in: Vec<char>,
}

#[derive(Default)]
struct Sharing {
    anchor: Option<String>,
    written: bool,
}

fn address(value: &Value) -> Option<usize> {
    match value {
        Value::List(list) if !list.is_empty() => Some(list.as_ptr().addr()),
        Value::Map(map) if !map.is_empty() => Some(std::ptr::from_ref(&**map).addr()),
        _ => None,
    }
}

impl Writer<'_> {
    fn emit(&mut self, event: Event) -> Result<()> {
        self.emitter.emit(event).map_err(|error| Error::new(format_args!("Could not write YAML: {error}")))
    }

    fn entries<'m>(&self, map: &'m Map) -> Vec<(&'m Value, &'m Value)> {
        self.style.sort_keys.then(|| sorted_entries(map)).flatten().unwrap_or_else(|| map.iter().collect())
    }

    fn find_shared(&mut self, value: &Value) {
        let Some(address) = address(value) else { return };
        if let Some(sharing) = self.shared.get_mut(&address) {
            if sharing.anchor.is_none() {
                self.anchors += 1;
                sharing.anchor = Some(format!("id{:03}", self.anchors));
            }
            return;
        }
        self.shared.insert(address, Sharing::default());
        match value {
            Value::Map(map) => self.entries(map).into_iter().for_each(|(_, item)| self.find_shared(item)),
            list => list.as_items().iter().for_each(|item| self.find_shared(item)),
        }
    }

    fn value(&mut self, value: &Value) -> Result<()> {
        let mut anchor = None;
        if let Some(sharing) = address(value).and_then(|address| self.shared.get_mut(&address)) {
            anchor = sharing.anchor.clone();
            if let (true, Some(anchor)) = (std::mem::replace(&mut sharing.written, true), &anchor) {
                return self.emit(Event::alias(anchor));
            }
        }
        let anchor = anchor.as_deref();
        match value {
            Value::None | Value::Omit => self.scalar("null", "null", true),
            Value::Bool(flag) => self.scalar("bool", if *flag { "true" } else { "false" }, true),
            Value::Int(_) | Value::BigInt(_) => self.scalar("int", &value.to_string(), true),
            Value::Float(number) => self.scalar("float", &float(*number), true),
            Value::Date(date) => self.scalar("timestamp", &date.iso_format(' '), true),
            Value::Str(text) => self.text(text),
            Value::Bytes(bytes) => {
                let lines: String = bytes.chunks(57).map(|line| BASE64_STANDARD.encode(line) + "\n").collect();
                self.tagged("tag:yaml.org,2002:binary", &lines, ScalarStyle::Literal)
            }
            Value::Vault(vaulted) if self.style.keep_marks => {
                self.tagged("!vault", vaulted.ciphertext(), ScalarStyle::Literal)
            }
            Value::Vault(vaulted) => self.text(&vaulted.decrypt()?),
            Value::Undefined(error) => Err(error.clone()),
            Value::Object(object) => self.value(&plain::expand(&**object)),
            Value::List(list) => {
                let style = if self.flows(list.iter()) { SequenceStyle::Flow } else { SequenceStyle::Block };
                self.emit(Event::sequence_start(anchor, Some("tag:yaml.org,2002:seq"), true, style))?;
                list.iter().try_for_each(|item| self.value(item))?;
                self.emit(Event::sequence_end())
            }
            Value::Map(map) => {
                let style = if self.flows(map.values()) { MappingStyle::Flow } else { MappingStyle::Block };
                self.emit(Event::mapping_start(anchor, Some("tag:yaml.org,2002:map"), true, style))?;
                for (key, item) in self.entries(map) {
                    self.value(key)?;
                    self.value(item)?;
                }
                self.emit(Event::mapping_end())
            }
        }
    }

    fn flows<'v>(&self, mut items: impl Iterator<Item = &'v Value>) -> bool {
        let is_simple = |item: &Value| match item {
            Value::List(_) | Value::Map(_) | Value::Bytes(_) | Value::Object(_) => false,
            Value::Vault(_) => !self.style.keep_marks,
            _ => true,
        };
        self.style.flow.unwrap_or_else(|| self.style.default_style.is_none() && items.all(is_simple))
    }

    fn text(&mut self, text: &Text) -> Result<()> {
        if self.style.keep_marks && plain::needs_unsafe_mark(text) {
            self.tagged("!unsafe", text, ScalarStyle::Any)
        } else {
            self.scalar("str", text, classify(text) == Kind::Str)
        }
    }

    /// `may_be_plain` is whether the text, unquoted, reads back as the same type.
    fn scalar(&mut self, kind: &str, text: &str, may_be_plain: bool) -> Result<()> {
        let style = match self.style.default_style {
            Some('\'') => ScalarStyle::SingleQuoted,
            Some('"') => ScalarStyle::DoubleQuoted,
            Some('|') => ScalarStyle::Literal,
            Some('>') => ScalarStyle::Folded,
            _ if self.style.readable && text.contains('\n') => ScalarStyle::Literal,
            _ => ScalarStyle::Plain,
        };
        let (style, tag, text) = (unambiguous(style, text), format!("tag:yaml.org,2002:{kind}"), self.stand_in(text));
        self.emit(Event::scalar(None, Some(&tag), &text, may_be_plain, kind == "str", style))
    }

    fn tagged(&mut self, tag: &str, text: &str, style: ScalarStyle) -> Result<()> {
        let (style, text) = (unambiguous(style, text), self.stand_in(text));
        self.emit(Event::scalar(None, Some(tag), &text, false, false, style))
    }

    fn stand_in(&mut self, text: &str) -> String {
        let mut narrow = String::with_capacity(text.len());
        for character in text.chars() {
            if character > '\u{ffff}' {
                self.stood_in.push(character);
                narrow += STAND_IN;
            } else {
                narrow.push(character);
            }
        }
        narrow
    }
}

fn float(number: f64) -> String {
    match repr::float(number).as_str() {
        "nan" => ".nan".into(),
        "inf" => ".inf".into(),
        "-inf" => "-.inf".into(),
        // Without a point, YAML 1.1 would read it as text.
        text if !text.contains('.') => text.replace('e', ".0e"),
        text => text.into(),
    }
}

/// YAML 1.1 takes these characters for line breaks, and indents after them, while 1.2 takes them for text. Escaped, they
/// mean the same to both.
fn unambiguous(style: ScalarStyle, text: &str) -> ScalarStyle {
    if text.contains(['\u{85}', '\u{2028}', '\u{2029}']) { ScalarStyle::DoubleQuoted } else { style }
}
