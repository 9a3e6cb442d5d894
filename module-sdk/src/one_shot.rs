//! A module as a program of its own, in the form that Ansible calls a binary module.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::path::Path;
use std::process::ExitCode;

use crate::{Args, Context, Definition, Error, Map, Module, Outcome, Result, Value};

/// The whole `main` of a module: `fn main() { ferrible_sdk::main(run) }`.
///
/// The program takes a file of JSON arguments, or `-` for standard input, and prints one JSON object.
pub fn main<A: Args + 'static>(run: fn(&Module, A) -> Outcome) -> ! {
    Definition::new("module", run).main()
}

impl Definition {
    /// [`main`], for any definition.
    pub fn main(&self) -> ! {
        crate::limit_name_services();
        let code = match std::env::args_os().nth(1) {
            Some(flag) if flag == "--describe" => answer(&|| self.describe()),
            Some(file) => one_shot(self, file.as_ref()),
            None => answer(&|| {
                Error::new("expected the name of a file of JSON arguments, or - for standard input").into_map().into()
            }),
        };
        std::process::exit(i32::from(code != ExitCode::SUCCESS))
    }
}

/// Calls a module with the arguments in a file, and prints its result.
pub fn one_shot(definition: &Definition, args_file: &Path) -> ExitCode {
    answer(&|| read_args(args_file).map_or_else(Error::into_map, |args| definition.run(args)).into())
}

fn read_args(file: &Path) -> Result<Map> {
    let mut text = String::new();
    let read = if file == "-" {
        io::stdin().read_to_string(&mut text)
    } else {
        File::open(file).and_then(|mut file| file.read_to_string(&mut text))
    };
    read.with_context(|| format!("cannot read the arguments in {}", file.display()))?;
    let mut args: Value =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).context("the arguments are not JSON")?;
    match args.get_mut("ANSIBLE_MODULE_ARGS").map(Value::take).unwrap_or(args) {
        Value::Object(args) => Ok(args),
        _ => Err(Error::new("the arguments must be a JSON object")),
    }
}

/// Keeps standard output for answers alone: whatever else is printed, also by child processes, goes to standard error.
pub(crate) fn reserve_stdout() -> io::Result<File> {
    let reserved = io::stdout().as_fd().try_clone_to_owned()?;
    nix::unistd::dup2_stdout(io::stderr())?;
    Ok(reserved.into())
}

fn answer(work: &dyn Fn() -> Value) -> ExitCode {
    let succeeded = reserve_stdout().and_then(|mut stdout| {
        let result = work();
        stdout.write_all(format!("{result}\n").as_bytes())?;
        Ok(result["failed"] != true)
    });
    if succeeded.unwrap_or(false) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
