//! How the program ends: the one place where errors become messages and exit codes.

use std::io;
use std::process::ExitCode;

use ferrible_report::{Screen, Stream};
use ferrible_value::{Error, ErrorKind, Result};

/// An exit code, with Ansible's meanings.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Exit(pub u8);

impl Exit {
    pub const SUCCESS: Exit = Exit(0);
    pub const FAILURE: Exit = Exit(1);
    pub const BAD_FILE: Exit = Exit(4);
    pub const BAD_OPTIONS: Exit = Exit(5);
    pub const INTERRUPTED: Exit = Exit(99);
    const INTERNAL_ERROR: Exit = Exit(250);
}

pub fn conclude(outcome: Result<Exit>, screen: &Screen) -> ExitCode {
    screen.flush();
    let outcome = match screen.failure() {
        // A reader that has seen enough is no error.
        None | Some(io::ErrorKind::BrokenPipe) => outcome,
        Some(failure) => outcome.and(Err(Error::new(format!("Cannot write to standard output: {failure}")))),
    };
    let exit = outcome.unwrap_or_else(|error| {
        screen.error(Stream::Err, &error);
        match error.kind() {
            ErrorKind::Parse => Exit::BAD_FILE,
            ErrorKind::Options => Exit::BAD_OPTIONS,
            ErrorKind::Interrupted => Exit::INTERRUPTED,
            _ => Exit::FAILURE,
        }
    });
    exit.0.into()
}

/// A worker's panic fails only its task, so only the main thread's ends the program.
pub fn explain_panics() {
    let explain = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        Screen::default()
            .error(Stream::Err, &Error::new("This is a bug in ferrible. Please report it, with what follows."));
        explain(panic);
        if std::thread::current().name() == Some("main") {
            std::process::exit(Exit::INTERNAL_ERROR.0.into());
        }
    }));
}
