//! A play's `vars_files`, whose names may be templates that differ by host.

use std::sync::Arc;

use ferrible_playbook::model::Play;
use ferrible_template::{Environment, Templar, search};
use ferrible_value::{Error, ErrorKind, Loader, Map, Result, Value, notice};
use ferrible_vars::{Layers, Level, Scope};

pub(crate) fn differ_by_host(play: &Play) -> bool {
    play.vars_files.iter().any(Value::needs_rendering)
}

/// The layers with the files added. Each name is rendered with the files before it.
pub fn with_vars_files(
    play: &Play,
    scope: &Scope,
    layers: &Arc<Layers>,
    templates: &Environment,
    loader: &Loader,
) -> Result<Arc<Layers>> {
    let mut layers = layers.clone();
    for entry in &play.vars_files {
        let found = first_found(play, entry, &Templar::new(templates, &scope.with_layers(layers.clone())), loader);
        match found {
            Ok(vars) => Arc::make_mut(&mut layers).add(Level::VarsFiles, [&vars]),
            Err(error) if error.kind() == ErrorKind::Undefined => match scope.host() {
                Some(host) if scope.store().has_gathered(host) => {
                    return Err(error
                        .context("an undefined variable was found when attempting to template the vars_files item")
                        .at(entry.origin()));
                }
                // The name may well need facts that are yet to be gathered.
                _ => notice::warn_at("skipping vars_files item due to an undefined variable", entry.origin()),
            },
            Err(error) if error.kind() == ErrorKind::NotFound && entry.needs_rendering() && scope.host().is_none() => {}
            Err(error) => return Err(error),
        }
    }
    Ok(layers)
}

fn first_found(play: &Play, entry: &Value, templar: &Templar, loader: &Loader) -> Result<Map> {
    for candidate in entry.as_items() {
        let Value::Str(name) = templar.render(candidate)? else {
            return Err(Error::parse("Each vars_files entry is a path, or a list of paths.").at(entry.origin()));
        };
        let Ok(path) = search::find_file(&[play.folder.to_path_buf()], "vars", &name) else { continue };
        return match loader.load(&path)? {
            Value::Map(vars) => Ok(vars),
            Value::None => Ok(Map::new()),
            Value::List(parts) if parts.iter().all(|part| part.as_map().is_some()) => {
                Ok(parts.iter().filter_map(Value::as_map).flatten().collect())
            }
            other => {
                let message = format!(
                    "Invalid vars_files file {}: it holds a {}, not a mapping.",
                    path.display(),
                    other.type_name()
                );
                Err(Error::parse(message).at(entry.origin()))
            }
        };
    }
    Err(Error::of(ErrorKind::NotFound, format!("vars file {entry} was not found")).at(entry.origin()))
}
