//! The diff of a file that is about to be replaced.

use std::fs::{self, File};
use std::io::Read;

use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::text;

use super::{Contents, Copier, Source};
use crate::text_of;

/// Whether a file has a zero byte near its start.
pub fn looks_binary(file: &File) -> bool {
    let mut start = Vec::new();
    file.take(8192).read_to_end(&mut start).is_ok() && start.contains(&0)
}

impl Copier<'_> {
    /// Both sides' text, or in place of a side the reason why it isn't shown.
    pub fn preview(&self, source: &Source, label: &Path, dest: &Path) -> Result<Value> {
        let too_large = |size| self.max_diff_size > 0 && size > self.max_diff_size;
        let mut diff = json!({});
        match ferrible_sdk::files::real_path(dest).and_then(fs::metadata).ok().filter(fs::Metadata::is_file) {
            None => diff["before"] = "".into(),
            Some(_) if looks_binary(&File::open(dest)?) => diff["dst_binary"] = 1.into(),
            Some(found) if too_large(found.len()) => diff["dst_larger"] = self.max_diff_size.into(),
            Some(_) => {
                diff["before_header"] = text_of(dest).into();
                diff["before"] = text::from_bytes(&fs::read(dest)?).into();
            }
        }
        if too_large(source.entry.size) {
            diff["src_larger"] = self.max_diff_size.into();
            return Ok(diff);
        }
        let mut content = Vec::new();
        Contents::of(&[source])?.next(source)?.read_to_end(&mut content)?;
        if content.contains(&0) {
            diff["src_binary"] = 1.into();
        } else {
            diff["after_header"] = text_of(label).into();
            diff["after"] = text::from_bytes(&content).into();
        }
        Ok(diff)
    }
}
