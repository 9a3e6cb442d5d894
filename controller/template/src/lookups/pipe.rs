//! `lookup('pipe', 'date')` gives what a shell command prints on the controller, and `lines` gives each line of it.

use std::process::{Command, Stdio};

use ferrible_pycompat::text;
use ferrible_value::{Error, Result, Text, Value};

use crate::Templar;
use crate::builtin::{Builtin, Rest, builtin};

pub(super) const LOOKUP: Builtin = builtin!(pipe(templar, terms));
pub(super) const LINES: Builtin = builtin!(lines(templar, terms));

fn pipe(templar: &Templar, Rest(commands): Rest<Text>) -> Result<Value> {
    commands
        .iter()
        .map(|command| Ok(Value::from(run(templar, "pipe", command)?.trim_end_matches(text::is_space))))
        .collect()
}

fn lines(templar: &Templar, Rest(commands): Rest<Text>) -> Result<Vec<Value>> {
    let mut lines = Vec::new();
    for command in &commands {
        lines.extend(run(templar, "lines", command)?.lines().map(Value::from));
    }
    Ok(lines)
}

fn run(templar: &Templar, lookup: &str, command: &str) -> Result<String> {
    let mut shell = Command::new("/bin/sh");
    shell
        .arg("-c")
        .arg(text::to_os(command))
        .current_dir(templar.playbook_dir())
        .stdin(Stdio::null())
        .stderr(Stdio::inherit());
    let output = shell.output().map_err(|error| Error::new(format_args!("Unable to run '{command}': {error}")))?;
    if !output.status.success() {
        let status = output.status.code().map_or_else(|| output.status.to_string(), |code| code.to_string());
        return Err(Error::new(format_args!("lookup_plugin.{lookup}({command}) returned {status}")));
    }
    Ok(text::from_bytes(&output.stdout).into_owned())
}
