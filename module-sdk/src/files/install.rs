//! The steps around replacing a file: validate the new content, back up the old, then swap.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use super::{Attributes, Staged, backup_local};
use crate::command::Command;
use crate::pycompat::{path, shell, text};
use crate::{Context, Error, Fields, Module, Result, bail};

/// How a new version of a file is put in place. The default keeps the attributes, and has no backup or validation.
#[derive(Clone, Debug, Default)]
pub struct Install {
    pub attributes: Attributes,
    pub backup: bool,
    pub validator: Option<Validator>,
}

/// A `validate` option: a command that must accept a file before it is installed.
#[derive(Clone, Debug)]
pub struct Validator {
    words: Vec<String>,
    /// Whether a failure's message holds the exit code and error output, or is the bare `failed to validate`.
    pub detailed: bool,
}

impl Validator {
    pub fn parse(command: Option<&str>) -> Result<Option<Validator>> {
        match command {
            None | Some("") => Ok(None),
            Some(command) if command.contains("%s") => {
                let words =
                    shell::split(command).with_context(|| format!("Invalid command syntax in validate: {command}"))?;
                Ok(Some(Validator { words, detailed: true }))
            }
            Some(command) => bail!("validate must contain %s: {command}"),
        }
    }

    /// Runs the command on a private copy, which has the final owner, mode and extension.
    fn check(&self, module: &Module, staged: &Staged, attributes: &Attributes) -> Result<()> {
        let mut candidate = module.tmpdir()?.join(".source");
        candidate.set_extension(staged.dest().extension().unwrap_or_default());
        let outcome = copy_out(staged, &candidate)
            .with_context(|| format!("cannot write {}", candidate.display()))
            .and_then(|copy| attributes.dress(&copy))
            .and_then(|()| self.run(&candidate));
        let _ = fs::remove_file(&candidate);
        outcome
    }

    fn run(&self, candidate: &Path) -> Result<()> {
        let name = text::from_os(candidate.as_os_str());
        let fill = |word: &String| {
            path::expand(word).split("%%").map(|part| part.replace("%s", &name)).collect::<Vec<_>>().join("%")
        };
        let output = Command::new(self.words.iter().map(fill)).run().map_err(|error| error.to_string())?;
        if output.rc == 0 {
            return Ok(());
        }
        Err(match self.detailed {
            true => Error::new(format!("failed to validate: rc:{} error:{}", output.rc, output.stderr)),
            false => Error::new("failed to validate")
                .set("exit_status", output.rc)
                .set("stdout", output.stdout)
                .set("stderr", output.stderr),
        })
    }
}

fn copy_out(staged: &Staged, path: &Path) -> io::Result<File> {
    let mut copy = File::options().write(true).create_new(true).mode(0o600).open(path)?;
    let mut content = staged.file();
    content.rewind()?;
    io::copy(&mut content, &mut copy)?;
    Ok(copy)
}

impl Install {
    /// Validates, backs up and commits. Gives the backup's path, if one was made.
    pub fn commit(&self, module: &Module, staged: Staged) -> Result<Option<PathBuf>> {
        self.validate(module, &staged)?;
        let backup = if self.backup { backup_local(staged.dest())? } else { None };
        staged.commit(&self.attributes)?;
        Ok(backup)
    }

    /// Fails if there is a validator and it refuses the content.
    pub fn validate(&self, module: &Module, staged: &Staged) -> Result<()> {
        self.validator.as_ref().map_or(Ok(()), |validator| validator.check(module, staged, &self.attributes))
    }
}
