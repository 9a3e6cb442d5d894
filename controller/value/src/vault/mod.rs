//! Ansible Vault, formats 1.1 and 1.2.

mod cipher;
mod envelope;
mod keyring;
mod sources;
#[cfg(test)]
mod tests;

pub use cipher::Secret;
pub use envelope::{encrypt, is_encrypted, label};
pub use keyring::Keyring;
pub use sources::{Prompt, Sources, read_password_file};

use crate::{Error, ErrorKind};

/// The id of a secret that was given none. Format 1.1, which names no id, is written for it.
pub const DEFAULT_ID: &str = "default";

fn failure(message: impl std::fmt::Display) -> Error {
    Error::of(ErrorKind::Vault, message)
}
