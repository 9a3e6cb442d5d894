//! The flags that say how to reach hosts, and as whom.

use std::io::Read;
use std::path::PathBuf;

use ferrible_config::{Setting, settings};
use ferrible_pycompat::text;
use ferrible_transport::{CommandLine, Secret};
use ferrible_value::vault::read_password_file;
use ferrible_value::{Error, Result, paths};

use crate::App;

#[derive(clap::Args, Clone, Default)]
pub struct ConnectionOptions {
    /// The kind of connection, such as ssh or local
    #[arg(short, long, help_heading = "Connection")]
    pub connection: Option<String>,
    /// Log in as this user
    #[arg(short, long, value_name = "REMOTE_USER", help_heading = "Connection")]
    pub user: Option<String>,
    /// Log in with this key
    #[arg(long, alias = "key-file", value_name = "FILE", help_heading = "Connection")]
    pub private_key: Option<String>,
    /// Ask for the login password
    #[arg(short = 'k', long, help_heading = "Connection")]
    pub ask_pass: bool,
    /// A file that holds the login password, a script that prints it, or - for standard input
    #[arg(
        long,
        alias = "conn-pass-file",
        value_name = "FILE",
        conflicts_with = "ask_pass",
        help_heading = "Connection"
    )]
    pub connection_password_file: Option<String>,
    /// How long to wait for a connection, in seconds
    #[arg(short = 'T', long, help_heading = "Connection")]
    pub timeout: Option<i64>,
    /// More arguments for ssh, such as a ProxyCommand
    #[arg(long, allow_hyphen_values = true, value_name = "ARGS", help_heading = "Connection")]
    pub ssh_common_args: Option<String>,
    /// More arguments for ssh, after those
    #[arg(long, allow_hyphen_values = true, value_name = "ARGS", help_heading = "Connection")]
    pub ssh_extra_args: Option<String>,
    /// Has no effect: files travel over the ssh connection
    #[arg(long, allow_hyphen_values = true, value_name = "ARGS", help_heading = "Connection")]
    pub scp_extra_args: Option<String>,
    /// Has no effect: files travel over the ssh connection
    #[arg(long, allow_hyphen_values = true, value_name = "ARGS", help_heading = "Connection")]
    pub sftp_extra_args: Option<String>,
}

#[derive(clap::Args, Clone, Default)]
pub struct BecomeOptions {
    /// Run tasks as another user
    #[arg(short = 'b', long = "become", help_heading = "Becoming another user")]
    pub enabled: bool,
    /// That user; root unless a setting says otherwise
    #[arg(long, help_heading = "Becoming another user")]
    pub become_user: Option<String>,
    /// How to become that user, such as sudo, su or doas
    #[arg(long, help_heading = "Becoming another user")]
    pub become_method: Option<String>,
    /// Ask for the password that this takes
    #[arg(short = 'K', long, help_heading = "Becoming another user")]
    pub ask_become_pass: bool,
    /// A file that holds that password, a script that prints it, or - for standard input
    #[arg(long, alias = "become-pass-file", value_name = "FILE", conflicts_with = "ask_become_pass")]
    #[arg(help_heading = "Becoming another user")]
    pub become_password_file: Option<String>,
}

/// Asks for the passwords that the flags or the settings call for.
pub fn command_line(connection: &ConnectionOptions, escalation: &BecomeOptions, app: &App) -> Result<CommandLine> {
    let config = &app.config;
    let asks_login = connection.ask_pass || config.get(&settings::DEFAULT_ASK_PASS);
    let password = if asks_login {
        Some(app.screen.ask_secret("SSH password: ")?)
    } else {
        read_password(connection.connection_password_file.as_deref(), &settings::CONNECTION_PASSWORD_FILE, app)?
    };
    let become_password = if escalation.ask_become_pass || config.get(&settings::DEFAULT_BECOME_ASK_PASS) {
        let method = escalation.become_method.clone().unwrap_or_else(|| config.get(&settings::DEFAULT_BECOME_METHOD));
        let method =
            if config.get(&settings::AGNOSTIC_BECOME_PROMPT) { "BECOME".into() } else { method.to_uppercase() };
        let answer = app.screen.ask_secret(&format!(
            "{method} password{}: ",
            if asks_login { "[defaults to SSH password]" } else { "" }
        ))?;
        if answer.is_empty() && asks_login { password.clone() } else { Some(answer) }
    } else {
        read_password(escalation.become_password_file.as_deref(), &settings::BECOME_PASSWORD_FILE, app)?
    };
    Ok(CommandLine {
        connection: connection.connection.clone(),
        remote_user: connection.user.clone(),
        private_key_file: connection
            .private_key
            .as_ref()
            .map(|file| text::from_os(&paths::resolve(file, None)).into_owned()),
        timeout: connection.timeout,
        ssh_common_args: connection.ssh_common_args.clone(),
        ssh_extra_args: connection.ssh_extra_args.clone(),
        password: password.map(Secret),
        r#become: escalation.enabled,
        become_user: escalation.become_user.clone(),
        become_method: escalation.become_method.clone(),
        become_password: become_password.map(Secret),
    })
}

fn read_password(given: Option<&str>, setting: &Setting<Option<PathBuf>>, app: &App) -> Result<Option<String>> {
    if given == Some("-") {
        let mut input = Vec::new();
        std::io::stdin()
            .read_to_end(&mut input)
            .map_err(|error| Error::new(format!("Cannot read a password from standard input: {error}")))?;
        let password = text::from_bytes(&input).trim_matches(['\r', '\n']).to_owned();
        return if password.is_empty() {
            Err(Error::new("Empty password was provided from file (-)"))
        } else {
            Ok(Some(password))
        };
    }
    let file = given.map(|file| paths::resolve(file, None)).or_else(|| app.config.get(setting));
    file.map(|file| Ok(text::from_bytes(&read_password_file(&file)?).into_owned())).transpose()
}
