//! Reduces a playbook run's output to what two engines must agree on, in a steady order.

use std::fmt::Write;

use serde_json::Value;

const BANNERS: [&str; 5] = ["PLAY [", "PLAY RECAP ", "TASK [", "RUNNING HANDLER [", "NO MORE HOSTS LEFT "];
const STATUSES: [&str; 6] = ["ok: [", "changed: [", "skipping: [", "failed: [", "fatal: [", "FAILED - RETRYING: ["];
/// Result keys whose values differ between any two runs.
const VARYING: [&str; 21] = [
    "ansible_job_id",
    "atime",
    "backup",
    "backup_file",
    "cache_update_time",
    "ctime",
    "date",
    "delta",
    "dev",
    "elapsed",
    "end",
    "etag",
    "exception",
    "expires",
    "extract_results",
    "inode",
    "last_modified",
    "mtime",
    "results_file",
    "src",
    "start",
];

/// The transcript of a case's script: its own output, and between the prelude's marks that of playbook runs.
pub(crate) fn of_script(output: &str) -> String {
    let reduce = |(index, part): (usize, &str)| match part.split_once('\n') {
        Some((form, run)) if index % 2 == 1 => {
            let masked: Option<Vec<_>> = form.strip_prefix("results").map(|keys| keys.split_whitespace().collect());
            of_playbook(run, masked.as_deref())
        }
        _ => part.to_owned(),
    };
    output.split('\x1e').enumerate().map(reduce).collect()
}

/// Each banner, then its statuses by host. A failure's result is left out, since its words are the engine's own,
/// unless `results` is given: then all are kept, but for the values of the keys that it names and those that vary.
pub fn of_playbook(output: &str, results: Option<&[&str]>) -> String {
    let mut transcript = Transcript::default();
    let mut lines = output.lines();
    while let Some(line) = lines.next() {
        if BANNERS.iter().any(|banner| line.starts_with(banner)) && line.ends_with('*') {
            transcript.banner(line.trim_end_matches('*').trim_end());
        } else if STATUSES.iter().any(|status| line.starts_with(status)) {
            let mut status = line.to_owned();
            if line.ends_with("=> {") {
                status.extend(lines.by_ref().take_while(|line| *line != "}"));
                status.push('}');
            }
            let host = line.split(['[', ']', ' ']).skip_while(|word| !word.ends_with(':')).nth(2);
            transcript.entry(host.unwrap_or_default(), &steady_status(&status, results));
        } else if let Some(included) = line.strip_prefix("included: ") {
            transcript.entry("~", &steady_include(included));
        } else if let Some((host, counts)) = line.split_once(" : ok=").filter(|_| transcript.in_recap) {
            let counts: Vec<_> = counts.split_whitespace().collect();
            transcript.entry(host, &format!("{}: ok={}", host.trim_end(), counts.join(" ")));
        } else if line == "skipping: no hosts matched" {
            transcript.entry("", line);
        } else if line == "...ignoring" {
            transcript.append(line);
        } else {
            transcript.other(line);
        }
    }
    transcript.end_section();
    transcript.text
}

#[derive(Default)]
struct Transcript {
    text: String,
    /// The current section's entries, each with its host.
    entries: Vec<(String, String)>,
    /// A diff is printed before the status that names its host.
    diff: Option<String>,
    in_recap: bool,
}

impl Transcript {
    fn banner(&mut self, title: &str) {
        self.end_section();
        self.in_recap = title == "PLAY RECAP";
        let _ = writeln!(self.text, "{title}");
    }

    fn entry(&mut self, host: &str, line: &str) {
        let diff = self.diff.take().unwrap_or_default();
        self.entries.push((host.to_owned(), format!("  {line}\n{diff}")));
    }

    fn append(&mut self, line: &str) {
        if let Some((_, entry)) = self.entries.last_mut() {
            let _ = writeln!(entry, "  {line}");
        }
    }

    fn other(&mut self, line: &str) {
        if line.starts_with("--- before") || line.starts_with("+++ after") {
            self.diff.get_or_insert_default();
        } else if let Some(diff) = self.diff.as_mut().filter(|_| line.starts_with(['+', '-'])) {
            let _ = writeln!(diff, "    {line}");
        }
    }

    fn end_section(&mut self) {
        self.entries.sort_by(|a, b| a.0.cmp(&b.0));
        self.text.extend(self.entries.drain(..).map(|(_, entry)| entry).chain(self.diff.take()));
    }
}

fn steady_status(line: &str, results: Option<&[&str]>) -> String {
    let parsed = line.match_indices("=> {").find_map(|(at, _)| {
        let result: Value = serde_json::from_str(&line[at + 3..]).ok()?;
        Some((line[..at].trim_end(), result))
    });
    match parsed {
        Some((status, _)) if results.is_none() && status.starts_with("fa") => status.to_owned(),
        Some((status, mut result)) => {
            steady_result(&mut result, results);
            format!("{status} => {result}")
        }
        None => line.trim_end().to_owned(),
    }
}

fn steady_result(value: &mut Value, mask: Option<&[&str]>) {
    match value {
        Value::Object(map) => {
            // Only an engine that runs modules in Python has one to discover.
            let facts = map.get_mut("ansible_facts").and_then(Value::as_object_mut);
            if facts.is_some_and(|facts| facts.remove("discovered_interpreter_python").is_some() && facts.is_empty()) {
                map.remove("ansible_facts");
            }
            // A systemd unit's properties are full of times and process ids.
            if let Some(status) = map.get_mut("status").filter(|status| status.get("ActiveState").is_some()) {
                *status = serde_json::json!({"ActiveState": status["ActiveState"], "Id": status["Id"]});
            }
            map.sort_keys();
            // A folder's size depends on the file system.
            let is_folder = map.get("state").is_some_and(|state| state == "directory");
            for (key, item) in map {
                let varies =
                    |more: &[&str]| VARYING.iter().chain(more).any(|name| name == key) || is_folder && key == "size";
                if mask.is_some_and(varies) {
                    *item = "*".into();
                }
                steady_result(item, mask);
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| steady_result(item, mask)),
        _ => {}
    }
}

/// `FILE for h2, h1 => (item=x)`, with the hosts in order.
fn steady_include(line: &str) -> String {
    let (head, item) = line.split_at(line.find(" => (").unwrap_or(line.len()));
    let (file, hosts) = head.rsplit_once(" for ").unwrap_or((head, ""));
    let mut hosts: Vec<_> = hosts.split(", ").collect();
    hosts.sort_unstable();
    format!("included: {file} for {}{item}", hosts.join(", "))
}

#[cfg(test)]
mod tests {
    use super::of_playbook;

    #[test]
    fn orders_hosts_and_keeps_each_diff_with_its_status() {
        let output = "TASK [t] ***\n--- before\n+++ after\n@@ -1 +1 @@\n-a\n+b\n\nchanged: [h2] => (item=z)\n\
            ok: [h1 -> h2] => {\n    \"msg\": \"hi\"\n}\nok: [h2] => (item=a)\n\
            [ERROR]: words\nfatal: [h0]: FAILED! => {\"msg\": \"words\"}\n...ignoring\n";
        let expected = "TASK [t]\n  fatal: [h0]: FAILED!\n  ...ignoring\n  ok: [h1 -> h2] => {\"msg\":\"hi\"}\n  \
            changed: [h2] => (item=z)\n    -a\n    +b\n  ok: [h2] => (item=a)\n";
        assert_eq!(of_playbook(output, None), expected);
    }
}
