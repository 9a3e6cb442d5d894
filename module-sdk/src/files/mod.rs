//! Reading and changing files the way every module should: atomically, with check mode and diffs.
//!
//! - [`FileArgs`] holds the options that file-writing modules share; it resolves to [`Attributes`].
//! - [`Edit`] reads a file and saves a new version of it, with backup, validation and a diff.
//! - [`write_atomic`], [`atomic_move`] and, for streams, [`Staged`] replace a file in one step.

mod attributes;
mod backup;
mod digest;
mod edit;
pub mod flags;
mod info;
mod install;
mod links;
mod mode;
pub mod selinux;
mod staged;

pub use attributes::{Attributes, Changes, FileArgs};
pub use backup::backup_local;
pub use digest::{Algorithm, Hasher};
pub use edit::{Edit, Saved};
pub use info::{Kind, NO_PATH_INFO, add_path_info, octal};
pub use install::{Install, Validator};
pub use links::real_path;
pub use mode::{Mode, umask};
pub use staged::{Staged, atomic_move, hidden_name, write_atomic};

#[cfg(test)]
mod tests;
