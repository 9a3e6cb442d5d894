//! Times each tag of `xtask/bench/wide/tasks.yml`, and each command, at a tenth of its size and at all of it.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use ferrible_tests::{HostSet, checkout};
use tempfile::TempDir;

use super::measure::{self, Run};
use super::workloads::{write_noise, write_racks, write_tree};

const SCALES: [usize; 2] = [1, 10];
/// Ten times the input may take this many times as long before it counts as growing too fast.
const MOST_GROWTH: f64 = 15.0;

/// What follows the binary's name. `{scratch}` and `{bench}` stand for those folders.
const COMMANDS: [(&str, &str); 9] = [
    ("version", "--version"),
    ("adhoc-local", "adhoc localhost -m ping"),
    ("adhoc-ssh", "adhoc all -m command -a uptime"),
    ("doc", "doc --list"),
    ("config", "config dump"),
    ("inventory", "inventory -i {scratch}/racks.ini --list"),
    ("vault", "vault encrypt --vault-password-file {scratch}/password --output {scratch}/sealed {scratch}/lines"),
    ("list-tasks", "playbook --list-tasks {scratch}/many-play.yml"),
    ("logic", "playbook -i {scratch}/fleet.ini -f 50 {bench}/logic.yml"),
];

/// Returns whether everything ran, and grew no faster than its input.
pub fn run(binary: &str, wanted: &[String], limit: u32) -> Result<bool> {
    let bench = checkout().join("xtask/bench");
    let play = "playbook --vault-password-file {scratch}/password -e scratch={scratch} -e scale={scale}";
    let tagged = tags(binary, &bench.join("wide/tasks.yml"))?.into_iter().map(|tag| {
        let inventory = if tag == "hostvars" { "-i {scratch}/racks.ini" } else { "" };
        let line = format!("{play} {inventory} {{bench}}/wide/tasks.yml --tags {tag}");
        (tag, line)
    });
    let mut items: Vec<_> =
        COMMANDS.iter().map(|&(name, line)| (name.to_owned(), line.to_owned())).chain(tagged).collect();
    items.retain(|(name, _)| wanted.is_empty() || wanted.contains(name));
    ensure!(items.len() >= wanted.len(), "not all of {wanted:?} are commands or tags of the wide timings");

    let [small, large] = SCALES.map(|scale| Stage::new(binary, &bench, scale, limit));
    let (small, large) = (small?, large?);
    let prepare = format!("{play} {{bench}}/wide/prepare.yml");
    small.once(&prepare).and_then(|_| large.once(&prepare)).context("preparing the inputs")?;

    println!("{:16}{:>20}{:>20}{:>9}{:>10}", "", "a tenth: first again", "whole: first again", "growth", "peak");
    let mut holds = true;
    for (name, line) in items {
        match small.twice(&line).and_then(|tenth| Ok((tenth, large.twice(&line)?))) {
            Ok((tenth, whole)) => {
                let growth = f64::max(whole[0].seconds / tenth[0].seconds, whole[1].seconds / tenth[1].seconds);
                let times: String = tenth.iter().chain(&whole).map(|run| format!("{:8.3} s", run.seconds)).collect();
                let verdict = if growth > MOST_GROWTH { "  grows too fast" } else { "" };
                println!("{name:16}{times}{growth:8.1}x{:6.0} MiB{verdict}", whole[0].peak_mib.max(whole[1].peak_mib));
                holds &= growth <= MOST_GROWTH;
            }
            Err(error) => {
                println!("{name:16}failed: {error:#}");
                holds = false;
            }
        }
    }
    Ok(holds)
}

fn tags(binary: &str, playbook: &Path) -> Result<Vec<String>> {
    let listed = Command::new(binary).args(["playbook", "--list-tags"]).arg(playbook).output()?;
    ensure!(listed.status.success(), "{}", String::from_utf8_lossy(&listed.stderr));
    let listed = String::from_utf8(listed.stdout)?;
    let lists = listed.lines().filter_map(|line| line.trim().strip_prefix("TASK TAGS: [")?.strip_suffix(']'));
    Ok(lists.flat_map(|list| list.split(", ")).map(str::to_owned).collect())
}

/// A host, and inputs of one size.
struct Stage<'a> {
    binary: &'a str,
    bench: &'a Path,
    scale: usize,
    limit: u32,
    scratch: TempDir,
    hosts: HostSet,
}

impl<'a> Stage<'a> {
    fn new(binary: &'a str, bench: &'a Path, scale: usize, limit: u32) -> Result<Self> {
        let scratch = TempDir::new()?;
        write_tree(&scratch.path().join("tree"), 1000 * scale)?;
        write_noise(&scratch.path().join("large.bin"), 205 * scale)?;
        write_racks(&scratch.path().join("racks.ini"), 500 * scale)?;
        write_racks(&scratch.path().join("fleet.ini"), 5000 * scale)?;
        std::fs::write(scratch.path().join("password"), "bench")?;
        Ok(Self { binary, bench, scale, limit, scratch, hosts: HostSet::up(1, false)? })
    }

    fn once(&self, line: &str) -> Result<Run> {
        let fill = |word: &str| {
            let word = word.replace("{scratch}", &self.scratch.path().to_string_lossy());
            word.replace("{bench}", &self.bench.to_string_lossy()).replace("{scale}", &self.scale.to_string())
        };
        let words: Vec<_> = [self.binary.to_owned()].into_iter().chain(line.split_whitespace().map(fill)).collect();
        measure::once(&self.hosts, "exec", &words, self.limit)
    }

    /// The first run changes the host, and the second finds nothing to do.
    fn twice(&self, line: &str) -> Result<[Run; 2]> {
        Ok([self.once(line)?, self.once(line)?])
    }
}
