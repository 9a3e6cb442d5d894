//! Runs a playbook on both engines, and compares what they print and what they leave on the hosts.

use std::ffi::OsString;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Result, ensure};
use clap::Args;
use ferrible_tests::{Engine, HostSet, transcript};
use similar::{ChangeTag, TextDiff};
use walkdir::WalkDir;

const RUNS: [(&str, &[&str]); 3] = [("check", &["--check", "--diff"]), ("first", &[]), ("second", &[])];
const WATCHED: [&str; 8] = ["etc", "home", "opt", "root", "srv", "usr/local", "var/spool/cron", "var/www"];
/// What differs between any two runs: generated identities and caches, and backups named by the time.
const VOLATILE_PARTS: [&str; 6] = ["machine-id", "ld.so.cache", "snakeoil", "ssl/certs/", "/.ansible", ".pwd.lock"];
const VOLATILE_ENDS: [&str; 4] = [".pyc", ".db", "~", "-"];

/// Compare ferrible with the ansible-core on PATH, on a playbook of yours (needs root)
///
/// Each gets fresh test hosts and three runs: --check --diff, a real one, and a second real one. Compared are the
/// transcripts and, after each run, the hosts' packages and configuration files.
#[derive(Args)]
pub struct Parity {
    /// The ferrible to compare
    #[arg(long, default_value = "target/debug/ferrible")]
    bin: PathBuf,
    /// How many hosts to start
    #[arg(long, default_value_t = 1)]
    hosts: usize,
    /// Also compare what each task returns
    #[arg(long)]
    results: bool,
    /// The playbook, and any options for it
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl Parity {
    pub fn run(self) -> Result<ExitCode> {
        let ferrible = Engine::ferrible(&self.bin)?;
        let expected = self.observe(&Engine::ansible_core()?)?;
        ensure!(expected.contains("\nTASK ["), "ansible-core ran no task, so there is nothing to compare");
        let actual = self.observe(&ferrible)?;
        let diff = TextDiff::from_lines(&expected, &actual);
        let differing = diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal).count();
        print!("{}", diff.unified_diff().context_radius(2).header("ansible-core", "ferrible"));
        println!("{differing} lines differ, of {}", expected.lines().count());
        Ok(if differing == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn observe(&self, engine: &Engine) -> Result<String> {
        let hosts = HostSet::up(self.hosts, false)?;
        let folder = hosts.folder()?;
        let mut seen = String::new();
        for (title, options) in RUNS {
            let mut command = hosts.command();
            command
                .args(["exec", "ansible-playbook"])
                .args(&self.arguments)
                .args(options)
                .args(self.results.then_some("-v"));
            let output = command
                .env("PATH", engine.search_path()?)
                .env("ANSIBLE_PIPELINING", "1")
                .stdin(Stdio::null())
                .output()?;
            println!("{}, {title} run: {}", engine.name(), output.status);
            seen += &format!("{title} run: {}\n", output.status);
            seen +=
                &transcript::of_playbook(&String::from_utf8_lossy(&output.stdout), self.results.then_some(&["status"]));
            for host in (1..=self.hosts).map(|number| format!("h{number}")) {
                seen.extend(
                    state(&folder, &host)?.iter().map(|line| format!("after the {title} run, {host}: {line}\n")),
                );
            }
        }
        Ok(seen)
    }
}

/// The host's packages, and the watched files that differ from the image's.
fn state(folder: &Path, host: &str) -> Result<Vec<String>> {
    let mut query = Command::new("dpkg-query");
    query.arg("--admindir").arg(folder.join(host).join("root/var/lib/dpkg")).args(["-Wf", "${Package} ${Status}\n"]);
    let mut lines: Vec<_> = String::from_utf8(query.output()?.stdout)?.lines().map(str::to_owned).collect();
    let written = folder.join(host).join("upper");
    for entry in WATCHED.iter().flat_map(|top| WalkDir::new(written.join(top)).sort_by_file_name()).flatten() {
        let path = entry.path().strip_prefix(&written)?;
        let name = format!("/{}", path.display());
        let is_volatile = VOLATILE_PARTS.iter().any(|part| name.contains(part))
            || VOLATILE_ENDS.iter().any(|end| name.ends_with(end));
        let description = describe(entry.path());
        if !is_volatile && description != describe(&folder.join("image").join(path)) {
            lines.push(format!("{name} {}", description.unwrap_or_default()));
        }
    }
    Ok(lines)
}

fn describe(path: &Path) -> Option<String> {
    let metadata = path.symlink_metadata().ok()?;
    let mut content = fs::read_link(path).map(|target| target.display().to_string()).unwrap_or_default();
    if metadata.is_file() {
        // cron heads each table with the time and a temporary name.
        let is_crontab = path.parent()?.ends_with("crontabs");
        let is_heading = |line: &[u8]| is_crontab && (line.starts_with(b"# DO NOT EDIT") || line.starts_with(b"# ("));
        let mut hasher = DefaultHasher::new();
        fs::read(path)
            .ok()?
            .split(|byte| *byte == b'\n')
            .filter(|line| !is_heading(line))
            .for_each(|line| line.hash(&mut hasher));
        content = format!("{:016x}", hasher.finish());
    }
    Some(format!("{:o} {}:{} {content}", metadata.mode(), metadata.uid(), metadata.gid()))
}
