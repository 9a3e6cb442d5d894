//! Password hashes for /etc/shadow, as ansible-core makes them with libxcrypt.

use ferrible_pycompat::text;
use ferrible_value::{Error, Result, Text, Value};
use sha_crypt::{Sha256Params, Sha512Params, sha256_crypt_b64, sha512_crypt_b64};

use crate::Templar;
use crate::builtin::{Builtin, Str, builtin};
use crate::python::count;
use crate::python::random::Random;

pub(super) const FILTERS: &[Builtin] =
    &[builtin!(password_hash(templar, password, hashtype = "sha512", salt, salt_size, rounds, ident))];

pub(crate) const SALT_ALPHABET: &str = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Scheme {
    Md5,
    Bcrypt,
    Sha256,
    Sha512,
}

/// Everything that decides a hash.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    pub scheme: Scheme,
    pub password: Text,
    pub salt: Text,
    pub rounds: Option<u32>,
    pub ident: Option<Text>,
}

/// `'secret' | password_hash('sha512', salt)` is `'$6$rounds=656000$...'`. Without a salt, it differs every time.
fn password_hash(
    templar: &Templar,
    password: Str,
    scheme: Text,
    salt: Option<Text>,
    salt_size: Option<Value>,
    rounds: Option<i64>,
    ident: Option<Text>,
) -> Result<Text> {
    let scheme = Scheme::named(&scheme)?;
    let size =
        salt_size.map(|size| size.to_int().ok_or_else(|| Error::new("salt_size must be an integer"))).transpose()?;
    let size = size.filter(|size| *size != 0).map_or(scheme.salt_size(), count);
    scheme.check_salt_size(size)?;
    let salt = match salt.filter(|salt| !salt.is_empty()) {
        Some(salt) => salt,
        None => Random::new(templar, None)?.text(SALT_ALPHABET, size)?.into(),
    };
    let rounds = rounds.filter(|rounds| *rounds > 0).map(|rounds| u32::try_from(rounds).unwrap_or(u32::MAX));
    Recipe { scheme, password: password.0, salt, rounds, ident }.hash(templar)
}

impl Scheme {
    pub fn named(name: &str) -> Result<Scheme> {
        match name {
            "md5" | "md5_crypt" => Ok(Scheme::Md5),
            "blowfish" | "bcrypt" => Ok(Scheme::Bcrypt),
            "sha256" | "sha256_crypt" => Ok(Scheme::Sha256),
            "sha512" | "sha512_crypt" => Ok(Scheme::Sha512),
            _ => Err(Error::new(format_args!(
                "{name} is not in the list of supported passlib algorithms: md5, blowfish, sha256, sha512"
            ))),
        }
    }

    pub fn salt_size(self) -> usize {
        match self {
            Scheme::Md5 => 8,
            Scheme::Bcrypt => 22,
            Scheme::Sha256 | Scheme::Sha512 => 16,
        }
    }

    fn check_salt_size(self, size: usize) -> Result<()> {
        let (least, bound) = if self == Scheme::Bcrypt { (22, "") } else { (3, "at most ") };
        match self.salt_size() {
            most if (least..=most).contains(&size) => Ok(()),
            _ if size < 3 => {
                Err(Error::new(format_args!("invalid salt size supplied ({size}), expected at least {least}")))
            }
            most => Err(Error::new(format_args!("invalid salt size supplied ({size}), expected {bound}{most}"))),
        }
    }
}

impl Recipe {
    /// Hashing is slow by design, and a play often asks for the same hash for every host, so it is remembered.
    pub fn hash(&self, templar: &Templar) -> Result<Text> {
        if !self.salt.chars().all(|character| SALT_ALPHABET.contains(character)) {
            return Err(Error::new("invalid characters in salt"));
        }
        self.scheme.check_salt_size(self.salt.len())?;
        templar.env.password_hashes.get(self, || Ok((self.clone(), self.compute()?.into())))
    }

    fn compute(&self) -> Result<String> {
        let (password, salt) = (text::to_bytes(&self.password), encode_salt(self.salt.as_bytes()));
        let rounds = |default| self.rounds.unwrap_or(default).clamp(1000, 999_999_999) as usize;
        let (id, rounds, digest) = match self.scheme {
            Scheme::Md5 => return Ok(text::from_bytes(&md5crypt::md5crypt(&password, salt.as_bytes())).into_owned()),
            Scheme::Bcrypt => return self.bcrypt(&password),
            Scheme::Sha256 => {
                let digest = Sha256Params::new(rounds(535_000))
                    .and_then(|cost| sha256_crypt_b64(&password, salt.as_bytes(), &cost));
                (5, rounds(535_000), digest)
            }
            Scheme::Sha512 => {
                let digest = Sha512Params::new(rounds(656_000))
                    .and_then(|cost| sha512_crypt_b64(&password, salt.as_bytes(), &cost));
                (6, rounds(656_000), digest)
            }
        };
        let digest = digest.map_err(|error| Error::new(format_args!("Could not hash the secret: {error:?}")))?;
        let rounds = if rounds == 5000 { String::new() } else { format!("rounds={rounds}$") };
        Ok(format!("${id}${rounds}{salt}${digest}"))
    }

    fn bcrypt(&self, password: &[u8]) -> Result<String> {
        let version = match self.ident.as_deref() {
            None | Some("" | "2b") => bcrypt::Version::TwoB,
            Some("2a") => bcrypt::Version::TwoA,
            Some("2y") => bcrypt::Version::TwoY,
            Some(other) => return Err(Error::new(format_args!("invalid ident '{other}': use 2a, 2b or 2y"))),
        };
        let salt = self.salt.as_bytes().first_chunk().copied().unwrap_or_default();
        let hash = bcrypt::hash_with_salt(password, self.rounds.unwrap_or(12), salt).map_err(Error::new)?;
        Ok(hash.format_for_version(version))
    }
}

/// ansible-core hands the salt to `crypt_gensalt` as if it were random bytes. That writes four characters for each
/// three bytes, sixteen at most, and needs one byte to spare.
fn encode_salt(salt: &[u8]) -> String {
    let groups = salt[..salt.len().saturating_sub(1)].as_chunks::<3>().0.iter().take(4);
    let digits =
        groups.flat_map(|[a, b, c]| [0, 6, 12, 18].map(|shift| u32::from_le_bytes([*a, *b, *c, 0]) >> shift & 63));
    digits.map(|digit| char::from(SALT_ALPHABET.as_bytes()[digit as usize])).collect()
}
