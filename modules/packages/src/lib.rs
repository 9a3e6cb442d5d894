//! The built-in packages modules.
