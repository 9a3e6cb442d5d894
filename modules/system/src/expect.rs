use std::io::ErrorKind;
use std::time::{Duration, Instant};

use ferrible_sdk::clock::Time;
use ferrible_sdk::command::find_bin;
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::regex::Regex;
use ferrible_sdk::pycompat::{repr, shell, text};

use crate::command::{reason_to_skip, times};
use crate::terminal::Terminal;

/// A prompt is looked for in this much of the latest output, so that a long log doesn't cost ever more.
const SEARCH_WINDOW: usize = 64 * 1024;

/// Run a program on a terminal, and answer its prompts.
///
/// No shell is involved. The host needs no `pexpect`.
///
/// # Examples
/// ```yaml
/// - expect:
///     command: ./install
///     responses: {"(?i)continue\\?": "yes", "Name:": [first, second]}
/// ```
///
/// # Returns
/// - `stdout` (str): All that the program printed.
/// - `rc` (int): Its exit code.
#[derive(Args)]
struct Expect {
    /// The command to run.
    command: String,
    /// A regular expression for each prompt, with its answer, or a list of answers to give in turn.
    responses: Map,
    /// The folder to run it in.
    chdir: Option<PathBuf>,
    /// The command is not run if this path exists.
    #[arg(type = "path")]
    creates: Option<String>,
    /// The command is run only if this path exists.
    #[arg(type = "path")]
    removes: Option<String>,
    /// The seconds to wait for each prompt, or `null` to wait for ever.
    #[arg(default = 30)]
    timeout: Option<Value>,
    /// Let the answers show in the output.
    #[arg(default = false)]
    echo: bool,
}

struct Prompt<'a> {
    source: &'a str,
    pattern: Regex,
    answers: &'a Value,
    asked: usize,
}

impl Prompt<'_> {
    fn answer(&mut self) -> Result<String> {
        let answer = self.answers.as_array().map_or(Some(self.answers), |answers| answers.get(self.asked));
        self.asked += 1;
        let answer = answer.with_context(|| format!("No remaining responses for '{}'", self.source))?;
        Ok(repr::display(answer).trim_end_matches('\n').to_owned())
    }
}

/// Answers prompts until the program closes the terminal (true), or none comes in time (false).
fn converse(
    terminal: &mut Terminal,
    prompts: &mut [Prompt],
    timeout: Option<Duration>,
    printed: &mut Vec<u8>,
) -> Result<bool> {
    let (mut answered, mut since) = (0, Instant::now());
    loop {
        answered = answered.max(printed.len().saturating_sub(SEARCH_WINDOW));
        let unanswered = text::from_bytes(&printed[answered..]);
        let mut found = Vec::new();
        for (index, prompt) in prompts.iter().enumerate() {
            found.extend(
                prompt
                    .pattern
                    .search(&unanswered)?
                    .filter(|found| found.end() > 0)
                    .map(|found| (found.start(), index, found.end())),
            );
        }
        if let Some((_, index, end)) = found.into_iter().min() {
            answered += text::to_bytes(&unanswered[..end]).len();
            terminal.send_line(&prompts[index].answer()?)?;
            since = Instant::now();
            continue;
        }
        let left = timeout.map(|timeout| timeout.saturating_sub(since.elapsed()));
        match terminal.read(printed, left) {
            Ok(true) if left == Some(Duration::ZERO) => return Ok(false),
            Ok(true) => {}
            Ok(false) => return Ok(true),
            Err(error) if error.kind() == ErrorKind::TimedOut => return Ok(false),
            Err(error) => return Err(error.into()),
        }
    }
}

fn run(module: &Module, args: Expect) -> Outcome {
    let seconds = |value: &Value| {
        repr::display(value).trim().parse().context("argument 'timeout' is not a whole number of seconds")
    };
    let timeout =
        args.timeout.as_ref().filter(|value| !value.is_null()).map(seconds).transpose()?.map(Duration::from_secs);
    let mut prompts = Vec::new();
    for (source, answers) in &args.responses {
        prompts.push(Prompt { source, pattern: Regex::new(&format!("(?s){source}"))?, answers, asked: 0 });
    }
    let words = shell::split(&args.command)?;
    let Some((program, arguments)) = words.split_first() else {
        return module.fail_json("no command given").set("rc", 256);
    };
    if let Some(folder) = &args.chdir {
        std::env::set_current_dir(folder).with_context(|| format!("Cannot change to {}", folder.display()))?;
    }
    if let Some((path, truth)) = reason_to_skip(args.creates.as_deref(), args.removes.as_deref()) {
        return module
            .exit_json()
            .set("cmd", &args.command)
            .set("stdout", format!("skipped, since {path} {truth}"))
            .set("rc", 0);
    }
    let path = if program.contains('/') {
        Some(PathBuf::from(program)).filter(|path| path.exists())
    } else {
        find_bin(program)
    };
    let mut command = std::process::Command::new(
        path.with_context(|| format!("The command was not found or was not executable: {program}."))?,
    );
    command.args(arguments.iter().map(|argument| text::to_os(argument)));

    let (start, stopwatch, mut printed) = (Time::now(), Instant::now(), Vec::new());
    let mut terminal = Terminal::start(command, args.echo)?;
    let ended = converse(&mut terminal, &mut prompts, timeout, &mut printed)?;
    let outcome = match if ended { terminal.finish()? } else { None } {
        Some(0) => module.exit_json().set("rc", 0),
        Some(rc) => module.fail_json("non-zero return code").set("rc", rc),
        None => module.fail_json(if ended { "the command was ended by a signal" } else { "command exceeded timeout" }),
    };
    let stdout = text::from_bytes(&printed);
    outcome
        .changed(true)
        .set("cmd", &args.command)
        .set("stdout", stdout.trim_end_matches(['\r', '\n']))
        .with(times(start, stopwatch.elapsed()))
}

pub fn definition() -> Definition {
    Definition::new("expect", run)
}
