//! Text encodings, under Python's names for them. All but UTF-8 and Latin-1 are left to the system's `iconv`.

use std::borrow::Cow;
use std::io::Write;
use std::process::{Command, Stdio};

use crate::text;

/// An encoding that text can be read from and written in.
#[derive(Clone, Debug, PartialEq)]
pub enum Codec {
    /// Bytes that aren't UTF-8 are carried through, as [`text::from_bytes`] does.
    Utf8,
    /// UTF-8 after a byte order mark.
    Utf8Sig,
    Latin1,
    Iconv(String),
}

impl Codec {
    pub fn named(name: &str) -> Result<Codec, String> {
        let spelled = name.to_ascii_lowercase().replace(['_', ' '], "-");
        Ok(match spelled.replace('-', "").as_str() {
            "utf8" => Codec::Utf8,
            "utf8sig" => Codec::Utf8Sig,
            "latin1" | "iso88591" => Codec::Latin1,
            _ => {
                let spelled = spelled.replace("-le", "le").replace("-be", "be");
                match iconv("utf-8", &spelled, b"") {
                    Ok(Some(_)) if !spelled.is_empty() => Codec::Iconv(spelled),
                    Ok(_) => return Err(format!("unknown encoding: {name}")),
                    Err(error) => return Err(format!("the encoding {name} needs the iconv program: {error}")),
                }
            }
        })
    }

    pub fn decode<'a>(&self, bytes: &'a [u8]) -> Result<Cow<'a, str>, String> {
        match self {
            Codec::Utf8 => Ok(text::from_bytes(bytes)),
            Codec::Utf8Sig => Ok(text::from_bytes(bytes.strip_prefix(BOM).unwrap_or(bytes))),
            Codec::Latin1 => Ok(bytes.iter().copied().map(char::from).collect()),
            Codec::Iconv(name) => match iconv(name, "utf-8", bytes).map_err(|error| error.to_string())? {
                Some(decoded) => Ok(text::from_bytes(&decoded).into_owned().into()),
                None => Err(format!("the content is not valid {name}")),
            },
        }
    }

    pub fn encode<'a>(&self, content: &'a str) -> Result<Cow<'a, [u8]>, String> {
        let lacking = |name: &str| format!("the text has a character that {name} lacks");
        match self {
            Codec::Utf8 => Ok(text::to_bytes(content)),
            Codec::Utf8Sig => Ok([BOM, &text::to_bytes(content)].concat().into()),
            Codec::Latin1 => {
                let bytes = content.chars().map(|c| text::escaped_byte(c).or_else(|| u8::try_from(c).ok()));
                bytes.collect::<Option<Vec<u8>>>().map(Cow::Owned).ok_or_else(|| lacking("latin-1"))
            }
            Codec::Iconv(name) => {
                let encoded = iconv("utf-8", name, content.as_bytes()).map_err(|error| error.to_string())?;
                encoded.map(Cow::Owned).ok_or_else(|| lacking(name))
            }
        }
    }
}

const BOM: &[u8] = b"\xef\xbb\xbf";

/// Gives `None` if iconv refuses the encoding or the input.
fn iconv(from: &str, to: &str, input: &[u8]) -> std::io::Result<Option<Vec<u8>>> {
    let mut command = Command::new("iconv");
    command.args(["-f", from, "-t", to]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn()?;
    let pipe = child.stdin.take();
    let output = std::thread::scope(|scope| {
        // If iconv stops reading, its exit code says so.
        scope.spawn(|| pipe.map(|mut pipe| pipe.write_all(input)));
        child.wait_with_output()
    })?;
    Ok(output.status.success().then_some(output.stdout))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encodes_and_decodes() {
        for (name, bytes) in [("UTF8", &b"\xc3\xa9"[..]), ("latin_1", b"\xe9"), ("utf-16-be", b"\0\xe9")] {
            let codec = Codec::named(name).unwrap();
            assert_eq!(&*codec.encode("é").unwrap(), bytes);
            assert_eq!(codec.decode(bytes).unwrap(), "é");
        }
        assert!(Codec::Latin1.encode("π").is_err());
        assert_eq!(Codec::named("runes").unwrap_err(), "unknown encoding: runes");
    }
}
