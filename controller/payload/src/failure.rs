//! Why a call has no result.

use std::fmt;
use std::time::Duration;

use ferrible_value::{Error, ErrorKind};

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Failure {
    /// The host could not be reached, or was lost. The call may have run.
    Unreachable(String),
    /// The call ran for its whole timeout, and was killed.
    TimedOut(Duration),
    Interrupted,
    /// The host answers, but the call could not start or its module crashed.
    Failed(String),
}

impl Failure {
    pub(crate) fn failed(message: impl fmt::Display) -> Failure {
        Failure::Failed(message.to_string())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Unreachable(message) | Failure::Failed(message) => f.write_str(message),
            Failure::TimedOut(limit) => write!(f, "Timed out after {} second(s).", limit.as_secs()),
            Failure::Interrupted => f.write_str("User interrupted execution"),
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Error {
        let kind = match failure {
            Failure::Unreachable(_) => ErrorKind::Unreachable,
            Failure::TimedOut(_) => ErrorKind::TimedOut,
            Failure::Interrupted => ErrorKind::Interrupted,
            Failure::Failed(_) => ErrorKind::General,
        };
        Error::of(kind, failure)
    }
}
