use std::sync::{Arc, OnceLock};

use crate::{Result, Text};

/// Whatever holds the vault passwords.
pub trait Decrypt: Send + Sync {
    fn decrypt_text(&self, ciphertext: &Text) -> Result<Text>;
}

/// A `!vault` value. It is decrypted when first used, so that a run which never reads it needs no password.
pub struct Vaulted {
    ciphertext: Text,
    keys: Arc<dyn Decrypt>,
    plaintext: OnceLock<Result<Text>>,
}

impl Vaulted {
    pub fn new(ciphertext: Text, keys: Arc<dyn Decrypt>) -> Vaulted {
        Vaulted { ciphertext, keys, plaintext: OnceLock::new() }
    }

    pub fn ciphertext(&self) -> &Text {
        &self.ciphertext
    }

    pub fn decrypt(&self) -> Result<Text> {
        let explain = |error: crate::Error| error.context("Attempt to use undecryptable variable");
        self.plaintext.get_or_init(|| self.keys.decrypt_text(&self.ciphertext).map_err(explain)).clone()
    }
}
