//! What the YAML and JSON writers have in common.

use std::cmp::Ordering;

use crate::{Map, Object, Text, Value};

/// An object as a mapping, or else as its text.
pub(crate) fn expand(object: &dyn Object) -> Value {
    match (object.display(), object.keys()) {
        (None, Some(keys)) => keys.iter().filter_map(|key| Some((key, object.get(key)?))).collect::<Map>().into(),
        (text, _) => text.unwrap_or_else(|| format!("<{} object>", object.type_name())).into(),
    }
}

/// `None` when Python could not order the keys.
pub(crate) fn sorted_entries(map: &Map) -> Option<Vec<(&Value, &Value)>> {
    let mut entries: Vec<_> = map.iter().collect();
    if map.keys().all(|key| matches!(key, Value::Str(_))) {
        entries.sort_by_key(|(key, _)| key.as_str());
    } else if map.keys().all(|key| matches!(key, Value::Int(_) | Value::Bool(_) | Value::Float(_))) {
        entries
            .sort_by(|(a, _), (b, _)| a.to_float().zip(b.to_float()).map_or(Ordering::Equal, |(a, b)| a.total_cmp(&b)));
    } else if map.keys().all(|key| matches!(key, Value::Date(_))) {
        entries.sort_by_cached_key(|(key, _)| key.to_string());
    } else {
        return None;
    }
    Some(entries)
}

/// Whether the text would become a template if it were written to a file unmarked, and read back.
pub(crate) fn needs_unsafe_mark(text: &Text) -> bool {
    !text.is_trusted() && text.clone().trusted().is_template()
}
