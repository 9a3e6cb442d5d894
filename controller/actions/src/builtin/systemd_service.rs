//! Tells the service modules when nothing will read their `status`, which costs them a process to fill in.

use ferrible_value::{Result, Value, notice};

use crate::{Builtin, Context, Step};

pub(super) fn action() -> Builtin {
    Builtin::new("systemd_service", |context| call(context, "systemd_service")).supports_async()
}

pub(super) fn call(context: &Context, module: &str) -> Result<Step> {
    let mut args = context.args.clone();
    if !is_result_read(context) {
        args.insert("_result_unused", true);
    }
    context.call(module, args).map(Step::Call)
}

fn is_result_read(context: &Context) -> bool {
    let task = context.task;
    let conditions = [&task.changed_when, &task.failed_when, &task.until, &task.loop_control.break_when];
    context.services.results_are_reported
        || notice::verbosity() > 0
        || task.register.is_some()
        || context.modes.async_limit.is_some()
        || conditions.iter().any(|conditions| !conditions.is_empty())
        // A loop's item can see the results of those before it.
        || (task.repeat.is_some() && Value::from(task.written.clone()).to_string().contains("_task"))
}
