//! Vault passwords.

use std::path::PathBuf;

crate::settings! {
    /// Ask for a vault password.
    DEFAULT_ASK_VAULT_PASS: bool = "false", ini("defaults.ask_vault_pass"), env("ANSIBLE_ASK_VAULT_PASS");
    /// A file that holds a vault password, or a script that prints one.
    DEFAULT_VAULT_PASSWORD_FILE: Option<PathBuf>, ini("defaults.vault_password_file"),
        env("ANSIBLE_VAULT_PASSWORD_FILE");
    /// Vault ids to use before those of `--vault-id`, each as `ID@SOURCE`.
    DEFAULT_VAULT_IDENTITY_LIST: Vec<String> = "", ini("defaults.vault_identity_list"),
        env("ANSIBLE_VAULT_IDENTITY_LIST");
    /// The id of vault passwords that are given none.
    DEFAULT_VAULT_IDENTITY: String = "default", ini("defaults.vault_identity"), env("ANSIBLE_VAULT_IDENTITY");
    /// Try only the password whose id the encrypted data names.
    DEFAULT_VAULT_ID_MATCH: bool = "false", ini("defaults.vault_id_match"), env("ANSIBLE_VAULT_ID_MATCH");
    /// The vault id to encrypt with, when there are several.
    DEFAULT_VAULT_ENCRYPT_IDENTITY: Option<String>, ini("defaults.vault_encrypt_identity"),
        env("ANSIBLE_VAULT_ENCRYPT_IDENTITY");
    /// A fixed salt, so that the same text always encrypts the same way. It weakens the encryption.
    VAULT_ENCRYPT_SALT: Option<String>, ini("defaults.vault_encrypt_salt"), env("ANSIBLE_VAULT_ENCRYPT_SALT");
    /// The editor for `vault edit` and `vault create`.
    EDITOR: String = "vi", ini("defaults.editor"), env("ANSIBLE_EDITOR", "EDITOR");
}
