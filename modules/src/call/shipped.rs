//! Runs a user's binary or script.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use ferrible_protocol::Shipped;
use ferrible_sdk::command::Command;
use ferrible_sdk::pycompat::text::to_os;
use ferrible_sdk::{Fields, Value, json};

use crate::folder::{make_private, write_new};

/// With `as_module`, the result is the JSON object that the program prints. Otherwise the controller looks for it.
pub fn run(shipped: Shipped, program: &Path, temp_dir: &Path, as_module: bool) -> io::Result<Vec<u8>> {
    let words = |words: &[String]| words.iter().map(|word| to_os(word).into_owned()).collect::<Vec<OsString>>();
    let mut command =
        Command::new([words(&shipped.interpreter), vec![program.into()], words(&shipped.arguments)].concat());
    if let Some(content) = &shipped.args_file {
        let file = temp_dir.join("args");
        make_private(temp_dir)?;
        write_new(&file, content, 0o600)?;
        command = command.arg(file);
    }
    if let Some(content) = shipped.stdin {
        command = command.stdin(content);
    }
    let (rc, stdout, stderr) = match command.run() {
        Ok(output) => (output.rc, output.stdout, output.stderr),
        // As a shell reports a missing interpreter.
        Err(mut error) => {
            let cause = error.report_mut().get("exception").and_then(Value::as_str).map(str::to_owned);
            (127, String::new(), cause.unwrap_or_else(|| error.to_string()))
        }
    };
    let output = json!({"rc": rc, "stdout": stdout, "stderr": stderr});
    Ok(serde_json::to_vec(&if as_module { module_result(output) } else { output })?)
}

/// From `rc`, `stdout` and `stderr`.
pub fn module_result(output: Value) -> Value {
    let Some(mut result) = printed_object(output["stdout"].as_str().unwrap_or_default()) else {
        return json!({
            "failed": true, "msg": "The module printed no JSON object.",
            "rc": output["rc"], "module_stdout": output["stdout"], "module_stderr": output["stderr"],
        });
    };
    if output["stderr"].as_str().is_some_and(|said| !said.is_empty()) {
        result["stderr"] = output["stderr"].clone();
    }
    result
}

/// A module may print other lines before and after its result.
fn printed_object(stdout: &str) -> Option<Value> {
    let start = if stdout.starts_with('{') { 0 } else { stdout.find("\n{")? };
    let end = stdout.rfind('}')?;
    let mut result = super::parse_object(stdout.get(start..=end)?.as_bytes())?;
    let junk = stdout[end + 1..].trim();
    if !junk.is_empty()
        && let Value::Array(warnings) = result.entry("warnings").or_insert(json!([]))
    {
        warnings.push(format!("Module invocation had junk after the JSON data: {junk}").into());
    }
    Some(result.into())
}
