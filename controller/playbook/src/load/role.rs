//! From a role's contents to its steps and handlers, at one place in a play.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use ferrible_config::settings;
use ferrible_value::{Map, Result, Text, Value, map};

use super::Builder;
use super::keywords::Common;
use super::place::{Lineage, Place, search_list};
use super::role_files::Definition;
use crate::find::{BUILTIN, LEGACY};
use crate::model::{Handler, Keyword, Role, Step};

pub(super) struct Used {
    pub role: Arc<Role>,
    /// Those of its dependencies, then its own.
    pub steps: Vec<Step>,
    pub handlers: Vec<Handler>,
}

impl Builder<'_> {
    pub(super) fn compile_role(&mut self, definition: &Definition, around: &Place) -> Result<Used> {
        let lineage = definition.lineage(&around.lineage);
        let role = Arc::new(self.role(definition, around, &lineage));

        // A role never searches the collections of the play that uses it.
        let own = definition.location.collection.as_ref().or(around.home_collection.as_ref());
        let last = if definition.location.collection.is_some() { BUILTIN } else { LEGACY };
        let collections = search_list(own.into_iter().chain(&definition.collections).cloned(), last);
        let mut place = Place {
            role: Some(role.clone()),
            lineage: Arc::new(lineage),
            collections,
            folders: Arc::default(),
            ..around.clone()
        };
        let mut keywords = definition.request.common.keywords.clone();
        if !(place.collections.is_empty() && around.collections.is_empty()) {
            keywords.push(place.collections_keyword());
        }
        place = place.inside(Common { keywords, ..Common::default() });

        let (mut steps, mut handlers) = (Vec::new(), Vec::new());
        for dependency in &definition.dependencies {
            let used = self.compile_role(dependency, &place)?;
            steps.extend(used.steps);
            handlers.extend(used.handlers);
        }
        let mut own_steps = Vec::new();
        if let Some(spec) = &definition.spec {
            own_steps.push(self.task(&definition.validation(spec), &Arc::new(place.clone()))?);
        }
        own_steps.extend(self.steps(&definition.tasks, "tasks", place.clone())?);
        steps.push(Step::Role(role.clone(), own_steps.into()));
        handlers.extend(self.handlers(&definition.handlers, place)?);
        Ok(Used { role, steps, handlers })
    }

    fn role(&self, definition: &Definition, around: &Place, lineage: &Lineage) -> Role {
        let Definition { request, location, meta, .. } = definition;
        let below = definition.all_dependencies();
        let defaults_below: Vec<Map> = below.iter().flat_map(|role| role.defaults.clone()).collect();
        let exported_vars: Vec<Map> = below.iter().chain([&definition]).flat_map(|role| role.vars.clone()).collect();
        let entry_vars = Some(request.common.vars.clone()).filter(|vars| !vars.is_empty());
        let is_private =
            self.project.config.explicit(&settings::DEFAULT_PRIVATE_ROLE_VARS).unwrap_or(!request.is_static);
        let declared_duplicates = meta.get("allow_duplicates").and_then(Value::to_bool);
        Role {
            identity: definition.identity(),
            allow_duplicates: request.allow_duplicates.or(declared_duplicates).unwrap_or(false),
            name: location.name.clone(),
            full_name: location.full_name(),
            collection: location.collection.clone(),
            path: location.path.clone(),
            parents: around.role.iter().flat_map(|outer| [outer].into_iter().chain(&outer.parents)).cloned().collect(),
            dependency_names: below.iter().map(|role| role.location.full_name()).collect(),
            defaults: defaults_below.iter().chain(&lineage.defaults).cloned().collect(),
            vars: lineage.vars.iter().chain(&exported_vars).cloned().chain(entry_vars).collect(),
            params: lineage.params.clone(),
            public: request.public.unwrap_or(!is_private),
            exported_defaults: defaults_below.iter().chain(&definition.defaults).cloned().collect(),
            exported_vars,
        }
    }
}

impl Definition {
    /// However deep, each after those that it depends on.
    fn all_dependencies(&self) -> Vec<&Definition> {
        self.dependencies.iter().flat_map(|role| role.all_dependencies().into_iter().chain([role])).collect()
    }

    fn lineage(&self, outer: &Lineage) -> Lineage {
        let extended = |outer: &[Map], own: &[&[Map]]| {
            outer.iter().chain(own.iter().copied().flatten()).filter(|layer| !layer.is_empty()).cloned().collect()
        };
        Lineage {
            defaults: extended(&outer.defaults, &[&self.defaults]),
            vars: extended(&outer.vars, &[std::slice::from_ref(&self.request.common.vars), &self.vars]),
            params: extended(&outer.params, &[std::slice::from_ref(&self.request.params)]),
            own_params: self.request.params.clone(),
        }
    }

    fn identity(&self) -> u64 {
        let request = &self.request;
        let mut hasher = DefaultHasher::new();
        (self.location.full_name(), &self.location.path, &request.sources, request.by_task).hash(&mut hasher);
        for keyword in [Keyword::When, Keyword::Tags] {
            request.common.get(keyword).map(Value::as_items).unwrap_or_default().hash(&mut hasher);
        }
        for variables in [&request.params, &request.common.vars] {
            let mut entries: Vec<_> = variables.iter().map(|entry| format!("{entry:?}")).collect();
            entries.sort();
            entries.hash(&mut hasher);
        }
        hasher.finish()
    }

    /// The task that checks the role's arguments, as it would be written.
    fn validation(&self, spec: &Map) -> Map {
        let entry_point = self.request.sources.tasks.as_deref().unwrap_or("main");
        let description = spec.get("short_description").map(|text| format!(" - {text}")).unwrap_or_default();
        let context = map! {
            "type" => "role",
            "name" => self.location.name.clone(),
            "argument_spec_name" => entry_point,
            "path" => Text::from(&*self.location.path),
        };
        let args = map! {
            "argument_spec" => spec.get("options").cloned().unwrap_or_else(|| Map::new().into()),
            "provided_arguments" => self.request.params.clone(),
            "validate_args_context" => context,
        };
        let name = format!("Validating arguments against arg spec '{entry_point}'{description}");
        map! { "name" => name, "ansible.builtin.validate_argument_spec" => args, "tags" => "always" }.at(spec.origin())
    }
}
