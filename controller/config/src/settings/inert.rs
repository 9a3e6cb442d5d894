//! Settings of ansible-core that change nothing here: they tune its worker processes, its Python packaging, cowsay,
//! network devices' connections, or commands that don't exist here. `config validate` accepts them.

/// Each is `section.key`.
pub fn inert_keys() -> impl Iterator<Item = &'static str> {
    KEYS.split(' ')
}

pub fn inert_variables() -> impl Iterator<Item = &'static str> {
    VARIABLES.split(' ')
}

const KEYS: &str = "\
    colors.console_prompt colors.doc_constant colors.doc_deprecated colors.doc_link colors.doc_module \
    colors.doc_plugin colors.doc_reference connection.ssh_agent connection.ssh_agent_executable \
    connection.ssh_agent_key_lifetime defaults.allow_unsafe_lookups defaults.cliconf_plugins defaults.cow_selection \
    defaults.cowpath defaults.cowsay_enabled_stencils defaults.devel_warning defaults.docsite_root_url \
    defaults.error_on_undefined_vars defaults.httpapi_plugins defaults.internal_poll_interval defaults.jinja2_native \
    defaults.log_filter defaults.module_compression defaults.netconf_plugins defaults.network_group_modules \
    defaults.nocows defaults.null_representation defaults.old_plugin_cache_clear \
    defaults.python_module_rlimit_nofile defaults.su defaults.target_log_info defaults.terminal_plugins \
    defaults.use_persistent_connections defaults.win_async_startup_timeout defaults.worker_session_isolation \
    galaxy.cache_dir galaxy.display_progress galaxy.ignore_signature_status_codes \
    galaxy.required_valid_signature_count jinja2.dont_type_filters netconf_connection.ssh_config \
    persistent_connection.ansible_connection_path persistent_connection.command_timeout \
    persistent_connection.connect_retry_timeout persistent_connection.connect_timeout \
    persistent_connection.control_path_dir selinux.libvirt_lxc_noseclabel";

const VARIABLES: &str = "\
    ANSIBLE_CLICONF_PLUGINS ANSIBLE_COLOR_CONSOLE_PROMPT ANSIBLE_COLOR_DOC_CONSTANT ANSIBLE_COLOR_DOC_DEPRECATED \
    ANSIBLE_COLOR_DOC_LINK ANSIBLE_COLOR_DOC_MODULE ANSIBLE_COLOR_DOC_PLUGIN ANSIBLE_COLOR_DOC_REFERENCE \
    ANSIBLE_CONNECTION_PATH ANSIBLE_COW_ACCEPTLIST ANSIBLE_COW_PATH ANSIBLE_COW_SELECTION ANSIBLE_DEVEL_WARNING \
    ANSIBLE_ERROR_ON_UNDEFINED_VARS ANSIBLE_GALAXY_CACHE_DIR ANSIBLE_GALAXY_COLLECTION_IMPORT_POLL_FACTOR \
    ANSIBLE_GALAXY_COLLECTION_IMPORT_POLL_INTERVAL ANSIBLE_GALAXY_DISPLAY_PROGRESS \
    ANSIBLE_GALAXY_IGNORE_SIGNATURE_STATUS_CODES ANSIBLE_GALAXY_REQUIRED_VALID_SIGNATURE_COUNT \
    ANSIBLE_HTTPAPI_PLUGINS ANSIBLE_JINJA2_NATIVE ANSIBLE_LIBVIRT_LXC_NOSECLABEL ANSIBLE_LOG_FILTER \
    ANSIBLE_NETCONF_PLUGINS ANSIBLE_NETCONF_SSH_CONFIG ANSIBLE_NETWORK_GROUP_MODULES ANSIBLE_NOCOWS \
    ANSIBLE_NULL_REPRESENTATION ANSIBLE_OLD_PLUGIN_CACHE_CLEAR ANSIBLE_PERSISTENT_COMMAND_TIMEOUT \
    ANSIBLE_PERSISTENT_CONNECT_RETRY_TIMEOUT ANSIBLE_PERSISTENT_CONNECT_TIMEOUT ANSIBLE_PERSISTENT_CONTROL_PATH_DIR \
    ANSIBLE_PYTHON_MODULE_RLIMIT_NOFILE ANSIBLE_SSH_AGENT ANSIBLE_SSH_AGENT_EXECUTABLE \
    ANSIBLE_SSH_AGENT_KEY_LIFETIME ANSIBLE_STRING_TYPE_FILTERS ANSIBLE_SU ANSIBLE_TARGET_LOG_INFO \
    ANSIBLE_TERMINAL_PLUGINS ANSIBLE_USE_PERSISTENT_CONNECTIONS ANSIBLE_WIN_ASYNC_STARTUP_TIMEOUT \
    ANSIBLE_WORKER_SESSION_ISOLATION ANSIBLE_WORKER_SHUTDOWN_POLL_COUNT ANSIBLE_WORKER_SHUTDOWN_POLL_DELAY \
    _ANSIBLE_COVERAGE_REMOTE_OUTPUT _ANSIBLE_COVERAGE_REMOTE_PATH_FILTER";
