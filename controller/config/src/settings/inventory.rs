//! Inventory sources and host patterns.

use std::path::PathBuf;

crate::settings! {
    /// The inventory sources, when `-i` gives none.
    DEFAULT_HOST_LIST: Vec<PathBuf> = "/etc/ansible/hosts", comma_separated(), ini("defaults.inventory"),
        env("ANSIBLE_INVENTORY");
    /// The inventory formats to try, in order.
    INVENTORY_ENABLED: Vec<String> = "host_list,script,auto,yaml,ini,toml", ini("inventory.enable_plugins"),
        env("ANSIBLE_INVENTORY_ENABLED");
    /// Endings of the files to pass over in an inventory folder.
    INVENTORY_IGNORE_EXTS: Vec<String> = ".pyc,.pyo,.swp,.bak,~,.rpm,.md,.txt,.rst,.orig,.cfg,.retry",
        ini("defaults.inventory_ignore_extensions", "inventory.ignore_extensions"), env("ANSIBLE_INVENTORY_IGNORE");
    /// Regular expressions for the files to pass over in an inventory folder.
    INVENTORY_IGNORE_PATTERNS: Vec<String> = "", ini("defaults.inventory_ignore_patterns", "inventory.ignore_patterns"),
        env("ANSIBLE_INVENTORY_IGNORE_REGEX");
    /// Fail when any inventory source can't be read.
    INVENTORY_ANY_UNPARSED_IS_FAILED: bool = "false", ini("inventory.any_unparsed_is_failed"),
        env("ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED");
    /// Fail when no inventory source can be read.
    INVENTORY_UNPARSED_IS_FAILED: bool = "false", ini("inventory.unparsed_is_failed"),
        env("ANSIBLE_INVENTORY_UNPARSED_FAILED");
    /// Warn when no inventory source can be read.
    INVENTORY_UNPARSED_WARNING: bool = "true", ini("inventory.inventory_unparsed_warning"),
        env("ANSIBLE_INVENTORY_UNPARSED_WARNING");
    /// The default of `inventory --export`.
    INVENTORY_EXPORT: bool = "false", ini("inventory.export"), env("ANSIBLE_INVENTORY_EXPORT");
    /// What to do about a host pattern that matches nothing.
    HOST_PATTERN_MISMATCH: String = "warning", ini("inventory.host_pattern_mismatch"),
        env("ANSIBLE_HOST_PATTERN_MISMATCH"), choices("error", "warning", "ignore");
    /// Warn when only the implicit localhost is available.
    LOCALHOST_WARNING: bool = "true", ini("defaults.localhost_warning"), env("ANSIBLE_LOCALHOST_WARNING");
    /// Whether characters that no variable name may have are replaced in group names, and whether to say so.
    TRANSFORM_INVALID_GROUP_CHARS: String = "never", ini("defaults.force_valid_group_names"),
        env("ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS"), choices("always", "never", "ignore", "silently");
    /// Show what an inventory script writes to standard error, even when it succeeds.
    INVENTORY_SCRIPT_STDERR: bool = "true", plugin("inventory", "script", "always_show_stderr"),
        ini("inventory_plugin_script.always_show_stderr"), env("ANSIBLE_INVENTORY_PLUGIN_SCRIPT_STDERR");
    /// The extensions of YAML inventories.
    INVENTORY_YAML_EXTENSIONS: Vec<String> = ".yaml,.yml,.json", plugin("inventory", "yaml", "yaml_extensions"),
        ini("defaults.yaml_valid_extensions", "inventory_plugin_yaml.yaml_valid_extensions"),
        env("ANSIBLE_YAML_FILENAME_EXT", "ANSIBLE_INVENTORY_PLUGIN_EXTS");
    /// Let the expressions of `constructed` sources read extra variables.
    INVENTORY_USE_EXTRA_VARS: bool = "false", plugin("inventory", "constructed", "use_extra_vars"),
        ini("inventory_plugins.use_extra_vars"), env("ANSIBLE_INVENTORY_USE_EXTRA_VARS");
    /// Let the templates of `generator` sources read extra variables.
    GENERATOR_USE_EXTRA_VARS: bool = "false", plugin("inventory", "generator", "use_extra_vars"),
        ini("inventory_plugins.use_extra_vars", "inventory_plugin_generator.use_extra_vars"),
        env("ANSIBLE_INVENTORY_USE_EXTRA_VARS", "ANSIBLE_GENERATOR_USE_EXTRA_VARS");
}
