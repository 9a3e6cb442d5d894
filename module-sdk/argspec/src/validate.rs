//! The validator.

use std::fmt;

use ferrible_pycompat::{boolean, repr, text};
use serde_json::Value;

use crate::coerce::equal;
use crate::{Map, Opt, Secrets, Spec, Type, coerce, rules, sorted_list};

const SEE_DOCS: &str = "is deprecated. See the module docs for more information";

/// Arguments after validation.
#[derive(Debug, Clone, Default)]
pub struct Validated {
    /// Every option, converted to its type; null when it has no value. Aliases that were given stay as they came.
    pub params: Map,
    /// The options that were given, by name, alias or environment, rather than defaulted.
    pub supplied: Vec<String>,
    pub secrets: Secrets,
    pub warnings: Vec<String>,
    /// Entries for a result's `deprecations`.
    pub deprecations: Vec<Value>,
}

/// Everything that is wrong with some arguments. Mask the messages with `partial.secrets` before showing them.
#[derive(Debug, Clone)]
pub struct Errors {
    /// At least one, in Ansible's order and words.
    pub messages: Vec<String>,
    /// Whether the last message lists unsupported parameters.
    pub unsupported: bool,
    /// What could be made of the arguments all the same.
    pub partial: Box<Validated>,
}

impl Errors {
    /// The one message with which the module `name` fails.
    pub fn for_module(&self, name: &str) -> String {
        match self.messages.as_slice() {
            [only] if self.unsupported => format!("Unsupported parameters for ({name}) module: {only}"),
            messages => messages.first().cloned().unwrap_or_default(),
        }
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut messages = self.messages.join("\n");
        self.partial.secrets.mask_text(&mut messages);
        f.write_str(&messages)
    }
}

impl std::error::Error for Errors {}

/// Checks `params` against `spec`, converts them and fills in the defaults.
pub fn validate(spec: &Spec, mut params: Map) -> Result<Validated, Errors> {
    let mut validator = Validator::default();
    validator.level(spec, &mut params, "");
    let Validator { mut out, mut errors, unsupported, supported, .. } = validator;
    out.params = params;
    if !unsupported.is_empty() {
        let names = sorted_list(unsupported.iter().map(String::as_str).collect());
        errors.push(format!("{names}. Supported parameters include: {supported}."));
    }
    if errors.is_empty() {
        return Ok(out);
    }
    Err(Errors { messages: errors, unsupported: !unsupported.is_empty(), partial: Box::new(out) })
}

#[derive(Default)]
struct Validator<'a> {
    out: Validated,
    errors: Vec<String>,
    /// The names of the options whose sub-options are being checked.
    parents: Vec<&'a str>,
    unsupported: Vec<String>,
    /// What is accepted at the first level that has an unsupported parameter.
    supported: String,
}

impl<'a> Validator<'a> {
    fn fail(&mut self, message: Option<String>) {
        self.errors.extend(message.map(|message| match self.parents.is_empty() {
            true => message,
            false => format!("{message} found in {}", self.parents.join(" -> ")),
        }));
    }

    /// Checks one dictionary. `prefix` is the way to it, as in `rules[0].`.
    fn level(&mut self, spec: &'a Spec, params: &mut Map, prefix: &str) {
        for option in &spec.options {
            self.gather(option, params, prefix);
        }
        // Secrets are collected both as given and as converted, since a message may show either.
        self.out.secrets.collect(spec, params);
        self.note_unsupported(spec, params);
        self.fail(rules::mutually_exclusive(spec, params));
        for option in spec.options.iter().filter(|option| !option.default.is_null()) {
            params.entry(&option.name).or_insert_with(|| option.default.clone());
        }
        self.fail(rules::required(spec, params));
        for option in &spec.options {
            let takes_null = !option.required && option.default.is_null();
            if let Some(value) = params.get_mut(&option.name).filter(|value| !(takes_null && value.is_null())) {
                self.convert(option, value);
            }
        }
        for option in &spec.options {
            if let Some(value) = params.get_mut(&option.name) {
                self.check_choices(option, value);
            }
        }
        for rule in [rules::required_together, rules::required_one_of, rules::required_if, rules::required_by] {
            self.fail(rule(spec, params));
        }
        self.out.secrets.collect(spec, params);
        for option in &spec.options {
            self.descend(option, params.entry(&option.name).or_insert(Value::Null), prefix);
        }
    }

    /// Brings an option's value under its own name, from the environment or an alias.
    fn gather(&mut self, option: &Opt, params: &mut Map, prefix: &str) {
        let name = &option.name;
        if option.required && !option.default.is_null() {
            self.errors.push(format!("internal error: required and default are mutually exclusive for {name}"));
        }
        if !params.contains_key(name)
            && let Some(value) = option.env.iter().find_map(std::env::var_os)
        {
            params.insert(name.clone(), text::from_os(&value).into());
        }
        for alias in &option.aliases {
            let Some(value) = params.get(alias).cloned() else { continue };
            if let Some(overridden) = params.insert(name.clone(), value) {
                self.out.warnings.push(format!("Both option {prefix}{name} and its alias {prefix}{alias} are set."));
                if option.no_log {
                    self.out.secrets.add(&overridden);
                }
            }
        }
        for (alias, removal) in option.deprecated_aliases.iter().filter(|(alias, _)| params.contains_key(alias)) {
            self.out.deprecations.push(removal.announce(&format!("Alias '{prefix}{alias}' {SEE_DOCS}")));
        }
        if !params.contains_key(name) {
            return;
        }
        if let Some(removal) = &option.removal {
            let path = self.parents.iter().copied().chain([name.as_str()]).map(str::to_owned);
            let path = path.reduce(|path, name| format!("{path}[\"{name}\"]")).unwrap_or_default();
            self.out.deprecations.push(removal.announce(&format!("Param '{path}' {SEE_DOCS}")));
        }
        if self.parents.is_empty() {
            self.out.supplied.push(name.clone());
        }
    }

    fn note_unsupported(&mut self, spec: &Spec, params: &Map) {
        for key in params.keys().filter(|key| spec.find(key).is_none()) {
            if self.unsupported.is_empty() {
                self.supported = sorted_list(spec.options.iter().map(|option| option.name.as_str()).collect());
                let aliases =
                    sorted_list(spec.options.iter().flat_map(|option| &option.aliases).map(String::as_str).collect());
                if !aliases.is_empty() {
                    self.supported += &format!(" ({aliases})");
                }
            }
            self.unsupported.push([&self.parents[..], &[key]].concat().join("."));
        }
    }

    fn convert(&mut self, option: &Opt, value: &mut Value) {
        let name = &option.name;
        let place =
            if self.parents.is_empty() { String::new() } else { format!(" found in '{}'", self.parents.join(" -> ")) };
        let unable = |kind: Type, reason| format!("and we were unable to convert to {}: {reason}", kind.name());
        match coerce(value, option.kind) {
            Ok(converted) => *value = converted,
            Err(reason) => {
                let (given, stop) = (repr::type_name(value), if place.is_empty() { "" } else { "." });
                self.errors
                    .push(format!("argument '{name}' is of type {given}{place}{stop} {}", unable(option.kind, reason)));
                return;
            }
        }
        let Some(kind) = option.elements else { return };
        let Some(items) = value.as_array_mut().filter(|_| option.kind == Type::List) else {
            self.errors.push(format!(
                "Invalid type {} for option '{}', elements value check is supported only with 'list' type",
                option.kind.name(),
                repr::display(value)
            ));
            return;
        };
        items.retain_mut(|item| {
            let converted = coerce(item, kind).map(|converted| *item = converted).map_err(|reason| {
                let given = repr::type_name(item);
                self.errors.push(format!(
                    "Elements value for option '{name}'{place} is of type {given} {}",
                    unable(kind, reason)
                ));
            });
            converted.is_ok()
        });
    }

    fn check_choices(&mut self, option: &Opt, value: &mut Value) {
        let (name, Some(choices)) = (&option.name, &option.choices) else { return };
        let is_choice = |value: &Value| choices.iter().any(|choice| equal(choice, value));
        let list = |values: &mut dyn Iterator<Item = &Value>| values.map(repr::display).collect::<Vec<_>>().join(", ");
        if let Value::Array(items) = value {
            if !items.iter().all(is_choice) {
                let (all, strays) =
                    (list(&mut choices.iter()), list(&mut items.iter().filter(|item| !is_choice(item))));
                self.fail(Some(format!("value of {name} must be one or more of: {all}. Got no match for: {strays}")));
            }
            return;
        }
        // YAML has turned a choice such as `no` into a boolean: find the one choice that it can have been.
        if !is_choice(value) && (*value == "True" || *value == "False") {
            let mut candidates =
                choices.iter().filter(|choice| boolean::parse(&repr::display(choice)) == Some(*value == "True"));
            if let (Some(only), None) = (candidates.next(), candidates.next()) {
                *value = only.clone();
            }
        }
        if !is_choice(value) {
            let (all, given) = (list(&mut choices.iter()), repr::display(value));
            self.fail(Some(format!("value of {name} must be one of: {all}, got: {given}")));
        }
    }

    fn descend(&mut self, option: &'a Opt, value: &mut Value, prefix: &str) {
        let holds_dicts = option.kind == Type::Dict || option.elements == Some(Type::Dict);
        let Some(spec) = option.options.as_ref().filter(|_| holds_dicts) else { return };
        if option.apply_defaults && value.is_null() {
            *value = Map::new().into();
        }
        self.parents.push(&option.name);
        match value {
            Value::Object(inner) => self.level(spec, inner, &format!("{prefix}{}.", option.name)),
            Value::Array(items) if option.kind == Type::List => {
                for (index, inner) in items.iter_mut().filter_map(Value::as_object_mut).enumerate() {
                    self.level(spec, inner, &format!("{prefix}{}[{index}].", option.name));
                }
            }
            _ => {}
        }
        self.parents.pop();
    }
}
