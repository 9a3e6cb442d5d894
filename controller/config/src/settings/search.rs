//! Where things are looked for.

use std::path::PathBuf;

crate::settings! {
    /// The folder under which the other paths' defaults lie.
    ANSIBLE_HOME: PathBuf = "~/.ansible", ini("defaults.home"), env("ANSIBLE_HOME");
    /// The default of `--playbook-dir`.
    PLAYBOOK_DIR: Option<PathBuf>, ini("defaults.playbook_dir"), env("ANSIBLE_PLAYBOOK_DIR");
    /// The controller's folder for temporary files.
    DEFAULT_LOCAL_TMP: PathBuf = "$ANSIBLE_HOME/tmp", ini("defaults.local_tmp"), env("ANSIBLE_LOCAL_TEMP");
    /// Where modules, filters and tests in Rust are compiled and kept. It can be deleted at any time between runs.
    RUST_CACHE: PathBuf = "$ANSIBLE_HOME/rust", ini("ferrible.rust_cache"), env("FERRIBLE_RUST_CACHE");
    /// Where roles are looked for.
    DEFAULT_ROLES_PATH: Vec<PathBuf> = "$ANSIBLE_HOME/roles:/usr/share/ansible/roles:/etc/ansible/roles",
        ini("defaults.roles_path"), env("ANSIBLE_ROLES_PATH");
    /// Where collections are looked for.
    COLLECTIONS_PATHS: Vec<PathBuf> = "$ANSIBLE_HOME/collections:/usr/share/ansible/collections",
        ini("defaults.collections_path"), env("ANSIBLE_COLLECTIONS_PATH");
    /// Also look for collections among installed Python packages.
    COLLECTIONS_SCAN_SYS_PATH: bool = "true", ini("defaults.collections_scan_sys_path"),
        env("ANSIBLE_COLLECTIONS_SCAN_SYS_PATH");
    /// Where modules are looked for.
    DEFAULT_MODULE_PATH: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/modules:/usr/share/ansible/plugins/modules",
        ini("defaults.library"), env("ANSIBLE_LIBRARY");
    /// Where Python modules' shared code is looked for.
    DEFAULT_MODULE_UTILS_PATH: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/module_utils:/usr/share/ansible/plugins/module_utils",
        ini("defaults.module_utils"), env("ANSIBLE_MODULE_UTILS");
    /// Endings of files that are never modules.
    MODULE_IGNORE_EXTS: Vec<String> = ".pyc,.pyo,.swp,.bak,~,.rpm,.md,.txt,.rst,.yaml,.yml,.ini",
        ini("defaults.module_ignore_exts"), env("ANSIBLE_MODULE_IGNORE_EXTS");
    /// A YAML file that lists modules which must not be used.
    PLUGIN_FILTERS_CFG: Option<PathBuf>, ini("defaults.plugin_filters_cfg");
    /// Where action plugins are looked for.
    DEFAULT_ACTION_PLUGIN_PATH: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/action:/usr/share/ansible/plugins/action",
        ini("defaults.action_plugins"), env("ANSIBLE_ACTION_PLUGINS");
    /// Accepted and without effect: only the built-in become methods run.
    BECOME_PLUGIN_PATH: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/become:/usr/share/ansible/plugins/become",
        ini("defaults.become_plugins"), env("ANSIBLE_BECOME_PLUGINS");
    /// Accepted and without effect: only the built-in fact caches run.
    DEFAULT_CACHE_PLUGIN_PATH: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/cache:/usr/share/ansible/plugins/cache",
        ini("defaults.cache_plugins"), env("ANSIBLE_CACHE_PLUGINS");
    /// Where callback plugins are looked for.
    DEFAULT_CALLBACK_PLUGIN_PATH: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/callback:/usr/share/ansible/plugins/callback",
        ini("defaults.callback_plugins"), env("ANSIBLE_CALLBACK_PLUGINS");
    /// Where connection plugins are looked for.
    DEFAULT_CONNECTION_PLUGIN_PATH: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/connection:/usr/share/ansible/plugins/connection",
        ini("defaults.connection_plugins"), env("ANSIBLE_CONNECTION_PLUGINS");
    /// Where documentation fragments are looked for.
    DOC_FRAGMENT_PLUGIN_PATH: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/doc_fragments:/usr/share/ansible/plugins/doc_fragments",
        ini("defaults.doc_fragment_plugins"), env("ANSIBLE_DOC_FRAGMENT_PLUGINS");
    /// Where filters are looked for.
    DEFAULT_FILTER_PLUGIN_PATH: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/filter:/usr/share/ansible/plugins/filter",
        ini("defaults.filter_plugins"), env("ANSIBLE_FILTER_PLUGINS");
    /// Where inventory plugins are looked for.
    DEFAULT_INVENTORY_PLUGIN_PATH: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/inventory:/usr/share/ansible/plugins/inventory",
        ini("defaults.inventory_plugins"), env("ANSIBLE_INVENTORY_PLUGINS");
    /// Where lookups are looked for.
    DEFAULT_LOOKUP_PLUGIN_PATH: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/lookup:/usr/share/ansible/plugins/lookup",
        ini("defaults.lookup_plugins"), env("ANSIBLE_LOOKUP_PLUGINS");
    /// Accepted and without effect: only the built-in strategies run.
    DEFAULT_STRATEGY_PLUGIN_PATH: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/strategy:/usr/share/ansible/plugins/strategy",
        ini("defaults.strategy_plugins"), env("ANSIBLE_STRATEGY_PLUGINS");
    /// Where Jinja tests are looked for.
    DEFAULT_TEST_PLUGIN_PATH: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/test:/usr/share/ansible/plugins/test",
        ini("defaults.test_plugins"), env("ANSIBLE_TEST_PLUGINS");
    /// Where vars plugins are looked for.
    DEFAULT_VARS_PLUGIN_PATH: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/vars:/usr/share/ansible/plugins/vars",
        ini("defaults.vars_plugins"), env("ANSIBLE_VARS_PLUGINS");
}
