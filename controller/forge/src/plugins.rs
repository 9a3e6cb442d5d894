//! Filters and tests in Rust: finds them by name, and calls them in the helper.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferrible_playbook::find::{Finder, Kind, LEGACY, split_name};
use ferrible_template::{PluginKind, Plugins, Templar};
use ferrible_value::{Error, Map, Result, Value, notice, paths};
use parking_lot::Mutex;

use crate::helper::Helper;
use crate::package::{Source, is_rust_source};
use crate::{Forge, files};

/// The functions of one folder: each one's name and source.
type Listing = Arc<[(String, PathBuf)]>;

pub struct RustPlugins {
    forge: Arc<Forge>,
    finder: Arc<Finder>,
    listings: Mutex<HashMap<PathBuf, Listing>>,
    helper: Mutex<Option<Helper>>,
    /// The sources that did not compile, so that not every host tries again.
    failure: Mutex<Option<(Vec<PathBuf>, Error)>>,
}

impl RustPlugins {
    pub fn new(forge: Arc<Forge>, finder: Arc<Finder>) -> Self {
        Self { forge, finder, listings: Mutex::default(), helper: Mutex::default(), failure: Mutex::default() }
    }

    /// Compiles the filters and tests in the folders that are known by now, so that a mistake in one stops the run
    /// before it has changed a host.
    pub fn prepare(&self) -> Result<()> {
        let sources = self.known_sources();
        if sources.is_empty() { Ok(()) } else { self.forge.helper(&sources).map(drop) }
    }

    fn listing(&self, folder: &Path) -> Listing {
        Arc::clone(self.listings.lock().entry(folder.to_owned()).or_insert_with(|| list_functions(folder)))
    }

    fn known_sources(&self) -> Vec<PathBuf> {
        for folder in [Kind::Filter, Kind::Test].into_iter().flat_map(|kind| self.finder.folders(kind)) {
            self.listing(&folder);
        }
        let listings = self.listings.lock();
        let mut sources: Vec<_> =
            listings.values().flat_map(|listing| listing.iter().map(|(_, source)| source.clone())).collect();
        sources.sort();
        sources.dedup();
        sources
    }

    /// The function's own name, and its source.
    fn locate(&self, kind: PluginKind, name: &str) -> Option<(String, PathBuf)> {
        let kind = match kind {
            PluginKind::Filter => Kind::Filter,
            PluginKind::Test => Kind::Test,
            PluginKind::Lookup => return None,
        };
        let (collection, short) = split_name(name).unwrap_or((LEGACY, name));
        let folders = match collection {
            LEGACY => self.finder.folders(kind),
            _ => vec![self.finder.collection(collection)?.resource("plugins", kind.name())],
        };
        folders.iter().find_map(|folder| self.listing(folder).iter().find(|(known, _)| known == short).cloned())
    }

    fn start_helper(&self) -> Result<Helper> {
        let sources = self.known_sources();
        let mut failure = self.failure.lock();
        if let Some((_, error)) = failure.as_ref().filter(|(failed, _)| *failed == sources) {
            return Err(error.clone());
        }
        let program =
            self.forge.helper(&sources).inspect_err(|error| *failure = Some((sources.clone(), error.clone())))?;
        Helper::start(&program, sources)
    }
}

impl Plugins for RustPlugins {
    fn has(&self, kind: PluginKind, name: &str) -> Result<bool> {
        Ok(self.locate(kind, name).is_some())
    }

    fn replaces(&self, kind: PluginKind, name: &str) -> bool {
        self.locate(kind, name).is_some()
    }

    fn call(&self, kind: PluginKind, name: &str, _: &Templar, arguments: &[Value], keywords: &Map) -> Result<Value> {
        let (function, source) =
            self.locate(kind, name).ok_or_else(|| Error::template(format!("No {kind} named '{name}'.")))?;
        let mut slot = self.helper.lock();
        // A role that was included since may have brought more sources. A helper that has died is not put back.
        let running = slot.take().filter(|helper| helper.sources.contains(&source));
        let mut helper = running.map_or_else(|| self.start_helper(), Ok)?;
        let answer = helper.call(&source, &function, arguments, keywords)?;
        *slot = Some(helper);
        answer
    }
}

/// Names are read from the text, so that looking for a filter never has to compile anything.
fn list_functions(folder: &Path) -> Listing {
    let mut functions = Vec::new();
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    for path in
        paths::list(folder).unwrap_or_default().into_iter().filter(|path| is_rust_source(path) && !is_hidden(path))
    {
        match Source::read(&path).and_then(|source| files::read_text(&source.library_root()?)) {
            Ok(code) => functions.extend(public_functions(&code).map(|name| (name.to_owned(), path.clone()))),
            Err(error) => notice::warn(format_args!("Skipping plugin: {error}")),
        }
    }
    functions.into()
}

/// Those at the start of a line, where rustfmt puts all that are not inside a module or an `impl`.
fn public_functions(code: &str) -> impl Iterator<Item = &str> {
    code.lines().filter_map(|line| {
        let signature = line.strip_prefix("pub fn ").or_else(|| line.strip_prefix("pub const fn "))?;
        signature.trim_start().trim_start_matches("r#").split(|c: char| !c.is_alphanumeric() && c != '_').next()
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_top_level_public_functions_are_plugins() {
        let code = "pub fn a(x: u8) {}\r\nfn b() {}\nimpl X {\n    pub fn c() {}\n}\npub(crate) fn d() {}\npub const fn r#in<'a>() {}";
        assert_eq!(super::public_functions(code).collect::<Vec<_>>(), ["a", "in"]);
    }
}
