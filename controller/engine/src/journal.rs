//! The file of handlers that are owed.
//!
//! It is a log of JSON lines: a debt, or the payment of one. Each line is one `write`, so a killed controller loses
//! nothing that it had noted, and a torn line harms no other. Runs take turns through a lock on the folder.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::PathBuf;

use ferrible_config::{Config, settings};
use ferrible_value::{Error, Result};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// The format's version is in the name, so that releases with different formats never write to one file.
const FILE: &str = "owed.v1.jsonl";

/// A notification whose handlers have not run. Text that a template produced could hold a secret, so such text is
/// kept only as a digest, and names are kept as they were written.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Debt {
    pub id: String,
    /// The playbook's folder.
    pub project: String,
    pub host: String,
    pub task: String,
    pub handlers: Vec<String>,
    /// RFC 3339.
    pub since: String,
    /// A digest of the project, the host's name and address, and the task.
    pub cause: String,
    /// A digest of the name or topic that was notified.
    pub notification: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Entry {
    Owed(Debt),
    Paid(String),
}

pub struct Journal {
    folder: PathBuf,
}

impl Journal {
    pub fn new(config: &Config) -> Journal {
        Journal { folder: config.get(&settings::HANDLER_JOURNAL_DIR) }
    }

    /// Oldest first.
    pub fn debts(&self) -> Result<Vec<Debt>> {
        self.read().map_err(|error| self.explain(error))
    }

    pub(crate) fn owe(&self, debt: &Debt) -> Result<()> {
        self.append(&[Entry::Owed(debt.clone())]).map_err(|error| self.explain(error))
    }

    pub fn forget(&self, ids: impl IntoIterator<Item = String>) -> Result<()> {
        self.append(&ids.into_iter().map(Entry::Paid).collect::<Vec<_>>()).map_err(|error| self.explain(error))
    }

    /// Makes what was noted outlast a power cut too.
    pub(crate) fn sync(&self) -> Result<()> {
        match File::open(self.folder.join(FILE)).and_then(|file| file.sync_data()) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(self.explain(error)),
            _ => Ok(()),
        }
    }

    /// Drops what has been paid.
    pub fn compact(&self) -> Result<()> {
        let compact = || {
            let _lock = self.lock()?;
            let debts: Vec<_> = self.read()?.into_iter().map(Entry::Owed).collect();
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            if !debts.is_empty() {
                file.write_all(&lines(&debts)?)?;
                file.as_file().sync_data()?;
            }
            file.persist(self.folder.join(FILE)).map(drop).map_err(|error| error.error)
        };
        compact().map_err(|error| self.explain(error))
    }

    fn lock(&self) -> io::Result<File> {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(&self.folder)?;
        let folder = File::open(&self.folder)?;
        folder.lock()?;
        Ok(folder)
    }

    fn append(&self, entries: &[Entry]) -> io::Result<()> {
        let _lock = self.lock()?;
        OpenOptions::new()
            .append(true)
            .create(true)
            .mode(0o600)
            .open(self.folder.join(FILE))?
            .write_all(&lines(entries)?)
    }

    fn read(&self) -> io::Result<Vec<Debt>> {
        let log = match fs::read(self.folder.join(FILE)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            log => log?,
        };
        let mut debts = IndexMap::new();
        for entry in log.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()) {
            match entry {
                Entry::Owed(debt) => debts.insert(debt.id.clone(), Some(debt)),
                Entry::Paid(id) => debts.insert(id, None),
            };
        }
        Ok(debts.into_values().flatten().collect())
    }

    fn explain(&self, error: io::Error) -> Error {
        Error::new(format!("Cannot use the handler journal in {}: {error}", self.folder.display()))
    }
}

/// Each entry begins its own line, whatever state the last one was left in.
fn lines(entries: &[Entry]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for entry in entries {
        bytes.push(b'\n');
        serde_json::to_writer(&mut bytes, entry)?;
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn debt(id: &str) -> Debt {
        let text = |text: &str| text.to_owned();
        Debt {
            id: text(id),
            project: text("/srv/site"),
            host: text("web1"),
            task: text("Write nginx.conf"),
            handlers: vec![text("Reload nginx")],
            since: text("2027-01-02T10:00:00Z"),
            cause: text("c"),
            notification: text("n"),
        }
    }

    #[test]
    fn version_one_opens_even_after_a_torn_line() {
        let folder = tempfile::tempdir().unwrap();
        let log = concat!(
            r#"{"owed":{"id":"a","project":"/srv/site","host":"web1","task":"Write nginx.conf","#,
            r#""handlers":["Reload nginx"],"since":"2027-01-02T10:00:00Z","cause":"c","notification":"n"}}"#,
            "\n",
            r#"{"owed":{"id":"tor"#,
        );
        fs::write(folder.path().join("owed.v1.jsonl"), log).unwrap();
        let journal = Journal { folder: folder.path().into() };
        journal.owe(&debt("b")).unwrap();
        assert_eq!(journal.debts().unwrap(), [debt("a"), debt("b")]);
    }

    #[test]
    fn runs_at_once_lose_nothing() {
        let folder = tempfile::tempdir().unwrap();
        std::thread::scope(|threads| {
            for run in 0..4 {
                let journal = Journal { folder: folder.path().into() };
                threads.spawn(move || {
                    for number in 0..10 {
                        journal.owe(&debt(&format!("kept {run} {number}"))).unwrap();
                        journal.owe(&debt(&format!("paid {run} {number}"))).unwrap();
                        journal.forget([format!("paid {run} {number}")]).unwrap();
                        journal.compact().unwrap();
                    }
                });
            }
        });
        let debts = Journal { folder: folder.path().into() }.debts().unwrap();
        assert_eq!(debts.len(), 40);
        assert!(debts.iter().all(|debt| debt.id.starts_with("kept")));
    }
}
