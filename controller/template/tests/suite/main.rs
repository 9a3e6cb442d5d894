//! The template engine, through its public interface.

mod interface;
mod limits;
mod recorded;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use ferrible_template::{Environment, Templar};
use ferrible_value::{Map, Result, Text, Value};

static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| Environment::new(Arc::default(), Arc::default()));

fn project() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/project")
}

fn variables() -> Map {
    let loaded = ENVIRONMENT.loader().load(&project().join("variables.yml")).unwrap();
    let mut variables = loaded.as_map().unwrap().clone();
    variables.insert("playbook_dir", project().as_path());
    variables.insert("ansible_search_path", Value::from_iter([project().as_path()]));
    variables
}

fn render_with<T>(work: impl FnOnce(&Templar) -> T) -> T {
    work(&Templar::new(&ENVIRONMENT, &variables()))
}

fn trusted(text: &str) -> Value {
    Text::from(text).trusted().into()
}

fn render(template: &str) -> Result<Value> {
    render_with(|templar| templar.render(&trusted(template)))
}

/// Trusted variables, written as YAML.
fn yaml(text: &str) -> Map {
    let source = ferrible_value::Source::described("test");
    ENVIRONMENT.loader().load_text(text, source).unwrap().as_map().unwrap().clone()
}
