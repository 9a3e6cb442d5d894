use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::regex::Regex;

use crate::editing::{Anchor, EditArgs, MISSING, State, compile, end_line, find_line};
use crate::text_of;

/// Make sure that a text file has a line, or has no line that matches.
///
/// # Examples
/// ```yaml
/// - lineinfile: {path: /etc/ssh/sshd_config, regexp: '^#?PermitRootLogin\s', line: PermitRootLogin no}
/// ```
///
/// # Returns
/// - `backup` (str): the backup's path, or nothing.
/// - `found` (int): with `state: absent`, how many lines were removed.
#[derive(Args)]
#[args(
    supports_check_mode,
    mutually_exclusive = [["insertbefore", "insertafter"], ["regexp", "search_string"], ["backrefs", "search_string"]]
)]
struct LineInFile {
    #[arg(flatten)]
    edit: EditArgs,
    /// Whether the line should be there.
    #[arg(default = "present")]
    state: State,
    /// The line itself.
    #[arg(aliases = ["value"])]
    line: Option<String>,
    /// A Python regular expression. The last line that it matches is replaced; with `state: absent`, all are removed.
    #[arg(aliases = ["regex"])]
    regexp: Option<String>,
    /// As `regexp`, but plain text to look for anywhere in a line.
    search_string: Option<String>,
    /// Let `line` refer to the groups of `regexp`. If nothing matches, the file is left as it is.
    #[arg(default = false)]
    backrefs: bool,
    /// Put a new line after the last one that this expression matches, or else at the end (`EOF`).
    insertafter: Option<String>,
    /// Put a new line before the last one that this expression matches, or else at the end; `BOF` is the start.
    insertbefore: Option<String>,
    /// Use the first matching line instead of the last.
    #[arg(default = false)]
    firstmatch: bool,
    /// Create the file, and its folders, if it is missing.
    #[arg(default = false)]
    create: bool,
}

pub fn definition() -> Definition {
    Definition::new("lineinfile", run)
}

/// Which lines the task is about.
enum Selector<'a> {
    Pattern(Box<Regex>),
    Containing(&'a str),
    Equal(&'a str),
}

impl Selector<'_> {
    fn accepts(&self, line: &str) -> Result<bool> {
        Ok(match self {
            Selector::Pattern(regex) => regex.is_match(line)?,
            Selector::Containing(text) => line.contains(text),
            Selector::Equal(text) => bare(line) == *text,
        })
    }
}

fn bare(line: &str) -> &str {
    line.trim_end_matches(['\r', '\n'])
}

fn run(module: &Module, args: LineInFile) -> Outcome {
    args.warn_of_empty_patterns(module);
    let document = args.edit.open()?;
    let selector = args.selector()?;
    let before = document.text_with_plain_newlines()?;
    let lines: Vec<&str> = before.split_inclusive('\n').collect();

    let (after, message, found) = match (args.state, args.line.as_deref()) {
        (State::Present, None) => bail!("line is required with state=present"),
        (State::Present, Some(_)) if !document.exists() && !args.create => {
            return module.fail_json(format!("Destination {} does not exist !", args.edit.name())).set("rc", MISSING);
        }
        (State::Present, Some(line)) => match args.place(&lines, line, &selector)? {
            Some((after, message)) => (Some(after), message.to_owned(), None),
            None => (None, String::new(), None),
        },
        (State::Absent, _) if !document.exists() => return module.exit_json().msg("file not present"),
        (State::Absent, _) => match remove(&lines, &selector)? {
            (_, 0) => (None, String::new(), Some(0)),
            (after, found) => (Some(after), format!("{found} line(s) removed"), Some(found)),
        },
    };

    let saved = document.save_through_link(module, after.as_deref())?;
    let mut report = document.report(module, &message, &before, after.as_deref(), &saved);
    if let Some(found) = found {
        report = report.set("found", found);
    }
    Ok(report.set("backup", saved.backup.as_deref().map(text_of).unwrap_or_default()))
}

fn remove(lines: &[&str], selector: &Selector) -> Result<(String, usize)> {
    let (mut kept, mut found) = (String::new(), 0);
    for line in lines {
        if selector.accepts(line)? { found += 1 } else { kept.push_str(line) }
    }
    Ok((kept, found))
}

impl LineInFile {
    fn warn_of_empty_patterns(&self, module: &Module) {
        let hint = " If this is desired, use '^' to match every line in the file and avoid this warning.";
        for (pattern, name, hint) in
            [(&self.regexp, "regular expression", hint), (&self.search_string, "search string", "")]
        {
            if pattern.as_deref() == Some("") {
                module.warn(format!(
                    "The {name} is an empty string, which will match every line in the file. This may have unintended \
                     consequences, such as replacing the last line in the file rather than appending.{hint}"
                ));
            }
        }
    }

    fn selector(&self) -> Result<Selector<'_>> {
        Ok(match (&self.regexp, &self.search_string, &self.line) {
            (Some(pattern), ..) => Selector::Pattern(compile("regexp", pattern)?.into()),
            _ if self.backrefs && self.state == State::Present => bail!("regexp is required with backrefs=true"),
            (_, Some(text), _) => Selector::Containing(text),
            (.., Some(line)) => Selector::Equal(line),
            _ if self.state == State::Present => bail!("line is required with state=present"),
            _ => bail!("one of line, search_string, or regexp is required with state=absent"),
        })
    }

    fn anchor(&self) -> Result<Anchor> {
        Ok(match (self.insertafter.as_deref(), self.insertbefore.as_deref()) {
            (Some("BOF"), _) | (_, Some("BOF")) => Anchor::Start,
            (None | Some("EOF" | ""), None | Some("")) => Anchor::End,
            (_, Some(pattern)) => Anchor::Before(compile("insertbefore", pattern)?),
            (Some(pattern), _) => Anchor::After(compile("insertafter", pattern)?),
        })
    }

    /// The new content and what was done, or nothing if the line is in place.
    fn place(&self, lines: &[&str], line: &str, selector: &Selector) -> Result<Option<(String, &'static str)>> {
        let anchor = self.anchor()?;
        let replace = |index: usize, line: &str| {
            let line = if line.ends_with('\n') { line.to_owned() } else { format!("{line}\n") };
            (lines[index] != line)
                .then(|| ([lines[..index].concat(), line, lines[index + 1..].concat()].concat(), "line replaced"))
        };

        if !matches!(selector, Selector::Equal(_))
            && let Some(index) = find_line(lines, self.firstmatch, &|candidate| selector.accepts(candidate))?
        {
            if let (true, Selector::Pattern(regex)) = (self.backrefs, selector)
                && let Some(found) = regex.search(lines[index])?
            {
                return Ok(replace(index, &regex.expand(&found, line)?));
            }
            return Ok(replace(index, line));
        }

        let anchored = match &anchor {
            Anchor::After(regex) | Anchor::Before(regex) => find_line(lines, self.firstmatch, &|candidate| {
                Ok(bare(candidate) != line && regex.is_match(candidate)?)
            })?,
            _ => None,
        };
        // With firstmatch, ansible-core looks for the line itself only as far as the anchor.
        let searched = &lines[..anchored.filter(|_| self.firstmatch).unwrap_or(lines.len())];
        if let Some(index) = searched.iter().rposition(|candidate| bare(candidate) == line) {
            return Ok(replace(index, line));
        }
        let index = match (&anchor, anchored) {
            _ if self.backrefs => return Ok(None),
            (Anchor::Start, _) => 0,
            (Anchor::After(_), Some(index)) if lines.get(index + 1).is_some_and(|next| bare(next) == line) => {
                return Ok(None);
            }
            (Anchor::After(_), Some(index)) => index + 1,
            (_, Some(index)) => index,
            (_, None) => lines.len(),
        };
        let mut after = lines[..index].concat();
        end_line(&mut after);
        after.extend([line, "\n"].into_iter().chain(lines[index..].iter().copied()));
        Ok(Some((after, "line added")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_run_changes_nothing_and_other_lines_survive() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let mut random = fastrand::Rng::with_seed(11);
        let samples: [&[u8]; 7] =
            [b"key 1", b"key 2", b"#key 1", b"[section]", b"", b"other \xff\xfe", b"[section] end"];
        for _ in 0..300 {
            let lines: Vec<_> = (0..random.usize(..8)).map(|_| samples[random.usize(..samples.len())]).collect();
            let mut content = lines.join(&b'\n');
            content.extend(random.bool().then_some(b'\n'));
            std::fs::write(&path, &content).unwrap();

            let state = if random.u8(..4) == 0 { "absent" } else { "present" };
            let mut args = json!({"path": path, "line": "key 2", "state": state, "firstmatch": random.bool()});
            let selectors = [("regexp", "^#?key "), ("search_string", "key")];
            let anchors = [("insertafter", r"^\["), ("insertbefore", r"^\["), ("insertbefore", "BOF")];
            for (name, value) in selectors.get(random.usize(..3)).into_iter().chain(anchors.get(random.usize(..4))) {
                args[name] = json!(value);
            }

            let predicted = definition().test(args.clone()).check_mode().run().changed();
            let changed = definition().test(args.clone()).run().changed();
            let after = std::fs::read(&path).unwrap();
            assert_eq!((predicted, changed), (after != content, after != content), "{args} on {lines:?}");
            assert!(!definition().test(args.clone()).run().changed(), "{args} on {lines:?}");

            let split = |bytes: &[u8]| bytes.split(|byte| *byte == b'\n').map(<[u8]>::to_vec).collect::<Vec<_>>();
            let others = |bytes| split(bytes).into_iter().filter(|line| matches!(line.first(), Some(b'[' | b'o')));
            assert!(others(&after).eq(others(&content)), "{args} on {lines:?}");
            assert_eq!(split(&after).contains(&b"key 2".to_vec()), state == "present", "{args} on {lines:?}");
        }
    }
}
