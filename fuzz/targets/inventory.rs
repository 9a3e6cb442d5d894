//! Inventory files in INI, YAML and TOML, and host patterns.
#![no_main]

use std::sync::Arc;

use ferrible_inventory::{Context, Inventory};
use ferrible_value::Map;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A plugin's configuration holds templates.
    if text.contains("plugin") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let context =
        Context { config: &Arc::default(), loader: &Arc::default(), extra_vars: &Map::new(), playbook_dir: None };
    for name in ["hosts", "hosts.toml"] {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        if let Ok(inventory) = Inventory::load(&[path.display().to_string()], &context) {
            // A pattern that starts with @ names a file.
            text.lines().filter(|line| !line.contains('@')).take(3).for_each(|pattern| drop(inventory.select(pattern)));
        }
    }
});
