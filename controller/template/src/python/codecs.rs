//! Text to bytes and back, in the encodings that playbooks name.

use ferrible_pycompat::text;
use ferrible_value::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
enum Codec {
    Utf8 {
        with_mark: bool,
    },
    /// One byte for each character up to this one.
    Narrow(u8),
    Utf16 {
        big_endian: bool,
        with_mark: bool,
    },
}

fn find(name: &str) -> Result<Codec> {
    Ok(match name.to_ascii_lowercase().replace(['-', '_'], "").as_str() {
        "utf8" => Codec::Utf8 { with_mark: false },
        "utf8sig" => Codec::Utf8 { with_mark: true },
        "ascii" | "usascii" => Codec::Narrow(0x7f),
        "latin1" | "iso88591" => Codec::Narrow(0xff),
        "utf16" => Codec::Utf16 { big_endian: false, with_mark: true },
        "utf16le" => Codec::Utf16 { big_endian: false, with_mark: false },
        "utf16be" => Codec::Utf16 { big_endian: true, with_mark: false },
        _ => {
            let supported = "The supported encodings are UTF-8, UTF-16, ASCII and Latin-1.";
            return Err(Error::new(format_args!("unknown encoding: {name}")).with_help(supported));
        }
    })
}

pub(crate) fn encode(text: &str, encoding: &str) -> Result<Vec<u8>> {
    let mark = |is_wanted| if is_wanted { "\u{feff}" } else { "" };
    match find(encoding)? {
        Codec::Utf8 { with_mark } => Ok([mark(with_mark).as_bytes(), &text::to_bytes(text)].concat()),
        Codec::Narrow(highest) => {
            let narrow = |character| {
                text::escaped_byte(character).or(u8::try_from(character).ok().filter(|byte| *byte <= highest))
            };
            let refuse =
                |character| Error::new(format_args!("'{encoding}' codec can't encode character {character:?}"));
            text.chars().map(|character| narrow(character).ok_or_else(|| refuse(character))).collect()
        }
        Codec::Utf16 { big_endian, with_mark } => {
            let units = mark(with_mark).encode_utf16().chain(text.encode_utf16());
            Ok(units.flat_map(if big_endian { u16::to_be_bytes } else { u16::to_le_bytes }).collect())
        }
    }
}

pub(crate) fn decode(bytes: &[u8], encoding: &str) -> Result<String> {
    let (text, with_mark) = match find(encoding)? {
        Codec::Utf8 { with_mark } => (text::from_bytes(bytes).into_owned(), with_mark),
        Codec::Narrow(0xff) => (bytes.iter().copied().map(char::from).collect(), false),
        Codec::Narrow(_) => (text::from_bytes(bytes).into_owned(), false),
        Codec::Utf16 { big_endian, with_mark } => {
            let big_endian = big_endian || (with_mark && bytes.starts_with(&[0xfe, 0xff]));
            let (pairs, stray) = bytes.as_chunks();
            let units = pairs.iter().copied().map(if big_endian { u16::from_be_bytes } else { u16::from_le_bytes });
            let text = char::decode_utf16(units).collect::<Result<String, _>>().ok().filter(|_| stray.is_empty());
            (text.ok_or_else(|| Error::new(format_args!("'{encoding}' codec can't decode the bytes")))?, with_mark)
        }
    };
    Ok(text.strip_prefix('\u{feff}').filter(|_| with_mark).map(str::to_owned).unwrap_or(text))
}
