//! Specs to and from the dictionaries that Ansible writes them as.

use ferrible_pycompat::{boolean, repr};
use serde_json::{Value, json};

use crate::{Map, Opt, Removal, RequiredIf, Spec, Type};

/// The items of a list, where a lone value counts as a list of one.
fn items(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        single => std::slice::from_ref(single),
    }
}

fn strings(value: &Value) -> Vec<String> {
    items(value).iter().map(repr::display).collect()
}

fn text(value: &Value) -> Option<String> {
    (!value.is_null()).then(|| repr::display(value))
}

fn flag(value: &Value) -> bool {
    boolean::parse(&repr::display(value)).unwrap_or(false)
}

fn removal(from: &Value, [version, date, collection]: [&str; 3]) -> Removal {
    Removal { version: text(&from[version]), date: text(&from[date]), collection_name: text(&from[collection]) }
}

const OPTION_REMOVAL: [&str; 3] = ["removed_in_version", "removed_at_date", "removed_from_collection"];
const ALIAS_REMOVAL: [&str; 3] = ["version", "date", "collection_name"];

/// Inserts a value unless it says nothing.
fn put(map: &mut Map, key: &str, value: Value) {
    if !value.is_null() && value != false && value.as_array().is_none_or(|items| !items.is_empty()) {
        map.insert(key.to_owned(), value);
    }
}

impl Removal {
    fn write(&self, map: &mut Map, keys: [&str; 3]) {
        for (key, value) in keys.into_iter().zip([&self.version, &self.date, &self.collection_name]) {
            put(map, key, value.clone().into());
        }
    }

    /// An entry for a result's `deprecations`.
    pub fn announce(&self, message: &str) -> Value {
        let mut entry = Map::from_iter([("msg".to_owned(), message.into())]);
        self.write(&mut entry, ALIAS_REMOVAL);
        entry.into()
    }
}

impl Opt {
    /// Sets the attributes that `attributes` names. Keys that only documentation reads are passed over.
    pub fn apply(&mut self, attributes: &Value) -> Result<(), String> {
        let name = &self.name;
        if !attributes.is_object() && !attributes.is_null() {
            return Err(format!("the spec of option '{name}' must be a dictionary, not {}", repr::value(attributes)));
        }
        let kind = |value: &Value| {
            value.as_str().and_then(Type::from_name).ok_or_else(|| {
                let known = Type::NAMES.map(|(_, name)| name).join(", ");
                format!("option '{name}' has the unknown type {}; the types are {known}", repr::value(value))
            })
        };
        for (key, value) in attributes.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
            match key.as_str() {
                "type" => self.kind = kind(value)?,
                "elements" => self.elements = Some(kind(value)?),
                "required" => self.required = flag(value),
                "default" => self.default = value.clone(),
                "choices" => {
                    let described = value.as_object().map(|map| map.keys().map(|key| key.as_str().into()).collect());
                    self.choices = Some(described.unwrap_or_else(|| items(value).to_vec()));
                }
                "aliases" => self.aliases = strings(value),
                "env" => self.env = strings(value),
                "no_log" => self.no_log = flag(value),
                "options" => self.options = Some(Spec::from_json(attributes)?),
                "apply_defaults" => self.apply_defaults = flag(value),
                "removed_in_version" | "removed_at_date" => self.removal = Some(removal(attributes, OPTION_REMOVAL)),
                "deprecated_aliases" => {
                    let read = |entry: &Value| (repr::display(&entry["name"]), removal(entry, ALIAS_REMOVAL));
                    self.deprecated_aliases = items(value).iter().map(read).collect();
                }
                "description" => self.description = strings(value),
                "hidden" => self.hidden = flag(value),
                _ => {}
            }
        }
        Ok(())
    }

    fn to_json(&self) -> Value {
        let mut map = Map::new();
        put(&mut map, "description", self.description.clone().into());
        put(&mut map, "type", self.kind.name().into());
        put(&mut map, "elements", self.elements.map(Type::name).into());
        put(&mut map, "required", self.required.into());
        if !self.default.is_null() {
            map.insert("default".to_owned(), self.default.clone());
        }
        map.extend(self.choices.clone().map(|choices| ("choices".to_owned(), choices.into())));
        put(&mut map, "aliases", self.aliases.clone().into());
        put(&mut map, "env", self.env.clone().into());
        put(&mut map, "no_log", self.no_log.into());
        put(&mut map, "apply_defaults", self.apply_defaults.into());
        put(&mut map, "hidden", self.hidden.into());
        if let Some(removal) = &self.removal {
            removal.write(&mut map, OPTION_REMOVAL);
        }
        let aliases = self.deprecated_aliases.iter().map(|(name, removal)| {
            let mut entry = Map::from_iter([("name".to_owned(), name.as_str().into())]);
            removal.write(&mut entry, ALIAS_REMOVAL);
            Value::from(entry)
        });
        put(&mut map, "deprecated_aliases", aliases.collect());
        if let Some(options) = &self.options {
            options.write(&mut map);
        }
        map.into()
    }
}

impl Spec {
    /// Reads an `argument_spec`: a dictionary of options.
    pub fn from_options(options: &Value) -> Result<Self, String> {
        if !options.is_object() && !options.is_null() {
            return Err(format!("an argument spec must be a dictionary, not {}", repr::type_name(options)));
        }
        let mut spec = Self::new();
        for (name, attributes) in options.as_object().into_iter().flatten() {
            let mut option = Opt::new(name, Type::Str);
            option.apply(attributes)?;
            spec.options.push(option);
        }
        Ok(spec)
    }

    /// Reads a dictionary with `options` and, beside it, rules such as `mutually_exclusive`.
    pub fn from_json(form: &Value) -> Result<Self, String> {
        let groups = |key: &str| items(&form[key]).iter().map(strings).collect();
        let conditional = |rule: &Value| RequiredIf {
            option: repr::display(&rule[0]),
            value: rule[1].clone(),
            requires: strings(&rule[2]),
            any: flag(&rule[3]),
        };
        let required_by = match &form["required_by"] {
            Value::Object(rules) => {
                rules.iter().map(|(option, requires)| (option.clone(), strings(requires))).collect()
            }
            pairs => items(pairs).iter().map(|pair| (repr::display(&pair[0]), strings(&pair[1]))).collect(),
        };
        Ok(Self {
            options: Self::from_options(&form["options"])?.options,
            mutually_exclusive: groups("mutually_exclusive"),
            required_together: groups("required_together"),
            required_one_of: groups("required_one_of"),
            required_if: items(&form["required_if"]).iter().map(conditional).collect(),
            required_by,
            supports_check_mode: flag(&form["supports_check_mode"]),
        })
    }

    /// The form that [`Spec::from_json`] reads.
    pub fn to_json(&self) -> Value {
        let mut map = Map::new();
        self.write(&mut map);
        map.into()
    }

    fn write(&self, map: &mut Map) {
        put(map, "options", self.options.iter().map(|option| (option.name.clone(), option.to_json())).collect());
        put(map, "mutually_exclusive", self.mutually_exclusive.clone().into());
        put(map, "required_together", self.required_together.clone().into());
        put(map, "required_one_of", self.required_one_of.clone().into());
        let conditionals =
            self.required_if.iter().map(|rule| json!([rule.option, rule.value, rule.requires, rule.any]));
        put(map, "required_if", conditionals.collect());
        if !self.required_by.is_empty() {
            put(map, "required_by", self.required_by.iter().cloned().collect());
        }
        put(map, "supports_check_mode", self.supports_check_mode.into());
    }
}

impl serde::Serialize for Spec {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for Spec {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json(&Value::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
