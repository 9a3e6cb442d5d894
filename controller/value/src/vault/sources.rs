//! Where vault passwords come from: files, scripts and prompts.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ferrible_pycompat::text;

use super::{DEFAULT_ID, Keyring, Secret, failure, is_encrypted};
use crate::{ErrorKind, Result, Text, notice, paths};

/// Shows a prompt, and reads a line without echo.
pub type Prompt<'a> = &'a dyn Fn(&str) -> Result<String>;

/// The exit code by which a client script says that it doesn't know a vault id.
const UNKNOWN_ID: i32 = 2;

#[derive(Clone, Default)]
pub struct Sources {
    /// Each is `[ID@]SOURCE`, where the source is a file, a script or `prompt`.
    pub ids: Vec<String>,
    pub password_files: Vec<PathBuf>,
    /// Also ask for a password.
    pub ask: bool,
    /// The passwords will encrypt, so a prompt asks twice.
    pub confirm: bool,
    /// The id of passwords that are given none.
    pub default_id: Option<String>,
    pub ids_must_match: bool,
}

impl Sources {
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty() && self.password_files.is_empty() && !self.ask
    }

    /// Reads every password. A file or script that fails is only a warning, if another gives one.
    pub fn unlock(&self, prompt: Prompt) -> Result<Keyring> {
        let default_id = self.default_id.as_deref().unwrap_or(DEFAULT_ID);
        let mut keyring =
            Keyring { secrets: Vec::new(), ids_must_match: self.ids_must_match, default_id: self.default_id.clone() };
        let ids = self.ids.iter().map(|id| match id.split_once('@') {
            Some((id, source)) => (if id.is_empty() { default_id } else { id }, Text::from(source)),
            None => (default_id, Text::from(id)),
        });
        let files = self.password_files.iter().map(|path| (default_id, Text::from(path.as_path())));
        let mut last_failure = None;
        for (id, source) in ids.chain(files).chain(self.ask.then(|| (default_id, "prompt_ask_vault_pass".into()))) {
            let password = match source.as_str() {
                "prompt" => Ok(self.ask_for(&format!(" ({id})"), prompt)?),
                "prompt_ask_vault_pass" => Ok(self.ask_for("", prompt)?),
                path => read_password(&paths::resolve(path, None), Some(id), &keyring),
            };
            match password {
                Ok(password) => keyring.secrets.push(Secret::new(id, &password)),
                Err(error) => {
                    let is_missing = error.kind() == ErrorKind::NotFound;
                    let what =
                        if is_missing { "getting vault password file" } else { "in vault password file loading" };
                    notice::warn(format_args!("Error {what} ({id}): {error}"));
                    last_failure = Some(error.with_kind(ErrorKind::Vault));
                }
            }
        }
        match last_failure {
            Some(error) if keyring.secrets.is_empty() => Err(error),
            _ => Ok(keyring),
        }
    }

    fn ask_for(&self, label: &str, prompt: Prompt) -> Result<Vec<u8>> {
        let ask = |question: &str| not_empty(text::to_bytes(&prompt(&format!("{question}{label}: "))?).trim_ascii());
        if !self.confirm {
            return ask("Vault password");
        }
        let vault = if label.is_empty() { "Vault" } else { "vault" };
        let password = ask(&format!("New {vault} password"))?;
        let again = if label.is_empty() { "Confirm New Vault password" } else { "Confirm new vault password" };
        if ask(again)? == password { Ok(password) } else { Err(failure("Passwords do not match")) }
    }
}

/// What a file holds or, if it is executable, prints.
pub fn read_password_file(path: &Path) -> Result<Vec<u8>> {
    read_password(&paths::absolute(path), None, &Keyring::default())
}

/// The file may itself be encrypted, with a password that is in `known`.
fn read_password(path: &Path, id: Option<&str>, known: &Keyring) -> Result<Vec<u8>> {
    let what = format!("{}password file {}", if id.is_some() { "vault " } else { "" }, path.display());
    if !path.exists() {
        return Err(failure(format_args!("The {what} was not found")).with_kind(ErrorKind::NotFound));
    }
    let line = if paths::is_executable(path) {
        run_script(path, id)?
    } else {
        let content = std::fs::read(path).map_err(|error| failure(format_args!("Could not read {what}: {error}")))?;
        let content = content.trim_ascii();
        if is_encrypted(content) { known.decrypt(content)? } else { content.to_vec() }
    };
    let password = not_empty(text::to_bytes(text::from_bytes(&line).trim_matches(['\r', '\n'])).as_ref());
    password.map_err(|_| failure(format_args!("Invalid password was provided: the {what} gave an empty one")))
}

fn run_script(path: &Path, id: Option<&str>) -> Result<Vec<u8>> {
    let mut command = Command::new(path);
    let client_id = id.filter(|_| path.file_stem().is_some_and(|stem| stem.as_encoded_bytes().ends_with(b"-client")));
    if let Some(id) = client_id {
        command.args(["--vault-id", id]);
    }
    let name = path.display();
    // The script may have questions of its own for the operator.
    let output = command.stdin(Stdio::inherit()).stderr(Stdio::inherit()).output().map_err(|error| {
        failure(format_args!("Problem running password script {name} ({error})."))
            .with_help("If this is not a script, remove the executable bit from the file.")
    })?;
    match (output.status.code(), client_id) {
        (Some(0), _) => Ok(output.stdout),
        (Some(UNKNOWN_ID), Some(id)) => {
            Err(failure(format_args!("Vault password client script {name} did not find a secret for vault-id={id}")))
        }
        _ => Err(failure(format_args!("Password script {name} returned non-zero ({})", output.status))),
    }
}

fn not_empty(password: &[u8]) -> Result<Vec<u8>> {
    if password.is_empty() { Err(failure("Invalid vault password was provided")) } else { Ok(password.to_vec()) }
}
