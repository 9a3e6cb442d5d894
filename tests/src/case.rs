//! Finding cases, and comparing or recording their transcripts.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use similar::TextDiff;
use walkdir::WalkDir;

use crate::{Engine, checkout, run};

const SCRIPT: &str = "run.sh";
const PLAYBOOK: &str = "playbook.yml";
const EXPECTED: &str = "expected.txt";

/// A folder under `tests/` that holds a script or a playbook.
pub struct Case {
    name: String,
    folder: PathBuf,
}

impl Case {
    pub fn all() -> Result<Vec<Self>> {
        let tests = checkout().join("tests");
        let mut folders = ["cases", "hosts", "python"].map(|name| tests.join(name)).to_vec();
        folders.retain(|folder| folder.exists());
        Self::under(&folders)
    }

    /// The cases at or below `folders`.
    pub fn under(folders: &[PathBuf]) -> Result<Vec<Self>> {
        let tests = checkout().join("tests").canonicalize()?;
        let mut cases = Vec::new();
        for folder in folders {
            let top = folder.canonicalize().with_context(|| format!("no folder {}", folder.display()))?;
            let before = cases.len();
            let mut walk = WalkDir::new(top).sort_by_file_name().into_iter();
            while let Some(entry) = walk.next() {
                let folder = entry?.into_path();
                if folder.join(SCRIPT).is_file() || folder.join(PLAYBOOK).is_file() {
                    let name = folder.strip_prefix(&tests).context("a case must be under tests/")?;
                    cases.push(Self { name: name.display().to_string(), folder });
                    walk.skip_current_dir();
                }
            }
            ensure!(cases.len() > before, "no {PLAYBOOK} or {SCRIPT} at or below {}", folder.display());
        }
        Ok(cases)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn needs_hosts(&self) -> bool {
        self.name.starts_with("hosts/")
    }

    /// What must be asked for to have the case run: `python`, `hosts`, or nothing.
    pub fn suite(&self) -> Option<&'static str> {
        let needs_python = self.name.trim_start_matches("hosts/").starts_with("python/");
        if needs_python { Some("python") } else { self.needs_hosts().then_some("hosts") }
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn script(&self) -> Result<String> {
        let path = self.folder.join(SCRIPT);
        Ok(if path.exists() { fs::read_to_string(path)? } else { format!("play {PLAYBOOK}\n") })
    }

    /// Fails, showing the difference, unless `engine` gives the recorded transcript.
    pub fn check(&self, engine: &Engine) -> Result<()> {
        let recorded = fs::read_to_string(self.folder.join(EXPECTED))
            .with_context(|| format!("no {EXPECTED}: run `cargo xtask record tests/{}`", self.name))?;
        let (_source, expected) = recorded.split_once('\n').unwrap_or_default();
        let run = run::run(self, engine)?;
        if run.transcript != expected {
            let diff = TextDiff::from_lines(expected, &run.transcript);
            bail!("{}\n{}", diff.unified_diff().header("expected", "actual"), run.keep_log(self)?);
        }
        Ok(())
    }

    /// Writes the transcript that `engine` gives, and returns a summary to judge it by.
    pub fn record(&self, engine: &Engine) -> Result<String> {
        let run = run::run(self, engine)?;
        let log = run.keep_log(self)?;
        ensure!(!run.transcript.is_empty(), "the case printed nothing; {log}");
        fs::write(self.folder.join(EXPECTED), format!("# Recorded from {}\n{}", engine.name(), run.transcript))?;
        let exits: Vec<_> = run.transcript.lines().filter(|line| line.starts_with("exit ")).collect();
        Ok(format!("{} lines, [{}]; {log}", run.transcript.lines().count(), exits.join(", ")))
    }
}
