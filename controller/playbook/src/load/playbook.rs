//! Playbook files, and `import_playbook`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferrible_value::{Error, Map, Result, Text, Value, map, notice, paths};

use super::keywords::Part;
use super::scope::in_keyword;
use super::steps::located;
use super::{MAX_IMPORT_DEPTH, Project, circle, class_of};
use crate::find::short_name;
use crate::model::{Keyword, Play, Playbook};

/// What the `import_playbook`s that led to a play give it.
#[derive(Clone, Default)]
pub(super) struct Imports {
    pub vars: Map,
    pub tags: Vec<Value>,
    pub when: Vec<Value>,
    pub collection: Option<Text>,
    /// The files that are being read, outermost first.
    files: Vec<PathBuf>,
}

impl Project {
    /// The file that an argument of `ferrible playbook` names: a path, or a collection's playbook. From now on, the
    /// plugins and collections beside it are found.
    pub fn find_playbook(&self, name: &Path) -> Result<PathBuf> {
        let path =
            name.to_str().and_then(|name| self.finder.collection_playbook(name)).unwrap_or_else(|| name.to_owned());
        if !path.exists() {
            return Err(Error::new(format!("the playbook: {} could not be found", name.display())));
        }
        if path.is_dir() {
            return Err(Error::new(format!("the playbook: {} does not appear to be a file", name.display())));
        }
        self.enter_playbook(&paths::absolute(&path));
        Ok(path)
    }

    pub fn load_playbook(&self, path: &Path) -> Result<Playbook> {
        let plays = self.plays(&paths::absolute(path), Imports::default())?;
        notice::verbose(2, format_args!("{} plays in {}", plays.len(), path.display()));
        Ok(Playbook { path: path.into(), plays })
    }

    /// The playbook of an ad-hoc call. `folder` stands for the playbook's.
    pub fn adhoc_playbook(&self, pattern: Text, task: Map, folder: &Path) -> Result<Playbook> {
        let written = map! { "name" => "Ansible Ad-Hoc", "hosts" => pattern, "gather_facts" => false, "tasks" => Value::from_iter([task]) };
        let collection = self.finder.collection_holding(folder).map(Text::from);
        if let Some(collection) = &collection {
            notice::warn(format!("running with default collection {collection}"));
        }
        let play = self.read_play(&written, folder.into(), &Imports { collection, ..Imports::default() })?;
        Ok(Playbook { path: Path::new("__adhoc_playbook__").into(), plays: vec![Arc::new(play)] })
    }

    /// Gives the collection that the file is part of.
    fn enter_playbook(&self, path: &Path) -> Option<Text> {
        let collection = self.finder.collection_holding(path);
        if let (None, Some(folder)) = (&collection, path.parent()) {
            self.finder.add_playbook_folder(folder);
        }
        collection.map(Text::from)
    }

    fn plays(&self, path: &Path, mut imports: Imports) -> Result<Vec<Arc<Play>>> {
        if let Some(collection) = self.enter_playbook(path) {
            notice::verbose(1, format_args!("running playbook inside collection {collection}"));
            imports.collection = Some(collection);
        }
        imports.files.push(path.to_owned());
        let folder: Arc<Path> = path.parent().unwrap_or(path).into();
        let shown = path.display();
        let entries = match self.loader.load(path)? {
            Value::None => return Err(Error::parse(format!("Empty playbook, nothing to do: {shown}"))),
            Value::List(entries) if entries.is_empty() => {
                return Err(Error::parse(format!("A playbook must contain at least one play: {shown}")));
            }
            Value::List(entries) => entries,
            other => {
                let message =
                    format!("A playbook must be a list of plays, got a {} instead: {shown}", class_of(&other));
                return Err(Error::parse(message).at(other.origin()));
            }
        };
        let mut plays = Vec::new();
        for entry in &entries {
            let read = match entry {
                Value::Map(written) if written.keys().any(is_import) => {
                    self.import_playbook(written, &folder, imports.clone())
                }
                Value::Map(written) => {
                    self.read_play(written, folder.clone(), &imports).map(|play| vec![Arc::new(play)])
                }
                _ => Err(Error::parse("playbook entries must be either valid plays or 'import_playbook' statements")),
            };
            plays.extend(self.tolerate(read.map_err(|error| located(error, entry.origin())))?.into_iter().flatten());
        }
        Ok(plays)
    }

    fn import_playbook(&self, written: &Map, folder: &Path, mut imports: Imports) -> Result<Vec<Arc<Play>>> {
        let (names, keywords): (Vec<_>, Vec<_>) = written.iter().partition(|(key, _)| is_import(key));
        let [(_, name)] = names[..] else {
            let mut keys: Vec<_> = names.iter().map(|(key, _)| key.to_string()).collect();
            keys.sort();
            return Err(Error::new(format!("Found conflicting import_playbook actions: {}", keys.join(", "))));
        };
        let common = self.read_common(Part::PlaybookInclude, &keywords.into_iter().collect())?;
        let name = match self.render_over(name, vec![common.vars.clone()], folder) {
            Ok(Value::Str(name)) => name,
            Ok(other) => {
                return Err(Error::parse(format!("The field 'import_playbook' needs a file name, not {other:?}.")));
            }
            Err(error) => {
                return Err(in_keyword(error, "import_playbook"));
            }
        };
        let path =
            self.finder.collection_playbook(&name).unwrap_or_else(|| paths::absolute(&folder.join(name.as_str())));
        // With other variables a file may lead elsewhere the second time, but hardly the third.
        if imports.files.len() >= MAX_IMPORT_DEPTH || imports.files.iter().filter(|file| **file == path).count() > 1 {
            return Err(circle("playbooks", imports.files.len()));
        }

        let items = |keyword| common.get(keyword).map(Value::as_items).unwrap_or_default();
        imports.tags.extend_from_slice(items(Keyword::Tags));
        imports.when.extend_from_slice(items(Keyword::When));
        // The outermost import has the last word.
        let mut vars = common.vars.clone();
        vars.update(&imports.vars);
        if let Some(tags) = vars.remove("tags") {
            imports.tags.extend(tags.to_text().split(',').map(Value::from));
        }
        self.plays(&path, Imports { vars, ..imports })
    }
}

fn is_import(key: &Value) -> bool {
    key.as_str().is_some_and(|key| short_name(key) == "import_playbook")
}
