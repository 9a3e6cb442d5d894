//! Shows decrypted text to the operator, in an editor or a pager.

use std::fs::{self, Permissions};
use std::io::{self, IsTerminal, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

use ferrible_config::settings;
use ferrible_pycompat::shell;
use ferrible_value::{Error, Result};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use crate::App;

fn command(line: &str) -> Result<Command> {
    let words = shell::split(line).unwrap_or_default();
    let (program, arguments) =
        words.split_first().ok_or_else(|| Error::options(format_args!("'{line}' is not a command.")))?;
    let mut command = Command::new(program);
    command.args(arguments);
    Ok(command)
}

/// The text after the operator has edited it. `path` only lends its name, for the editor's syntax colours.
pub fn edit(path: &Path, text: &[u8], app: &App) -> Result<Vec<u8>> {
    let editor = app.config.get(&settings::EDITOR);
    let mut command = command(&editor)?;
    let mut session = || -> io::Result<_> {
        // A signal that ended this process now would leave the plain text behind.
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
            signal_hook::flag::register(signal, Default::default())?;
        }
        // A private folder also hides the editor's swap and backup files, and takes them with it.
        let parent = app.config.get(&settings::DEFAULT_LOCAL_TMP);
        fs::create_dir_all(&parent)?;
        let folder = tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir_in(parent)?;
        let copy = folder.path().join(path.file_name().unwrap_or("vault".as_ref()));
        fs::write(&copy, text)?;
        let status = command.arg(&copy).status()?;
        if status.success() { fs::read(&copy) } else { Err(io::Error::other(status.to_string())) }
    };
    session().map_err(|error| Error::new(format_args!("The editor ({editor}) failed, so nothing was saved: {error}")))
}

pub fn page(text: &[u8], app: &App) -> Result<()> {
    if io::stdout().is_terminal()
        && let Ok(mut pager) = command(&app.config.get(&settings::PAGER))
        && let Ok(mut pager) =
            pager.env("LESS", std::env::var_os("LESS").unwrap_or("FRSX".into())).stdin(Stdio::piped()).spawn()
    {
        // The reader may quit before the end.
        let _ = pager.stdin.take().map(|mut input| input.write_all(text));
        return pager.wait().map(drop).map_err(Error::new);
    }
    app.screen.write(text);
    app.screen.write(if text.ends_with(b"\n") { b"" } else { b"\n" });
    Ok(())
}
