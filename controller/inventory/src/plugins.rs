use std::path::Path;

use ferrible_value::{Map, Result};

use crate::{Entity, Inventory};

/// Inventory and vars plugins that are not built in. Without these, each is refused by name.
pub trait Plugins: Send + Sync {
    /// Adds what the source at `path` describes. `None` when there is no such plugin, and false when it declines.
    fn read_source(&self, plugin: &str, path: &Path, inventory: &mut Inventory) -> Option<Result<bool>>;

    /// Whether any vars plugin is to run, counting those beside this playbook.
    fn has_vars(&self, playbook_folder: Option<&Path>) -> bool;

    /// What each vars plugin gives a host or group, weakest first, with `builtin` in its place among them.
    fn vars(&self, folder: &Path, entity: Entity, name: &str, builtin: Vec<Map>) -> Result<Vec<Map>>;
}
