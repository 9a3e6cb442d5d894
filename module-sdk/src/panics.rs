//! Turns a panic into an error that says where it happened.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::{Error, Result};

thread_local! {
    /// `Some` while this thread is inside [`catch`]; then it receives the panic's description.
    static CAUGHT: Cell<Option<String>> = const { Cell::new(None) };
}

pub(crate) fn catch<T>(what: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    if cfg!(panic = "abort") {
        return work();
    }
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let others = panic::take_hook();
        // The usual hook would print the message, secrets and all.
        panic::set_hook(Box::new(move |info| match CAUGHT.take() {
            Some(_) => {
                let place = info.location().map(|at| format!(" at {}:{}", at.file(), at.line())).unwrap_or_default();
                CAUGHT.set(Some(format!("{place}: {}", info.payload_as_str().unwrap_or("no message"))));
            }
            None => others(info),
        }));
    });
    let outer = CAUGHT.replace(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    let description = CAUGHT.replace(outer).unwrap_or_default();
    result.unwrap_or_else(|_| Err(Error::new(format!("{what} panicked{description}"))))
}
