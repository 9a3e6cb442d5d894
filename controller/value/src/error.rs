//! The error that every part of the controller returns.

use std::fmt;
use std::sync::Arc;

use crate::Origin;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, as far as callers and the exit code care.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ErrorKind {
    General,
    /// A file does not follow its format (exit code 4).
    Parse,
    /// The command line or a setting is wrong (exit code 5).
    Options,
    NotFound,
    /// A template used a variable that has no value.
    Undefined,
    /// Any other failure of a template.
    Template,
    Vault,
    /// A host could not be reached.
    Unreachable,
    /// A task ran past its `timeout`.
    TimedOut,
    /// The operator pressed Ctrl-C.
    Interrupted,
}

/// A message, the place it is about, and what caused it. It prints as the whole chain, joined by colons.
#[derive(Clone, Debug)]
pub struct Error(Arc<Inner>);

#[derive(Clone, Debug)]
struct Inner {
    kind: ErrorKind,
    message: String,
    origin: Option<Origin>,
    help: Option<String>,
    cause: Option<Error>,
}

impl Error {
    pub fn of(kind: ErrorKind, message: impl fmt::Display) -> Error {
        Error(Arc::new(Inner { kind, message: message.to_string(), origin: None, help: None, cause: None }))
    }

    pub fn new(message: impl fmt::Display) -> Error {
        Error::of(ErrorKind::General, message)
    }

    pub fn parse(message: impl fmt::Display) -> Error {
        Error::of(ErrorKind::Parse, message)
    }

    pub fn options(message: impl fmt::Display) -> Error {
        Error::of(ErrorKind::Options, message)
    }

    pub fn undefined(message: impl fmt::Display) -> Error {
        Error::of(ErrorKind::Undefined, message)
    }

    pub fn template(message: impl fmt::Display) -> Error {
        Error::of(ErrorKind::Template, message)
    }

    /// Names the place, unless a more exact one was named already.
    #[must_use]
    pub fn at(mut self, origin: impl Into<Option<Origin>>) -> Error {
        if let (None, Some(origin)) = (self.0.origin, origin.into()) {
            Arc::make_mut(&mut self.0).origin = Some(origin);
        }
        self
    }

    /// Advice, shown after the message and the source line.
    #[must_use]
    pub fn with_help(mut self, help: impl fmt::Display) -> Error {
        Arc::make_mut(&mut self.0).help = Some(help.to_string());
        self
    }

    /// Advises the candidate that is nearest to a misspelt name, if any is near.
    #[must_use]
    pub fn suggest<S: AsRef<str>>(self, name: &str, candidates: impl IntoIterator<Item = S>) -> Error {
        match nearest(name, candidates) {
            Some(near) => self.with_help(format!("Did you mean '{}'?", near.as_ref())),
            None => self,
        }
    }

    #[must_use]
    pub fn with_kind(mut self, kind: ErrorKind) -> Error {
        Arc::make_mut(&mut self.0).kind = kind;
        self
    }

    /// Says what was being done. The kind is kept.
    #[must_use]
    pub fn context(self, message: impl fmt::Display) -> Error {
        let kind = self.kind();
        Error(Arc::new(Inner { kind, message: message.to_string(), origin: None, help: None, cause: Some(self) }))
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// This link's own message, without its causes.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn origin(&self) -> Option<Origin> {
        self.0.origin
    }

    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// This error, then each cause in turn.
    pub fn chain(&self) -> impl Iterator<Item = &Error> {
        std::iter::successors(Some(self), |error| error.0.cause.as_ref())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for link in self.chain() {
            match link.0.cause {
                Some(_) => write!(f, "{}: ", link.message().trim_end_matches(['.', ' ']))?,
                None => f.write_str(link.message())?,
            }
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

/// The candidate that `name` is most likely a misspelling of.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let name = name.to_lowercase();
    let likeness = |candidate: &S| strsim::normalized_damerau_levenshtein(&name, &candidate.as_ref().to_lowercase());
    let scored = candidates.into_iter().map(|candidate| (likeness(&candidate), candidate));
    scored.filter(|(score, _)| *score >= 0.6).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}
