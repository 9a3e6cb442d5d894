//! Reaching hosts, and running modules on them.

use std::path::PathBuf;

crate::settings! {
    /// The connection of hosts and plays that name none.
    DEFAULT_TRANSPORT: String = "ssh", ini("defaults.transport"), env("ANSIBLE_TRANSPORT");
    /// The user to log in as.
    DEFAULT_REMOTE_USER: Option<String>, ini("defaults.remote_user"), env("ANSIBLE_REMOTE_USER");
    /// The port to connect to.
    DEFAULT_REMOTE_PORT: Option<i64>, ini("defaults.remote_port"), env("ANSIBLE_REMOTE_PORT");
    /// The private key to log in with.
    DEFAULT_PRIVATE_KEY_FILE: Option<PathBuf>, ini("defaults.private_key_file"), env("ANSIBLE_PRIVATE_KEY_FILE");
    /// Seconds to wait for a connection.
    DEFAULT_TIMEOUT: i64 = "10", ini("defaults.timeout"), env("ANSIBLE_TIMEOUT");
    /// Refuse hosts whose key is not known.
    HOST_KEY_CHECKING: bool = "true", ini("defaults.host_key_checking"), env("ANSIBLE_HOST_KEY_CHECKING");
    /// Ask for the login password.
    DEFAULT_ASK_PASS: bool = "false", ini("defaults.ask_pass"), env("ANSIBLE_ASK_PASS");
    /// A file that holds the login password, or a script that prints it.
    CONNECTION_PASSWORD_FILE: Option<PathBuf>, ini("defaults.connection_password_file"),
        env("ANSIBLE_CONNECTION_PASSWORD_FILE");
    /// Accepted and without effect, since every run is pipelined.
    ANSIBLE_PIPELINING: bool = "false", ini("defaults.pipelining", "connection.pipelining"), env("ANSIBLE_PIPELINING");
    /// The shell that runs commands on hosts.
    DEFAULT_EXECUTABLE: String = "/bin/sh", ini("defaults.executable"), env("ANSIBLE_EXECUTABLE");
    /// Accepted and without effect: a task has no files of its own to keep.
    DEFAULT_KEEP_REMOTE_FILES: bool = "false", ini("defaults.keep_remote_files"), env("ANSIBLE_KEEP_REMOTE_FILES");
    /// The default of the `become` keyword.
    DEFAULT_BECOME: bool = "false", ini("privilege_escalation.become"), env("ANSIBLE_BECOME");
    /// How to become another user.
    DEFAULT_BECOME_METHOD: String = "sudo", ini("privilege_escalation.become_method"), env("ANSIBLE_BECOME_METHOD");
    /// The user to become.
    DEFAULT_BECOME_USER: String = "root", ini("privilege_escalation.become_user"), env("ANSIBLE_BECOME_USER");
    /// The program of the become method.
    DEFAULT_BECOME_EXE: Option<String>, ini("privilege_escalation.become_exe"), env("ANSIBLE_BECOME_EXE");
    /// Flags for the become method's program.
    DEFAULT_BECOME_FLAGS: String = "", ini("privilege_escalation.become_flags"), env("ANSIBLE_BECOME_FLAGS");
    /// Ask for the become password.
    DEFAULT_BECOME_ASK_PASS: bool = "false", ini("privilege_escalation.become_ask_pass"),
        env("ANSIBLE_BECOME_ASK_PASS");
    /// A file that holds the become password, or a script that prints it.
    BECOME_PASSWORD_FILE: Option<PathBuf>, ini("defaults.become_password_file"), env("ANSIBLE_BECOME_PASSWORD_FILE");
    /// Use the become method even to become the login user.
    BECOME_ALLOW_SAME_USER: bool = "false", ini("privilege_escalation.become_allow_same_user"),
        env("ANSIBLE_BECOME_ALLOW_SAME_USER");
    /// Say BECOME in the password prompt, and not the method's name.
    AGNOSTIC_BECOME_PROMPT: bool = "true", ini("privilege_escalation.agnostic_become_prompt"),
        env("ANSIBLE_AGNOSTIC_BECOME_PROMPT");
    /// The Python on hosts, for modules that need one. `auto` looks for it.
    INTERPRETER_PYTHON: String = "auto", ini("defaults.interpreter_python"), env("ANSIBLE_PYTHON_INTERPRETER"),
        vars("ansible_python_interpreter");
    /// The names under which Python is looked for on hosts, in order.
    INTERPRETER_PYTHON_FALLBACK: Vec<String> = "python3.14,python3.13,python3.12,python3.11,python3.10,python3.9,/usr/bin/python3,python3",
        vars("ansible_interpreter_python_fallback");
    /// Keep modules from writing to the host's log.
    DEFAULT_NO_TARGET_SYSLOG: bool = "false", ini("defaults.no_target_syslog"), env("ANSIBLE_NO_TARGET_SYSLOG"),
        vars("ansible_no_target_syslog");
    /// The syslog facility under which modules write to the host's log.
    DEFAULT_SYSLOG_FACILITY: String = "LOG_USER", ini("defaults.syslog_facility"), env("ANSIBLE_SYSLOG_FACILITY");
    /// File systems whose files all share the mount's SELinux context.
    DEFAULT_SELINUX_SPECIAL_FS: Vec<String> = "fuse,nfs,vboxsf,ramfs,9p,vfat",
        ini("selinux.special_context_filesystems"), env("ANSIBLE_SELINUX_SPECIAL_FS");
    /// Accepted and without effect: a module's result may hold any bytes.
    MODULE_STRICT_UTF8_RESPONSE: bool = "true", ini("defaults.module_strict_utf8_response"),
        env("ANSIBLE_MODULE_STRICT_UTF8_RESPONSE");
}
