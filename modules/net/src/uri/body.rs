//! Turns the `body` and `src` options into a request's body.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::{path, repr, text};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use super::Uri;
use crate::http::{Body, Request};

const FORM: &str = "application/x-www-form-urlencoded";
const FORM_ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'.').remove(b'-').remove(b'~').remove(b' ');
/// What makes a line of 76 characters in base64.
const BYTES_PER_LINE: usize = 57;

#[derive(Choices, Clone, Copy)]
pub enum Format {
    #[choice(rename = "form-urlencoded")]
    Form,
    Json,
    Raw,
    #[choice(rename = "form-multipart")]
    Multipart,
}

pub fn attach(module: &Module, args: &Uri, request: &mut Request) -> Result<()> {
    let mut files =
        Files { module, attached: !args.remote_src && ferrible_sdk::link::current().attachments() > 0, taken: 0 };
    let content_type = if let Format::Json = args.body_format { "application/json" } else { FORM };
    let bytes = |text: &str| Body::Bytes(text::to_bytes(text).into_owned());
    request.body = Some(match (&args.src, args.body_format, &args.body) {
        (Some(src), ..) => Body::File(files.next(src.clone())?),
        (_, Format::Multipart, body) => {
            let Some(Value::Object(fields)) = body else {
                bail!("failed to parse body as form-multipart: it must be a mapping")
            };
            let boundary = format!("{:032x}", fastrand::u128(..));
            request.set("content-type", &format!("multipart/form-data; boundary=\"{boundary}\""))?;
            Body::File(multipart(fields, &boundary, &mut files)?)
        }
        (_, Format::Raw, None) => return Ok(()),
        (.., None) => return request.set_default("content-type", content_type),
        (.., Some(Value::String(text))) => bytes(text),
        (_, Format::Json, Some(value)) => bytes(&repr::json(value)),
        (_, Format::Form, Some(value)) => bytes(
            &form(value)
                .context("failed to parse body as form_urlencoded: it must be a mapping, or a list of pairs")?,
        ),
        (_, Format::Raw, Some(value)) => {
            bail!("a body of type {} needs a body_format such as json; raw takes only text", repr::type_name(value))
        }
    });
    request.set_default("content-type", content_type)
}

/// Finds the files to send: on the host, or else among what the action attached, in the same order.
struct Files<'a> {
    module: &'a Module,
    attached: bool,
    taken: usize,
}

impl Files<'_> {
    fn next(&mut self, named: PathBuf) -> Result<PathBuf> {
        if !self.attached {
            return Ok(named);
        }
        // Kept in a file, since a challenge or a redirect has it sent again.
        let path = self.module.tmpdir()?.join(format!("attachment-{}", self.taken));
        io::copy(ferrible_sdk::link::current().pull(&[self.taken])?.next_file()?, &mut File::create(&path)?)?;
        self.taken += 1;
        Ok(path)
    }
}

fn form(body: &Value) -> Option<String> {
    let pairs: Vec<(String, &Value)> = match body {
        Value::Object(fields) => fields.iter().map(|(name, value)| (name.clone(), value)).collect(),
        _ => {
            let pairs = body.as_array()?.iter().map(|pair| match pair.as_array()?.as_slice() {
                [name, value] => Some((repr::display(name), value)),
                _ => None,
            });
            pairs.collect::<Option<_>>()?
        }
    };
    let escape = |text: &str| percent_encode(&text::to_bytes(text), FORM_ESCAPED).to_string().replace(' ', "+");
    let mut encoded = Vec::new();
    for (name, value) in pairs {
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let values = values.iter().filter(|value| !value.is_null());
        encoded.extend(values.map(|value| format!("{}={}", escape(&name), escape(&repr::display(value)))));
    }
    Some(encoded.join("&"))
}

/// Writes the form to a file, so that its size is known and large parts never sit in memory.
fn multipart(fields: &Map, boundary: &str, files: &mut Files) -> Result<PathBuf> {
    let path = files.module.tmpdir()?.join("form");
    let mut form = BufWriter::new(File::create(&path)?);
    let quote = |name: &str| name.replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A");
    for (name, field) in fields {
        let setting = |key| field.get(key).and_then(Value::as_str).filter(|value| !value.is_empty());
        let (filename, content) = (setting("filename"), field.as_str().or(setting("content")));
        let mime_type =
            if field.is_string() { "text/plain" } else { setting("mime_type").unwrap_or(guess_type(filename)) };
        if mime_type.contains(['\r', '\n']) {
            bail!("failed to parse body as form-multipart: the mime_type of '{name}' holds a line break");
        }
        write!(
            form,
            "--{boundary}\r\nContent-Type: {mime_type}\r\nContent-Disposition: form-data; name=\"{}\"",
            quote(name)
        )?;
        if let Some(filename) = filename {
            write!(form, "; filename=\"{}\"", quote(path::basename(filename)))?;
        }
        match (content, filename) {
            (Some(content), _) => form.write_all(&[b"\r\n\r\n", &*text::to_bytes(content)].concat())?,
            (None, Some(filename)) => {
                let file = File::open(files.next(text::to_os(filename).into_owned().into())?);
                let file = file.with_context(|| format!("Unable to open source file {filename}"))?;
                write_file_part(&mut form, file, setting("multipart_encoding").unwrap_or("base64"))?;
            }
            (None, None) => {
                bail!("failed to parse body as form-multipart: '{name}' must be text, or have a filename or content")
            }
        }
        form.write_all(b"\r\n")?;
    }
    write!(form, "--{boundary}--\r\n")?;
    form.flush()?;
    Ok(path)
}

fn write_file_part(form: &mut impl Write, mut file: File, encoding: &str) -> Result<()> {
    match encoding {
        "7or8bit" => {
            form.write_all(b"\r\nContent-Transfer-Encoding: 8bit\r\n\r\n")?;
            io::copy(&mut file, form)?;
        }
        "base64" => {
            form.write_all(b"\r\nContent-Transfer-Encoding: base64\r\n\r\n")?;
            let mut block = Vec::new();
            while Read::by_ref(&mut file).take(BYTES_PER_LINE as u64 * 1024).read_to_end(&mut block)? > 0 {
                block
                    .chunks(BYTES_PER_LINE)
                    .try_for_each(|line| write!(form, "{}\r\n", BASE64_STANDARD.encode(line)))?;
                block.clear();
            }
        }
        _ => bail!("multipart_encoding must be one of base64, 7or8bit, not {encoding}"),
    }
    Ok(())
}

fn guess_type(filename: Option<&str>) -> &'static str {
    match path::splitext(filename.unwrap_or_default()).1.to_ascii_lowercase().as_str() {
        ".txt" => "text/plain",
        ".html" | ".htm" => "text/html",
        ".csv" => "text/csv",
        ".xml" => "application/xml",
        ".json" => "application/json",
        ".pdf" => "application/pdf",
        ".zip" => "application/zip",
        ".tar" => "application/x-tar",
        ".png" => "image/png",
        ".jpg" | ".jpeg" => "image/jpeg",
        ".gif" => "image/gif",
        ".svg" => "image/svg+xml",
        _ => "application/octet-stream",
    }
}
