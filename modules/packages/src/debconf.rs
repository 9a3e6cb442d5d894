use std::collections::BTreeSet;

use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::{repr, text};

use crate::tool;

/// Answer a Debian package's configuration question ahead of time, or list the answers.
///
/// # Examples
///
/// ```yaml
/// - debconf: {name: postfix, question: postfix/main_mailer_type, vtype: select, value: Internet Site}
/// ```
///
/// # Returns
///
/// - `current` (dict): The new answer, or all of the package's answers if nothing changed.
/// - `previous` (dict): The answer that was replaced.
#[derive(Args)]
#[args(supports_check_mode, required_together = [["question", "vtype", "value"]])]
struct Debconf {
    /// The package.
    #[arg(aliases = ["pkg"])]
    name: String,
    /// The question's full name.
    #[arg(aliases = ["selection", "setting"])]
    question: Option<String>,
    /// The question's type. The value of a `password` is masked in the result.
    #[arg(choices = ["boolean", "error", "multiselect", "note", "password", "seen", "select", "string", "text", "title"])]
    vtype: Option<String>,
    /// The answer. For a `multiselect` it may be a list.
    #[arg(aliases = ["answer"])]
    value: Option<Value>,
    /// Leave the question marked as not yet asked.
    #[arg(default = false)]
    unseen: bool,
}

pub fn definition() -> Definition {
    Definition::new("debconf", run)
}

fn run(module: &Module, args: Debconf) -> Outcome {
    let mut answers = answers(&args.name)?;
    let Some(question) = &args.question else { return module.exit_json().msg("").set("current", answers) };
    let (Some(vtype), Some(value)) = (args.vtype.as_deref(), &args.value) else {
        bail!("when supplying a question you must supply a valid vtype and value");
    };
    if question.contains(char::is_whitespace) || args.name.contains(char::is_whitespace) {
        bail!("name and question must each be one word");
    }
    let as_set = |choices: &str| choices.split(',').map(|choice| choice.trim().to_owned()).collect::<BTreeSet<_>>();
    let wanted = match value {
        Value::Array(choices) if vtype == "multiselect" => {
            choices.iter().map(repr::display).collect::<Vec<_>>().join(", ")
        }
        _ if vtype == "boolean" => repr::display(value).to_lowercase(),
        _ => repr::display(value),
    };
    let wanted = tool::one_line("value", &wanted)?;
    let mut existing = answers.get(question).and_then(Value::as_str).map(str::to_owned);
    if vtype == "password" {
        module.hide(wanted);
        existing = existing.map(|_| password(&args.name, question)).transpose()?;
    }
    if existing.is_some_and(|existing| existing == wanted || value.is_array() && as_set(&existing) == as_set(wanted)) {
        return module.exit_json().msg("").set("current", answers);
    }

    if !module.check_mode() {
        let line = text::to_bytes(&format!("{} {question} {vtype} {wanted}\n", args.name)).into_owned();
        tool::command("debconf-set-selections")?.flag("-u", args.unseen).stdin(line).check()?;
    }
    match answers.get(question).cloned() {
        Some(previous) => answers = Map::from_iter([(question.clone(), previous)]),
        None => drop(answers.insert(question.clone(), "".into())),
    }
    let report =
        Report::new().changed(true).msg("").set("current", json!({question: wanted})).set("previous", &answers);
    let mut after = answers.clone();
    after.insert(question.clone(), wanted.into());
    Ok(if module.diff_mode() { report.diff(Diff::new(answers, after)) } else { report })
}

fn answers(package: &str) -> Result<Map> {
    let shown = tool::command("debconf-show")?.args(["--", package]).check()?.stdout;
    let rows = shown.lines().filter_map(|line| line.split_once(':'));
    Ok(rows
        .map(|(question, answer)| (question.trim_start_matches(['*', ' ']).to_owned(), answer.trim().into()))
        .collect())
}

/// `debconf-show` leaves passwords out.
fn password(package: &str, question: &str) -> Result<String> {
    let reply = tool::command("debconf-communicate")?.arg(package).stdin(format!("GET {question}\n")).run()?;
    let password =
        reply.stdout.strip_prefix("0 ").with_context(|| format!("cannot read {question}: {}", reply.stderr))?;
    Ok(password.trim_end_matches('\n').to_owned())
}
