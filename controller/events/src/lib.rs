//! What a run tells its reporters.
