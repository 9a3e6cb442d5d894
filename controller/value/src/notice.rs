//! Warnings and the like, from wherever they arise. As with the `log` crate, the program says once where they go.

use std::cell::RefCell;
use std::fmt::Display;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};

use crate::Origin;

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Notice {
    pub level: Level,
    pub message: String,
    pub origin: Option<Origin>,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Level {
    Warning,
    /// `removal` says when it goes, such as "ansible-core version 2.23".
    Deprecation {
        removal: Option<String>,
    },
    /// Shown at this many `-v`s.
    Verbose(u8),
    /// News of slow work, such as compiling. It is no part of the run's output, and goes to standard error as it is.
    Progress,
}

type Sink = Box<dyn Fn(Notice) + Send + Sync>;

static SINK: OnceLock<Sink> = OnceLock::new();
static VERBOSITY: AtomicU8 = AtomicU8::new(0);

thread_local! {
    static COLLECTED: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// Only the first call counts. Until then, notices are dropped.
pub fn set_sink(sink: impl Fn(Notice) + Send + Sync + 'static) {
    let _ = SINK.set(Box::new(sink));
}

pub fn set_verbosity(verbosity: u8) {
    VERBOSITY.store(verbosity, Relaxed);
}

pub fn verbosity() -> u8 {
    VERBOSITY.load(Relaxed)
}

/// Does `work`, and returns the warnings that it gave on this thread instead of showing them.
pub fn collect_warnings<T>(work: impl FnOnce() -> T) -> (T, Vec<String>) {
    let outer = COLLECTED.replace(Some(Vec::new()));
    (work(), COLLECTED.replace(outer).unwrap_or_default())
}

pub fn emit(level: Level, message: impl Display, origin: Option<Origin>) {
    if level == Level::Warning && COLLECTED.with_borrow(Option::is_some) {
        let message = message.to_string();
        return COLLECTED.with_borrow_mut(|collected| collected.get_or_insert_default().push(message));
    }
    if let Some(sink) = SINK.get() {
        sink(Notice { level, message: message.to_string(), origin });
    }
}

pub fn warn(message: impl Display) {
    emit(Level::Warning, message, None);
}

pub fn progress(message: impl Display) {
    emit(Level::Progress, message, None);
}

pub fn warn_at(message: impl Display, origin: impl Into<Option<Origin>>) {
    emit(Level::Warning, message, origin.into());
}

/// For what ansible-core still runs, and will remove in `version`.
pub fn deprecate(message: impl Display, version: &str, origin: impl Into<Option<Origin>>) {
    emit(Level::Deprecation { removal: Some(format!("ansible-core version {version}")) }, message, origin.into());
}

/// The message is formatted only when it will be shown, so pass `format_args!`.
pub fn verbose(level: u8, message: impl Display) {
    if verbosity() >= level {
        emit(Level::Verbose(level), message, None);
    }
}

static TERMINAL_LOANS: AtomicUsize = AtomicUsize::new(0);

/// While one of these lives, another program may be asking the operator something, as ssh does about a new host key.
pub struct TerminalLoan(());

pub fn lend_terminal() -> TerminalLoan {
    TERMINAL_LOANS.fetch_add(1, Relaxed);
    TerminalLoan(())
}

/// Whether redrawing the terminal could wipe out such a question.
pub fn is_terminal_lent() -> bool {
    TERMINAL_LOANS.load(Relaxed) > 0
}

impl Drop for TerminalLoan {
    fn drop(&mut self) {
        TERMINAL_LOANS.fetch_sub(1, Relaxed);
    }
}
