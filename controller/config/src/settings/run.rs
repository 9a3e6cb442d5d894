//! How plays run.

use std::path::PathBuf;

crate::settings! {
    /// How many hosts work on a task at once.
    DEFAULT_FORKS: i64 = "5", ini("defaults.forks"), env("ANSIBLE_FORKS");
    /// The strategy of plays that name none.
    DEFAULT_STRATEGY: String = "linear", ini("defaults.strategy"), env("ANSIBLE_STRATEGY");
    /// The default of the `any_errors_fatal` keyword.
    ANY_ERRORS_FATAL: bool = "false", ini("defaults.any_errors_fatal"), env("ANSIBLE_ANY_ERRORS_FATAL");
    /// Run notified handlers on a host even after it has failed.
    DEFAULT_FORCE_HANDLERS: bool = "false", ini("defaults.force_handlers"), env("ANSIBLE_FORCE_HANDLERS");
    /// Whether notifying a handler that doesn't exist is an error, or only a warning.
    ERROR_ON_MISSING_HANDLER: bool = "true", ini("defaults.error_on_missing_handler"),
        env("ANSIBLE_ERROR_ON_MISSING_HANDLER");
    /// Whether an unknown task keyword is an error, or only a warning.
    INVALID_TASK_ATTRIBUTE_FAILED: bool = "true", ini("defaults.invalid_task_attribute_failed"),
        env("ANSIBLE_INVALID_TASK_ATTRIBUTE_FAILED");
    /// The default of the `timeout` keyword, in seconds. 0 means no limit.
    TASK_TIMEOUT: i64 = "0", ini("defaults.task_timeout"), env("ANSIBLE_TASK_TIMEOUT");
    /// Seconds between looks at an async task that gives no `poll`.
    DEFAULT_POLL_INTERVAL: i64 = "15", ini("defaults.poll_interval"), env("ANSIBLE_POLL_INTERVAL");
    /// Tags to run, added to `--tags`.
    TAGS_RUN: Vec<String> = "", ini("tags.run"), env("ANSIBLE_RUN_TAGS");
    /// Tags to skip, added to `--skip-tags`.
    TAGS_SKIP: Vec<String> = "", ini("tags.skip"), env("ANSIBLE_SKIP_TAGS");
    /// The module of an ad-hoc call without `-m`.
    DEFAULT_MODULE_NAME: String = "command", ini("defaults.module_name");
    /// The arguments of an ad-hoc call without `-a`.
    DEFAULT_MODULE_ARGS: Option<String>, ini("defaults.module_args"), env("ANSIBLE_MODULE_ARGS");
    /// The default of the `no_log` keyword.
    DEFAULT_NO_LOG: bool = "false", ini("defaults.no_log"), env("ANSIBLE_NO_LOG");
    /// Enter the debugger when a task fails.
    ENABLE_TASK_DEBUGGER: bool = "false", ini("defaults.enable_task_debugger"), env("ANSIBLE_ENABLE_TASK_DEBUGGER");
    /// Keep out of the debugger when the failed task has `ignore_errors`.
    TASK_DEBUGGER_IGNORE_ERRORS: bool = "true", ini("defaults.task_debugger_ignore_errors"),
        env("ANSIBLE_TASK_DEBUGGER_IGNORE_ERRORS");
    /// Write the names of failed hosts to a `.retry` file.
    RETRY_FILES_ENABLED: bool = "false", ini("defaults.retry_files_enabled"), env("ANSIBLE_RETRY_FILES_ENABLED");
    /// The folder for `.retry` files. By default they go beside the playbook.
    RETRY_FILES_SAVE_PATH: Option<PathBuf>, ini("defaults.retry_files_save_path"), env("ANSIBLE_RETRY_FILES_SAVE_PATH");
    /// Warn of malformed metadata in a collection's action groups.
    VALIDATE_ACTION_GROUP_METADATA: bool = "true", ini("defaults.validate_action_group_metadata"),
        env("ANSIBLE_VALIDATE_ACTION_GROUP_METADATA");
    /// What to do about a collection whose `requires_ansible` excludes this version.
    COLLECTIONS_ON_ANSIBLE_VERSION_MISMATCH: String = "warning",
        ini("defaults.collections_on_ansible_version_mismatch"), env("ANSIBLE_COLLECTIONS_ON_ANSIBLE_VERSION_MISMATCH"),
        choices("error", "warning", "ignore");
    /// When plays gather facts: always unless told not to, only when told to, or once for each host.
    DEFAULT_GATHERING: String = "implicit", ini("defaults.gathering"), env("ANSIBLE_GATHERING"),
        choices("implicit", "explicit", "smart");
    /// The modules that gather facts. `smart` picks one for the connection.
    FACTS_MODULES: Vec<String> = "smart", ini("defaults.facts_modules"), env("ANSIBLE_FACTS_MODULES"),
        vars("ansible_facts_modules");
    /// Where facts are kept: `memory`, or `jsonfile` to keep them between runs.
    CACHE_PLUGIN: String = "memory", ini("defaults.fact_caching"), env("ANSIBLE_CACHE_PLUGIN");
    /// The fact cache's folder.
    CACHE_PLUGIN_CONNECTION: Option<String>, ini("defaults.fact_caching_connection"),
        env("ANSIBLE_CACHE_PLUGIN_CONNECTION");
    /// What the names of the fact cache's files start with.
    CACHE_PLUGIN_PREFIX: String = "ansible_facts", ini("defaults.fact_caching_prefix"),
        env("ANSIBLE_CACHE_PLUGIN_PREFIX");
    /// Seconds for which cached facts are good. 0 means for ever.
    CACHE_PLUGIN_TIMEOUT: i64 = "86400", ini("defaults.fact_caching_timeout"), env("ANSIBLE_CACHE_PLUGIN_TIMEOUT");
    /// Add a module's arguments to its result, as `invocation`.
    INJECT_INVOCATION: bool = "false", ini("defaults.inject_invocation"), env("ANSIBLE_INJECT_INVOCATION"),
        vars("ansible_inject_invocation");
}
