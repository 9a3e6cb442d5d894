//! Read a file, work out its next version, save it: the frame of every module that edits one.

use std::borrow::Cow;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::{Changes, Install, Staged, backup_local, real_path};
use crate::pycompat::text;
use crate::{Context, Diff, Module, Result};

/// A file as it was read. A link is followed, so saving changes its target and keeps the link.
pub struct Edit {
    path: PathBuf,
    real: PathBuf,
    before: Option<Vec<u8>>,
}

/// What [`Edit::save`] did, or in check mode would do.
#[derive(Debug, Default)]
pub struct Saved {
    pub content_changed: bool,
    pub attributes: Changes,
    pub backup: Option<PathBuf>,
}

impl Saved {
    pub fn changed(&self) -> bool {
        self.content_changed || self.attributes.any()
    }
}

impl Edit {
    /// Reads the file. One that is missing is empty, and is created when saved.
    pub fn open(path: &Path) -> Result<Edit> {
        let unreadable = || format!("cannot read {}", path.display());
        let real = real_path(path).with_context(unreadable)?;
        let before = match fs::read(&real) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(read.with_context(unreadable)?),
        };
        Ok(Edit { path: path.to_owned(), real, before })
    }

    /// Makes saving replace a link at the path with a file, and leave its target alone.
    pub fn replacing_link(self) -> Edit {
        Edit { real: self.path.clone(), ..self }
    }

    pub fn exists(&self) -> bool {
        self.before.is_some()
    }

    pub fn bytes(&self) -> &[u8] {
        self.before.as_deref().unwrap_or_default()
    }

    /// The content as text. Bytes that aren't UTF-8 survive the way back through [`save_text`](Self::save_text).
    pub fn text(&self) -> Cow<'_, str> {
        text::from_bytes(self.bytes())
    }

    /// The diff from the file as read to `after`, with the path as both headers.
    pub fn diff(&self, after: &str) -> Diff {
        let header = text::from_os(self.path.as_os_str());
        Diff::new(&*self.text(), after).headers(&*header, &*header)
    }

    pub fn save_text(&self, module: &Module, after: &str, install: &Install) -> Result<Saved> {
        self.save(module, &text::to_bytes(after), install)
    }

    /// Installs `after` if it differs or the file is missing (making its folders), and applies the attributes.
    /// In check mode nothing is touched.
    pub fn save(&self, module: &Module, after: &[u8], install: &Install) -> Result<Saved> {
        let attributes = &install.attributes;
        if self.before.as_deref() == Some(after) {
            return Ok(Saved { attributes: attributes.apply(module, &self.real)?, ..Saved::default() });
        }
        let mut saved =
            Saved { content_changed: true, attributes: attributes.converge(&self.real, true)?, backup: None };
        if module.check_mode() {
            return Ok(saved);
        }
        if fs::metadata(&self.real).is_ok_and(|found| !found.is_file()) {
            crate::bail!("{} is not a regular file", self.path.display());
        }
        if let Some(folder) = self.real.parent().filter(|_| !self.exists()) {
            fs::create_dir_all(folder).with_context(|| format!("Error creating {}", folder.display()))?;
        }
        let staged = Staged::with_content(&self.real, after, attributes)?;
        if !self.exists() {
            saved.attributes = attributes.compare_open(staged.file())?;
        }
        install.validate(module, &staged)?;
        if install.backup {
            saved.backup = backup_local(&self.path)?;
        }
        staged.commit(attributes)?;
        Ok(saved)
    }
}
