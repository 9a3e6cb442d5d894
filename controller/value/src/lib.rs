//! The one Value type, with source position and trust; YAML, JSON and vault.
