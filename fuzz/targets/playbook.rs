//! Playbooks, loaded but never run.
#![no_main]

use std::sync::Arc;

use ferrible_playbook::{Project, ProjectOptions};
use ferrible_template::Environment;

const MODULES: [&str; 6] = ["command", "copy", "debug", "file", "set_fact", "shell"];

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Loading renders the names of imports, so templates are disarmed, also those spelled with escapes.
    let text = text.replace("{{", "((").replace("{%", "((").replace(['\\', '#'], "");
    if text.contains("{{") || text.contains("{%") || text.contains("!!binary") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("playbook.yml");
    std::fs::write(&path, text).unwrap();
    let native_modules = MODULES.iter().map(|name| format!("ansible.builtin.{name}")).collect();
    let templates = Arc::new(Environment::new(Arc::default(), Arc::default()));
    let project = Project::new(
        Arc::default(),
        Arc::default(),
        templates,
        ProjectOptions { native_modules, ..Default::default() },
    );
    let _ = project.load_playbook(&path);
});
