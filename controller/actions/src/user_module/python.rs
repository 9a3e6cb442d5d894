//! A module that is written on AnsibleModule.

use std::path::Path;

use ferrible_config::settings;
use ferrible_payload::{Attachment, Program};
use ferrible_pycompat::shell;
use ferrible_python::{Installation, plain_result};
use ferrible_value::{Error, Map, Result, Value, json, map, notice};

use super::output;
use crate::{Context, Step};

pub(super) fn run(context: &Context, module: &Path, shebang: &[String], mut args: Map) -> Result<Step> {
    let (services, config) = (context.services, context.config());
    let installation = Installation::find(config)
        .map_err(|error| error.context(format!("'{}' is a Python module.", context.action.written)))?;
    let code = services.user_modules.libraries.module(module, services.project.finder(), installation)?;
    notice::verbose(1, format_args!("'{}' runs through Python: {}", context.action.written, module.display()));

    // Releases before 2.21 refuse the first, and always return the invocation.
    let returns_invocation = config.get(&settings::INJECT_INVOCATION);
    if !installation.version.starts_with("2.21") {
        args.remove("_ansible_inject_invocation");
    }
    args.update(&map! {
        "_ansible_version" => &installation.version,
        "_ansible_remote_tmp" => context.engine.target()?.login.folders.first(),
        "_ansible_keep_remote_files" => false,
        "_ansible_selinux_special_fs" => config.get(&settings::DEFAULT_SELINUX_SPECIAL_FS).iter().collect::<Value>(),
    });
    let request = map! {
        "module" => &code.name,
        "args" => json::dump(&map! { "ANSIBLE_MODULE_ARGS" => args }.into(), &json::Style::default())?,
        "interpreters" => interpreters(context, shebang)?,
        "files" => code.bundles.iter().map(|bundle| Value::from_iter([&bundle.name, &bundle.hash])).collect::<Value>(),
    };
    let mut call = context.call_program(Program::Python, request)?;
    call.attachments = code.bundles.iter().map(|bundle| Attachment::OnDemand(bundle.packed.clone())).collect();
    Ok(Step::CallThen(
        call,
        Box::new(move |output| {
            let mut result = plain_result(output::result(&output, None));
            if !returns_invocation {
                result.remove("invocation");
            }
            Ok(result)
        }),
    ))
}

/// The commands to try, in order, each as its words.
fn interpreters(context: &Context, shebang: &[String]) -> Result<Value> {
    let (config, variable) = (context.config(), |name: &str| context.engine.remote_variable(name));
    // A shebang that names a particular Python is obeyed, unless a variable for that name says otherwise.
    if let Some(program) =
        shebang.first().filter(|program| program.contains("/python") && !program.ends_with("/python"))
    {
        let name = format!("ansible_{}_interpreter", ferrible_pycompat::path::basename(program));
        let command = variable(&name)?
            .map_or_else(|| Ok(shebang.to_vec()), |command| shell::split(&command.to_string()).map_err(Error::new))?;
        return Ok(Value::from_iter([Value::from_iter(command)]));
    }
    let chosen = config.for_host(&settings::INTERPRETER_PYTHON, &variable)?;
    let commands = if chosen.starts_with("auto") {
        config.for_host(&settings::INTERPRETER_PYTHON_FALLBACK, &variable)?
    } else {
        vec![chosen]
    };
    commands.iter().map(|command| Ok(Value::from_iter(shell::split(command).map_err(Error::new)?))).collect()
}
