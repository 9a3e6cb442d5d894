//! One play, as written, to its model.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferrible_config::settings;
use ferrible_value::{Error, Map, Result, Text, Value, map};

use super::keywords::{Common, Part};
use super::place::Place;
use super::playbook::Imports;
use super::role::Used;
use super::steps::located;
use super::{Builder, Project, next_id};
use crate::model::{Keyword, Play, Prompt, Step, Task};

const PROMPT_KEYS: [&str; 9] =
    ["name", "prompt", "default", "private", "confirm", "encrypt", "salt_size", "salt", "unsafe"];

impl Project {
    pub(super) fn read_play(&self, written: &Map, folder: Arc<Path>, imports: &Imports) -> Result<Play> {
        let written = &with_remote_user(written)?;
        let given = |key: &str| written.get(key).filter(|value| !value.is_none());
        let section = |key: &str| written.get(key).unwrap_or(&Value::None);

        let mut common = self.read_common(Part::Play, written)?;
        let mut vars = std::mem::take(&mut common.vars);
        vars.update(&imports.vars);
        if !imports.tags.is_empty() {
            let own = common.get(Keyword::Tags).map(Value::as_items).unwrap_or_default();
            let tags = own.iter().chain(&imports.tags).collect();
            common.keywords.insert(0, (Keyword::Tags, tags));
        }
        let has_tags = common.get(Keyword::Tags).is_some_and(Value::is_truthy);
        if imports.collection.is_some() {
            common.collections.get_or_insert_default();
        }
        let outer = Place { home_collection: imports.collection.clone(), ..Place::default() }.inside(common);
        // The condition of an `import_playbook` is for tasks, not for the play's handlers.
        let condition = (!imports.when.is_empty()).then(|| (Keyword::When, imports.when.iter().collect()));
        let place = outer.inside(Common { keywords: condition.into_iter().collect(), ..Common::default() });

        let vars_files = section("vars_files").as_items().to_vec();
        let mut builder = Builder::new(self, folder.clone(), vars.clone(), &vars_files);
        let (mut tasks, mut handlers) = (Vec::new(), Vec::new());
        for (position, used) in builder.listed_roles(section("roles"), &place)?.into_iter().enumerate() {
            builder.roles.insert(position, used.role);
            tasks.extend(used.steps);
            handlers.extend(used.handlers);
        }
        handlers.extend(builder.handlers(section("handlers"), outer.clone())?);
        // In Ansible's order, which decides whose variables and handlers win among imported roles.
        let pre_tasks = builder.steps(section("pre_tasks"), "pre_tasks", place.clone())?;
        let post_tasks = builder.steps(section("post_tasks"), "post_tasks", place.clone())?;
        tasks.extend(builder.steps(section("tasks"), "tasks", place.clone())?);
        handlers.append(&mut builder.handlers);

        let place = Arc::new(place);
        let gather = builder.opening_task(gathering(written), has_tags, &place)?;
        let validation = builder.validation(written)?;
        Ok(Play {
            id: next_id(),
            name: given("name").map(Value::to_text).filter(|name| !name.is_empty()),
            origin: written.origin(),
            folder,
            hosts: read_hosts(written)?,
            frame: outer.frame,
            vars,
            vars_prompt: section("vars_prompt").as_items().iter().map(read_prompt).collect::<Result<_>>()?,
            gather_facts: given("gather_facts").cloned(),
            gather,
            validate: validation.map(|task| builder.opening_task(task, has_tags, &place)).transpose()?.flatten(),
            force_handlers: given("force_handlers").cloned(),
            max_fail_percentage: given("max_fail_percentage").cloned(),
            serial: given("serial").cloned(),
            strategy: given("strategy").cloned(),
            order: given("order").cloned(),
            pre_tasks: builder.select(pre_tasks)?,
            tasks: builder.select(tasks)?,
            post_tasks: builder.select(post_tasks)?,
            handlers,
            roles: builder.roles,
            vars_files,
        })
    }

    /// Reads the `vars_files` that need no host, so that a check sees their mistakes.
    pub fn read_vars_files(&self, play: &Play) -> Result<Vec<Map>> {
        let mut layers = vec![play.vars.clone()];
        Builder::resume(self, play).add_vars_files(&mut layers)?;
        Ok(layers.split_off(1))
    }
}

impl Builder<'_> {
    fn listed_roles(&mut self, entries: &Value, place: &Place) -> Result<Vec<Used>> {
        if !matches!(entries, Value::List(_) | Value::None) {
            return Err(Error::parse("A malformed role declaration was encountered.")
                .at(entries.origin())
                .with_help("`roles` takes a list."));
        }
        let mut roles = Vec::new();
        for entry in entries.as_items() {
            let used = self.role_entry(entry, place).and_then(|request| {
                let definition = self.read_role(request, &place.collections, None, place)?;
                self.compile_role(&definition, place)
            });
            roles.extend(self.tolerate(used.map_err(|error| located(error, entry.origin())))?);
        }
        Ok(roles)
    }

    /// A task that comes before the play's own. Only the play's tags can rule it out.
    fn opening_task(&mut self, mut written: Map, has_tags: bool, place: &Arc<Place>) -> Result<Option<Arc<Task>>> {
        written.insert("run_once", false);
        if !has_tags {
            written.insert("tags", "always");
        }
        let step = self.task(&written, place)?;
        Ok(Step::main_tasks(&self.select(vec![step])?).pop().cloned())
    }

    /// The task that `validate_argspec` asks for, as it would be written.
    fn validation(&self, play: &Map) -> Result<Option<Map>> {
        let render = |key: &str| self.keyword(key, play.get(key).unwrap_or(&Value::None));
        let name = match render("validate_argspec")? {
            Value::None | Value::Omit | Value::Bool(false) => return Ok(None),
            Value::Str(name) if name.is_empty() => return Ok(None),
            Value::Str(name) => Some(name),
            Value::Bool(true) => render("name")?.as_text().filter(|name| !name.is_empty()).cloned(),
            other => {
                return Err(Error::parse(format!(
                    "validate_argspec must be a boolean or string, not {}",
                    super::class_of(&other)
                )));
            }
        };
        let candidates = self.spec_files(play);
        let path = candidates.iter().find(|path| path.is_file());
        let (Some(name), Some(path)) = (&name, path) else {
            let listed: String = candidates.iter().map(|path| format!("\n  - {}", path.display())).collect();
            let unnamed = "A play name is required when validate_argspec is True. Alternatively, set validate_argspec \
                           to the name of an argument spec. ";
            let no_file = path.is_none().then(|| format!("A playbook meta file is required. Considered:{listed}"));
            return Err(Error::parse(
                format!("{}{}", if name.is_none() { unnamed } else { "" }, no_file.unwrap_or_default()).trim_end(),
            ));
        };
        let specs = self.project.loader.load(path)?;
        let options = specs
            .get("argument_specs")
            .and_then(|specs| specs.get(name)?.get("options"))
            .filter(|options| options.as_map().is_some());
        let Some(options) = options else {
            let minimal = format!("argument_specs:\n  {name}:\n    options: {{}}");
            return Err(Error::parse(format!(
                "No argument spec named '{name}' in {}. Minimally expected:\n{minimal}",
                path.display()
            )));
        };
        let context = map! { "type" => "play", "name" => name.clone(), "argument_spec_name" => name.clone(), "path" => Text::from(path.as_path()) };
        let args = map! { "argument_spec" => options.map_text(&|text| text.clone().untrusted()), "validate_args_context" => context };
        let name = format!("Validating arguments against arg spec {name}");
        Ok(Some(map! { "name" => name, "ansible.builtin.validate_argument_spec" => args }.at(play.origin())))
    }

    /// For `site.yml`: `site.meta.yml` and its kin.
    fn spec_files(&self, play: &Map) -> Vec<PathBuf> {
        let Some(playbook) = play.origin().and_then(|origin| origin.source.path()) else { return Vec::new() };
        let playbook = playbook.to_string_lossy();
        let extensions = self.project.config.get(&settings::YAML_FILENAME_EXTENSIONS);
        let stem = extensions.iter().find_map(|extension| playbook.strip_suffix(extension)).unwrap_or(&playbook);
        extensions
            .iter()
            .map(String::as_str)
            .chain([""])
            .map(|extension| format!("{stem}.meta{extension}").into())
            .collect()
    }
}

/// `user` is the old name of `remote_user`.
fn with_remote_user(written: &Map) -> Result<Map> {
    let mut written = written.clone();
    if let Some(user) = written.remove("user")
        && written.insert("remote_user", user).is_some()
    {
        return Err(
            Error::parse("both 'user' and 'remote_user' are set for this play.").with_help("Keep only `remote_user`.")
        );
    }
    Ok(written)
}

fn gathering(play: &Map) -> Map {
    let given = |key| Some((key, play.get(key).filter(|value| !value.is_none())?));
    let args: Map = ["gather_subset", "gather_timeout", "fact_path"].into_iter().filter_map(given).collect();
    map! { "name" => "Gathering Facts", "gather_facts" => args }.at(play.origin())
}

fn read_hosts(play: &Map) -> Result<Value> {
    let hosts = play.get("hosts").ok_or_else(|| Error::parse("The field 'hosts' is required but was not set."))?;
    let problem = match hosts {
        empty if !empty.is_truthy() => "Hosts list cannot be empty. Please check your playbook".into(),
        Value::Str(_) | Value::Vault(_) => return Ok(hosts.clone()),
        Value::List(patterns) => match patterns.iter().find(|pattern| pattern.as_text().is_none()) {
            None => return Ok(hosts.clone()),
            Some(Value::None) => "Hosts list cannot contain values of 'None'. Please check your playbook".into(),
            Some(other) => format!("Hosts list contains an invalid host value: '{other}'"),
        },
        _ => "Hosts list must be a sequence or string. Please check your playbook.".into(),
    };
    Err(Error::parse(problem).at(play.key_origin("hosts")))
}

fn read_prompt(entry: &Value) -> Result<Prompt> {
    let invalid =
        |problem: &str| Error::parse(format!("Invalid vars_prompt data structure, {problem}")).at(entry.origin());
    let options = entry.as_map().ok_or_else(|| invalid("each entry must be a dictionary"))?;
    let name = options.get("name").ok_or_else(|| invalid("missing 'name' key"))?;
    match options.keys().find(|key| !PROMPT_KEYS.iter().any(|known| *key == known)) {
        Some(key) => Err(invalid(&format!("found unsupported key '{key}'")).suggest(&key.to_text(), PROMPT_KEYS)),
        None => Ok(Prompt { name: name.to_text(), options: options.clone() }),
    }
}
