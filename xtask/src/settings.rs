//! docs/settings.md, from the settings' declarations.

use ferrible_config::{Info, settings};

const INTRODUCTION: &str = "\
# Settings

<!-- Written by `cargo xtask docs` from controller/config/src/settings. -->

A variable beats a keyword, which beats a flag, which beats the environment, which beats `ansible.cfg`. Where a setting
has several names of one kind, the last one that is set wins. The file is the first of these that exists:

1. `$ANSIBLE_CONFIG`
2. `ansible.cfg` in the working folder, unless anyone may write to that folder
3. `~/.ansible.cfg`
4. `/etc/ansible/ansible.cfg`

Relative paths in the file start from its folder. `ferrible config dump --only-changed -t all` shows what is in effect.
ansible-core's other settings are accepted, and change nothing.
";

pub fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    for (subject, declared) in settings::SUBJECTS {
        page += &format!("\n## {}{}\n\n", subject[..1].to_uppercase(), subject[1..].replace('_', " "));
        page += "| In `ansible.cfg` | Environment | Variable | Default | Meaning |\n|---|---|---|---|---|\n";
        page.extend(declared.iter().map(|info| row(info)));
    }
    page
}

fn row(info: &Info) -> String {
    let code =
        |names: &[&str], separator| names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(separator);
    let default = info.default.filter(|default| !default.is_empty()).map(|default| default.replace(',', ", "));
    let choices =
        if info.choices.is_empty() { String::new() } else { format!(" One of {}.", code(info.choices, ", ")) };
    let cells = [
        code(info.ini, "<br>"),
        code(info.env, "<br>"),
        code(info.vars, "<br>"),
        code(default.as_deref().as_slice(), ""),
        format!("{}{choices}", info.description()),
    ];
    format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
}
