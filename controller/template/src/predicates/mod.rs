//! The built-in tests, as in `x is defined`, by subject.

mod files;
mod relations;
mod results;
mod text;
mod types;

pub(crate) use self::types::is_defined;
use crate::builtin::Builtin;

pub(crate) const ALL: &[&[Builtin]] = &[files::TESTS, relations::TESTS, results::TESTS, text::TESTS, types::TESTS];
