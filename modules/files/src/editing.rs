//! What lineinfile, blockinfile and replace share: their common options, and a decoded file to work on.

use std::borrow::Cow;

use ferrible_sdk::files::{Attributes, Edit, FileArgs, Install, Saved, Validator};
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::codec::Codec;
use ferrible_sdk::pycompat::regex::Regex;
use ferrible_sdk::pycompat::text;

use crate::text_of;

/// The `rc` of a failure because the path is a folder.
const IS_DIRECTORY: i32 = 256;
/// The `rc` of a failure because the file is missing.
pub const MISSING: i32 = 257;

#[derive(Choices, Clone, Copy, PartialEq)]
pub enum State {
    Absent,
    Present,
}

#[derive(Args)]
pub struct EditArgs {
    /// The file to change. A link is followed.
    #[arg(aliases = ["dest", "destfile", "name"])]
    pub path: PathBuf,
    /// Keep a dated copy of the file before changing it.
    #[arg(default = false)]
    backup: bool,
    /// A command that must accept the new content before it is installed; `%s` stands for a file that holds it.
    validate: Option<String>,
    /// The file's encoding.
    #[arg(default = "utf-8")]
    encoding: String,
    #[arg(flatten)]
    file: FileArgs,
}

/// A text file, with the options that say how to save it.
pub struct Document<'a> {
    args: &'a EditArgs,
    edit: Edit,
    codec: Codec,
}

impl EditArgs {
    pub fn open(&self) -> Result<Document<'_>> {
        if self.path.is_dir() {
            return Err(Error::new(format!("Path {} is a directory !", self.name())).set("rc", IS_DIRECTORY));
        }
        Ok(Document { args: self, codec: Codec::named(&self.encoding)?, edit: Edit::open(&self.path)? })
    }

    pub fn name(&self) -> String {
        text_of(&self.path)
    }
}

impl Document<'_> {
    pub fn exists(&self) -> bool {
        self.edit.exists()
    }

    pub fn text(&self) -> Result<Cow<'_, str>> {
        self.codec.decode(self.edit.bytes()).with_context(|| format!("cannot read {}", self.args.name()))
    }

    /// The text with CRLF read as LF. Like ansible-core, a change then writes LF throughout.
    pub fn text_with_plain_newlines(&self) -> Result<Cow<'_, str>> {
        let text = self.text()?;
        Ok(if text.contains("\r\n") { text.replace("\r\n", "\n").into() } else { text })
    }

    /// As [`save`](Self::save), but if the path is a link, the attributes are the link's. So it is with ansible-core's
    /// lineinfile and blockinfile.
    pub fn save_through_link(&self, module: &Module, changed: Option<&str>) -> Result<Saved> {
        let attributes = self.args.file.resolve(module)?;
        if !self.args.path.is_symlink() {
            return self.install(module, changed, attributes);
        }
        let mut kept = Attributes::default();
        kept.unsafe_writes = attributes.unsafe_writes;
        let saved = self.install(module, changed, kept)?;
        Ok(Saved { attributes: attributes.apply(module, &self.args.path)?, ..saved })
    }

    /// Saves new content if there is any, and applies the attributes either way.
    pub fn save(&self, module: &Module, changed: Option<&str>) -> Result<Saved> {
        self.install(module, changed, self.args.file.resolve(module)?)
    }

    fn install(&self, module: &Module, changed: Option<&str>, attributes: Attributes) -> Result<Saved> {
        let install = Install {
            attributes,
            backup: self.args.backup,
            validator: Validator::parse(self.args.validate.as_deref())?,
        };
        match changed {
            Some(content) => self.edit.save(module, &self.codec.encode(content)?, &install),
            None if self.exists() => self.edit.save(module, self.edit.bytes(), &install),
            None => Ok(Saved::default()),
        }
    }

    /// The result of lineinfile and blockinfile, whose diff has a part for the content and one for the attributes.
    pub fn report(&self, module: &Module, message: &str, before: &str, after: Option<&str>, saved: &Saved) -> Report {
        let (before, after) = if module.diff_mode() { (before, after.unwrap_or(before)) } else { ("", "") };
        let part = |about: &str, mut sides: Value| {
            let header = format!("{} ({about})", self.args.name());
            (sides["before_header"], sides["after_header"]) = (header.clone().into(), header.into());
            sides
        };
        let attributes = match saved.attributes.any() {
            true => json!({"before": saved.attributes.before, "after": saved.attributes.after}),
            false => json!({}),
        };
        let diff =
            json!([part("content", json!({"before": before, "after": after})), part("file attributes", attributes)]);
        Report::new().changed(saved.changed()).msg(with_attributes(message, saved)).set("diff", diff)
    }
}

/// A result's message, extended if attributes changed too.
pub fn with_attributes(message: &str, saved: &Saved) -> String {
    const ATTRIBUTES: &str = "ownership, perms or SE linux context changed";
    match (saved.attributes.any(), message) {
        (false, _) => message.into(),
        (true, "") => ATTRIBUTES.into(),
        (true, _) => format!("{message} and {ATTRIBUTES}"),
    }
}

/// Adds `backup_file` to a result, if a backup was made.
pub fn with_backup(report: Report, backup: Option<&Path>) -> Report {
    match backup {
        Some(path) => report.set("backup_file", &*text::from_os(path)),
        None => report,
    }
}

pub fn compile(option: &str, pattern: &str) -> Result<Regex> {
    Regex::new(pattern).with_context(|| format!("{option} is not a valid regular expression"))
}

/// Where new text goes: the `insertafter` and `insertbefore` options.
pub enum Anchor {
    Start,
    End,
    After(Regex),
    Before(Regex),
}

/// The index of the last line, or the first, that `wanted` accepts.
pub fn find_line(lines: &[&str], first: bool, wanted: &dyn Fn(&str) -> Result<bool>) -> Result<Option<usize>> {
    for step in 0..lines.len() {
        let index = if first { step } else { lines.len() - 1 - step };
        if wanted(lines[index])? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// Adds a newline, unless the text is empty or ends in one.
pub fn end_line(text: &mut String) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
}
