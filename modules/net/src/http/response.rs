//! A response, or the lack of one, in the terms that results report.

use std::fs::File;
use std::io::{self, Read, Write};

use ferrible_sdk::files::Hasher;
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::{path, text};
use ureq::http::{HeaderMap, StatusCode};

use super::cookies::Jar;
use super::{Url, decode};

/// The most that is read into memory; a download to a file has no limit.
const LARGEST_CONTENT: u64 = 256 << 20;

pub struct Response {
    /// -1 if no response came.
    pub status: i32,
    pub message: String,
    /// Where the redirects led.
    pub url: Url,
    pub cookies: Jar,
    /// With names in lower case.
    pub headers: Vec<(String, String)>,
    pub(super) body: Box<dyn Read>,
}

impl Response {
    pub(super) fn new(url: Url, status: StatusCode, headers: &HeaderMap, body: Box<dyn Read>) -> Self {
        let headers = headers.iter().map(|(name, value)| (name.to_string(), text::from_bytes(value.as_bytes()).into()));
        let mut response =
            Self { status: status.as_u16().into(), headers: headers.collect(), body, ..Self::missing(url, "") };
        response.message = if status.is_success() {
            format!("OK ({} bytes)", response.header("content-length").unwrap_or("unknown"))
        } else {
            format!("HTTP Error {}: {}", status.as_u16(), status.canonical_reason().unwrap_or_default())
        };
        response
    }

    pub(super) fn missing(url: Url, message: &str) -> Self {
        let (cookies, body) = (Jar::default(), Box::new(io::empty()));
        Self { status: -1, message: message.into(), url, cookies, headers: Vec::new(), body }
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.all(name).first().copied()
    }

    pub(super) fn all(&self, name: &str) -> Vec<&str> {
        self.headers.iter().filter(|header| header.0 == name).map(|header| header.1.as_str()).collect()
    }

    pub fn charset(&self) -> Option<String> {
        parameter(self.header("content-type")?, ';', "charset").map(|charset| charset.to_ascii_lowercase())
    }

    /// The name to save the body under in a folder. It never leads out of that folder.
    pub fn file_name(&self) -> String {
        let suggested = self.header("content-disposition").and_then(|disposition| {
            let encoded = parameter(disposition, ';', "filename*");
            encoded.and_then(|name| name.splitn(3, '\'').nth(2).map(decode)).or(parameter(disposition, ';', "filename"))
        });
        let names = suggested.into_iter().chain([decode(self.url.file_name())]);
        let mut names = names.map(|name| path::basename(&name).to_owned());
        names.find(|name| !matches!(name.as_str(), "" | "." | "..")).unwrap_or_else(|| "index.html".into())
    }

    pub fn bytes(&mut self) -> Result<Vec<u8>> {
        let mut content = Vec::new();
        let read = self.body.by_ref().take(LARGEST_CONTENT + 1).read_to_end(&mut content);
        if read.with_context(|| format!("failed to read the response from {}", self.url))? as u64 > LARGEST_CONTENT {
            bail!("the response from {} is over {} MiB: save it to a file instead", self.url, LARGEST_CONTENT >> 20);
        }
        Ok(content)
    }

    /// Streams the body into a new file, and through `hashers`.
    pub fn save(&mut self, path: &Path, hashers: &mut [Hasher]) -> Result<()> {
        let cannot_write = || format!("cannot write {}", path.display());
        let mut file = File::create_new(path).with_context(cannot_write)?;
        let mut buffer = vec![0; 128 << 10];
        loop {
            let count = self
                .body
                .read(&mut buffer)
                .with_context(|| format!("failed to read the response from {}", self.url))?;
            if count == 0 {
                return Ok(());
            }
            hashers.iter_mut().for_each(|hasher| hasher.update(&buffer[..count]));
            file.write_all(&buffer[..count]).with_context(cannot_write)?;
        }
    }
}

/// The value of `name=value` or `name="value"` in a header's list of them.
pub(super) fn parameter(header: &str, separator: char, name: &str) -> Option<String> {
    let mut items = vec![String::new()];
    let (mut quoted, mut characters) = (false, header.chars());
    while let Some(character) = characters.next() {
        match character {
            '"' => quoted = !quoted,
            '\\' if quoted => items.last_mut()?.extend(characters.next()),
            _ if character == separator && !quoted => items.push(String::new()),
            _ => items.last_mut()?.push(character),
        }
    }
    let mut pairs = items.iter().filter_map(|item| item.split_once('='));
    pairs.find(|pair| pair.0.trim().eq_ignore_ascii_case(name)).map(|pair| pair.1.trim().to_owned())
}
