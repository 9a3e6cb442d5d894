//! The static binaries that run on hosts: the session loop and the built-in modules.

mod async_status;
mod call;
mod folder;
mod session;
mod sys;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use ferrible_protocol::Attachment;
use ferrible_sdk::link::Link;
use ferrible_sdk::{Definition, Value};

fn core_modules() -> Vec<Definition> {
    let subjects = [
        ferrible_modules_facts::modules(),
        ferrible_modules_files::modules(),
        ferrible_modules_net::modules(),
        ferrible_modules_packages::modules(),
        ferrible_modules_system::modules(),
        vec![async_status::definition()],
    ];
    subjects.into_iter().flatten().collect()
}

fn extra_modules() -> Vec<Definition> {
    let subjects = [
        ferrible_modules_facts::extra_modules(),
        ferrible_modules_files::extra_modules(),
        ferrible_modules_net::extra_modules(),
        ferrible_modules_packages::extra_modules(),
        ferrible_modules_system::extra_modules(),
    ];
    subjects.into_iter().flatten().collect()
}

pub fn core_main() -> ExitCode {
    let (modules, arguments) = start(core_modules);
    conclude(match arguments.as_slice() {
        [flag, marker, folder] if flag == "--session" => session::serve(&modules, marker, folder.as_ref()),
        _ => run_alone(&modules, &arguments),
    })
}

pub fn extra_main() -> ExitCode {
    let (modules, arguments) = start(extra_modules);
    conclude(match arguments.as_slice() {
        [flag, temp_dir] if flag == call::HANDED_OVER => call::take_over(&modules, temp_dir.as_ref()),
        _ => run_alone(&modules, &arguments),
    })
}

fn start(modules: fn() -> Vec<Definition>) -> (Vec<Definition>, Vec<OsString>) {
    ferrible_sdk::limit_name_services();
    (modules(), std::env::args_os().skip(1).collect())
}

fn conclude(outcome: io::Result<ExitCode>) -> ExitCode {
    outcome.unwrap_or_else(|error| {
        let _ = writeln!(io::stderr(), "ferrible: {error}");
        ExitCode::FAILURE
    })
}

fn run_alone(modules: &[Definition], arguments: &[OsString]) -> io::Result<ExitCode> {
    match arguments {
        [flag] if flag == "--describe" && !cfg!(ferrible_lean) => {
            writeln!(io::stdout(), "{}", modules.iter().map(Definition::describe).collect::<Value>())?;
            Ok(ExitCode::SUCCESS)
        }
        [name, args_file, files @ ..] => {
            let name = name.to_string_lossy();
            let missing = || io::Error::other(format!("this binary has no module named {name}"));
            let module = call::find(modules, &name).ok_or_else(missing)?;
            let attach = |content: Vec<u8>| Attachment { size: content.len() as u64, inline: Some(content) };
            let attachments = files.iter().map(|file| std::fs::read(file).map(attach)).collect::<io::Result<_>>()?;
            Link::install(None, attachments, None);
            Ok(ferrible_sdk::one_shot(module, Path::new(args_file)))
        }
        _ => Err(io::Error::other("expected MODULE ARGS_FILE [ATTACHMENT...]")),
    }
}
