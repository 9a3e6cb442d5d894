//! One module's documentation, whatever it was written in.

use std::path::Path;

use ferrible_pycompat::repr;
use serde_json::{Value, json};

/// It holds what `ansible-doc --json` prints for the module: `doc`, `examples`, `metadata` and `return`.
pub struct Page {
    /// With its collection, if it has one.
    pub name: String,
    pub content: Value,
}

/// The rules between options, which Ansible's own documentation leaves to prose.
const RULES: [(&str, &str); 3] = [
    ("mutually_exclusive", "Give at most one of"),
    ("required_one_of", "Give at least one of"),
    ("required_together", "Give all or none of"),
];

impl Page {
    /// From what the SDK's `Definition::describe` gives. A built-in module has no file.
    pub fn from_sdk(name: &str, file: Option<&Path>, description: &Value) -> Self {
        let spec = &description["spec"];
        let support = if spec["supports_check_mode"] == true { "full" } else { "none" };
        let mut notes = paragraphs(&description["notes"]);
        notes.extend(rules(spec));
        let doc = json!({
            "short_description": description["short_description"],
            "description": description["description"],
            "options": options(spec),
            "attributes": {"check_mode": {"description": "Runs under --check, and changes nothing.", "support": support}},
            "aliases": description["aliases"],
            "notes": notes,
            "requirements": description["requirements"],
        });
        Self::new(name, file, doc, description["examples"].clone(), description["return"].clone())
    }

    pub(crate) fn new(name: &str, file: Option<&Path>, mut doc: Value, examples: Value, returns: Value) -> Self {
        let (collection, short) = name.rsplit_once('.').unwrap_or(("", name));
        if let Some(doc) = doc.as_object_mut() {
            doc.retain(|_, value| !value.is_null() && *value != json!([]));
            let file = file.map(Path::to_string_lossy);
            let identity = json!({"module": short, "plugin_name": name, "collection": collection, "filename": file});
            doc.extend(entries(&identity).into_iter().map(|(key, value)| (key.to_owned(), value.clone())));
        }
        Self {
            name: name.to_owned(),
            content: json!({"doc": doc, "examples": examples, "metadata": null, "return": returns}),
        }
    }

    pub(crate) fn doc(&self, key: &str) -> &Value {
        &self.content["doc"][key]
    }

    pub fn summary(&self) -> String {
        paragraphs(self.doc("short_description")).join(" ")
    }
}

fn options(spec: &Value) -> Value {
    let documented = |(name, option): (&str, &Value)| {
        let mut shown = option.as_object().cloned().unwrap_or_default();
        shown.retain(|key, _| !["options", "required_if", "required_by"].contains(&key.as_str()));
        shown.retain(|key, _| RULES.iter().all(|(rule, _)| rule != key));
        shown.insert("description".into(), [paragraphs(&option["description"]), rules(option)].concat().into());
        if option["options"].is_object() {
            shown.insert("suboptions".into(), options(option));
        }
        (name.to_owned(), Value::from(shown))
    };
    entries(&spec["options"]).into_iter().filter(|(_, option)| option["hidden"] != true).map(documented).collect()
}

fn rules(spec: &Value) -> Vec<String> {
    let names = |names: &Value| format!("`{}`", paragraphs(names).join("`, `"));
    let items = |key: &str| spec[key].as_array().into_iter().flatten();
    let groups =
        RULES.iter().flat_map(|(key, words)| items(key).map(move |group| format!("{words} {}.", names(group))));
    let conditional = items("required_if").map(|rule| {
        let quantity = if rule[3] == true { "one of " } else { "" };
        format!("When {} is `{}`, give {quantity}{}.", names(&rule[0]), plain(&rule[1]), names(&rule[2]))
    });
    let implied =
        entries(&spec["required_by"]).into_iter().map(|(name, needs)| format!("With `{name}`, give {}.", names(needs)));
    groups.chain(conditional).chain(implied).collect()
}

/// A dictionary's entries, by name.
pub(crate) fn entries(value: &Value) -> Vec<(&str, &Value)> {
    let mut entries: Vec<_> =
        value.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value)).collect();
    entries.sort_by_key(|&(key, _)| key);
    entries
}

/// Text that may be written as one string or as a list.
pub(crate) fn paragraphs(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(repr::display).collect(),
        single => vec![repr::display(single)],
    }
}

/// A value on one line, as a playbook could write it.
pub(crate) fn plain(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(plain).collect::<Vec<_>>().join(", ")),
        Value::String(text) if text.contains(char::is_control) => value.to_string(),
        Value::String(text) => {
            let reads_back = ferrible_value::yaml::parse(text).is_ok_and(|read| read.as_str() == Some(text));
            if reads_back { text.clone() } else { format!("'{}'", text.replace('\'', "''")) }
        }
        _ => repr::json(value),
    }
}
