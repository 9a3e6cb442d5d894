use std::fs::{DirBuilder, File};
use std::io::ErrorKind;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};

use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::text;

use crate::status::python_error;
use crate::text_of;

/// Create a private file or folder with a fresh name. Removing it is up to the playbook.
///
/// # Examples
/// ```yaml
/// - tempfile: {state: directory, suffix: .build}
///   register: scratch
/// ```
///
/// # Returns
/// - `path` (str): what was created.
#[derive(Args)]
struct Tempfile {
    /// What to create.
    #[arg(default = "file")]
    state: State,
    /// The folder to create it in; by default, the system's temporary folder.
    path: Option<PathBuf>,
    /// The start of its name.
    #[arg(default = "ansible.")]
    prefix: String,
    /// The end of its name.
    #[arg(default = "")]
    suffix: String,
}

#[derive(Choices, Clone, Copy)]
enum State {
    File,
    Directory,
}

pub fn definition() -> Definition {
    Definition::new("tempfile", run)
}

fn run(module: &Module, args: Tempfile) -> Outcome {
    for (name, value) in [("prefix", &args.prefix), ("suffix", &args.suffix)] {
        if value.contains('/') {
            bail!("{name} must be a valid file name component, without a slash: '{value}'");
        }
    }
    let folder = std::path::absolute(args.path.unwrap_or_else(std::env::temp_dir))?;
    loop {
        let name = format!("{}{:.8}{}", args.prefix, ferrible_protocol::random_name()?, args.suffix);
        let path = folder.join(text::to_os(&name));
        let created = match args.state {
            State::File => File::options().write(true).create_new(true).mode(0o600).open(&path).map(drop),
            State::Directory => DirBuilder::new().mode(0o700).create(&path),
        };
        match created {
            Ok(()) => return module.exit_json().changed(true).set("path", text_of(&path)),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return module.fail_json(python_error(&error, &path)),
        }
    }
}
