//! Digests and name-based identifiers.

use ferrible_value::{Error, Result, Text, Value};
use sha2::Digest;

use super::strings::bytes_of;
use crate::builtin::{Builtin, builtin};

pub(super) const FILTERS: &[Builtin] = &[
    builtin!(hash(data, hashtype = "sha1")),
    builtin!(["sha1", "checksum"] => sha1(data)),
    builtin!(md5(data)),
    builtin!(to_uuid(string, namespace = "361e6d51-faec-444a-9079-341386da8e2e")),
];

/// `'a' | hash('md5')` is `'0cc175b9c0f1b6a831c399e269772661'`.
fn hash(data: Value, algorithm: Text) -> Result<String> {
    let data = bytes_of(&data, "utf-8")?;
    Ok(match algorithm.to_ascii_lowercase().replace('-', "_").as_str() {
        "md5" => hex::encode(md5::Md5::digest(data)),
        "sha1" | "sha_1" => hex::encode(sha1::Sha1::digest(data)),
        "sha224" | "sha_224" => hex::encode(sha2::Sha224::digest(data)),
        "sha256" | "sha_256" => hex::encode(sha2::Sha256::digest(data)),
        "sha384" | "sha_384" => hex::encode(sha2::Sha384::digest(data)),
        "sha512" | "sha_512" => hex::encode(sha2::Sha512::digest(data)),
        "sha512_224" => hex::encode(sha2::Sha512_224::digest(data)),
        "sha512_256" => hex::encode(sha2::Sha512_256::digest(data)),
        "sha3_224" => hex::encode(sha3::Sha3_224::digest(data)),
        "sha3_256" => hex::encode(sha3::Sha3_256::digest(data)),
        "sha3_384" => hex::encode(sha3::Sha3_384::digest(data)),
        "sha3_512" => hex::encode(sha3::Sha3_512::digest(data)),
        "blake2b" => hex::encode(blake2::Blake2b512::digest(data)),
        "blake2s" => hex::encode(blake2::Blake2s256::digest(data)),
        _ => return Err(Error::new(format_args!("unsupported hash type {algorithm}"))),
    })
}

/// `'a' | sha1` is `'a' | hash('sha1')`.
fn sha1(data: Value) -> Result<String> {
    hash(data, "sha1".into())
}

/// `'a' | md5` is `'a' | hash('md5')`.
fn md5(data: Value) -> Result<String> {
    hash(data, "md5".into())
}

/// `'a' | to_uuid` is the same version 5 UUID every time.
fn to_uuid(name: Value, namespace: Text) -> Result<String> {
    let digits = namespace.trim_start_matches("urn:uuid:").replace(['-', '{', '}'], "");
    let prefix = hex::decode(digits).ok().filter(|bytes| bytes.len() == 16);
    let prefix =
        prefix.ok_or_else(|| Error::new(format_args!("Invalid value '{namespace}' for 'namespace': not a UUID")))?;
    let mut bytes = sha1::Sha1::new().chain_update(prefix).chain_update(bytes_of(&name, "utf-8")?).finalize();
    (bytes[6], bytes[8]) = (bytes[6] & 0x0f | 0x50, bytes[8] & 0x3f | 0x80);
    Ok([0..4, 4..6, 6..8, 8..10, 10..16].map(|part| hex::encode(&bytes[part])).join("-"))
}
