//! What every module that drives a package tool needs.

use std::thread;
use std::time::{Duration, Instant};

use ferrible_sdk::command::{Command, Output, get_bin_path};
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::{shell, text};

const LOCK_POLL: Duration = Duration::from_millis(500);

/// A program whose output will be parsed.
pub fn command(program: &str) -> Result<Command<'static>> {
    Ok(Command::new([get_bin_path(program)?]).c_locale())
}

/// The words of an `executable` option, or else the path of `default`.
pub fn program(executable: Option<&str>, default: &str) -> Result<Vec<String>> {
    Ok(match executable.filter(|line| !line.trim().is_empty()) {
        Some(path) if Path::new(path).is_file() => vec![path.to_owned()],
        Some(line) => shell::split(line)?,
        None => vec![text::from_os(&get_bin_path(default)?).into_owned()],
    })
}

/// Runs `command` again for as long as it fails with one of the `locked` complaints, up to `timeout` seconds.
pub fn run_unlocked(command: &Command, timeout: u64, locked: &[&str]) -> Result<Output> {
    let started = Instant::now();
    loop {
        let output = command.run()?;
        let waiting = !output.success() && locked.iter().any(|words| output.stderr.contains(words));
        if !waiting || started.elapsed().as_secs() >= timeout {
            return Ok(output);
        }
        thread::sleep(LOCK_POLL);
    }
}

pub fn umask(octal: &str) -> Result<u32> {
    u32::from_str_radix(octal.trim_start_matches("0o"), 8).ok().context("umask must be an octal integer")
}

pub fn with_output(report: Report, output: Output) -> Report {
    report.set("stdout", output.stdout).set("stderr", output.stderr)
}

pub fn append(all: &mut Output, more: Output) {
    all.stdout += &more.stdout;
    all.stderr += &more.stderr;
}

/// The `state` of something that is there or not.
#[derive(Choices, Clone, Copy, PartialEq)]
pub enum Presence {
    Absent,
    Present,
}

/// Refuses a value that would spill into the next line of a line-based format.
pub fn one_line<'a>(option: &str, value: &'a str) -> Result<&'a str> {
    let value = value.trim_end_matches(['\r', '\n']);
    if value.contains(['\r', '\n']) {
        bail!("{option} must be a single line");
    }
    Ok(value)
}
