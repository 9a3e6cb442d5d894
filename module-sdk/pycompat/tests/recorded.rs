//! Random calls against Python's answers, which record_calls.py wrote into cases.jsonl. Null stands for an exception.
#![cfg(feature = "regex")]

use ferrible_pycompat::regex::Regex;
use ferrible_pycompat::{fnmatch, path, repr, shell};
use serde_json::{Value, json};

fn answer(function: &str, arguments: &[String]) -> Value {
    match (function, arguments) {
        ("sub", [pattern, with, text]) => json!(Regex::new(pattern).and_then(|regex| regex.sub(with, text, 0)).ok()),
        ("split", [line]) => json!(shell::split(line).ok()),
        ("quote", [word]) => json!(shell::quote(word)),
        ("fnmatch", [name, pattern]) => json!(fnmatch::matches(name, pattern)),
        ("normpath", [text]) => json!(path::normalize(text)),
        ("splitext", [text]) => json!(path::splitext(text)),
        ("repr", [text]) => json!(repr::string(text)),
        _ => panic!("no function {function} of {arguments:?}"),
    }
}

#[test]
fn agrees_with_python() {
    let table = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases.jsonl")).unwrap();
    let wrong = table.lines().filter_map(|line| {
        let (function, arguments, expected): (String, Vec<String>, Value) = serde_json::from_str(line).unwrap();
        Some(answer(&function, &arguments))
            .filter(|actual| *actual != expected)
            .map(|actual| format!("{line}, but got {actual}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{} cases differ:\n{}", wrong.len(), wrong.join("\n"));
}
