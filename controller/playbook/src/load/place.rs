//! The surroundings that a task is loaded in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferrible_value::{Map, Origin, Text, Value, paths};

use super::keywords::Common;
use crate::find::{BUILTIN, LEGACY};
use crate::model::{Frame, Keyword, Role};

#[derive(Clone, Default)]
pub struct Place {
    pub(super) frame: Arc<Frame>,
    pub(super) role: Option<Arc<Role>>,
    pub(super) lineage: Arc<Lineage>,
    /// Where short names are sought. Empty means the project's folders, then the built-in names.
    pub(super) collections: Arc<[Text]>,
    /// The collection that the playbook is part of.
    pub(super) home_collection: Option<Text>,
    /// The folders of the imported and included files that led here, nearest first.
    pub(super) folders: Arc<[PathBuf]>,
    pub(super) include_depth: usize,
    pub(super) in_handlers: bool,
}

/// The variables of a role and of those that led to it, outermost first.
#[derive(Clone, Default)]
pub(super) struct Lineage {
    pub defaults: Vec<Map>,
    pub vars: Vec<Map>,
    pub params: Vec<Map>,
    /// The parameters of the innermost role alone.
    pub own_params: Map,
}

impl Place {
    /// The inside of a play, role entry, block or task that has these keywords.
    pub(super) fn inside(&self, common: Common) -> Place {
        let Common { mut keywords, vars, collections } = common;
        let mut inner = self.clone();
        if let Some(listed) = collections {
            inner.collections = search_list(self.home_collection.iter().cloned().chain(listed), LEGACY);
            keywords.push(inner.collections_keyword());
        }
        if !keywords.is_empty() || !vars.is_empty() {
            let mut frame = Frame::new(Some(&self.frame), keywords);
            frame.vars.extend(Some(vars).filter(|vars| !vars.is_empty()));
            inner.frame = Arc::new(frame);
        }
        inner
    }

    pub(super) fn collections_keyword(&self) -> (Keyword, Value) {
        (Keyword::Collections, self.collections.iter().cloned().collect())
    }

    /// Adds variables that beat `set_fact`.
    pub(super) fn add_params(&mut self, params: Map) {
        if !params.is_empty() {
            let mut frame = Frame::new(Some(&self.frame), Vec::new());
            frame.params.push(params);
            self.frame = Arc::new(frame);
        }
    }

    pub(super) fn enter_file(&mut self, file: &Path) {
        let Some(folder) = file.parent() else { return };
        let further = self.folders.iter().filter(|other| *other != folder).cloned();
        self.folders = std::iter::once(folder.to_owned()).chain(further).collect();
    }

    pub(super) fn search_path(&self, origin: Option<Origin>) -> Arc<[Arc<Path>]> {
        let roles = self.role.iter().flat_map(|role| std::iter::once(role).chain(&role.parents));
        let mut folders: Vec<_> = roles.map(|role| role.path.clone()).collect();
        let own = origin.and_then(|origin| origin.source.path()?.parent().map(Arc::from));
        if let Some(own) = own.filter(|own| !folders.contains(own)) {
            folders.push(own);
        }
        folders.into()
    }

    /// The file that an import or include names; when there is none, where it was last sought.
    pub(super) fn find_tasks_file(&self, playbook_folder: &Path, name: &str, is_import: bool) -> PathBuf {
        let subfolder = if self.in_handlers { "handlers" } else { "tasks" };
        let mut folders = Vec::new();
        match &self.role {
            Some(role) => {
                let near = self.folders.iter().flat_map(|folder| [folder.join(subfolder), folder.clone()]);
                let own = [role.path.join(subfolder), role.path.join("tasks"), role.path.to_path_buf()];
                let project = [playbook_folder.join(subfolder), playbook_folder.to_owned()];
                // An import looks beside the file that holds it first, an include last.
                if is_import {
                    folders.extend(near.chain(own).chain(project));
                } else {
                    folders.extend(own.into_iter().chain(project).chain(near));
                }
            }
            None => {
                let (nearest, further) = self.folders.split_at(self.folders.len().min(1));
                folders
                    .extend(nearest.iter().cloned().chain([playbook_folder.to_owned()]).chain(further.iter().cloned()));
            }
        }
        let within = |folder: &Path| paths::resolve(name, Some(folder));
        folders
            .iter()
            .map(|folder| within(folder))
            .find(|path| path.exists())
            .unwrap_or_else(|| within(playbook_folder))
    }
}

/// A list of collections to search, which always ends in Ansible's own names.
pub(super) fn search_list(names: impl IntoIterator<Item = Text>, last: &str) -> Arc<[Text]> {
    let mut list: Vec<Text> = Vec::new();
    for name in names {
        if !list.contains(&name) {
            list.push(name);
        }
    }
    if !list.is_empty() && !list.iter().any(|name| *name == BUILTIN || *name == LEGACY) {
        list.push(last.into());
    }
    list.into()
}
