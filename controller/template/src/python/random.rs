//! Python's `random.Random`, so that a seed gives what it gives there, and `SystemRandom` when there is no seed.

use ferrible_pycompat::text;
use ferrible_value::{Error, Result, Value};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use rand_mt::Mt;
use sha2::{Digest, Sha512};

use super::operators::as_integer;
use crate::Templar;

pub(crate) enum Random {
    Seeded(Box<Mt>),
    System,
}

impl Random {
    pub fn new(templar: &Templar, seed: Option<&Value>) -> Result<Random> {
        let hashed = |bytes: &[u8]| BigUint::from_bytes_be(&[bytes, &Sha512::digest(bytes)].concat());
        let number = match seed {
            None => {
                templar.note_volatile();
                return Ok(Random::System);
            }
            Some(Value::Str(seed)) => hashed(&text::to_bytes(seed)),
            Some(Value::Bytes(seed)) => hashed(seed),
            Some(Value::Float(seed)) => float_hash(*seed).into(),
            Some(other) => {
                let refusal = || Error::new("The only supported seed types are: None, int, float, str and bytes.");
                as_integer(other).ok_or_else(refusal)?.into_parts().1
            }
        };
        let key = if number.is_zero() { vec![0] } else { number.to_u32_digits() };
        Ok(Random::Seeded(Box::new(Mt::new_with_key(key))))
    }

    fn word(&mut self) -> Result<u32> {
        match self {
            Random::Seeded(generator) => Ok(generator.next_u32()),
            Random::System => getrandom::u32().map_err(|error| Error::new(format_args!("no randomness: {error}"))),
        }
    }

    /// A number from 0 up to `bound`, which is positive.
    pub fn below(&mut self, bound: &BigUint) -> Result<BigUint> {
        loop {
            let widths = (0..bound.bits()).step_by(32).map(|done| (bound.bits() - done).min(32));
            let words = widths.map(|width| Ok(self.word()? >> (32 - width))).collect::<Result<_>>()?;
            let drawn = BigUint::new(words);
            if drawn < *bound {
                return Ok(drawn);
            }
        }
    }

    pub fn index(&mut self, length: usize) -> Result<usize> {
        if length == 0 {
            return Err(Error::new("Cannot choose from an empty sequence"));
        }
        Ok(self.below(&length.into())?.to_usize().unwrap_or(0))
    }

    /// Text of `length` characters from `alphabet`.
    pub fn text(&mut self, alphabet: &str, length: usize) -> Result<String> {
        crate::limits::check_items(length)?;
        let alphabet: Vec<char> = alphabet.chars().collect();
        (0..length).map(|_| Ok(alphabet[self.index(alphabet.len())?])).collect()
    }
}

/// Python's `hash(number)` as an unsigned word: the number modulo the prime 2**61 - 1.
fn float_hash(number: f64) -> u64 {
    const PRIME: u128 = (1 << 61) - 1;
    let (mantissa, exponent, sign) = num_traits::Float::integer_decode(number);
    let hash = ((u128::from(mantissa) << exponent.rem_euclid(61)) % PRIME) as i64 * i64::from(sign);
    (if hash == -1 { -2 } else { hash }) as u64
}
