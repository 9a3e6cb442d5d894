//! Text to bytes and back, by an encoding's name.

use ferrible_pycompat::codec::Codec;
use ferrible_value::{Error, Result};

pub(crate) fn encode(text: &str, encoding: &str) -> Result<Vec<u8>> {
    Codec::named(encoding).and_then(|codec| Ok(codec.encode(text)?.into_owned())).map_err(Error::new)
}

pub(crate) fn decode(bytes: &[u8], encoding: &str) -> Result<String> {
    Codec::named(encoding).and_then(|codec| Ok(codec.decode(bytes)?.into_owned())).map_err(Error::new)
}
