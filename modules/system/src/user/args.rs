use ferrible_sdk::prelude::*;

use crate::tool::{Presence, refuse_option_like};

#[derive(Choices, Clone, Copy, PartialEq)]
pub enum UpdatePassword {
    Always,
    OnCreate,
}

/// Create, change or remove a user.
///
/// The account files are read directly, and changed through shadow-utils, libuser or BusyBox. A password's hash
/// is handed over on standard input, never on a command line.
///
/// # Examples
/// ```yaml
/// - user: {name: deploy, groups: [operators], append: true, shell: /bin/bash}
/// ```
///
/// # Returns
/// - `name` (str): The user's name.
/// - `uid` (int): The user's id.
/// - `group` (int): The id of the primary group.
/// - `groups` (str): The user's other groups, joined by commas.
/// - `comment` (str): The account's description.
/// - `home` (str): The home folder.
/// - `shell` (str): The login shell.
/// - `ssh_key_file` (str): With `generate_ssh_key`, the private key's path.
/// - `ssh_public_key` (str): With `generate_ssh_key`, the public key.
/// - `ssh_fingerprint` (str): With `generate_ssh_key`, its fingerprint.
#[derive(Args)]
#[args(supports_check_mode, required_if = [("append", true, ["groups"])])]
pub struct UserArgs {
    /// The user's name.
    #[arg(aliases = ["user"])]
    pub name: String,
    /// Whether the account should exist.
    #[arg(default = "present")]
    pub state: Presence,
    /// The user's id.
    pub uid: Option<u32>,
    /// Allow a `uid` that another user has.
    #[arg(default = false)]
    pub non_unique: bool,
    /// The lowest id to pick for a new user.
    pub uid_min: Option<u32>,
    /// The highest id to pick for a new user.
    pub uid_max: Option<u32>,
    /// Give a new user an id from the system's range.
    #[arg(default = false)]
    pub system: bool,
    /// The primary group, by name or id.
    pub group: Option<String>,
    /// The other groups to be in. The user leaves all the rest, unless `append` is set.
    pub groups: Option<Vec<String>>,
    /// Add to the user's groups, and leave none.
    #[arg(default = false)]
    pub append: bool,
    /// The account's description (GECOS).
    pub comment: Option<String>,
    /// The home folder.
    #[arg(type = "path")]
    pub home: Option<String>,
    /// Create the home folder if it is missing.
    #[arg(default = true, aliases = ["createhome"])]
    pub create_home: bool,
    /// When `home` changes, move the old folder there.
    #[arg(default = false)]
    pub move_home: bool,
    /// The folder that a new home is a copy of.
    pub skeleton: Option<String>,
    /// The mask that decides a new home's mode.
    pub umask: Option<String>,
    /// The login shell.
    #[arg(type = "path")]
    pub shell: Option<String>,
    /// The SELinux user of a new account.
    pub seuser: Option<String>,
    /// The password's hash, as `/etc/shadow` holds it.
    #[arg(no_log)]
    pub password: Option<String>,
    /// Whether `password` is also set on an account that exists.
    #[arg(default = "always", no_log = false)]
    pub update_password: UpdatePassword,
    /// Lock or unlock the password. Other ways to log in still work.
    #[arg(no_log = false)]
    pub password_lock: Option<bool>,
    /// The most days between changes of password.
    #[arg(no_log = false)]
    pub password_expire_max: Option<i64>,
    /// The fewest days between changes of password.
    #[arg(no_log = false)]
    pub password_expire_min: Option<i64>,
    /// How many days before a password expires the user is warned.
    #[arg(no_log = false)]
    pub password_expire_warn: Option<i64>,
    /// How many days after a password expires the account is disabled.
    #[arg(no_log = false)]
    pub password_expire_account_disable: Option<i64>,
    /// When the account expires, in seconds since 1970. A negative number means never.
    pub expires: Option<f64>,
    /// Remove the account even if it is in use; with `generate_ssh_key`, replace an existing key.
    #[arg(default = false)]
    pub force: bool,
    /// Remove the home folder and mail along with the account.
    #[arg(default = false)]
    pub remove: bool,
    /// Look only at `/etc/passwd`, and use libuser's tools.
    #[arg(default = false)]
    pub local: bool,
    /// Make an SSH key for the user, if there is none.
    #[arg(default = false)]
    pub generate_ssh_key: bool,
    /// The key's size.
    pub ssh_key_bits: Option<u32>,
    /// The key's type, as `ssh-keygen` names it.
    #[arg(default = "rsa")]
    pub ssh_key_type: String,
    /// The key's path, which may be relative to the home. By default `.ssh/id_TYPE`.
    #[arg(type = "path")]
    pub ssh_key_file: Option<String>,
    /// The key's comment. `$HOSTNAME` in the default stands for the host's name.
    #[arg(default = "ansible-generated on $HOSTNAME")]
    pub ssh_key_comment: String,
    /// The key's passphrase.
    #[arg(no_log)]
    pub ssh_key_passphrase: Option<String>,
    #[arg(flatten)]
    _elsewhere: OtherSystems,
}

/// As in Ansible, these are accepted and mean nothing on Linux, so that one task can serve a mixed fleet.
#[derive(Args)]
#[expect(dead_code)]
struct OtherSystems {
    /// For macOS only.
    hidden: Option<bool>,
    /// For the BSDs only.
    login_class: Option<String>,
    /// For Solaris only.
    profile: Option<String>,
    /// For Solaris only.
    authorization: Option<String>,
    /// For Solaris only.
    role: Option<String>,
}

impl UserArgs {
    pub fn validate(&self, module: &Module) -> Result<()> {
        refuse_option_like("user name", &self.name)?;
        let not_local =
            [("umask", self.umask.is_some()), ("uid_min", self.uid_min.is_some()), ("uid_max", self.uid_max.is_some())];
        if let Some((option, _)) = not_local.iter().find(|(_, given)| *given && self.local) {
            bail!("'{option}' can not be used with 'local'");
        }
        if let Some(password) = &self.password {
            if password.contains([':', '\n']) {
                bail!("The 'password' must be a hash, which holds no colon or line break.");
            }
            if !looks_hashed(password) {
                module.warn("The input password appears not to have been hashed. The 'password' argument must be encrypted for this module to work properly.");
            }
        }
        Ok(())
    }

    /// `expires` in days since 1970, where -1 is never.
    pub fn expiry_day(&self) -> Option<i64> {
        self.expires.map(|seconds| if seconds < 0.0 { -1 } else { (seconds / 86400.0) as i64 })
    }

    /// `password`, locked if it should be.
    pub fn password_to_store(&self) -> Option<String> {
        let lock = if self.password_lock == Some(true) { "!" } else { "" };
        self.password.as_ref().map(|password| format!("{lock}{password}"))
    }
}

/// Whether `password` has the shape that crypt(5) gives a hash, or is a mark for "no password".
fn looks_hashed(password: &str) -> bool {
    if matches!(password, "" | "*" | "!" | "*************") {
        return true;
    }
    let fields: Vec<_> = password.split('$').collect();
    let [_, method, .., digest] = fields[..] else { return password.len() == 13 && !password.contains(['*', '!']) };
    let length = match method {
        "1" => 22,
        "5" => 43,
        "6" => 86,
        _ => digest.len(),
    };
    !password.contains(['*', '!'])
        && digest.len() == length
        && digest.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"./=".contains(&byte))
}

#[cfg(test)]
mod tests {
    use super::looks_hashed;

    #[test]
    fn plain_passwords_are_told_from_hashes() {
        assert!(looks_hashed(&format!("$6$salt${}", "a".repeat(86))));
        assert!(looks_hashed("$y$j9T$salt$digest") && looks_hashed("!"));
        assert!(!looks_hashed("hunter2") && !looks_hashed("$6$salt$short"));
    }
}
