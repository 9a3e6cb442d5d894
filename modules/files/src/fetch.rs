use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Seek, Write};

use ferrible_sdk::files::{Algorithm, real_path};
use ferrible_sdk::prelude::*;

use crate::text_of;

/// Copy a file from each host to the controller.
///
/// # Examples
/// ```yaml
/// - fetch: {src: /var/log/app.log, dest: logs}
/// ```
///
/// # Returns
/// - `dest` (str): the copy on the controller.
/// - `file` (str): the file on the host.
/// - `checksum` (str): its SHA-1.
/// - `md5sum` (str): its MD5.
#[derive(Args)]
struct Fetch {
    /// The file on the host.
    src: String,
    /// A folder on the controller. The file is saved as `DEST/HOST/SRC`.
    #[arg(rename = "dest")]
    _dest: String,
    /// Save the file as `dest` itself, or under its own name in `dest` if that ends in a slash.
    #[arg(default = false, rename = "flat")]
    _flat: bool,
    /// Fail if the file is missing or can't be read.
    #[arg(default = true)]
    fail_on_missing: bool,
    /// Check that the copy has the checksum that the host worked out.
    #[arg(default = true, rename = "validate_checksum")]
    _validate_checksum: bool,
    /// The SHA-1 of the controller's copy. If it is current, nothing is sent.
    #[arg(hidden, rename = "_checksum")]
    known_checksum: Option<String>,
}

pub fn definition() -> Definition {
    Definition::new("fetch", run)
}

/// The host's half: it sends the file, and the action decides where that goes.
fn run(module: &Module, args: Fetch) -> Outcome {
    let name = ferrible_sdk::pycompat::path::expand_user(&args.src);
    let path = real_path(ferrible_sdk::pycompat::text::to_os(&name).as_ref())?;
    let mut file = match File::open(&path)
        .and_then(|file| if path.is_dir() { Err(ErrorKind::IsADirectory.into()) } else { Ok(file) })
    {
        Ok(file) => file,
        Err(error) => {
            let message = match error.kind() {
                ErrorKind::NotFound => "the remote file does not exist, not transferring, ignored".into(),
                ErrorKind::IsADirectory => "remote file is a directory, fetch cannot work on directories".into(),
                _ => format!("File is not readable: {}", text_of(&path)),
            };
            return if args.fail_on_missing {
                module.fail_json(message)
            } else {
                module.exit_json().msg(message).set("file", name)
            };
        }
    };
    let report = Report::new().set("file", &name);
    if let Some(known) = args.known_checksum {
        if Algorithm::Sha1.of_reader(&mut file)? == known {
            return Ok(report.set("checksum", known).set("sent", false));
        }
        file.rewind()?;
    }

    // Hashed as it is sent, so that a log that is still growing arrives consistent with its checksum.
    let (mut hasher, mut download) = (Algorithm::Sha1.hasher(), module.link().download());
    let mut reader = BufReader::with_capacity(ferrible_protocol::CHUNK, file);
    while let chunk @ [_, ..] = reader.fill_buf().with_context(|| format!("cannot read {name}"))? {
        let length = chunk.len();
        hasher.update(chunk);
        download.write_all(chunk)?;
        reader.consume(length);
    }
    Ok(report.set("checksum", hasher.finish()).set("sent", true))
}
