//! Where the filters, tests and lookups that templates name would come from.

use std::path::PathBuf;

use ferrible_playbook::find::{Kind, short_name, split_name};
use ferrible_template::PluginKind;
use ferrible_value::{Error, Origin, Text, paths};

use super::{Checker, Need};

#[derive(Clone)]
pub(super) enum Source {
    Native,
    Python,
    Nowhere(Error),
}

impl Checker<'_> {
    pub(super) fn plugin(&mut self, kind: PluginKind, name: &Text, origin: Option<Origin>) {
        if kind.is_builtin(name) {
            return;
        }
        let key = (kind, name.clone());
        let source = self.plugins.get(&key).cloned().unwrap_or_else(|| self.source(kind, name));
        self.plugins.insert(key, source.clone());
        match source {
            Source::Native => {}
            Source::Python => self.need(Need::Python, kind, name, origin),
            Source::Nowhere(error) => self.mistake(error.at(origin)),
        }
    }

    fn source(&self, kind: PluginKind, name: &str) -> Source {
        let finder = self.project.finder();
        let folder_kind = match kind {
            PluginKind::Filter => Kind::Filter,
            PluginKind::Test => Kind::Test,
            PluginKind::Lookup => Kind::Lookup,
        };
        let target = match finder.redirected(folder_kind, name) {
            Ok(target) => target,
            Err(error) => return Source::Nowhere(error),
        };
        let (folders, short) = match split_name(&target).filter(|_| short_name(&target) == target) {
            Some((collection, short)) => match finder.collection(collection) {
                Some(installed) => (vec![installed.resource("plugins", folder_kind.name())], short),
                None => {
                    return Source::Nowhere(Error::new(format!(
                        "The {kind} '{name}' is in the collection {collection}, which is not installed."
                    )));
                }
            },
            None => (finder.folders(folder_kind), short_name(&target)),
        };
        let is_python = |file: &PathBuf| {
            file.extension().is_some_and(|extension| extension == "py") && !file.ends_with("__init__.py")
        };
        let mut files = folders.iter().flat_map(|folder| paths::list(folder).unwrap_or_default()).filter(is_python);
        let holds = |file: PathBuf| match kind {
            PluginKind::Lookup => file.file_stem().is_some_and(|stem| stem == short),
            _ => std::fs::read_to_string(file).is_ok_and(|code| may_define(&code, short)),
        };
        if files.any(holds) {
            return Source::Python;
        }
        match self.templates.has_plugin(kind, name) {
            Ok(true) => Source::Native,
            Ok(false) => Source::Nowhere(
                Error::new(format!("There is no {kind} named '{name}'.")).suggest(name, kind.builtin_names()),
            ),
            Err(error) => Source::Nowhere(error),
        }
    }
}

/// Python is not started, so a file counts if it has the name, or if it gets its table of names from elsewhere.
fn may_define(code: &str, name: &str) -> bool {
    let table = ["def filters(", "def tests("].iter().find_map(|method| code.split_once(method)).map(|(_, rest)| rest);
    let is_spelt_out = table.is_some_and(|table| table.contains('{') || table.contains("dict("));
    !is_spelt_out || code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
}
