//! What the derive macros' code calls. Not for direct use.

use ferrible_argspec::{Opt, Removal, Spec, Type};
use ferrible_pycompat::repr;

use crate::{Error, Map, Param, Result, Value, docs};

/// `--cfg ferrible_lean` leaves documentation out of a binary.
pub const WITH_DOCS: bool = !cfg!(ferrible_lean);

/// Builds a spec from `[rules, [[name, attributes], ..]]`, the fields' doc comments, and their types.
///
/// # Panics
/// On an attribute that names an unknown type, which is a mistake in the module's source.
pub fn spec(declaration: &str, field_docs: &str, describers: &[fn(&mut Opt)]) -> Spec {
    build_spec(declaration, field_docs, describers).unwrap_or_else(|problem| panic!("bad #[arg]: {problem}"))
}

fn build_spec(declaration: &str, field_docs: &str, describers: &[fn(&mut Opt)]) -> Result<Spec, String> {
    let declaration: Value = serde_json::from_str(declaration).map_err(|error| error.to_string())?;
    let mut spec = Spec::from_json(&declaration[0])?;
    let mut field_docs = field_docs.split('\0');
    let mut flattened = Vec::new();
    for (field, describe) in declaration[1].as_array().into_iter().flatten().zip(describers) {
        let attributes = &field[1];
        let mut option = Opt::new(&repr::display(&field[0]), Type::Str);
        option.required = attributes["default"].is_null() && attributes["apply_defaults"].is_null();
        option.description = docs::paragraphs(field_docs.next().unwrap_or_default());
        describe(&mut option);
        if attributes["flatten"] == true {
            flattened.extend(option.options);
            continue;
        }
        option.apply(attributes)?;
        option.deprecated_aliases = (attributes["deprecated_aliases"].as_array().into_iter().flatten())
            .map(|pair| (repr::display(&pair[0]), Removal::in_version(&repr::display(&pair[1]))))
            .collect();
        spec.options.push(option);
    }
    flattened.into_iter().for_each(|other| spec.merge(other));
    Ok(spec)
}

pub fn describe_dict(option: &mut Opt, options: Spec) {
    option.kind = Type::Dict;
    option.options = Some(options);
}

pub fn describe_choices(option: &mut Opt, names: &[&str], choice_docs: &str) {
    option.choices = Some(names.iter().map(|&name| name.into()).collect());
    option.description.extend(docs::paragraphs(choice_docs));
}

#[inline(never)]
pub fn field<T: Param>(params: &Map, name: &str) -> Result<T> {
    T::from_value(params.get(name).unwrap_or(&Value::Null)).map_err(|error| in_argument(error, name))
}

fn in_argument(error: Error, name: &str) -> Error {
    error.context(&format!("argument '{name}'"))
}

pub fn dict(value: &Value) -> Result<&Map> {
    value.as_object().ok_or_else(|| mismatch("a dictionary", value))
}

pub fn mismatch(expected: &str, value: &Value) -> Error {
    Error::new(format!("must be {expected}, got: {}", repr::display(value)))
}
