//! Settings that ansible-core knows and that change nothing here. Most tune its worker processes, its Python
//! packaging, file transfer by scp, cowsay, or connections to Windows and network devices. Those of the `url` lookup do
//! count, but it reads them itself.

/// Each is `section.key`.
pub const KEYS: &str = "\
    colors.console_prompt colors.doc_constant colors.doc_deprecated colors.doc_link colors.doc_module \
    colors.doc_plugin colors.doc_reference connection.ssh_agent connection.ssh_agent_executable \
    connection.ssh_agent_key_lifetime defaults.admin_users defaults.allow_unsafe_lookups \
    defaults.allow_world_readable_tmpfiles defaults.cliconf_plugins defaults.common_remote_group \
    defaults.cow_selection defaults.cowpath defaults.cowsay_enabled_stencils defaults.devel_warning \
    defaults.docsite_root_url defaults.error_on_undefined_vars defaults.httpapi_plugins \
    defaults.internal_poll_interval defaults.jinja2_native defaults.log_filter defaults.module_compression \
    defaults.netconf_plugins defaults.network_group_modules defaults.nocows defaults.null_representation \
    defaults.old_plugin_cache_clear defaults.python_module_rlimit_nofile defaults.su defaults.target_log_info \
    defaults.terminal_plugins defaults.use_persistent_connections defaults.win_async_startup_timeout \
    defaults.worker_session_isolation galaxy.cache_dir galaxy.display_progress galaxy.ignore_signature_status_codes \
    galaxy.required_valid_signature_count jinja2.dont_type_filters netconf_connection.ssh_config \
    persistent_connection.ansible_connection_path persistent_connection.command_timeout \
    persistent_connection.connect_retry_timeout persistent_connection.connect_timeout \
    persistent_connection.control_path_dir powershell.async_dir powershell.remote_tmp runas_become_plugin.flags \
    runas_become_plugin.password runas_become_plugin.user selinux.libvirt_lxc_noseclabel ssh_connection.pipelining \
    ssh_connection.scp_executable ssh_connection.scp_extra_args ssh_connection.sftp_batch_mode \
    ssh_connection.sftp_executable ssh_connection.sftp_extra_args ssh_connection.transfer_method url_lookup.agent \
    url_lookup.ca_path url_lookup.ciphers url_lookup.follow_redirects url_lookup.force url_lookup.force_basic_auth \
    url_lookup.timeout url_lookup.unix_socket url_lookup.unredirected_headers url_lookup.use_gssapi \
    url_lookup.use_netrc vars_host_group_vars.stage winrm.kinit_env_vars";

pub const VARIABLES: &str = "\
    ANSIBLE_ADMIN_USERS ANSIBLE_CLICONF_PLUGINS ANSIBLE_COLOR_CONSOLE_PROMPT ANSIBLE_COLOR_DOC_CONSTANT \
    ANSIBLE_COLOR_DOC_DEPRECATED ANSIBLE_COLOR_DOC_LINK ANSIBLE_COLOR_DOC_MODULE ANSIBLE_COLOR_DOC_PLUGIN \
    ANSIBLE_COLOR_DOC_REFERENCE ANSIBLE_COMMON_REMOTE_GROUP ANSIBLE_CONNECTION_PATH ANSIBLE_COW_ACCEPTLIST \
    ANSIBLE_COW_PATH ANSIBLE_COW_SELECTION ANSIBLE_DEVEL_WARNING ANSIBLE_ERROR_ON_UNDEFINED_VARS \
    ANSIBLE_GALAXY_CACHE_DIR ANSIBLE_GALAXY_COLLECTION_IMPORT_POLL_FACTOR \
    ANSIBLE_GALAXY_COLLECTION_IMPORT_POLL_INTERVAL ANSIBLE_GALAXY_DISPLAY_PROGRESS \
    ANSIBLE_GALAXY_IGNORE_SIGNATURE_STATUS_CODES ANSIBLE_GALAXY_REQUIRED_VALID_SIGNATURE_COUNT \
    ANSIBLE_HTTPAPI_PLUGINS ANSIBLE_JINJA2_NATIVE ANSIBLE_LIBVIRT_LXC_NOSECLABEL ANSIBLE_LOG_FILTER \
    ANSIBLE_LOOKUP_URL_AGENT ANSIBLE_LOOKUP_URL_CA_PATH ANSIBLE_LOOKUP_URL_CIPHERS \
    ANSIBLE_LOOKUP_URL_FOLLOW_REDIRECTS ANSIBLE_LOOKUP_URL_FORCE ANSIBLE_LOOKUP_URL_FORCE_BASIC_AUTH \
    ANSIBLE_LOOKUP_URL_TIMEOUT ANSIBLE_LOOKUP_URL_UNIX_SOCKET ANSIBLE_LOOKUP_URL_UNREDIR_HEADERS \
    ANSIBLE_LOOKUP_URL_USE_GSSAPI ANSIBLE_LOOKUP_URL_USE_NETRC ANSIBLE_NETCONF_PLUGINS ANSIBLE_NETCONF_SSH_CONFIG \
    ANSIBLE_NETWORK_GROUP_MODULES ANSIBLE_NOCOWS ANSIBLE_NULL_REPRESENTATION ANSIBLE_OLD_PLUGIN_CACHE_CLEAR \
    ANSIBLE_PERSISTENT_COMMAND_TIMEOUT ANSIBLE_PERSISTENT_CONNECT_RETRY_TIMEOUT ANSIBLE_PERSISTENT_CONNECT_TIMEOUT \
    ANSIBLE_PERSISTENT_CONTROL_PATH_DIR ANSIBLE_PYTHON_MODULE_RLIMIT_NOFILE ANSIBLE_RUNAS_FLAGS ANSIBLE_RUNAS_PASS \
    ANSIBLE_RUNAS_USER ANSIBLE_SCP_EXECUTABLE ANSIBLE_SCP_EXTRA_ARGS ANSIBLE_SFTP_BATCH_MODE ANSIBLE_SFTP_EXECUTABLE \
    ANSIBLE_SFTP_EXTRA_ARGS ANSIBLE_SHELL_ALLOW_WORLD_READABLE_TEMP ANSIBLE_SSH_AGENT ANSIBLE_SSH_AGENT_EXECUTABLE \
    ANSIBLE_SSH_AGENT_KEY_LIFETIME ANSIBLE_SSH_PIPELINING ANSIBLE_SSH_TRANSFER_METHOD ANSIBLE_STRING_TYPE_FILTERS \
    ANSIBLE_SU ANSIBLE_TARGET_LOG_INFO ANSIBLE_TERMINAL_PLUGINS ANSIBLE_USE_PERSISTENT_CONNECTIONS \
    ANSIBLE_VARS_PLUGIN_STAGE ANSIBLE_WIN_ASYNC_STARTUP_TIMEOUT ANSIBLE_WORKER_SESSION_ISOLATION \
    ANSIBLE_WORKER_SHUTDOWN_POLL_COUNT ANSIBLE_WORKER_SHUTDOWN_POLL_DELAY";
