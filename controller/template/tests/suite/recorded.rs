//! Each line of cases/*.txt is a template, or `when: ` and a conditional, then what ansible-core gives for it: JSON,
//! `undefined` or `error`. `⏎` and `␍` stand for line endings. record.py writes the results.

use std::path::Path;

use ferrible_template::PluginKind;
use ferrible_value::{ErrorKind, Value, json, paths};

use crate::{project, render_with, trusted};

fn outcome(case: &str) -> (String, String) {
    let text = case.replace('⏎', "\n").replace('␍', "\r");

    let result = render_with(|templar| match text.strip_prefix("when: ") {
        Some(conditional) => templar.condition(&trusted(conditional)).map(Value::Bool),
        None => templar.render(&trusted(&text)),
    });
    match result {
        Ok(value) => {
            let text = json::dump(&value, &json::Style { ensure_ascii: false, ..Default::default() }).unwrap();
            (text.replace(project().to_str().unwrap(), "PROJECT"), String::new())
        }
        Err(error) if error.kind() == ErrorKind::Undefined => ("undefined".into(), error.to_string()),
        Err(error) => ("error".into(), error.to_string()),
    }
}

pub(crate) fn cases() -> Vec<(String, String)> {
    let files = paths::list(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap();
    let text: String = files.iter().map(|file| std::fs::read_to_string(file).unwrap()).collect();
    let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with("# "));
    lines
        .map(|line| line.split_once(" ==> ").expect(line))
        .map(|(case, expected)| (case.into(), expected.into()))
        .collect()
}

#[test]
fn every_case_gives_what_ansible_core_gives() {
    let mut failures = String::new();
    for (case, expected) in cases() {
        let (got, message) = outcome(&case);
        if got != expected {
            failures += &format!("{case}\n  expected {expected}\n       got {got} {message}\n");
        }
    }
    assert!(failures.is_empty(), "\n{failures}");
}

#[test]
fn every_builtin_is_in_a_case() {
    let text: String = cases().into_iter().map(|(case, _)| case + " ").collect();
    let words: Vec<_> =
        text.split(|character: char| !character.is_alphanumeric() && !"_=!<>".contains(character)).collect();
    // These need an inventory or a server, and have tests of their own.
    let elsewhere = ["inventory_hostnames", "url"];
    let names = [PluginKind::Filter, PluginKind::Test, PluginKind::Lookup].map(PluginKind::builtin_names).concat();
    let missing: Vec<_> =
        names.iter().filter(|name| !name.contains('.') && !words.contains(name) && !elsewhere.contains(name)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}
