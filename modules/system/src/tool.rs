//! Running the system's administrative tools.

use ferrible_sdk::command::{Command, Output, get_bin_path};
use ferrible_sdk::prelude::*;

/// A command line that starts with the program `name`, which must be installed.
pub fn tool(name: &str) -> Result<Command<'static>> {
    Ok(Command::new([get_bin_path(name)?]))
}

/// Runs the commands that change the account `name`, up to the first failure. Returns all that they printed.
pub fn change_account(name: &str, steps: &[Command]) -> Result<Output> {
    let mut printed = Output::default();
    for step in steps {
        let output = step.run()?;
        if !output.success() {
            return Err(Error::new(output.stderr).set("name", name).set("rc", output.rc));
        }
        printed.stdout += &output.stdout;
        printed.stderr += &output.stderr;
    }
    Ok(printed)
}

/// `stdout` and `stderr` for a result, each only if there was any.
pub fn printed(output: Output) -> Map {
    let streams = [("stdout", output.stdout), ("stderr", output.stderr)];
    streams.into_iter().filter(|(_, text)| !text.is_empty()).map(|(key, text)| (key.to_owned(), text.into())).collect()
}

/// Refuses a value that a tool would take for an option.
pub fn refuse_option_like(what: &str, value: &str) -> Result<()> {
    if value.starts_with('-') {
        bail!("The {what} '{value}' must not start with '-'.");
    }
    Ok(())
}

/// Whether something should be there.
#[derive(Choices, Clone, Copy, PartialEq)]
pub enum Presence {
    Absent,
    Present,
}

/// Which family of tools manages accounts.
#[derive(Clone, Copy, PartialEq)]
pub enum AccountTools {
    /// `useradd` and its kin.
    Shadow,
    /// `luseradd` and its kin, which keep to the local files.
    Libuser,
    /// `adduser` and its kin.
    BusyBox,
}

impl AccountTools {
    pub fn choose(local: bool) -> Self {
        let installed = |name| ferrible_sdk::command::find_bin(name).is_some();
        match local {
            true => Self::Libuser,
            false if !installed("useradd") && installed("busybox") => Self::BusyBox,
            false => Self::Shadow,
        }
    }

    /// This family's version of a shadow-utils program.
    pub fn tool(self, name: &str) -> Result<Command<'static>> {
        if self == Self::Libuser { tool(&format!("l{name}")) } else { tool(name) }
    }
}
