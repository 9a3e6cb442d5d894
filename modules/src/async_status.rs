use std::io::ErrorKind;

use ferrible_sdk::prelude::*;

/// Get the state of an async job, or remove its record.
///
/// # Examples
///
/// ```yaml
/// - async_status:
///     jid: "{{ upgrade.ansible_job_id }}"
///   register: job
///   until: job is finished
///   retries: 60
/// ```
///
/// # Returns
///
/// - `ansible_job_id` (str): The job's id.
/// - `started` (bool): Whether the job has started.
/// - `finished` (bool): Whether it has ended. The module's own result is then included.
/// - `erased` (str): The file that `cleanup` removed.
#[derive(Args)]
#[args(supports_check_mode)]
struct AsyncStatus {
    /// The job's id.
    jid: String,
    /// Whether to read the job's record or to remove it.
    #[arg(default = "status")]
    mode: Mode,
    #[arg(rename = "_async_dir", default = "~/.ansible_async", hidden)]
    folder: PathBuf,
}

#[derive(Choices, Clone, Copy, PartialEq)]
enum Mode {
    Status,
    Cleanup,
}

pub fn definition() -> Definition {
    Definition::new("async_status", run)
}

fn run(module: &Module, args: AsyncStatus) -> Outcome {
    let file = args.folder.join(&args.jid);
    let path = file.to_string_lossy();
    let mut known = json!({
        "started": true, "finished": true, "stdout": "", "stderr": "", "stdout_lines": [], "stderr_lines": [],
        "ansible_job_id": args.jid,
    });
    // An id often comes from a registered result, and must not lead out of the folder.
    let record = if args.jid.contains('/') { Err(ErrorKind::NotFound.into()) } else { std::fs::read(&file) };
    let record = match record {
        Err(error) if error.kind() == ErrorKind::NotFound => return module.fail_json("could not find job").with(known),
        record => record.with_context(|| format!("cannot read {path}"))?,
    };
    if args.mode == Mode::Cleanup {
        if !module.check_mode() {
            std::fs::remove_file(&file).with_context(|| format!("cannot remove {path}"))?;
        }
        return module.exit_json().with(known).with(json!({"started": false, "finished": false, "erased": path}));
    }
    known["results_file"] = path.into();
    match crate::call::parse_object(&record) {
        // The controller splits a finished command's output into lines.
        Some(record) if record.contains_key("stdout") => {
            known.as_object_mut().into_iter().for_each(|known| known.retain(|key, _| !key.ends_with("_lines")));
            module.exit_json().with(known).with(Value::Object(record))
        }
        Some(record) => module.exit_json().with(known).with(Value::Object(record)),
        None if record.is_empty() => module.exit_json().with(known).set("finished", false),
        None => {
            module.fail_json(format!("Could not parse job output: {}", String::from_utf8_lossy(&record))).with(known)
        }
    }
}
