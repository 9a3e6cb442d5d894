//! Gives ssh a password without a command line, an environment variable or a file holding it.
//!
//! ssh runs this same program as its `SSH_ASKPASS`, which fetches the answer from a socket in a private folder.

use std::fs::Permissions;
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::process::{Command, ExitCode};

use tempfile::TempDir;

use crate::Secret;

const SOCKET_VARIABLE: &str = "FERRIBLE_ASKPASS_SOCKET";

/// Call first of all in `main`. It returns an exit code if ssh started this process to ask for a password.
pub fn answer() -> Option<ExitCode> {
    let socket = std::env::var_os(SOCKET_VARIABLE)?;
    let question = std::env::args_os().nth(1).unwrap_or_default();
    let fetch = || -> io::Result<u64> {
        let mut stream = UnixStream::connect(socket)?;
        stream.write_all(question.as_encoded_bytes())?;
        stream.shutdown(Shutdown::Write)?;
        io::copy(&mut stream, &mut io::stdout())
    };
    Some(if fetch().is_ok_and(|length| length > 0) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub(crate) fn private_folder() -> io::Result<TempDir> {
    tempfile::Builder::new().prefix("ferrible-").permissions(Permissions::from_mode(0o700)).tempdir()
}

/// Answers until it is dropped.
pub(crate) struct Askpass(TempDir);

impl Askpass {
    /// Each secret is given once, to a question that has its words in it. Any other question, such as whether to trust
    /// an unknown host key, is declined.
    pub fn serve(command: &mut Command, mut answers: Vec<(String, Secret)>) -> io::Result<Askpass> {
        let folder = private_folder()?;
        let socket = folder.path().join("ask");
        let listener = UnixListener::bind(&socket)?;
        command.env("SSH_ASKPASS", std::env::current_exe()?).env("SSH_ASKPASS_REQUIRE", "force");
        command.env(SOCKET_VARIABLE, socket);
        std::thread::Builder::new().name("askpass".into()).spawn(move || {
            for mut stream in listener.incoming().map_while(Result::ok) {
                let mut question = Vec::new();
                if !stream.read_to_end(&mut question).is_ok_and(|length| length > 0) {
                    break;
                }
                let question = String::from_utf8_lossy(&question).to_lowercase();
                let fits = |(words, _): &(String, Secret)| question.contains(&words.to_lowercase());
                if let Some(index) = answers.iter().position(fits).filter(|_| !question.contains("(yes/no")) {
                    let _ = writeln!(stream, "{}", answers.remove(index).1.0);
                }
            }
        })?;
        Ok(Askpass(folder))
    }
}

impl Drop for Askpass {
    /// An empty question ends the thread.
    fn drop(&mut self) {
        let _ = UnixStream::connect(self.0.path().join("ask"));
    }
}
