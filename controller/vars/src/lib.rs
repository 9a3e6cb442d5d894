//! Layered, lazy variables that remember where each came from.
