//! The reference pages under docs/modules.

use serde_json::Value;

use crate::Page;
use crate::page::{entries, paragraphs, plain};

const GENERATED: &str = "<!-- Written by `cargo xtask docs` from the modules' doc comments. -->\n";

pub fn file_name(page: &Page) -> String {
    format!("{}.md", page.name.rsplit('.').next().unwrap_or_default())
}

fn row(cells: &[&str]) -> String {
    format!(
        "| {} |\n",
        cells.iter().map(|cell| cell.replace('|', "\\|").replace('\n', " ")).collect::<Vec<_>>().join(" | ")
    )
}

fn table(headings: &[&str], rows: String) -> String {
    if rows.is_empty() { rows } else { format!("{}{}|\n{rows}", row(headings), "|---".repeat(headings.len())) }
}

pub fn index(pages: &[Page]) -> String {
    let link = |page: &Page| format!("[{}]({})", page.name, file_name(page));
    let rows = pages.iter().map(|page| row(&[&link(page), &page.summary()])).collect();
    format!(
        "{GENERATED}# Modules\n\n`ferrible doc NAME` shows the same in a terminal.\n\n{}",
        table(&["Module", "Purpose"], rows)
    )
}

pub fn page(page: &Page) -> String {
    let mut out = format!("{GENERATED}# {}\n\n{}.\n", page.name, page.summary());
    let description = paragraphs(page.doc("description"));
    out.extend(
        description
            .iter()
            .filter(|text| text.trim_end_matches('.') != page.summary())
            .map(|text| format!("\n{text}\n")),
    );

    let mut notes = [paragraphs(page.doc("notes")), paragraphs(page.doc("requirements"))].concat();
    if page.doc("attributes")["check_mode"]["support"] == "none" {
        notes.push("It is skipped in check mode.".to_owned());
    }
    notes.extend(paragraphs(page.doc("aliases")).iter().map(|alias| format!("It also answers to `{alias}`.")));
    let returned = entries(&page.content["return"]).into_iter().map(|(name, value)| {
        let [kind, when, about] = ["type", "returned", "description"].map(|key| paragraphs(&value[key]).join(" "));
        row(&[&format!("`{name}`"), &kind, &when, &about])
    });
    for (heading, body) in [
        ("Options", table(&["Option", "Type", "Default", "Meaning"], option_rows(page.doc("options"), ""))),
        ("Notes", notes.iter().map(|note| format!("- {note}\n")).collect()),
        (
            "Examples",
            page.content["examples"].as_str().map(|yaml| format!("```yaml\n{yaml}\n```\n")).unwrap_or_default(),
        ),
        ("Return values", table(&["Name", "Type", "Returned", "Meaning"], returned.collect())),
    ] {
        if !body.is_empty() {
            out += &format!("\n## {heading}\n\n{body}");
        }
    }
    out
}

fn option_rows(options: &Value, prefix: &str) -> String {
    let quoted = |values: &Value| {
        Some(values.as_array()?.iter().map(|value| format!("`{}`", plain(value))).collect::<Vec<_>>().join(", "))
    };
    let mut out = String::new();
    for (name, option) in entries(options) {
        let kind = [paragraphs(&option["type"]), paragraphs(&option["elements"])].concat().join(" of ");
        let default = match &option["default"] {
            Value::Null if option["required"] == true => "required".to_owned(),
            Value::Null => String::new(),
            default => format!("`{}`", plain(default)),
        };
        let mut meaning = paragraphs(&option["description"]);
        for (key, words) in [("choices", "One of"), ("aliases", "Also called"), ("env", "Falls back on")] {
            meaning.extend(quoted(&option[key]).map(|values| format!("{words} {values}.")));
        }
        out += &row(&[&format!("`{prefix}{name}`"), &kind, &default, &meaning.join(" ")]);
        out += &option_rows(&option["suboptions"], &format!("{prefix}{name}."));
    }
    out
}
