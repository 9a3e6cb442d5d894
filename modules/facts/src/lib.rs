//! The built-in facts modules.
