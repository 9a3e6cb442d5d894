//! How hosts are reached, and how another user is become there.

crate::settings! {
    /// The name or address to connect to, if not the inventory name.
    SSH_HOST: Option<String>, plugin("connection", "ssh", "host"), vars("ansible_host", "ansible_ssh_host");
    /// The port to connect to.
    SSH_PORT: Option<i64>, plugin("connection", "ssh", "port"), ini("defaults.remote_port"), env("ANSIBLE_REMOTE_PORT"), vars("ansible_port", "ansible_ssh_port");
    /// The user to log in as.
    SSH_USER: Option<String>, plugin("connection", "ssh", "remote_user"), ini("defaults.remote_user"), env("ANSIBLE_REMOTE_USER"), vars("ansible_user", "ansible_ssh_user");
    /// The password to log in with.
    SSH_PASSWORD: Option<String>, plugin("connection", "ssh", "password"), vars("ansible_password", "ansible_ssh_pass", "ansible_ssh_password");
    /// `disable` keeps the password from ssh. With either other choice ssh asks ferrible for it, and sshpass is not needed.
    SSH_PASSWORD_MECHANISM: String = "ssh_askpass", plugin("connection", "ssh", "password_mechanism"), ini("ssh_connection.password_mechanism"), env("ANSIBLE_SSH_PASSWORD_MECHANISM"), vars("ansible_ssh_password_mechanism"), choices("ssh_askpass", "sshpass", "disable");
    /// Text that marks one of ssh's questions as the one for the password.
    SSH_PASSWORD_PROMPT: Option<String>, plugin("connection", "ssh", "sshpass_prompt"), ini("ssh_connection.sshpass_prompt"), env("ANSIBLE_SSHPASS_PROMPT"), vars("ansible_sshpass_prompt");
    /// Whether a host must have the key that known_hosts lists for it.
    SSH_HOST_KEY_CHECKING: bool = "true", plugin("connection", "ssh", "host_key_checking"), ini("defaults.host_key_checking", "ssh_connection.host_key_checking"), env("ANSIBLE_HOST_KEY_CHECKING", "ANSIBLE_SSH_HOST_KEY_CHECKING"), vars("ansible_host_key_checking", "ansible_ssh_host_key_checking");
    /// The file of the private key to log in with.
    SSH_PRIVATE_KEY_FILE: Option<String>, plugin("connection", "ssh", "private_key_file"), ini("defaults.private_key_file"), env("ANSIBLE_PRIVATE_KEY_FILE"), vars("ansible_private_key_file", "ansible_ssh_private_key_file");
    /// The text of a private key. It is given to an ssh-agent that lives only while ssh logs in.
    SSH_PRIVATE_KEY: Option<String>, plugin("connection", "ssh", "private_key"), env("ANSIBLE_PRIVATE_KEY"), vars("ansible_private_key", "ansible_ssh_private_key");
    /// The passphrase of the private key.
    SSH_PRIVATE_KEY_PASSPHRASE: Option<String>, plugin("connection", "ssh", "private_key_passphrase"), env("ANSIBLE_PRIVATE_KEY_PASSPHRASE"), vars("ansible_private_key_passphrase", "ansible_ssh_private_key_passphrase");
    /// The library through which ssh reaches a smart card. The password is then its PIN.
    SSH_PKCS11_PROVIDER: Option<String>, plugin("connection", "ssh", "pkcs11_provider"), ini("ssh_connection.pkcs11_provider"), env("ANSIBLE_PKCS11_PROVIDER"), vars("ansible_ssh_pkcs11_provider");
    /// The ssh program.
    SSH_EXECUTABLE: String = "ssh", plugin("connection", "ssh", "ssh_executable"), ini("ssh_connection.ssh_executable"), env("ANSIBLE_SSH_EXECUTABLE"), vars("ansible_ssh_executable");
    /// Arguments for ssh that come before all others. There are none by default: one connection serves the whole run.
    SSH_ARGS: Option<String>, plugin("connection", "ssh", "ssh_args"), ini("ssh_connection.ssh_args"), env("ANSIBLE_SSH_ARGS"), vars("ansible_ssh_args");
    /// More arguments for ssh, such as a jump host.
    SSH_COMMON_ARGS: Option<String>, plugin("connection", "ssh", "ssh_common_args"), ini("ssh_connection.ssh_common_args"), env("ANSIBLE_SSH_COMMON_ARGS"), vars("ansible_ssh_common_args");
    /// Arguments for ssh that come after the common ones.
    SSH_EXTRA_ARGS: Option<String>, plugin("connection", "ssh", "ssh_extra_args"), ini("ssh_connection.ssh_extra_args"), env("ANSIBLE_SSH_EXTRA_ARGS"), vars("ansible_ssh_extra_args");
    /// The socket of a master connection, when the arguments set ControlPersist and no ControlPath. `%(directory)s` stands for the folder, and `%%` for ssh's `%`.
    SSH_CONTROL_PATH: Option<String>, plugin("connection", "ssh", "control_path"), ini("ssh_connection.control_path"), env("ANSIBLE_SSH_CONTROL_PATH"), vars("ansible_control_path");
    /// The folder for the sockets of master connections.
    SSH_CONTROL_PATH_DIR: String = "~/.ansible/cp", plugin("connection", "ssh", "control_path_dir"), ini("ssh_connection.control_path_dir"), env("ANSIBLE_SSH_CONTROL_PATH_DIR"), vars("ansible_control_path_dir");
    /// How many more times to try a connection that could not be made. A task is never sent twice.
    SSH_RETRIES: i64 = "0", plugin("connection", "ssh", "reconnection_retries"), ini("connection.retries", "ssh_connection.retries"), env("ANSIBLE_SSH_RETRIES"), vars("ansible_ssh_retries");
    /// The seconds to wait for a connection, and for a become prompt.
    SSH_TIMEOUT: i64 = "10", plugin("connection", "ssh", "timeout"), ini("defaults.timeout", "ssh_connection.timeout"), env("ANSIBLE_TIMEOUT", "ANSIBLE_SSH_TIMEOUT"), vars("ansible_ssh_timeout");
    /// Whether `raw` commands get a terminal.
    SSH_USE_TTY: bool = "true", plugin("connection", "ssh", "use_tty"), ini("ssh_connection.usetty"), env("ANSIBLE_SSH_USETTY"), vars("ansible_ssh_use_tty");
    /// How many `-v`s ssh gets.
    SSH_VERBOSITY: i64 = "0", plugin("connection", "ssh", "verbosity"), ini("ssh_connection.verbosity"), env("ANSIBLE_SSH_VERBOSITY"), vars("ansible_ssh_verbosity");

    /// The container to run in, if not the inventory name.
    DOCKER_HOST: Option<String>, plugin("connection", "docker", "remote_addr"), vars("ansible_host", "ansible_docker_host");
    /// The user to run as in the container.
    DOCKER_USER: Option<String>, plugin("connection", "docker", "remote_user"), ini("defaults.remote_user"), env("ANSIBLE_REMOTE_USER"), vars("ansible_user", "ansible_docker_user");
    /// Arguments for docker that come before `exec`.
    DOCKER_EXTRA_ARGS: Option<String>, plugin("connection", "docker", "docker_extra_args"), ini("docker_connection.extra_cli_args"), vars("ansible_docker_extra_args");
    /// The folder in the container where commands start.
    DOCKER_WORKING_DIR: Option<String>, plugin("connection", "docker", "working_dir"), ini("docker_connection.working_dir"), env("ANSIBLE_DOCKER_WORKING_DIR"), vars("ansible_docker_working_dir");
    /// Whether commands in the container get extended privileges.
    DOCKER_PRIVILEGED: bool = "false", plugin("connection", "docker", "privileged"), ini("docker_connection.privileged"), env("ANSIBLE_DOCKER_PRIVILEGED"), vars("ansible_docker_privileged");
    /// The container to run in, if not the inventory name.
    PODMAN_HOST: Option<String>, plugin("connection", "podman", "remote_addr"), vars("ansible_host", "ansible_podman_host");
    /// Arguments for podman that come before `exec`.
    PODMAN_EXTRA_ARGS: Option<String>, plugin("connection", "podman", "podman_extra_args"), ini("defaults.podman_extra_args"), env("ANSIBLE_PODMAN_EXTRA_ARGS"), vars("ansible_podman_extra_args");
    /// The podman program.
    PODMAN_EXECUTABLE: String = "podman", plugin("connection", "podman", "podman_executable"), env("ANSIBLE_PODMAN_EXECUTABLE"), vars("ansible_podman_executable");
    /// The chroot program.
    CHROOT_EXECUTABLE: String = "chroot", plugin("connection", "chroot", "chroot_exe"), ini("chroot_connection.exe"), env("ANSIBLE_CHROOT_EXE"), vars("ansible_chroot_exe");

    /// The user to become with sudo.
    SUDO_USER: String = "root", plugin("become", "sudo", "become_user"), ini("privilege_escalation.become_user", "sudo_become_plugin.user"), env("ANSIBLE_BECOME_USER", "ANSIBLE_SUDO_USER"), vars("ansible_become_user", "ansible_sudo_user");
    /// The sudo program.
    SUDO_EXE: String = "sudo", plugin("become", "sudo", "become_exe"), ini("privilege_escalation.become_exe", "sudo_become_plugin.executable"), env("ANSIBLE_BECOME_EXE", "ANSIBLE_SUDO_EXE"), vars("ansible_become_exe", "ansible_sudo_exe");
    /// Options for sudo. `-n` is left out when there is a password.
    SUDO_FLAGS: String = "-H -S -n", plugin("become", "sudo", "become_flags"), ini("privilege_escalation.become_flags", "sudo_become_plugin.flags"), env("ANSIBLE_BECOME_FLAGS", "ANSIBLE_SUDO_FLAGS"), vars("ansible_become_flags", "ansible_sudo_flags");
    /// The password that sudo asks for.
    SUDO_PASSWORD: Option<String>, plugin("become", "sudo", "become_pass"), ini("sudo_become_plugin.password"), env("ANSIBLE_BECOME_PASS", "ANSIBLE_SUDO_PASS"), vars("ansible_become_password", "ansible_become_pass", "ansible_sudo_pass");
    /// The folder that sudo changes to.
    SUDO_CHDIR: Option<String>, plugin("become", "sudo", "sudo_chdir"), ini("sudo_become_plugin.chdir"), env("ANSIBLE_SUDO_CHDIR"), vars("ansible_sudo_chdir");
    /// The user to become with su.
    SU_USER: String = "root", plugin("become", "su", "become_user"), ini("privilege_escalation.become_user", "su_become_plugin.user"), env("ANSIBLE_BECOME_USER", "ANSIBLE_SU_USER"), vars("ansible_become_user", "ansible_su_user");
    /// The su program.
    SU_EXE: String = "su", plugin("become", "su", "become_exe"), ini("privilege_escalation.become_exe", "su_become_plugin.executable"), env("ANSIBLE_BECOME_EXE", "ANSIBLE_SU_EXE"), vars("ansible_become_exe", "ansible_su_exe");
    /// Options for su.
    SU_FLAGS: String = "", plugin("become", "su", "become_flags"), ini("privilege_escalation.become_flags", "su_become_plugin.flags"), env("ANSIBLE_BECOME_FLAGS", "ANSIBLE_SU_FLAGS"), vars("ansible_become_flags", "ansible_su_flags");
    /// The password that su asks for. Its prompt is recognised in any language.
    SU_PASSWORD: Option<String>, plugin("become", "su", "become_pass"), ini("su_become_plugin.password"), env("ANSIBLE_BECOME_PASS", "ANSIBLE_SU_PASS"), vars("ansible_become_password", "ansible_become_pass", "ansible_su_pass");
    /// The words that su's password prompt ends in, before its colon. By default any are accepted.
    SU_PROMPTS: Vec<String> = "", plugin("become", "su", "prompt_l10n"), ini("su_become_plugin.localized_prompts"), env("ANSIBLE_SU_PROMPT_L10N"), vars("ansible_su_prompt_l10n");
    /// Seconds to wait for `become` on the local connection.
    LOCAL_BECOME_TIMEOUT: i64 = "10", plugin("connection", "local", "become_success_timeout"), vars("ansible_local_become_success_timeout");
    /// The user to become with doas.
    DOAS_USER: String = "root", plugin("become", "doas", "become_user"), ini("privilege_escalation.become_user", "doas_become_plugin.user"), env("ANSIBLE_BECOME_USER", "ANSIBLE_DOAS_USER"), vars("ansible_become_user", "ansible_doas_user");
    /// The doas program.
    DOAS_EXE: String = "doas", plugin("become", "doas", "become_exe"), ini("privilege_escalation.become_exe", "doas_become_plugin.executable"), env("ANSIBLE_BECOME_EXE", "ANSIBLE_DOAS_EXE"), vars("ansible_become_exe", "ansible_doas_exe");
    /// Options for doas.
    DOAS_FLAGS: String = "", plugin("become", "doas", "become_flags"), ini("privilege_escalation.become_flags", "doas_become_plugin.flags"), env("ANSIBLE_BECOME_FLAGS", "ANSIBLE_DOAS_FLAGS"), vars("ansible_become_flags", "ansible_doas_flags");
    /// The password that doas asks for. Its prompt is recognised in any language.
    DOAS_PASSWORD: Option<String>, plugin("become", "doas", "become_pass"), ini("doas_become_plugin.password"), env("ANSIBLE_BECOME_PASS", "ANSIBLE_DOAS_PASS"), vars("ansible_become_password", "ansible_become_pass", "ansible_doas_pass");

    /// The folder on a host in which a run's private folder is made.
    REMOTE_TMP: String = "~/.ansible/tmp", plugin("shell", "sh", "remote_tmp"), ini("defaults.remote_tmp"), env("ANSIBLE_REMOTE_TEMP", "ANSIBLE_REMOTE_TMP"), vars("ansible_remote_tmp");
    /// The folders to use for become users, and when `remote_tmp` is missing, read-only or noexec.
    SYSTEM_TMPDIRS: Vec<String> = "/var/tmp,/tmp", plugin("shell", "sh", "system_tmpdirs"), ini("defaults.system_tmpdirs"), env("ANSIBLE_SYSTEM_TMPDIRS"), vars("ansible_system_tmpdirs");
    /// The folder on a host for the results of async jobs.
    ASYNC_DIR: String = "~/.ansible_async", plugin("shell", "sh", "async_dir"), ini("defaults.async_dir"), env("ANSIBLE_ASYNC_DIR"), vars("ansible_async_dir");
    /// Leave the module binaries in `remote_tmp`, named by their hashes, so that later runs need not upload them.
    KEEP_PAYLOAD: bool = "false", ini("ferrible.keep_payload"), env("FERRIBLE_KEEP_PAYLOAD"), vars("ferrible_keep_payload");
}
