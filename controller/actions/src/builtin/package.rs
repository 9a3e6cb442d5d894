//! Gives the `package` module what only the controller knows. The module chooses the manager.

use ferrible_value::{Map, Result};

use crate::{Builtin, Context, Step};

const MANAGERS: [(&str, &str); 4] = [
    ("apk", "community.general.apk"),
    ("apt", "ansible.builtin.apt"),
    ("dnf", "ansible.builtin.dnf"),
    ("dnf5", "ansible.builtin.dnf5"),
];

pub(super) fn action() -> Builtin {
    Builtin::new("package", run).supports_async()
}

fn run(context: &Context) -> Result<Step> {
    let mut args = context.args.clone();
    if context.arg(&["use"]).is_none_or(|manager| manager.as_str() == Some("auto"))
        && let Some(manager) = context.engine.remote_variable("ansible_package_use")?
    {
        args.insert("use", manager);
    }
    let mut defaults = Map::new();
    for (name, full_name) in MANAGERS {
        defaults.insert(name, context.engine.defaults_of(full_name)?);
    }
    args.insert("_module_defaults", defaults);
    context.call("package", args).map(Step::Call)
}
