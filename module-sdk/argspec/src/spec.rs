//! What a module accepts.

use serde_json::Value;

/// An option's `type`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Type {
    #[default]
    Str,
    Int,
    Float,
    Bool,
    List,
    Dict,
    Path,
    Raw,
    Json,
    JsonArg,
    Bytes,
    Bits,
}

impl Type {
    pub(crate) const NAMES: [(Self, &str); 12] = [
        (Self::Str, "str"),
        (Self::Int, "int"),
        (Self::Float, "float"),
        (Self::Bool, "bool"),
        (Self::List, "list"),
        (Self::Dict, "dict"),
        (Self::Path, "path"),
        (Self::Raw, "raw"),
        (Self::Json, "json"),
        (Self::JsonArg, "jsonarg"),
        (Self::Bytes, "bytes"),
        (Self::Bits, "bits"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::NAMES.iter().find_map(|&(kind, known)| (known == name).then_some(kind))
    }
}

/// When something deprecated goes away.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Removal {
    pub version: Option<String>,
    pub date: Option<String>,
    pub collection_name: Option<String>,
}

impl Removal {
    pub fn in_version(version: &str) -> Self {
        Self { version: Some(version.to_owned()), ..Self::default() }
    }

    pub fn at_date(date: &str) -> Self {
        Self { date: Some(date.to_owned()), ..Self::default() }
    }

    pub fn from_collection(self, name: &str) -> Self {
        Self { collection_name: Some(name.to_owned()), ..self }
    }
}

/// One option.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Opt {
    pub name: String,
    pub kind: Type,
    pub elements: Option<Type>,
    pub required: bool,
    /// Null when there is none.
    pub default: Value,
    pub choices: Option<Vec<Value>>,
    pub aliases: Vec<String>,
    /// Environment variables to fall back on, in order.
    pub env: Vec<String>,
    pub no_log: bool,
    /// The sub-options of a dict, or of each dict in a list.
    pub options: Option<Spec>,
    /// Whether the sub-options get their defaults even when the option is not given.
    pub apply_defaults: bool,
    pub removal: Option<Removal>,
    pub deprecated_aliases: Vec<(String, Removal)>,
    /// Paragraphs.
    pub description: Vec<String>,
    /// Accepted, but left out of the documentation.
    pub hidden: bool,
}

fn strings(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

impl Opt {
    pub fn new(name: &str, kind: Type) -> Self {
        Self { name: name.to_owned(), kind, ..<Self as Default>::default() }
    }

    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub fn default_value(self, default: impl Into<Value>) -> Self {
        Self { default: default.into(), ..self }
    }

    pub fn elements(self, kind: Type) -> Self {
        Self { elements: Some(kind), ..self }
    }

    pub fn choices<T: Into<Value>>(self, choices: impl IntoIterator<Item = T>) -> Self {
        Self { choices: Some(choices.into_iter().map(Into::into).collect()), ..self }
    }

    pub fn aliases(self, aliases: &[&str]) -> Self {
        Self { aliases: strings(aliases), ..self }
    }

    pub fn env(mut self, variable: &str) -> Self {
        self.env.push(variable.to_owned());
        self
    }

    pub fn no_log(self) -> Self {
        Self { no_log: true, ..self }
    }

    pub fn options(self, options: Spec) -> Self {
        Self { options: Some(options), ..self }
    }

    pub fn apply_defaults(self) -> Self {
        Self { apply_defaults: true, ..self }
    }

    pub fn deprecated(self, removal: Removal) -> Self {
        Self { removal: Some(removal), ..self }
    }

    /// Deprecates one of the [`Opt::aliases`].
    pub fn deprecated_alias(mut self, alias: &str, removal: Removal) -> Self {
        self.deprecated_aliases.push((alias.to_owned(), removal));
        self
    }

    /// Adds a paragraph of documentation.
    pub fn doc(mut self, paragraph: &str) -> Self {
        self.description.push(paragraph.to_owned());
        self
    }
}

/// When `option` has `value`, all of `requires` must be given, or with `any` one of them.
#[derive(Debug, Clone, PartialEq)]
pub struct RequiredIf {
    pub option: String,
    pub value: Value,
    pub requires: Vec<String>,
    pub any: bool,
}

/// Options, and the rules between them.
///
/// ```
/// use ferrible_argspec::{Opt, Spec, Type};
///
/// let spec = Spec::new()
///     .option(Opt::new("path", Type::Path).required())
///     .option(Opt::new("threshold", Type::Int).default_value(80));
/// assert!(ferrible_argspec::validate(&spec, Default::default()).is_err());
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Spec {
    pub options: Vec<Opt>,
    pub mutually_exclusive: Vec<Vec<String>>,
    pub required_together: Vec<Vec<String>>,
    pub required_one_of: Vec<Vec<String>>,
    pub required_if: Vec<RequiredIf>,
    pub required_by: Vec<(String, Vec<String>)>,
    pub supports_check_mode: bool,
}

impl Spec {
    pub fn new() -> Self {
        Self::default()
    }

    /// The option that has this name or alias.
    pub fn find(&self, name: &str) -> Option<&Opt> {
        self.options.iter().find(|option| option.name == name || option.aliases.iter().any(|alias| alias == name))
    }

    pub fn option(mut self, option: Opt) -> Self {
        self.options.push(option);
        self
    }

    pub fn mutually_exclusive(mut self, names: &[&str]) -> Self {
        self.mutually_exclusive.push(strings(names));
        self
    }

    pub fn required_together(mut self, names: &[&str]) -> Self {
        self.required_together.push(strings(names));
        self
    }

    pub fn required_one_of(mut self, names: &[&str]) -> Self {
        self.required_one_of.push(strings(names));
        self
    }

    pub fn required_if(self, option: &str, value: impl Into<Value>, all_of: &[&str]) -> Self {
        self.conditional(option, value.into(), all_of, false)
    }

    pub fn required_if_any(self, option: &str, value: impl Into<Value>, any_of: &[&str]) -> Self {
        self.conditional(option, value.into(), any_of, true)
    }

    fn conditional(mut self, option: &str, value: Value, requires: &[&str], any: bool) -> Self {
        self.required_if.push(RequiredIf { option: option.to_owned(), value, requires: strings(requires), any });
        self
    }

    pub fn required_by(mut self, option: &str, requires: &[&str]) -> Self {
        self.required_by.push((option.to_owned(), strings(requires)));
        self
    }

    pub fn supports_check_mode(self) -> Self {
        Self { supports_check_mode: true, ..self }
    }

    /// Takes in another spec's options and rules. An option declared here already stays as it is.
    pub fn merge(&mut self, other: Self) {
        for option in other.options {
            if self.options.iter().all(|own| own.name != option.name) {
                self.options.push(option);
            }
        }
        self.mutually_exclusive.extend(other.mutually_exclusive);
        self.required_together.extend(other.required_together);
        self.required_one_of.extend(other.required_one_of);
        self.required_if.extend(other.required_if);
        self.required_by.extend(other.required_by);
    }
}
