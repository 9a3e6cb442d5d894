//! Documentation for a terminal, laid out as by ansible-doc.

use serde_json::Value;

use crate::Page;
use crate::page::{entries, paragraphs, plain};

const WIDTH: usize = 78;

fn wrap(text: &str, first_indent: &str, indent: &str) -> String {
    let options =
        textwrap::Options::new(WIDTH).initial_indent(first_indent).subsequent_indent(indent).break_words(false);
    textwrap::fill(&without_markup(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation)) + "\n"
}

/// Ansible's `C(code)`, `O(option)`, `U(address)` and their kin, as plain text.
fn without_markup(mut text: &str) -> String {
    let mut out = String::new();
    while let Some((before, after)) = text.split_once('(')
        && let Some((inside, rest)) = after.split_once(')')
    {
        let lead = before.trim_end_matches(char::is_alphanumeric);
        text = rest;
        match &before[lead.len()..] {
            "C" | "O" | "V" | "E" | "RV" => out.extend([lead, "`", inside, "`"]),
            "B" | "I" | "M" | "U" | "P" => out.extend([lead, inside]),
            "L" | "R" => out.extend([lead, inside.rsplit_once(',').map_or(inside, |(label, _)| label)]),
            _ => {
                out.extend([before, "("]);
                text = after;
            }
        }
    }
    out + text
}

/// All of a module's documentation.
pub fn page(page: &Page) -> String {
    let place = page.doc("filename").as_str().unwrap_or("built in");
    let mut out = format!("> MODULE {} ({place})\n\n", page.name);
    let mut description = paragraphs(page.doc("description"));
    if description.first().is_none_or(|first| first.trim_end_matches('.') != page.summary()) {
        description.insert(0, format!("{}.", page.summary().trim_end_matches('.')));
    }
    out.extend(description.iter().map(|paragraph| wrap(paragraph, "  ", "  ")));

    let bullets =
        |key| paragraphs(page.doc(key)).iter().map(|item| wrap(item, "      * ", "        ")).collect::<String>();
    let examples = page.content["examples"].as_str().map(|examples| examples.trim().to_owned() + "\n");
    for (heading, body) in [
        ("OPTIONS (= indicates it is required):", fields(page.doc("options"), "")),
        ("ATTRIBUTES:", fields(page.doc("attributes"), "")),
        ("ALIASES:", bullets("aliases")),
        ("NOTES:", bullets("notes")),
        ("REQUIREMENTS:", bullets("requirements")),
        ("AUTHOR:", bullets("author")),
        ("EXAMPLES:", examples.unwrap_or_default()),
        ("RETURN VALUES:", fields(&page.content["return"], "")),
    ] {
        if !body.trim().is_empty() {
            out += &format!("\n{heading}\n{body}");
        }
    }
    out
}

/// Options or return values, with those nested in them.
fn fields(fields: &Value, margin: &str) -> String {
    let (mut out, indent) = (String::new(), format!("{margin}        "));
    for (name, field) in entries(fields) {
        out += &format!("\n{margin}{} {name}\n", if field["required"] == true { '=' } else { '-' });
        out.extend(paragraphs(&field["description"]).iter().map(|paragraph| wrap(paragraph, &indent, &indent)));
        let mut nested = String::new();
        for (key, value) in entries(field) {
            match key {
                "description" | "required" | "version_added" => {}
                "suboptions" | "options" | "contains" => {
                    nested += &format!("{indent}{key}:\n{}", self::fields(value, &indent))
                }
                _ => out += &wrap(&format!("{key}: {}", plain(value)), &indent, &format!("{indent}  ")),
            }
        }
        out += &nested;
    }
    out
}

/// A task to paste into a playbook.
pub fn snippet(page: &Page) -> String {
    let mut out = format!("- name: {}\n  {}:\n", plain(&page.summary().into()), page.name);
    for (name, option) in entries(page.doc("options")) {
        let required = if option["required"] == true { "(required) " } else { "" };
        let comment = format!("{required}{}", paragraphs(&option["description"]).join(" ")).replace('\n', " ");
        out += &wrap(&comment, &format!("      {:<22} # ", format!("{name}:")), &format!("{:29}# ", ""));
    }
    out
}

/// Names, each with a line about it.
pub fn list(rows: &[(String, String)]) -> String {
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    rows.iter()
        .map(|(name, about)| format!("{name:width$} {}", without_markup(about)).trim_end().to_owned() + "\n")
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_becomes_plain_text() {
        let text = super::without_markup("Use C(x) (see M(a.b.c), L(the site,https://x)), not ABC(y) or (");
        assert_eq!(text, "Use `x` (see a.b.c, the site), not ABC(y) or (");
    }
}
