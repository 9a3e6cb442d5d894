//! Finding a role, and reading its files and those of its dependencies.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferrible_config::settings;
use ferrible_value::{Error, Map, Result, Text, Value, paths};

use super::Builder;
use super::keywords::{Common, Part, texts};
use super::place::Place;
use super::steps::located;
use crate::find::split_name;
use crate::names::warn_if_reserved;

/// A role, as an entry of `roles:` or `dependencies:`, an import or an include asks for it.
pub(super) struct Request {
    pub name: Text,
    pub common: Common,
    pub params: Map,
    pub sources: Sources,
    /// Asked for by `import_role` or `include_role`.
    pub by_task: bool,
    pub is_static: bool,
    pub public: Option<bool>,
    pub allow_duplicates: Option<bool>,
    pub validate: bool,
    pub is_rescuable: bool,
}

/// A role's folder, `vars` or `defaults`, and the name that replaces `main`.
pub(super) type VariablesKey = (Arc<Path>, &'static str, Option<Text>);

/// The files to read in place of each `main`.
#[derive(Default, Hash)]
pub(super) struct Sources {
    pub tasks: Option<Text>,
    pub handlers: Option<Text>,
    pub vars: Option<Text>,
    pub defaults: Option<Text>,
}

/// A role's contents, not yet tied to the roles around it.
pub(super) struct Definition {
    pub request: Request,
    pub location: Location,
    pub meta: Map,
    /// From `meta/main.yml`.
    pub collections: Vec<Text>,
    pub defaults: Vec<Map>,
    pub vars: Vec<Map>,
    pub tasks: Value,
    pub handlers: Value,
    /// The argument spec of the entry point, if it has one and that is to be checked.
    pub spec: Option<Map>,
    pub dependencies: Vec<Definition>,
}

pub(super) struct Location {
    pub name: Text,
    pub collection: Option<Text>,
    pub path: Arc<Path>,
}

impl Location {
    pub fn full_name(&self) -> Text {
        match &self.collection {
            Some(collection) => format!("{collection}.{}", self.name).into(),
            None => self.name.clone(),
        }
    }
}

impl Builder<'_> {
    /// Reads an entry of `roles:` or `dependencies:`. Any key that is not a keyword is a parameter.
    pub(super) fn role_entry(&self, entry: &Value, place: &Place) -> Result<Request> {
        let (name, written) = match entry {
            Value::Str(name) if name.contains(',') => {
                return Err(Error::new(format!("Invalid old style role requirement: {name}")));
            }
            Value::Str(name) => (name.clone(), Map::new()),
            Value::Map(written) => {
                let name = written.get("role").or(written.get("name")).and_then(Value::as_text).cloned();
                let name = name.or_else(|| written.text("src").map(name_of_source)).filter(|name| !name.is_empty());
                (name.ok_or_else(|| Error::new("role definitions must contain a role name"))?, written.clone())
            }
            _ => return Err(Error::parse("Invalid role definition.")),
        };
        let select =
            |is_keyword| written.iter().filter(|(key, _)| Part::RoleInclude.takes(key) == is_keyword).collect::<Map>();
        let params = select(false);
        warn_if_reserved(&params);
        Ok(Request {
            name: self.render(&name.clone().into(), place)?.to_text().at(name.origin()),
            common: self.project.read_common(Part::RoleInclude, &select(true))?,
            params,
            sources: Sources::default(),
            by_task: false,
            is_static: true,
            public: None,
            allow_duplicates: None,
            validate: true,
            is_rescuable: true,
        })
    }

    /// `sibling_folder` holds the role that depends on this one.
    pub(super) fn read_role(
        &mut self,
        request: Request,
        collections: &[Text],
        sibling_folder: Option<&Path>,
        place: &Place,
    ) -> Result<Definition> {
        let location = self.locate(&request.name, collections, sibling_folder)?;
        if location.collection.is_none() {
            self.project.finder.add_role_folder(&location.path);
        }
        let meta = match self.file(&location, "meta", None)? {
            Value::Map(meta) => meta,
            empty if !empty.is_truthy() => Map::new(),
            other => {
                return Err(Error::parse(format!(
                    "the 'meta/main.yml' for role {} is not a dictionary",
                    location.name
                ))
                .at(other.origin()));
            }
        };
        Part::RoleMetadata.check(&meta)?;
        let sources = &request.sources;
        Ok(Definition {
            collections: texts("collections", meta.get("collections").unwrap_or(&Value::None))?,
            vars: self.variables(&location, "vars", sources.vars.as_deref())?,
            defaults: self.variables(&location, "defaults", sources.defaults.as_deref())?,
            dependencies: self.dependencies(&location, &meta, place)?,
            tasks: self.task_list(&location, "tasks", sources.tasks.as_deref())?,
            handlers: self.task_list(&location, "handlers", sources.handlers.as_deref())?,
            spec: if request.validate {
                self.spec(&location, &meta, sources.tasks.as_deref().unwrap_or("main"))?
            } else {
                None
            },
            request,
            location,
            meta,
        })
    }

    fn dependencies(&mut self, location: &Location, meta: &Map, place: &Place) -> Result<Vec<Definition>> {
        let Some(entries) = meta.get("dependencies").filter(|entries| entries.is_truthy()) else {
            return Ok(Vec::new());
        };
        let entries = entries
            .as_list()
            .ok_or_else(|| Error::parse("Expected role dependencies to be a list.").at(meta.origin()))?;
        let collections: Vec<_> = location.collection.iter().chain(&place.home_collection).cloned().collect();
        let mut dependencies = Vec::new();
        for entry in entries {
            let read = self.nested("roles", entry.origin(), |builder| {
                builder.read_role(builder.role_entry(entry, place)?, &collections, location.path.parent(), place)
            });
            dependencies.extend(self.tolerate(read.map_err(|error| located(error, entry.origin())))?);
        }
        Ok(dependencies)
    }

    fn locate(&self, name: &Text, collections: &[Text], sibling_folder: Option<&Path>) -> Result<Location> {
        let in_collection = |collection: &str, role: &str| {
            let path = self.project.finder.collection(collection)?.resource("roles", role);
            let name = role.rsplit('.').next()?.into();
            path.is_dir().then(|| Location { name, collection: Some(collection.into()), path: path.into() })
        };
        let found = match split_name(name) {
            Some((collection, role)) => in_collection(collection, role),
            None if name.contains(['/', '.']) => None,
            None => collections.iter().find_map(|collection| in_collection(collection, name)),
        };
        if let Some(found) = found {
            return Ok(found);
        }

        let mut folders = vec![self.folder.join("roles")];
        folders.extend(self.project.config.get(&settings::DEFAULT_ROLES_PATH));
        folders.extend(sibling_folder.into_iter().chain([&*self.folder]).map(Path::to_owned));
        let existing = |folder: Option<&Path>| paths::resolve(name, folder).canonicalize().ok().map(Arc::from);
        if let Some(path) = folders.iter().find_map(|folder| existing(Some(folder))) {
            return Ok(Location { name: name.clone().untrusted(), collection: None, path });
        }
        if let Some(path) = existing(None) {
            return Ok(Location { name: ferrible_pycompat::path::basename(name).into(), collection: None, path });
        }

        let places =
            collections.iter().map(Text::to_string).chain(folders.iter().map(|folder| folder.display().to_string()));
        let error = Error::new(format!("The role '{name}' was not found in: {}", places.collect::<Vec<_>>().join(":")));
        let roles = folders
            .iter()
            .flat_map(std::fs::read_dir)
            .flatten()
            .flatten()
            .filter(|entry| entry.path().join("tasks").is_dir());
        Err(error.at(name.origin()).suggest(name, roles.filter_map(|entry| entry.file_name().into_string().ok())))
    }

    /// The files that stand for `main`, or for the name that replaces it, in one of a role's folders.
    fn files(&self, role: &Location, part: &str, name: Option<&str>, allow_folder: bool) -> Result<Vec<PathBuf>> {
        let folder = role.path.join(part);
        let extensions = if name.is_some() { ["", ".yml", ".yaml", ".json"] } else { [".yml", ".yaml", ".json", ""] };
        let files = self.project.loader.find_files(&folder, name.unwrap_or("main"), &extensions, allow_folder)?;
        if let Some(name) = name.filter(|_| files.is_empty()) {
            return Err(Error::new(format!("Could not find specified file in role: {part}/{name}")));
        }
        let files: Vec<_> = files.iter().map(|file| paths::absolute(file)).collect();
        match files.iter().find(|file| !file.starts_with(paths::absolute(&folder))) {
            Some(outside) => Err(Error::new(format!(
                "Failed loading '{}' for role ({}) as it is not inside the expected role path: '{}'",
                outside.display(),
                role.name,
                folder.display()
            ))),
            None => Ok(files),
        }
    }

    fn file(&self, role: &Location, part: &str, name: Option<&str>) -> Result<Value> {
        self.files(role, part, name, false)?.first().map_or(Ok(Value::None), |file| self.project.loader.load(file))
    }

    fn task_list(&self, role: &Location, part: &str, name: Option<&str>) -> Result<Value> {
        match self.file(role, part, name)? {
            empty if !empty.is_truthy() => Ok(Value::None),
            list @ Value::List(_) => Ok(list),
            other => Err(Error::parse(format!(
                "The {part}/main.yml file for role '{}' must contain a list of tasks.",
                role.name
            ))
            .at(other.origin())),
        }
    }

    fn variables(&self, role: &Location, part: &'static str, name: Option<&str>) -> Result<Vec<Map>> {
        let mut layers = Vec::new();
        let key = (role.path.clone(), part, name.map(Text::from));
        if let Some(layers) = self.project.role_variables.read().get(&key) {
            return Ok(layers.clone());
        }
        for file in self.files(role, part, name, true)? {
            match self.project.loader.load(&file)? {
                empty if !empty.is_truthy() => {}
                Value::Map(variables) => layers.push(variables),
                other => {
                    let message = format!(
                        "The {part}/main.yml file for role '{}' must contain a dictionary of variables",
                        role.name
                    );
                    return Err(Error::parse(message).at(other.origin()));
                }
            }
        }
        layers.iter().for_each(warn_if_reserved);
        self.project.role_variables.write().insert(key, layers.clone());
        Ok(layers)
    }

    fn spec(&self, role: &Location, meta: &Map, entry_point: &str) -> Result<Option<Map>> {
        let own_file = self.project.loader.find_files(
            &role.path.join("meta"),
            "argument_specs",
            &[".yml", ".yaml", ".json"],
            false,
        )?;
        let holder = own_file.first().map_or_else(|| Ok(meta.clone().into()), |file| self.project.loader.load(file))?;
        let spec = holder.get("argument_specs").and_then(|specs| specs.get(entry_point)?.as_map());
        Ok(spec.filter(|spec| !spec.is_empty()).cloned())
    }
}

/// The name that a role gets when it is installed from a Galaxy requirement's `src`.
fn name_of_source(source: &Text) -> Text {
    let last = source.rsplit('/').next().unwrap_or_default();
    let name = last.split(',').next().unwrap_or_default();
    source.piece(name.trim_end_matches(".git").trim_end_matches(".tar.gz"))
}
