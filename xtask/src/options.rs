//! Compares the modules' options with ansible-core's.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::{Map, Value};

/// What the playbook parser and the engine carry out themselves.
const KEYWORDS: [&str; 6] = ["import_playbook", "import_role", "import_tasks", "include_role", "include_tasks", "meta"];
/// What ansible-doc lists as an option to describe a module's free-form argument.
const PLACEHOLDERS: [&str; 3] = ["free_form", "free-form", "key_value"];

/// Check every module's option names, aliases, defaults and choices against the ansible-doc on PATH
#[derive(Args)]
pub struct Options {
    /// The ferrible to check
    #[arg(long, default_value = "target/debug/ferrible")]
    bin: PathBuf,
}

impl Options {
    pub fn run(self) -> Result<ExitCode> {
        // With no PATH it finds no collections, and lists only its own modules.
        let ours = |words: &[&str]| documents(Command::new(&self.bin).env("PATH", "").arg("doc").args(words));
        let theirs = |words: &[&str]| documents(Command::new("ansible-doc").args(words));
        let listed = ours(&["--list"])?;
        let names: Vec<&str> = listed.keys().map(String::as_str).collect();
        let (our_modules, their_modules) = (ours(&names)?, theirs(&names)?);

        let builtin = theirs(&["--list", "ansible.builtin"])?;
        let is_keyword = |name: &str| KEYWORDS.contains(&name.trim_start_matches("ansible.builtin."));
        let missing = builtin.keys().filter(|name| !listed.contains_key(*name) && !is_keyword(name));
        let mut faults: Vec<_> = missing.map(|name| format!("{name}: the module is missing")).collect();
        for (name, module) in &their_modules {
            compare(
                name,
                &module["doc"]["options"],
                &our_modules.get(name).unwrap_or(&Value::Null)["doc"]["options"],
                &mut faults,
            );
        }
        faults.iter().for_each(|fault| println!("{fault}"));
        println!("{} differences in {} modules", faults.len(), their_modules.len());
        Ok(if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn documents(command: &mut Command) -> Result<Map<String, Value>> {
    let output = command.arg("--json").stdin(Stdio::null()).output();
    let program = command.get_program();
    let output = output.with_context(|| format!("can't run {}", program.display()))?;
    ensure!(output.status.success(), "{}: {}", program.display(), String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn compare(place: &str, theirs: &Value, ours: &Value, faults: &mut Vec<String>) {
    let is_for_users = |name: &str| !PLACEHOLDERS.contains(&name) && !name.starts_with('_');
    for (name, theirs) in theirs.as_object().into_iter().flatten().filter(|(name, _)| is_for_users(name)) {
        let place = format!("{place}.{name}");
        let mut candidates = ours.as_object().into_iter().flatten();
        let Some((our_name, ours)) = candidates.find(|(our_name, ours)| names(our_name, ours).contains(name)) else {
            faults.push(format!("{place}: the option is missing"));
            continue;
        };
        faults.extend(
            names(name, theirs).difference(&names(our_name, ours)).map(|alias| format!("{place}: no alias {alias}")),
        );
        let is_prose = theirs["default"].as_str().is_some_and(|default| default.starts_with("[determined"));
        if !is_prose && plain(&theirs["default"]) != plain(&ours["default"]) {
            faults.push(format!("{place}: the default is {}, not {}", ours["default"], theirs["default"]));
        }
        // An option without choices takes anything.
        if !choices(ours).is_empty() {
            faults.extend(
                choices(theirs).difference(&choices(ours)).map(|choice| format!("{place}: no choice {choice}")),
            );
        }
        compare(&place, &theirs["suboptions"], &ours["suboptions"], faults);
    }
}

fn names(name: &str, option: &Value) -> BTreeSet<String> {
    option["aliases"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .chain([name])
        .map(str::to_owned)
        .collect()
}

fn choices(option: &Value) -> BTreeSet<String> {
    match &option["choices"] {
        Value::Object(described) => described.keys().map(|choice| plain(&choice.as_str().into())).collect(),
        listed => listed.as_array().into_iter().flatten().map(plain).collect(),
    }
}

/// One spelling for values that mean the same: `"no"` and `false`, `"5"` and `5`, `["a"]` and `"a"`.
fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text == "yes" || text == "no" => (text == "yes").to_string(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(","),
        Value::Object(map) if map.is_empty() => String::new(),
        other => other.to_string(),
    }
}
