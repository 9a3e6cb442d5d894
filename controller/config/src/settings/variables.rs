//! Variables, templates and the files that hold them.

crate::settings! {
    /// Whether a dictionary variable replaces the one it overrides, or is merged into it.
    DEFAULT_HASH_BEHAVIOUR: String = "replace", ini("defaults.hash_behaviour"), env("ANSIBLE_HASH_BEHAVIOUR"),
        choices("replace", "merge");
    /// The order in which the kinds of group variables apply; the last wins.
    VARIABLE_PRECEDENCE: Vec<String> = "all_inventory,groups_inventory,all_plugins_inventory,all_plugins_play,groups_plugins_inventory,groups_plugins_play",
        ini("defaults.precedence"), env("ANSIBLE_PRECEDENCE");
    /// The vars plugins in use. Without `host_group_vars`, group_vars/ and host_vars/ are not read.
    VARIABLE_PLUGINS_ENABLED: Vec<String> = "host_group_vars", ini("defaults.vars_plugins_enabled"),
        env("ANSIBLE_VARS_ENABLED");
    /// Accepted and without effect: vars plugins always run on demand.
    RUN_VARS_PLUGINS: String = "demand", ini("defaults.run_vars_plugins"), env("ANSIBLE_RUN_VARS_PLUGINS"),
        choices("demand", "start");
    /// Whose group_vars/ and host_vars/ count as the playbook's: the play's folder (`top`), the task's own role or
    /// folder (`bottom`), or each folder on the task's search path (`all`).
    PLAYBOOK_VARS_ROOT: String = "top", ini("defaults.playbook_vars_root"), env("ANSIBLE_PLAYBOOK_VARS_ROOT"),
        choices("top", "bottom", "all");
    /// Keep a role's variables from the rest of the play.
    DEFAULT_PRIVATE_ROLE_VARS: bool = "false", ini("defaults.private_role_vars"), env("ANSIBLE_PRIVATE_ROLE_VARS");
    /// Make each fact a variable of its own, with the prefix `ansible_`.
    INJECT_FACTS_AS_VARS: bool = "true", ini("defaults.inject_facts_as_vars"), env("ANSIBLE_INJECT_FACT_VARS");
    /// Accept a conditional whose result is not a boolean, with a warning.
    ALLOW_BROKEN_CONDITIONALS: bool = "false", ini("defaults.allow_broken_conditionals"),
        env("ANSIBLE_ALLOW_BROKEN_CONDITIONALS");
    /// Render templates inside the string constants of conditionals and lookup terms.
    ALLOW_EMBEDDED_TEMPLATES: bool = "true", ini("defaults.allow_embedded_templates"),
        env("ANSIBLE_ALLOW_EMBEDDED_TEMPLATES");
    /// Jinja extensions to load.
    DEFAULT_JINJA2_EXTENSIONS: Vec<String> = "", ini("defaults.jinja2_extensions"), env("ANSIBLE_JINJA2_EXTENSIONS");
    /// The value of `ansible_managed` in templates.
    DEFAULT_MANAGED_STR: String = "Ansible managed", ini("defaults.ansible_managed");
    /// What to do about text that looks like a template but is not trusted. It is never rendered.
    _TEMPLAR_UNTRUSTED_TEMPLATE_BEHAVIOR: String = "ignore", env("_ANSIBLE_TEMPLAR_UNTRUSTED_TEMPLATE_BEHAVIOR"),
        choices("error", "warning", "ignore");
    /// What to do when a YAML mapping has the same key twice.
    DUPLICATE_YAML_DICT_KEY: String = "warn", ini("defaults.duplicate_dict_key"),
        env("ANSIBLE_DUPLICATE_YAML_DICT_KEY"), choices("error", "warn", "ignore");
    /// The extensions of variable files and YAML inventories.
    YAML_FILENAME_EXTENSIONS: Vec<String> = ".yml,.yaml,.json", ini("defaults.yaml_valid_extensions"),
        env("ANSIBLE_YAML_FILENAME_EXT");
}
