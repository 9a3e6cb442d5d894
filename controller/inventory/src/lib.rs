//! Inventory sources, groups and host patterns.
