//! Argument specs and their validator, with Ansible's conversions and messages.
//!
//! Modules, actions and roles' `argument_specs` all go through [`validate`].

mod coerce;
mod dict_form;
mod literal;
mod rules;
mod secrets;
mod spec;
mod validate;

pub use coerce::coerce;
pub use secrets::Secrets;
pub use spec::{Opt, Removal, RequiredIf, Spec, Type};
pub use validate::{Errors, Validated, validate};

/// A JSON object, in the order of insertion.
pub type Map = serde_json::Map<String, serde_json::Value>;

fn sorted_list(mut names: Vec<&str>) -> String {
    names.sort_unstable();
    names.dedup();
    names.join(", ")
}
