//! Tells the service modules when nothing will read their `status`, which costs them a process to fill in.

use ferrible_value::Result;

use crate::{Builtin, Context, Step};

pub(super) fn action() -> Builtin {
    Builtin::new("systemd_service", |context| call(context, "systemd_service")).supports_async()
}

pub(super) fn call(context: &Context, module: &str) -> Result<Step> {
    let mut args = context.args.clone();
    if context.modes.async_limit.is_none() && !context.services.reads_result_of(context.task) {
        args.insert("_result_unused", true);
    }
    context.call(module, args).map(Step::Call)
}
