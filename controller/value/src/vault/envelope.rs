//! The text form: a header line, then the salt, signature and ciphertext, in hexadecimal twice over.

use super::cipher::{Sealed, Secret};
use super::{DEFAULT_ID, failure};
use crate::Result;

const MAGIC: &str = "$ANSIBLE_VAULT";
const CIPHER: &str = "AES256";
const LINE_LENGTH: usize = 80;

fn without_bom(data: &[u8]) -> &[u8] {
    data.strip_prefix(crate::BOM).unwrap_or(data)
}

pub fn is_encrypted(data: &[u8]) -> bool {
    let data = without_bom(data);
    data.starts_with(MAGIC.as_bytes()) && data.is_ascii()
}

fn header(data: &[u8]) -> impl Iterator<Item = &str> {
    let line = without_bom(data).split(|byte| *byte == b'\n').next().unwrap_or_default();
    std::str::from_utf8(line).unwrap_or_default().split(';').map(str::trim)
}

/// The vault id that encrypted data names, in format 1.2.
pub fn label(data: &[u8]) -> Option<&str> {
    header(data).nth(3)
}

/// `salt` is random unless given.
pub fn encrypt(plain: &[u8], secret: &Secret, salt: Option<&[u8]>) -> Result<String> {
    let mut random = [0; 32];
    getrandom::fill(&mut random).map_err(|error| failure(format_args!("Could not make a random salt: {error}")))?;
    let Sealed { salt, signature, ciphertext } = secret.seal(plain, salt.unwrap_or(&random));
    let mut text = match secret.id() {
        "" | DEFAULT_ID => format!("{MAGIC};1.1;{CIPHER}\n"),
        // The header could not be read back, and the data would be lost.
        id if !id.is_ascii() || id.contains([';', '\n', '\r']) => {
            return Err(failure(format_args!("The vault id {id:?} must be ASCII, without semicolons or line breaks.")));
        }
        id => format!("{MAGIC};1.2;{CIPHER};{id}\n"),
    };
    for line in [salt, signature, ciphertext].map(hex::encode).join("\n").as_bytes().chunks(LINE_LENGTH / 2) {
        text += &hex::encode(line);
        text.push('\n');
    }
    Ok(text)
}

pub(super) fn unwrap(data: &[u8]) -> Result<Sealed> {
    if !is_encrypted(data) {
        return Err(failure("Input is not vault encrypted data."));
    }
    match header(data).nth(2) {
        Some(CIPHER) => {}
        Some(other) => return Err(failure(format_args!("Cipher '{other}' could not be found."))),
        None => return Err(failure("Vault envelope format error: the header names no cipher.")),
    }
    let lines = data.split(|byte| *byte == b'\n').skip(1);
    let body = unhexlify(&lines.flat_map(<[u8]>::trim_ascii).copied().collect::<Vec<_>>())?;
    let mut parts = body.splitn(3, |byte| *byte == b'\n');
    let mut part = || unhexlify(parts.next().ok_or_else(|| failure("Vault vaulttext format error: it is cut short."))?);
    Ok(Sealed { salt: part()?, signature: part()?, ciphertext: part()? })
}

fn unhexlify(digits: &[u8]) -> Result<Vec<u8>> {
    hex::decode(digits).map_err(|error| match error {
        hex::FromHexError::OddLength => failure("Vault format unhexlify error: Odd-length string"),
        _ => failure("Vault format unhexlify error: Non-hexadecimal digit found"),
    })
}
