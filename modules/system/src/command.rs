//! `command` and `shell`, which differ only in who splits the command line.

use std::time::{Duration, Instant};

use ferrible_sdk::clock::Time;
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::{glob, path, shell, text};

const TIME_FORMAT: &str = "%Y-%m-%d %H:%M:%S.%f";

#[derive(Args)]
struct Common {
    /// The command, when it is written straight after the module's name.
    #[arg(rename = "_raw_params", hidden)]
    free_form: Option<String>,
    /// The command to run.
    cmd: Option<String>,
    /// The command as a list of words, which need no quoting.
    argv: Option<Vec<String>>,
    /// The folder to run it in.
    #[arg(type = "path")]
    chdir: Option<String>,
    /// A path or glob. The command is not run if something matches.
    #[arg(type = "path")]
    creates: Option<String>,
    /// A path or glob. The command is run only if something matches.
    #[arg(type = "path")]
    removes: Option<String>,
    /// Text for the command's standard input.
    stdin: Option<String>,
    /// End `stdin` with a newline.
    #[arg(default = true)]
    stdin_add_newline: bool,
    /// Drop the line ends at the end of `stdout` and `stderr`.
    #[arg(default = true)]
    strip_empty_ends: bool,
}

/// Run a program, without a shell.
///
/// Pipes, redirections and wildcards mean nothing here; use `shell` for those. In check mode the task is skipped,
/// unless `creates` or `removes` tells whether it would run.
///
/// # Examples
/// ```yaml
/// - command: /usr/bin/make-database --name shop
///   args: {creates: /srv/shop/database}
/// ```
///
/// # Returns
/// - `cmd` (list): The words of the command.
/// - `rc` (int): Its exit code.
/// - `stdout` (str): Its standard output.
/// - `stderr` (str): Its standard error.
/// - `start` (str): When it started.
/// - `end` (str): When it ended.
/// - `delta` (str): How long it took.
#[derive(Args)]
#[args(supports_check_mode, mutually_exclusive = [["_raw_params", "cmd", "argv"]], required_one_of = [["_raw_params", "cmd", "argv"]])]
struct CommandArgs {
    #[arg(flatten)]
    common: Common,
    /// Replace `$NAME` and a leading `~` in each word.
    #[arg(default = true)]
    expand_argument_vars: bool,
    /// Has no effect, but for a warning.
    #[arg(hidden)]
    executable: Option<String>,
    /// Behave as `shell` does.
    #[arg(rename = "_uses_shell", default = false, hidden)]
    uses_shell: bool,
}

/// Run a command line in a shell.
///
/// In check mode the task is skipped, unless `creates` or `removes` tells whether it would run. Pass variables
/// through the `quote` filter.
///
/// # Examples
/// ```yaml
/// - shell: journalctl -b | grep -c {{ word | quote }}
/// ```
///
/// # Returns
/// - `cmd` (str): The command line.
/// - `rc` (int): Its exit code.
/// - `stdout` (str): Its standard output.
/// - `stderr` (str): Its standard error.
/// - `start` (str): When it started.
/// - `end` (str): When it ended.
/// - `delta` (str): How long it took.
#[derive(Args)]
#[args(supports_check_mode, mutually_exclusive = [["_raw_params", "cmd", "argv"]], required_one_of = [["_raw_params", "cmd", "argv"]])]
struct ShellArgs {
    #[arg(flatten)]
    common: Common,
    /// The shell to use, in place of `/bin/sh`.
    #[arg(type = "path")]
    executable: Option<String>,
    /// Only `command` takes this.
    #[arg(hidden)]
    expand_argument_vars: Option<Value>,
}

impl Common {
    fn line(&self) -> Option<&str> {
        [&self.free_form, &self.cmd].into_iter().flatten().map(String::as_str).find(|line| !line.is_empty())
    }
}

fn run_command(module: &Module, args: CommandArgs) -> Outcome {
    if args.uses_shell {
        return through_shell(module, &args.common, args.executable.as_deref());
    }
    if let Some(executable) = args.executable.filter(|executable| !executable.is_empty()) {
        module.warn(format!(
            "As of Ansible 2.4, the parameter 'executable' is no longer supported with the 'command' module. Not using '{executable}'."
        ));
    }
    let words = match args.common.line() {
        Some(line) => shell::split(line).map_err(|error| format!("Task failed: Module failed: {error}"))?,
        None => args.common.argv.clone().unwrap_or_default(),
    };
    let expand = |word: &String| match args.expand_argument_vars {
        true => path::expand(word),
        false => word.clone(),
    };
    execute(module, &args.common, json!(words), words.iter().map(expand).collect())
}

fn run_shell(module: &Module, args: ShellArgs) -> Outcome {
    if args.expand_argument_vars.is_some() {
        return module.fail_json("Unsupported parameters for (shell) module: expand_argument_vars");
    }
    through_shell(module, &args.common, args.executable.as_deref())
}

fn through_shell(module: &Module, args: &Common, executable: Option<&str>) -> Outcome {
    let (shown, line) = match (args.line(), &args.argv) {
        (Some(line), _) => (json!(line), line.to_owned()),
        (None, Some(words)) => (json!(words), shell::join(words)),
        (None, None) => return execute(module, args, Value::Null, Vec::new()),
    };
    let executable = executable
        .filter(|path| !path.is_empty())
        .unwrap_or(module.setting("shell_executable").as_str().unwrap_or("/bin/sh"));
    execute(module, args, shown, vec![executable.to_owned(), "-c".to_owned(), line])
}

fn execute(module: &Module, args: &Common, shown: Value, argv: Vec<String>) -> Outcome {
    if argv.is_empty() {
        return module.fail_json("no command given").set("cmd", Value::Null).set("rc", 257);
    }
    let not_run = json!({"cmd": shown, "stdout": "", "stderr": "", "start": null, "end": null, "delta": null});
    if let Some(folder) = args.chdir.as_deref().filter(|folder| !folder.is_empty())
        && let Err(error) = std::env::set_current_dir(text::to_os(folder))
    {
        return Err(Error::new("Unable to change directory before execution.")
            .set("exception", format!("{}: {folder}", ferrible_sdk::os_error(&error)))
            .with(not_run));
    }
    if let Some(reason) = reason_to_skip(args.creates.as_deref(), args.removes.as_deref()) {
        let verb = if module.check_mode() { "Would" } else { "Did" };
        return module
            .exit_json()
            .with(not_run)
            .set("rc", 0)
            .set("stdout", format!("skipped, since {} {}", reason.0, reason.1))
            .msg(format!("{verb} not run command since '{}' {}", reason.0, reason.1));
    }
    if module.check_mode() {
        let outcome = module.exit_json().with(not_run).set("rc", 0).msg("Command would have run if not in check mode");
        return if args.creates.is_some() || args.removes.is_some() {
            outcome.changed(true)
        } else {
            outcome.skipped()
        };
    }

    let mut command = module.run_command(argv).stream();
    if let Some(input) = args.stdin.as_deref().filter(|input| !input.is_empty()) {
        command =
            command.stdin([&*text::to_bytes(input), if args.stdin_add_newline { &b"\n"[..] } else { b"" }].concat());
    }
    let (start, stopwatch) = (Time::now(), Instant::now());
    let mut output = command.run()?;
    let times = times(start, stopwatch.elapsed());
    if args.strip_empty_ends {
        for stream in [&mut output.stdout, &mut output.stderr] {
            stream.truncate(stream.trim_end_matches(['\r', '\n']).len());
        }
    }
    let outcome = match output.rc {
        0 => module.exit_json().msg(""),
        _ => module.fail_json("The command exited with a non-zero return code."),
    };
    outcome
        .changed(true)
        .set("stdout", output.stdout)
        .set("stderr", output.stderr)
        .set("rc", output.rc)
        .set("cmd", shown)
        .with(times)
}

/// The path that makes a command needless, and what is true of it.
pub(crate) fn reason_to_skip<'a>(
    creates: Option<&'a str>,
    removes: Option<&'a str>,
) -> Option<(&'a str, &'static str)> {
    let matches = |pattern: &&str| !glob::glob(pattern).is_empty();
    let created = creates.filter(matches).map(|path| (path, "exists"));
    created.or_else(|| removes.filter(|path| !path.is_empty() && !matches(path)).map(|path| (path, "does not exist")))
}

/// The `start`, `end` and `delta` of a command that has just ended.
pub(crate) fn times(start: Time, taken: Duration) -> Value {
    let seconds = taken.as_secs();
    let delta = format!("{}:{:02}:{:02}.{:06}", seconds / 3600, seconds / 60 % 60, seconds % 60, taken.subsec_micros());
    json!({"start": start.format(TIME_FORMAT), "end": Time::now().format(TIME_FORMAT), "delta": delta})
}

pub fn command() -> Definition {
    Definition::new("command", run_command)
}

pub fn shell() -> Definition {
    Definition::new("shell", run_shell)
}
