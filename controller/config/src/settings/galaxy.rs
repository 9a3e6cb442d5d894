//! Installing roles and collections.

use std::path::PathBuf;

crate::settings! {
    /// The Galaxy server, when `server_list` names none.
    GALAXY_SERVER: String = "https://galaxy.ansible.com", ini("galaxy.server"), env("ANSIBLE_GALAXY_SERVER");
    /// The Galaxy servers to try, in order. Each is described by a section `[galaxy_server.NAME]`.
    GALAXY_SERVER_LIST: Vec<String>, ini("galaxy.server_list"), env("ANSIBLE_GALAXY_SERVER_LIST");
    /// Seconds to wait for a Galaxy server's answer.
    GALAXY_SERVER_TIMEOUT: i64 = "60", ini("galaxy.server_timeout"), env("ANSIBLE_GALAXY_SERVER_TIMEOUT");
    /// Don't verify Galaxy servers' certificates.
    GALAXY_IGNORE_CERTS: Option<bool>, ini("galaxy.ignore_certs"), env("ANSIBLE_GALAXY_IGNORE");
    /// A YAML file whose `token` is sent to the default Galaxy server.
    GALAXY_TOKEN_PATH: PathBuf = "$ANSIBLE_HOME/galaxy_token", ini("galaxy.token_path"),
        env("ANSIBLE_GALAXY_TOKEN_PATH");
    /// Warn when collections are installed where runs won't look for them.
    GALAXY_COLLECTIONS_PATH_WARNING: bool = "true", ini("galaxy.collections_path_warning"),
        env("ANSIBLE_GALAXY_COLLECTIONS_PATH_WARNING");
    /// A keyring to verify collections' signatures with. Signatures are not supported, so installing refuses it.
    GALAXY_GPG_KEYRING: Option<PathBuf>, ini("galaxy.gpg_keyring"), env("ANSIBLE_GALAXY_GPG_KEYRING");
    /// Install collections without verifying their signatures.
    GALAXY_DISABLE_GPG_VERIFY: bool = "false", ini("galaxy.disable_gpg_verify"),
        env("ANSIBLE_GALAXY_DISABLE_GPG_VERIFY");
    /// A folder that `role init` copies.
    GALAXY_ROLE_SKELETON: Option<PathBuf>, ini("galaxy.role_skeleton"), env("ANSIBLE_GALAXY_ROLE_SKELETON");
    /// Regular expressions for the paths in the role skeleton that are not copied.
    GALAXY_ROLE_SKELETON_IGNORE: Vec<String> = "^.git$,^.*/.git_keep$", ini("galaxy.role_skeleton_ignore"),
        env("ANSIBLE_GALAXY_ROLE_SKELETON_IGNORE");
    /// A folder that `collection init` copies.
    GALAXY_COLLECTION_SKELETON: Option<PathBuf>, ini("galaxy.collection_skeleton"),
        env("ANSIBLE_GALAXY_COLLECTION_SKELETON");
    /// Regular expressions for the paths in the collection skeleton that are not copied.
    GALAXY_COLLECTION_SKELETON_IGNORE: Vec<String> = "^.git$,^.*/.git_keep$", ini("galaxy.collection_skeleton_ignore"),
        env("ANSIBLE_GALAXY_COLLECTION_SKELETON_IGNORE");
}
