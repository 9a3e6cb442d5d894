//! `--list-hosts`, `--list-tasks` and `--list-tags`, for a playbook.

use std::collections::BTreeSet;

use ferrible_playbook::model::{Play, Playbook, Step, Task};
use ferrible_value::{Result, Text, Value};

use crate::launch::Workspace;

#[derive(Clone, Copy)]
pub struct Wanted {
    pub hosts: bool,
    pub tasks: bool,
    pub tags: bool,
}

pub fn describe(playbook: &Playbook, wanted: Wanted, workspace: &Workspace) -> Result<String> {
    let mut text = format!("\nplaybook: {}\n", playbook.path.display());
    for (index, play) in playbook.plays.iter().enumerate() {
        text += &describe_play(index + 1, play, wanted, workspace)?;
    }
    Ok(text)
}

/// Also what `--syntax-check` asks of a play, beyond loading it.
fn describe_play(number: usize, play: &Play, wanted: Wanted, workspace: &Workspace) -> Result<String> {
    let project = &workspace.project;
    project.read_vars_files(play)?;
    let render = |keyword: &str, value: &Value| project.render_for_play(play, keyword, value);
    let hosts = render("hosts", &play.hosts)?;
    let patterns: Vec<Text> = hosts.as_items().iter().map(Value::to_text).collect();
    let name = match &play.name {
        Some(name) => render("name", &name.into())?.to_string(),
        None => joined(&patterns, ","),
    };
    let mut all_tags = project.tags(play, &play.frame)?;
    let mut text =
        format!("\n  play #{number} ({}): {name}\tTAGS: [{}]\n", joined(&patterns, ","), joined(&all_tags, ","));

    if wanted.hosts {
        let hosts = workspace.inventory.select_any(&patterns)?;
        text += &format!("    pattern: {}\n    hosts ({}):\n", patterns.iter().collect::<Value>(), hosts.len());
        text.extend(hosts.iter().map(|host| format!("      {}\n", workspace.inventory.host(*host).name)));
    }
    if wanted.tasks {
        text += "    tasks:\n";
    }
    if wanted.tasks || wanted.tags {
        for task in
            [&play.pre_tasks, &play.tasks, &play.post_tasks].into_iter().flat_map(|steps| Step::main_tasks(steps))
        {
            let tags: BTreeSet<Text> = project.tags(play, &task.frame)?;
            if wanted.tasks {
                text += &format!("      {}\tTAGS: [{}]\n", title(task), joined(&tags, ", "));
            }
            all_tags.extend(tags);
        }
    }
    if wanted.tags {
        text += &format!("      TASK TAGS: [{}]\n", joined(&all_tags, ", "));
    }
    Ok(text)
}

fn title(task: &Task) -> Text {
    if task.name.is_some() { task.title(task.name.as_ref()) } else { task.action.written.clone() }
}

fn joined<'a>(texts: impl IntoIterator<Item = &'a Text>, separator: &str) -> String {
    texts.into_iter().map(Text::as_str).collect::<Vec<_>>().join(separator)
}
