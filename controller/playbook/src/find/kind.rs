//! The kinds of plugin, and where each is kept.

use std::path::PathBuf;

use ferrible_config::{Config, settings};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Kind {
    Module,
    Action,
    Filter,
    Test,
    Lookup,
    Connection,
    Callback,
    Inventory,
    Vars,
    ModuleUtils,
}

impl Kind {
    pub const ALL: [Kind; 10] = [
        Kind::Module,
        Kind::Action,
        Kind::Filter,
        Kind::Test,
        Kind::Lookup,
        Kind::Connection,
        Kind::Callback,
        Kind::Inventory,
        Kind::Vars,
        Kind::ModuleUtils,
    ];

    /// Its folder under a collection's `plugins/`, and its key in `meta/runtime.yml`.
    pub fn name(self) -> &'static str {
        match self {
            Kind::Module => "modules",
            Kind::Action => "action",
            Kind::Filter => "filter",
            Kind::Test => "test",
            Kind::Lookup => "lookup",
            Kind::Connection => "connection",
            Kind::Callback => "callback",
            Kind::Inventory => "inventory",
            Kind::Vars => "vars",
            Kind::ModuleUtils => "module_utils",
        }
    }

    /// Its folder beside a playbook or in a role.
    pub(super) fn local_folder(self) -> String {
        match self {
            Kind::Module => "library".into(),
            Kind::ModuleUtils => self.name().into(),
            _ => format!("{}_plugins", self.name()),
        }
    }

    pub(super) fn configured_folders(self, config: &Config) -> Vec<PathBuf> {
        config.get(match self {
            Kind::Module => &settings::DEFAULT_MODULE_PATH,
            Kind::Action => &settings::DEFAULT_ACTION_PLUGIN_PATH,
            Kind::Filter => &settings::DEFAULT_FILTER_PLUGIN_PATH,
            Kind::Test => &settings::DEFAULT_TEST_PLUGIN_PATH,
            Kind::Lookup => &settings::DEFAULT_LOOKUP_PLUGIN_PATH,
            Kind::Connection => &settings::DEFAULT_CONNECTION_PLUGIN_PATH,
            Kind::Callback => &settings::DEFAULT_CALLBACK_PLUGIN_PATH,
            Kind::Inventory => &settings::DEFAULT_INVENTORY_PLUGIN_PATH,
            Kind::Vars => &settings::DEFAULT_VARS_PLUGIN_PATH,
            Kind::ModuleUtils => &settings::DEFAULT_MODULE_UTILS_PATH,
        })
    }
}
