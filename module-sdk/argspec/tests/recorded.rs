//! The validator against ansible-core's answers, which record.py wrote into cases.jsonl.

use ferrible_argspec::{Spec, validate};
use ferrible_pycompat::path;
use serde_json::{Value, json};

fn cases() -> impl Iterator<Item = Value> {
    let home = path::expand_user("~");
    include_str!("cases.jsonl").lines().map(move |line| serde_json::from_str(&line.replace("/HOME", &home)).unwrap())
}

fn verdict(case: &Value) -> Value {
    match validate(&Spec::from_json(&case["spec"]).unwrap(), case["input"].as_object().unwrap().clone()) {
        Ok(valid) => {
            let mut secrets: Vec<_> = valid.secrets.iter().collect();
            secrets.sort_unstable();
            let mut verdict = json!({"params": valid.params, "secrets": secrets, "warnings": valid.warnings, "deprecations": valid.deprecations});
            verdict.as_object_mut().unwrap().retain(|_, value| *value != json!([]));
            verdict
        }
        Err(errors) => {
            let messages: Vec<_> =
                errors.messages.iter().map(|message| message.split(" Valid booleans").next()).collect();
            json!({"errors": messages})
        }
    }
}

#[test]
fn agrees_with_ansible_core() {
    let wrong: Vec<_> = cases()
        .filter(|case| verdict(case) != case["expected"])
        .map(|case| format!("{case}\n  but got {}", verdict(&case)))
        .collect();
    assert!(wrong.is_empty(), "{} cases differ:\n{}", wrong.len(), wrong.join("\n"));
    assert!(cases().count() >= 150);
}

#[test]
fn a_spec_survives_being_written_out() {
    for case in cases() {
        let spec = Spec::from_json(&case["spec"]).unwrap();
        let read_back = Spec::from_json(&spec.to_json()).unwrap();
        assert_eq!(read_back, spec);
    }
}
