//! `ferrible vault`, or `ansible-vault`.

mod editor;
mod files;
mod strings;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use ferrible_config::settings;
use ferrible_pycompat::text;
use ferrible_report::Stream;
use ferrible_value::vault::{self, Keyring, Secret, Sources};
use ferrible_value::{Error, Result, Value, paths};

use crate::options::VaultOptions;
use crate::{App, Exit};
use files::{Access, STANDARD_STREAM};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Write a new encrypted file in an editor
    Create {
        file: PathBuf,
        /// Start the editor even without a terminal
        #[arg(long)]
        skip_tty_check: bool,
        #[command(flatten)]
        keys: Encryption,
    },
    /// Decrypt files, or standard input
    Decrypt {
        #[command(flatten)]
        files: Conversion,
        #[command(flatten)]
        keys: VaultOptions,
    },
    /// Change encrypted files in an editor
    Edit {
        #[arg(required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        keys: Encryption,
    },
    /// Show encrypted files
    View {
        #[arg(required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        keys: VaultOptions,
    },
    /// Encrypt files, or standard input
    Encrypt {
        #[command(flatten)]
        files: Conversion,
        #[command(flatten)]
        keys: Encryption,
    },
    /// Encrypt strings, as YAML to paste into a variables file
    #[command(name = "encrypt_string")]
    EncryptString(strings::Args),
    /// Encrypt files again, with a new password
    Rekey(Rekey),
}

#[derive(clap::Args)]
struct Conversion {
    files: Vec<PathBuf>,
    /// Write here, and not over the file; - is standard output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
struct Encryption {
    #[command(flatten)]
    vault: VaultOptions,
    /// The vault id to encrypt with, when there are several
    #[arg(long, value_name = "ID", help_heading = "Vault")]
    encrypt_vault_id: Option<String>,
}

#[derive(clap::Args)]
struct Rekey {
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    keys: Encryption,
    /// A file that holds the new password, or a script that prints it
    #[arg(long, value_name = "FILE", conflicts_with = "new_vault_id")]
    new_vault_password_file: Option<String>,
    /// The new password's source, as [LABEL@]FILE or [LABEL@]prompt
    #[arg(long, value_name = "VAULT_ID")]
    new_vault_id: Option<String>,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    match args.verb {
        Verb::Create { file, skip_tty_check, keys } => create(&file, skip_tty_check, &keys, app)?,
        Verb::Decrypt { files, keys } => {
            files.check()?;
            let keyring = unlock(keys.sources(&app.config), app)?;
            files.convert("Decryption", app, |path, data| Ok(open(path, data, &keyring)?.0))?;
        }
        Verb::Edit { files, keys } => {
            let keyring = unlock(keys.vault.sources(&app.config), app)?;
            files.iter().try_for_each(|path| edit(path, &keyring, keys.encrypt_vault_id.as_deref(), app))?;
        }
        Verb::View { files, keys } => {
            let keyring = unlock(keys.sources(&app.config), app)?;
            files.iter().try_for_each(|path| editor::page(&open(path, &files::read(path)?, &keyring)?.0, app))?;
        }
        Verb::Encrypt { files, keys } => {
            files.check()?;
            let secret = keys.secret(keys.vault.sources(&app.config), app)?;
            files.convert("Encryption", app, |_, data| match vault::is_encrypted(data) {
                true => Err(Error::new("input is already encrypted")),
                false => Ok(seal(data, &secret, app)?.into_bytes()),
            })?;
        }
        Verb::EncryptString(args) => strings::run(&args, app)?,
        Verb::Rekey(args) => rekey(&args, app)?,
    }
    Ok(Exit::SUCCESS)
}

/// With no source at all, it asks.
fn unlock(sources: Sources, app: &App) -> Result<Keyring> {
    Sources { ask: sources.ask || sources.is_empty(), ..sources }.unlock(&|prompt| app.screen.ask_secret(prompt))
}

impl Encryption {
    fn chosen_id(&self, app: &App) -> Option<String> {
        self.encrypt_vault_id.clone().or_else(|| app.config.get(&settings::DEFAULT_VAULT_ENCRYPT_IDENTITY))
    }

    fn secret(&self, sources: Sources, app: &App) -> Result<Secret> {
        choose(&unlock(Sources { confirm: true, ..sources }, app)?, self.chosen_id(app).as_deref())
    }
}

fn choose(keyring: &Keyring, id: Option<&str>) -> Result<Secret> {
    let ids: Vec<_> = keyring.secrets().iter().map(Secret::id).collect();
    match (id, keyring.secrets()) {
        (None, [only]) => Ok(only.clone()),
        (None, _) => Err(Error::options(format_args!(
            "The vault-ids {} are available to encrypt. Specify the vault-id to encrypt with --encrypt-vault-id",
            ids.join(",")
        ))),
        (Some(id), secrets) => secrets.iter().find(|secret| secret.id() == id).cloned().ok_or_else(|| {
            let known = Value::from_iter(ids);
            Error::new(format_args!("Did not find a match for --encrypt-vault-id={id} in the known vault-ids {known}"))
        }),
    }
}

fn seal(plain: &[u8], secret: &Secret, app: &App) -> Result<String> {
    let salt = app.config.get(&settings::VAULT_ENCRYPT_SALT).filter(|salt| !salt.is_empty());
    vault::encrypt(plain, secret, salt.as_deref().map(text::to_bytes).as_deref())
}

fn open(path: &Path, data: &[u8], keyring: &Keyring) -> Result<(Vec<u8>, Secret)> {
    keyring.open(data).map_err(|error| error.context(format_args!("Failed to decrypt '{}'", path.display())))
}

/// For a person, and not for a script that reads the output.
fn tell(message: &str, app: &App) {
    if std::io::stdout().is_terminal() {
        app.screen.show(Stream::Err, message, None);
    }
}

impl Conversion {
    fn check(&self) -> Result<()> {
        if self.output.is_some() && self.files.len() > 1 {
            return Err(Error::options("At most one input file may be used with the --output option"));
        }
        Ok(())
    }

    fn convert(&self, what: &str, app: &App, change: impl Fn(&Path, &[u8]) -> Result<Vec<u8>>) -> Result<()> {
        let standard = [PathBuf::from(STANDARD_STREAM)];
        if self.files.is_empty() && std::io::stdin().is_terminal() {
            app.screen.show(Stream::Err, "Reading input from stdin", None);
        }
        for path in if self.files.is_empty() { &standard[..] } else { &self.files } {
            files::write(
                self.output.as_ref().unwrap_or(path),
                &change(path, &files::read(path)?)?,
                Access::Private,
                app,
            )?;
        }
        tell(&format!("{what} successful"), app);
        Ok(())
    }
}

fn create(path: &Path, skip_tty_check: bool, keys: &Encryption, app: &App) -> Result<()> {
    if !skip_tty_check && !std::io::stdout().is_terminal() {
        return Err(Error::options("not a tty, editor cannot be opened"));
    }
    if path.exists() {
        return Err(Error::new(format_args!("{} exists, please use 'edit' instead", path.display())));
    }
    let secret = keys.secret(keys.vault.sources(&app.config), app)?;
    let path = paths::absolute(path);
    let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    made.map_err(|error| Error::new(format_args!("Cannot make the folder of {}: {error}", path.display())))?;
    files::write(&path, seal(&editor::edit(&path, b"", app)?, &secret, app)?.as_bytes(), Access::Private, app)
}

/// The file keeps its password and label, unless another id is chosen.
fn edit(path: &Path, keyring: &Keyring, chosen_id: Option<&str>, app: &App) -> Result<()> {
    let data = files::read(path)?;
    let (before, opener) = open(path, &data, keyring)?;
    let secret = match chosen_id {
        Some(_) => choose(keyring, chosen_id)?,
        None => opener.renamed(vault::label(&data).unwrap_or(vault::DEFAULT_ID)),
    };
    let after = editor::edit(path, &before, app)?;
    if after == before {
        return Ok(());
    }
    files::write(path, seal(&after, &secret, app)?.as_bytes(), Access::Unchanged, app)
}

fn rekey(args: &Rekey, app: &App) -> Result<()> {
    let old_sources = args.keys.vault.sources(&app.config);
    let keyring = unlock(old_sources.clone(), app)?;
    // All are opened first, so that a wrong password doesn't leave some files on the old key and some on the new.
    let opened = args.files.iter().map(|path| Ok(open(path, &files::read(path)?, &keyring)?.0));
    let opened = opened.collect::<Result<Vec<_>>>()?;

    let mut ids = Vec::from_iter(args.new_vault_id.clone());
    if args.keys.chosen_id(app).is_some() {
        ids.extend(app.config.get(&settings::DEFAULT_VAULT_IDENTITY_LIST));
    }
    let password_files = args.new_vault_password_file.iter().map(|file| paths::resolve(file, None)).collect();
    let secret = args.keys.secret(Sources { ids, password_files, ask: false, ..old_sources }, app)?;
    for (path, plain) in args.files.iter().zip(opened) {
        files::write(path, seal(&plain, &secret, app)?.as_bytes(), Access::Unchanged, app)?;
    }
    app.screen.show(Stream::Err, "Rekey successful", None);
    Ok(())
}
