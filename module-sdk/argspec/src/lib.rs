//! Argument specs and their validator.
