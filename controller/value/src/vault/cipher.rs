//! AES-256 in counter mode, then HMAC-SHA256, under keys from PBKDF2.

use std::collections::HashMap;
use std::sync::Arc;

use aes::cipher::{KeyIvInit, StreamCipher};
use hmac::{Hmac, Mac};
use parking_lot::Mutex;
use sha2::Sha256;

const ROUNDS: u32 = 10_000;
const BLOCK: usize = 16;

/// A vault password and its id. It has no `Debug`, so that it can't be logged by mistake.
#[derive(Clone)]
pub struct Secret {
    id: String,
    password: Arc<[u8]>,
    /// By salt. Deriving is slow by design, and an encrypted file may be read once for each host.
    derived: Arc<Mutex<HashMap<Vec<u8>, Keys>>>,
}

pub(super) struct Sealed {
    pub salt: Vec<u8>,
    pub signature: Vec<u8>,
    pub ciphertext: Vec<u8>,
}

/// The cipher's key, the signature's key, and the counter's start.
#[derive(Clone, Copy)]
struct Keys([u8; 80]);

impl Keys {
    fn apply(&self, data: &mut [u8]) {
        ctr::Ctr128BE::<aes::Aes256>::new(self.0[..32].into(), self.0[64..].into()).apply_keystream(data);
    }

    fn sign(&self, data: &[u8]) -> Hmac<Sha256> {
        let mac = Hmac::<Sha256>::new_from_slice(&self.0[32..64]).expect("HMAC takes a key of any length");
        mac.chain_update(data)
    }
}

impl Secret {
    pub fn new(id: impl Into<String>, password: &[u8]) -> Secret {
        Secret { id: id.into(), password: password.into(), derived: Arc::default() }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    /// The same password under another id.
    #[must_use]
    pub fn renamed(&self, id: &str) -> Secret {
        Secret { id: id.into(), ..self.clone() }
    }

    /// To Ansible, a byte order mark that an editor put in a password file is part of the password.
    pub(super) fn without_bom(&self) -> Option<Secret> {
        Some(Secret::new(&self.id, self.password.strip_prefix(crate::BOM)?))
    }

    fn keys(&self, salt: &[u8]) -> Keys {
        if let Some(keys) = self.derived.lock().get(salt) {
            return *keys;
        }
        let keys = Keys(pbkdf2::pbkdf2_hmac_array::<Sha256, 80>(&self.password, salt, ROUNDS));
        self.derived.lock().insert(salt.to_vec(), keys);
        keys
    }

    pub(super) fn seal(&self, plain: &[u8], salt: &[u8]) -> Sealed {
        let keys = self.keys(salt);
        let padding = BLOCK - plain.len() % BLOCK;
        let mut ciphertext = [plain, &[padding as u8; BLOCK][..padding]].concat();
        keys.apply(&mut ciphertext);
        Sealed { salt: salt.to_vec(), signature: keys.sign(&ciphertext).finalize().into_bytes().to_vec(), ciphertext }
    }

    /// `None` when the password is wrong, or the data was altered.
    pub(super) fn open(&self, sealed: &Sealed) -> Option<Vec<u8>> {
        let keys = self.keys(&sealed.salt);
        keys.sign(&sealed.ciphertext).verify_slice(&sealed.signature).ok()?;
        let mut plain = sealed.ciphertext.clone();
        keys.apply(&mut plain);
        plain.truncate(plain.len().checked_sub(usize::from(*plain.last()?))?);
        Some(plain)
    }
}
