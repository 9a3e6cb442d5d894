//! `config list` and `config init`: what the settings are, whatever their values.

use std::collections::{BTreeMap, HashSet};

use ferrible_config::{Config, Info};
use ferrible_pycompat::shell;
use ferrible_value::{Map, Value, map};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Template {
    Ini,
    Env,
    Vars,
}

pub fn list(selected: &[&Info], config: &Config) -> Map {
    let mut all = Map::new();
    for info in selected {
        let named = |names: &[&str]| names.iter().map(|name| map! { "name" => *name }).collect::<Value>();
        let keys = info.ini.iter().filter_map(|name| name.rsplit_once('.'));
        let mut described = map! {
            "description" => info.description(),
            "type" => info.kind.name(),
            "ini" => keys.map(|(section, key)| map! { "key" => key, "section" => section }).collect::<Value>(),
            "env" => named(info.env),
            "vars" => named(info.vars),
            "choices" => info.choices.iter().copied().collect::<Value>(),
        };
        described.entries_mut().retain(|_, value| value.is_truthy());
        described.insert("default", config.default_of(info));
        let entry = map! { info.option() => described };
        all.merge(&match info.plugin {
            Some(plugin) => map! { "PLUGINS" => map! { plugin.kind => map! { plugin.name => entry } } },
            None => entry,
        });
    }
    all
}

pub fn template(selected: &[&Info], format: Template, disabled: bool) -> String {
    let (mut sections, mut seen) = (BTreeMap::<_, String>::new(), HashSet::new());
    for info in selected {
        let names = match format {
            Template::Ini => info.ini,
            Template::Env => info.env,
            Template::Vars => info.vars,
        };
        let Some(name) = names.last().filter(|name| seen.insert(**name)) else { continue };
        let default = info.default.unwrap_or_default().replace("$ANSIBLE_HOME", "~/.ansible");
        let (section, line, comment) = match (format, name.rsplit_once('.')) {
            (Template::Ini, Some((section, key))) => (Some(section), format!("{key}={default}"), ";"),
            (Template::Vars, _) => (None, format!("{name}: {default:?}"), "#"),
            _ => (None, format!("{name}={}", shell::quote(&default)), "#"),
        };
        // An empty value is not the same as none.
        let comment = if disabled || info.default.is_none() { comment } else { "" };
        *sections.entry(section).or_default() +=
            &format!("# ({}) {}\n{comment}{line}\n\n", info.kind.name(), info.description());
    }
    sections
        .into_iter()
        .map(|(section, text)| section.map(|name| format!("[{name}]\n")).unwrap_or_default() + &text)
        .collect()
}
