use ferrible_payload::Call;
use ferrible_value::{Map, Result};

use crate::{Builtin, Context, Shown, Step};

pub(super) fn action() -> Builtin {
    Builtin::new("setup", |context| call(context, context.args.clone()).map(Step::Call)).supports_async()
}

/// The `python` facts describe the interpreter that Ansible would have used.
pub(super) fn call(context: &Context, args: Map) -> Result<Call> {
    context.show(Shown::Never);
    context.call("setup", with_interpreter(context, args))
}

pub(super) fn with_interpreter(context: &Context, mut args: Map) -> Map {
    let interpreter = context.engine.remote_variable("ansible_python_interpreter").ok().flatten();
    if let Some(path) = interpreter.filter(|path| path.as_str().is_some_and(|path| !path.starts_with("auto"))) {
        args.insert("_python_interpreter", path);
    }
    args
}
