//! What is read out of modules' source, and the small languages inside arguments: `json_query`, addresses and modes.
#![no_main]

#[allow(dead_code)]
#[path = "../../controller/forge/src/front_matter.rs"]
mod front_matter;
#[path = "../../controller/python/src/imports.rs"]
mod imports;

use std::sync::{Arc, LazyLock};

use ferrible_template::{Environment, Templar};
use ferrible_value::{Text, json, map};

static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| Environment::new(Arc::default(), Arc::default()));

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = (front_matter::split(text), imports::names(text, "ansible_collections.a.b.plugins.modules.c", false));
    let _ = ferrible_sdk::files::Mode::parse(&text.into()).map(|mode| mode.applied_to(0o644, true));
    if text.contains("DOCUMENTATION") {
        let file = tempfile::NamedTempFile::with_suffix(".py").unwrap();
        std::fs::write(&file, text).unwrap();
        let _ = ferrible_docs::Page::from_file("a", file.path(), &|_| None).map(|page| ferrible_docs::text::page(&page));
    }
    let data = json::parse(r#"{"a": [{"b": 1, "c": "x"}, {"b": 2.5, "c": null}], "d": {"e": [[1], [true]]}}"#).unwrap();
    let variables = map! { "data" => data, "text" => text };
    for expression in ["data | community.general.json_query(text)", "text | ansible.utils.ipaddr('network')"] {
        let _ = Templar::new(&ENVIRONMENT, &variables).evaluate(&Text::from(expression).trusted());
    }
});
