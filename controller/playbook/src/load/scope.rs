//! The variables that are known before any host is: what import names and tags are rendered with.

use std::path::{Path, PathBuf};

use ferrible_template::{Scope, Templar};
use ferrible_value::{Error, ErrorKind, Map, Result, Text, Value, map, paths};

use super::place::Place;
use super::{Builder, Project};
use crate::model::Play;

/// Weakest first.
pub(super) struct Layers(pub Vec<Map>);

impl Scope for Layers {
    fn get(&self, name: &str) -> Option<Value> {
        self.0.iter().rev().find_map(|layer| (**layer).get(name)).cloned()
    }

    fn names(&self) -> Vec<Text> {
        self.0.iter().flat_map(|layer| layer.keys()).map(Value::to_text).collect()
    }
}

impl Project {
    /// Renders one of a play's own values, such as `hosts`, without a host.
    pub fn render_for_play(&self, play: &Play, keyword: &str, value: &Value) -> Result<Value> {
        Builder::resume(self, play).keyword(keyword, value)
    }

    /// The file that an entry of `vars_files` names, if it exists.
    pub fn vars_file(&self, playbook_folder: &Path, name: &str) -> Option<PathBuf> {
        let folders = [playbook_folder.join("vars"), playbook_folder.to_owned()];
        folders.iter().map(|folder| paths::resolve(name, Some(folder))).find(|path| path.exists())
    }

    /// Renders with the variables that beat all others laid over `layers`.
    pub(super) fn render_over(&self, value: &Value, mut layers: Vec<Map>, folder: &Path) -> Result<Value> {
        let magic = map! { "playbook_dir" => Text::from(folder) };
        layers.extend([self.options.extra_vars.clone(), self.options.globals.clone(), magic]);
        Templar::new(&self.templates, &Layers(layers)).render(value)
    }
}

pub(super) fn in_keyword(error: Error, keyword: &str) -> Error {
    error.context(format!("Error processing keyword '{keyword}'.")).with_kind(ErrorKind::Parse)
}

impl Builder<'_> {
    /// Renders one of the play's own keywords.
    pub(super) fn keyword(&self, keyword: &str, value: &Value) -> Result<Value> {
        self.render(value, &Place::default()).map_err(|error| in_keyword(error, keyword))
    }

    pub(super) fn render(&self, value: &Value, place: &Place) -> Result<Value> {
        if !value.needs_rendering() {
            return Ok(value.clone());
        }
        let public = || self.earlier_roles.iter().chain(&self.roles).filter(|role| role.public);
        let role = place.role.as_deref();
        let mut layers: Vec<Map> = public().flat_map(|role| role.exported_defaults.clone()).collect();
        layers.extend(role.into_iter().flat_map(|role| role.defaults.clone()));
        layers.push(self.vars.clone());
        self.add_vars_files(&mut layers)?;
        layers.extend(public().flat_map(|role| role.exported_vars.clone()));
        layers.extend(role.into_iter().flat_map(|role| role.vars.clone()));
        layers.extend_from_slice(&place.frame.vars);
        layers.extend(role.into_iter().flat_map(|role| role.params.clone()));
        layers.extend_from_slice(&place.frame.params);
        layers.extend(role.map(|role| {
            map! {
                "role_name" => role.name.clone(),
                "role_path" => Text::from(&*role.path),
                "ansible_role_name" => role.full_name.clone(),
                "ansible_collection_name" => role.collection.clone(),
            }
        }));
        self.project.render_over(value, layers, &self.folder)
    }

    /// A name that needs a host's variables is passed over.
    pub(super) fn add_vars_files(&self, layers: &mut Vec<Map>) -> Result<()> {
        for choices in self.vars_files {
            for choice in choices.as_items() {
                let name = match self.project.render_over(choice, layers.clone(), &self.folder) {
                    Err(error) if error.kind() == ErrorKind::Undefined => break,
                    name => name?,
                };
                if let Some(path) = self.project.vars_file(&self.folder, &name.to_text()) {
                    layers
                        .extend(self.project.loader.load(&path)?.as_items().iter().filter_map(Value::as_map).cloned());
                    break;
                }
            }
        }
        Ok(())
    }
}
