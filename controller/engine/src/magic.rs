//! The variables that Ansible sets by itself, and the layers that a play and a task bring.

use std::sync::Arc;

use ferrible_config::Config;
use ferrible_playbook::model::{Keyword, Play, Role, Task};
use ferrible_value::{List, Map, Text, Value, map, notice};
use ferrible_vars::{Layers, Level};
use indexmap::IndexSet;

use crate::Options;

/// The release of ansible-core whose behaviour ferrible matches.
pub const ANSIBLE_VERSION: (u32, u32, u32) = (2, 21, 6);

/// Those that need no play.
pub fn globals(config: &Config, options: &Options) -> Map {
    let (major, minor, revision) = ANSIBLE_VERSION;
    let full = format!("{major}.{minor}.{revision}");
    let run_tags: Value =
        if options.tags.is_empty() { ["all"].into_iter().collect() } else { options.tags.iter().collect() };
    let mut globals = map! {
        "ansible_version" => map! {
            "string" => &full, "full" => &full, "major" => major, "minor" => minor, "revision" => revision,
        },
        "ansible_playbook_python" => playbook_python(),
        "ansible_config_file" => config.file(),
        "ansible_check_mode" => options.check,
        "ansible_diff_mode" => options.diff,
        "ansible_forks" => options.forks,
        "ansible_inventory_sources" => options.inventory_sources.iter().collect::<Value>(),
        "ansible_skip_tags" => options.skip_tags.iter().collect::<Value>(),
        "ansible_run_tags" => run_tags,
        "ansible_verbosity" => notice::verbosity(),
    };
    if let Some(limit) = &options.limit {
        globals.insert("ansible_limit", limit);
    }
    globals
}

/// No Python runs the playbook, but inventories name this one as the interpreter for localhost.
fn playbook_python() -> Value {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).map(|folder| folder.join("python3")).find(|python| python.is_file());
    found.map_or_else(|| "/usr/bin/python3".into(), |python| python.as_path().into())
}

/// All but `vars_files` and the lists of hosts. `roles` are the play's, and those included in public so far.
pub(crate) fn play_layers(play: &Play, name: &Text, prompted: &Map, roles: &[Arc<Role>]) -> Layers {
    let mut layers = Layers::default();
    let public = || roles.iter().filter(|role| role.public);
    layers.add(Level::RoleDefaults, public().flat_map(|role| &role.exported_defaults));
    layers.add(Level::PlayVars, [&play.vars, prompted]);
    layers.add(Level::RoleVars, public().flat_map(|role| &role.exported_vars));

    let names: List = roles.iter().map(|role| &role.full_name).collect();
    let dependencies: IndexSet<_> = roles.iter().flat_map(|role| &role.dependency_names).collect();
    let all: IndexSet<_> = roles.iter().map(|role| &role.full_name).chain(dependencies.iter().copied()).collect();
    let magic = map! {
        "ansible_role_names" => all.into_iter().collect::<Value>(),
        "ansible_play_role_names" => names.clone(),
        "ansible_dependent_role_names" => dependencies.into_iter().collect::<Value>(),
        "role_names" => names,
        "ansible_play_name" => name,
    };
    layers.add(Level::Magic, [&magic]);
    layers
}

pub(crate) fn task_layers(mut layers: Layers, play: &Play, task: &Task) -> Layers {
    let search_path =
        task.search_path.iter().chain(Some(&play.folder).filter(|folder| !task.search_path.contains(folder)));
    let mut magic = map! { "ansible_search_path" => search_path.map(|folder| &**folder).collect::<Value>() };
    if let Some(role) = &task.role {
        layers.add(Level::RoleDefaults, &role.defaults);
        layers.add(Level::RoleVars, &role.vars);
        layers.add(Level::Params, &role.params);
        magic.update(&map! {
            "role_name" => &role.name,
            "role_path" => &*role.path,
            "role_uuid" => format!("{:032x}", role.identity),
            "ansible_role_name" => &role.full_name,
            "ansible_collection_name" => role.collection.as_ref(),
        });
    }
    layers.add(Level::TaskVars, &task.frame.vars);
    layers.add(Level::Params, &task.frame.params);
    layers.add(Level::Magic, [&magic]);
    let environment: Value = task.frame.gathered(Keyword::Environment).into_iter().collect();
    layers.add(Level::RoleDefaults, [&map! { "environment" => environment }]);
    layers
}

/// The layers of a play, or of a task in it, as they stand before anything has run. `vars_files` are not among them.
pub fn layers_of(play: &Play, task: Option<&Task>) -> Layers {
    let layers = play_layers(play, &play.name.clone().unwrap_or_default(), &Map::new(), &play.roles);
    match task {
        Some(task) => task_layers(layers, play, task),
        None => layers,
    }
}
