use std::ops::Range;

use ferrible_sdk::files::{Edit, FileArgs, Install};
use ferrible_sdk::prelude::*;

use crate::editing::{MISSING, State, end_line, with_backup};
use crate::text_of;

/// Set or remove an option or a section of an INI file, and leave the rest of it as it is.
///
/// # Examples
/// ```yaml
/// - community.general.ini_file: {path: /etc/php.ini, section: PHP, option: memory_limit, value: 256M}
/// ```
///
/// # Returns
/// - `backup_file` (str): the backup's path, if one was made.
#[derive(Args)]
#[args(supports_check_mode, mutually_exclusive = [["value", "values"]])]
struct IniFile {
    /// The file to change.
    #[arg(aliases = ["dest"])]
    path: PathBuf,
    /// The section, which is added if need be. Without it, the lines before the first section.
    section: Option<String>,
    /// Among sections with the same name, use the first that has all of these options and values.
    section_has_values: Option<Vec<Requirement>>,
    /// The option. Without it, the task is about the section.
    option: Option<String>,
    /// The option's value.
    value: Option<String>,
    /// Several values, each on a line of its own.
    values: Option<Vec<String>>,
    /// Whether the option or section should be there.
    #[arg(default = "present")]
    state: State,
    /// Also replace or remove the option's lines that have other values.
    #[arg(default = true)]
    exclusive: bool,
    /// Write `option=value`, without spaces.
    #[arg(default = false)]
    no_extra_spaces: bool,
    /// Leave a line alone if only its spacing differs.
    #[arg(default = false)]
    ignore_spaces: bool,
    /// Allow an option with neither a value nor an equals sign.
    #[arg(default = false)]
    allow_no_value: bool,
    /// Treat a commented-out line of the option as one to replace.
    #[arg(default = true)]
    modify_inactive_option: bool,
    /// Create the file if it is missing.
    #[arg(default = true)]
    create: bool,
    /// Keep a dated copy of the file before changing it.
    #[arg(default = false)]
    backup: bool,
    /// Write through a link at the path, instead of replacing it.
    #[arg(default = false)]
    follow: bool,
    #[arg(flatten)]
    file: FileArgs,
}

#[derive(Args)]
#[args(mutually_exclusive = [["value", "values"]])]
struct Requirement {
    /// An option that the section must have.
    option: String,
    /// A value that it must have.
    value: Option<String>,
    /// Values that it must all have.
    values: Option<Vec<String>>,
}

pub fn definition() -> Definition {
    Definition::new("ini_file", run).collection("community.general")
}

/// The value that `line` gives `option`, which is empty if there is no equals sign.
fn value_in<'a>(line: &'a str, option: &str, even_if_commented: bool) -> Option<&'a str> {
    let line = line.trim_start_matches([' ', '\t']);
    let line = line.strip_prefix(['#', ';']).filter(|_| even_if_commented).unwrap_or(line);
    let rest = line
        .trim_start_matches([' ', '\t'])
        .strip_prefix(option)?
        .trim_end_matches('\n')
        .trim_start_matches([' ', '\t']);
    if rest.is_empty() { Some("") } else { Some(rest.strip_prefix('=')?.trim_start_matches([' ', '\t'])) }
}

fn run(module: &Module, args: IniFile) -> Outcome {
    let mut values: Vec<&str> = Vec::new();
    for value in args.value.iter().chain(args.values.iter().flatten()) {
        values.extend(Some(value.as_str()).filter(|value| !values.contains(value)));
    }
    let option = args.option.as_deref().filter(|option| !option.is_empty());
    if args.state == State::Present && option.is_some() && values.is_empty() && !args.allow_no_value {
        bail!("Parameter 'value(s)' must be defined if state=present and allow_no_value=False.");
    }
    let install = Install { attributes: args.file.resolve(module)?, backup: args.backup, validator: None };
    let mut edit = Edit::open(&args.path)?;
    if !args.follow {
        edit = edit.replacing_link();
    }
    let name = text_of(&args.path);
    if !edit.exists() && !args.create {
        return module.fail_json(format!("Destination {name} does not exist!")).set("rc", MISSING);
    }

    let before = edit.text().trim_start_matches('\u{feff}').replace("\r\n", "\n");
    // ansible-core starts a new file with a blank line.
    let mut whole = if before.is_empty() { "\n".into() } else { before.clone() };
    end_line(&mut whole);
    let mut lines: Vec<String> = whole.split_inclusive('\n').map(String::from).collect();
    let message = args.change(&mut lines, option, values);
    let after = Some(lines.concat()).filter(|after| *after != whole || !before.is_empty() && *after != before);

    let saved = match &after {
        Some(after) => edit.save_text(module, after, &install)?,
        None if edit.exists() => edit.save(module, edit.bytes(), &install)?,
        None => Default::default(),
    };
    let sides = if module.diff_mode() { (before.as_str(), after.as_deref().unwrap_or(&before)) } else { ("", "") };
    let header = format!("{name} (content)");
    let report = Report::new().changed(saved.changed()).msg(if lines.concat() == whole { "OK" } else { message });
    Ok(with_backup(report, saved.backup.as_deref())
        .set("path", name)
        .diff(Diff::new(sides.0, sides.1).headers(&header, &header)))
}

impl IniFile {
    fn section_name(&self) -> Option<&str> {
        self.section.as_deref().map(str::trim).filter(|name| !name.is_empty())
    }

    /// The lines of the wanted section, after its heading.
    fn find_section(&self, lines: &[String]) -> Option<Range<usize>> {
        let is_heading = |line: &String| line.starts_with('[');
        let body = |start: usize| {
            start..lines[start..].iter().position(is_heading).map_or(lines.len(), |length| start + length)
        };
        let Some(name) = self.section_name() else { return Some(body(0)) };
        let is_named = |line: &str| {
            let rest = line.strip_prefix('[').and_then(|rest| rest.trim_start().strip_prefix(name));
            rest.is_some_and(|rest| rest.trim_start().starts_with(']'))
        };
        let mut bodies = lines.iter().enumerate().filter(|(_, line)| is_named(line)).map(|(index, _)| body(index + 1));
        bodies
            .find(|body| self.section_has_values.iter().flatten().all(|needed| needed.is_met_by(&lines[body.clone()])))
    }

    fn assignment(&self, option: &str, value: &str) -> String {
        format!("{option}{}{value}\n", if self.no_extra_spaces { "=" } else { " = " })
    }

    /// Edits `lines`, and names the edit in case there was one.
    fn change(&self, lines: &mut Vec<String>, option: Option<&str>, values: Vec<&str>) -> &'static str {
        match (self.find_section(lines), self.state, option) {
            (None, State::Present, _) => self.add_section(lines, option, &values),
            (Some(body), State::Present, Some(option)) => {
                let mut section = lines[body.clone()].to_vec();
                let message = self.set_option(&mut section, option, values);
                lines.splice(body, section);
                message
            }
            (Some(body), State::Absent, Some(option)) => {
                let goes = |line: &str| {
                    value_in(line, option, false).is_some_and(|value| self.exclusive || values.contains(&value))
                };
                let kept: Vec<_> = lines[body.clone()].iter().filter(|line| !goes(line)).cloned().collect();
                lines.splice(body, kept);
                "option changed"
            }
            (Some(body), State::Absent, None) => {
                lines.drain(body.start.saturating_sub(1)..body.end);
                "section removed"
            }
            _ => "OK",
        }
    }

    fn add_section(&self, lines: &mut Vec<String>, option: Option<&str>, values: &[&str]) -> &'static str {
        lines.push(format!("[{}]\n", self.section_name().unwrap_or_default()));
        let mut values = values.to_vec();
        for needed in self.section_has_values.iter().flatten() {
            if Some(needed.option.as_str()) == option {
                let more: Vec<_> = needed.values().filter(|value| !self.exclusive && !values.contains(value)).collect();
                values.extend(more);
            } else if needed.values().next().is_some() {
                lines.extend(needed.values().map(|value| self.assignment(&needed.option, value)));
            } else if self.allow_no_value {
                lines.push(format!("{}\n", needed.option));
            }
        }
        let Some(option) = option else { return "only section added" };
        lines.extend(values.iter().map(|value| self.assignment(option, value)));
        lines.extend(values.is_empty().then(|| format!("{option}\n")));
        "section and option added"
    }

    fn set_option(&self, section: &mut Vec<String>, option: &str, mut missing: Vec<&str>) -> &'static str {
        let is_bare = missing.is_empty();
        let mut has_bare = false;
        // Lines that have a wanted value stay in their place; the option's other lines are spare.
        let mut spare = Vec::new();
        for (index, line) in section.iter_mut().enumerate() {
            let Some(value) = value_in(line, option, self.modify_inactive_option) else { continue };
            let wanted = match missing.iter().position(|wanted| *wanted == value) {
                Some(at) if missing.remove(at).is_empty() && self.allow_no_value => format!("{option}\n"),
                Some(_) => self.assignment(option, value),
                None if is_bare && !has_bare => {
                    has_bare = true;
                    format!("{option}\n")
                }
                None => {
                    spare.push(index);
                    continue;
                }
            };
            if !self.ignore_spaces || value_in(line, option, false) != value_in(&wanted, option, false) {
                *line = wanted;
            }
        }

        let mut missing = missing.into_iter().map(|value| self.assignment(option, value));
        if self.exclusive && !self.allow_no_value {
            let mut spare = spare.into_iter();
            for (line, index) in missing.by_ref().take(spare.len()).zip(spare.by_ref()) {
                section[index] = line;
            }
            for index in spare.rev() {
                section.remove(index);
            }
        }
        let added: Vec<_> = missing.chain((is_bare && !has_bare).then(|| format!("{option}\n"))).collect();
        let message = if added.is_empty() { "option changed" } else { "option added" };
        let is_setting = |line: &String| !matches!(line.trim_start().chars().next(), None | Some('#' | ';'));
        let end = section.iter().rposition(is_setting).map_or(0, |last| last + 1);
        section.splice(end..end, added);
        message
    }
}

impl Requirement {
    fn values(&self) -> impl Iterator<Item = &str> {
        self.value.iter().chain(self.values.iter().flatten()).map(String::as_str)
    }

    fn is_met_by(&self, section: &[String]) -> bool {
        let found: Vec<_> = section.iter().filter_map(|line| value_in(line, &self.option, false)).collect();
        !found.is_empty() && self.values().all(|value| found.contains(&value))
    }
}
