use ferrible_sdk::Args;
use ferrible_value::{Error, Result, Value, map, notice};

use crate::{Builtin, Context, Reach, Shown, Step};

/// Print a message, or the value of a variable.
#[derive(Args)]
#[args(supports_check_mode, mutually_exclusive = [["msg", "var"]])]
struct Debug {
    /// What to print.
    #[arg(default = "Hello world!")]
    msg: ferrible_sdk::Value,
    /// An expression to print the value of, written without `{{ }}`.
    var: Option<ferrible_sdk::Value>,
    /// Print only with at least this many `-v`s.
    #[arg(default = 0)]
    verbosity: i64,
}

pub(super) fn action() -> Builtin {
    Builtin::with_options::<Debug>("debug", Reach::Controller, run)
}

fn run(context: &Context) -> Result<Step> {
    let args: Debug = context.parse()?;
    if args.verbosity > notice::verbosity().into() {
        const REASON: &str = "Verbosity threshold not met.";
        return Ok(Step::Done(map! { "skipped" => true, "skip_reason" => REASON, "skipped_reason" => REASON }));
    }
    context.show(Shown::Always);
    Ok(Step::Done(match args.var.and(context.arg(&["var"])) {
        Some(Value::Str(expression)) => {
            let (value, mut warnings) = notice::collect_warnings(|| context.templar.evaluate_marking(expression));
            let value = match value? {
                Value::Omit => {
                    warnings.push(
                        "The result of the `var` expression could not be omitted; a placeholder was used instead."
                            .into(),
                    );
                    "<<Omit>>".into()
                }
                value => value,
            };
            let mut result = map! { expression.clone().untrusted() => value };
            // Showing `ansible_facts` is not returning them.
            if result.contains_key("ansible_facts") {
                context.effect(crate::Effect::Facts(ferrible_value::Map::new()));
            }
            // `var: warnings` keeps its own value.
            if result.contains_key("warnings") {
                warnings.iter().for_each(notice::warn);
            } else if !warnings.is_empty() {
                result.insert("warnings", warnings.into_iter().collect::<Value>());
            }
            result
        }
        Some(other) => {
            let kind = other.type_name();
            return Err(Error::options(format!(
                "argument 'var' is of type {kind}, which is not a string and conversion is not allowed. Leave out the {{{{ }}}}."
            )));
        }
        None => map! { "msg" => context.args.get("msg").cloned().unwrap_or_else(|| (&args.msg).into()) },
    }))
}
