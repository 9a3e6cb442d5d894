//! The built-in files modules.
