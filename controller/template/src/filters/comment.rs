//! Turning text into a comment.

use ferrible_value::{Error, Result, Text, Value};

use crate::Templar;
use crate::builtin::{Builtin, Keywords, Str, builtin};
use crate::python::{count, repeat};

pub(super) const FILTERS: &[Builtin] = &[builtin!(comment(templar, text, style = "plain", options))];

/// `'hi' | comment` is `"#\n# hi\n#"`.
fn comment(templar: &Templar, text: Str, style: Text, options: Keywords) -> Result<String> {
    let (beginning, decoration, end) = match style.as_str() {
        "plain" => ("", "# ", ""),
        "erlang" => ("", "% ", ""),
        "c" => ("", "// ", ""),
        "cblock" => ("/*", " * ", " */"),
        "xml" => ("<!--", " - ", "-->"),
        _ => {
            let message = format!("Invalid style '{style}'. Available styles: plain, erlang, c, cblock, xml");
            return Err(Error::new(message));
        }
    };
    let options = options.resolve(templar)?;
    let option = |name: &str, default: &str| options.get(name).map_or_else(|| default.into(), Value::to_text);
    let times = |name: &str| options.get(name).and_then(Value::to_int).map_or(1, count);
    let (newline, decoration) = (option("newline", "\n"), option("decoration", decoration));
    let bare = decoration.trim_end();
    let line = |text: Text| if text.is_empty() { String::new() } else { [&*text, &*newline].concat() };
    let prefix = option("prefix", bare);
    let head = line(option("beginning", beginning))
        + &repeat(&if prefix == newline { newline.to_string() } else { line(prefix) }, times("prefix_count"))?;
    let body = [&*decoration, &text.replace(&*newline, &[&*newline, &*decoration].concat())].concat();
    let body = body.replace(&[&*decoration, &*newline].concat(), &[bare, &newline].concat());
    let postfix = repeat(&[&*newline, &*option("postfix", bare)].concat(), times("postfix_count"))?;
    let end = option("end", end);
    Ok([head.as_str(), &body, &postfix, if end.is_empty() { "" } else { &newline }, &end].concat())
}
