//! Where a value was written.

use std::fmt;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::RwLock;

/// Sources are numbered for the life of the process, so that an origin is small enough to ride in every string.
static SOURCES: RwLock<Vec<Arc<Registered>>> = RwLock::new(Vec::new());

struct Registered {
    name: Arc<Path>,
    is_file: bool,
    text: Option<Arc<str>>,
}

/// A file, or something like one, that values were read from.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Source(NonZeroU32);

impl Source {
    /// Errors quote lines of `text`, so it must be `None` for a file that was decrypted.
    pub fn file(path: impl Into<PathBuf>, text: Option<Arc<str>>) -> Source {
        Source::register(Registered { name: path.into().into(), is_file: true, text })
    }

    /// A source that is not a file, such as `<CLI option '-e'>`.
    pub fn described(description: &str) -> Source {
        Source::register(Registered { name: Path::new(description).into(), is_file: false, text: None })
    }

    fn register(source: Registered) -> Source {
        let mut sources = SOURCES.write();
        let index = u32::try_from(sources.len()).unwrap_or(u32::MAX);
        sources.push(Arc::new(source));
        Source(NonZeroU32::MIN.saturating_add(index))
    }

    fn registered(self) -> Arc<Registered> {
        SOURCES.read()[self.0.get() as usize - 1].clone()
    }

    /// The file's path, or `None` for a described source.
    pub fn path(self) -> Option<Arc<Path>> {
        let source = self.registered();
        source.is_file.then(|| source.name.clone())
    }

    /// The text, when it may be shown.
    pub fn text(self) -> Option<Arc<str>> {
        self.registered().text.clone()
    }

    /// Lines and columns count from 1; 0 means unknown.
    pub fn at(self, line: usize, column: usize) -> Origin {
        let line = u32::try_from(line).unwrap_or(0);
        Origin { source: self, line, column: u16::try_from(column).unwrap_or(0) }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.registered().name.display().fmt(f)
    }
}

/// A place in a source. It prints as `path:line:column`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Origin {
    pub source: Source,
    pub line: u32,
    pub column: u16,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, self.column) {
            (0, _) => write!(f, "{}", self.source),
            (line, 0) => write!(f, "{}:{line}", self.source),
            (line, column) => write!(f, "{}:{line}:{column}", self.source),
        }
    }
}
