//! Copying one file.

use ferrible_sdk::files::{Algorithm, Changes, Install, Staged};
use ferrible_sdk::prelude::*;

use super::{Contents, Copier, Source};
use crate::editing::with_backup;
use crate::text_of;

/// What was done with one file, or in check mode would be.
#[derive(Default)]
pub struct Copied {
    pub dest: PathBuf,
    pub written: bool,
    attributes: Changes,
    checksum: String,
    md5: Option<String>,
    backup: Option<PathBuf>,
}

impl Copied {
    /// Makes sure of `md5sum`, which results have even when nothing was written if the source is on the host.
    pub fn add_md5(&mut self, source: &Path) -> Result<()> {
        if self.md5.is_none() {
            self.md5 = Some(Algorithm::Md5.of_file(source)?);
        }
        Ok(())
    }

    pub fn into_report(self) -> Report {
        let mut report = Report::new().changed(self.written || self.attributes.any());
        if let Some(md5) = self.md5 {
            report.insert("md5sum", md5);
        }
        with_backup(report, self.backup.as_deref()).set("dest", text_of(&self.dest)).set("checksum", self.checksum)
    }
}

impl Copier<'_> {
    /// Installs `source`, whose checksum is known, at `dest`.
    pub fn single(&self, source: &Source, dest: &Path, expected: Option<&str>) -> Result<Copied> {
        let dest = self.resolve(dest)?;
        let written = !source.is_at(&dest)?;
        self.carry_out(source, dest, written, expected)
    }

    /// As [`single`](Self::single), with the diff and the result that a file from the controller has.
    pub(super) fn single_from_controller(
        &self,
        source: &Source,
        src: Option<&Path>,
        dest: &Path,
        expected: Option<&str>,
    ) -> Outcome {
        let target = self.resolve(dest)?;
        let written = !source.is_at(&target)?;
        let mut diff = json!([]);
        if written && self.module.diff_mode() {
            diff = json!([self.preview(source, src.unwrap_or(dest), dest)?]);
        }
        if written && self.module.check_mode() {
            return Ok(Report::new().changed(true).set("diff", diff));
        }

        let checksum = &source.entry.checksum;
        let copied =
            self.carry_out(source, target, written, expected).map_err(|error| error.set("checksum", checksum))?;
        let path = text_of(&copied.dest);
        if written {
            return Ok(copied.into_report().set("src", text_of(src.unwrap_or(dest))).set("diff", diff));
        }
        if self.module.diff_mode() {
            let [mut before, mut after] = [&copied.attributes.before, &copied.attributes.after].map(|side| json!(side));
            (before["path"], after["path"]) = (json!(path), json!(path));
            diff = json!({"before": before, "after": after});
        }
        Ok(copied.into_report().set("path", path).set("diff", diff))
    }

    fn carry_out(&self, source: &Source, dest: PathBuf, written: bool, expected: Option<&str>) -> Result<Copied> {
        let mut copied = Copied { written, checksum: source.entry.checksum.clone(), dest, ..Copied::default() };
        let attributes = self.attributes_for(source);
        let mismatch = |found: &str, expected: &str| {
            let error = Error::new("Copied file does not match the expected checksum. Transfer failed.");
            Err(error.set("checksum", found).set("expected_checksum", expected))
        };
        match expected.filter(|expected| !expected.is_empty() && *expected != copied.checksum) {
            Some(expected) if written => return mismatch(&copied.checksum, expected),
            _ if !written => copied.attributes = attributes.apply(self.module, &copied.dest)?,
            _ if self.module.check_mode() => {}
            _ => {
                if let Some(folder) = copied.dest.parent().filter(|folder| *folder != Path::new("") && !folder.is_dir())
                {
                    bail!("Destination directory {} does not exist", text_of(folder));
                }
                let mut staged = Staged::new(&copied.dest, &attributes)?;
                let mut hashers = [Algorithm::Sha1, Algorithm::Md5].map(Algorithm::hasher);
                let mut inspect = |bytes: &[u8]| hashers.iter_mut().for_each(|hasher| hasher.update(bytes));
                staged.receive(Contents::of(&[source])?.next(source)?, &mut inspect)?;
                let [sha1, md5] = hashers.map(|hasher| hasher.finish());
                // The source changed while it was being read.
                if sha1 != copied.checksum {
                    return mismatch(&sha1, &copied.checksum);
                }
                copied.md5 = Some(md5);
                copied.backup = Install { attributes, ..self.install.clone() }.commit(self.module, staged)?;
            }
        }
        Ok(copied)
    }
}
