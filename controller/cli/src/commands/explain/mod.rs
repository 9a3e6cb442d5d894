//! `ferrible explain`: a variable's value for a host, and every definition that had a say in it.

mod secrets;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferrible_playbook::model::{Play, Playbook, Register, Step, Task};
use ferrible_pycompat::fnmatch;
use ferrible_template::{Scope as _, Templar};
use ferrible_value::{Error, Origin, Result, Text, Value, json, paths};
use ferrible_vars::{Definition, Scope, Store};

use crate::launch::{Purpose, Workspace};
use crate::options::{ExtraVars, InventoryOptions, PlaybookDir, RunOptions, VaultOptions};
use crate::{App, Exit};
use secrets::{MASK, Watched};

#[derive(clap::Args)]
pub struct Args {
    host: String,
    variable: String,
    /// Add the variables of this playbook's first play for the host
    playbook: Option<PathBuf>,
    /// Take the first play whose name matches this
    #[arg(long, value_name = "NAME", requires = "playbook")]
    play: Option<String>,
    /// Add the variables of the first task whose name matches this, and of its role and blocks
    #[arg(long, value_name = "NAME", requires = "playbook")]
    task: Option<String>,
    /// Show what is encrypted with vault
    #[arg(long)]
    show_secrets: bool,
    /// Run the lookups that the value needs; they may run commands and write files
    #[arg(long)]
    run_lookups: bool,
    /// An inventory file or folder, or hosts separated by commas; may be repeated
    #[arg(short, long, alias = "inventory-file")]
    inventory: Vec<String>,
    #[command(flatten)]
    extra_vars: ExtraVars,
    #[command(flatten)]
    playbook_dir: PlaybookDir,
    #[command(flatten)]
    vault: VaultOptions,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let flags = RunOptions {
        inventory: InventoryOptions { inventory: args.inventory.clone(), ..Default::default() },
        extra_vars: args.extra_vars.clone(),
        vault: args.vault.clone(),
        ..Default::default()
    };
    let workspace = Workspace::open(&flags, Purpose::default(), app)?;
    let playbook =
        args.playbook.as_ref().map(|name| workspace.project.load_playbook(&workspace.project.find_playbook(name)?));
    let playbook = playbook.transpose()?;
    let place = playbook.as_ref().map(|playbook| find_place(playbook, &args, &workspace)).transpose()?;
    let scope = scope(&args, place, &workspace, app)?;

    let (host, name) = (&args.host, &args.variable);
    let mut definitions = scope.definitions(name)?;
    // One line can count at two levels, as when the inventory and the playbook share a folder.
    let mut seen = HashSet::new();
    definitions.retain(|definition| definition.origin.is_none_or(|origin| origin.line == 0 || seen.insert(origin)));
    let later = playbook
        .iter()
        .flat_map(|playbook| &playbook.plays)
        .flat_map(|play| tasks(play))
        .filter(|task| sets(task, name));
    let later: Vec<_> =
        later.map(|task| format!("  {}  {}", task.title(task.name.as_ref()), location(task.origin))).collect();
    if scope.get(name).is_some() {
        app.screen.print(&format!("{name} = {}", value(&args, &scope, &workspace)));
    } else if later.is_empty() {
        return Err(Error::new(format_args!("'{name}' is not defined for {host}.")).suggest(name, scope.names()));
    } else {
        app.screen.print(&format!("{name} is not defined before the playbook runs"));
    }
    let mut merges = app.config.merges_hashes();
    for (index, definition) in definitions.iter().enumerate() {
        merges &= definition.value.as_map().is_some();
        let verb = if index == 0 {
            "set by"
        } else if merges {
            "merged with"
        } else {
            "overrides"
        };
        app.screen.print(&describe(verb, definition, args.show_secrets));
    }
    if !later.is_empty() {
        app.screen.print(&format!("\nset while the playbook runs, by:\n{}", later.join("\n")));
    }
    Ok(Exit::SUCCESS)
}

/// A play, and perhaps a task in it.
type Place<'a> = (&'a Play, Option<&'a Task>);

fn tasks(play: &Play) -> impl Iterator<Item = &Task> {
    let steps = [&play.pre_tasks, &play.tasks, &play.post_tasks].into_iter().flat_map(|steps| Step::all_tasks(steps));
    steps.chain(play.handlers.iter().map(|handler| &handler.task)).map(Arc::as_ref)
}

fn find_place<'a>(playbook: &'a Playbook, args: &Args, workspace: &Workspace) -> Result<Place<'a>> {
    let matches = |name: &str, wanted: &str| name == wanted || fnmatch::matches(name, wanted);
    let host = workspace.inventory.host_id(&args.host);
    for play in &playbook.plays {
        if args.play.as_ref().is_some_and(|wanted| !play.name.as_ref().is_some_and(|name| matches(name, wanted))) {
            continue;
        }
        let patterns = workspace.project.render_for_play(play, "hosts", &play.hosts)?;
        let patterns: Vec<Text> = patterns.as_items().iter().map(Value::to_text).collect();
        if !workspace.inventory.select_any(&patterns)?.iter().any(|selected| Some(*selected) == host) {
            continue;
        }
        let Some(wanted) = &args.task else { return Ok((play, None)) };
        let is_wanted =
            |task: &&Task| task.name.iter().chain([&task.title(task.name.as_ref())]).any(|name| matches(name, wanted));
        if let Some(task) = tasks(play).find(is_wanted) {
            return Ok((play, Some(task)));
        }
    }
    Err(match &args.task {
        Some(task) => Error::new(format_args!("No task '{task}' runs on {}.", args.host))
            .with_help("Tasks that include_tasks or include_role bring are not known before the playbook runs."),
        None => Error::new(format_args!("No such play runs on {}.", args.host)),
    })
}

fn scope(args: &Args, place: Option<Place>, workspace: &Workspace, app: &App) -> Result<Scope> {
    let Workspace { inventory, loader, options, templates, .. } = workspace;
    let host = inventory.host_id(&args.host).ok_or_else(|| {
        let names = inventory.hosts().map(|host| &inventory.host(host).name);
        Error::new(format_args!("The inventory has no host '{}'.", args.host)).suggest(&args.host, names)
    })?;
    let globals = ferrible_engine::globals(&app.config, options);
    let mut store =
        Store::new(app.config.clone(), loader.clone(), inventory.clone(), options.extra_vars.clone(), globals);
    let folder =
        place.map_or_else(|| args.playbook_dir.or_current(&app.config).into(), |(play, _)| play.folder.clone());
    store.set_playbook_folder(&folder);
    if let Some(facts) = ferrible_vars::FactCache::open(&app.config)?.and_then(|cache| cache.read(&args.host)) {
        store.add_facts(host, &facts);
    }
    let layers = Arc::new(place.map(|(play, task)| ferrible_engine::layers_of(play, task)).unwrap_or_default());
    let scope = Scope::of_host(Arc::new(store), host, Some(layers.clone()))?;
    match place {
        Some((play, _)) => {
            Ok(scope.with_layers(ferrible_engine::with_vars_files(play, &scope, &layers, templates, loader)?))
        }
        None => Ok(scope),
    }
}

fn value(args: &Args, scope: &Scope, workspace: &Workspace) -> String {
    let watched = Watched::new(scope, args.run_lookups, !workspace.loader.keyring().secrets().is_empty());
    let rendered = Templar::new(&workspace.templates, &watched).variable(&args.variable);
    match rendered {
        _ if watched.saw_secret() && !args.show_secrets => MASK.into(),
        Ok(value) => show(&value.unwrap_or_default()),
        Err(error) => format!("<not known: {}>", error.chain().last().map_or("", Error::message)),
    }
}

fn describe(verb: &str, definition: &Definition, show_secrets: bool) -> String {
    let subject = definition.subject.as_ref().map(|subject| format!(" ({subject})")).unwrap_or_default();
    let value = if show_secrets { definition.value.clone() } else { secrets::masked(definition) };
    let heading = format!("{verb} {}{subject}  {}", definition.level.name(), location(definition.origin));
    format!("\n{}\n  {}", heading.trim_end(), show(&value))
}

fn show(value: &Value) -> String {
    match value {
        _ if *value == MASK => MASK.into(),
        Value::Omit => "<omit>".into(),
        _ => json::dump(value, &json::Style { ensure_ascii: false, ..Default::default() })
            .unwrap_or_else(|error| format!("<{error}>")),
    }
}

/// Relative to the working folder, where it is below that.
fn location(origin: Option<Origin>) -> String {
    let here = format!("{}/", paths::absolute(Path::new(".")).display());
    let place = origin.map(|origin| Origin { column: 0, ..origin }.to_string()).unwrap_or_default();
    place.strip_prefix(&here).unwrap_or(&place).into()
}

fn sets(task: &Task, name: &str) -> bool {
    let registers = match &task.register {
        Some(Register::Name(registered)) => *registered == name,
        Some(Register::Projections(all)) => all.iter().any(|(registered, _)| *registered == name),
        None => false,
    };
    registers || (task.builtin() == Some("set_fact") && task.args.contains_key(name))
}
