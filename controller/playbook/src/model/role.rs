use std::path::Path;
use std::sync::Arc;

use ferrible_value::{Map, Text};

/// One use of a role, with its variables already gathered from its dependencies and from the roles that led to it.
/// Each list of variables is weakest first.
pub struct Role {
    /// The same for uses that Ansible counts as one, which run once for each host and play.
    pub identity: u64,
    pub allow_duplicates: bool,
    /// Without its collection.
    pub name: Text,
    /// With its collection, as banners show it.
    pub full_name: Text,
    pub collection: Option<Text>,
    pub path: Arc<Path>,
    /// The roles that depend on it or include it, nearest first.
    pub parents: Vec<Arc<Role>>,
    /// The full names of its dependencies, however deep.
    pub dependency_names: Vec<Text>,
    /// What its own tasks see.
    pub defaults: Vec<Map>,
    pub vars: Vec<Map>,
    pub params: Vec<Map>,
    /// Whether the rest of the play sees `exported_defaults` and `exported_vars`.
    pub public: bool,
    pub exported_defaults: Vec<Map>,
    pub exported_vars: Vec<Map>,
}
