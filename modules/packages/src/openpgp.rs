//! The fingerprints in OpenPGP key material (RFC 9580), found without gpg.

use base64::prelude::{BASE64_STANDARD, Engine};
use ferrible_sdk::files::Algorithm;

const PUBLIC_KEY: u8 = 6;
const PUBLIC_SUBKEY: u8 = 14;
pub const ARMOR_START: &str = "-----BEGIN PGP PUBLIC KEY BLOCK-----";

pub fn is_armored(material: &[u8]) -> bool {
    String::from_utf8_lossy(material).contains(ARMOR_START)
}

/// Those of the primary keys, in upper case. Empty if `material` is not a key.
pub fn fingerprints(material: &[u8]) -> Vec<String> {
    of_packets(material, &[PUBLIC_KEY])
}

/// Those of the subkeys too.
pub fn all_fingerprints(material: &[u8]) -> Vec<String> {
    of_packets(material, &[PUBLIC_KEY, PUBLIC_SUBKEY])
}

fn of_packets(material: &[u8], tags: &[u8]) -> Vec<String> {
    let binary = if is_armored(material) { dearmor(&String::from_utf8_lossy(material)) } else { material.to_vec() };
    let mut rest = binary.as_slice();
    std::iter::from_fn(|| packet(&mut rest))
        .filter(|(tag, _)| tags.contains(tag))
        .filter_map(|(_, key)| fingerprint(key))
        .collect()
}

/// A key's id or fingerprint as a user wrote it, in the form of [`fingerprints`]; `None` if it is neither.
pub fn identifier(text: &str) -> Option<String> {
    let hex = text.replace(' ', "").to_ascii_uppercase();
    let hex = hex.strip_prefix("0X").unwrap_or(&hex);
    (matches!(hex.len(), 8 | 16..) && hex.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| hex.to_owned())
}

/// A version 4 key's id is the end of its fingerprint, and a version 6 key's the start.
pub fn identifies(identifier: &str, fingerprint: &str) -> bool {
    if fingerprint.len() == 40 { fingerprint.ends_with(identifier) } else { fingerprint.starts_with(identifier) }
}

fn dearmor(text: &str) -> Vec<u8> {
    let decode = |block: &str| {
        let lines = block.lines().map(str::trim).filter(|line| !line.contains(':'));
        BASE64_STANDARD.decode(lines.take_while(|line| !line.starts_with(['=', '-'])).collect::<String>())
    };
    text.split(ARMOR_START).skip(1).flat_map(decode).flatten().collect()
}

fn packet<'a>(rest: &mut &'a [u8]) -> Option<(u8, &'a [u8])> {
    let mut number =
        |size: usize| Some(rest.split_off(..size)?.iter().fold(0, |sum, &byte| sum << 8 | usize::from(byte)));
    let header = u8::try_from(number(1)?).ok()?;
    let (tag, length) = match header >> 6 {
        0b10 => (header >> 2 & 15, number(1 << (header & 3))?),
        0b11 => match number(1)? {
            short @ ..192 => (header & 63, short),
            high @ 192..224 => (header & 63, ((high - 192) << 8) + number(1)? + 192),
            255 => (header & 63, number(4)?),
            _ => return None,
        },
        _ => return None,
    };
    Some((tag, rest.split_off(..length)?))
}

fn fingerprint(key: &[u8]) -> Option<String> {
    let length = u32::try_from(key.len()).ok()?.to_be_bytes();
    let hex = match key.first()? {
        4 => Algorithm::Sha1.of_bytes(&[&[0x99], &length[2..], key].concat()),
        6 => Algorithm::Sha256.of_bytes(&[&[0x9b], &length[..], key].concat()),
        _ => return None,
    };
    Some(hex.to_ascii_uppercase())
}
