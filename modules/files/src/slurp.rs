use std::io::{self, ErrorKind};

use base64::prelude::{BASE64_STANDARD, Engine};
use ferrible_sdk::files::real_path;
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::text;

use crate::text_of;

/// Read a file of the host into the result.
///
/// # Examples
/// ```yaml
/// - slurp: {src: /etc/hostname}
///   register: name
/// - debug: {msg: "{{ name.content | b64decode }}"}
/// ```
///
/// # Returns
/// - `content` (str): the file's content.
/// - `encoding` (str): `base64` or `utf-8`.
/// - `source` (str): the path that was read.
#[derive(Args)]
#[args(supports_check_mode)]
struct Slurp {
    /// The file to read.
    #[arg(aliases = ["path"])]
    src: PathBuf,
    /// Give the content in base64, instead of as text.
    #[arg(default = true)]
    armor: bool,
}

pub fn definition() -> Definition {
    Definition::new("slurp", run)
}

fn run(module: &Module, args: Slurp) -> Outcome {
    let bytes = real_path(&args.src).and_then(std::fs::read).map_err(|error| unreadable(&args.src, &error))?;
    let (content, encoding) = if args.armor {
        (BASE64_STANDARD.encode(bytes), "base64")
    } else {
        (text::from_bytes(&bytes).into_owned(), "utf-8")
    };
    module.exit_json().set("content", content).set("encoding", encoding).set("source", text_of(&args.src))
}

fn unreadable(path: &Path, error: &io::Error) -> String {
    let path = text_of(path);
    match error.kind() {
        ErrorKind::NotFound => format!("File not found: {path}"),
        ErrorKind::PermissionDenied if error.raw_os_error().is_some() => format!("File is not readable: {path}"),
        ErrorKind::IsADirectory => format!("Source is a directory and must be a file: {path}"),
        _ => format!("Unable to slurp file: {path}: {error}"),
    }
}
