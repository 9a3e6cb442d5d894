use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::regex::{Flags, Regex, Replacement};

use crate::editing::{EditArgs, MISSING, with_attributes, with_backup};

/// Replace every match of a regular expression in a text file.
///
/// # Examples
/// ```yaml
/// - replace: {path: /etc/login.defs, regexp: '^(UMASK\s+)022$', replace: '\g<1>027'}
/// ```
///
/// # Returns
/// - `backup_file` (str): the backup's path, if one was made.
#[derive(Args)]
#[args(supports_check_mode)]
struct Replace {
    #[arg(flatten)]
    edit: EditArgs,
    /// A Python regular expression, in which `^` and `$` match at each line.
    regexp: String,
    /// What a match becomes; `\1` and `\g<name>` refer to its groups.
    #[arg(default = "")]
    replace: String,
    /// Change only what follows the first match of this expression, in which `.` also matches a newline.
    after: Option<String>,
    /// Change only what precedes a match of this expression: the next one after `after`, or else the last.
    before: Option<String>,
}

pub fn definition() -> Definition {
    Definition::new("replace", run)
}

fn run(module: &Module, args: Replace) -> Outcome {
    let document = args.edit.open()?;
    if !document.exists() {
        return module.fail_json(format!("Path {} does not exist !", args.edit.name())).set("rc", MISSING);
    }
    let before = document.text_with_plain_newlines()?;
    let report = Report::new().set("rc", 0);

    let mut section = 0..before.len();
    if let Some(pattern) = args.section_pattern() {
        let regex = Regex::with_flags(&pattern, Flags { dot_all: true, ..Flags::default() })
            .context("before or after is not a valid regular expression")?;
        match regex.search(&before)?.and_then(|found| found.span(regex.group_number("subsection")?)) {
            Some(span) => section = span,
            None => {
                return Ok(
                    report.msg(format!("Pattern for before/after params did not match the given file: {pattern}"))
                );
            }
        }
    }

    let old = &before[section.clone()];
    let (new, count) = Regex::with_flags(&args.regexp, Flags { multiline: true, ..Flags::default() })
        .and_then(|regex| Replacement::parse(&regex, &args.replace).and_then(|_| regex.subn(&args.replace, old, 0)))
        .context("Unable to process replace due to error")?;
    let after = (new != old).then(|| [&before[..section.start], &new, &before[section.end..]].concat());

    let saved = document.save(module, after.as_deref())?;
    let message = after.as_ref().map(|_| format!("{count} replacements made")).unwrap_or_default();
    let mut report = report.changed(saved.changed()).msg(with_attributes(&message, &saved));
    if let Some(after) = after.filter(|_| module.diff_mode()) {
        report = report.diff(Diff::new(&*before, after).headers(args.edit.name(), args.edit.name()));
    }
    Ok(with_backup(report, saved.backup.as_deref()))
}

impl Replace {
    fn section_pattern(&self) -> Option<String> {
        let [after, before] = [&self.after, &self.before].map(|pattern| pattern.as_deref().unwrap_or_default());
        let lazy = if after.is_empty() || before.is_empty() { "" } else { "?" };
        (!after.is_empty() || !before.is_empty()).then(|| format!("{after}(?P<subsection>.*{lazy}){before}"))
    }
}
