//! The values of `no_log` options, and their removal from results.

use ferrible_pycompat::repr;
use serde_json::Value;

use crate::{Map, Spec, Type, coerce};

const WHOLE_MASK: &str = "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER";
const PART_MASK: &str = "********";

/// Text that must not be shown.
#[derive(Clone, Default)]
pub struct Secrets {
    /// Longest first, so that masking one secret never leaves part of another that contains it.
    values: Vec<String>,
}

impl std::fmt::Debug for Secrets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Secrets({})", self.values.len())
    }
}

impl Secrets {
    /// Adds every string and number in `value`.
    pub fn add(&mut self, value: &Value) {
        match value {
            Value::Null | Value::Bool(_) => {}
            Value::Number(number) if number.as_f64() == Some(0.0) => {}
            Value::Array(items) => items.iter().for_each(|item| self.add(item)),
            Value::Object(map) => map.values().for_each(|item| self.add(item)),
            Value::Number(_) | Value::String(_) => {
                let secret = repr::display(value);
                let place = self.values.binary_search_by(|known| (secret.len(), &secret).cmp(&(known.len(), known)));
                if let (Err(at), false) = (place, secret.is_empty()) {
                    self.values.insert(at, secret);
                }
            }
        }
    }

    /// Adds what `params` holds for the `no_log` options of `spec`, under any of their names and at any depth.
    pub fn collect(&mut self, spec: &Spec, params: &Map) {
        for option in &spec.options {
            for value in std::iter::once(&option.name).chain(&option.aliases).filter_map(|name| params.get(name)) {
                if option.no_log {
                    self.add(value);
                }
                let Some(options) = &option.options else { continue };
                for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                    if let Ok(Value::Object(inner)) = coerce(item, Type::Dict) {
                        self.collect(options, &inner);
                    }
                }
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.values.iter().map(String::as_str)
    }

    /// Masks the secrets in `text`, also where a message has quoted them with escapes.
    pub fn mask_text(&self, text: &mut String) {
        if self.values.contains(text) {
            WHOLE_MASK.clone_into(text);
            return;
        }
        for secret in self.iter() {
            let quoted = [repr::string(secret), Value::from(secret).to_string(), format!("{secret:?}")];
            for form in std::iter::once(secret).chain(quoted.iter().map(|quoted| &quoted[1..quoted.len() - 1])) {
                if text.contains(form) {
                    *text = text.replace(form, PART_MASK);
                }
            }
        }
    }

    /// Masks the secrets in every string and number of `value`. Keys are left alone, as playbooks look them up.
    pub fn mask(&self, value: &mut Value) {
        match value {
            _ if self.values.is_empty() => {}
            Value::Null | Value::Bool(_) => {}
            Value::String(text) => self.mask_text(text),
            Value::Number(_) => {
                let written = repr::display(value);
                if self.iter().any(|secret| written.contains(secret)) {
                    *value = WHOLE_MASK.into();
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.mask(item)),
            Value::Object(map) => map.values_mut().for_each(|item| self.mask(item)),
        }
    }
}
