//! Errors as text, with the lines of source that they are about.

use std::fmt::Write;

use ferrible_value::{Error, Origin};

const LINES_BEFORE: usize = 2;
const MAX_WIDTH: usize = 120;

/// One part for each place in the chain of causes, after a summary if there are several.
pub fn describe(error: &Error) -> String {
    let mut parts: Vec<Part> = Vec::new();
    for link in error.chain() {
        match parts.last_mut() {
            Some(part) if link.origin().is_none_or(|origin| Some(origin) == part.origin) => {
                part.message = format!("{}: {}", part.message.trim_end_matches(['.', ' ']), link.message());
                part.help = link.help().or(part.help);
            }
            _ => parts.push(Part { message: link.message().into(), origin: link.origin(), help: link.help() }),
        }
    }
    let parts: Vec<_> = parts.iter().map(|part| with_source(&part.message, part.origin, part.help)).collect();
    match &parts[..] {
        [only] => only.clone(),
        _ => format!("{error}\n\n{}", parts.join("\n\n<<< caused by >>>\n\n")),
    }
}

struct Part<'a> {
    message: String,
    origin: Option<Origin>,
    help: Option<&'a str>,
}

pub fn with_source(message: &str, origin: Option<Origin>, help: Option<&str>) -> String {
    let mut text = message.to_owned();
    if let Some(origin) = origin {
        let _ = write!(text, "\nOrigin: {origin}");
        text.extend(excerpt(origin));
    }
    if let Some(help) = help {
        text.push_str(if text.contains('\n') || help.contains('\n') { "\n\n" } else { " " });
        text.push_str(help);
    }
    text
}

fn excerpt(origin: Origin) -> Option<String> {
    let number = origin.line as usize;
    let first = number.checked_sub(1)?.saturating_sub(LINES_BEFORE);
    let source = origin.source.text()?;
    let lines: Vec<_> = source.lines().enumerate().take(number).skip(first).collect();
    let (_, last) = lines.last().filter(|(index, _)| index + 1 == number)?;

    let margin = number.to_string().len();
    let room = MAX_WIDTH - margin - 1;
    let mut text = String::from("\n");
    for (index, line) in &lines {
        let mut line = line.replace('\t', " ");
        if line.chars().count() > room {
            line = line.chars().take(room - 3).chain("...".chars()).collect();
        }
        let _ = write!(text, "\n{:>margin$}{}{line}", index + 1, if line.is_empty() { "" } else { " " });
    }
    let column = usize::from(origin.column);
    let label = format!("column {column}");
    let marker = match column {
        0 => "^".repeat(last.chars().count().min(room)),
        _ if column > room => return Some(text),
        _ if column + 1 + label.len() > room => format!("{:>column$}", format!("{label} ^")),
        _ => format!("{:>column$} {label}", "^"),
    };
    let _ = write!(text, "\n{:margin$} {marker}", "");
    Some(text)
}

#[cfg(test)]
mod tests {
    use ferrible_value::Source;

    use super::*;

    #[test]
    fn shows_each_place_once() {
        let source = Source::file("/p.yml", Some("- a:\n\n  - b: c\n".into()));
        let error = Error::new("'c' is undefined").at(source.at(3, 8)).with_help("Define it.");
        let error = error.context("Bad value.").context("Task failed.").at(source.at(1, 3));
        let expected = "Task failed: Bad value: 'c' is undefined\n\nTask failed: Bad value.\nOrigin: /p.yml:1:3\n\n\
                        1 - a:\n    ^ column 3\n\n<<< caused by >>>\n\n'c' is undefined\nOrigin: /p.yml:3:8\n\n\
                        1 - a:\n2\n3   - b: c\n         ^ column 8\n\nDefine it.";
        assert_eq!(describe(&error), expected);
    }

    #[test]
    fn quotes_nothing_from_a_decrypted_file() {
        let error = Error::new("Bad.").at(Source::file("/v.yml", None).at(1, 1));
        assert_eq!(describe(&error), "Bad.\nOrigin: /v.yml:1:1");
    }
}
