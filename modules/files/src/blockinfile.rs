use std::ops::Range;

use ferrible_sdk::prelude::*;

use crate::editing::{Anchor, EditArgs, MISSING, State, compile, end_line, find_line, with_backup};

/// Keep a block of lines in a text file, between two marker lines.
///
/// # Examples
/// ```yaml
/// - blockinfile:
///     path: /etc/hosts
///     block: |
///       10.0.0.5 db
///       10.0.0.6 cache
/// ```
///
/// # Returns
/// - `backup_file` (str): the backup's path, if one was made.
#[derive(Args)]
#[args(supports_check_mode, mutually_exclusive = [["insertbefore", "insertafter"]])]
struct BlockInFile {
    #[arg(flatten)]
    edit: EditArgs,
    /// Whether the block should be there.
    #[arg(default = "present")]
    state: State,
    /// The text between the markers. An empty one removes the block.
    #[arg(default = "", aliases = ["content"])]
    block: String,
    /// The marker lines; `{mark}` stands for `marker_begin` or `marker_end`. Each block in a file needs its own.
    #[arg(default = "# {mark} ANSIBLE MANAGED BLOCK")]
    marker: String,
    /// What `{mark}` is in the opening marker.
    #[arg(default = "BEGIN")]
    marker_begin: String,
    /// What `{mark}` is in the closing marker.
    #[arg(default = "END")]
    marker_end: String,
    /// Put a new block after the last line that this expression matches, or else at the end (`EOF`).
    /// An expression that starts with `(?m)` is matched against the whole file.
    insertafter: Option<String>,
    /// As `insertafter`, but before the line; `BOF` is the start of the file.
    insertbefore: Option<String>,
    /// Keep a blank line before the block, unless it starts the file.
    #[arg(default = false)]
    prepend_newline: bool,
    /// Keep a blank line after the block, unless it ends the file.
    #[arg(default = false)]
    append_newline: bool,
    /// Create the file, and its folders, if it is missing.
    #[arg(default = false)]
    create: bool,
}

pub fn definition() -> Definition {
    Definition::new("blockinfile", run)
}

fn run(module: &Module, args: BlockInFile) -> Outcome {
    let document = args.edit.open()?;
    if !document.exists() && !args.create {
        return module.fail_json(format!("Path {} does not exist !", args.edit.name())).set("rc", MISSING);
    } else if !document.exists() && args.state == State::Absent {
        return module.exit_json().msg(format!("File {} not present", args.edit.name()));
    }

    let before = document.text()?;
    let after = Some(args.rewrite(&before)?).filter(|after| *after != before || !document.exists());
    let message = match after {
        None => "",
        _ if !document.exists() => "File created",
        _ if args.wants_block() => "Block inserted",
        _ => "Block removed",
    };
    let saved = document.save_through_link(module, after.as_deref())?;
    Ok(with_backup(document.report(module, message, &before, after.as_deref(), &saved), saved.backup.as_deref()))
}

impl BlockInFile {
    fn wants_block(&self) -> bool {
        self.state == State::Present && !self.block.is_empty()
    }

    fn rewrite(&self, before: &str) -> Result<String> {
        let lines: Vec<&str> = before.split_inclusive('\n').collect();
        let [begin, end] = [&self.marker_begin, &self.marker_end].map(|mark| self.marker.replace("{mark}", mark));
        let last = |marker: &str| lines.iter().rposition(|line| line.trim_end_matches(['\r', '\n']) == marker);
        let Range { start, end: rest } = match (last(&begin), last(&end)) {
            (Some(one), Some(other)) => one.min(other)..one.max(other) + 1,
            _ => self.insertion_point(before, &lines).map(|index| index..index)?,
        };

        let is_text = |line: &&str| !matches!(*line, "\n" | "\r\n");
        let present = self.state == State::Present;
        let mut after = lines[..start].concat();
        end_line(&mut after);
        if present && self.prepend_newline && lines[..start].last().is_some_and(is_text) {
            after.push('\n');
        }
        if self.wants_block() {
            after.extend([&begin, "\n", &self.block]);
            end_line(&mut after);
            after.extend([&end, "\n"]);
        }
        if present && self.append_newline && lines.get(rest).is_some_and(is_text) {
            after.push('\n');
        }
        after.extend(lines[rest..].iter().copied());
        Ok(after)
    }

    fn insertion_point(&self, text: &str, lines: &[&str]) -> Result<usize> {
        let anchor = match (self.insertafter.as_deref(), self.insertbefore.as_deref()) {
            (_, Some("BOF")) => Anchor::Start,
            (_, Some(pattern)) => Anchor::Before(compile("insertbefore", pattern)?),
            (None | Some("EOF"), _) => Anchor::End,
            (Some(pattern), _) => Anchor::After(compile("insertafter", pattern)?),
        };
        let (regex, after) = match &anchor {
            Anchor::Start => return Ok(0),
            Anchor::End => return Ok(lines.len()),
            Anchor::After(regex) => (regex, true),
            Anchor::Before(regex) => (regex, false),
        };
        let index = if is_multiline(regex.as_str()) {
            let offset = regex.search(text)?.map(|found| if after { found.end() } else { found.start() });
            offset.map(|offset| text[..offset].matches('\n').count())
        } else {
            find_line(lines, false, &|line| Ok(regex.is_match(line)?))?
        };
        Ok(index.map_or(lines.len(), |index| lines.len().min(index + usize::from(after))))
    }
}

/// Whether the flags that open a pattern, as in `(?im)`, include `m`.
fn is_multiline(mut pattern: &str) -> bool {
    while let Some((flags, rest)) = pattern.strip_prefix("(?").and_then(|rest| rest.split_once(')'))
        && flags.chars().all(|flag| flag.is_ascii_alphabetic())
    {
        if flags.contains('m') {
            return true;
        }
        pattern = rest;
    }
    false
}
