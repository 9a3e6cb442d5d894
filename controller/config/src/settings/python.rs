//! Python content.

crate::settings! {
    /// The interpreter whose ansible-core serves as the library for Python modules and plugins. Without it: the one
    /// behind an `ansible` on PATH, or else `python3`.
    PYTHON: Option<String>, ini("ferrible.python"), env("FERRIBLE_PYTHON");
}
