//! AnsibleModule writes warnings and errors as records with a type. Results hold them as a playbook sees them.

use ferrible_value::{Map, Value, json, map};

pub fn plain_result(mut result: Map) -> Map {
    let message = |summary: &Value| {
        let events = std::iter::successors(summary.get("event"), |event| event.get("chain")?.get("event"));
        let messages: Vec<_> = events.filter_map(|event| event.get("msg")?.as_str()).collect();
        if messages.is_empty() { summary.clone() } else { messages.join(": ").into() }
    };
    if let Some(Value::List(warnings)) = result.remove("warnings") {
        result.insert("warnings", warnings.iter().map(message).collect::<Value>());
    }
    if let Some(Value::List(deprecations)) = result.remove("deprecations") {
        let plain = |summary: &Value| match summary.get("event") {
            None => summary.clone(),
            Some(_) => {
                let collection = summary.get("deprecator").and_then(|plugin| plugin.get("resolved_name"));
                let mut entry = map! { "msg" => message(summary), "collection_name" => collection };
                for key in ["version", "date"] {
                    entry
                        .entries_mut()
                        .extend(summary.get(key).filter(|when| !when.is_none()).map(|when| (key.into(), when.clone())));
                }
                entry.into()
            }
        };
        result.insert("deprecations", deprecations.iter().map(plain).collect::<Value>());
    }
    // What is left of it, without tracebacks, only repeats `msg`.
    result.remove("exception");
    json::untag(&result.into()).as_map().cloned().unwrap_or_default()
}
