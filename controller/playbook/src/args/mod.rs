//! Arguments written on one line.

use ferrible_template::pairs::{Pairs, split};
use ferrible_value::{Error, Map, Result, Text, Value};

use crate::find::short_name;

/// The key of the text that is not `key=value`.
pub const RAW_PARAMS: &str = "_raw_params";

/// Whether an action takes a command line, in which `a=b` is mostly not an option.
pub fn is_free_form(action: &str) -> bool {
    let name = action.strip_prefix("ansible.windows.").unwrap_or_else(|| short_name(action));
    matches!(name, "command" | "shell" | "raw" | "script" | "win_command" | "win_shell")
}

/// Reads `key=value` text. Each piece is as trusted as the whole.
pub fn split_args(text: &Text, free_form: bool) -> Result<Map> {
    let Pairs { options, rest } = Pairs::parse(text, free_form).map_err(|_| unbalanced(text))?;
    let entries = options.into_iter().chain(rest.map(|rest| (RAW_PARAMS.to_owned(), rest)));
    Ok(entries.map(|(key, value)| (text.piece(key), Value::from(text.piece(value)))).collect::<Map>().at(text.origin()))
}

/// Cuts `action: NAME ARGS` in two.
pub(crate) fn split_action(text: &Text) -> Result<(Text, Text)> {
    let words = split(text.trim_start()).map_err(|_| unbalanced(text))?;
    let (name, rest) = words.split_first().ok_or_else(|| Error::parse("no module/action detected in task."))?;
    Ok((text.piece(name.trim()), text.piece(rest.join(" "))))
}

fn unbalanced(text: &Text) -> Error {
    Error::parse(format!("failed at splitting arguments, either an unbalanced jinja2 block or quotes: {text}"))
        .at(text.origin())
}
