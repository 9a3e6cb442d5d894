//! Turns a module's doc comment into the parts of Ansible's documentation.

use crate::{Map, Value};

/// Joins each paragraph's lines. A list item is a paragraph of its own.
pub(crate) fn paragraphs(text: &str) -> Vec<String> {
    let mut paragraphs: Vec<String> = Vec::new();
    let mut continues = false;
    for line in text.lines().map(str::trim) {
        let item = line.strip_prefix("- ");
        match paragraphs.last_mut().filter(|_| continues && item.is_none()) {
            _ if line.is_empty() => {}
            Some(paragraph) => paragraph.extend([" ", line]),
            None => paragraphs.push(item.unwrap_or(line).to_owned()),
        }
        continues = !line.is_empty();
    }
    paragraphs
}

/// The text before the first heading, and that under each `# Heading`, without code fences.
fn sections(text: &str) -> Vec<(&str, String)> {
    let mut sections = vec![("", String::new())];
    let mut fenced = false;
    for line in text.lines() {
        if line.starts_with("```") {
            fenced = !fenced;
        } else if let Some(heading) = line.strip_prefix("# ").filter(|_| !fenced) {
            sections.push((heading.trim(), String::new()));
        } else if let Some((_, body)) = sections.last_mut() {
            body.extend([line, "\n"]);
        }
    }
    sections
}

/// Reads items of the form ``- `name` (type, when it is returned): description``.
fn return_values(body: &str) -> Map {
    let mut values = Map::new();
    for item in paragraphs(body) {
        let Some((name, rest)) = item.strip_prefix('`').and_then(|item| item.split_once('`')) else { continue };
        let (details, description) =
            rest.strip_prefix(" (").and_then(|rest| rest.split_once(')')).unwrap_or(("raw", rest));
        let (kind, returned) = details.split_once(',').unwrap_or((details, "success"));
        let fields = [("description", description.trim_start_matches(':')), ("returned", returned), ("type", kind)];
        values.insert(name.to_owned(), fields.into_iter().map(|(key, text)| (key, text.trim())).collect());
    }
    values
}

/// Adds `short_description`, `description`, `notes`, `requirements`, `examples` and `return` to `into`.
pub(crate) fn describe(doc_comment: &str, into: &mut Map) {
    let mut description = Vec::new();
    for (heading, body) in sections(doc_comment) {
        let (key, value): (_, Value) = match heading {
            "Examples" | "Example" => ("examples", body.trim_matches('\n').into()),
            "Returns" => ("return", return_values(&body).into()),
            "Notes" => ("notes", paragraphs(&body).into()),
            "Requirements" => ("requirements", paragraphs(&body).into()),
            _ => {
                description.extend(paragraphs(&body));
                continue;
            }
        };
        into.insert(key.to_owned(), value);
    }
    let summary = description.first().map_or("", |summary| summary.trim_end_matches('.'));
    into.insert("short_description".to_owned(), summary.into());
    into.insert("description".to_owned(), description.split_off(usize::from(description.len() > 1)).into());
}
