//! The settings of an SSH connection.

use ferrible_config::settings;
use ferrible_pycompat::path::expand_user;
use ferrible_value::{Error, Result};

use crate::inputs::{Inputs, Secret};

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Ssh {
    pub address: String,
    pub port: Option<u16>,
    pub user: Option<String>,
    pub password: Option<Secret>,
    pub password_prompt: Option<String>,
    pub key_file: Option<String>,
    pub key: Option<Secret>,
    pub passphrase: Option<Secret>,
    pub pkcs11_provider: Option<String>,
    pub check_host_key: bool,
    pub timeout: Patience,
    pub retries: u32,
    pub use_tty: bool,
    pub verbosity: usize,
    pub executable: String,
    /// `ssh_args`. With ssh, the first value of an option wins.
    pub first_arguments: Vec<String>,
    /// `ssh_common_args` and `ssh_extra_args`.
    pub last_arguments: Vec<String>,
    pub control_path: Option<String>,
    pub control_folder: String,
}

/// The seconds to wait for a connection. Once there is one they no longer matter, so they do not tell logins apart.
#[derive(Clone, Copy, Eq, Debug)]
pub(crate) struct Patience(pub u64);

impl PartialEq for Patience {
    fn eq(&self, _: &Patience) -> bool {
        true
    }
}

impl std::hash::Hash for Patience {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl Ssh {
    pub fn resolve(inputs: &Inputs, timeout: u64) -> Result<Ssh> {
        let given = inputs.command_line;
        let address = inputs.address(&settings::SSH_HOST)?;
        let user = inputs.user(&settings::SSH_USER)?;
        // ssh puts both into a ProxyCommand as they are, and only refuses these characters itself from 9.6 on.
        for (what, name, forbidden) in
            [("host", address.as_str(), "'`\"$\\;&<>|(){} "), ("user", user.as_deref().unwrap_or(""), "'`\";&<>|(){}")]
        {
            if name.contains(|character| forbidden.contains(character)) {
                return Err(Error::new(format!("{name:?} is not a valid {what} name.")));
            }
        }
        let port = inputs.config.from_variables(&settings::SSH_PORT, inputs.variables)?.flatten();
        let port = port.or(inputs.keywords.port).or_else(|| inputs.config.get(&settings::SSH_PORT));
        let port = port.map(|port| u16::try_from(port).map_err(|_| Error::new(format!("{port} is not a valid port."))));
        let mut password = inputs.secret(&settings::SSH_PASSWORD, given.password.as_ref())?;
        if password.is_some() && inputs.get(&settings::SSH_PASSWORD_MECHANISM)? == "disable" {
            password = None;
        }
        let key_file = inputs.text(&settings::SSH_PRIVATE_KEY_FILE, given.private_key_file.as_ref())?;
        let common = inputs.words(&settings::SSH_COMMON_ARGS, given.ssh_common_args.as_ref())?;
        let extra = inputs.words(&settings::SSH_EXTRA_ARGS, given.ssh_extra_args.as_ref())?;
        Ok(Ssh {
            address,
            port: port.transpose()?,
            user,
            password,
            password_prompt: inputs.text(&settings::SSH_PASSWORD_PROMPT, None)?,
            key_file: key_file.map(|file| expand_user(&file).to_string()),
            key: inputs.secret(&settings::SSH_PRIVATE_KEY, None)?,
            passphrase: inputs.secret(&settings::SSH_PRIVATE_KEY_PASSPHRASE, None)?,
            pkcs11_provider: inputs.text(&settings::SSH_PKCS11_PROVIDER, None)?,
            check_host_key: inputs.get(&settings::SSH_HOST_KEY_CHECKING)?,
            timeout: Patience(timeout),
            retries: u32::try_from(inputs.get(&settings::SSH_RETRIES)?).unwrap_or(0),
            use_tty: inputs.get(&settings::SSH_USE_TTY)?,
            verbosity: inputs.get(&settings::SSH_VERBOSITY)?.clamp(0, 3) as usize,
            executable: inputs.get(&settings::SSH_EXECUTABLE)?,
            first_arguments: inputs.words(&settings::SSH_ARGS, None)?,
            last_arguments: [common, extra].concat(),
            control_path: inputs.text(&settings::SSH_CONTROL_PATH, None)?,
            control_folder: inputs.get(&settings::SSH_CONTROL_PATH_DIR)?,
        })
    }
}
