use std::path::Path;

use ferrible_value::{Map, Result};

use crate::{Entity, Inventory};

/// Inventory and vars plugins that are not built in. Without these, each is refused by name.
pub trait Plugins: Send + Sync {
    /// Adds what the source at `path` describes. `None` when there is no such plugin.
    fn read_source(&self, plugin: &str, path: &Path, inventory: &mut Inventory) -> Option<Result<()>>;

    /// What each enabled vars plugin gives a host or group, weakest first, for an inventory's or playbook's folder.
    fn vars(&self, folder: &Path, entity: Entity, name: &str) -> Result<Vec<Map>>;
}
