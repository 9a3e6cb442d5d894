//! The built-in system modules.
