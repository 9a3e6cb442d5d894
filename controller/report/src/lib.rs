//! The reporters that turn events into output.
