use std::fs::File;
use std::os::unix::fs::OpenOptionsExt;

use ferrible_sdk::command::Command;
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::{path, shell, text};

use crate::text_of;

/// Run a script from the controller on the host.
///
/// # Examples
/// ```yaml
/// - script: migrate.sh --to 42
///   args: {creates: /var/lib/app/v42}
/// ```
///
/// # Returns
/// - `rc` (int): the exit code.
/// - `stdout` (str): its output.
/// - `stderr` (str): its error output.
///
/// # Notes
/// In check mode the script never runs; `creates` and `removes` say whether it would.
#[derive(Args)]
#[args(supports_check_mode, required_one_of = [["_raw_params", "cmd"]], mutually_exclusive = [["_raw_params", "cmd"]])]
struct Script {
    /// The script, looked for under `files/` on the controller, and its arguments, as the task's free-form text.
    #[arg(rename = "_raw_params")]
    free_form: Option<String>,
    /// The same, as an option.
    cmd: Option<String>,
    /// Skip the task if this path exists on the host.
    creates: Option<String>,
    /// Skip the task unless this path exists on the host.
    removes: Option<String>,
    /// The folder to run in, as an absolute path.
    chdir: Option<String>,
    /// The interpreter to run the script with.
    executable: Option<String>,
}

pub fn definition() -> Definition {
    Definition::new("script", run)
}

fn run(module: &Module, args: Script) -> Outcome {
    let given = |option: &Option<String>| option.clone().filter(|text| !text.is_empty());
    let exists = |name: &str| Path::new(&text::to_os(&path::expand_user(name))).exists();
    if let Some(name) = given(&args.creates).filter(|name| exists(name)) {
        return module.exit_json().skipped().msg(format!("{name} exists, matching creates option"));
    }
    if let Some(name) = given(&args.removes).filter(|name| !exists(name)) {
        return module.exit_json().skipped().msg(format!("{name} does not exist, matching removes option"));
    }
    let folder = given(&args.chdir);
    if let Some(folder) = folder.as_ref().filter(|folder| !folder.starts_with('/')) {
        bail!("chdir {folder} must be an absolute path for a Unix-aware remote node");
    }
    if module.check_mode() {
        return match given(&args.creates).or(given(&args.removes)) {
            Some(_) => module.exit_json().changed(true),
            None => module.exit_json().skipped().msg("Check mode is not supported for this task."),
        };
    }

    let words = shell::split(args.free_form.as_ref().or(args.cmd.as_ref()).map_or("", String::as_str))?;
    let (name, arguments) = words.split_first().context("no script was named")?;
    let script = module.tmpdir()?.join(text::to_os(path::basename(name)));
    let mut file = File::options().write(true).create_new(true).mode(0o700).open(&script)?;
    std::io::copy(module.link().pull(&[0])?.next_file()?, &mut file).context("cannot store the script")?;
    // A file that is open for writing can't be executed.
    drop(file);

    // The arguments go to the shell as they were written, with their quotes, variables and redirections.
    let line = args.free_form.or(args.cmd).unwrap_or_default();
    let rest = if arguments.is_empty() { "" } else { after_first_word(line.trim()) };
    let line = format!("{} {} {rest}", args.executable.unwrap_or_default(), shell::quote(&text_of(&script)));
    let command = folder.into_iter().fold(module.run_command(["/bin/sh", "-c", &line]).stream(), Command::cwd);
    let output = command.run()?;
    let outcome = if output.success() { module.exit_json() } else { module.fail_json("non-zero return code") };
    outcome.changed(true).set("rc", output.rc).set("stdout", output.stdout).set("stderr", output.stderr)
}

fn after_first_word(line: &str) -> &str {
    let ends = line.match_indices(char::is_whitespace).map(|(at, _)| at);
    ends.into_iter().find(|at| shell::split(&line[..*at]).is_ok()).map_or("", |at| &line[at..])
}
