use ferrible_pycompat::text;

use super::{DEFAULT_ID, Secret, envelope, failure};
use crate::{Decrypt, Result, Text};

/// The vault passwords of a run.
#[derive(Clone, Default)]
pub struct Keyring {
    pub(super) secrets: Vec<Secret>,
    /// Try only the secrets whose id the data names.
    pub(super) ids_must_match: bool,
    /// The id that data in format 1.1 is taken to name.
    pub(super) default_id: Option<String>,
}

impl Keyring {
    pub fn new(secrets: Vec<Secret>) -> Keyring {
        Keyring { secrets, ..Keyring::default() }
    }

    pub fn secrets(&self) -> &[Secret] {
        &self.secrets
    }

    pub fn decrypt(&self, data: &[u8]) -> Result<Vec<u8>> {
        Ok(self.open(data)?.0)
    }

    /// The plain data, and the secret that opened it.
    pub fn open(&self, data: &[u8]) -> Result<(Vec<u8>, Secret)> {
        let sealed = envelope::unwrap(data)?;
        if self.secrets.is_empty() {
            return Err(failure("Attempting to decrypt but no vault secrets found."));
        }
        let label = envelope::label(data).or(self.default_id.as_deref()).unwrap_or(DEFAULT_ID);
        let named = self.secrets.iter().filter(|secret| secret.id() == label);
        let others = self.secrets.iter().filter(|secret| secret.id() != label && !self.ids_must_match);
        named
            .chain(others)
            .flat_map(|secret| [Some(secret.clone()), secret.without_bom()])
            .flatten()
            .find_map(|secret| Some((secret.open(&sealed)?, secret)))
            .ok_or_else(|| failure("Decryption failed (no vault secrets were found that could decrypt)."))
    }
}

impl Decrypt for Keyring {
    fn decrypt_text(&self, ciphertext: &Text) -> Result<Text> {
        let plain = self.decrypt(ciphertext.trim_start().as_bytes()).map_err(|error| error.at(ciphertext.origin()))?;
        Ok(Text::from(text::from_bytes(&plain)).at(ciphertext.origin()))
    }
}
