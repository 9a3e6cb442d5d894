use ferrible_sdk::{Args, Spec, argspec};
use ferrible_value::{Error, Map, Result, Value, map};

use crate::{Builtin, Context, Reach, Step};

/// Check variables against an argument spec, as a role's `meta/argument_specs.yml` does.
#[derive(Args)]
#[args(supports_check_mode)]
#[expect(dead_code, reason = "the options are read from the context, where they keep their types")]
struct ValidateArgumentSpec {
    /// The options, in the form that a module declares them.
    argument_spec: ferrible_sdk::Value,
    /// Values to check. An option that is not here is taken from the variable of its name.
    provided_arguments: Option<ferrible_sdk::Value>,
    #[arg(hidden)]
    validate_args_context: Option<ferrible_sdk::Value>,
}

pub(super) fn action() -> Builtin {
    Builtin::with_options::<ValidateArgumentSpec>("validate_argument_spec", Reach::Controller, run)
}

fn run(context: &Context) -> Result<Step> {
    let mapping = |name: &str| match context.args.get(name) {
        Some(Value::Map(map)) => Ok(map.clone()),
        Some(other) => {
            Err(Error::new(format!("Incorrect type for {name}, expected dict and got {}", other.type_name())))
        }
        None if name == "argument_spec" => Err(Error::new("\"argument_spec\" arg is required in args")),
        None => Ok(Map::new()),
    };
    let options = mapping("argument_spec")?;
    let mut values = Map::new();
    for name in options.keys().filter_map(Value::as_str) {
        if let Some(value) = context.templar.variable(name)?.filter(|value| !matches!(value, Value::Omit)) {
            values.insert(name, value);
        }
    }
    values.update(&mapping("provided_arguments")?);

    let json = |map: &Map| serde_json::to_value(map).map_err(Error::new);
    let spec = Spec::from_options(&json(&options)?).map_err(Error::new)?;
    let mut result = map! { "validate_args_context" => mapping("validate_args_context")? };
    result.update(&match argspec::validate(&spec, json(&values)?.as_object().cloned().unwrap_or_default()) {
        Ok(_) => map! { "msg" => "The arg spec validation passed" },
        Err(mut errors) => {
            errors.messages.iter_mut().for_each(|message| errors.partial.secrets.mask_text(message));
            map! {
                "failed" => true,
                "msg" => format!("Validation of arguments failed:\n{}", errors.messages.join("\n")),
                "argument_spec_data" => options,
                "argument_errors" => errors.messages.iter().collect::<Value>(),
            }
        }
    });
    Ok(Step::Done(result))
}
