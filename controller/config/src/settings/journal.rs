//! The journal of handlers that are owed.

use std::path::PathBuf;

crate::settings! {
    /// Remember the handlers that a failed or interrupted run did not get to, and notify them again in a later run.
    HANDLER_JOURNAL: bool = "true", ini("ferrible.handler_journal"), env("FERRIBLE_HANDLER_JOURNAL");
    /// The folder that holds that journal.
    HANDLER_JOURNAL_DIR: PathBuf = "$ANSIBLE_HOME/ferrible/handlers", ini("ferrible.handler_journal_dir"),
        env("FERRIBLE_HANDLER_JOURNAL_DIR");
}
