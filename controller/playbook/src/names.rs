//! What a variable may be called.

use ferrible_value::{Error, Map, Result, Value, notice};

use crate::load::is_keyword;

const JINJA_WORDS: [&str; 7] = ["true", "false", "none", "True", "False", "None", "not"];

const TEMPLATE_GLOBALS: [&str; 12] =
    ["range", "dict", "lipsum", "cycler", "joiner", "namespace", "lookup", "query", "q", "now", "undef", "omit"];

pub fn validate_variable_name(name: &Value) -> Result<()> {
    let is_identifier = |name: &str| {
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_')
    };
    let message = match name.as_str() {
        Some(name) if is_identifier(name) && !JINJA_WORDS.contains(&name) => return Ok(()),
        Some(_) => format!("Invalid variable name {name:?}."),
        None => format!("Invalid variable name '{name}' of type '{}'.", name.type_name()),
    };
    Err(Error::new(message).at(name.origin()).with_help(
        "Variable names must be strings starting with a letter or underscore character, and contain only letters, \
         numbers and underscores.",
    ))
}

/// Warns of each variable that is named like a keyword or a template function.
pub fn warn_if_reserved(variables: &Map) {
    for name in variables.keys().filter_map(Value::as_text) {
        let is_tolerated = matches!(name.as_str(), "vars" | "gather_subset");
        if !is_tolerated && (is_keyword(name) || TEMPLATE_GLOBALS.contains(&name.as_str())) {
            notice::warn_at(format!("Found variable using reserved name '{name}'."), name.origin());
        }
    }
}
