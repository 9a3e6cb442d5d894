//! From the parser's events to values.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use granit_parser::{Event, Marker, Parser, ScalarStyle, ScanError, Span, StrInput, Tag};

use super::scalar::{self, Kind};
use crate::vault::Keyring;
use crate::{Decrypt, Error, List, MAX_DEPTH, Map, Origin, Result, Source, Text, Value, Vaulted, json, notice};

/// Aliases share memory, but whatever prints or sends a value walks every copy. This bounds that walk.
const MAX_ALIASED_VALUES: usize = 10_000_000;
const BYTES_COUNTED_AS_A_VALUE: usize = 32;
const CORE: &str = "tag:yaml.org,2002:";

/// What to do when a mapping has a key twice. The last value wins.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Duplicates {
    #[default]
    Ignore,
    Warn,
    Error,
}

/// How to read YAML or JSON. The default gives plain, untrusted data.
#[derive(Clone, Default)]
pub struct Reader {
    /// Values remember their place in this.
    pub source: Option<Source>,
    /// Whether strings that aren't marked unsafe may be templates.
    pub trusted: bool,
    /// Opens vault values when they are used.
    pub keys: Option<Arc<dyn Decrypt>>,
    pub duplicates: Duplicates,
}

impl Reader {
    /// The only document, or `None` when there is none.
    pub fn one(&self, text: &str) -> Result<Value> {
        let mut builder = Builder::new(self, text);
        let document = builder.document()?;
        match builder.document()? {
            None => Ok(document.map(|node| node.value).unwrap_or_default()),
            Some(_) => Err(failure("Expected a single document in the stream but found another document.")
                .at(builder.document_start)),
        }
    }

    pub fn all(&self, text: &str) -> Result<Vec<Value>> {
        let mut builder = Builder::new(self, text);
        std::iter::from_fn(|| builder.document().transpose()).map(|node| Ok(node?.value)).collect()
    }

    /// JSON comes first, because YAML 1.1 reads some of it differently: `1e3` is text there.
    pub fn json_or_yaml(&self, text: &str) -> Result<Value> {
        self.json(text).or_else(|_| self.one(text))
    }

    /// JSON, in which `{"__ansible_unsafe": ..}` and `{"__ansible_vault": ..}` stand for YAML's tags.
    pub fn json(&self, text: &str) -> Result<Value> {
        json::read(text, Some(self))
    }

    pub(crate) fn vaulted(&self, ciphertext: Text) -> Value {
        let keys = self.keys.clone().unwrap_or_else(|| Arc::new(Keyring::default()));
        Value::Vault(Arc::new(Vaulted::new(ciphertext.untrusted(), keys)))
    }
}

fn failure(problem: impl Display) -> Error {
    Error::parse(format_args!("YAML parsing failed: {problem}"))
}

#[derive(Clone)]
struct Node {
    value: Value,
    /// How many values it holds, and how deeply, with aliases expanded.
    size: usize,
    depth: usize,
    /// A scalar that is allowed only as a key.
    key_only: Option<Kind>,
}

impl Node {
    fn of(value: Value) -> Node {
        let size = 1 + value.as_str().map_or(0, str::len) / BYTES_COUNTED_AS_A_VALUE;
        Node { value, size, depth: 0, key_only: None }
    }

    fn count(&mut self, child: &Node) {
        self.size += child.size;
        self.depth = self.depth.max(child.depth + 1);
    }
}

/// What a node inherits from those around it.
#[derive(Clone, Copy)]
struct Place {
    trusted: bool,
    depth: usize,
}

struct Builder<'a> {
    reader: &'a Reader,
    text: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Node>,
    aliased: usize,
    document_start: Option<Origin>,
    previous_end: Option<Marker>,
}

impl<'a> Builder<'a> {
    fn new(reader: &'a Reader, text: &'a str) -> Builder<'a> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let options = granit_parser::options! {
            block_scalar_eof_without_line_feed: true,
            block_scalar_indent_at_least_one: true,
            flow_nesting_limit: MAX_DEPTH + 1,
            block_nesting_limit: MAX_DEPTH + 1,
        };
        let parser = Parser::new_from_str_with_options(text, options);
        Builder { reader, text, parser, anchors: HashMap::new(), aliased: 0, document_start: None, previous_end: None }
    }

    fn origin(&self, span: &Span) -> Option<Origin> {
        let start = span.tag_start.unwrap_or(span.start);
        Some(self.reader.source?.at(start.line(), start.col() + 1))
    }

    fn next(&mut self) -> Result<(Event<'a>, Span)> {
        match self.parser.next_event() {
            Some(Err(error)) => Err(self.syntax_error(&error)),
            Some(Ok((event, mut span))) => {
                let previous_end = self.previous_end.replace(span.end);
                if let Some((_, ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. })) = event.scalar() {
                    span.start = previous_end.and_then(|end| self.block_indicator(end)).unwrap_or(span.start);
                }
                Ok((event, span))
            }
            None => Err(failure("The text ends too early.")),
        }
    }

    /// The parser places a block scalar at its first line of text, and Ansible at the `|` or `>` before that.
    fn block_indicator(&self, from: Marker) -> Option<Marker> {
        self.text.get(from.byte_offset()?..)?.lines().enumerate().find_map(|(lines, text)| {
            let offset = text.split('#').next()?.find(['|', '>'])?;
            Some(Marker::new(0, from.line() + lines, if lines == 0 { from.col() + offset } else { offset }))
        })
    }

    fn syntax_error(&self, error: &ScanError) -> Error {
        let (line, column) = (error.marker().line(), error.marker().col() + 1);
        let info = error.info();
        let mut problem = info.trim_end_matches('.').to_owned();
        if let Some(first) = problem.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        let text = self.text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        let value = text.split_once(": ").map_or(text, |(_, value)| value).trim_start_matches([' ', '-']);
        let error = match self.reader.source {
            Some(source) => failure(format_args!("{problem}.")).at(source.at(line, column)),
            None => failure(format_args!("{problem} at line {line}, column {column}.")),
        };
        if text.contains('\t') {
            error.with_help("Tabs can't indent YAML; use spaces.")
        } else if value.starts_with("{{") {
            error.with_help(QUOTE_TEMPLATES)
        } else if value.starts_with(['"', '\'']) {
            error.with_help("A value that starts with a quote must end with the same quote. Quote the whole value.")
        } else if value.contains(": ") || value.ends_with(':') {
            error.with_help("A value that holds a colon followed by a space must be quoted.")
        } else {
            error
        }
    }

    fn document(&mut self) -> Result<Option<Node>> {
        while let Some(event) = self.parser.next_event() {
            if let (Event::DocumentStart { .. }, span) = event.map_err(|error| self.syntax_error(&error))? {
                self.document_start = self.origin(&span);
                let first = self.next()?;
                return self.value(first, Place { trusted: self.reader.trusted, depth: 0 }).map(Some);
            }
        }
        Ok(None)
    }

    fn value(&mut self, event: (Event<'a>, Span), place: Place) -> Result<Node> {
        let node = self.node(event, place)?;
        match node.key_only {
            Some(Kind::Merge) => Err(unknown_tag("merge").at(node.value.origin())),
            Some(_) => Err(unknown_tag("value").at(node.value.origin())),
            None => Ok(node),
        }
    }

    fn node(&mut self, (event, span): (Event<'a>, Span), mut place: Place) -> Result<Node> {
        let origin = self.origin(&span);
        let tag = event.tag().map(tag_name);
        let tag = tag.as_deref().filter(|tag| *tag != "!");
        place.trusted &= tag != Some("!unsafe");
        let too_deep = || failure(format_args!("Values are nested more than {MAX_DEPTH} deep.")).at(origin);
        if place.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let inside = Place { depth: place.depth + 1, ..place };
        let node = match &event {
            Event::Scalar { value, style, .. } => {
                let implicit = matches!(style, ScalarStyle::Plain { .. }) || event.tag().is_some();
                self.scalar(value, tag, implicit, origin, place)
            }
            Event::SequenceStart { .. } => self.sequence(tag, origin, inside),
            Event::MappingStart { .. } => self.mapping(tag, origin, inside),
            Event::Alias { anchor_id, .. } => self.alias(*anchor_id, place),
            _ => Err(failure("Expected a value.")),
        };
        let node = node.map_err(|error| error.at(origin))?;
        if place.depth + node.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        if let Some(anchor) = event.anchor_id() {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn alias(&mut self, anchor: usize, place: Place) -> Result<Node> {
        let node = self.anchors.get(&anchor).ok_or_else(|| failure("An alias is inside the value that it names."))?;
        let mut node = node.clone();
        self.aliased += node.size;
        if self.aliased > MAX_ALIASED_VALUES {
            return Err(failure(format_args!("Aliases expand to more than {MAX_ALIASED_VALUES} values.")));
        }
        if self.reader.trusted && !place.trusted {
            node.value = node.value.map_text(&|text| text.clone().untrusted());
        }
        Ok(node)
    }

    fn scalar(&self, text: &str, tag: Option<&str>, implicit: bool, at: Option<Origin>, place: Place) -> Result<Node> {
        let string = || Text::from(text).at(at);
        let kind = match tag {
            None if !implicit => Kind::Str,
            None | Some("!unsafe") => scalar::classify(text),
            Some("str" | "python/unicode") => Kind::Str,
            Some("null") => Kind::Null,
            Some("bool") => Kind::Bool,
            Some("int") => Kind::Int,
            Some("float") => Kind::Float,
            Some("timestamp") => Kind::Timestamp,
            Some("merge") => Kind::Merge,
            Some("binary") => {
                let bytes = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>());
                let bytes = bytes.map_err(|error| failure(format_args!("Failed to decode base64 data: {error}")))?;
                return Ok(Node::of(Value::Bytes(bytes.into())));
            }
            Some(tag @ ("!vault" | "!vault-encrypted")) => {
                if tag != "!vault" {
                    notice::deprecate("Use of the YAML `!vault-encrypted` tag is deprecated.", "2.23", at);
                }
                return Ok(Node::of(self.reader.vaulted(string())));
            }
            Some(other) => return Err(unknown_tag(other)),
        };
        let (value, name) = match kind {
            Kind::Str => return Ok(Node::of(if place.trusted { string().trusted() } else { string() }.into())),
            Kind::Merge | Kind::Equals => return Ok(Node { key_only: Some(kind), ..Node::of(string().into()) }),
            Kind::Null => return Ok(Node::of(Value::None)),
            Kind::Bool => (scalar::boolean(text), "boolean"),
            Kind::Int => (scalar::int(text), "integer"),
            Kind::Float => (scalar::float(text), "number"),
            Kind::Timestamp => (scalar::timestamp(text), "date"),
        };
        value.map(Node::of).ok_or_else(|| {
            failure(format_args!("This is not a valid {name}.")).with_help("If it is meant as text, quote it.")
        })
    }

    fn sequence(&mut self, tag: Option<&str>, origin: Option<Origin>, place: Place) -> Result<Node> {
        let mut whole = Node::of(Value::None);
        let mut items = Vec::new();
        loop {
            let event = self.next()?;
            if matches!(event.0, Event::SequenceEnd { .. }) {
                break;
            }
            let item = self.value(event, place)?;
            whole.count(&item);
            items.push(item.value);
        }
        match tag {
            None | Some("!unsafe" | "seq") => {}
            Some(tag @ ("omap" | "pairs")) => {
                notice::deprecate(format_args!("Use of the YAML `!!{tag}` tag is deprecated."), "2.23", origin);
                for item in &mut items {
                    let pair = item.as_map().filter(|map| map.len() == 1).and_then(|map| map.first());
                    let (key, value) = pair.ok_or_else(|| failure("Expected mappings of one key each."))?;
                    *item = Value::from_iter([key, value]);
                }
            }
            Some(other) => return Err(unknown_tag(other)),
        }
        Ok(Node { value: List::from(items).at(origin).into(), ..whole })
    }

    fn mapping(&mut self, tag: Option<&str>, origin: Option<Origin>, place: Place) -> Result<Node> {
        let mut whole = Node::of(Value::None);
        let (mut merged, mut own) = (Map::new(), Map::new());
        loop {
            let event = self.next()?;
            if matches!(event.0, Event::MappingEnd { .. }) {
                break;
            }
            let key_origin = self.origin(&event.1);
            let key = self.node(event, place)?;
            if matches!(key.value, Value::List(_) | Value::Map(_)) {
                let error = failure("While constructing a mapping found unhashable key.");
                return Err(error.at(key_origin).with_help(QUOTE_TEMPLATES));
            }
            let event = self.next()?;
            let value = self.value(event, place)?;
            whole.count(&key);
            whole.count(&value);
            if key.key_only == Some(Kind::Merge) {
                merge(&mut merged, &value.value).map_err(|error| error.at(key_origin))?;
            } else if own.insert(key.value.clone(), value.value).is_some() {
                self.duplicate(&key.value, key_origin)?;
            }
        }
        merged.update(&own);
        let value = match tag {
            None | Some("!unsafe" | "map" | "python/dict") => merged.at(origin).into(),
            Some("set") => merged.keys().collect::<List>().at(origin).into(),
            Some(other) => return Err(unknown_tag(other)),
        };
        Ok(Node { value, ..whole })
    }

    fn duplicate(&self, key: &Value, origin: Option<Origin>) -> Result<()> {
        let message = format!("Found duplicate mapping key {key:?}.");
        match self.reader.duplicates {
            Duplicates::Ignore => {}
            Duplicates::Warn => notice::warn_at(message, origin),
            Duplicates::Error => return Err(failure(message).at(origin)),
        }
        Ok(())
    }
}

const QUOTE_TEMPLATES: &str = "A value that starts with a template must be quoted, as in: name: \"{{ value }}\"";

/// Of several merged mappings, the first wins.
fn merge(into: &mut Map, value: &Value) -> Result<()> {
    let sources = value.as_list().map_or(std::slice::from_ref(value), |list| list);
    for source in sources.iter().rev() {
        into.update(source.as_map().ok_or_else(|| {
            failure("While constructing a mapping expected a mapping or list of mappings for merging.")
        })?);
    }
    Ok(())
}

/// Core tags lose their prefix; local ones keep their `!`.
fn tag_name(tag: &Tag) -> String {
    let name = format!("{}{}", tag.handle(), tag.suffix());
    name.strip_prefix(CORE).map_or_else(|| name.clone(), str::to_owned)
}

fn unknown_tag(name: &str) -> Error {
    let prefix = if name.starts_with('!') || name.starts_with("tag:") { "" } else { CORE };
    failure(format_args!("Could not determine a constructor for the tag '{prefix}{name}'."))
}
