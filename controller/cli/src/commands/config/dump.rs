//! `config dump`.

use ferrible_config::{Config, Info, Provenance, settings};
use ferrible_galaxy::{SERVER_OPTIONS, server_option};
use ferrible_value::{Map, Result, Value, map};

use super::Data;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Display,
    Json,
    Yaml,
}

struct Entry {
    name: &'static str,
    value: Value,
    origin: String,
}

/// A plugin or a Galaxy server, and its settings.
type Section = (String, Vec<Entry>);

pub fn dump(selected: &[&'static Info], config: &Config, only_changed: bool, format: Format) -> Result<String> {
    let entry = |name, (value, from): (Value, Provenance)| {
        (!only_changed || from != Provenance::Default).then(|| Entry { name, value, origin: from.to_string() })
    };
    let entries =
        |infos: &[&Info]| infos.iter().filter_map(|info| entry(info.option(), config.describe(info))).collect();
    let (base, of_plugins) = selected.split_at(selected.partition_point(|info| info.plugin.is_none()));
    let mut top: Vec<Entry> = entries(base);
    let mut headings: Vec<(String, Vec<Section>)> = Vec::new();
    if !base.is_empty() {
        top.push(Entry { name: "CONFIG_FILE", value: config.file().into(), origin: String::new() });
        top.sort_by_key(|entry| entry.name);
        let server = |name: String| {
            let found = |key| {
                server_option(config, &name, key)
                    .map_or((Value::None, Provenance::Default), |(text, from)| (text.into(), from))
            };
            let options = SERVER_OPTIONS.into_iter().filter_map(|key| entry(key, found(key))).collect();
            (name, options)
        };
        headings.push((
            "GALAXY_SERVERS".into(),
            config.get(&settings::GALAXY_SERVER_LIST).into_iter().map(server).collect(),
        ));
    }
    let plugin = |info: &Info| info.plugin.map_or(("", ""), |plugin| (plugin.kind, plugin.name));
    for of_kind in of_plugins.chunk_by(|a, b| plugin(a).0 == plugin(b).0) {
        let sections =
            of_kind.chunk_by(|a, b| plugin(a) == plugin(b)).map(|infos| (plugin(infos[0]).1.into(), entries(infos)));
        let sections = sections.filter(|(_, entries): &Section| !entries.is_empty()).collect();
        headings.push((format!("{}_PLUGINS", plugin(of_kind[0]).0.to_uppercase()), sections));
    }
    match format {
        Format::Display => Ok(as_text(&top, &headings)),
        Format::Json => Data::Json.write(&as_data(&top, &headings)),
        Format::Yaml => Data::Yaml.write(&as_data(&top, &headings)),
    }
}

fn as_text(top: &[Entry], headings: &[(String, Vec<Section>)]) -> String {
    let lines = |entries: &[Entry]| -> String {
        entries.iter().map(|Entry { name, value, origin }| format!("{name}({origin}) = {value}\n")).collect()
    };
    let mut text = lines(top);
    for (heading, sections) in headings.iter().filter(|(_, sections)| !sections.is_empty()) {
        let heading = heading.trim_end_matches("_PLUGINS");
        text += &format!("\n{heading}:\n{}\n", "=".repeat(heading.len()));
        text.extend(
            sections.iter().map(|(name, entries)| format!("\n{name}:\n{}\n{}", "_".repeat(name.len()), lines(entries))),
        );
    }
    text
}

fn as_data(top: &[Entry], headings: &[(String, Vec<Section>)]) -> Value {
    let entry = |entry: &Entry| map! { "name" => entry.name, "origin" => &entry.origin, "value" => &entry.value };
    let section = |(name, entries): &Section| (name.clone(), entries.iter().map(entry).collect::<Value>());
    let heading = |(heading, sections): &(String, Vec<Section>)| {
        let sections = sections.iter().map(section);
        if heading.ends_with("_PLUGINS") {
            map! { heading => sections.map(|section| Map::from_iter([section])).collect::<Value>() }
        } else {
            map! { heading => sections.collect::<Map>() }
        }
    };
    top.iter().map(entry).chain(headings.iter().map(heading)).collect()
}
