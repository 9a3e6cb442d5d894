//! From what a module printed to its result, as Ansible reads it.

use ferrible_value::{Map, Value, json, map, notice};

/// `output` has the process's `rc`, `stdout` and `stderr`. Where there is a result, it alone tells success from failure.
pub(super) fn result(output: &Map, interpreter: Option<&str>) -> Map {
    let [stdout, stderr] = ["stdout", "stderr"].map(|key| output.text(key).map_or("", |text| text.as_str()));
    parse(stdout).unwrap_or_else(|problem| {
        let rc = output.get("rc").and_then(Value::to_int);
        let message = match interpreter.filter(|interpreter| rc == Some(127) && stderr.contains(interpreter)) {
            Some(interpreter) => format!("The module interpreter '{interpreter}' was not found."),
            None => format!("Module result deserialization failed: {problem}"),
        };
        map! { "failed" => true, "msg" => message, "module_stdout" => stdout, "module_stderr" => stderr, "rc" => rc }
    })
}

/// The result runs from the first line that begins with a brace to the last that ends with one.
fn parse(stdout: &str) -> Result<Map, String> {
    let lines: Vec<&str> = stdout.split_inclusive('\n').collect();
    let first =
        lines.iter().position(|line| line.trim_start().starts_with('{')).ok_or("No start of json char found")?;
    let length =
        lines[first..].iter().rposition(|line| line.trim_end().ends_with('}')).ok_or("No end of json char found")? + 1;
    let (object, junk) = lines[first..].split_at(length);
    let parsed = json::parse(&object.concat()).map_err(|error| error.to_string())?;
    if junk.iter().any(|line| !line.trim().is_empty()) {
        notice::warn(format_args!("Module invocation had junk after the JSON data: {}", junk.concat().trim()));
    }
    let mut result = parsed.as_map().cloned().unwrap_or_default();
    // What a module printed before it failed is often the only clue.
    let before = lines[..first].concat();
    if result.flag("failed") && !before.trim().is_empty() {
        result.set_default("module_stdout", before);
    }
    Ok(result)
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_before_a_result_are_kept_only_when_it_failed() {
        let kept = |stdout| super::parse(stdout).unwrap().text("module_stdout").map(ToString::to_string);
        assert_eq!(kept("hello\n{\"failed\": true}\n").as_deref(), Some("hello\n"));
        assert_eq!(kept("hello\n{\"changed\": true}\n"), None);
    }
}
