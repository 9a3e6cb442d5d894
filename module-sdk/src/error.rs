//! A module's failure.

use std::fmt;

use crate::{Fields, Map, Report, Value};

/// The result of a module's helper functions.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure: a message, and any other fields to return with it.
///
/// `?` makes one from any error, `String` or `&str`. (That is why it can't implement `std::error::Error` itself.)
#[derive(Debug, Clone)]
pub struct Error(Box<Report>);

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self::from_message(message.into())
    }

    fn from_message(message: String) -> Self {
        Self(Box::new(Report::new().msg(message)))
    }

    fn from_boxed(error: Box<dyn std::error::Error>) -> Self {
        let mut message = String::new();
        for cause in std::iter::successors(Some(&*error), |error| error.source()) {
            let text = cause.downcast_ref().map_or_else(|| cause.to_string(), os_error);
            // Many errors already quote their cause.
            if !message.contains(&cause.to_string()) {
                message.extend([if message.is_empty() { "" } else { ": " }, &text]);
            }
        }
        Self::from_message(message)
    }

    pub fn message(&self) -> &str {
        self.0.get("msg").and_then(Value::as_str).unwrap_or_default()
    }

    /// Puts what was being done before the message.
    pub fn context(self, doing: &str) -> Self {
        let message = format!("{doing}: {}", self.message());
        self.msg(message)
    }

    pub(crate) fn into_map(self) -> Map {
        self.0.set("failed", true).into_map()
    }
}

/// A system error as Python writes it, "[Errno 2] No such file or directory", which is what playbooks match on.
pub fn os_error(error: &std::io::Error) -> String {
    let text = error.to_string();
    match (error.raw_os_error(), text.rsplit_once(" (os error")) {
        (Some(code), Some((description, _))) => format!("[Errno {code}] {description}"),
        _ => text,
    }
}

impl<E: Into<Box<dyn std::error::Error>>> From<E> for Error {
    #[cold]
    fn from(error: E) -> Self {
        Self::from_boxed(error.into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl Fields for Error {
    fn report_mut(&mut self) -> &mut Report {
        &mut self.0
    }
}

/// Says what was being done when an error happened, or what is missing when there is `None`.
pub trait Context<T>: Sized {
    fn with_context<S: AsRef<str>>(self, doing: impl FnOnce() -> S) -> Result<T>;

    fn context(self, doing: impl AsRef<str>) -> Result<T> {
        self.with_context(|| doing)
    }
}

impl<T, E: Into<Error>> Context<T> for Result<T, E> {
    fn with_context<S: AsRef<str>>(self, doing: impl FnOnce() -> S) -> Result<T> {
        self.map_err(|error| error.into().context(doing().as_ref()))
    }
}

impl<T> Context<T> for Option<T> {
    fn with_context<S: AsRef<str>>(self, doing: impl FnOnce() -> S) -> Result<T> {
        self.ok_or_else(|| Error::new(doing().as_ref()))
    }
}

/// Returns a failure with a formatted message.
#[macro_export]
macro_rules! bail {
    ($($message:tt)+) => {
        return ::core::result::Result::Err($crate::Error::new(::std::format!($($message)+)))
    };
}
