//! A module from the user's own files: Rust source, a binary, or a script.

mod output;
mod python;
mod script;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use ferrible_config::{Config, settings};
use ferrible_forge::{Forge, is_rust_source};
use ferrible_payload::{Artifact, Program, Shipped};
use ferrible_python::Libraries;
use ferrible_value::{Error, Map, Result, map, notice};
use parking_lot::Mutex;

use crate::{Context, Step};
use script::{Script, Style};

/// What a run has compiled and read so far.
pub(crate) struct UserModules {
    forge: Forge,
    libraries: Libraries,
    /// By the compiled program's path.
    compiled: Mutex<HashMap<PathBuf, Arc<Artifact>>>,
    scripts: Mutex<HashMap<Version, Arc<Script>>>,
}

/// A script's path and time, since a play may write a module and then call it.
type Version = (PathBuf, Option<SystemTime>);

impl UserModules {
    pub(crate) fn new(config: &Config) -> Self {
        Self {
            forge: Forge::new(config),
            libraries: Libraries::default(),
            compiled: Mutex::default(),
            scripts: Mutex::default(),
        }
    }

    fn compiled(&self, source: &Path, target: &str) -> Result<Arc<Artifact>> {
        let program = self.forge.module(source, target)?;
        let mut compiled = self.compiled.lock();
        if let Some(known) = compiled.get(&program.path) {
            return Ok(known.clone());
        }
        let name = source.file_stem().unwrap_or_default().to_string_lossy();
        let artifact = Artifact::prepacked(&name, program.hash(), program.packed()?);
        Ok(compiled.entry(program.path).or_insert(artifact).clone())
    }

    fn script(&self, path: &Path) -> Result<Arc<Script>> {
        let key = (path.to_owned(), path.metadata().and_then(|metadata| metadata.modified()).ok());
        let mut scripts = self.scripts.lock();
        if let Some(known) = scripts.get(&key) {
            return Ok(known.clone());
        }
        let script = Arc::new(Script::read(path)?);
        Ok(scripts.entry(key).or_insert(script).clone())
    }
}

pub(crate) fn run(context: &Context, module: &Path) -> Result<Step> {
    let (modules, args) = (&context.services.user_modules, with_settings(context));
    let shipped = if is_rust_source(module) {
        // Not through `context.line()`, which would make a loop wait for its earlier items.
        let session = context.services.sessions.open(context.engine.remote_name(), &context.engine.target()?)?;
        Shipped::module(modules.compiled(module, session.target())?)
    } else {
        let script = modules.script(module)?;
        match script.style {
            Style::Python => return python::run(context, module, &script.shebang, args),
            Style::PowerShell => return Err(refusal(context, module, "a PowerShell module")),
            _ => script.shipped(context, &args)?,
        }
    };
    let interpreter = script::interpreter_of(&shipped);
    let call = context.call_program(Program::Shipped(shipped), args)?;
    Ok(Step::CallThen(call, Box::new(move |output| Ok(output::result(&output, interpreter.as_deref())))))
}

/// Whether the module is written on AnsibleModule. Fails if so, and there is no ansible-core to take that from.
pub fn check_python_module(module: &Path, config: &Config) -> Result<bool> {
    if is_rust_source(module) || Script::read(module)?.style != Style::Python {
        return Ok(false);
    }
    ferrible_python::Installation::find(config).map(|_| true)
}

fn refusal(context: &Context, module: &Path, what: &str) -> Error {
    Error::new(format!("'{}' is {what} ({}), which ferrible cannot run.", context.action.written, module.display()))
}

/// The task's arguments, and the settings that Ansible passes to every module.
fn with_settings(context: &Context) -> Map {
    let (config, mut args) = (context.config(), context.args.clone());
    args.update(&map! {
        "_ansible_check_mode" => context.modes.check_mode,
        "_ansible_diff" => context.modes.diff,
        "_ansible_no_log" => context.modes.no_log || config.get(&settings::DEFAULT_NO_TARGET_SYSLOG),
        "_ansible_inject_invocation" => config.get(&settings::INJECT_INVOCATION),
        "_ansible_debug" => config.get(&settings::DEFAULT_DEBUG),
        "_ansible_verbosity" => notice::verbosity(),
        "_ansible_module_name" => &context.action.written,
        "_ansible_syslog_facility" => config.get(&settings::DEFAULT_SYSLOG_FACILITY),
        "_ansible_shell_executable" => config.get(&settings::DEFAULT_EXECUTABLE),
    });
    args
}
