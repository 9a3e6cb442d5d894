use ferrible_sdk::command::Command;
use ferrible_sdk::prelude::*;

use crate::tool::{refuse_option_like, tool};

const DEFAULT_PRIORITY: i64 = 50;

#[derive(Choices, Clone, Copy, PartialEq)]
enum State {
    Present,
    Selected,
    Auto,
    Absent,
}

#[derive(Args, Clone, PartialEq)]
struct Subcommand {
    /// Its generic name.
    name: String,
    /// The real file.
    #[arg(type = "path")]
    path: String,
    /// The link that should lead there.
    #[arg(type = "path")]
    link: String,
}

/// Manage the links of `update-alternatives`.
///
/// # Examples
/// ```yaml
/// - community.general.alternatives: {name: editor, path: /usr/bin/vim.basic}
/// ```
#[derive(Args)]
#[args(supports_check_mode, required_one_of = [["path", "family"]])]
struct Alternatives {
    /// The generic name.
    name: String,
    /// The real program.
    #[arg(type = "path")]
    path: Option<String>,
    /// On Red Hat, the family of alternatives that it belongs to.
    family: Option<String>,
    /// The link that leads to the chosen program. Needed when the name is new.
    #[arg(type = "path")]
    link: Option<String>,
    /// Its priority; 50 for a new alternative.
    priority: Option<i64>,
    /// `present` installs it, `selected` also chooses it, `auto` lets priorities choose, and `absent` removes it.
    #[arg(default = "selected")]
    state: State,
    /// Links that follow this choice, such as a manual page's.
    #[arg(aliases = ["slaves"])]
    subcommands: Option<Vec<Subcommand>>,
}

struct Choice {
    path: String,
    family: Option<String>,
    priority: Option<i64>,
    subcommands: Vec<Subcommand>,
}

/// All that is installed under one generic name.
#[derive(Default)]
struct Group {
    manual: bool,
    link: Option<String>,
    chosen: Option<String>,
    choices: Vec<Choice>,
}

impl Group {
    /// Reads `--display`, as Debian's and Red Hat's tools print it. Red Hat's tells no links.
    fn parse(display: &str) -> Self {
        let (mut group, mut links) = (Self::default(), Vec::new());
        for line in display.lines().map(str::trim) {
            let follower = line.strip_prefix("slave ").or_else(|| line.strip_prefix("follower "));
            if let Some(path) = line.strip_prefix("link currently points to ") {
                group.chosen = Some(path.to_owned());
            } else if let Some(link) = line
                .strip_prefix("link ")
                .and_then(|rest| rest.split_once(" is "))
                .filter(|(name, _)| !name.contains(' '))
            {
                group.link = Some(link.1.to_owned());
            } else if let Some((choice, follower)) = group.choices.last_mut().zip(follower) {
                let Some((name, path)) = follower.split_once(": ").filter(|(_, path)| *path != "(null)") else {
                    continue;
                };
                let link = links.iter().find(|(known, _)| *known == name).map_or("", |(_, link)| *link);
                choice.subcommands.push(Subcommand { name: name.into(), path: path.into(), link: link.into() });
            } else if let Some(follower) = follower {
                links.extend(follower.split_once(" is "));
            } else if let Some((path, rest)) = line.split_once(" - ").filter(|_| line.starts_with('/')) {
                let after = |word| rest.split(' ').skip_while(|found| *found != word).nth(1);
                let priority = after("priority").and_then(|number| number.parse().ok());
                group.choices.push(Choice {
                    path: path.into(),
                    family: after("family").map(str::to_owned),
                    priority,
                    subcommands: Vec::new(),
                });
            } else if line.ends_with("manual mode") || line.ends_with("status is manual.") {
                group.manual = true;
            }
        }
        group
    }
}

fn same_subcommands(wanted: &[Subcommand], current: &[Subcommand]) -> bool {
    let same = |a: &Subcommand, b: &Subcommand| {
        a.name == b.name && a.path == b.path && (a.link == b.link || b.link.is_empty())
    };
    wanted.len() == current.len() && wanted.iter().all(|one| current.iter().any(|other| same(one, other)))
}

fn describe(mut values: Value, subcommands: &[Subcommand]) -> Value {
    if !subcommands.is_empty() {
        values["subcommands"] =
            subcommands.iter().map(|one| json!({"name": one.name, "path": one.path, "link": one.link})).collect();
    }
    values
}

/// The commands to run, each with its message, and the state that they lead to.
#[derive(Default)]
struct Plan {
    steps: Vec<(Command<'static>, String)>,
    after: Value,
}

impl Alternatives {
    fn install(&self, group: &Group, path: &str, current: Option<&Choice>, plan: &mut Plan) -> Result<()> {
        if !Path::new(path).exists() {
            bail!("Specified path {path} does not exist");
        }
        let link = self
            .link
            .as_ref()
            .or(group.link.as_ref())
            .context("Needed to install the alternative, but unable to do so as we are missing the link")?;
        let priority = self.priority.or(current.and_then(|choice| choice.priority)).unwrap_or(DEFAULT_PRIORITY);
        let subcommands = self.subcommands.as_deref().unwrap_or_default();
        let command = tool("update-alternatives")?
            .args(["--install", link, &self.name, path, &priority.to_string()])
            .option("--family", self.family.as_ref());
        let command =
            subcommands.iter().fold(command, |command, one| command.args(["--slave", &one.link, &one.name, &one.path]));
        plan.steps.push((command, format!("Install alternative '{path}' for '{}'.", self.name)));
        plan.after = describe(
            json!({"state": "present", "path": path, "family": self.family, "priority": priority, "link": link}),
            subcommands,
        );
        Ok(())
    }

    fn plan(&self, group: &Group, current: Option<&Choice>) -> Result<Plan> {
        let (name, mut plan) = (self.name.as_str(), Plan { after: json!({}), ..Plan::default() });
        let step = |words: &[&str], message| Ok::<_, Error>((tool("update-alternatives")?.args(words), message));
        if self.state == State::Absent {
            if let Some(Choice { path, .. }) = current {
                plan.steps
                    .push(step(&["--remove", name, path], format!("Remove alternative '{path}' from '{name}'."))?);
                plan.after["state"] = json!("absent");
            }
            return Ok(plan);
        }
        let is_current = |choice: &Choice| {
            self.priority.is_none_or(|priority| Some(priority) == choice.priority)
                && self.subcommands.as_ref().is_none_or(|wanted| same_subcommands(wanted, &choice.subcommands))
        };
        if let Some(path) = self.path.as_ref().filter(|_| !current.is_some_and(is_current)) {
            self.install(group, path, current, &mut plan)?;
        }
        let chosen = group.choices.iter().find(|choice| Some(&choice.path) == group.chosen.as_ref());
        let is_chosen = chosen.is_some_and(|choice| {
            Some(&choice.path) == self.path.as_ref() || (self.family.is_some() && choice.family == self.family)
        });
        if let Some(target) =
            self.path.as_ref().or(self.family.as_ref()).filter(|_| self.state == State::Selected && !is_chosen)
        {
            plan.steps.push(step(&["--set", name, target], format!("Set alternative '{target}' for '{name}'."))?);
            plan.after["state"] = json!("selected");
        }
        if self.state == State::Auto && group.manual {
            plan.steps.push(step(&["--auto", name], format!("Set alternative to auto for '{name}'."))?);
            plan.after["state"] = json!("present");
        }
        Ok(plan)
    }
}

fn run(module: &Module, args: Alternatives) -> Outcome {
    refuse_option_like("name", &args.name)?;
    let display = tool("update-alternatives")?.args(["--display", &args.name]).c_locale().run()?;
    let group = Group::parse(&display.stdout);
    let current = group.choices.iter().find(|choice| Some(&choice.path) == args.path.as_ref());
    let plan = args.plan(&group, current)?;
    for (command, _) in plan.steps.iter().filter(|_| !module.check_mode()) {
        command.check()?;
    }
    let messages: Vec<_> = plan.steps.iter().map(|(_, message)| message.as_str()).collect();
    let report = Report::new().changed(!messages.is_empty()).msg(messages.join(" "));
    let before = match current {
        Some(choice) => {
            let state = if group.manual { "selected" } else { "present" };
            describe(
                json!({"state": state, "path": choice.path, "priority": choice.priority, "link": group.link}),
                &choice.subcommands,
            )
        }
        None if display.success() => json!({"state": "absent"}),
        None => json!({}),
    };
    Ok(if messages.is_empty() { report } else { report.diff(Diff::new(before, plan.after)) })
}

pub fn definition() -> Definition {
    Definition::new("alternatives", run).collection("community.general")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn red_hats_listing_is_understood() {
        let group = Group::parse(
            "java - status is manual.\n link currently points to /j/17\n/j/17 - family jdk17 priority 170\n follower jre: /j/r\n follower x: (null)\n",
        );
        let choice = &group.choices[0];
        assert!(group.manual && group.chosen.as_deref() == Some("/j/17"));
        assert_eq!(
            (choice.family.as_deref(), choice.priority, choice.subcommands.len()),
            (Some("jdk17"), Some(170), 1)
        );
    }
}
