//! Strings, with the mark that says whether they may be evaluated.

use std::borrow::Borrow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use crate::{Origin, Source};

/// A shared string. Trust is opt-in: every conversion gives untrusted text, and only a clone keeps the mark, so a
/// computed string is never a template. Equality, order and hashing look at the characters alone.
#[derive(Clone, Default)]
pub struct Text {
    text: Arc<str>,
    // An `Option<Origin>`, unpacked so that a `Value` fits in 32 bytes.
    source: Option<Source>,
    line: u32,
    column: u16,
    trust: Trust,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Trust {
    #[default]
    Untrusted,
    Plain,
    Template,
}

impl Text {
    /// Marks text that the operator wrote: the project's own files and the command line.
    #[must_use]
    pub fn trusted(mut self) -> Text {
        let opens_tag = |pair: &[u8]| matches!(pair, [b'{', b'{' | b'%' | b'#']);
        let is_template = self.text.as_bytes().windows(2).any(opens_tag) || self.text.starts_with("#jinja2:");
        self.trust = if is_template { Trust::Template } else { Trust::Plain };
        self
    }

    #[must_use]
    pub fn untrusted(mut self) -> Text {
        self.trust = Trust::Untrusted;
        self
    }

    #[must_use]
    pub fn at(mut self, origin: impl Into<Option<Origin>>) -> Text {
        if let Some(origin) = origin.into() {
            (self.source, self.line, self.column) = (Some(origin.source), origin.line, origin.column);
        }
        self
    }

    /// A piece of this text, with the same trust and origin. It is for parsers, which compute nothing.
    pub fn piece(&self, piece: impl Into<Text>) -> Text {
        let piece = piece.into().at(self.origin());
        if self.is_trusted() { piece.trusted() } else { piece.untrusted() }
    }

    pub fn is_trusted(&self) -> bool {
        self.trust != Trust::Untrusted
    }

    /// Trusted, and holding Jinja's markers.
    pub fn is_template(&self) -> bool {
        self.trust == Trust::Template
    }

    pub fn origin(&self) -> Option<Origin> {
        self.source.map(|source| Origin { source, line: self.line, column: self.column })
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn shared(&self) -> &Arc<str> {
        &self.text
    }
}

impl Deref for Text {
    type Target = str;
    fn deref(&self) -> &str {
        &self.text
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl AsRef<Path> for Text {
    fn as_ref(&self) -> &Path {
        Path::new(&*self.text)
    }
}

impl Borrow<str> for Text {
    fn borrow(&self) -> &str {
        &self.text
    }
}

macro_rules! text_from {
    ($($source:ty),*) => {$(
        impl From<$source> for Text {
            fn from(text: $source) -> Text {
                Text { text: text.into(), source: None, line: 0, column: 0, trust: Trust::Untrusted }
            }
        }
    )*};
}
text_from!(&str, String, Arc<str>, std::borrow::Cow<'_, str>);

impl From<&String> for Text {
    fn from(text: &String) -> Text {
        text.as_str().into()
    }
}

impl From<&Text> for Text {
    fn from(text: &Text) -> Text {
        text.clone()
    }
}

impl From<&Path> for Text {
    fn from(path: &Path) -> Text {
        ferrible_pycompat::text::from_bytes(path.as_os_str().as_encoded_bytes()).into()
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Text) -> bool {
        self.text == other.text
    }
}

impl Eq for Text {}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Text) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Text {
    fn cmp(&self, other: &Text) -> std::cmp::Ordering {
        self.text.cmp(&other.text)
    }
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.text, f)
    }
}
