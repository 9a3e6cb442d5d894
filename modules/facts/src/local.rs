//! Facts that the host's owner supplies: `facts.d`, Facter and Ohai.

use ferrible_sdk::command::{Command, find_bin_in};
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::text;

use crate::read;
use crate::setup::Gathering;

/// Ends an INI value that refers to itself.
const MOST_REFERENCES: u32 = 100;

pub fn facts(gathering: &Gathering) -> Value {
    let mut local = Map::new();
    for file in read::folder(gathering.fact_path) {
        let Some(name) = file.strip_suffix(".fact").filter(|_| !file.starts_with('.')) else { continue };
        let value = load(&gathering.fact_path.join(text::to_os(&file))).unwrap_or_else(|problem| {
            gathering.module.warn(problem.clone());
            problem.into()
        });
        local.insert(name.to_owned(), value);
    }
    json!({"local": local})
}

/// A fact, or the complaint that stands in for it.
fn load(path: &Path) -> std::result::Result<Value, String> {
    let shown = path.display();
    let metadata = path.metadata().map_err(|error| format!("Could not stat fact ({shown}): {error}"))?;
    let content = if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o100 == 0 {
        read::file(path).unwrap_or_default()
    } else {
        let output =
            Command::new([path]).run().map_err(|error| format!("Could not execute fact script ({shown}): {error}"))?;
        if !output.success() {
            return Err(format!("Failure executing fact script ({shown}), rc: {}, err: {}", output.rc, output.stderr));
        }
        output.stdout
    };
    let content = content.trim_start_matches('\u{feff}');
    let parsed = serde_json::from_str(content).ok().or_else(|| parse_ini(content));
    parsed.ok_or_else(|| format!("error loading facts as ini or json - please check content: {shown}"))
}

/// Sections of text values, by the rules of Python's `configparser`.
fn parse_ini(content: &str) -> Option<Value> {
    let mut sections: Vec<(&str, Vec<(String, String)>)> = Vec::new();
    let mut option_indent = None;
    for line in content.lines() {
        let (indent, line) = (line.len() - line.trim_start().len(), line.trim());
        if line.is_empty() || line.starts_with(['#', ';']) {
            continue;
        }
        if option_indent.is_some_and(|above| indent > above) {
            sections.last_mut()?.1.last_mut()?.1 += &format!("\n{line}");
        } else if let Some((name, _)) = line.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
            sections.push((name, Vec::new()));
            option_indent = None;
        } else {
            let (name, value) = line.split_once(['=', ':'])?;
            sections.last_mut()?.1.push((name.trim().to_lowercase(), value.trim().to_owned()));
            option_indent = Some(indent);
        }
    }
    let (defaults, sections): (Vec<_>, Vec<_>) = sections.into_iter().partition(|(name, _)| *name == "DEFAULT");
    let finish = |(name, own): (&str, Vec<_>)| {
        let options: Vec<_> = defaults.iter().flat_map(|(_, options)| options.clone()).chain(own).collect();
        let values = options
            .iter()
            .map(|(key, value)| Some((key.as_str(), interpolate(value, &options, &mut { MOST_REFERENCES })?)));
        Some((name.to_owned(), values.collect::<Option<Value>>()?))
    };
    sections.into_iter().map(finish).collect()
}

/// Replaces `%(name)s` with that option's value and `%%` with `%`. Any other `%` is an error.
fn interpolate(value: &str, options: &[(String, String)], references_left: &mut u32) -> Option<String> {
    let (mut plain, mut rest) = (String::new(), value);
    while let Some((before, after)) = rest.split_once('%') {
        plain += before;
        rest = if let Some(after) = after.strip_prefix('%') {
            plain.push('%');
            after
        } else {
            let (name, after) = after.strip_prefix('(')?.split_once(")s")?;
            *references_left = references_left.checked_sub(1)?;
            plain += &interpolate(
                &options.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(name))?.1,
                options,
                references_left,
            )?;
            after
        };
    }
    Some(plain + rest)
}

fn json_from(command: Command) -> Option<Value> {
    serde_json::from_str(&command.check().ok()?.stdout).ok()
}

pub fn facter() -> Value {
    let Some(facter) = find_bin_in("facter", &["/opt/puppetlabs/bin"]) else { return Value::Null };
    let command = || Command::new([&facter]).arg("--json");
    // `--puppet` fails where Puppet itself is not installed.
    json_from(command().arg("--puppet")).or_else(|| json_from(command())).unwrap_or_default()
}

pub fn ohai() -> Value {
    find_bin_in("ohai", &[]).and_then(|ohai| json_from(Command::new([ohai]))).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ini_has_defaults_and_continuations() {
        let parsed = parse_ini("[DEFAULT]\nzone: a\n; note\n[web]\nPort = 80\nnames = x\n  y\n");
        assert_eq!(parsed, Some(json!({"web": {"zone": "a", "port": "80", "names": "x\ny"}})));
        assert_eq!(parse_ini("[a]\nx = 5%%\ny = %(x)s off"), Some(json!({"a": {"x": "5%", "y": "5% off"}})));
        for bad in ["port = 80", "[a]\nx = 5% off", "[a]\nx = %(x)s"] {
            assert_eq!(parse_ini(bad), None);
        }
    }
}
