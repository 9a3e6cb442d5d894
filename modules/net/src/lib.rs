//! The built-in net modules.
