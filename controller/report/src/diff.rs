//! What `--diff` shows.

use ferrible_pycompat::text::splitlines_keepends;
use ferrible_value::{Map, Value};

use crate::results::Format;
use crate::{Color, compare};

pub(crate) type Piece = (String, Option<Color>);

/// The `diff` of a result, which is one comparison or a list of them.
pub(crate) fn pieces(data: &Map, format: &Format, context: usize) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for diff in data.get("diff").map(Value::as_items).unwrap_or_default().iter().filter_map(Value::as_map) {
        let sides = [("dst", "destination"), ("src", "source")];
        let binary = sides.iter().filter(|(key, _)| diff.contains_key(format!("{key}_binary").as_str()));
        pieces.extend(binary.map(|(_, side)| (format!("diff skipped: {side} file appears to be binary\n"), None)));
        let large = sides.iter().filter_map(|(key, side)| Some((side, diff.get(format!("{key}_larger").as_str())?)));
        pieces.extend(
            large.map(|(side, limit)| (format!("diff skipped: {side} file size is greater than {limit}\n"), None)),
        );

        if let (Some(before), Some(after)) = (diff.get("before"), diff.get("after")) {
            let hunks = hunks(&side_text(before, format), &side_text(after, format), context);
            if !hunks.is_empty() {
                let header = |side: &str| {
                    diff.get(format!("{side}_header").as_str()).map(|name| format!(": {name}")).unwrap_or_default()
                };
                pieces.push((format!("--- before{}\n", header("before")), Some(Color::DiffRemove)));
                pieces.push((format!("+++ after{}\n", header("after")), Some(Color::DiffAdd)));
                pieces.extend(hunks);
                pieces.push(("\n".into(), None));
            }
        }
        pieces.extend(diff.get("prepared").filter(|text| text.is_truthy()).map(|text| (text.to_string(), None)));
    }
    pieces
}

fn side_text(side: &Value, format: &Format) -> String {
    match side {
        Value::None => String::new(),
        Value::Map(_) | Value::List(_) => format.diff_side(side),
        other => other.to_string(),
    }
}

fn hunks(before: &str, after: &str, context: usize) -> Vec<Piece> {
    let [before, after] = [before, after].map(|text| {
        let mut lines: Vec<String> = splitlines_keepends(text).map(String::from).collect();
        if let Some(last) = lines.last_mut().filter(|last| !last.ends_with('\n')) {
            last.push_str("\n\\ No newline at end of file\n");
        }
        lines
    });
    let [before, after] = [&before, &after].map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
    let mut pieces = Vec::new();
    compare::hunks(&before, &after, context, |line| {
        let color = match line.as_bytes().first() {
            Some(b'+') => Some(Color::DiffAdd),
            Some(b'-') => Some(Color::DiffRemove),
            Some(b'@') => Some(Color::DiffLines),
            _ => None,
        };
        pieces.push((line.to_owned(), color));
    });
    pieces
}
